"""Train taggers on several encoders over many seeds. Every finished piece is kept, so a comparison resumes."""

import hashlib
import json
import shlex
import sys
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import orjson
from transformers import HfArgumentParser
from transformers.trainer_utils import SaveStrategy

from pause_bert.corpus import Row
from pause_bert.errors import InputError
from pause_bert.files import new_file
from pause_bert.models.configuration_pause_bert import PAUSE_OBJECTIVES
from pause_bert.models.encoder_cache import EncoderCache
from pause_bert.tagging.loading import read_config
from pause_bert.training.arguments import (
    CorpusArguments,
    PreTrainingOptions,
    PreTrainingRun,
    RunArguments,
    TaggerOptions,
    flag,
)
from pause_bert.training.pretraining import pretrain
from pause_bert.training.run import Scores, silence
from pause_bert.training.sources import training_source
from pause_bert.training.stream import data_seed
from pause_bert.training.survey import survey
from pause_bert.training.tagging import held_out_rows, new_tagger, score_model, tagger_trainer

TEXT_ONLY, SHUFFLED = "text-only", "shuffled"
# For each system, for each of its encoders, the scores of each tagger.
Results = dict[str, list[list[Scores]]]


@dataclass
class ComparisonOptions:
    """What is compared."""

    variants: list[str] | None = flag(
        None,
        "Encoders to pre-train from --model_name_or_path: an objective, or 'NAME=FLAGS' with flags of `pretrain`. "
        "A text-only baseline is added, and a control that is the first variant on shuffled pauses. Default: hbc.",
    )
    pretraining_flags: str = flag("", "Flags of `pretrain` for every variant, in quotes. Default data: the train rows.")
    pretraining_seeds: int = flag(1, "How many times each variant is pre-trained.")
    encoders: list[str] | None = flag(
        None,
        "Ready checkpoints instead: PATH, or NAME=PATH,PATH for several pre-training seeds. The first is the baseline.",
    )
    seeds: int = flag(10, "Taggers trained on each encoder.")
    format: str = flag("table", "How to print the result.", choices=["table", "json"])


def compare(
    comparison: ComparisonOptions, options: TaggerOptions, corpus: CorpusArguments, arguments: RunArguments
) -> tuple[str, Results]:
    """The split that was scored (test if there is one, else validation), and every tagger's scores on it."""
    if comparison.seeds < 1 or comparison.pretraining_seeds < 1 or corpus.streaming or arguments.world_size > 1:
        raise InputError("compare needs at least one seed, and runs in one process without --streaming")
    language = (options.language or "en") if options.use_syllables else None
    source = replace(training_source(corpus, data_seed(arguments)), labelled=True, syllable_language=language)
    held_out = held_out_rows(corpus, language)
    split = "test" if "test" in held_out else "validation"
    if not any(row["ner_tags"] for row in held_out.get(split, ())):
        raise InputError("compare needs labelled rows to score; pass --validation_file or --test_file")
    whole = replace(source, fraction=1.0)
    types = survey(whole).types
    recipe = asdict(options) | arguments.decisive() | {"fraction": source.fraction}
    recipe |= {"train": _fingerprint(whole), "scored": _fingerprint(held_out[split])}
    arguments = copy(arguments)
    arguments.save_strategy, arguments.disable_tqdm = SaveStrategy.NO, True

    results: Results = {}
    systems = _ready(comparison) if comparison.encoders else _pretrained(comparison, options, corpus, arguments)
    for name, number, encoder in systems:
        cache, runs = EncoderCache(), []
        identity = recipe | {"model_name_or_path": _weights_fingerprint(encoder)}
        for seed in range(1000 * number + arguments.seed, 1000 * number + arguments.seed + comparison.seeds):
            path = Path(arguments.output_dir, "scores", f"{_fingerprint([identity])}-seed-{seed}.json")
            if not path.exists():
                own, run = replace(options, model_name_or_path=encoder), copy(arguments)
                run.seed = seed
                model, tokenizer = new_tagger(own, types, seed)
                model.encoder_cache = cache
                # With --train_fraction each seed draws its own rows, the same for every encoder.
                trainer = tagger_trainer(model, tokenizer, replace(source, seed=data_seed(run)), own, run, held_out)
                silence(trainer)
                trainer.train()
                with new_file(path) as scratch:
                    scratch.write_text(json.dumps(score_model(model, tokenizer, held_out[split])), encoding="utf-8")
            runs.append(json.loads(path.read_bytes()))
            print(f"{name}, encoder {number + 1}, seed {seed}: F1 {100 * runs[-1]['f1']:.1f}", file=sys.stderr)
        results.setdefault(name, []).append(runs)
    return split, results


def _ready(comparison: ComparisonOptions) -> list[tuple[str, int, str]]:
    """(system, pre-training seed's number, checkpoint) for `--encoders`."""
    systems = {}
    for item in comparison.encoders or ():
        name, _, paths = ("", "", item) if Path(item).exists() else item.rpartition("=")
        systems[name or item] = paths.split(",")
    if comparison.variants or len(systems) < 2 or len({len(paths) for paths in systems.values()}) > 1:
        raise InputError("--encoders takes two or more names, with as many checkpoints each, and no --variants")
    runs = [read_config(path).get("training_runs", []) for paths in systems.values() for path in paths]
    if not any(SHUFFLED in run["stage"] for history in runs for run in history):
        print("None of the encoders is a control made with `pretrain --shuffle_pauses`.", file=sys.stderr)
    return [(name, number, path) for name, paths in systems.items() for number, path in enumerate(paths)]


def _pretrained(
    comparison: ComparisonOptions, options: TaggerOptions, corpus: CorpusArguments, arguments: RunArguments
) -> Iterator[tuple[str, int, str]]:
    """The same for `--variants`, pre-training each encoder that the output folder does not have yet."""
    variants = dict(_variant(item) for item in comparison.variants or ["hbc"])
    first = next(iter(variants))
    control = [*variants[first], "--shuffle_pauses"]
    variants = {TEXT_ONLY: ["--pause_objective", "none"], f"{first}-{SHUFFLED}": control} | variants
    common = shlex.split(comparison.pretraining_flags)
    parser = HfArgumentParser((PreTrainingOptions, CorpusArguments, PreTrainingRun), prog="pause-bert pretrain")
    for name in ("model_name_or_path", "revision", "language", "text_normalization"):
        common = [f"--{name}", getattr(options, name), *common] if getattr(options, name) else common
    for flags in variants.values():
        parser.parse_args([*common, *flags])  # a mistyped flag is reported before any training
    for number in range(comparison.pretraining_seeds):
        for name, flags in variants.items():
            folder = Path(arguments.output_dir, "encoders", name, f"seed-{number + 1}")
            argv = [*common, *flags, "--seed", str(number + 1), "--output_dir", str(folder)]
            own, data, run = parser.parse_args_into_dataclasses(argv, look_for_args_file=False)
            if not (data.train_file or data.dataset_name):
                data = replace(corpus, train_fraction=1.0, test_file=None)
            recipe = asdict(own) | run.decisive() | {"train": _fingerprint(training_source(data, number + 1))}
            record = folder.with_suffix(".json")
            if record.exists() and json.loads(record.read_bytes()) != recipe:
                raise InputError(f"{folder}: was pre-trained with other flags or rows; choose another name or folder")
            if not (folder / "config.json").exists():
                print(f"Pre-training {name}, seed {number + 1}", file=sys.stderr)
                with new_file(record, overwrite=True) as scratch:
                    scratch.write_text(json.dumps(recipe), encoding="utf-8")
                pretrain(own, data, run)
            yield name, number, str(folder)


def _variant(item: str) -> tuple[str, list[str]]:
    if item in PAUSE_OBJECTIVES:
        return item, ["--pause_objective", item]
    name, _, flags = item.partition("=")
    if not flags or not name.replace("-", "").replace("_", "").isalnum():
        raise InputError(f"--variants has {item!r}; give one of {', '.join(PAUSE_OBJECTIVES)}, or 'NAME=FLAGS'")
    return name, shlex.split(flags)


def _fingerprint(items: Iterable[Row | dict[str, Any]]) -> str:
    digest = hashlib.sha256()
    for item in items:
        digest.update(orjson.dumps(item))
    return digest.hexdigest()[:16]


def _weights_fingerprint(checkpoint: str) -> str:
    """A local checkpoint is known by its weights, so that scores are not reused after it has been trained again."""
    digests = []
    for path in sorted(Path(checkpoint).glob("*.safetensors")):
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return " ".join(digests) or checkpoint
