"""A conditional random field layer that stands in for pytorch-crf's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

from .lattice import Chain, Posterior, viterbi

try:
    from torchcrf import CRF as Base
except ImportError:  # remote code runs with torch and transformers alone; nothing of the base class is used
    Base = nn.Module

IGNORE = -100


class CRF(Base):
    """A linear-chain CRF with the constructor, parameters and calls of `torchcrf.CRF`.

    A mask may have any shape of holes: the chain runs over the positions that are on. Probabilities are summed in
    float64 on the CPU, whatever the emissions are. `labels`, the BIO name of each tag, forbids illegal moves.
    """

    def __init__(self, num_tags: int, batch_first: bool = False, labels: Sequence[str] | None = None) -> None:
        if num_tags <= 0 or (labels is not None and len(labels) != num_tags):
            raise ValueError(f"invalid number of tags: {num_tags}; it must be positive and match the labels")
        nn.Module.__init__(self)
        self.num_tags, self.batch_first, self.labels = num_tags, batch_first, labels
        self.start_transitions = nn.Parameter(torch.empty(num_tags))
        self.end_transitions = nn.Parameter(torch.empty(num_tags))
        self.transitions = nn.Parameter(torch.empty(num_tags, num_tags))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Draw every score from (-0.1, 0.1)."""
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -0.1, 0.1)

    def chain(self) -> Chain:
        """The scores as arrays, with minus infinity for forbidden moves."""
        scores = self.start_transitions, self.transitions, self.end_transitions
        chain = Chain(*(_array(part).astype(np.float64) for part in scores))
        return chain if self.labels is None else chain.forbid_illegal(self.labels)

    def forward(self, emissions: Tensor, tags: Tensor, mask: Tensor | None = None, reduction: str = "sum") -> Tensor:
        """The log likelihood of `tags`, in float32 or wider. With no mask, positions tagged -100 are masked.

        `reduction` is none, sum, mean (over sequences) or token_mean.
        """
        if reduction not in ("none", "sum", "mean", "token_mean"):
            raise ValueError(f"invalid reduction: {reduction}")
        if tags.shape != emissions.shape[:2]:
            raise ValueError(f"tags have shape {tuple(tags.shape)}, but emissions {tuple(emissions.shape)}")
        on = self._mask(emissions, tags != IGNORE if mask is None else mask)
        gold = self._batch_major(tags.cpu().numpy())[on].astype(np.int64)
        if len(gold) and not 0 <= gold.min() <= gold.max() < self.num_tags:
            raise ValueError(f"a tag outside the mask is not in 0..{self.num_tags - 1}; mask it, or fix the labels")
        scores = self.start_transitions, self.transitions, self.end_transitions
        likelihood: Tensor = _LogLikelihood.apply(self._batch_major(emissions), *scores, gold, on, self.chain())
        if reduction == "none":
            return likelihood
        total = likelihood.sum()
        return total if reduction == "sum" else total / max(len(on if reduction == "mean" else gold), 1)

    def decode(self, emissions: Tensor, mask: Tensor | None = None) -> list[list[int]]:
        """The best tags of each sequence, one for each position that is on."""
        on = self._mask(emissions, mask)
        lengths = on.sum(1)
        scores = self._batch_major(_array(emissions))[on]
        tags = viterbi(scores, lengths[lengths > 0], self.chain()).tolist() if len(scores) else []
        ends = np.cumsum(lengths).tolist()
        return [tags[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def marginals(self, emissions: Tensor, mask: Tensor | None = None) -> Tensor:
        """The probability of each tag at each position, shaped like `emissions`; 0 where masked. It has no gradient."""
        on = self._mask(emissions, mask)
        lengths, scores = on.sum(1), _array(emissions)
        result = np.zeros_like(scores)
        if on.any():
            posterior = Posterior(self._batch_major(scores)[on], lengths[lengths > 0], self.chain())
            self._batch_major(result)[on] = posterior.marginals
        return torch.from_numpy(result).to(emissions.device)

    def _batch_major(self, values: Any) -> Any:
        return values if self.batch_first else values.swapaxes(0, 1)

    def _mask(self, emissions: Tensor, mask: Tensor | None) -> np.ndarray:
        """Check the shapes and return the mask as (batch, positions) booleans."""
        if emissions.dim() != 3 or emissions.size(2) != self.num_tags:
            raise ValueError(
                f"emissions must have 3 dimensions, the last {self.num_tags}; got {tuple(emissions.shape)}"
            )
        if mask is not None and mask.shape != emissions.shape[:2]:
            raise ValueError(f"the mask has shape {tuple(mask.shape)}, but emissions {tuple(emissions.shape)}")
        return self._batch_major(np.ones(emissions.shape[:2], bool) if mask is None else mask.bool().cpu().numpy())


class _LogLikelihood(torch.autograd.Function):
    """The gradient is what the gold path counts less what the model expects, so no graph of the steps is kept."""

    @staticmethod
    def forward(
        context: Any,
        emissions: Tensor,
        start: Tensor,
        transitions: Tensor,
        end: Tensor,
        gold: np.ndarray,
        on: np.ndarray,
        chain: Chain,
    ) -> Tensor:
        scores, lengths = _array(emissions)[on], on.sum(1)
        likelihood, posterior = np.zeros(len(on), scores.dtype), None
        if len(gold):
            posterior = Posterior(scores, lengths[lengths > 0], chain)
            path = np.empty(len(gold))
            path[1:] = chain.transitions[gold[:-1], gold[1:]]
            path[posterior.first] = chain.start[gold[posterior.first]]
            if np.isneginf(path).any():
                raise ValueError("the tags make a forbidden move, such as O to I-X; convert them to BIO first")
            path += scores[np.arange(len(gold)), gold]
            path[posterior.last] += chain.end[gold[posterior.last]]
            likelihood[lengths > 0] = np.add.reduceat(path, posterior.first) - posterior.log_partition
        context.state = posterior, gold, on, lengths, scores.dtype, (emissions, start, transitions, end)
        return torch.from_numpy(likelihood).to(emissions.device)

    @staticmethod
    @once_differentiable
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        posterior, gold, on, lengths, dtype, inputs = context.state
        if posterior is None:
            return *(torch.zeros_like(value) for value in inputs), None, None, None
        size = len(inputs[1])
        weights = np.repeat(_array(upstream).astype(np.float64), lengths)
        words = posterior.marginals * -weights[:, None]
        words[np.arange(len(gold)), gold] += weights
        emissions = np.zeros((*on.shape, size), dtype)
        emissions[on] = words
        weights[posterior.first] = 0
        counted = np.bincount(gold[:-1] * size + gold[1:], weights[1:], size * size).reshape(size, size)
        moves = counted - posterior.expected_moves(weights, _matmul)
        gradients = emissions, words[posterior.first].sum(0), moves, words[posterior.last].sum(0)
        return (
            *(torch.from_numpy(part).to(like) for part, like in zip(gradients, inputs, strict=True)),
            None,
            None,
            None,
        )


def _matmul(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """On torch's threads. A product this large wakes NumPy's own, which then spin and halve the speed of training."""
    return (torch.from_numpy(left) @ torch.from_numpy(right)).numpy()


def _array(tensor: Tensor) -> np.ndarray:
    """The values as float32, or as float64 if they are."""
    return (tensor if tensor.dtype == torch.float64 else tensor.float()).numpy(force=True)
