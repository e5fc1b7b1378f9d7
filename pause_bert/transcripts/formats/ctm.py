"""NIST CTM: recording, channel, start, duration, word and an optional confidence on each line."""

import re
from collections import Counter
from collections.abc import Iterator
from operator import itemgetter

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft, Malformed, label, numbered_lines, plus
from pause_bert.transcripts.limits import MAX_WORDS

_LINE = re.compile(r"\S+\s+\S+(\s+(-?[\d.,]+(e-?\d+)?|nan|inf)){2}\s+\S+(\s+([-\d.,e]+|NA)(\s+\S+){0,2})?", re.I)
_RECORDING = re.compile(r"^\S+", re.M)
_UNKNOWN = ("NA", "<NA>", "null", "unknown")


def matches(lines: list[str]) -> bool:
    rows = [line for line in lines if not line.startswith(";;")]
    return 2 * sum(bool(_LINE.fullmatch(row)) for row in rows) >= len(rows)


def read(text: str) -> Iterator[Draft]:
    _check_size(text)
    recordings: dict[str, list[Word]] = {}
    skipping = False
    for place, line in numbered_lines(text):
        if line.startswith(";;"):
            continue
        try:
            recording, channel, start, duration, word, *rest = line.split()
            if word.upper() in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):  # of alternative readings, keep the first
                skipping = word.upper() == "<ALT>"
            elif not skipping:
                confidence, kind, speaker = [*rest, "NA", "NA", "NA"][:3]  # the last two are NIST's extension
                if kind.lower() != "non-lex":
                    since, score = float(start), None if confidence in _UNKNOWN else float(confidence)
                    spoken = Word(word, since, plus(since, float(duration)), score, label(speaker, *_UNKNOWN), channel)
                    recordings.setdefault(recording, []).append(spoken)
        except ValueError:
            fix = "write recording, channel, start, duration, word and confidence, with numbers like 1.25"
            raise Malformed(f"{line!r:.60} is not a CTM line; {fix}", place) from None
    for recording, words in recordings.items():
        yield Draft(words, recording=recording)


def _check_size(text: str) -> None:
    """Counting lines takes a fraction of the time and memory that reading them does."""
    if text.count("\n") >= MAX_WORDS:
        for recording, lines in Counter(map(itemgetter(0), _RECORDING.finditer(text))).items():
            if lines > MAX_WORDS:
                raise Malformed(f"more than the limit of {MAX_WORDS:,} words; split it", f"recording {recording}")
