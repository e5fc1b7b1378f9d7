"""Words to model inputs. Training and tagging share this. No torch."""

from collections.abc import Container, Mapping, Sequence
from typing import Any
from zlib import crc32

import numpy as np
from tokenizers import Tokenizer

from .normalization import normalize
from .words import Word

MAX_WORD_TOKENS = 24  # a model reads this much of a longer word
MAX_SYLLABLES = 6
SYLLABLE_BUCKETS = 16384
SHAPE_SIZE = 4
OPTIONAL_INPUTS = ("timing", "syllables", "case")  # a config switches each on with `use_NAME`
TIMING = ("pauses_ms", "durations", "confidences")
_REMEMBERED_WORDS = 200_000
_FILL: dict[str, float] = {"word_mask": False, "pause_mask": False, "labels": -100, "syllable_ids": 0, "shapes": 0}
_FILL |= dict.fromkeys(TIMING, np.nan)

# One sequence. Every array has an item for each token; what belongs to a word sits on its first token.
Example = dict[str, np.ndarray]


class WordEncoder:
    """Normalises and tokenises words one by one, so that each word keeps its own tokens."""

    def __init__(self, tokenizer: Tokenizer, normalization: str) -> None:
        self.normalization = normalization
        self._tokenizer = Tokenizer.from_str(tokenizer.to_str())  # a copy, since the settings below are ours
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # a transcribed "[SEP]" is text
        probe = self._tokenizer.encode("a")
        own = [index for index, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        self._prefix, self._suffix = probe.ids[: own[0]], probe.ids[own[-1] + 1 :]
        self.special_count = len(self._prefix) + len(self._suffix)
        self._known: dict[str, list[int]] = {}

    def tokenize(self, words: Sequence[str]) -> list[list[int]]:
        """The token ids of each word. A word with nothing to read, such as a lone dash, has none."""
        if len(self._known) > _REMEMBERED_WORDS:
            self._known = {}
        known = self._known
        for word in words:
            if word not in known:
                text = normalize(word, self.normalization).strip()
                # Byte-level tokenisers mark a word's start by the space before it; the others ignore it.
                ids = self._tokenizer.encode(f" {text}", add_special_tokens=False).ids if text else []
                known[word] = ids[:MAX_WORD_TOKENS]
        return [known[word] for word in words]

    def example(self, tokens: Sequence[Sequence[int]], per_word: Mapping[str, np.ndarray]) -> Example:
        """One sequence from its words' tokens, none of them empty, and arrays with an item for each word."""
        ids, firsts = list(self._prefix), []
        for word in tokens:
            firsts.append(len(ids))
            ids += word
        example: Example = {"input_ids": np.array(ids + self._suffix, np.int64)}
        example["word_mask"] = mask = np.zeros(len(example["input_ids"]), bool)
        mask[firsts] = True
        for name, values in per_word.items():
            example[name] = np.full((len(mask), *values.shape[1:]), _FILL[name], values.dtype)
            example[name][mask] = values
        return example


def optional_inputs(config: Mapping[str, Any]) -> list[str]:
    """What a tagger with this config reads beside the text."""
    return [name for name in OPTIONAL_INPUTS if config.get(f"use_{name}")]


def word_features(words: Sequence[Word], inputs: Container[str]) -> dict[str, np.ndarray]:
    """Those of the `OPTIONAL_INPUTS`, an item for each word. An unknown number is NaN."""
    features: dict[str, np.ndarray] = {}
    if "timing" in inputs:
        numbers = [
            (word.pause_ms, word.end - word.start if word.timed else None, word.confidence)  # type: ignore[operator]
            for word in words
        ]
        features = dict(zip(TIMING, np.array(numbers, np.float32).reshape(-1, len(TIMING)).T, strict=True))
    if "syllables" in inputs:
        features["syllable_ids"] = ids = np.zeros((len(words), MAX_SYLLABLES), np.int64)
        for row, word in zip(ids, words, strict=True):
            parts = (word.syllables or ())[:MAX_SYLLABLES]
            row[: len(parts)] = [1 + crc32(part.encode()) % (SYLLABLE_BUCKETS - 1) for part in parts]
    if "case" in inputs:
        all_capitals = "".join(word.text for word in words).isupper()  # then they tell nothing
        texts = (word.text.lower() if all_capitals else word.text for word in words)
        features["shapes"] = np.array([_shape(text) for text in texts], np.float32).reshape(-1, SHAPE_SIZE)
    return features


def _shape(text: str) -> tuple[bool, bool, bool, bool]:
    """Whether a word has a capital, has several, ends a clause and ends a sentence."""
    capitals, last = 0 if text.islower() else sum(map(str.isupper, text)), text.rstrip("\"'”’»)")[-1:]
    return capitals > 0, capitals > 1, last in (",", ";", ":"), last in (".", "?", "!")


def pad(examples: Sequence[Mapping[str, np.ndarray]], pad_token_id: int) -> dict[str, np.ndarray]:
    """Stack examples into a batch with an attention mask, padded on the right."""
    lengths = np.array([len(example["input_ids"]) for example in examples])
    real = np.arange(lengths.max()) < lengths[:, None]
    batch = {"attention_mask": real.astype(np.int64)}
    for name, fill in (_FILL | {"input_ids": pad_token_id}).items():
        if name in examples[0]:
            values = np.concatenate([example[name] for example in examples])
            batch[name] = np.full((*real.shape, *values.shape[1:]), fill, values.dtype)
            batch[name][real] = values
    return batch


def batches_by_length(lengths: Sequence[int], batch_tokens: int) -> list[list[int]]:
    """Indices grouped into batches of about `batch_tokens` with little padding, the longest first."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        longest = lengths[batches[-1][0]] if batches else 0
        if not batches or longest * (len(batches[-1]) + 1) > batch_tokens or lengths[index] + 8 < 0.8 * longest:
            batches.append([])
        batches[-1].append(index)
    return batches


def is_uncased(tokenizer: Tokenizer) -> bool:
    """Whether the tokenizer discards case."""
    return bool(tokenizer.encode("The Paris").ids == tokenizer.encode("the paris").ids)
