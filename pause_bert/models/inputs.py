"""What Python callers may pass for tagging, turned into a `Transcript`."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from .words import Transcript, Word, measure_pauses

_COLUMNS = {
    "starts": "start",
    "ends": "end",
    "confidences": "confidence",
    "pauses_ms": "pause_ms",
    "syllables": "syllables",
}


def as_transcript(value: Any) -> Transcript:
    """From a string, a list of words (strings, `Word`s or dicts with times), a corpus row or a `Transcript`."""
    if hasattr(value, "words") and hasattr(value, "recording"):
        return value
    if isinstance(value, str):
        return Transcript("", [Word(text) for text in value.split()])
    recording = ""
    if isinstance(value, Mapping):
        recording, value = value.get("recording") or "", _row_items(value)
    if not isinstance(value, Sequence):
        raise TypeError(f"cannot tag a {type(value).__name__}; pass text, words, or what read_transcript returns")
    words = [_as_word(item, number) for number, item in enumerate(value, 1)]
    return Transcript(recording, words if any(word.pause_ms is not None for word in words) else _with_pauses(words))


def _row_items(row: Mapping[str, Any]) -> list[Any]:
    words = row.get("words", row.get("tokens"))
    if words is None:
        raise ValueError("a dict to tag needs 'words'; read a recogniser's file with pause_bert.read_transcript")
    items = [
        dict(word) if isinstance(word, Mapping) else {"text": word, "speaker": row.get("speaker")} for word in words
    ]
    for column, key in _COLUMNS.items():
        if row.get(column) is not None:
            if len(row[column]) != len(items):
                raise ValueError(
                    f"'{column}' has {len(row[column])} items; give one for each of the {len(items)} words"
                )
            for item, cell in zip(items, row[column], strict=True):
                item[key] = cell
    return items


def _as_word(item: Any, number: int) -> Word:
    if isinstance(item, str):
        return Word(item)
    fields = item._asdict() if hasattr(item, "_asdict") else item
    text = fields.get("text", fields.get("word")) if isinstance(fields, Mapping) else None
    if not isinstance(text, str):
        raise ValueError(f"word {number} is {item!r}; give a string, or a dict with 'word', 'start' and 'end'")
    start, end = fields.get("timestamp") or (fields.get("start"), fields.get("end"))
    times = [None if time is None else float(time) for time in (start, end)]
    known = [time for time in times if time is not None]
    if not all(0 <= time < math.inf for time in known) or known != sorted(known):
        raise ValueError(f"word {number} runs from {start} to {end}; give rising times in seconds, or None")
    given = {name: fields[name] for name in Word._fields if name in fields}
    return Word(text)._replace(**given)._replace(text=text.strip(), start=times[0], end=times[1])


def _with_pauses(words: list[Word]) -> list[Word]:
    """Measure the pauses, unless the words touch throughout, as from a recogniser that reports none."""
    measured = measure_pauses(words)
    pauses = [word.pause_ms for word in measured if word.pause_ms is not None]
    return words if len(pauses) >= 50 and not any(pauses) else measured
