"""Strict precision, recall and F1 of BIO tags, and the entity, token and utterance error rates."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pause_bert.errors import InputError
from pause_bert.models.tags import OUTSIDE

_Array = NDArray[Any]


class _Side(NamedTuple):
    """The references or the predictions, with one item for each word of all utterances."""

    tags: _Array
    types: _Array  # an index into the sorted types; one past the last for O
    ends: _Array  # where the entity that starts here ends; 0 if none starts


def score_tags(
    references: Sequence[Sequence[str]],
    predictions: Sequence[Sequence[str]],
    domains: Sequence[str | None] | None = None,
) -> dict[str, Any]:
    """Score the BIO tags of utterances. An entity is right if its span and type both are, as in strict IOB2.

    Returns fractions: `precision`, `recall`, `f1`, `eer` (reference entities missed), `ter` (words with a wrong tag)
    and `uer` (utterances whose entities differ); `support`, the number of reference entities; and the same again in
    `per_type` and `per_domain`. A type's `ter` and `uer` count the errors that involve it, over all words and all
    utterances. An utterance whose domain is None is in no domain. A fraction of nothing is 0.
    """
    lengths = _lengths(references, predictions, domains)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    types, wanted, found = _encode(references, predictions, rows)

    wanted_at, found_at = np.flatnonzero(wanted.ends), np.flatnonzero(found.ends)
    is_right = (wanted.tags == found.tags) & (wanted.ends == found.ends)
    right_at, missed_at = wanted_at[is_right[wanted_at]], wanted_at[~is_right[wanted_at]]
    false_at = found_at[~is_right[found_at]]
    wrong_words = np.flatnonzero(wanted.tags != found.tags)
    error_rows = rows[np.concatenate([missed_at, false_at])]
    error_types = np.concatenate([wanted.types[missed_at], found.types[false_at]])

    def by_group(groups: _Array, size: int) -> list[dict[str, float]]:
        """Scores for each group of utterances, given each utterance's group."""
        events = (rows[right_at], rows[wanted_at], rows[found_at], rows[wrong_words], np.unique(error_rows))
        counts = [np.bincount(groups[event], minlength=size) for event in events]
        totals = np.bincount(groups, lengths, size), np.bincount(groups, minlength=size)
        return [_scores(*map(int, column)) for column in zip(*counts, *totals, strict=True)]

    size = len(types) + 1
    confused = wrong_words[wanted.types[wrong_words] != found.types[wrong_words]]
    type_events = (
        wanted.types[right_at],
        wanted.types[wanted_at],
        found.types[found_at],
        np.concatenate([wanted.types[wrong_words], found.types[confused]]),
        np.unique(error_rows * size + error_types) % size,
    )
    type_counts = np.array([np.bincount(event, minlength=size) for event in type_events]).T.tolist()
    per_type = {
        kind: _scores(right, support, predicted, words, utterances, len(rows), len(lengths))
        for kind, (right, support, predicted, words, utterances) in zip(types, type_counts, strict=False)
        if support or predicted
    }

    per_domain = {}
    if domains is not None:
        names = {name: index for index, name in enumerate(sorted(set(domains) - {None}, key=str))}
        groups = np.array([names.get(domain, len(names)) for domain in domains], dtype=int)
        per_domain = dict(zip(names, by_group(groups, len(names) + 1), strict=False))
    return by_group(np.zeros_like(lengths), 1)[0] | {"per_type": per_type, "per_domain": per_domain}


def _scores(
    right: int, support: int, predicted: int, wrong_words: int, wrong_utterances: int, words: int, utterances: int
) -> dict[str, Any]:
    return {
        "precision": right / max(predicted, 1),
        "recall": right / max(support, 1),
        "f1": 2 * right / max(support + predicted, 1),
        "eer": (support - right) / max(support, 1),
        "ter": wrong_words / max(words, 1),
        "uer": wrong_utterances / max(utterances, 1),
        "support": support,
    }


def _lengths(
    references: Sequence[Sequence[str]], predictions: Sequence[Sequence[str]], domains: Sequence[str | None] | None
) -> _Array:
    for name, column in (("predictions", predictions), ("domains", domains)):
        if column is not None and len(column) != len(references):
            raise InputError(f"{len(references)} references but {len(column)} {name}; give one for each utterance")
    wanted, found = (np.fromiter(map(len, side), int, len(side)) for side in (references, predictions))
    if (wanted != found).any():
        row = (wanted != found).argmax()
        raise InputError(f"utterance {row + 1}: {wanted[row]} reference tags but {found[row]} predicted; tag each word")
    return wanted


def _encode(
    references: Sequence[Sequence[str]], predictions: Sequence[Sequence[str]], rows: _Array
) -> tuple[list[str], _Side, _Side]:
    """The sorted entity types, and both sides as arrays."""
    ids: dict[str, int] = defaultdict(count().__next__)
    encoded = [
        np.fromiter(map(ids.__getitem__, chain.from_iterable(side)), np.int32, len(rows))
        for side in (references, predictions)
    ]
    for tag in ids:
        if tag != OUTSIDE and not (isinstance(tag, str) and tag[:2] in ("B-", "I-") and tag[2:]):
            raise InputError(f"cannot score the tag {tag!r}; use O, B-TYPE and I-TYPE (`to_bio` converts others)")
    types = {kind: index for index, kind in enumerate(sorted({tag[2:] for tag in ids} - {""}))}
    type_of = np.array([types.get(tag[2:], len(types)) for tag in ids], dtype=np.int32)
    begins, inside = (np.array([tag[0] == prefix for tag in ids], dtype=bool) for prefix in "BI")
    same_row = rows[1:] == rows[:-1]

    def side(tags: _Array) -> _Side:
        kinds = type_of[tags]
        # Whether each word is the last of its run: the next is not an I of its type in its utterance.
        last = np.append(~(inside[tags[1:]] & (kinds[1:] == kinds[:-1]) & same_row), True)
        starts, lasts = np.flatnonzero(begins[tags]), np.flatnonzero(last)
        ends = np.zeros(len(tags), np.int32)
        ends[starts] = lasts[np.searchsorted(lasts, starts)] + 1
        return _Side(tags, kinds, ends)

    return list(types), side(encoded[0]), side(encoded[1])


def headline(scores: dict[str, Any]) -> dict[str, float]:
    """The overall figures, without the tables by type and domain."""
    return {name: value for name, value in scores.items() if isinstance(value, float)}
