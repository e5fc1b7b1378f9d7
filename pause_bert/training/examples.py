"""Corpus rows to the sequences that a model trains on."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

import numpy as np

from pause_bert.corpus import Row, clean_row, row_words
from pause_bert.errors import InputError
from pause_bert.models.encoding import Example, WordEncoder, optional_inputs, word_features
from pause_bert.models.tags import Span, find_spans, spans_to_tags, to_bio
from pause_bert.models.words import split_to_fit


class ExampleMaker:
    """Encodes rows for `model`. A row longer than its window is split, outside entities where possible."""

    def __init__(self, tokenizer: Any, model: Any) -> None:
        config = model.config
        self.encoder = WordEncoder(tokenizer.backend_tokenizer, config.text_normalization)
        self.room = min(config.window_tokens, config.max_position_embeddings - 2) - self.encoder.special_count
        self.is_tagger = hasattr(model, "tagger_head")
        self.label_ids = {label: index for index, label in enumerate(config.label_names)}
        self.inputs = optional_inputs(config.to_dict()) if self.is_tagger else ["timing"]

    def __call__(self, rows: Iterable[Row]) -> Iterator[Example]:
        for row in rows:
            yield from self._examples(row)

    def _examples(self, row: Row) -> Iterator[Example]:
        words, tokens, tags = row_words(row), self.encoder.tokenize(row["words"]), row["ner_tags"]
        if not all(tokens):  # punctuation alone has no token, and the tagger passes over it too
            if tags is not None:
                at = [0, *accumulate(map(bool, tokens))]
                spans = [Span(kind, at[start], at[end]) for kind, start, end in find_spans(tags) if at[start] < at[end]]
                tags = spans_to_tags(spans, at[-1])
            words, tokens = (
                [word for word, ids in zip(words, tokens, strict=True) if ids],
                [ids for ids in tokens if ids],
            )
        features = word_features(words, self.inputs)
        for start, end in split_to_fit(
            [len(ids) for ids in tokens], self.room, [word.pause_ms for word in words], tags
        ):
            per_word = {name: values[start:end] for name, values in features.items()}
            if tags is not None:
                per_word["labels"] = np.array([self._label(tag) for tag in to_bio(tags[start:end])], np.int64)
            yield self.encoder.example(tokens[start:end], per_word)

    def _label(self, tag: str) -> int:
        """The tag's id. Pre-training asks only whether a word is in an entity."""
        if not self.is_tagger:
            return int(tag != "O")
        if tag not in self.label_ids:
            raise InputError(f"the tag {tag} is not one of the model's labels; add it to id2label")
        return self.label_ids[tag]


def encode_corpus(rows: Iterable[Any], tokenizer: Any, model: Any) -> list[Example]:
    """The examples for a stock `Trainer` and our collators, from a `datasets.Dataset` or any iterable of rows."""
    tags = (getattr(rows, "features", None) or {}).get("ner_tags")
    names = getattr(getattr(tags, "feature", None), "names", None)
    checked = (clean_row(row, f"row {number}", names) for number, row in enumerate(rows, 1))
    return list(ExampleMaker(tokenizer, model)(checked))
