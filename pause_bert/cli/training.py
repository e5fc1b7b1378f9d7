"""What the training commands share: parsing flags into dataclasses, and printing scores."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from typing import Any

from pause_bert.errors import InputError
from pause_bert.tagging.loading import quiet_transformers

_COLUMNS = ("precision", "recall", "f1", "eer", "ter", "uer")


def parse(command: str, description: str, classes: tuple[type, ...], argv: list[str]) -> tuple[Any, ...]:
    """An instance of each dataclass. The last is the `TrainingArguments`."""
    from transformers import HfArgumentParser

    parser = HfArgumentParser(classes, prog=f"pause-bert {command}", description=description)
    parser.parse_args(argv)  # a mistyped flag gets argparse's message
    try:
        return tuple(parser.parse_args_into_dataclasses(argv, look_for_args_file=False))
    except ValueError as error:
        raise InputError(str(error)) from error


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    """Trainer prints its log on standard output, which is for results."""
    with redirect_stdout(sys.stderr), quiet_transformers():
        yield


def print_scores(split: str, scores: Mapping[str, Any]) -> None:
    """A table in percent: overall, by type and by domain."""
    rows = [("all", scores), *scores["per_type"].items()]
    rows += [(f"domain {name}", values) for name, values in scores["per_domain"].items()]
    width = max(len(name) for name in (split, *(name for name, _ in rows)))
    print(f"{split:{width}}" + "".join(f"{name:>10}" for name in (*_COLUMNS, "entities")))
    for name, values in rows:
        print(f"{name:{width}}" + "".join(f"{100 * values[key]:10.1f}" for key in _COLUMNS) + f"{values['support']:10}")
    print()
