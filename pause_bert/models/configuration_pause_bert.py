"""The configuration of both models."""

from collections.abc import Sequence
from typing import Any, ClassVar

from transformers import AutoConfig, BertConfig, PreTrainedConfig

from .formats import FORMAT_VERSION, check_format_version
from .normalization import NORMALIZATIONS

PAUSE_OBJECTIVES = ("none", "hbc", "nlr", "log")
PUBLISHED_BINS_MS = (60.0, 310.0)
_MODELING = "modeling_pause_bert"
_REMOTE_CODE = {
    "auto_map": {
        "AutoConfig": "configuration_pause_bert.PauseBertConfig",
        "AutoModel": f"{_MODELING}.PauseBertModel",
        "AutoModelForPreTraining": f"{_MODELING}.PauseBertForPreTraining",
        "AutoModelForMaskedLM": f"{_MODELING}.PauseBertForPreTraining",
        "AutoModelForTokenClassification": f"{_MODELING}.BertLstmCrfForTokenClassification",
    },
    "custom_pipelines": {
        "spoken-ner": {"impl": "pipeline_spoken_ner.SpokenNerPipeline", "pt": ["AutoModelForTokenClassification"]}
    },
}


class PauseBertConfig(BertConfig):
    """BERT's settings, with those of pause pre-training and of the tagger.

    Args:
        pause_objective: none, hbc (is there a pause, and of which bin), nlr (regression on pause / 10 s) or
            log (regression on the logarithm).
        pause_weight: λ in `L_MLM + λ · L_pause`.
        pause_bins_ms: a pause under the first is short, and one over the second is long.
        predict_pause_before: also predict the pause before each word.
        predict_duration: also predict each word's duration and the speech rate around it.
        encoder_config: the tagger's encoder, if it is not the BERT that this config describes.
        freeze_encoder: keep the tagger's encoder fixed, with its dropout off.
        lstm_size: hidden size of each direction of the tagger's LSTM.
        tagger_dropout: dropout before and after the LSTM.
        constrain_tags: forbid illegal BIO moves.
        use_timing: the tagger also reads pauses, durations and confidences, where they are known.
        use_syllables: the tagger also reads each word's syllables, where they are known.
        use_case: the tagger also reads capitals and punctuation, which the encoder may not see.
        window_tokens: the longest sequence that the tagger reads at once.
        text_normalization: how words are rewritten first: spoken, cased or none.
        language: the language of the training text, as an ISO 639-1 code.
        training_runs: what each training run used and scored, oldest first; the model card is made from it.
    """

    model_type = "pause-bert"
    keys_to_ignore_at_inference: ClassVar[list[str]] = ["mlm_loss", "pause_loss", "pause_parts", "pause_logits"]

    format_version: int = FORMAT_VERSION
    pause_objective: str = "hbc"
    pause_weight: float = 1.0
    pause_bins_ms: Sequence[float] = PUBLISHED_BINS_MS
    predict_pause_before: bool = False
    predict_duration: bool = False
    encoder_config: PreTrainedConfig | dict | None = None
    freeze_encoder: bool = True
    lstm_size: int = 128
    tagger_dropout: float = 0.1
    constrain_tags: bool = True
    use_timing: bool = False
    use_syllables: bool = False
    use_case: bool = False
    window_tokens: int = 128
    text_normalization: str = "spoken"
    language: str | None = None
    training_runs: Sequence[dict] = ()

    def __post_init__(self, **kwargs: Any) -> None:
        check_format_version(self.format_version)
        self.pause_bins_ms, self.training_runs = list(self.pause_bins_ms), list(self.training_runs)
        if isinstance(self.encoder_config, dict):
            self.encoder_config = AutoConfig.for_model(**self.encoder_config)
        if not type(self).__module__.startswith("transformers_modules."):
            # With this key set, `pipeline` insists on remote code even though the installed task would do.
            kwargs.pop("custom_pipelines", None)
        super().__post_init__(**kwargs)
        self.check()

    def check(self) -> None:
        """Raise ValueError for a setting that has no meaning."""
        for name, choices in (("pause_objective", PAUSE_OBJECTIVES), ("text_normalization", NORMALIZATIONS)):
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} is {getattr(self, name)!r}; choose from {', '.join(choices)}")
        if len(self.pause_bins_ms) != 2 or not 0 < self.pause_bins_ms[0] <= self.pause_bins_ms[1]:
            raise ValueError(f"pause_bins_ms is {self.pause_bins_ms}; give two rising, positive numbers")

    @classmethod
    def from_encoder_config(cls, encoder: PreTrainedConfig) -> "PauseBertConfig":
        """A config around any encoder's. BERT's settings are taken over; another encoder's are nested."""
        if encoder.model_type == "bert":
            own = BertConfig().to_dict().keys() - PreTrainedConfig().to_dict().keys()
            return cls(**{name: getattr(encoder, name) for name in own}, pause_objective="none")
        mirrored = ("vocab_size", "hidden_size", "num_hidden_layers", "max_position_embeddings", "pad_token_id")
        settings = {name: getattr(encoder, name) for name in mirrored if hasattr(encoder, name)}
        return cls(**settings, encoder_config=encoder, pause_objective="none")

    @property
    def label_names(self) -> list[str]:
        """The labels in the order of their ids."""
        return [label for _, label in sorted((int(index), label) for index, label in self.id2label.items())]

    def to_dict(self) -> dict[str, Any]:
        """The saved form, which names all the remote code and no local path."""
        saved = super().to_dict() | _REMOTE_CODE
        (saved["encoder_config"] or {}).pop("_name_or_path", None)
        return saved
