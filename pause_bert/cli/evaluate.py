"""Score entities against a labelled reference, whose words may differ from the recogniser's."""

import argparse
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pause_bert.cli.options import add_model_options, add_syllable_options
from pause_bert.errors import InputError
from pause_bert.syllables.phones import language_code

_EXAMPLES = """examples:
  pause-bert evaluate labelled.parquet --model runs/tagger
  pause-bert evaluate calls/*.ctm --reference labelled.parquet --model runs/baseline --model runs/new
  pause-bert evaluate calls/*.ctm --reference labelled.parquet --entities found.jsonl

Each system after the first is tested against the first."""


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="pause-bert evaluate",
        description=__doc__,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="the recogniser's output, or a labelled corpus if no --reference")
    add("--reference", action="append", metavar="FILE", help="labelled rows, CoNLL tags, a corpus folder or a dataset")
    add("--split", help="of a corpus folder or a Hub dataset (default: test)")
    for flag, kind, summary in (
        ("--model", "model", "a tagger to run; may be repeated"),
        ("--entities", "file", "the output of `pause-bert tag --format jsonl`; may be repeated"),
    ):
        add(
            flag,
            type=partial(_system, kind),
            action="append",
            dest="systems",
            default=[],
            metavar=kind.upper(),
            help=summary,
        )
    add_model_options(parser)
    add("--language", help="for numbers and syllables (default: the transcript's, else the first model's, else en)")
    add_syllable_options(parser)
    add("--rename", type=_renamings, default={}, metavar="FROM=TO,...", help="rename types, as in PERSON=PER,GPE=LOC")
    add("--types", type=_items, metavar="TYPE,...", help="score only these types, after renaming")
    add("--unit", choices=("recording", "utterance"), help="what the test resamples (default: recordings, from 10 up)")
    add("--resamples", type=int, default=10_000, help="default: %(default)s")
    add("--seed", type=int, default=0, help="of the resampling (default: %(default)s)")
    add("--format", type=str.lower, choices=("table", "json"), default="table")
    args = parser.parse_intermixed_args(argv)
    if not (args.files or args.reference):
        parser.error("give a labelled corpus, or a recogniser's output and --reference")
    if not (args.systems or (args.files and args.reference)):
        parser.error("give --model or --entities")
    if len({name for _, name in args.systems}) < len(args.systems):
        parser.error("a system is named twice")
    if not (100 <= args.resamples <= 1_000_000 and args.seed >= 0):
        parser.error("--resamples must be from 100 to 1000000, and --seed 0 or more")
    return args


def _system(kind: str, name: str) -> tuple[str, str]:
    return kind, name


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _renamings(text: str) -> dict[str, str]:
    pairs = [[name.strip() for name in item.split("=")] for item in _items(text)]
    if not all(len(pair) == 2 and all(pair) for pair in pairs):
        raise argparse.ArgumentTypeError("write FROM=TO pairs, as in PERSON=PER,GPE=LOC")
    return dict(pairs)


def main(argv: Sequence[str]) -> int:
    """Read, tag, score and print."""
    args = _parse(argv)

    from tqdm import tqdm

    from pause_bert.scoring.evaluation import Options, evaluate
    from pause_bert.scoring.evaluation_text import format_report
    from pause_bert.scoring.pairing import read_pairs
    from pause_bert.scoring.predictions import read_entities, run_tagger
    from pause_bert.syllables.add import add_syllables
    from pause_bert.tagging import load_tagger

    pairs = read_pairs(args.reference or args.files, args.files if args.reference else (), args.split)
    found = {name: read_entities(name, pairs) for kind, name in args.systems if kind == "file"}
    loading = {"revision": args.revision, "trust_remote_code": args.trust_remote_code, "device": args.device}
    taggers = {name: load_tagger(name, **loading) for kind, name in args.systems if kind == "model"}
    declared = [pairs[0].heard.language, *(tagger.language for tagger in taggers.values())]
    language = args.language or next(filter(None, declared), "en")
    with suppress(InputError):  # a language without pronunciations can still be scored
        language = language_code(language)
    if args.syllables:
        stream = language, args.syllables, args.syllables_kind
        pairs = [replace(pair, heard=add_syllables(pair.heard, *stream, by_name=len(pairs) > 1)) for pair in pairs]
    for name, tagger in taggers.items():
        with tqdm(desc=name, total=sum(len(pair.heard.words) for pair in pairs), unit="word", disable=None) as bar:
            found[name] = run_tagger(tagger, pairs, args.language or tagger.language or language, bar.update)
    options = Options(language, args.rename, args.types, args.unit, args.resamples, args.seed)
    report = evaluate(pairs, {name: found[name] for _, name in args.systems}, options)
    print(json.dumps(report, indent=2) if args.format == "json" else format_report(report))
    return 0
