"""A Praat TextGrid with a tier of words and a tier of entities for each voice."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from pause_bert.errors import InputError
from pause_bert.models.entities import Entity, Tagged, time_entities
from pause_bert.models.tags import Span
from pause_bert.transcripts.writers.common import Options, name_voices, only_recording

Interval = tuple[float, float, str]
_SHORTEST = 0.001  # seconds; Praat has no interval of no length


def write_textgrid(results: Iterable[Tagged], file: TextIO, options: Options) -> None:
    """The long text layout. A TextGrid has one clock, so it holds one recording."""
    from praatio.utilities import textgrid_io

    tagged = only_recording(
        results, "a TextGrid holds one recording; tag them one at a time, or choose another --format"
    )
    tiers = dict(_tiers(tagged))
    end = max((interval[1] for intervals in tiers.values() for interval in intervals), default=1.0)
    grid = {
        "xmin": 0,
        "xmax": end,
        "tiers": [
            {"class": "IntervalTier", "name": name, "xmin": 0, "xmax": end, "entries": intervals}
            for name, intervals in (tiers or {"words": [], "entities": []}).items()
        ],
    }
    file.write(textgrid_io.getTextgridAsStr(grid, "long_textgrid", includeBlankSpaces=True))


def _tiers(tagged: Tagged) -> Iterator[tuple[str, list[Interval]]]:
    words = tagged.transcript.words
    if words and all(word.start is None and word.end is None for word in words):
        raise InputError(
            f"{tagged.transcript.recording}: has no times, which a TextGrid needs; choose another --format"
        )
    voices = name_voices(words)
    by_voice: dict[str, tuple[list[Entity], list[Entity]]] = {voice: ([], []) for voice in voices}
    # As a span of one, a word without times borrows them just as an entity does.
    for word in time_entities(tagged.transcript, ((Span("", index, index + 1), 1) for index in range(len(words)))):
        by_voice[voices[word.start_word]][0].append(word)
    for entity in tagged.entities:
        by_voice[voices[entity.start_word]][1].append(entity._replace(text=f"{entity.type}: {entity.text}"))
    for voice, (spoken, entities) in by_voice.items():
        prefix = f"{voice} - " if voice else ""
        yield f"{prefix}words", _intervals(spoken, " ")
        yield f"{prefix}entities", _intervals(entities, " | ")


def _intervals(spans: Sequence[Entity], separator: str) -> list[Interval]:
    """Intervals cannot overlap: a span starts after the one before it, or shares its interval if no time is left."""
    fitted: list[tuple[float, float, list[str]]] = []
    for span in spans:
        free = fitted[-1][1] if fitted else 0.0
        start = max(span.start or 0.0, free)
        end = start if span.end is None else span.end
        if fitted and start == free and end - start < _SHORTEST:
            fitted[-1][2].append(span.text)
        else:
            fitted.append((start, max(end, start + _SHORTEST), [span.text]))
    return [(start, end, separator.join(texts)) for start, end, texts in fitted]
