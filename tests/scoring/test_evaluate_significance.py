from itertools import product

import numpy as np
import pytest

from pause_bert.scoring.significance import paired_test


def f1(counts):
    correct, found, reference = counts.sum(0)
    return 2 * correct / (found + reference)


@pytest.mark.parametrize("seed", range(4))
def test_the_p_value_is_that_of_trying_every_swap(seed):
    random = np.random.default_rng(seed)
    correct = random.integers(0, 3, (2, 9))
    first, second = np.stack([correct, correct + random.integers(0, 2, (2, 9)), np.full((2, 9), 2)], axis=2)
    swaps = np.array(list(product([False, True], repeat=9)))[..., None]
    gaps = np.abs([f1(np.where(swap, first, second)) - f1(np.where(swap, second, first)) for swap in swaps])
    result = paired_test(first, second)
    assert result.difference == pytest.approx(f1(second) - f1(first))
    assert result.p_value == pytest.approx(np.mean(gaps >= gaps[0] - 1e-12), abs=0.02)


def test_the_interval_is_the_binomial_one_when_each_unit_is_one_entity():
    result = paired_test([(0, 1, 1)] * 400, [(1, 1, 1), (0, 1, 1)] * 200)
    assert (result.low, result.high) == pytest.approx((0.5 - 1.96 * 0.025, 0.5 + 1.96 * 0.025), abs=0.004)
    assert result.p_value < 0.001


def test_a_system_does_not_differ_from_itself():
    counts = [(1, 2, 3), (0, 0, 0), (2, 2, 2)]
    result = paired_test(counts, counts)
    assert (result.difference, result.low, result.high, result.p_value) == (0, 0, 0, 1)
