"""The pause objectives of Dendukuri et al. (2021), and our additions to them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .configuration_pause_bert import PauseBertConfig
from .timing import log_duration, log_pause, previous_word, speech_rate
from .words import MAX_PAUSE_MS

_OUTPUTS = {"hbc": 4, "nlr": 1, "log": 1}  # hbc: whether there is a pause, then short, medium and long


class PauseHead(nn.Module):
    """One linear layer. Its outputs are for the pause after a word, then the pause before, then duration and rate."""

    def __init__(self, config: PauseBertConfig) -> None:
        super().__init__()
        self.config, self.width = config, _OUTPUTS[config.pause_objective]
        outputs = self.width * (1 + config.predict_pause_before) + 2 * config.predict_duration
        self.linear = nn.Linear(config.hidden_size, outputs)

    def forward(self, states: Tensor) -> Tensor:
        """(batch, tokens, outputs), in float32 under any precision."""
        with torch.autocast(states.device.type, enabled=False):
            return functional.linear(states.float(), self.linear.weight.float(), self.linear.bias.float())

    def losses(
        self, logits: Tensor, targets: Tensor, word_mask: Tensor, pauses_ms: Tensor, durations: Tensor
    ) -> dict[str, Tensor]:
        """Each part of the pause loss, summed over the `targets` whose value is known."""
        parts = self._pause_losses(logits[..., : self.width], targets, pauses_ms)
        if self.config.predict_pause_before:
            before = previous_word(pauses_ms, word_mask)
            losses = self._pause_losses(logits[..., self.width : 2 * self.width], targets, before)
            parts |= {f"{name}_before": loss for name, loss in losses.items()}
        if self.config.predict_duration:
            parts["duration"] = _squared_error(logits[..., -2], log_duration(durations), targets)
            parts["rate"] = _squared_error(logits[..., -1], speech_rate(durations, word_mask), targets)
        return parts

    def _pause_losses(self, logits: Tensor, targets: Tensor, pauses_ms: Tensor) -> dict[str, Tensor]:
        targets = targets & (pauses_ms >= 0) & (pauses_ms <= MAX_PAUSE_MS)  # false for NaN too
        if self.config.pause_objective != "hbc":
            wanted = pauses_ms / MAX_PAUSE_MS if self.config.pause_objective == "nlr" else log_pause(pauses_ms)
            return {"regression": _squared_error(logits[..., 0], wanted, targets)}
        logits, pauses = logits[targets], pauses_ms[targets]
        present = pauses > 0
        short, long = self.config.pause_bins_ms
        bins = (pauses >= short).long() + (pauses > long).long()
        return {
            "presence": functional.binary_cross_entropy_with_logits(logits[:, 0], present.float(), reduction="sum"),
            "bin": functional.cross_entropy(logits[present, 1:], bins[present], reduction="sum"),
        }


def _squared_error(predicted: Tensor, wanted: Tensor, targets: Tensor) -> Tensor:
    known = targets & ~wanted.isnan()
    return (predicted[known] - wanted[known]).square().sum()
