"""What sits between the encoder and the CRF: optional inputs, the BiLSTM and the emission layer."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .configuration_pause_bert import PauseBertConfig
from .encoding import MAX_SYLLABLES, SHAPE_SIZE, SYLLABLE_BUCKETS, TIMING
from .timing import log_duration, log_pause
from .words import MAX_PAUSE_MS

_TIMING_FEATURES = 10
_SYLLABLE_SIZE = 48
_SHAPE_SCALE = 5.0  # or four flags would be drowned by the hundreds of numbers in a state
# In training, the share of rows that lose all their timing, and that lose any one optional input.
_DROP_TIMING, _DROP_INPUT = 0.25, 0.15


class TaggerHead(nn.Module):
    """From one encoder state a word to one score for each label."""

    def __init__(self, config: PauseBertConfig) -> None:
        super().__init__()
        self.config = config
        size = config.hidden_size + _TIMING_FEATURES * config.use_timing + _SYLLABLE_SIZE * config.use_syllables
        size += SHAPE_SIZE * config.use_case
        if config.use_syllables:
            self.syllable_embeddings = nn.Embedding(SYLLABLE_BUCKETS, _SYLLABLE_SIZE, padding_idx=0)
            self.syllable_pairs = nn.Linear(2 * _SYLLABLE_SIZE, _SYLLABLE_SIZE)
        # Two one-way LSTMs on padded rows equal a bidirectional one on packed rows, and run several times faster.
        self.forward_lstm = nn.LSTM(size, config.lstm_size, batch_first=True)
        self.backward_lstm = nn.LSTM(size, config.lstm_size, batch_first=True)
        self.emission = nn.Linear(2 * config.lstm_size, config.num_labels)

    def forward(
        self, states: Tensor, lengths: Tensor, features: Mapping[str, Tensor], seeds: Tensor | None = None
    ) -> Tensor:
        """Emissions (batch, words, labels) from `states` (batch, words, hidden) and `features` for each word.

        With `seeds`, a row's dropout depends on its seed alone, and so not on how rows are spread over batches.
        """
        inputs = states.to(self.emission.weight.dtype)
        keep_inputs = keep_outputs = None
        if self.training:
            draws = _draws(seeds, len(states), 6 + states.size(2) + self.emission.in_features).to(states.device)
            features = _drop_inputs(features, draws[:, :6])
            rate = self.config.tagger_dropout
            keep = ((draws[:, None, 6:] >= rate) / (1 - rate)).to(inputs.dtype)  # one mask for all of a row's words
            keep_inputs, keep_outputs = keep.split([states.size(2), self.emission.in_features], 2)
            inputs = inputs * keep_inputs
        if self.config.use_timing:
            unknown = torch.full_like(states[..., 0], torch.nan, dtype=torch.float32)
            timing = _timing_features(*(features.get(name, unknown).float() for name in TIMING))
            inputs = torch.cat([inputs, timing.to(inputs.dtype)], 2)
        if self.config.use_syllables:
            none = lengths.new_zeros(*states.shape[:2], MAX_SYLLABLES)
            inputs = torch.cat([inputs, self._read_syllables(features.get("syllable_ids", none))], 2)
        if self.config.use_case:
            shapes = features.get("shapes", inputs.new_zeros(*states.shape[:2], SHAPE_SIZE))
            inputs = torch.cat([inputs, _SHAPE_SCALE * shapes.to(inputs.dtype)], 2)
        steps = torch.arange(inputs.size(1), device=inputs.device)
        mirror = torch.where(steps < lengths[:, None], lengths[:, None] - 1 - steps, steps)
        backward = take_positions(self.backward_lstm(take_positions(inputs, mirror))[0], mirror)
        outputs = torch.cat([self.forward_lstm(inputs)[0], backward], 2)
        return self.emission(outputs if keep_outputs is None else outputs * keep_outputs)

    def _read_syllables(self, ids: Tensor) -> Tensor:
        """A convolution over each word's syllables and the ones that follow them, max-pooled."""
        # Embeddings start small and learn slowly beside the encoder's unit-sized states, hence the factor.
        vectors = self.syllable_embeddings(ids) * 10
        following = functional.pad(vectors[:, :, 1:], (0, 0, 0, 1))
        pairs = self.syllable_pairs(torch.cat([vectors, following], 3)).relu()
        return (pairs * (ids > 0)[..., None]).amax(2)


def take_positions(values: Tensor, positions: Tensor) -> Tensor:
    """`values[row, positions[row]]` for every row."""
    flat = positions + torch.arange(values.size(0), device=values.device)[:, None] * values.size(1)
    return values.flatten(0, 1).index_select(0, flat.flatten()).view(positions.size(0), -1, *values.shape[2:])


def _timing_features(pauses_ms: Tensor, durations: Tensor, confidences: Tensor) -> Tensor:
    """For each input, whether it is known and its value. Gaps under 25 ms are some recognisers' rounding."""
    after = pauses_ms.clamp(max=MAX_PAUSE_MS)
    before = functional.pad(after[:, :-1], (1, 0), value=torch.nan)
    values = torch.stack([log_pause(after), log_pause(before), log_duration(durations), 4 * (1 - confidences)], 2)
    known = ~values.isnan()
    flags = torch.cat([known, torch.stack([after >= 25, before >= 25], 2)], 2)
    return torch.cat([torch.where(known, values, 0.0).clamp(-6, 6), flags.float()], 2)


def _drop_inputs(features: Mapping[str, Tensor], draws: Tensor) -> dict[str, Tensor]:
    kept = dict(features)
    for column, name in enumerate(TIMING, 1):
        if name in kept:
            dropped = (draws[:, 0] < _DROP_TIMING) | (draws[:, column] < _DROP_INPUT)
            kept[name] = kept[name].masked_fill(dropped[:, None], torch.nan)
    for column, name in enumerate(("syllable_ids", "shapes"), 1 + len(TIMING)):
        if name in kept:
            kept[name] = kept[name] * (draws[:, column] >= _DROP_INPUT)[:, None, None]
    return kept


def _draws(seeds: Tensor | None, rows: int, size: int) -> Tensor:
    if seeds is None:
        return torch.rand(rows, size)
    return torch.from_numpy(np.stack([np.random.default_rng(seed).random(size) for seed in seeds.tolist()]))
