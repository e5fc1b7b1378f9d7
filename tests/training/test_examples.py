from collections import Counter

import numpy as np
import pytest
import torch

from pause_bert import BertLstmCrfForTokenClassification, PauseBertForPreTraining, PreTrainingCollator, encode_corpus
from pause_bert.corpus import clean_row
from pause_bert.training.survey import survey
from pause_bert.training.vocabulary import learn_tokenizer

TINY = "google/bert_uncased_L-2_H-128_A-2"


@pytest.fixture(scope="module")
def model():
    return PauseBertForPreTraining.from_pretrained(TINY)


def test_a_pause_belongs_to_a_word_however_many_pieces_it_has(model):
    row = {"words": ["Ouagadougou,", "--", "[SEP]", "now"], "pauses_ms": [120, 5, None, 0]}
    (example,) = encode_corpus([row], model.get_tokenizer(), model)
    assert len(example["input_ids"]) > 6
    assert (example["input_ids"] == model.get_tokenizer().sep_token_id).sum() == 1
    np.testing.assert_array_equal(example["pauses_ms"][example["word_mask"]], [120, np.nan, 0])
    assert np.isnan(example["pauses_ms"][~example["word_mask"]]).all()


def test_long_rows_are_split_between_entities_and_lose_no_word():
    tagger = BertLstmCrfForTokenClassification.from_pretrained(TINY, id2label=dict(enumerate(["O", "B-X", "I-X"])))
    row = {"words": ["in", "new", "york", "city"] * 400, "ner_tags": ["O", "B-X", "I-X", "I-X"] * 400}
    examples = encode_corpus([row], tagger.get_tokenizer(), tagger)
    assert max(len(example["input_ids"]) for example in examples) <= 128
    assert [label for example in examples for label in example["labels"][example["word_mask"]]] == [0, 1, 2, 2] * 400


@pytest.mark.parametrize("length", [1, 6, 60])
def test_published_targets_are_one_to_three_words_with_a_labelled_one(model, length):
    row = {"words": ["ouagadougou"] + ["a"] * (length - 1), "ner_tags": ["B-X"] + ["O"] * (length - 1)}
    examples = encode_corpus([row] * 50, model.get_tokenizer(), model)
    batch = PreTrainingCollator(model.get_tokenizer(), max_masked_words=3, pause_targets="masked")(examples)
    assert set(batch["pause_mask"].sum(1).tolist()) == {1 if length < 7 else 3}
    assert (batch["labels"][:, 1:4] != -100).all()


def test_the_shuffled_control_masks_the_same_words_and_keeps_the_same_pauses(model):
    (example,) = encode_corpus([{"words": ["a"] * 40, "pauses_ms": list(range(40))}], model.get_tokenizer(), model)
    plain, control = (
        PreTrainingCollator(model.get_tokenizer(), shuffle_pauses=x)([example | {"seeds": 1}]) for x in (False, True)
    )
    assert torch.equal(plain["input_ids"], control["input_ids"])
    assert (plain["labels"] != -100).sum() == 6
    pauses = control["pauses_ms"][control["word_mask"]].tolist()
    assert pauses != sorted(pauses) == list(range(40))


def test_tertiles_leave_out_zero_unknown_and_overlong_pauses():
    pauses = [0, 0, None, 20_000, 10, 20, 30, 40, 50, 60]
    assert survey([clean_row({"words": ["a"] * 10, "pauses_ms": pauses}, "")]).tertiles() == [20, 40]


def test_learned_vocabularies():
    counts = Counter({"Play,": 5, "play": 5, "o'clock": 3, "plays": 2, "rare": 1})
    whole = learn_tokenizer(counts, "words", 2, "spoken")
    assert whole.tokenize("play o'clock rare") == ["play", "o'clock", "[UNK]"]
    pieces = [learn_tokenizer(counts, "wordpiece", 40, "spoken") for _ in range(4)]
    assert pieces[0].tokenize("playa") == ["play", "##a"]
    assert all(tokenizer.get_vocab() == pieces[0].get_vocab() for tokenizer in pieces)
