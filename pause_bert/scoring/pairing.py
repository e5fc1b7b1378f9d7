"""A labelled reference and a recogniser's output, read and matched recording by recording."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path

from pause_bert.corpus import Row, read_rows, row_words
from pause_bert.corpus.reading import NoSuchSplit
from pause_bert.errors import InputError
from pause_bert.models.words import Transcript
from pause_bert.transcripts import read_as_rows, read_transcripts

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pair:
    """One recording: the reference's rows, and the words that a tagger is given."""

    reference: Sequence[Row]
    heard: Transcript
    part_starts: Sequence[int] = (0,)  # a corpus may return to a recording, and `tag` then counts words from 0 again


def read_pairs(
    references: Sequence[str | Path], outputs: Sequence[str | Path] = (), split: str | None = None
) -> list[Pair]:
    """Match each recording in `outputs` to its reference. With no `outputs`, the reference's own words are tagged.

    Each source is a transcript, a corpus file, a folder or a Hub dataset. Of the last two, `split` is read: by default
    the test split, or all of a folder that has none.
    """
    labelled: dict[str, list[Row]] = defaultdict(list)
    for source in references:
        rows = list(read_as_rows(source) if _is_file(source) else _dataset_rows(source, split))
        if all(row["ner_tags"] is None for row in rows):
            raise InputError(f"{source}: has no entity labels; give labelled rows or CoNLL tags as --reference")
        _refuse_repeats(source, (row["recording"] for row in rows), labelled)
        for row in rows:
            labelled[row["recording"]].append(row)

    parts: dict[str, list[Transcript]] = defaultdict(list)
    for source in outputs or references:
        transcripts = list(_transcripts(source, split))
        if not transcripts:
            raise InputError(f"{source}: holds no recording; give a recogniser's output")
        _refuse_repeats(source, (transcript.recording for transcript in transcripts), parts)
        for transcript in transcripts:
            parts[transcript.recording].append(transcript)

    if len(labelled) == len(parts) == 1 and labelled.keys() != parts.keys():
        logger.warning("taking %r as the reference for %r, though their names differ", *labelled, *parts)
        labelled = dict(zip(parts, labelled.values(), strict=True))
    if strays := [name for name in parts if name not in labelled]:
        known = ", ".join(list(labelled)[:3])
        raise InputError(f"the reference has no recording {strays[0]!r} (it has {known:.80}...); use the same names")
    if len(labelled) > len(parts):
        logger.warning(
            "scoring %d of the reference's %d recordings: the rest have no output", len(parts), len(labelled)
        )
    return [
        Pair(
            labelled[name],
            Transcript(name, [word for piece in pieces for word in piece.words], pieces[0].language),
            list(accumulate((len(piece.words) for piece in pieces[:-1]), initial=0)),
        )
        for name, pieces in parts.items()
    ]


def _is_file(source: str | Path) -> bool:
    """Whether it is a file or a pipe, or is missing and named like a file. Anything else is a corpus or a pattern."""
    path = Path(source)
    if path.exists():
        return not path.is_dir()
    return source == "-" or (path.suffix[1:].isalpha() and not set("*?[") & set(str(source)))


def _dataset_rows(source: str | Path, split: str | None) -> Iterator[Row]:
    try:
        rows = list(read_rows(source, split or "test"))
    except NoSuchSplit:
        if split or not Path(source).is_dir():
            raise
        rows = list(read_rows(source))
        logger.warning("%s: has no test split, so all of it is scored; --split chooses one", source)
    return (row if row["recording"] else row | {"recording": Path(source).stem} for row in rows)


def _transcripts(source: str | Path, split: str | None) -> Iterator[Transcript]:
    if _is_file(source):
        return read_transcripts(source)
    return (
        Transcript(name, [word for row in rows for word in row_words(row)])
        for name, rows in groupby(_dataset_rows(source, split), lambda row: row["recording"])
    )


def _refuse_repeats(source: str | Path, names: Iterable[str], earlier: Iterable[str]) -> None:
    if repeated := next((name for name in names if name in earlier), None):
        raise InputError(f"{source}: an earlier file also holds the recording {repeated!r}; give each recording once")
