"""A first, rough search of a long list, so that only a few names have to be pronounced."""

from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

from pause_bert.names.spelling import sound_keys

NEIGHBOURS = 3
_MAX_LENGTH_RATIO = 1.5
_MAX_CELLS = 1 << 24


class SpellingIndex:
    """The sound keys of plain names, ordered by length so that a query meets only those of about its own."""

    def __init__(self, names: Sequence[str]) -> None:
        keys = sound_keys(names)
        lengths = np.array([len(key) for key in keys])
        self._order = np.argsort(lengths, kind="stable")
        self._keys, self._lengths = [keys[index] for index in self._order], lengths[self._order]

    def search(self, texts: Sequence[str], cutoffs: Sequence[float]) -> list[list[tuple[int, float]]]:
        """For each plain text, the best few `(name index, similarity)` that reach its cutoff, best first.

        Similarity, from 0 to 1, is the share of the two keys' letters that they have in common, in order.
        """
        keys = sound_keys(texts)
        lengths, minimums = np.array([len(key) for key in keys]), np.array(cutoffs)
        found: list[list[tuple[int, float]]] = [[] for _ in texts]
        for rows, first, last in self._blocks(lengths):
            common = cdist(
                [keys[row] for row in rows], self._keys[first:last], scorer=LCSseq.similarity, dtype=np.uint8
            )
            totals = lengths[rows[0]] + self._lengths[first:last]
            needed = {cutoff: np.ceil(cutoff * totals / 2).astype(np.uint8) for cutoff in set(minimums[rows])}
            for row, counts in zip(rows, common, strict=True):
                near = np.flatnonzero(counts >= needed[minimums[row]])
                if len(near):
                    similarity = 2.0 * counts[near] / totals[near]
                    best = np.argsort(-similarity, kind="stable")[:NEIGHBOURS]
                    found[row] = list(zip(self._order[first + near[best]].tolist(), similarity[best], strict=True))
        return found

    def _blocks(self, lengths: np.ndarray) -> Iterator[tuple[np.ndarray, int, int]]:
        """Batches of queries of one length, each with the range of keys to compare."""
        for length in np.unique(lengths[lengths > 0]):
            first = int(np.searchsorted(self._lengths, length / _MAX_LENGTH_RATIO))
            last = int(np.searchsorted(self._lengths, length * _MAX_LENGTH_RATIO, side="right"))
            if first < last:
                rows, size = np.flatnonzero(lengths == length), max(1, _MAX_CELLS // (last - first))
                for start in range(0, len(rows), size):
                    yield rows[start : start + size], first, last
