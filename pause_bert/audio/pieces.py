"""Cutting a stream of samples into pieces that a speech model takes at once."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from pause_bert.models.words import Word

SAMPLE_RATE = 16_000
MAX_PIECE_SECONDS = 28.0  # Whisper hears 30 at most
_FRAME = SAMPLE_RATE // 50
_GAP_FRAMES = 15  # longer than the closure of a stop consonant, so that a cut falls between words
_SYLLABLE_FRAMES = 5
_MARGIN_FRAMES = 25
_INAUDIBLE = 1e-9  # about the power of the rounding noise in 16-bit audio
_UNDER_PEAK = 1e-4  # 40 dB
_OVER_BACKGROUND = 1.6  # 2 dB; steady noise varies less than this from one tenth of a second to the next


class Piece(NamedTuple):
    """Consecutive samples, and the index of the first one in the recording."""

    offset: int
    samples: np.ndarray

    @property
    def start(self) -> float:
        return self.offset / SAMPLE_RATE

    @property
    def end(self) -> float:
        return (self.offset + len(self.samples)) / SAMPLE_RATE


def cut_pieces(blocks: Iterable[np.ndarray], max_seconds: float = MAX_PIECE_SECONDS) -> Iterator[Piece]:
    """Yield every sample once, in pieces that end at the quietest moment in the second half of what fits."""
    limit = int(max_seconds * SAMPLE_RATE)
    offset, held = 0, np.empty(0, np.float32)
    for block in blocks:
        held = np.concatenate([held, block])
        while len(held) > limit:
            quietest = int(_power(held[limit // 2 : limit], _GAP_FRAMES).argmin())
            cut = limit // 2 + (quietest + _GAP_FRAMES // 2) * _FRAME
            yield Piece(offset, held[:cut])
            offset, held = offset + cut, held[cut:]
    if len(held):
        yield Piece(offset, held)


def trim_silence(piece: Piece) -> Piece | None:
    """The piece without the silence, hiss or hum at its ends, or None if it holds nothing else.

    Speech models invent words where nobody speaks. Speech rises and falls with every syllable, so whatever
    stays level is left out, at any volume.
    """
    if len(piece.samples) <= 2 * _SYLLABLE_FRAMES * _FRAME:
        return None
    power = _power(np.diff(piece.samples), _SYLLABLE_FRAMES)  # the difference takes out rumble, which is not level
    active = np.flatnonzero(power > max(np.quantile(power, 0.1) * _OVER_BACKGROUND, _INAUDIBLE))
    if not len(active):
        return None
    first = max(0, int(active[0]) - _MARGIN_FRAMES) * _FRAME
    last = (int(active[-1]) + _SYLLABLE_FRAMES + _MARGIN_FRAMES) * _FRAME
    return Piece(piece.offset + first, piece.samples[first:last])


def place_words(words: Iterable[Word], piece: Piece) -> list[Word]:
    """Words that were timed within a piece, timed within the recording, in order and without the silence at their ends.

    Whisper and Parakeet stretch a word over the pause that follows it, which would end an entity too late.
    """
    power, seconds = _power(piece.samples, 1), _FRAME / SAMPLE_RATE
    background = 2 * np.quantile(power, 0.05)  # a single frame varies more than a tenth of a second does
    placed, first = [], 0
    for word in words:
        first = min(max(first, round((word.start or 0) / seconds)), len(power) - 1)
        last = min(max(first + 1, round((word.end or 0) / seconds)), len(power))
        frames = power[first:last]
        loud = np.flatnonzero(frames > max(background, frames.max() * _UNDER_PEAK))
        if len(loud):
            first, last = first + int(loud[0]), first + int(loud[-1]) + 1
        start, end = (round(piece.start + frame * seconds, 3) for frame in (first, last))
        placed.append(word._replace(start=start, end=end))
    return placed


def _power(samples: np.ndarray, frames: int) -> np.ndarray:
    """The mean power of each run of `frames` frames."""
    framed = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    return np.convolve(framed.var(axis=1, dtype=np.float64), np.full(frames, 1 / frames), "valid")
