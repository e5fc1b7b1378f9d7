"""Whether two systems' F scores on the same data differ by more than chance."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 10_000
_BATCH = 500  # resamples held in memory at once


@dataclass(frozen=True)
class PairedTest:
    """The second system's F less the first's, from -1 to 1, with its 95% interval and two-sided p-value."""

    difference: float
    low: float
    high: float
    p_value: float


def paired_test(first: ArrayLike, second: ArrayLike, resamples: int = RESAMPLES, seed: int = 0) -> PairedTest:
    """Compare two arrays of shape (units, 3): each recording's or utterance's correct, found and reference entities.

    The p-value is by approximate randomisation, which swaps the two systems' results on random units. The interval is
    a percentile bootstrap over units. Both take the units to be independent.
    """
    pairs = np.stack([np.asarray(first, dtype=float), np.asarray(second, dtype=float)], axis=1)
    # Units with the same counts are interchangeable, so it is enough to draw how many of each kind are taken.
    kinds, sizes = np.unique(pairs.reshape(len(pairs), 6), axis=0, return_counts=True)
    one, other = kinds[:, :3], kinds[:, 3:]
    total, other_total = sizes @ one, sizes @ other
    observed = float(_f(other_total) - _f(total))
    random, as_large, resampled = np.random.default_rng(seed), 0, []
    for done in range(0, resamples, _BATCH):
        batch = min(_BATCH, resamples - done)
        moved = random.binomial(sizes, 0.5, (batch, len(sizes))) @ (other - one)
        as_large += int(np.sum(np.abs(_f(other_total - moved) - _f(total + moved)) >= abs(observed) - 1e-12))
        drawn = random.multinomial(len(pairs), sizes / len(pairs), batch)
        resampled.append(_f(drawn @ other) - _f(drawn @ one))
    low, high = np.quantile(np.concatenate(resampled), [0.025, 0.975])
    return PairedTest(observed, float(low), float(high), (as_large + 1) / (resamples + 1))


def _f(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    return 2 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1)
