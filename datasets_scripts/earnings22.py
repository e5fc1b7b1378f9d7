"""Earnings-22: 125 English earnings calls from around the world, force-aligned and without entities."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from datasets_scripts.converter import Corpus, Splits, argument_parser, reading, run
from datasets_scripts.rev import nlp_table, repository
from datasets_scripts.sources import find_root
from pause_bert.corpus import to_rows
from pause_bert.transcripts import Transcript, Word, read_transcript

FOLDER = "transcripts/force_aligned_nlp_references"
# Where the aligner lost more of a call than this, the few words that it did place are often misplaced.
MAX_UNTIMED_SHARE = 1 / 3
CORPUS = Corpus(
    name="Earnings-22",
    license="cc-by-sa-4.0",
    language="en",
    description="Transcripts of English earnings calls in many accents, timed by forced alignment, without entities. "
    "Times and pauses are null where the alignment is not to be trusted.",
    credit="Rev.com: Del Rio et al., *Earnings-22: A Practical Benchmark for Accents in the Wild*, 2022, "
    "https://arxiv.org/abs/2203.15591.",
    downloads=[repository(f"/earnings22/{FOLDER}/")],
)


def read_call(path: Path) -> Transcript:
    """A call's words, with times and pauses only where the aligner recognised the words on both sides.

    A word marked `sub` has the times of another that the aligner heard there, and the gaps beside it hold speech.
    """
    table = nlp_table(path)
    with reading(path):
        placed = [row["ts"][:1].isdigit() and not row["ali_comment"].startswith("sub") for row in table]
        if sum(not row["ts"] for row in table) > MAX_UNTIMED_SHARE * len(table):
            placed = [False] * len(table)
        starts = {float(row["ts"]) for row, good in zip(table, placed, strict=True) if good}
        neighbours = pairwise(zip(table, placed, strict=True))
        paused = {float(row["ts"]) for (row, good), (_, next_good) in neighbours if good and next_good}
    transcript = read_transcript(path)

    def trusted(word: Word) -> Word:
        if word.start not in starts:
            return word._replace(start=None, end=None, pause_ms=None)
        # The aligner's frames are 10 ms. The many gaps of under 1 ms are rounding, and must not count as pauses.
        known = word.pause_ms is not None and word.start in paused
        return word._replace(pause_ms=round(word.pause_ms or 0.0, -1) if known else None)

    words = list(map(trusted, transcript.words))
    return replace(transcript, recording=path.name.removesuffix(".aligned.nlp"), words=words)


def convert(source: Path) -> Splits:
    """Every call, as training rows."""
    paths = sorted((find_root(source, f"{FOLDER}/*.nlp") / FOLDER).glob("*.nlp"))
    return {"train": (row for path in paths for row in to_rows(read_call(path)))}


def main(argv: Sequence[str] | None = None) -> int:
    return run(CORPUS, convert, argument_parser(CORPUS).parse_args(argv))


if __name__ == "__main__":
    raise SystemExit(main())
