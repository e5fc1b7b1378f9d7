"""Which words a timed sound belongs to."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush

Interval = tuple[float, float]
_REACH = 0.04  # seconds; two recognisers place the same edge a few frames apart


def owners(words: Sequence[Interval], sounds: Sequence[Interval], *, share: bool) -> Iterator[tuple[int, int]]:
    """Pairs of a word's and a sound's index, in the time order of the sounds.

    A sound belongs to the word that it overlaps most, or that it misses by the least, within 40 ms.
    With `share` it also belongs to each word that it covers more than half of: "l'" and "homme" are one syllable.
    """
    by_start = sorted(range(len(words)), key=words.__getitem__)
    starts = [words[index][0] for index in by_start]
    near: list[tuple[float, int]] = []  # a heap of the words that have started, by their end
    started = 0
    for sound in sorted(range(len(sounds)), key=sounds.__getitem__):
        start, end = sounds[sound]
        while started < len(starts) and starts[started] < start:
            heappush(near, (words[by_start[started]][1], by_start[started]))
            started += 1
        while near and near[0][0] <= start - _REACH:
            heappop(near)
        candidates = [index for _, index in near] + by_start[started : bisect_left(starts, end + _REACH, started)]
        overlaps = {index: min(end, words[index][1]) - max(start, words[index][0]) for index in sorted(candidates)}
        best = max(overlaps, key=overlaps.__getitem__, default=None)
        for index, overlap in overlaps.items():
            if index == best or (share and overlap > (words[index][1] - words[index][0]) / 2):
                yield index, sound
