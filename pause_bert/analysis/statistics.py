"""Describe a sample of pauses, and compare two. What cannot be computed is None."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from pause_bert.analysis.gaps import Gaps

NOTICEABLE_MS = 60.0
# Most pauses are 0 and a few are long, so a smaller sample often holds no long one and seems not to vary.
MIN_SAMPLE = 20
_HISTOGRAM_BINS = 40

Pauses = NDArray[np.float64]


def describe(pauses: Pauses) -> dict[str, Any]:
    """The size, centre and spread of a sample, in milliseconds."""
    measures: dict[str, Callable[[Pauses], Any]] = {
        "mean_ms": np.mean,
        "median_ms": np.median,
        "sd_ms": np.std,
        "share_above_0": lambda values: np.mean(values > 0),
        "share_60_ms_or_more": lambda values: np.mean(values >= NOTICEABLE_MS),
    }
    return {"count": len(pauses)} | {name: float(of(pauses)) if len(pauses) else None for name, of in measures.items()}


def histogram(samples: dict[str, Pauses]) -> dict[str, Any] | None:
    """Counts in shared bins, which end three standard deviations above the mean of the samples together."""
    together = np.concatenate(list(samples.values()))
    if not len(together):
        return None
    # Recognisers' times come in frames, most often of 10 or 30 ms; bins of another width would alternate in height.
    limit = max(together.mean() + 3 * together.std(), 1.0)
    width = 30 * np.ceil(limit / _HISTOGRAM_BINS / 30)
    edges = width * np.arange(limit // width + 2)
    return {
        "edges_ms": edges.tolist(),
        "cut_ms": float(limit),
        "counts": {name: np.histogram(pauses[pauses <= limit], edges)[0].tolist() for name, pauses in samples.items()},
        "beyond_cut": {name: int(np.count_nonzero(pauses > limit)) for name, pauses in samples.items()},
    }


def compare(first: Gaps, second: Gaps, unit: str) -> dict[str, Any] | None:
    """How much longer the first pauses are than the second. `unit` is the column that names their clusters."""
    a, b = first["pause_ms"], second["pause_ms"]
    if min(len(a), len(b)) < 2:
        return None
    difference = float(a.mean() - b.mean())
    pooled_sd = np.sqrt((len(a) * a.var() + len(b) * b.var()) / (len(a) + len(b) - 2))
    ordered = np.sort(b)
    shorter_and_tied = np.searchsorted(ordered, a, "left") + np.searchsorted(ordered, a, "right")
    return {
        "difference_ms": difference,
        "cohens_d": float(difference / pooled_sd) if pooled_sd else None,
        "cliffs_delta": float(shorter_and_tied.mean() / len(b) - 1),
        "t_test": _welch(difference, a, b),
        "clustered_test": _jackknife(difference, first, second, unit) if min(len(a), len(b)) >= MIN_SAMPLE else None,
    }


def _welch(difference: float, a: Pauses, b: Pauses) -> dict[str, float] | None:
    variances = np.array([a.var(ddof=1) / len(a), b.var(ddof=1) / len(b)])
    if not variances.any():
        return None
    return _t_test(difference, variances.sum(), variances.sum() ** 2 / (variances**2 / [len(a) - 1, len(b) - 1]).sum())


def _jackknife(difference: float, first: Gaps, second: Gaps, unit: str) -> dict[str, float] | None:
    """A t-test whose variance comes from leaving out one cluster at a time, so its pauses need not be independent."""
    clusters = np.union1d(first[unit], second[unit])
    means = []
    for sample in (first, second):
        cluster = np.searchsorted(clusters, sample[unit])
        rest = len(sample) - np.bincount(cluster, minlength=len(clusters))
        if not rest.all():
            return None
        sums = np.bincount(cluster, sample["pause_ms"], len(clusters))
        means.append((sums.sum() - sums) / rest)
    variance = (len(clusters) - 1) * np.var(means[0] - means[1])
    if variance < 1e-12:
        return None
    return _t_test(difference, variance, len(clusters) - 1) | {"clusters": len(clusters)}


def _t_test(difference: float, variance: float, df: float) -> dict[str, float]:
    error = float(np.sqrt(variance))
    margin = float(stdtrit(df, 0.975)) * error
    return {
        "t": difference / error,
        "df": float(df),
        "p_value": float(2 * stdtr(df, -abs(difference) / error)),
        "low_ms": difference - margin,
        "high_ms": difference + margin,
    }
