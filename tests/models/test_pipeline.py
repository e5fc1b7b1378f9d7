import itertools
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import AutoModelForTokenClassification, AutoTokenizer, pipeline

from pause_bert import InputError, Transcript, Word, load_tagger, read_transcripts
from pause_bert.models.lattice import Chain
from pause_bert.models.tags import find_spans, to_bio
from pause_bert.models.word_tagger import TaggerSettings, WordTagger
from pause_bert.models.words import split_to_fit

TEXT = "book a flight from New York to Paris, next Monday."
LABELS = ["O", "B-X", "I-X"]


@pytest.fixture(scope="module")
def ner(tagger_folder):
    return pipeline("spoken-ner", model=tagger_folder)


def spans(entities):
    return [(entity["type"], entity["start_word"], entity["end_word"]) for entity in entities]


def test_strings_word_lists_timed_words_and_rows_give_the_same_entities(ner):
    words = TEXT.split()
    timed = [{"word": word, "start": at, "end": at + 0.8, "speaker": "A"} for at, word in enumerate(words)]
    for place in (4, 8):
        timed[place]["end"] = place + 1
    wanted = [("CITY", 4, 6), ("CITY", 7, 8), ("DATE", 8, 10)]
    inputs = [timed, words, TEXT.upper().split(), {"words": words}, Transcript("call", [Word(word) for word in words])]
    assert [spans(entities) for entities in (ner(TEXT), *ner([TEXT, TEXT.lower()]), *map(ner, inputs))] == [wanted] * 8
    paris = ner(timed)[1]
    assert (paris["text"], paris["start"], paris["end"], paris["speaker"]) == ("Paris,", 7, 7.8, "A")
    assert ner("") == ner([]) == ner("- ...") == []


def test_timing_tells_the_same_words_apart(ner):
    found = {t.recording: [entity["text"] for entity in ner(t)] for t in read_transcripts("examples/requests.ctm")}
    assert (found["fluent"], found["paused"]) == (["thank you next"], ["thank you"])


def test_an_untimed_word_borrows_an_approximate_time(ner):
    words = [
        {"word": word, "start": at, "end": at + 0.5}
        for at, word in enumerate(["will", "it", "rain", "in", "oslo", "."])
    ]
    words[4] = {"word": "oslo"}
    oslo = ner(words)[0]
    assert (oslo["text"], oslo["start"], oslo["end"], oslo["approximate"]) == ("oslo", 3.5, 5, True)


def lookup_tagger(scores, window, chain):
    """A tagger whose network gives the word "N" the scores in row N."""
    tokenizer = Tokenizer(models.WordLevel({str(at): at for at in range(len(scores))} | {"a": len(scores)}, "a"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()

    def network(batch):
        assert batch["input_ids"].shape[1] <= window
        return np.array(scores, np.float32)[batch["input_ids"][batch["word_mask"]]]

    return WordTagger(network, tokenizer, TaggerSettings(LABELS, "spoken", window, 0), chain)


@given(st.lists(st.sampled_from([0, 1, 2, 2, 2]), max_size=150), st.integers(2, 60), st.booleans())
def test_entities_across_window_edges_come_out_once_and_whole(labels, window, with_chain):
    tags = to_bio(LABELS[label] for label in labels)
    chain = Chain(np.zeros(3), np.zeros((3, 3)), np.zeros(3)).forbid_illegal(LABELS) if with_chain else None
    words, done = [Word(str(LABELS.index(tag))) for tag in tags], []
    tagged = lookup_tagger(9 * np.eye(3), window, chain).tag(Transcript("", words), done.append)
    assert tagged.tags == tags
    assert [(entity.type, entity.start_word, entity.end_word) for entity in tagged.entities] == find_spans(tags)
    assert sum(done) == len(words)


@pytest.mark.parametrize("seed", range(8))
def test_an_entitys_score_is_the_probability_of_exactly_that_span(seed):
    random = np.random.default_rng(seed)
    scores = random.normal([0, 1, 1], size=(5, 3)).astype(np.float32)
    chain = Chain(*(random.normal(size=size) for size in (3, (3, 3), 3))).forbid_illegal(LABELS)
    paths = np.array(list(itertools.product(range(3), repeat=5)))
    totals = scores[np.arange(5), paths].sum(1) + chain.transitions[paths[:, :-1], paths[:, 1:]].sum(1)
    weights = np.exp(totals + chain.start[paths[:, 0]] + chain.end[paths[:, -1]])
    entities = lookup_tagger(scores, 50, chain).tag(Transcript("", [Word(str(at)) for at in range(5)])).entities
    assert entities
    for entity in entities:
        has_it = [
            ("X", entity.start_word, entity.end_word) in find_spans([LABELS[tag] for tag in path]) for path in paths
        ]
        assert entity.score == pytest.approx(weights[has_it].sum() / weights.sum(), abs=1e-4)


def test_punctuation_gets_a_tag_and_speakers_split_entities():
    tagger = lookup_tagger(9 * np.eye(3), 50, None)
    words = [Word("--"), Word("1"), Word(","), Word("2"), Word("."), Word("2", speaker="B")]
    assert tagger.tag(Transcript("", words)).tags == ["O", "B-X", "I-X", "I-X", "O", "B-X"]


@given(st.lists(st.integers(1, 9), max_size=60), st.integers(1, 30))
def test_splitting_keeps_every_word_within_the_limit(sizes, limit):
    parts = list(split_to_fit(sizes, limit, [None] * len(sizes)))
    assert [at for start, end in parts for at in range(start, end)] == list(range(len(sizes)))
    assert all(start < end and (end - start == 1 or sum(sizes[start:end]) <= limit) for start, end in parts)


@pytest.mark.parametrize(
    ("tags", "bio"),
    [
        ("I-A I-A B-A O I-B", "B-A I-A B-A O B-B"),
        ("S-A B-A I-A E-A S-A", "B-A B-A I-A I-A B-A"),
        ("PER I-PER PER O", "B-PER I-PER B-PER O"),
    ],
)
def test_other_schemes_become_bio(tags, bio):
    assert to_bio(tags.split()) == bio.split()


def test_a_stock_checkpoint_gets_its_own_argmax_at_any_length(tmp_path):
    name = "google/bert_uncased_L-2_H-128_A-2"
    model = AutoModelForTokenClassification.from_pretrained(name, id2label=dict(enumerate(LABELS)))
    tokenizer = AutoTokenizer.from_pretrained(name)
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path)
    words = ["we", "met", "in", "the", "old", "town"]
    best = model(**tokenizer(" ".join(words), return_tensors="pt")).logits[0, 1:-1].argmax(1)
    tagger = load_tagger(tmp_path)
    assert tagger.tag(Transcript("", [Word(f"{word.title()},") for word in words])).tags == to_bio(
        LABELS[at] for at in best
    )
    assert len(tagger.tag(Transcript("", [Word(word) for word in words * 300])).tags) == 1800


def test_what_is_no_tagger_is_refused(encoder_folder, tmp_path):
    for model, message in ((encoder_folder, "not a trained tagger"), (tmp_path, "no config.json")):
        with pytest.raises(InputError, match=message):
            load_tagger(model)
    with pytest.raises(ValueError, match="no trained tagger"):
        pipeline("spoken-ner", model=encoder_folder)("hello")


def test_importing_the_package_is_light_and_still_registers_it(tagger_folder):
    script = f"""
import sys, pause_bert
assert not {{"torch", "transformers", "numpy"}} & sys.modules.keys()
from transformers import pipeline
assert pipeline("spoken-ner", model={str(tagger_folder)!r})("will it rain in oslo")[0]["text"] == "oslo"
"""
    subprocess.run([sys.executable, "-c", script], check=True)
