"""A frozen encoder's output, kept so that it is computed once for each sequence."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence


class EncoderCache:
    """Word states by sequence, in main memory. Past `max_bytes`, further sequences are computed each time."""

    def __init__(self, max_bytes: int = 4 << 30) -> None:
        self.bytes_left, self.is_full = max_bytes, False
        self._states: dict[bytes, Tensor] = {}

    def word_states(self, encode: Callable[[Tensor], Tensor], input_ids: Tensor, real: Tensor, words: Tensor) -> Tensor:
        """(batch, words, hidden). `encode` computes the same for the rows whose indices it is given."""
        marked, keep = (input_ids * 2 + words).int().cpu().numpy(), real.cpu().numpy()
        keys = [row[mask].tobytes() for row, mask in zip(marked, keep, strict=True)]
        found = {key: self._states[key] for key in keys if key in self._states}
        if missing := [row for row, key in enumerate(keys) if key not in found]:
            counts = words.sum(1).tolist()
            for row, states in zip(missing, encode(torch.tensor(missing)).cpu(), strict=True):
                found[keys[row]] = kept = states[: counts[row]].clone()
                self.is_full = self.is_full or kept.nbytes > self.bytes_left
                if not self.is_full:
                    self._states[keys[row]] = kept
                    self.bytes_left -= kept.nbytes
        return pad_sequence([found[key] for key in keys], batch_first=True).to(input_ids.device)
