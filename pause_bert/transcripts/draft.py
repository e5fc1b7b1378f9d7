"""What a format's reader returns, and the small conversions that readers share."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from pause_bert.errors import InputError
from pause_bert.models.words import Word
from pause_bert.transcripts.limits import MAX_WORDS

Json = Mapping[str, Any]


class Draft(NamedTuple):
    """One recording as its file lists it, punctuation and markers included, before any check."""

    words: Iterable[Word]
    language: str | None = None
    recording: str | None = None  # None: named after the file
    reports_pauses: bool = True  # whether a gap between two words' times means silence, and no gap none
    warning: str | None = None  # what the reader had to repair


class Malformed(ValueError):
    """A fault that a reader can explain. The message ends with the fix; the caller adds the file's name."""

    def __init__(self, problem: str, place: str | None = None) -> None:
        super().__init__(problem)
        self.place = place

    def in_file(self, name: object) -> InputError:
        """The one line that the user sees."""
        place = f", {self.place}" if self.place else ""
        return InputError(f"{name}{' '.join(f'{place}: {self}'.split())}")


def pick(item: Json, *keys: str) -> Any:
    """The value of the first of `keys` that is present and not null."""
    for key in keys:
        if (value := item.get(key)) is not None:
            return value
    return None


def lists(item: Json, key: str, *inner: str) -> bool:
    """Whether `item[key]` is a list that is empty, or starts with an object that has one of the `inner` keys."""
    items = item.get(key)
    return isinstance(items, list) and (
        not items or (isinstance(items[0], dict) and any(map(items[0].__contains__, inner)))
    )


def number(value: Any, per_unit: float = 1) -> float | None:
    """A number, or a string that holds one, divided by `per_unit`. Null and the empty string are unknown."""
    if value is None or value == "":
        return None
    try:
        return float(value) / per_unit
    except TypeError, ValueError, OverflowError:
        raise Malformed(f"{value!r:.40} is not a number; write numbers like 1.25") from None


@contextmanager
def located(place: str) -> Iterator[None]:
    """Give `place` to a fault inside the block."""
    try:
        yield
    except Malformed as error:
        error.place = place
        raise


def plus(start: float | None, duration: float | None) -> float | None:
    """The end of a word, without the noise of binary addition."""
    return None if start is None or duration is None else round(start + duration, 7)


def label(value: Any, *unknown: object) -> str | None:
    """A speaker, channel or language as text, unless it is missing or the vendor's word for `unknown`."""
    if value is None or value == "" or value in unknown:
        return None
    return str(value).encode(errors="replace").decode()  # JSON can spell half a character, which cannot be written


def timed_word(item: Json, speaker: str | None = None, channel: str | None = None, per_second: int = 1) -> Word:
    """A word from the object that most vendors write, which differs among them only in the names of its keys."""
    text = pick(item, "punctuated_word", "word", "text", "value")
    if not isinstance(text, str):
        raise Malformed("a word has no text; export the transcript again")
    return Word(
        text,
        number(pick(item, "start", "ts"), per_second),
        number(pick(item, "end", "end_ts"), per_second),
        number(pick(item, "probability", "confidence", "score", "conf")),
        label(pick(item, "speaker", "speaker_id")) or speaker,
        label(item.get("channel")) or channel,
    )


def segment_words(
    text: str,
    start: float | None = None,
    end: float | None = None,
    speaker: str | None = None,
    channel: str | None = None,
) -> Iterator[Word]:
    """The words of a text that is timed only as a whole, if at all."""
    check_word_count(text)
    approximate = start is not None or end is not None
    return (Word(word, start, end, None, speaker, channel, approximate) for word in text.split())


def check_word_count(text: str) -> None:
    """Refuse a text of more than `MAX_WORDS` words before a record is made of each."""
    if len(text) > MAX_WORDS and len(text.split(maxsplit=MAX_WORDS)) > MAX_WORDS:
        raise Malformed(f"more than the limit of {MAX_WORDS:,} words; split it")


def mark_fragments(words: Iterable[Word], text: str) -> Iterator[Word]:
    """Set `attached` on the words that `text`, their running text, writes with no space before them."""
    position = 0
    for word in words:
        bare = word.text.strip()
        found = text.find(bare, position, position + len(bare) + 16) if bare else -1
        yield word._replace(attached=True) if found == position > 0 else word
        if found >= 0:
            position = found + len(bare)


def end_utterance(words: list[Word]) -> list[Word]:
    """The words, with a line drawn after the last."""
    return [*words[:-1], words[-1]._replace(ends_utterance=True)] if words else []


def numbered_lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, trimmed, after its place (`line 3`)."""
    for count, match in enumerate(re.finditer(r"[^\n]*\n?", text), 1):
        if line := match[0].strip():
            yield f"line {count}", line
