"""Paired comparison of two systems that were each trained with the same seeds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats


class Change(NamedTuple):
    """A mean difference with its 95% confidence interval and two-sided p, which one pair of runs cannot give."""

    mean: float
    low: float | None
    high: float | None
    p: float | None


def paired_change(baseline: Sequence[Sequence[float]], system: Sequence[Sequence[float]], relative: bool) -> Change:
    """How `system` differs from `baseline`, as a share of the baseline's mean if `relative`.

    Each holds, for every pre-training seed, a score for every tagger seed. Taggers on one encoder share its luck, so
    with several encoders the unit of the t-interval is an encoder's mean. With one, it is a tagger.
    """
    before, after = np.array(baseline), np.array(system)
    differences = after - before
    units = differences.mean(1) if len(differences) > 1 else differences[0]
    if relative:
        if not before.mean():
            return Change(float("nan") if units.any() else 0.0, None, None, None)
        units = units / before.mean()
    mean = float(units.mean())
    if len(units) < 2:
        return Change(mean, None, None, None)
    error, t = float(stats.sem(units)), stats.t(len(units) - 1)
    margin = error * float(t.ppf(0.975))
    return Change(mean, mean - margin, mean + margin, 2 * float(t.sf(abs(mean) / error)) if error else float(not mean))
