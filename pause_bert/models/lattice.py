"""The linear-chain algorithms, in NumPy, so that they also serve where there is no torch.

Sequences lie end to end: `emissions` is (words, tags) and `lengths` holds each sequence's length, none of them 0.
A forbidden move has a score of minus infinity.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

# float64 holds exp(±709). A forward and a backward value get multiplied, so each may use a little under half.
_HEADROOM = 340.0


class Chain(NamedTuple):
    """Scores for the first tag, for each move (from, to) and for the last tag."""

    start: np.ndarray
    transitions: np.ndarray
    end: np.ndarray

    def forbid_illegal(self, labels: Sequence[str]) -> "Chain":
        """The same chain, in which `I-X` can only follow `B-X` or `I-X`."""
        start, transitions = _bio_penalties(tuple(labels))
        return Chain(self.start + start, self.transitions + transitions, self.end)


@lru_cache(maxsize=16)
def _bio_penalties(labels: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    start, transitions = np.zeros(len(labels)), np.zeros((len(labels), len(labels)))
    for index, label in enumerate(labels):
        opening = "B" + label[1:]
        if label.startswith("I-") and opening in labels:
            start[index] = -np.inf
            transitions[:, index] = [0 if before in (opening, label) else -np.inf for before in labels]
    return start, transitions


class _Steps:
    """A layout by time step, longest sequence first, in which the words of each step are one slice."""

    def __init__(self, lengths: np.ndarray) -> None:
        self.last = np.cumsum(lengths) - 1
        self.first = self.last - lengths + 1
        rank = np.empty_like(lengths)
        rank[np.argsort(-lengths, kind="stable")] = np.arange(len(lengths))
        rank = np.repeat(rank, lengths)
        step = np.arange(len(rank)) - np.repeat(self.first, lengths)
        counts = np.bincount(step)
        offsets = np.cumsum(counts) - counts
        self.slots = offsets[step] + rank
        self.reversed_slots = offsets[np.repeat(lengths - 1, lengths) - step] + rank
        # For each step but the first: the same sequences' slots one step earlier, and its own.
        starts = offsets.tolist()
        self.moves = [
            (slice(before, before + count), slice(now, now + count))
            for before, now, count in zip(starts, starts[1:], counts[1:].tolist(), strict=False)
        ]

    def with_ends(self, scores: np.ndarray, chain: Chain) -> np.ndarray:
        """Add the start and end scores to `scores`, in place."""
        scores[self.first] += chain.start
        scores[self.last] += chain.end
        return scores

    def both_ways(self, values: np.ndarray) -> np.ndarray:
        """(2, words, tags): the values in step order, and in step order with each sequence reversed."""
        packed = np.empty((2, *values.shape))
        packed[0][self.slots] = packed[1][self.reversed_slots] = values
        return packed


def viterbi(emissions: np.ndarray, lengths: np.ndarray, chain: Chain) -> np.ndarray:
    """The tag of each word on its sequence's best path."""
    steps = _Steps(lengths)
    best, size = np.empty_like(emissions, order="C"), emissions.shape[1]
    best[steps.slots] = steps.with_ends(emissions.copy(), chain)
    transitions = chain.transitions.astype(best.dtype)
    # (from, sequence, to), written out in full: NumPy adds whole arrays much faster than it broadcasts short rows.
    by_tag, moves = best.T[:, :, None], transitions[:, None].repeat(np.count_nonzero(lengths > 1), 1)
    # No back-pointers: a plain maximum is several times faster than an argmax, and the way back needs only one a word.
    for number, (before, now) in enumerate(steps.moves, 1):
        paths, current = by_tag[:, before].repeat(size, 2), best[now]
        paths += moves[:, : len(current)]
        current += np.maximum.reduce(paths)
        if number % 8 == 0:  # keeps float32 precise on long sequences
            current -= current.max(1, keepdims=True)
    tags = np.empty(len(best), np.int64)
    ends = steps.slots[steps.last]
    tags[ends] = best[ends].argmax(1)
    into = np.ascontiguousarray(transitions.T)
    for before, now in reversed(steps.moves):
        tags[before] = (best[before] + into.take(tags[now], 0)).argmax(1)
    return tags[steps.slots]


class Posterior:
    """The forward-backward pass: `log_partition` for each sequence, and `marginals` (words, tags).

    Both directions advance together, as one matrix product of probabilities a step. Scores too far apart for
    probabilities to hold stay logarithms, at the price of a log-sum-exp a step.
    """

    log_partition: np.ndarray
    marginals: np.ndarray

    def __init__(self, emissions: np.ndarray, lengths: np.ndarray, chain: Chain) -> None:
        steps = _Steps(lengths)
        self.first, self.last, self._lengths = steps.first, steps.last, lengths
        low, high = float(emissions.min()), float(emissions.max())
        interval = _rescaling_interval(high - low, chain)
        self._in_logs = interval < 1
        # A pair of tags at words (t - 1, t) has probability _behind[t - 1, i] × _moves[i, j] × _ahead[t, j].
        if self._in_logs:
            self._sweep_logarithms(steps, steps.with_ends(emissions.astype(np.float64), chain), chain.transitions)
        else:
            self._sweep_probabilities(steps, emissions, emissions.dtype.type((low + high) / 2), chain, interval)

    def _sweep_probabilities(
        self, steps: _Steps, emissions: np.ndarray, middle: float, chain: Chain, interval: int
    ) -> None:
        peaks = [part.max() for part in chain]
        start, self._moves, end = (np.exp(part - peak) for part, peak in zip(chain, peaks, strict=True))
        moves = np.array([self._moves, self._moves.T])
        scores = np.exp(emissions - middle).astype(np.float64, copy=False)  # centred, they fit float32's range
        scores[steps.first] *= start
        scores[steps.last] *= end
        mass, scales = steps.both_ways(scores), np.ones((2, len(scores), 1))
        for number, (before, now) in enumerate(steps.moves, 1):
            current = mass[:, now]
            current *= mass[:, before] @ moves
            if number % interval == 0:
                current /= current.sum(2, keepdims=True, out=scales[:, now])
        # Arrays are reused, since fresh memory costs more than the arithmetic. "clip" spares `take` a buffer.
        self._behind = mass[0].take(steps.slots, 0)
        self._ahead = mass[1].take(steps.reversed_slots, 0, mass[0], "clip")
        # Both directions hold a word's own score, so it is divided out of one. A forbidden first tag stays at 0.
        scores[steps.first] += start == 0
        self.marginals = np.divide(self._behind, scores, out=scores)
        self.marginals *= self._ahead
        scale, share = scales[0].take(steps.slots), 1 / np.einsum("wt->w", self.marginals)
        self.marginals *= share[:, None]
        self._ahead *= (share / scale)[:, None]
        removed = np.add.reduceat(np.log(scale), steps.first)
        removed += self._lengths * (float(middle) + peaks[1]) + (peaks[0] - peaks[1] + peaks[2])
        self.log_partition = removed + np.log(self._behind[steps.last].sum(1))

    def _sweep_logarithms(self, steps: _Steps, scores: np.ndarray, transitions: np.ndarray) -> None:
        self._moves = transitions
        moves = np.stack([transitions, transitions.T])[:, None]
        mass = steps.both_ways(scores)
        incoming = np.zeros_like(mass)
        for before, now in steps.moves:
            incoming[:, now] = _log_sum_exp(mass[:, before, :, None] + moves, 2)
            mass[:, now] += incoming[:, now]
        self._behind, self._ahead = mass[0, steps.slots], mass[1, steps.reversed_slots]
        joint = incoming[0, steps.slots] + self._ahead
        total = _log_sum_exp(joint, 1)[:, None]
        self._ahead -= total
        self.marginals = np.exp(joint - total)
        self.log_partition = _log_sum_exp(self._behind[steps.last], 1)

    def move_probability(self, words: np.ndarray, before: np.ndarray, tags: np.ndarray) -> np.ndarray:
        """The probability that each of `words` has that tag and the word before it that one. None may be first."""
        parts = self._behind[words - 1, before], self._moves[before, tags], self._ahead[words, tags]
        return np.exp(np.sum(parts, 0)) if self._in_logs else np.prod(parts, 0)

    def expected_moves(self, weights: np.ndarray, matmul: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
        """(tags, tags): how often each move is expected, with the move into each word counted by its weight."""
        weights = weights.copy()
        weights[self.first] = 0
        if not self._in_logs:
            return self._moves * matmul(self._behind[:-1].T, self._ahead[1:] * weights[1:, None])
        words = np.flatnonzero(weights)
        behind, ahead, weights = self._behind[words - 1], self._ahead[words], weights[words]
        return np.stack([weights @ np.exp(behind[:, [tag]] + row + ahead) for tag, row in enumerate(self._moves)])


def _rescaling_interval(emission_range: float, chain: Chain) -> int:
    """How many steps probabilities can take between rescalings without underflow; under 1 if they cannot be used."""
    allowed = np.isfinite(chain.transitions)
    if not allowed.all():
        # If every tag leads to every tag within two moves, as in BIO, no tag falls more than two steps behind.
        reach = allowed.astype(np.float32)
        if not (reach @ reach).all():
            return 0
    scores = np.concatenate([chain.start, chain.end, chain.transitions.ravel()])
    scores = scores[np.isfinite(scores)]
    spread = emission_range + 2 * (scores.max() - scores.min()) + np.log(len(allowed))
    return int(_HEADROOM // max(spread, 1)) - 2 if np.isfinite(spread) else 0


def _log_sum_exp(values: np.ndarray, axis: int) -> np.ndarray:
    peak = np.nan_to_num(values.max(axis, keepdims=True), neginf=0)
    with np.errstate(divide="ignore"):
        return np.log(np.exp(values - peak).sum(axis)) + peak.squeeze(axis)
