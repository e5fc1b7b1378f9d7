"""BERT pre-trained on pauses, and the BiLSTM-CRF tagger that sits on it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, BertModel, BertPreTrainedModel, initialization
from transformers.modeling_outputs import TokenClassifierOutput
from transformers.models.bert.modeling_bert import BertOnlyMLMHead
from transformers.utils import ModelOutput, can_return_tuple

from .checkpoint import CheckpointMixin
from .configuration_pause_bert import PauseBertConfig
from .crf import CRF, IGNORE
from .encoder_cache import EncoderCache
from .lattice import Chain
from .pause_head import PauseHead
from .tagger_head import TaggerHead, take_positions
from .tags import OUTSIDE
from .word_starts import SKIPPED, find_words, token_kinds


class PauseBertModel(CheckpointMixin, BertModel):
    """The bare encoder of a checkpoint, which is a plain `BertModel`."""

    config_class = PauseBertConfig


@dataclass
class PauseBertOutput(ModelOutput):
    """`loss` is `mlm_loss + λ · pause_loss`, and `pause_loss` is the sum of `pause_parts`.

    Each is summed over its targets and divided by the number of masked tokens. In training, `logits` has a row for each
    masked token only; otherwise it is (batch, tokens, vocabulary).
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    pause_logits: Tensor | None = None
    mlm_loss: Tensor | None = None
    pause_loss: Tensor | None = None
    pause_parts: dict[str, Tensor] | None = None


class PauseBertForPreTraining(CheckpointMixin, BertPreTrainedModel):
    """BERT with masked-word prediction, and a linear head that predicts the pause after a word."""

    config_class = PauseBertConfig
    accepts_loss_kwargs = True
    _tied_weights_keys: ClassVar[dict[str, str]] = {
        "cls.predictions.decoder.weight": "bert.embeddings.word_embeddings.weight",
        "cls.predictions.decoder.bias": "cls.predictions.bias",
    }

    def __init__(self, config: PauseBertConfig) -> None:
        config.check()
        if config.encoder_config is not None:
            raise ValueError("pause pre-training needs a checkpoint of the BERT architecture, such as BERT or MiniLM")
        super().__init__(config)
        self.bert = BertModel(config)  # the pooler is unused, but lets the checkpoint load as a whole BertModel
        self.cls = BertOnlyMLMHead(config)
        self.pause_head = None if config.pause_objective == "none" else PauseHead(config)
        self.post_init()
        self.freeze_unused()

    def freeze_unused(self) -> None:
        self.bert.pooler.requires_grad_(False)

    def get_output_embeddings(self) -> nn.Module:
        return self.cls.predictions.decoder

    def set_output_embeddings(self, decoder: nn.Linear) -> None:
        self.cls.predictions.decoder, self.cls.predictions.bias = decoder, decoder.bias

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        labels: Tensor | None = None,
        pauses_ms: Tensor | None = None,
        pause_mask: Tensor | None = None,
        word_mask: Tensor | None = None,
        durations: Tensor | None = None,
        num_items_in_batch: Tensor | int | None = None,
        all_logits: bool | None = None,
    ) -> PauseBertOutput:
        """Every tensor is (batch, tokens), and what belongs to a word sits on its first token (`word_mask`).

        `labels` holds the masked tokens' ids and -100 elsewhere. `pauses_ms` and `durations` (seconds) are NaN where
        unknown. `pause_mask` selects the words whose pause is predicted; by default, all. `all_logits` overrides
        whether unmasked tokens get vocabulary scores.
        """
        states = self.bert(input_ids, attention_mask=attention_mask, token_type_ids=token_type_ids)[0]
        pause_logits = None if self.pause_head is None else self.pause_head(states)
        if labels is None:
            return PauseBertOutput(logits=self.cls(states), pause_logits=pause_logits)
        masked = labels != IGNORE
        everywhere = not self.training if all_logits is None else all_logits
        logits = self.cls(states if everywhere else states[masked])
        count = torch.as_tensor(masked.sum() if num_items_in_batch is None else num_items_in_batch).clamp(min=1)
        scores = logits[masked] if everywhere else logits
        mlm_loss = functional.cross_entropy(scores.float(), labels[masked], reduction="sum") / count
        parts = {}
        if self.pause_head is not None and pause_logits is not None:
            unknown = torch.full_like(input_ids, torch.nan, dtype=torch.float32)
            pauses_ms, durations = (unknown if values is None else values.float() for values in (pauses_ms, durations))
            words = ~pauses_ms.isnan() if word_mask is None else word_mask.bool()
            targets = words if pause_mask is None else words & pause_mask.bool()
            sums = self.pause_head.losses(pause_logits, targets, words, pauses_ms, durations)
            parts = {name: total / count for name, total in sums.items()}
        pause_loss = sum(parts.values(), torch.zeros_like(mlm_loss))
        loss = mlm_loss + self.config.pause_weight * pause_loss
        return PauseBertOutput(loss, logits, pause_logits, mlm_loss, pause_loss, parts)


class BertLstmCrfForTokenClassification(CheckpointMixin, BertPreTrainedModel):
    """An encoder, a one-layer BiLSTM and a CRF, which give one tag to each word.

    A word is read at its first token. The encoder is frozen, with its dropout off, unless `freeze_encoder` is false.
    `from_pretrained` takes our checkpoints and the Hub's encoders alike.
    """

    config_class = PauseBertConfig
    accepts_loss_kwargs = True

    def __init__(self, config: PauseBertConfig) -> None:
        config.check()
        super().__init__(config)
        self.bert = BertModel(config) if config.encoder_config is None else AutoModel.from_config(config.encoder_config)
        if hasattr(self.bert, "pooler"):
            self.bert.pooler = None
        self.tagger_head = TaggerHead(config)
        self.crf = CRF(config.num_labels, batch_first=True)
        self.register_buffer("token_kinds", torch.zeros(config.vocab_size, dtype=torch.int8))
        self.encoder_cache: EncoderCache | None = None  # set it to reuse a frozen encoder's output
        self.post_init()
        self.freeze_unused()
        self.train()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, CRF):
            for scores in module.parameters():
                initialization.zeros_(scores)
        elif module is self:
            initialization.zeros_(self.token_kinds)

    def freeze_unused(self) -> None:
        self.bert.requires_grad_(not self.config.freeze_encoder)

    def train(self, mode: bool = True) -> "BertLstmCrfForTokenClassification":
        super().train(mode)
        self.bert.train(mode and not self.config.freeze_encoder)
        return self

    def set_tokenizer(self, tokenizer: Any) -> None:
        """Also learn from the vocabulary where words start, for calls that give no `word_mask`."""
        super().set_tokenizer(tokenizer)
        self.token_kinds = token_kinds(tokenizer, self.config.vocab_size).to(self.device)

    def needs_tokenizer(self) -> bool:
        return not bool((self.token_kinds == SKIPPED).any())

    def chain(self) -> Chain:
        """The CRF's scores, with illegal moves forbidden if the config says so."""
        return self._labelled_crf().chain()

    def word_states(self, input_ids: Tensor, real: Tensor, words: Tensor) -> Tensor:
        """(batch, words, hidden): the encoder's state at each word's first token."""

        def encode(rows: Tensor | slice) -> Tensor:
            states = self.bert(input_ids=input_ids[rows], attention_mask=real[rows].long())[0]
            return take_positions(states, _positions(words[rows]))

        if self.encoder_cache is None or not self.config.freeze_encoder:
            return encode(slice(None))
        return self.encoder_cache.word_states(encode, input_ids, real, words)

    def emissions(
        self,
        input_ids: Tensor,
        real: Tensor,
        words: Tensor,
        features: Mapping[str, Tensor],
        seeds: Tensor | None = None,
    ) -> Tensor:
        """(batch, words, labels): the scores that the CRF reads. The arguments have an item for each token."""
        states, positions = self.word_states(input_ids, real, words), _positions(words)
        features = {name: take_positions(values, positions) for name, values in features.items()}
        with torch.autocast(states.device.type, enabled=False):
            return self.tagger_head(states, words.sum(1), features, seeds)

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        labels: Tensor | None = None,
        word_mask: Tensor | None = None,
        pauses_ms: Tensor | None = None,
        durations: Tensor | None = None,
        confidences: Tensor | None = None,
        syllable_ids: Tensor | None = None,
        shapes: Tensor | None = None,
        seeds: Tensor | None = None,
        num_items_in_batch: Tensor | int | None = None,
    ) -> TokenClassifierOutput:
        """Tensors are (batch, tokens), and what belongs to a word sits on its first token. There is one segment.

        Words start where `word_mask` is on; without it, where `labels` is not -100; without those, where the vocabulary
        says. `loss` is the negative log likelihood for each labelled word. `logits` are log marginals with the best
        path's tag lifted to the top, so their argmax is the CRF's answer; in a training step they are the emissions.
        """
        real = torch.ones_like(input_ids, dtype=torch.bool) if attention_mask is None else attention_mask.bool()
        words, in_word = find_words(self.token_kinds[input_ids], real)
        if word_mask is not None or labels is not None:
            words = real & (labels != IGNORE if word_mask is None else word_mask.bool())
        if not words.any():  # a sequence with nothing spoken still needs an output, and a loss that reaches the weights
            words = functional.pad(torch.ones_like(words[:, :1]), (0, words.size(1) - 1))
        given = {
            "pauses_ms": pauses_ms,
            "durations": durations,
            "confidences": confidences,
            "syllable_ids": syllable_ids,
            "shapes": shapes,
        }
        features = {name: values for name, values in given.items() if values is not None}
        scores = self.emissions(input_ids, real, words, features, seeds)
        mask = torch.arange(scores.size(1), device=scores.device) < words.sum(1, keepdim=True)
        word_of_token = (words.cumsum(1) - 1).clamp(min=0)
        loss = None
        if labels is not None:
            tags = take_positions(labels, _positions(words))
            labelled = mask & (tags != IGNORE)
            count = torch.as_tensor(labelled.sum() if num_items_in_batch is None else num_items_in_batch)
            loss = -self._labelled_crf()(scores, tags, labelled) / count.clamp(min=1)
            if self.training:
                return TokenClassifierOutput(loss=loss, logits=take_positions(scores, word_of_token))
        logits = take_positions(self._decoded_logits(scores, mask), word_of_token)
        return TokenClassifierOutput(loss=loss, logits=self._spread_over_tokens(logits, words, in_word))

    def _labelled_crf(self) -> CRF:
        # Read at each call, since training scripts commonly name the labels after building the model.
        self.crf.labels = self.config.label_names if self.config.constrain_tags else None
        return self.crf

    def _decoded_logits(self, scores: Tensor, mask: Tensor) -> Tensor:
        crf = self._labelled_crf()
        logits = crf.marginals(scores, mask).clamp(min=1e-30).log()
        rows = logits[mask]
        best = torch.tensor([tag for path in crf.decode(scores, mask) for tag in path], device=rows.device)
        logits[mask] = rows.scatter(1, best[:, None], rows.amax(1, keepdim=True) + 1e-4)
        return logits

    def _spread_over_tokens(self, logits: Tensor, words: Tensor, in_word: Tensor) -> Tensor:
        """Make a word's later tokens continue its entity, and leave the tokens of no word outside."""
        names = self.config.label_names
        inside = [names.index(f"I{name[1:]}") if f"I{name[1:]}" in names else at for at, name in enumerate(names)]
        best = logits.argmax(2, keepdim=True)
        continued = torch.tensor(inside, device=logits.device)[best]
        swapped = logits.scatter(2, best, logits.gather(2, continued)).scatter(2, continued, logits.gather(2, best))
        if OUTSIDE in names:
            # Punctuation inside an entity ("Apple, Inc") stays in it: the next word's tag is then the same I- tag.
            next_word = (words.flip(1).cumsum(1) - 1).clamp(min=0)
            following = take_positions(best.flip(1), _positions(words.flip(1)).gather(1, next_word)).flip(1)
            between = (words.cumsum(1) > 0) & (words.flip(1).cumsum(1).flip(1) > 0) & (following == continued)[..., 0]
            outside = torch.full_like(logits[0, 0], -69.0)
            outside[names.index(OUTSIDE)] = 0
            swapped = torch.where((in_word | between)[..., None], swapped, outside)
        return torch.where(words[..., None], logits, swapped)


def _positions(words: Tensor) -> Tensor:
    """(batch, most words in a row): the token index of each word, then of other tokens as padding."""
    length = words.size(1)
    order = (torch.arange(length, device=words.device) + length * ~words).argsort(1)
    return order[:, : words.sum(1).max()]
