"""The rows to analyse: read from corpora or transcripts, and tagged by a model if need be."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path

from pause_bert.corpus import Row, read_rows, row_words
from pause_bert.models.entities import Tagger
from pause_bert.models.words import Transcript, Word
from pause_bert.transcripts import read_as_rows
from pause_bert.transcripts.batch import find_files
from pause_bert.transcripts.formats import SUFFIXES
from pause_bert.transcripts.reading import STANDARD_INPUT

_TOLERANCE = 0.5  # seconds; pauses and times can come from different alignments


def read_corpus(source: str | Path, split: str | None = None, config: str | None = None) -> Iterator[Row]:
    """The rows of whatever `read_rows` opens, or of a transcript file or a folder of them."""
    if split or config or _is_dataset(Path(source)):
        for row in read_rows(source, split, config=config):
            yield row if row["recording"] else row | {"recording": str(source)}
    else:
        for file in find_files([str(source)]):
            yield from read_as_rows(file)


def _is_dataset(path: Path) -> bool:
    if path.is_dir():
        return any(file.suffix in (".parquet", ".arrow") for file in path.rglob("*"))
    if path.exists() or str(path) == STANDARD_INPUT:
        return path.suffix == ".parquet"
    return "*" in str(path) or path.suffix.lower() not in SUFFIXES  # a pattern or a Hub name


def continues(before: Row, row: Row) -> bool:
    """Whether `row` is the same speaker going on, once the pause that ends `before` is over."""
    if before["recording"] != row["recording"] or before["speaker"] != row["speaker"]:
        return False
    if not (before["ends"] and before["pauses_ms"] and row["starts"]):
        return False
    end, pause_ms, start = before["ends"][-1], before["pauses_ms"][-1], row["starts"][0]
    return None not in (end, pause_ms, start) and abs(end + pause_ms / 1000 - start) <= _TOLERANCE


def tag_rows(rows: Iterable[Row], tagger: Tagger, progress: Callable[[int], object] | None = None) -> Iterator[Row]:
    """The rows with a model's tags in place of their own.

    An entity may run on into a row that continues its own. Rows are cut at long pauses, so if it could not, no long
    pause would ever be found inside one.
    """
    for recording, group in groupby(rows, key=lambda row: row["recording"]):
        recorded, words = list(group), list[Word]()
        for index, row in enumerate(recorded):
            if index and continues(recorded[index - 1], row):
                words[-1] = words[-1]._replace(ends_utterance=False)
            words += row_words(row)
        tags = iter(tagger.tag(Transcript(recording, words), progress).tags)
        for row in recorded:
            yield row | {"ner_tags": list(islice(tags, len(row["words"])))}
