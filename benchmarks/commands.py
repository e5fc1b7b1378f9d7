"""Everything else that users call, on a short request, on a call's worth of words, and on ten times that."""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import measure
from benchmarks.sample_files import FORMATS, Timed
from pause_bert.corpus import read_rows, row_words, to_rows, write_rows
from pause_bert.models.words import Transcript, Word
from pause_bert.scoring.projection import project_labels
from pause_bert.transcripts import read_transcript

SIZES = (100, 9_000, 90_000)


def end_to_end(words: Sequence[Word]) -> list[Timed]:
    """The words of several calls on one clock, with their own lengths and pauses."""
    timed, now = [], 0.0
    for word in words:
        end = round(now + max(0.01, (word.end or 0) - (word.start or 0)), 2)
        timed.append((word.text, now, end))
        now = round(end + (word.pause_ms or 0) / 1000, 2)
    return timed


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def timings(words: Sequence[Word], model: str, names: Path, folder: Path) -> Iterator[tuple[str, float]]:
    timed = end_to_end(words)
    for suffix, write in FORMATS.items():
        path = folder / f"call.{suffix}"
        path.write_text(write(timed), encoding="utf-8")
        if len(read_transcript(path).words) != len(words):
            raise RuntimeError(f"{path.name} was not read whole")
        yield f"`read_transcript`, {suffix}", seconds(partial(read_transcript, path))
    call, labelled = folder / "call.ctm", folder / "labelled.parquet"
    heard = read_transcript(call)
    tagged = [own._replace(tag=word.tag) for own, word in zip(heard.words, words, strict=True)]
    write_rows(to_rows(replace(heard, words=tagged)), labelled)
    # One word in ten is misheard.
    said = Transcript("call", [w._replace(text=w.text[::-1]) if at % 10 == 0 else w for at, w in enumerate(tagged)])
    yield "`project_labels`", seconds(partial(project_labels, said, heard))
    write_rows(to_rows(said), folder / "said.parquet")
    found, tag = folder / "found.jsonl", ["tag", call, "--model", model]
    commands: dict[str, list[Any]] = {
        "--help": ["--help"],
        "convert": ["convert", call],
        "convert --syllables": ["convert", call, "--syllables", call],
        "analyze": ["analyze", labelled],
        "analyze --format html": ["analyze", labelled, "--format", "html"],
        "tag": [*tag, "--output", found],
        "tag --format html": [*tag, "--format", "html"],
        "tag --names": [*tag, "--names", names],
        "evaluate": ["evaluate", call, "--reference", folder / "said.parquet", "--entities", found],
    }
    for name, arguments in commands.items():
        yield f"`{name}`", measure.command(*measure.PAUSE_BERT, *arguments).seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a labelled, timed corpus with 90,000 words in its test split")
    parser.add_argument("--model", required=True, help="the tagger")
    parser.add_argument("--names", type=Path, required=True, help="a list of names")
    args = parser.parse_args()
    words = [word for row in read_rows(args.corpus, "test") for word in row_words(row)]
    columns = []
    for size in SIZES:
        with TemporaryDirectory() as folder:
            columns.append(dict(timings(words[:size], args.model, args.names, Path(folder))))
    print("| Seconds | " + " | ".join(f"{size:,} words" for size in SIZES) + " |\n" + "| --- " * 4 + "|")
    for name in columns[0]:
        print(f"| {name} | " + " | ".join(f"{column[name]:.3f}" for column in columns) + " |")


if __name__ == "__main__":
    main()
