"""Plain text. A blank line ends an utterance; a single line break does not, since text is often wrapped."""

import re
from collections.abc import Iterator
from itertools import islice

from pause_bert.transcripts.draft import (
    Draft,
    Malformed,
    check_word_count,
    end_utterance,
    numbered_lines,
    segment_words,
)

_MARKUP = re.compile(r"<\?xml|<!doctype|<html|<tt[ >]|\{\\rtf|%PDF|\[Script Info\]|version https://git-lfs", re.I)
_CUE_OR_JSON = re.compile(r'\d --> \d|^[\[{ ]*"\w+": ?[\[{"\d]')
_SBV_TIMES = re.compile(r"\d+:\d\d:\d\d\.\d+,\d+:\d\d")
_NIST_LINE = re.compile(r";;|(\S+\s+){3}\d+\.\d+\s+\d+\.\d+\s")  # STM and RTTM
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # in text captured from a terminal
_SEPARATORS = (r"\t", r"\|", r";(?! )", r",(?! |$)")  # in prose, a space follows a comma


def read(text: str) -> Iterator[Draft]:
    # Read as prose, another format would turn its times and markup into words.
    lines = [line[:1000] for _, line in islice(numbered_lines(text), 10)]
    if _MARKUP.match(lines[0]) or any(map(_CUE_OR_JSON.search, lines)) or _is_table(lines):
        raise Malformed("a table or markup in no transcript format; give the recogniser's own JSON, or text alone")
    check_word_count(text)
    paragraphs = re.split(r"\n[^\S\n]*\n", _COLOUR_CODE.sub("", text))
    yield Draft(word for paragraph in paragraphs for word in end_utterance(list(segment_words(paragraph))))


def _is_table(lines: list[str]) -> bool:
    if _SBV_TIMES.match(lines[0]) or (len(lines) > 1 and all(map(_NIST_LINE.match, lines))):
        return True
    counts = ({len(re.findall(separator, line)) for line in lines} for separator in _SEPARATORS)
    return len(lines) > 2 and any(len(found) == 1 and 0 not in found for found in counts)
