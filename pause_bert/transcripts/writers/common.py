"""What the writers share: their options, and how they show a time and a voice."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pause_bert.errors import InputError
from pause_bert.models.entities import Tagged
from pause_bert.models.words import Word


class Options(NamedTuple):
    """Each writer uses the options that apply to it."""

    matches: bool = False  # a name list was given, so entities have a `match` field
    audio: Path | None = None  # the recording, for the HTML page to play


def clock(seconds: float | None) -> str:
    """`1:02.50`, or `1:01:02.50` from an hour up; empty if unknown."""
    if seconds is None:
        return ""
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    hours, minutes = divmod(minutes, 60)
    return f"{f'{hours}:{minutes:02}' if hours else minutes}:{hundredths / 100:05.2f}"


def name_voices(words: Sequence[Word]) -> list[str]:
    """Who says each word: the speaker, with the channel where that is needed to tell two voices apart."""
    voices = {(word.speaker, word.channel) for word in words}
    channels = Counter(speaker for speaker, _ in voices)
    names = {
        (speaker, channel): f"{speaker or ''} channel {channel}".strip() if channels[speaker] > 1 else speaker or ""
        for speaker, channel in voices
    }
    return [names[word.speaker, word.channel] for word in words]


def only_recording(results: Iterable[Tagged], complaint: str) -> Tagged:
    """The one result, for an output with one clock. `complaint` is the error if there are more."""
    found = list(islice(results, 2))
    if len(found) != 1:
        raise InputError(complaint)
    return found[0]
