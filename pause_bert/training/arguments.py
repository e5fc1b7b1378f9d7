"""The flags of the two training commands."""

from dataclasses import dataclass, field
from typing import Any

import torch
from transformers import TrainingArguments

from pause_bert.errors import InputError
from pause_bert.models.configuration_pause_bert import PAUSE_OBJECTIVES
from pause_bert.models.normalization import NORMALIZATIONS

_SWITCH: dict[str, Any] = {"nargs": "?", "const": True}  # alone, the flag means true


def flag(default: Any, help: str, **metadata: Any) -> Any:
    """A dataclass field that `HfArgumentParser` turns into a flag."""
    return field(default=default, metadata={"help": help, **metadata})


@dataclass
class CorpusArguments:
    """Where the rows come from."""

    dataset_name: str | None = flag(None, "A Hub dataset, a saved dataset, or a folder of train/validation/test files.")
    dataset_config_name: str | None = flag(None, "The Hub dataset's configuration.")
    train_file: list[str] | None = flag(None, "JSON Lines or Parquet: files, folders or patterns.")
    validation_file: list[str] | None = flag(None, "The same, for validation.")
    test_file: list[str] | None = flag(None, "The same, for the final scores and predictions.")
    streaming: bool = flag(False, "Read rows as they are needed, in constant memory. Needs --max_steps.")
    train_fraction: float = flag(1.0, "Train on this share of the rows, drawn by --data_seed.")
    data_name: str | None = flag(None, "What the model card calls the training data.")


@dataclass
class ModelArguments:
    """What both models take."""

    model_name_or_path: str | None = flag(None, "The checkpoint to start from.")
    revision: str | None = flag(None, "Its tag, branch or commit on the Hub.", aliases=["--model_revision"])
    max_seq_length: int = flag(128, "Rows with more tokens than this are split.")
    text_normalization: str | None = flag(
        None, "How words are rewritten. Default: the checkpoint's, else spoken.", choices=list(NORMALIZATIONS)
    )
    language: str | None = flag(None, "The corpus's language, such as en. Tagging warns about files in another.")
    encoder_dropout: float = flag(0.0, "Dropout inside the encoder while it is trained.")


@dataclass
class PreTrainingOptions(ModelArguments):
    """The objective and, without a checkpoint, the model. None means the default, or the published setting."""

    pause_objective: str | None = flag(None, "Default: hbc.", choices=list(PAUSE_OBJECTIVES))
    published: bool = flag(False, "Use exactly the settings of Dendukuri et al. (2021).")
    pause_weight: float | None = flag(None, "λ in L_MLM + λ·L_pause. Default: 0.3.")
    pause_bins: str | None = flag(
        None, "60 and 310 ms (default), or the corpus's tertiles.", choices=["fixed", "tertiles"]
    )
    pause_targets: str | None = flag(None, "Whose pause is predicted. Default: all.", choices=["all", "masked"])
    predict_pause_before: bool = flag(False, "Also predict the pause before each word.")
    predict_duration: bool = flag(False, "Also predict each word's duration and the speech rate.")
    shuffle_pauses: bool = flag(False, "A control: shuffle the timing among each row's words.")
    mask_probability: float | None = flag(None, "The share of words that are masked. Default: 0.15.")
    max_masked_words: int | None = flag(None, "The most masked words in a row. Default: no limit.")
    vocabulary: str | None = flag(
        None, "From scratch: the kind to learn. Default: wordpiece.", choices=["wordpiece", "words"]
    )
    vocab_size: int | None = flag(None, "From scratch: at most this many entries. Default: 30,000.")
    hidden_size: int = flag(256, "From scratch: the encoder's width, with a head for each 64.")
    num_hidden_layers: int = flag(4, "From scratch: the encoder's depth.")

    def __post_init__(self) -> None:
        scratch = self.model_name_or_path is None
        if not scratch and (self.vocabulary or self.vocab_size):
            raise InputError("a checkpoint keeps its vocabulary; drop --vocabulary and --vocab_size, or the checkpoint")
        settings = _PUBLISHED if self.published else _DEFAULTS
        for name, value in settings.items():
            if getattr(self, name) is None:
                setattr(self, name, value)
            elif self.published and getattr(self, name) != value:
                raise InputError(f"--published sets --{name} to {value}; drop one of the two flags")
        self.pause_objective = self.pause_objective or "hbc"
        if self.published and self.pause_objective not in ("none", "hbc", "nlr"):
            raise InputError("--published takes --pause_objective none, hbc or nlr")


_DEFAULTS = {
    "pause_weight": 0.3,
    "pause_bins": "fixed",
    "pause_targets": "all",
    "mask_probability": 0.15,
    "vocabulary": "wordpiece",
    "vocab_size": 30_000,
}
_PUBLISHED = _DEFAULTS | {
    "pause_weight": 1.0,
    "pause_targets": "masked",
    "max_masked_words": 3,
    "predict_pause_before": False,
    "predict_duration": False,
    "vocabulary": "words",
    "vocab_size": 100_000,
}


@dataclass
class TaggerOptions(ModelArguments):
    """The tagger. None means the checkpoint's setting, or the default for a new tagger."""

    tagger: str = flag("neural", "feature-crf has flags of its own; add --help.", choices=["neural", "feature-crf"])
    fine_tune_encoder: bool = flag(False, "Train the encoder too. By default it is frozen.")
    encoder_learning_rate: float | None = flag(None, "With --fine_tune_encoder. Default: 0.075 / encoder width.")
    lstm_size: int | None = flag(None, "Hidden size of each LSTM direction. Default: 128.")
    tagger_dropout: float | None = flag(None, "Dropout before and after the LSTM. Default: 0.1.")
    constrain_tags: bool | None = flag(None, "Forbid illegal BIO moves. Default: true.", **_SWITCH)
    use_timing: bool | None = flag(None, "Read pauses, durations and confidences where known.", **_SWITCH)
    use_case: bool | None = flag(None, "Read capitals and punctuation, where the recogniser writes them.", **_SWITCH)
    use_syllables: bool | None = flag(None, "Read syllables; rows without any get them by pronunciation.", **_SWITCH)


@dataclass
class RunArguments(TrainingArguments):
    """All of `TrainingArguments`, with defaults that suit these models."""

    overwrite_output_dir: bool = flag(False, "Replace the run that is in --output_dir.")
    hub_tag: str | None = flag(None, "With --push_to_hub: a new tag for this version, such as v1.0.")
    per_device_train_batch_size: int = flag(32, "Sequences a step on each device.")
    per_device_eval_batch_size: int = flag(32, "Sequences in a batch when scoring an encoder.")
    bf16: bool | None = flag(
        None, "Default: on when an encoder of width 256 or more is trained on a CPU with bfloat16.", **_SWITCH
    )
    warmup_steps: float = flag(0.05, "Steps of warm-up, or their share if under 1.")
    save_total_limit: int | None = flag(2, "How many checkpoints to keep.")

    def __post_init__(self) -> None:
        if self.label_smoothing_factor:
            raise InputError("--label_smoothing_factor would bypass the CRF and pause losses; leave it out")
        # Without this, several processes on a machine with no accelerator would each train alone.
        self.use_cpu: bool = self.use_cpu or not torch.accelerator.is_available()
        self.dataloader_pin_memory: bool = self.dataloader_pin_memory and not self.use_cpu
        self.remove_unused_columns = False
        self.ddp_find_unused_parameters: bool = bool(self.ddp_find_unused_parameters)
        super().__post_init__()
        self.accelerator_config.dispatch_batches = False  # each process pads its own share of the stream

    def decisive(self) -> dict[str, Any]:
        """The settings that decide what is learned. Work is resumed or reused only if they are the same."""
        names = ["learning_rate", "lr_scheduler_type", "warmup_steps", "num_train_epochs", "max_steps", "optim"]
        names += ("weight_decay", "adam_beta1", "adam_beta2", "max_grad_norm", "bf16", "fp16", "seed", "data_seed")
        batch = self.train_batch_size * self.world_size * self.gradient_accumulation_steps
        return {name: getattr(self, name) for name in names} | {"total batch size": batch}


@dataclass
class PreTrainingRun(RunArguments):
    """`TrainingArguments` for pre-training."""

    learning_rate: float | None = flag(None, "The peak learning rate. Default: 0.1 / the encoder's width.")


@dataclass
class TaggerRun(RunArguments):
    """`TrainingArguments` for the tagger."""

    learning_rate: float = flag(5e-3, "The peak learning rate of the LSTM and the CRF.")
    num_train_epochs: float = flag(10.0, "Passes over the training rows.")
    metric_for_best_model: str | None = flag("f1", "What --load_best_model_at_end compares.")
