from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Indel

from pause_bert.names.distance import gap_cost, phone_distances, substitution_cost
from pause_bert.names.index import NEIGHBOURS, SpellingIndex
from pause_bert.names.spelling import plain, sound_keys

PHONES = st.lists(st.sampled_from(["p", "b", "s", "z", "ɪ", "i", "oʊ", "h"]), max_size=6).map(tuple)
TEXTS = st.lists(st.text("abkst ", min_size=1, max_size=9), min_size=1, max_size=12)


@cache
def slow_distance(one, other):
    if not (one and other):
        return sum(map(gap_cost, one + other))
    return min(
        substitution_cost(one[0], other[0]) + slow_distance(one[1:], other[1:]),
        gap_cost(one[0]) + slow_distance(one[1:], other),
        gap_cost(other[0]) + slow_distance(one, other[1:]),
    )


@given(st.lists(st.tuples(PHONES, PHONES), max_size=6))
def test_distances_agree_with_the_definition(pairs):
    assert phone_distances(pairs).tolist() == pytest.approx([slow_distance(*pair) for pair in pairs])


@given(TEXTS, TEXTS)
def test_index_finds_what_comparing_everything_finds(names, texts):
    found = SpellingIndex(names).search(texts, [0.81] * len(texts))
    for key, neighbours in zip(sound_keys(texts), found, strict=True):
        scores = sorted((Indel.normalized_similarity(key, name) for name in sound_keys(names) if key), reverse=True)
        assert [score for _, score in neighbours] == pytest.approx([s for s in scores if s >= 0.81][:NEIGHBOURS])


@given(st.lists(st.text()))
def test_each_text_has_one_form_whatever_it_holds(texts):
    assert plain(texts) == [plain([text])[0] for text in texts]
    assert len(sound_keys(plain(texts))) == len(texts)


def test_plain_form():
    assert plain(["Zoë O’Neal-Smith,", "<unk>", "AT&T", "J.P."]) == ["zoe oneal smith", "", "at and t", "jp"]
