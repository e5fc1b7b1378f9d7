"""What a format's reader returns."""

from collections.abc import Iterable
from typing import NamedTuple

from pause_bert.models.words import Word


class Draft(NamedTuple):
    """One recording as its file lists it, before any check."""

    words: Iterable[Word]
    language: str | None = None
    recording: str | None = None  # None: named after the file
    reports_pauses: bool = True  # whether a gap between two words' times means silence
