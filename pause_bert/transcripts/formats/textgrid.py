"""Praat TextGrid, long or short, as Praat and the forced aligners write it."""

import re
from collections.abc import Iterator
from typing import Any

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft, Malformed, segment_words

_WORD_TIER = re.compile(r"(?:(.*?)[ _:.-]+)??(?:words?|ort|ort-mau)(?:[ _:@-]+(.+))?", re.I)
_SILENCES = frozenset({"sil", "sp", "<p:>", "#"})
# In both layouts a tier opens with its class, name, start, end and number of entries, a line each.
_DECLARED_SIZE = re.compile(r'"(?:IntervalTier|TextTier)"\n(?:.*\n){3}[^\d\n]*(\d+)')


def matches(lines: list[str]) -> bool:
    return "ooTextFile" in lines[0] and "TextGrid" in "".join(lines[:2])


def read(text: str) -> Iterator[Draft]:
    tiers = [tier for tier in _parse(text) if tier["class"] == "IntervalTier"]
    named = [(tier, match[1] or match[2]) for tier in tiers if (match := _WORD_TIER.fullmatch(tier["name"].strip()))]
    if not named:
        named = [(tier, None) for tier in tiers if not re.search("phon|syll", tier["name"], re.I)]
        if len(named) != 1:
            names = ", ".join(repr(tier["name"]) for tier in tiers) or "none"
            raise Malformed(f"which interval tier holds the words ({names})? Name it 'words' or 'SPEAKER - words'")
    words: list[Word] = []
    for tier, speaker in named:
        channel = tier["name"] if len(named) > 1 else None
        for start, end, mark in tier["entries"]:
            if len(mark.split()) > 1:
                words += segment_words(mark, float(start), float(end), speaker, channel)
            elif mark not in _SILENCES:
                words.append(Word(mark, float(start), float(end), None, speaker, channel))
    yield Draft(sorted(words, key=lambda word: word.start or 0))


def _parse(text: str) -> list[dict[str, Any]]:
    from praatio.utilities import errors, textgrid_io

    lines = [line.strip() for line in text.split("\n") if line.strip()]
    text = "\n".join([*lines[:2], "", *lines[2:], ""])  # praatio finds the header's fields by line number
    try:
        tiers: list[dict[str, Any]] = textgrid_io.parseTextgridStr(text, includeEmptyIntervals=True)["tiers"]
    except (errors.PraatioException, ValueError, IndexError):
        raise Malformed("a TextGrid that is cut short or damaged; save it again from Praat") from None
    # praatio stops without a word where a file is cut short.
    for tier, size in zip(tiers, _DECLARED_SIZE.findall(text), strict=False):
        if len(tier["entries"]) < int(size):
            problem = f"has {len(tier['entries'])} of its {size} entries; save it again from Praat"
            raise Malformed(problem, f"tier {tier['name']!r}")
    if (declared := re.search(r"<exists>\D*(\d+)", text)) and len(tiers) < int(declared[1]):
        raise Malformed(f"has {len(tiers)} of its {declared[1]} tiers; save it again from Praat")
    return tiers
