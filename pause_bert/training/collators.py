"""Examples to batches.

An example may carry `seeds`, one number that decides its masking and dropout. Our runs set it from the example's place
in the stream, which makes a run the same however it is batched, spread over processes or resumed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from pause_bert.models.crf import IGNORE
from pause_bert.models.encoding import Example, pad


@dataclass
class TaggingCollator:
    """Pads the examples of `encode_corpus` for `BertLstmCrfForTokenClassification`."""

    tokenizer: Any

    def __call__(self, examples: Sequence[Mapping[str, Any]]) -> dict[str, torch.Tensor]:
        batch = _tensors([_arrays(example) for example in examples], self.tokenizer)
        if "seeds" in examples[0]:
            batch["seeds"] = torch.tensor([example["seeds"] for example in examples])
        return batch


@dataclass
class PreTrainingCollator:
    """Masks whole words and pads the examples of `encode_corpus` for `PauseBertForPreTraining`.

    A row has at least one masked word, and one in an entity if it has labels. A masked word becomes [MASK] (80%),
    random tokens (10%) or stays. `pause_targets` is "all" words or the "masked" ones.
    """

    tokenizer: Any
    mask_probability: float = 0.15
    max_masked_words: int | None = None
    pause_targets: str = "all"
    shuffle_pauses: bool = False

    def __post_init__(self) -> None:
        self._mask_id = self.tokenizer.mask_token_id
        self._ordinary_ids = np.setdiff1d(np.arange(len(self.tokenizer)), self.tokenizer.all_special_ids)

    def __call__(self, examples: Sequence[Mapping[str, Any]]) -> dict[str, torch.Tensor]:
        # Trainer saves and restores torch's generator, so unseeded examples are repeatable too.
        seeds = [example["seeds"] if "seeds" in example else int(torch.randint(2**62, ())) for example in examples]
        masked = [self._mask(_arrays(x), np.random.default_rng(seed)) for x, seed in zip(examples, seeds, strict=True)]
        return _tensors(masked, self.tokenizer)

    def _mask(self, example: Example, random: np.random.Generator) -> Example:
        original, word_mask = example["input_ids"], example["word_mask"]
        starts = np.flatnonzero(word_mask)
        ends = [*starts[1:], len(original) - 1]
        # Rounded at random, so that the share is right on average in short rows too.
        count = max(1, int(len(starts) * self.mask_probability + random.random()))
        chosen = random.permutation(len(starts))[: min(count, self.max_masked_words or count)]
        in_entity = np.flatnonzero(example["labels"][starts] > 0) if "labels" in example else ()
        if len(in_entity) and not np.isin(chosen, in_entity).any():
            chosen[0] = random.choice(in_entity)
        input_ids, labels = original.copy(), np.full(len(original), IGNORE)
        for word, draw in zip(chosen.tolist(), random.random(len(chosen)).tolist(), strict=True):
            tokens = slice(starts[word], ends[word])
            labels[tokens] = original[tokens]
            if draw < 0.8:
                input_ids[tokens] = self._mask_id
            elif draw < 0.9:
                input_ids[tokens] = random.choice(self._ordinary_ids, tokens.stop - tokens.start)
        result = {"input_ids": input_ids, "labels": labels, "word_mask": word_mask}
        result["pause_mask"] = word_mask if self.pause_targets == "all" else word_mask & (labels != IGNORE)
        order = np.arange(len(original))
        if self.shuffle_pauses:  # drawn last, so that the control masks the same words
            order[starts] = random.permutation(starts)
        return result | {name: example[name][order] for name in ("pauses_ms", "durations")}


def _arrays(example: Mapping[str, Any]) -> Example:
    return {name: np.asarray(values) for name, values in example.items() if name != "seeds" and values is not None}


def _tensors(examples: Sequence[Example], tokenizer: Any) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(values) for name, values in pad(examples, tokenizer.pad_token_id).items()}
