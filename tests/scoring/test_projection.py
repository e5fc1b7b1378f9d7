from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pause_bert.models.tags import Span
from pause_bert.models.words import Transcript, Word
from pause_bert.scoring.projection import project_labels, project_spans

TEXT = st.sampled_from(["the", "The,", "2020", "twenty", "$5.25", "5%", "U.S.", "…", "", "1" * 40]) | st.text(
    max_size=5
)


def project(marked, heard, language="en"):
    """`heard` with the words in brackets that those in brackets in `marked` became."""
    said, words = marked.split(), heard.split()
    starts, ends = ([index for index, word in enumerate(said) if bracket in word] for bracket in "[]")
    spans = [Span("X", start, end + 1) for start, end in zip(starts, ends, strict=True)]
    for span in filter(None, project_spans([word.strip("[]") for word in said], spans, words, language)):
        words[span.start] = "[" + words[span.start]
        words[span.end - 1] += "]"
    return " ".join(words)


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("in [2020,] we grew [6.1%] again", "in [twenty twenty] we grew [six point one percent] again"),
        ("about [twenty five] [April 30th] then", "about [25] [APRIL THIRTIETH] then"),
        ("thanks [Craig] uh just a note", "thanks [Greg] just a note"),
        ("uh uh [Argus] said", "[argos] said"),
        ("our [RFID] tags", "our [r f i d] tags"),
        ("at [Acme Corp] today", "at uh [acme um corp] uh today"),
        ("I am [Indira] and welcome", "i am and welcome"),
    ],
)
def test_an_entity_covers_what_was_heard_for_it(reference, expected):
    assert project(reference, expected.replace("[", "").replace("]", "")) == expected


def test_numbers_are_spelled_in_the_language():
    assert project("il a [80] ans", "il a euh quatre vingts ans", "fr-FR") == "il a euh [quatre vingts] ans"


@given(st.lists(TEXT, max_size=10), st.lists(TEXT, max_size=10), st.sampled_from(["en", "de", "ja", "xx"]))
def test_spans_keep_their_order_and_never_overlap(reference, hypothesis, language):
    spans = [Span(str(index), index, index + 1) for index in range(len(reference))]
    assert project_spans(reference, spans, reference, language) == spans
    projected = project_spans(reference, spans, hypothesis, language)
    assert len(projected) == len(spans)
    edges = [edge for span in projected if span for edge in span[1:]]
    assert all(a <= b for a, b in pairwise([0, *edges, len(hypothesis)]))


def test_neighbouring_entities_stay_apart_and_words_keep_their_times():
    reference = Transcript("a", [Word("Paris", tag="B-GPE"), Word("France", tag="B-GPE"), Word("won")])
    heard = Transcript("b", [Word("pair", 0, 1), Word("is", 1, 2), Word("france", 2, 3), Word("one", 3, 4)])
    labelled = project_labels(reference, heard)
    assert [word.tag for word in labelled.words] == ["B-GPE", "I-GPE", "B-GPE", "O"]
    assert Transcript("b", [word._replace(tag=None) for word in labelled.words]) == heard
