"""A sound or video file as a stream of mono samples."""

import warnings
from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np

from pause_bert.audio.pieces import SAMPLE_RATE
from pause_bert.errors import InputError

_ADVICE = "export it again as WAV or MP3"


def decode(path: Path) -> Iterator[np.ndarray]:
    """Yield the first sound track as float32 blocks of a second at most, at `SAMPLE_RATE`, its channels mixed."""
    if not path.is_file():
        raise InputError(f"{path}: no such file; check the path")
    count = 0
    try:
        for _, frames in groupby(
            _frames(path), lambda frame: (frame.sample_rate, frame.layout.name, frame.format.name)
        ):
            resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE, frame_size=SAMPLE_RATE)
            for frame in chain(frames, [None]):  # None flushes the resampler
                for block in resampler.resample(frame):
                    count += block.samples
                    yield block.to_ndarray()[0]
    except av.FFmpegError as error:
        place = f" past {count // SAMPLE_RATE} s" if count else ""
        raise InputError(f"{path}: cannot be decoded{place} ({error.strerror}); {_ADVICE}") from None
    if not count:
        raise InputError(f"{path}: holds no sound; {_ADVICE}")


def _frames(path: Path) -> Iterator[av.AudioFrame]:
    damaged = 0
    # FFmpeg goes by content, and would fetch the addresses in a playlist that is named like a recording.
    with av.open(path.resolve(), options={"protocol_whitelist": "file"}) as container:
        if not container.streams.audio:
            raise InputError(f"{path}: has no sound track; give a recording with sound")
        for packet in container.demux(container.streams.audio[0]):
            try:
                yield from packet.decode()
            except av.InvalidDataError:  # players skip these too: a cut-off end, or a tag between two joined files
                damaged += 1
    if damaged:
        warnings.warn(f"{path}: skipped {damaged} damaged packets of sound; later times may be early", stacklevel=2)
