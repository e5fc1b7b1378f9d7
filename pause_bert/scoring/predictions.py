"""The entities that a system found in each recording: by running a tagger, or from `pause-bert tag --format jsonl`."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from pause_bert.errors import InputError
from pause_bert.models.entities import Tagger
from pause_bert.models.tags import Span
from pause_bert.scoring.pairing import Pair
from pause_bert.transcripts import read_text

Found = list[list[Span]]  # for each pair, spans of its heard words
_FIELDS = {"recording": (str, int), "type": str, "text": str, "start_word": int, "end_word": int}


def run_tagger(
    tagger: Tagger, pairs: Sequence[Pair], language: str = "en", progress: Callable[[int], object] | None = None
) -> Found:
    """Tag the heard words. If the tagger reads syllables, words without any get those of their pronunciation."""
    transcripts = [pair.heard for pair in pairs]
    if tagger.uses_syllables:
        from pause_bert.syllables.add import add_syllables

        transcripts = [add_syllables(transcript, language) for transcript in transcripts]
    return [
        [Span(entity.type, entity.start_word, entity.end_word) for entity in tagger.tag(transcript, progress).entities]
        for transcript in transcripts
    ]


def read_entities(path: str | Path, pairs: Sequence[Pair]) -> Found:
    """Read an entity file, and check that it was made from these words."""
    by_name = {pair.heard.recording: (pair, list[Span](), set[Span]()) for pair in pairs}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        try:
            entity = json.loads(line)
        except ValueError, RecursionError:
            raise InputError(f"{where}: not JSON; write entities with `pause-bert tag --format jsonl`") from None
        for field, kind in _FIELDS.items():
            if not (isinstance(entity, dict) and isinstance(entity.get(field), kind)):  # type: ignore[arg-type]
                raise InputError(f"{where}: has no usable '{field}'; write it with `pause-bert tag --format jsonl`")
        if (name := str(entity["recording"])) not in by_name:
            raise InputError(f"{where}: the recording {name!r} is not being scored; give the files that were tagged")
        pair, spans, taken = by_name[name]
        start, end = entity["start_word"], entity["end_word"]
        places = (Span(entity["type"], offset + start, offset + end) for offset in pair.part_starts)
        fitting = [span for span in places if 0 <= start < end and _spells(pair, span, entity["text"])]
        if not fitting:
            problem = f"{entity['text']!r:.60} is not words {start} to {end} of {name}"
            raise InputError(f"{where}: {problem}; give the files that were tagged")
        spans.append(next((span for span in fitting if span not in taken), fitting[0]))
        taken.add(spans[-1])
    return [spans for _, spans, _ in by_name.values()]


def _spells(pair: Pair, span: Span, text: str) -> bool:
    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text.casefold()))

    words = pair.heard.words
    return span.end <= len(words) and letters(text) == letters("".join(w.text for w in words[span.start : span.end]))
