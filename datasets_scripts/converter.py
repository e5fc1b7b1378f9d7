"""What the converters share: their command line, and writing a corpus with its dataset card."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import yaml

from datasets_scripts.sources import Archive, Repository
from pause_bert.cli import report
from pause_bert.corpus import Row, write_rows
from pause_bert.errors import InputError
from pause_bert.files import new_file

# The rows of each file, by its path without the suffix: "train", or "kaldi/train" in a corpus with several parts.
Splits = Mapping[str, Iterable[Row]]

_CARD = """\
---
{header}---

# {corpus.name}

{corpus.description}

One utterance a row. `words`, `ner_tags` (BIO), `pauses_ms` (the silence after each word), `starts` and `ends`
(seconds), `confidences` and `syllables` are lists of equal length; `recording`, `speaker` and `domain` are text.
Null means unknown, which is not 0.

## Source and credit

{corpus.credit}

Converted by pause-bert, under the same licence, from:

{sources}
"""


class Corpus(NamedTuple):
    """What a dataset card says, and where the data is."""

    name: str
    license: str  # the Hub's identifier
    language: str
    description: str
    credit: str
    downloads: Sequence[Repository | Archive]


def argument_parser(corpus: Corpus) -> argparse.ArgumentParser:
    """The options of every converter."""
    parser = argparse.ArgumentParser(description=f"Convert {corpus.name} to corpus rows. {corpus.description}")
    parser.add_argument("output_dir", type=Path, help="folder for the Parquet files and their dataset card")
    parser.add_argument(
        "--source", type=Path, help="the corpus in its publisher's layout, or a folder above it (default: download it)"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace the files of an earlier conversion")
    return parser


def run(corpus: Corpus, convert: Callable[[Path], Splits], args: argparse.Namespace) -> int:
    """Convert `args.source`, or a fresh download, into `args.output_dir`, and return the exit status."""
    try:
        with ExitStack() as stack:
            # Opened first, so that an earlier conversion is refused before anything is downloaded.
            card = stack.enter_context(new_file(args.output_dir / "README.md", overwrite=args.overwrite))
            splits = convert(args.source or stack.enter_context(_downloaded(corpus)))
            card.write_text(dataset_card(corpus, list(splits)), encoding="utf-8")
            for name, rows in splits.items():
                path = args.output_dir / f"{name}.parquet"
                count = write_rows(rows, stack.enter_context(new_file(path, overwrite=args.overwrite)))
                print(f"{path}: {count:,} rows", file=sys.stderr)
            for part, names in _parts(splits).items():
                if part:
                    card = stack.enter_context(new_file(args.output_dir / part / "README.md", overwrite=args.overwrite))
                    card.write_text(dataset_card(corpus._replace(name=f"{corpus.name} ({part})"), names), "utf-8")
    except (InputError, OSError) as error:
        report(error)
        return 1
    return 0


def dataset_card(corpus: Corpus, splits: Sequence[str]) -> str:
    """A README for the Hub, with one configuration for each subfolder."""
    header = {
        "pretty_name": corpus.name,
        "license": corpus.license,
        "language": [corpus.language],
        "task_categories": ["token-classification"],
        "tags": ["pause-bert"],
        "configs": [
            {
                "config_name": part or "default",
                "data_files": [{"split": name, "path": Path(part, f"{name}.parquet").as_posix()} for name in names],
            }
            for part, names in _parts(splits).items()
        ],
    }
    sources = "\n".join(
        f"- {source.url}" + (f" at commit `{source.commit}`" if isinstance(source, Repository) else "")
        for source in corpus.downloads
    )
    return _CARD.format(header=yaml.safe_dump(header, sort_keys=False), corpus=corpus, sources=sources)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Name `path` if what the block reads from it is not in the publisher's format."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, ValueError, TypeError, SyntaxError) as error:
        raise InputError(f"{path}: not as its publisher wrote it ({error!r}); get a fresh copy") from None


def _parts(splits: Iterable[str]) -> dict[str, list[str]]:
    parts: dict[str, list[str]] = {}
    for split in splits:
        part, _, name = split.rpartition("/")
        parts.setdefault(part, []).append(name)
    return parts


@contextmanager
def _downloaded(corpus: Corpus) -> Iterator[Path]:
    with TemporaryDirectory(prefix="pause-bert-") as scratch:
        for number, source in enumerate(corpus.downloads):
            print(f"Downloading {source.url}", file=sys.stderr)
            folder = Path(scratch, str(number))
            folder.mkdir()
            source.download(folder)
        yield Path(scratch)
