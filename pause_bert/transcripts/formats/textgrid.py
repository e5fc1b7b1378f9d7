"""Praat TextGrid, long or short, as Praat and the forced aligners write it."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft, Malformed, segment_words

_WORD_TIER = re.compile(r"(?:(.*?)[ _:.-]+)??(?:words?|ort|ort-mau)(?:[ _:@-]+(.+))?", re.I)
_SILENCES = frozenset({"sil", "sp", "<p:>", "#"})
# In both layouts a tier opens with its class, name, start, end and number of entries, a line each.
_DECLARED_SIZE = re.compile(r'"(?:IntervalTier|TextTier)"\n(?:.*\n){3}[^\d\n]*(\d+)')
_NEGATIVE_START = re.compile(r'xmin ?= ?(-[0.]*[1-9][\d.]*)\s+xmax.*\s+text ?= ?"[^"]')
_EXPONENT = re.compile(r"^((?:\w+ ?= ?)?)(-?\d(?:\.\d+)?e-\d+)$", re.M)


class Tier(NamedTuple):
    """An interval tier: its name, and the start, end and text of each interval."""

    name: str
    intervals: list[tuple[float, float, str]]


def matches(lines: list[str]) -> bool:
    return "ooTextFile" in lines[0] and "TextGrid" in "".join(lines[:2])


def read(text: str) -> Iterator[Draft]:
    tiers = interval_tiers(text)
    named = [(tier, match[1] or match[2]) for tier in tiers if (match := _WORD_TIER.fullmatch(tier.name.strip()))]
    if not named:
        named = [(tier, None) for tier in tiers if not re.search("phon|syll", tier.name, re.I)]
        if len(named) != 1:
            names = ", ".join(repr(tier.name) for tier in tiers) or "none"
            raise Malformed(f"which interval tier holds the words ({names})? Name it 'words' or 'SPEAKER - words'")
    words: list[Word] = []
    for tier, speaker in named:
        channel = tier.name if len(named) > 1 else None
        for start, end, mark in tier.intervals:
            if len(mark.split()) > 1:
                words += segment_words(mark, start, end, speaker, channel)
            elif mark not in _SILENCES:
                words.append(Word(mark, start, end, None, speaker, channel))
    yield Draft(sorted(words, key=lambda word: word.start or 0))


def interval_tiers(text: str) -> list[Tier]:
    """The interval tiers, without their blank intervals."""
    return [
        Tier(tier["name"], [_interval(tier["name"], *entry) for entry in tier["entries"] if entry[2]])
        for tier in _parse(text)
        if tier["class"] == "IntervalTier"
    ]


def _interval(tier: str, start: str, end: str, mark: str) -> tuple[float, float, str]:
    try:
        return float(start), float(end), mark
    except ValueError:
        problem = f"{mark!r:.30} runs from {start!r:.20} to {end!r:.20}; write numbers like 1.25"
        raise Malformed(problem, f"tier {tier!r}") from None


def _parse(text: str) -> list[dict[str, Any]]:
    from praatio.utilities import errors, textgrid_io

    if negative := _NEGATIVE_START.search(text):  # praatio would drop the sign
        line = text.count("\n", 0, negative.start()) + 1
        raise Malformed(f"an interval starts at {negative[1]}; give seconds from 0 up", f"line {line}")
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    text = "\n".join([*lines[:2], "", *lines[2:], ""])  # praatio finds the header's fields by line number
    # Praat writes a time close to 0 with an exponent, which praatio cannot read.
    text = _EXPONENT.sub(lambda match: f"{match[1]}{float(match[2]):.20f}", text)
    text = re.sub(r"(?m)^time(?= ?=)", "number", text)  # Praat reads a point's time under any name
    try:
        tiers: list[dict[str, Any]] = textgrid_io.parseTextgridStr(text, includeEmptyIntervals=True)["tiers"]
    except errors.PraatioException, ValueError, IndexError:
        raise Malformed("a TextGrid that is cut short or damaged; save it again from Praat") from None
    # praatio stops without a word where a file is cut short.
    for tier, size in zip(tiers, _DECLARED_SIZE.findall(text), strict=False):
        if len(tier["entries"]) < int(size):
            problem = f"has {len(tier['entries'])} of its {size} entries; save it again from Praat"
            raise Malformed(problem, f"tier {tier['name']!r}")
    if (declared := re.search(r"<exists>\D*(\d+)", text)) and len(tiers) < int(declared[1]):
        raise Malformed(f"has {len(tiers)} of its {declared[1]} tiers; save it again from Praat")
    return tiers
