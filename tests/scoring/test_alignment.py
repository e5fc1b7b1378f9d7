import random
from functools import cache

from hypothesis import given
from hypothesis import strategies as st

from pause_bert.scoring.alignment import align

WORDS = st.lists(st.sampled_from(["a", "b", "the", "call"]), max_size=14)


def edits(alignment):
    return alignment.substitutions + alignment.deletions + alignment.insertions


def assert_covers(alignment, reference, hypothesis):
    i = j = 0
    for operation, start, end, other_start, other_end in alignment.blocks:
        assert (start, other_start) == (i, j)
        assert (operation == "equal") == (reference[start:end] == hypothesis[other_start:other_end])
        i, j = end, other_end
    paired = alignment.hits + alignment.substitutions
    assert paired == len(list(alignment.pairs()))
    assert (i, j) == (len(reference), len(hypothesis)) == (paired + alignment.deletions, paired + alignment.insertions)


@given(WORDS, WORDS)
def test_makes_the_fewest_edits(reference, hypothesis):
    @cache
    def distance(i, j):
        if not i or not j:
            return i + j
        differ = reference[i - 1] != hypothesis[j - 1]
        return min(distance(i - 1, j) + 1, distance(i, j - 1) + 1, distance(i - 1, j - 1) + differ)

    alignment = align(reference, hypothesis)
    assert_covers(alignment, reference, hypothesis)
    assert edits(alignment) == distance(len(reference), len(hypothesis))


@given(st.lists(st.lists(st.integers(0, 50), min_size=6, max_size=8), max_size=5), st.data())
def test_cutting_at_shared_phrases_survives_reordering(phrases, data):
    reference = [word for phrase in phrases for word in phrase]
    hypothesis = [word for phrase in data.draw(st.permutations(phrases)) for word in phrase]
    assert_covers(align(reference, hypothesis, exact_limit=0), reference, hypothesis)


def test_cutting_a_long_transcript_costs_no_edits():
    rng = random.Random(0)
    reference = rng.choices(range(300), k=5000)
    hypothesis = [word for said in reference for word in rng.choices([[said], [], [-1], [said, -2]], [20, 1, 1, 1])[0]]
    cut, exact = align(reference, hypothesis, exact_limit=500), align(reference, hypothesis)
    assert_covers(cut, reference, hypothesis)
    assert len(cut.blocks) > len(exact.blocks)
    assert edits(cut) == edits(exact)
