"""`pause-bert train --tagger feature-crf`: fit the feature CRF."""

import argparse
import json
import math
import sys
from collections.abc import Sequence

from pause_bert.models.normalization import NORMALIZATIONS


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pause-bert train --tagger feature-crf",
        description="Train a CRF on words, affixes, shapes, parts of speech and syllables. It needs no torch.",
    )
    add = parser.add_argument
    add("--dataset_name", metavar="CORPUS", help="a folder or a Hub dataset with train, validation and test splits")
    add("--dataset_config_name", metavar="NAME", help="the configuration of a Hub dataset")
    add("--train_file", metavar="FILE", help="labelled corpus rows, as JSON Lines or Parquet")
    add("--validation_file", metavar="FILE", help="rows to score after training")
    add("--test_file", metavar="FILE", help="rows to score after training")
    add("--output_dir", metavar="FOLDER", required=True, help="where the model and its scores go")
    _flag(parser, "--overwrite_output_dir", "replace the model in a folder that is not empty")
    _flag(parser, "--use_syllables", "add the rows' syllables, or else those of pronunciation, to the features")
    add("--language", default="en", help="the language of the words (default: %(default)s)")
    add(
        "--text_normalization",
        choices=NORMALIZATIONS,
        default="spoken",
        help="; ".join(f"{name}: {meaning}" for name, meaning in NORMALIZATIONS.items()) + " (default: %(default)s)",
    )
    add(
        "--prior_variance", type=float, default=10.0, help="of the Gaussian prior on the weights (default: %(default)s)"
    )
    add("--max_iterations", type=int, default=100, help="of L-BFGS (default: %(default)s)")
    return parser


def _flag(parser: argparse.ArgumentParser, name: str, summary: str) -> None:
    """A switch that also takes `true` or `false`, as those of transformers do."""

    def boolean(text: str) -> bool:
        return bool(["false", "true"].index(text.lower()))

    parser.add_argument(name, type=boolean, nargs="?", const=True, default=False, metavar="true|false", help=summary)


def main(argv: Sequence[str]) -> int:
    """Train, save, and print the scores as JSON."""
    parser = _parser()
    args = parser.parse_args(argv)
    if not (args.dataset_name or args.train_file):
        parser.error("give --dataset_name or --train_file")
    if not (0 < args.prior_variance < math.inf and 0 < args.max_iterations < 2**31):
        parser.error("--prior_variance and --max_iterations must be above 0")

    from tqdm import tqdm

    from pause_bert.syllables.feature_crf import FeatureSettings
    from pause_bert.training.feature_crf import check_output, read_splits, train_and_score

    settings = FeatureSettings(args.language, args.use_syllables, args.text_normalization)
    check_output(args.output_dir, args.overwrite_output_dir)
    files = {"train": args.train_file, "validation": args.validation_file, "test": args.test_file}
    splits = read_splits(args.dataset_name, args.dataset_config_name, files)
    with tqdm(total=args.max_iterations, desc="L-BFGS", disable=None) as bar:
        scores = train_and_score(
            splits, settings, args.output_dir, args.prior_variance, args.max_iterations, bar.update
        )
    print(f"Saved to {args.output_dir}", file=sys.stderr)
    print(
        json.dumps({split: {k: v for k, v in of.items() if not k.startswith("per_")} for split, of in scores.items()})
    )
    return 0
