"""Timed entities, and what a tagger returns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from .tags import Span, find_spans
from .words import Transcript, Word, join_words


class Entity(NamedTuple):
    """One entity. Times are seconds, and `end_word` is exclusive."""

    recording: str
    type: str
    text: str
    start: float | None
    end: float | None
    start_word: int
    end_word: int
    score: float
    speaker: str | None
    approximate: bool  # a time comes from a segment or a neighbouring word
    match: str | None = None  # the listed name that it sounds like


@dataclass(frozen=True)
class Tagged:
    """A transcript with one BIO tag for each word, and the entities that they mark."""

    transcript: Transcript
    tags: Sequence[str]
    entities: Sequence[Entity]
    in_entity: Sequence[float]  # for each word, the probability that it is part of some entity


class Tagger(Protocol):
    """Anything that `pause-bert tag` can run."""

    language: str | None  # the language it was made for, if known
    uses_syllables: bool  # whether it reads `Word.syllables`

    def tag(self, transcript: Transcript, progress: Callable[[int], object] | None = None) -> Tagged:
        """Tag every word. `progress` is called with the number of words done since its last call."""
        ...


def time_entities(transcript: Transcript, scored_spans: Iterable[tuple[Span, float]]) -> list[Entity]:
    """Give spans their text and times. A word with no time borrows from the nearest timed words around it."""
    words = transcript.words
    starts, ends = _bounds(words)
    return [
        Entity(
            recording=transcript.recording,
            type=kind,
            text=join_words(words[start:end]),
            start=starts[start],
            end=ends[end - 1],
            start_word=start,
            end_word=end,
            score=round(score, 4),
            speaker=words[start].speaker,
            approximate=(starts[start] is not None and not words[start].timed)
            or (ends[end - 1] is not None and not words[end - 1].timed),
        )
        for (kind, start, end), score in scored_spans
    ]


def make_tagged(
    transcript: Transcript, tags: Sequence[str], score: Callable[[Span], float], in_entity: Sequence[float]
) -> Tagged:
    """A tagger's result, from its BIO tags and the probability that it gives a span."""
    entities = time_entities(transcript, ((span, score(span)) for span in find_spans(tags)))
    return Tagged(transcript, tags, entities, in_entity)


def _bounds(words: Sequence[Word]) -> tuple[list[float | None], list[float | None]]:
    """Each word's start and end: its own, else the end of the word before and the start of the word after."""
    starts, ends = [word.start for word in words], [word.end for word in words]
    for times, order, edge in ((starts, range(len(words)), "end"), (ends, range(len(words) - 1, -1, -1), "start")):
        nearest: dict[str | None, float] = {}
        for index in order if None in times else ():
            word = words[index]
            if times[index] is None:
                times[index] = nearest.get(word.channel)
            elif getattr(word, edge) is not None:
                nearest[word.channel] = getattr(word, edge)
    for index, (start, end) in enumerate(zip(starts, ends, strict=True)):
        if start is not None and end is not None and end < start:  # the neighbours overlap
            starts[index], ends[index] = end, start
    return starts, ends
