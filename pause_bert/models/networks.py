"""A `WordTagger` around a torch model, ours or a stock one."""

from copy import copy, deepcopy
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from .word_tagger import Network, TaggerSettings, WordTagger

_MIN_WIDTH = 256  # a narrower encoder spends little of its time in matrix products
_ACCELERATOR_BATCH_TOKENS = 16_384
_FEW_TOKENS = 64  # without AVX-512, oneDNN is the faster library only for so few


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


class _OneDnnLinear(nn.Module):
    """A linear layer for inference through oneDNN, which unlike torch's default library suits AMD processors too."""

    def __init__(self, linear: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self.weight, self.bias = (x if x is None else x.detach().to(dtype) for x in (linear.weight, linear.bias))
        self.only_for_few = dtype == torch.float32 and torch.backends.cpu.get_cpu_capability() != "AVX512"
        if dtype != linear.weight.dtype:  # a copy in any case, so it may as well be laid out for the kernel
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        if self.only_for_few and inputs.shape[:-1].numel() > _FEW_TOKENS:
            return nn.functional.linear(inputs, self.weight, self.bias)
        return torch.ops.mkldnn._linear_pointwise(inputs.to(self.weight.dtype), self.weight, self.bias, "none", [], "")


def torch_tagger(model: Any, tokenizer: Any, bfloat16: bool | None = None) -> WordTagger:
    """A tagger that runs `model`, on the device where it is.

    With `bfloat16` the encoder's matrix products are in that type, and windows with a close call are read again in
    float32. By default that is done where the processor has instructions for it.
    """
    backend = tokenizer.backend_tokenizer
    settings = TaggerSettings.from_config(model.config.to_dict(), backend)
    chain = model.chain() if hasattr(model, "crf") else None
    tagger = WordTagger(_network(for_inference(model)), backend, settings, chain)
    if model.device.type != "cpu":
        tagger.batch_tokens = _ACCELERATOR_BATCH_TOKENS
    if suits_bfloat16(model) if bfloat16 is None else bfloat16:
        tagger.draft_network = _network(_on_one_dnn(model, torch.bfloat16), autocast=True)
    return tagger


def for_inference(model: Any) -> Any:
    """The model, or a twin that gives the same float32 answers sooner and no gradients."""
    return _on_one_dnn(model, torch.float32) if _suits_one_dnn(model) else model


def suits_bfloat16(model: Any) -> bool:
    """Only with native instructions: emulated bfloat16 is far slower than float32."""
    return _suits_one_dnn(model) and bool(getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)())


def _network(model: Any, autocast: bool = False) -> Network:
    scorer = WordScorer(model)

    @torch.no_grad()
    def network(arrays: dict[str, np.ndarray]) -> np.ndarray:
        device = model.device
        batch = {name: torch.from_numpy(values).to(device) for name, values in arrays.items()}
        with torch.autocast("cpu", torch.bfloat16, enabled=autocast):
            return scorer(batch).cpu().numpy()

    return network


def _on_one_dnn(model: Any, dtype: torch.dtype) -> Any:
    """A twin of the model that shares its weights, with other linear layers in its encoder."""
    encoder = set(model.base_model.modules())
    config = deepcopy(model.base_model.config)
    if dtype == torch.bfloat16:  # the fused attention kernel is slow in this type
        config._attn_implementation = "eager"

    def twin(module: Any) -> Any:
        if type(module) is nn.Linear and module in encoder:
            return _OneDnnLinear(module, dtype)
        other = copy(module)
        other._modules = {name: None if child is None else twin(child) for name, child in module._modules.items()}
        vars(other).pop("forward", None)  # accelerate's wrapper, which is bound to the original
        if vars(module).get("config") is model.base_model.config and module in encoder:
            other.config = config
        return other

    return twin(model)


def _suits_one_dnn(model: Any) -> bool:
    x86 = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    wide = getattr(model.config, "hidden_size", 0) >= _MIN_WIDTH
    return bool(x86 and wide and model.device.type == "cpu" and model.dtype == torch.float32)
