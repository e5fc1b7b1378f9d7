"""Timed words, the pauses between them, and utterances."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

LONG_PAUSE_MS = 2000.0
MAX_PAUSE_MS = 10_000.0  # a longer pause is recogniser noise: it gives no loss and is left out of statistics
MAX_UTTERANCE_WORDS = 60


class Word(NamedTuple):
    """One spoken word as the recogniser wrote it. Times are seconds; whatever is unknown is `None`."""

    text: str
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    speaker: str | None = None
    channel: str | None = None
    approximate: bool = False  # the times are a segment's or a neighbour's, not the word's own
    pause_ms: float | None = None  # silence after the word
    attached: bool = False  # written with no space before it
    ends_utterance: bool = False  # the source draws a line here that no entity crosses: a corpus row, a paragraph
    syllables: tuple[str, ...] | None = None
    tag: str | None = None  # the BIO label, if the source has one

    @property
    def timed(self) -> bool:
        """Whether the word has a start and an end of its own."""
        return self.start is not None and self.end is not None and not self.approximate


@dataclass(frozen=True)
class Transcript:
    """The words of one recording."""

    recording: str
    words: Sequence[Word]
    language: str | None = None  # as the file declares it


def measure_pauses(words: Sequence[Word]) -> list[Word]:
    """Set each word's pause to the gap before the next word of the same speaker and channel.

    A pause next to a word without times of its own is unknown. Overlapping words have a pause of 0.
    """
    measured = list(words)
    previous: dict[tuple[str | None, str | None], int] = {}
    for index, word in enumerate(words):
        voice = word.speaker, word.channel
        if voice in previous and word.start is not None and word.timed:
            before = words[previous[voice]]
            if before.end is not None and before.timed:
                measured[previous[voice]] = before._replace(
                    pause_ms=max(0.0, round((word.start - before.end) * 1e3, 3))
                )
        previous[voice] = index
    return measured


def join_words(words: Sequence[Word]) -> str:
    """The words as they were transcribed."""
    return "".join(word.text if word.attached or not index else f" {word.text}" for index, word in enumerate(words))


def cut_utterances(
    words: Sequence[Word], long_pause_ms: float = LONG_PAUSE_MS, tags: Sequence[str | None] | None = None
) -> Iterator[tuple[int, int]]:
    """Index ranges of the utterances: cut at each change of voice and each long pause, but not inside `tags`."""
    start = 0
    for index in range(1, len(words)):
        before, word = words[index - 1], words[index]
        new_voice = before.speaker != word.speaker or before.channel != word.channel
        is_edge = new_voice or before.ends_utterance or (before.pause_ms or 0) >= long_pause_ms
        if is_edge and not (tags and _inside(tags[index])):
            yield start, index
            start = index
    if words:
        yield start, len(words)


def split_to_fit(
    sizes: Sequence[int], limit: int, pauses_ms: Sequence[float | None], tags: Sequence[str | None] | None = None
) -> Iterator[tuple[int, int]]:
    """Cut a run of words into ranges whose `sizes` sum to `limit` at most; a larger word is a range of its own.

    Each cut falls at the longest pause in the second half of what fits, and outside an entity where it can.
    """
    start, left = 0, sum(sizes)
    while left > limit and start < len(sizes) - 1:
        end, size = start + 1, sizes[start]
        while size + sizes[end] <= limit:
            size += sizes[end]
            end += 1
        half = (start + end) // 2
        *_, cut = max(
            (not (tags and _inside(tags[at])), at > half, pauses_ms[at - 1] or 0, at)
            for at in range(start + 1, end + 1)
        )
        yield start, cut
        left -= sum(sizes[start:cut])
        start = cut
    if sizes:
        yield start, len(sizes)


def _inside(tag: str | None) -> bool:
    return tag is not None and tag.startswith("I-")
