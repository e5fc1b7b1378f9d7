"""A `WordTagger` around a torch model, ours or a stock one."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from .word_tagger import Network, TaggerSettings, WordTagger

_MIN_BFLOAT16_WIDTH = 256  # a narrower encoder spends little of its time in matrix products


class WordScorer(nn.Module):
    """From a batch's tensors to (words in the batch, labels). This is also what is exported to ONNX."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model, self.has_crf = model, hasattr(model, "crf")

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        features = dict(batch)
        input_ids, attention_mask, words = (features.pop(name) for name in ("input_ids", "attention_mask", "word_mask"))
        if not self.has_crf:
            return self.model(input_ids=input_ids, attention_mask=attention_mask).logits[words].float()
        scores = self.model.emissions(input_ids, attention_mask.bool(), words, features)
        return scores[torch.arange(scores.size(1), device=scores.device) < words.sum(1, keepdim=True)].float()


def torch_tagger(model: Any, tokenizer: Any, bfloat16: bool | None = None) -> WordTagger:
    """A tagger that runs `model`, on the device where it is.

    With `bfloat16` the encoder's matrix products are in that type, and windows with a close call are read again in
    float32. By default that is done where the processor has instructions for it.
    """
    scorer, backend = WordScorer(model), tokenizer.backend_tokenizer
    settings = TaggerSettings.from_config(model.config.to_dict(), backend)
    tagger = WordTagger(_network(scorer, {}), backend, settings, model.chain() if scorer.has_crf else None)
    if _suits_bfloat16(model) if bfloat16 is None else bfloat16:
        encoder = set(model.base_model.modules())
        weights = {
            f"{path}.{name}": value.detach().bfloat16()
            for path, module in scorer.named_modules()
            if isinstance(module, nn.Linear) and module in encoder
            for name, value in module.named_parameters()
        }
        tagger.draft_network = _network(scorer, weights)
    return tagger


def _network(scorer: WordScorer, bfloat16_weights: dict[str, Tensor]) -> Network:
    @torch.no_grad()
    def network(arrays: dict[str, np.ndarray]) -> np.ndarray:
        device = scorer.model.device
        batch = {name: torch.from_numpy(values).to(device) for name, values in arrays.items()}
        if not bfloat16_weights:
            return scorer(batch).cpu().numpy()
        with torch.autocast(device.type, torch.bfloat16):
            return torch.func.functional_call(scorer, bfloat16_weights, (batch,), tie_weights=False).cpu().numpy()

    return network


def _suits_bfloat16(model: Any) -> bool:
    """Only with native instructions: emulated bfloat16 is far slower than float32."""
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)() and torch.backends.mkldnn.is_available()
    wide = getattr(model.config, "hidden_size", 0) >= _MIN_BFLOAT16_WIDTH
    return bool(native and wide and model.device.type == "cpu" and model.dtype == torch.float32)
