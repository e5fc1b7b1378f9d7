"""Tag a transcript of any length with any network that scores words. No torch.

The network reads overlapping windows, but each word takes its scores from one window, and a whole utterance is decoded
at once. So every word gets one tag, and an entity across a window's edge comes out once and whole.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from .encoding import (
    MAX_WORD_TOKENS,
    Example,
    WordEncoder,
    batches_by_length,
    is_uncased,
    optional_inputs,
    pad,
    word_features,
)
from .entities import Tagged, time_entities
from .formats import DEFAULT_MODEL
from .lattice import Chain, Posterior, viterbi
from .tags import OUTSIDE, Span, find_spans, spans_to_tags, to_bio
from .words import Transcript, Word, cut_utterances, split_to_fit

_STOCK_WINDOW_TOKENS = 256
_CONTEXT_TOKENS = 12  # read on each side of a window's own words
_BLOCK_WORDS = 20_000  # utterances are tagged in blocks of about this many words, to bound memory
_CLOSE_CALL = 0.92  # a runner-up this likely, relative to the best label, is within bfloat16's error
_BATCH_STATES = 400_000  # tokens times the encoder's width: a batch this small stays in a processor's cache

# From a batch (see `encoding.pad`) to scores of shape (words in the batch, labels).
Network = Callable[[dict[str, np.ndarray]], np.ndarray]


class _Window(NamedTuple):
    own: slice  # the words that it tags
    seen: slice  # the words that it reads
    example: Example


@dataclass(frozen=True)
class TaggerSettings:
    """What tagging needs to know about a checkpoint."""

    labels: Sequence[str]
    normalization: str
    window_tokens: int
    pad_token_id: int
    language: str | None = None
    inputs: Sequence[str] = ()
    width: int = 256

    @classmethod
    def from_config(cls, config: Mapping[str, Any], tokenizer: Tokenizer) -> "TaggerSettings":
        """Read our config or a stock one. A stock model gets spoken-style text if it is uncased."""
        names = {int(index): label for index, label in config["id2label"].items()}
        positions = config.get("max_position_embeddings", 512) - 2  # RoBERTa's first two are reserved
        return cls(
            labels=[names[index] for index in range(len(names))],
            normalization=config.get("text_normalization") or ("spoken" if is_uncased(tokenizer) else "none"),
            window_tokens=min(config.get("window_tokens") or _STOCK_WINDOW_TOKENS, positions),
            pad_token_id=config.get("pad_token_id") or 0,
            language=config.get("language") or ("en" if DEFAULT_MODEL in config.get("_name_or_path", "") else None),
            inputs=optional_inputs(config),
            width=config.get("hidden_size") or config.get("dim") or cls.width,
        )


class WordTagger:
    """The `Tagger` for neural models. With no `chain`, each word simply takes its best label."""

    def __init__(self, network: Network, tokenizer: Tokenizer, settings: TaggerSettings, chain: Chain | None) -> None:
        self.network, self.settings, self.chain = network, settings, chain
        self.encoder = WordEncoder(tokenizer, settings.normalization)
        self.language, self.uses_syllables = settings.language, "syllables" in settings.inputs
        self.batch_tokens = _BATCH_STATES // settings.width
        self.draft_network: Network | None = None  # a faster, slightly inexact copy of `network`
        labels = list(settings.labels)
        self._is_entity = np.array([label != OUTSIDE for label in labels], np.float64)
        # The label that would carry each label's entity on to the next word.
        self._continued = np.array([labels.index(f"I{x[1:]}") if f"I{x[1:]}" in labels else -1 for x in labels])

    def tag(self, transcript: Transcript, progress: Callable[[int], object] | None = None) -> Tagged:
        """Tag every word. `progress` is called with the number of words done since its last call."""
        words = transcript.words
        tokens = self.encoder.tokenize([word.text for word in words])
        found: list[tuple[Span, float]] = []
        in_entity = np.zeros(len(words))
        for block in _blocks(words, tokens):
            read = [index for utterance in block for index in utterance]
            lengths = np.array([len(utterance) for utterance in block])
            windows = self._cut([words[at] for at in read], [tokens[at] for at in read], lengths)
            spans, marginals = self._read(windows, lengths, progress)
            in_entity[read] = marginals @ self._is_entity
            found += [(Span(kind, read[start], read[end - 1] + 1), score) for (kind, start, end), score in spans]
        if progress:
            progress(tokens.count([]))
        tags = spans_to_tags((span for span, _ in found), len(words))
        return Tagged(transcript, tags, time_entities(transcript, found), in_entity.tolist())

    def _cut(self, words: list[Word], tokens: list[list[int]], lengths: np.ndarray) -> list[_Window]:
        features = word_features(words, self.settings.inputs)
        sizes, pauses = [len(word) for word in tokens], [word.pause_ms for word in words]
        room = self.settings.window_tokens - self.encoder.special_count
        return [
            _Window(own, seen, self.encoder.example(tokens[seen], {k: values[seen] for k, values in features.items()}))
            for first, last in pairwise(accumulate(lengths.tolist(), initial=0))
            for own, seen in _ranges(sizes, pauses, slice(first, last), room)
        ]

    def _read(
        self, windows: list[_Window], lengths: np.ndarray, progress: Callable[[int], object] | None
    ) -> tuple[list[tuple[Span, float]], np.ndarray]:
        """Score and decode a block. Where the draft network left a close call, the exact one decides."""
        scores = np.empty((lengths.sum(), len(self.settings.labels)), np.float32)
        self._score(self.draft_network or self.network, windows, scores, progress)
        spans, marginals = self._decode(scores, lengths)
        if self.draft_network is not None:
            close = (marginals > _CLOSE_CALL * marginals.max(1, keepdims=True)).sum(1) > 1
            if close.any():
                self._score(self.network, [window for window in windows if close[window.own].any()], scores, None)
                return self._decode(scores, lengths)
        return spans, marginals

    def _score(
        self, network: Network, windows: list[_Window], scores: np.ndarray, progress: Callable[[int], object] | None
    ) -> None:
        """Fill in the scores of the words that these windows own."""
        for indices in batches_by_length([len(window.example["input_ids"]) for window in windows], self.batch_tokens):
            batch = [windows[index] for index in indices]
            output = network(pad([window.example for window in batch], self.settings.pad_token_id))
            for own, seen, _ in batch:
                scores[own] = output[own.start - seen.start : own.stop - seen.start]
                output = output[seen.stop - seen.start :]
            if progress:
                progress(sum(window.own.stop - window.own.start for window in batch))

    def _decode(self, scores: np.ndarray, lengths: np.ndarray) -> tuple[list[tuple[Span, float]], np.ndarray]:
        """The spans with their probabilities, and each word's probability of each label."""
        count = len(scores)
        if self.chain is None:
            best = scores.argmax(1)
            marginals = np.exp(scores - scores.max(1, keepdims=True))
            marginals /= marginals.sum(1, keepdims=True)
            opens = goes_on = marginals[np.arange(count), best]
            stops = np.ones(count)
        else:
            best, posterior = viterbi(scores, lengths, self.chain), Posterior(scores, lengths, self.chain)
            marginals = posterior.marginals
            opens, goes_on, stops = marginals[np.arange(count), best], np.ones(count), np.ones(count)
            # Given the words, the tags are still a Markov chain, so a span's probability is a product of steps.
            has_next = self._is_entity[best] > 0
            has_next[posterior.last] = False
            at = np.flatnonzero(has_next & (self._continued[best] >= 0))
            goes_on[at + 1] = posterior.move_probability(at + 1, best[at], self._continued[best[at]]) / opens[at]
            stops[at] = 1 - goes_on[at + 1]
        labels = [self.settings.labels[label] for label in best.tolist()]
        tags: list[str] = []
        for length in lengths.tolist():
            tags += to_bio(labels[len(tags) : len(tags) + length])
        spans = [
            (span, max(0.0, float(opens[span.start] * goes_on[span.start + 1 : span.end].prod() * stops[span.end - 1])))
            for span in find_spans(tags)
        ]
        return spans, marginals


def _blocks(words: Sequence[Word], tokens: Sequence[Sequence[int]]) -> Iterator[list[list[int]]]:
    """Groups of utterances, each as the indices of those words that have something to read."""
    block: list[list[int]] = []
    size = 0
    for start, end in cut_utterances(words):
        if utterance := [index for index in range(start, end) if tokens[index]]:
            block.append(utterance)
            size += len(utterance)
        if size >= _BLOCK_WORDS:
            yield block
            block, size = [], 0
    if block:
        yield block


def _ranges(
    sizes: Sequence[int], pauses: Sequence[float | None], utterance: slice, room: int
) -> Iterator[tuple[slice, slice]]:
    """For each window of an utterance: the words that it tags, and the words that it reads."""
    first, last = utterance.start, utterance.stop
    if sum(sizes[first:last]) <= room:
        yield utterance, utterance
        return
    context = max(0, min(_CONTEXT_TOKENS, room // 6, (room - MAX_WORD_TOKENS) // 2))
    for start, end in split_to_fit(sizes[first:last], room - 2 * context, pauses[first:last]):
        own = slice(first + start, first + end)
        left, right = own.start, own.stop
        while left > first and sum(sizes[left - 1 : own.start]) <= context:
            left -= 1
        while right < last and sum(sizes[own.stop : right + 1]) <= context:
            right += 1
        yield own, slice(left, right)
