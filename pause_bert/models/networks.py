"""A `WordTagger` around a torch model, ours or a stock one."""

from typing import Any

import numpy as np
import torch

from .word_tagger import TaggerSettings, WordTagger


def torch_tagger(model: Any, tokenizer: Any) -> WordTagger:
    """A tagger that runs `model`, on the device where it is."""
    ours = hasattr(model, "tagger_head")

    @torch.no_grad()
    def network(arrays: dict[str, np.ndarray]) -> np.ndarray:
        batch = {name: torch.from_numpy(values).to(model.device) for name, values in arrays.items()}
        input_ids, attention_mask, words = batch.pop("input_ids"), batch.pop("attention_mask"), batch.pop("word_mask")
        if ours:
            scores = model.emissions(input_ids, attention_mask.bool(), words, batch)
            words = torch.arange(scores.size(1), device=scores.device) < words.sum(1, keepdim=True)
        else:
            scores = model(input_ids=input_ids, attention_mask=attention_mask).logits
        return scores[words].float().cpu().numpy()

    backend = tokenizer.backend_tokenizer
    settings = TaggerSettings.from_config(model.config.to_dict(), backend)
    return WordTagger(network, backend, settings, model.chain() if ours else None)
