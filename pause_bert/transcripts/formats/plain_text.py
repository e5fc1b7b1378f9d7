"""Plain text. A blank line ends an utterance; a single line break does not, since text is often wrapped."""

import re
from collections.abc import Iterator
from itertools import islice

from pause_bert.transcripts.draft import Draft, Malformed, end_utterance, numbered_lines, segment_words
from pause_bert.transcripts.limits import MAX_WORDS

_MARKUP = re.compile(r"<\?xml|<!doctype|<html|<tt[ >]|\{\\rtf|%PDF|\[Script Info\]|version https://git-lfs", re.I)
_CUE_OR_JSON = re.compile(r'\d --> \d|^[\[{ ]*"\w+": ?[\[{"\d]')
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # in text captured from a terminal
_SEPARATORS = (r"\t", r"\|", r";(?! )", r",(?! |$)")  # in prose, a space follows a comma


def read(text: str) -> Iterator[Draft]:
    # Read as prose, another format would turn its times and markup into words.
    lines = [line[:1000] for _, line in islice(numbered_lines(text), 10)]
    if _MARKUP.match(lines[0]) or any(map(_CUE_OR_JSON.search, lines)) or _is_table(lines):
        raise Malformed("a table or markup in no transcript format; give the recogniser's own JSON, or text alone")
    if len(text.split(maxsplit=MAX_WORDS)) > MAX_WORDS:
        raise Malformed(f"more than the limit of {MAX_WORDS:,} words; split it")
    paragraphs = re.split(r"\n[^\S\n]*\n", _COLOUR_CODE.sub("", text))
    yield Draft(word for paragraph in paragraphs for word in end_utterance(list(segment_words(paragraph))))


def _is_table(lines: list[str]) -> bool:
    counts = ({len(re.findall(separator, line)) for line in lines} for separator in _SEPARATORS)
    return len(lines) > 2 and any(len(found) == 1 and 0 not in found for found in counts)
