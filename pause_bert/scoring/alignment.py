"""The cheapest edits that turn reference words (or syllables) into a recogniser's."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

# Exact alignment takes quadratic time, so anything longer is first cut at phrases that occur once on each side.
EXACT_LIMIT = 30_000
_PHRASE_LENGTH = 6


class Block(NamedTuple):
    """A run of one operation: "equal", "replace" (one for one), "delete" or "insert". Ends are exclusive."""

    operation: str
    reference_start: int
    reference_end: int
    hypothesis_start: int
    hypothesis_end: int


@dataclass(frozen=True)
class Alignment:
    """Blocks that cover both sequences in order, and the counts that error rates are made of."""

    blocks: Sequence[Block]

    @property
    def hits(self) -> int:
        return self._count("equal")

    @property
    def substitutions(self) -> int:
        return self._count("replace")

    @property
    def deletions(self) -> int:
        return self._count("delete")

    @property
    def insertions(self) -> int:
        return self._count("insert")

    def pairs(self) -> Iterator[tuple[int, int]]:
        """The reference and hypothesis index of each hit and substitution."""
        for operation, start, end, other_start, other_end in self.blocks:
            if operation in ("equal", "replace"):
                yield from zip(range(start, end), range(other_start, other_end), strict=True)

    def _count(self, operation: str) -> int:
        return sum(max(b - a, d - c) for kind, a, b, c, d in self.blocks if kind == operation)


def align(reference: Sequence[Hashable], hypothesis: Sequence[Hashable], exact_limit: int = EXACT_LIMIT) -> Alignment:
    """Align two sequences by edit distance. Items are compared as they are, so normalise words first.

    Up to `exact_limit` items the number of edits is the least possible; beyond, it can be slightly higher.
    """
    ids: dict[Hashable, int] = {}
    left, right = ([ids.setdefault(item, len(ids)) for item in side] for side in (reference, hypothesis))
    cuts = [(0, 0)]
    if min(len(left), len(right)) > exact_limit:
        for anchor in _anchors(left, right):
            if anchor[0] - cuts[-1][0] > exact_limit // 10:
                cuts.append(anchor)
    return Alignment(
        [
            Block(operation, i + a, i + b, j + c, j + d)
            for (i, j), (next_i, next_j) in pairwise([*cuts, (len(left), len(right))])
            for operation, a, b, c, d in Levenshtein.opcodes(left[i:next_i], right[j:next_j]).as_list()
        ]
    )


def _anchors(left: list[int], right: list[int]) -> list[tuple[int, int]]:
    """The middles of the phrases that occur once on each side: the longest chain of them that keeps its order."""
    in_right = _unique_phrases(right)
    ends: list[int] = []  # for each chain length, the earliest place in `right` where such a chain ends
    found = []
    for phrase, i in _unique_phrases(left).items():
        if (j := in_right.get(phrase)) is not None:
            length = bisect_left(ends, j)
            ends[length : length + 1] = [j]
            found.append((length, i, j))
    chain: list[tuple[int, int]] = []
    for length, i, j in reversed(found):
        if length == len(ends) - 1 - len(chain):
            chain.append((i, j))
    return chain[::-1]


def _unique_phrases(items: list[int]) -> dict[int, int]:
    phrases = list(map(hash, zip(*(items[shift:] for shift in range(_PHRASE_LENGTH)), strict=False)))
    counts = Counter(phrases)
    return {phrase: middle for middle, phrase in enumerate(phrases, _PHRASE_LENGTH // 2) if counts[phrase] == 1}
