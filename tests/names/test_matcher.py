from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.names_calls import Call, Mention, count_corrections, pad_list
from pause_bert.errors import InputError
from pause_bert.models.entities import make_tagged
from pause_bert.models.tags import Span, find_spans, to_bio
from pause_bert.models.words import Transcript, Word
from pause_bert.names import ListedName, NameMatcher

NAMES = [
    "Steve Humphreys",
    "Goldman Sachs",
    ListedName("Bancolombia", "ORG"),
    "Price",
    "Drew McIntosh",
    "JP Morgan",
    "Q&A",
]


def tagged(text):
    """From words such as `steve/B-PER`, each a second long."""
    pairs = [word.partition("/") for word in text.split()]
    words = [Word(word, index, index + 1) for index, (word, _, _) in enumerate(pairs)]
    tags = to_bio(tag or "O" for *_, tag in pairs)
    return make_tagged(Transcript("call", words), tags, lambda _: 0.9, [0.01 if tag == "O" else 0.95 for tag in tags])


def found(text, names=NAMES, **options):
    return [(e.type, e.text, e.match) for e in NameMatcher(names, **options).match(tagged(text)).entities]


def test_misheard_entity_gets_a_match_and_keeps_everything_else():
    before = tagged("thanks to Steve/B-PER Humphries/I-PER today/B-DATE")
    after = NameMatcher(NAMES).match(before)
    assert after.entities == [before.entities[0]._replace(match="Steve Humphreys"), before.entities[1]]
    assert (after.tags, after.transcript) == (before.tags, before.transcript)
    assert before.entities[0].match is None


@pytest.mark.parametrize(
    ("text", "entities"),
    [
        ("a loan from bank columbia today", [("ORG", "bank columbia", "Bancolombia")]),
        ("we asked goldman sacks", [("NAME", "goldman sacks", "Goldman Sachs")]),
        ("we asked goldman sachs", [("NAME", "goldman sachs", "Goldman Sachs")]),
        ("and drew macintosh/B-PER said", [("PER", "drew macintosh", "Drew McIntosh")]),
        ("from j/B-ORG p/I-ORG morgan/I-ORG", [("ORG", "j p morgan", "JP Morgan")]),
        ("ask price/B-PER", [("PER", "price", "Price")]),
        ("the price and the prize are high", []),
        ("ask steve/B-PER harrison/I-PER", [("PER", "steve harrison", None)]),
        ("goldman/B-ORG sachs/I-ORG bank/I-ORG", [("ORG", "goldman sachs bank", None)]),
        ("time for q and a", []),
        ("", []),
    ],
)
def test_what_is_matched(text, entities):
    assert found(text) == entities


def test_a_listed_name_is_not_corrected_to_its_neighbour():
    assert found("ask jon/B-PER smyth/I-PER", ["John Smith", "Jon Smyth"]) == [("PER", "jon smyth", "Jon Smyth")]


def test_added_entity_takes_the_type_that_the_tagger_gave_the_name_elsewhere():
    assert found("goldman/B-BANK sachs/I-BANK and so goldman sacks")[1] == ("BANK", "goldman sacks", "Goldman Sachs")


def test_no_name_spans_two_speakers():
    before = tagged("goldman sacks")
    before.transcript.words[1] = before.transcript.words[1]._replace(speaker="B")
    assert not NameMatcher(NAMES).match(before).entities


@pytest.mark.parametrize(
    ("language", "text", "name"),
    [("de", "mit jürgen/B-PER maier/I-PER", "Jürgen Meyer"), ("fr", "avec jean/B-PER reno/I-PER", "Jean Renaud")],
)
def test_other_languages(language, text, name):
    assert found(text, [name, "Siemens"], language=language)[0][2] == name


def test_name_is_found_in_a_long_list():
    names = pad_list(["Steve Humphreys"], 20_000)
    assert found("thanks steve/B-PER humphries/I-PER", names) == [("PER", "steve humphries", "Steve Humphreys")]


def test_leniency_decides_a_doubtful_name():
    assert found("ask steve/B-PER hunters/I-PER", leniency=-5)[0][2] is None
    assert found("ask steve/B-PER hunters/I-PER", leniency=5)[0][2] == "Steve Humphreys"


def test_unknown_language():
    with pytest.raises(InputError):
        NameMatcher(NAMES, language="xx")


WORDS = st.sampled_from(
    ["steve", "humphries", "goldman", "sachs", "sacks", "the", "price", "bank", "columbia", "<unk>", ",", "12", "東京"]
)


@given(st.lists(st.tuples(WORDS, st.sampled_from(["O", "O", "B-PER", "I-PER", "I-DATE"])), max_size=12))
def test_tags_and_entities_always_agree(pairs):
    before = tagged(" ".join(map("/".join, pairs)))
    after = NameMatcher(NAMES, leniency=5).match(before)
    assert find_spans(after.tags) == [(e.type, e.start_word, e.end_word) for e in after.entities]
    assert all((e.start, e.end) == (e.start_word, e.end_word) for e in after.entities)
    matched = {index for e in after.entities if e.match for index in range(e.start_word, e.end_word)}
    assert all(e in after.entities for e in before.entities if matched.isdisjoint(range(e.start_word, e.end_word)))


def test_benchmark_counts_only_the_right_name_in_the_right_place():
    heard = tagged("monroe/B-ORG and monroe/B-ORG inc and Monro,/B-ORG")
    mentions = [
        Mention("Monro", "monroe", Span("ORG", 0, 1)),
        Mention("Monro Inc", "monroe inc", Span("ORG", 2, 4)),
        Mention("Monro", "Monro,", Span("ORG", 5, 6)),
        Mention("Monro", "", None),
    ]
    entities = [entity._replace(match="MONRO") for entity in heard.entities]
    counts = count_corrections(Call(heard.transcript, mentions), entities, {"monro"})
    assert counts == Counter(misheard=2, recovered=1, corrections=2, right=1)
