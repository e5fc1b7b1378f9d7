"""Where words start, told from token ids alone, for callers such as the stock pipeline that say nothing else."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from .normalization import normalize

STARTS, CONTINUES, JOINS, SKIPPED = range(4)
_JOINERS = ("'", "’", "-")  # WordPiece splits "o'neill" and "coca-cola" at these and leaves no mark


def token_kinds(tokenizer: Any, size: int) -> Tensor:
    """For each token id, whether it starts a word, continues one, joins two parts of one, or is not spoken."""
    vocabulary = tokenizer.get_vocab()
    space = next((mark for mark in "Ġ▁" if sum(token.startswith(mark) for token in vocabulary) > size / 10), None)
    special = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
    kinds = [STARTS] * size
    for token, index in vocabulary.items():
        if index >= size:
            continue
        if index in special or not normalize(token.removeprefix(space or "")):
            kinds[index] = JOINS if token in _JOINERS else SKIPPED
        elif not token.startswith(space) if space else token.startswith("##"):
            kinds[index] = CONTINUES
    return torch.tensor(kinds, dtype=torch.int8)


def find_words(kinds: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
    """From the kinds of (batch, tokens) and the attention mask: the tokens that start a word, and all in a word."""
    kinds = kinds.masked_fill(~real, SKIPPED)
    spoken = kinds <= CONTINUES
    joins = (kinds == JOINS) & functional.pad(spoken[:, :-1], (1, 0)) & functional.pad(spoken[:, 1:], (0, 1))
    in_word = spoken | joins
    after_word, after_join = functional.pad(in_word[:, :-1], (1, 0)), functional.pad(joins[:, :-1], (1, 0))
    return spoken & ~after_join & ((kinds == STARTS) | ~after_word), in_word
