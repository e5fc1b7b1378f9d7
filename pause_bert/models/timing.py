"""Pauses and durations on the scales that the models use. NaN means unknown throughout."""

import torch
from torch import Tensor
from torch.nn import functional

_RATE_WORDS = 5


def log_pause(pauses_ms: Tensor) -> Tensor:
    """0 for no pause, 0.8 at 60 ms, 2 at 310 ms and 5.3 at 10 s."""
    return torch.log1p(pauses_ms / 50)


def log_duration(seconds: Tensor) -> Tensor:
    """0 for a word of a quarter of a second."""
    return torch.log(seconds.clamp(0.02, 3.0) / 0.25)


def previous_word(values: Tensor, word_mask: Tensor) -> Tensor:
    """On each word's first token, the value of the word before it in the sequence."""
    result = torch.full_like(values, torch.nan)
    result[word_mask] = values[word_mask].roll(1)
    return result.masked_fill(word_mask.cumsum(1) == 1, torch.nan)


def speech_rate(durations: Tensor, word_mask: Tensor) -> Tensor:
    """On each word's first token, the log of words a second over the five words around it; 0 at four a second."""
    slots = torch.arange(word_mask.size(1), device=word_mask.device) < word_mask.sum(1, keepdim=True)
    by_word = torch.full_like(durations, torch.nan).masked_scatter(slots, durations[word_mask])
    around = functional.pad(by_word, (_RATE_WORDS // 2,) * 2, value=torch.nan).unfold(1, _RATE_WORDS, 1)
    return torch.full_like(durations, torch.nan).masked_scatter(word_mask, -log_duration(around.nanmean(2))[slots])
