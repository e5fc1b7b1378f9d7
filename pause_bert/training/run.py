"""What pre-training and tagger training share: the Trainer, and the steps from a model to a finished folder."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from accelerate.state import AcceleratorState
from torch import nn
from transformers import PrinterCallback, ProgressCallback, Trainer

from pause_bert.errors import InputError
from pause_bert.hub import check_destination, publish
from pause_bert.models.encoding import Example
from pause_bert.models.networks import suits_bfloat16
from pause_bert.scoring.entities import headline
from pause_bert.tagging.loading import explaining_failure, read_config
from pause_bert.training.arguments import CorpusArguments, ModelArguments, RunArguments
from pause_bert.training.examples import ExampleMaker
from pause_bert.training.run_folder import RunFolder
from pause_bert.training.sources import Source, public_name
from pause_bert.training.stream import Endless, Epochs
from pause_bert.training.survey import Survey

Scores = dict[str, Any]


class ScoredTrainer(Trainer):
    """The stock Trainer, but evaluation is a function of the whole model, and the encoder may have its own rate."""

    score: Callable[[], Scores]
    encoder_learning_rate: float | None = None

    def evaluate(self, *_: Any, **__: Any) -> dict[str, float]:
        metrics = {f"eval_{name}": value for name, value in headline(self.score()).items()}
        self.log(dict(metrics))
        self.control: Any = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def create_optimizer(self, *args: Any, **kwargs: Any) -> Any:
        is_new = self.optimizer is None
        optimizer = super().create_optimizer(*args, **kwargs)
        if is_new and self.encoder_learning_rate is not None:
            encoder = set(self.model.bert.parameters())
            for group in list(optimizer.param_groups):
                own = [parameter for parameter in group["params"] if parameter in encoder]
                group["params"] = [parameter for parameter in group["params"] if parameter not in encoder]
                optimizer.add_param_group(group | {"params": own, "lr": self.encoder_learning_rate})
        return optimizer

    def floating_point_ops(self, inputs: Any) -> int:
        return 0  # Trainer's estimate counts the parameters again at every step, and is wrong for a frozen encoder


def make_trainer(
    model: Any, tokenizer: Any, arguments: RunArguments, stream: Any, collator: Any, validates: bool
) -> Any:
    """A Trainer on `stream`. Set its `score` if it `validates`."""
    if not validates and (arguments.eval_strategy != "no" or arguments.eval_on_start):
        raise InputError("--eval_strategy needs validation rows; pass --validation_file")
    # Accelerate keeps its precision for the life of the process, and refuses a later run that wants another.
    if not arguments.accelerator_config.use_configured_state:
        AcceleratorState._reset_state()
    if arguments.bf16 is None and arguments.mixed_precision == "no" and arguments.use_cpu and suits_bfloat16(model):
        arguments.bf16 = any(parameter.requires_grad for parameter in model.bert.parameters())
        arguments.mixed_precision = "bf16" if arguments.bf16 else "no"
    if arguments.bf16 and arguments.use_cpu:  # the fused kernel's backward pass is slow in bfloat16
        model.bert.set_attn_implementation("eager")
    return ScoredTrainer(
        model, arguments, collator, stream, eval_dataset=[] if validates else None, processing_class=tokenizer
    )


def example_stream(source: Source, maker: ExampleMaker, arguments: RunArguments) -> Epochs | Endless:
    """The training examples: in memory, or read as they are needed."""
    if source.streaming:
        return Endless(partial(_read_shuffled, source, maker), arguments)
    examples = list(maker(source))
    if not examples:
        raise InputError("the training rows hold no words; check --train_file and --train_fraction")
    return Epochs(examples, arguments)


def _read_shuffled(source: Source, maker: ExampleMaker, seed: str) -> Iterator[Example]:
    return maker(source.shuffled(seed))


class Run:
    """One training run, from the check of its folder to its publication."""

    def __init__(self, options: ModelArguments, corpus: CorpusArguments, arguments: RunArguments) -> None:
        if corpus.streaming and arguments.max_steps <= 0:
            raise InputError("--streaming has no epochs; say how long to train with --max_steps")
        self.options, self.corpus, self.arguments = options, corpus, arguments
        self.folder = RunFolder(arguments, [options.model_name_or_path, corpus.dataset_name])
        # Trainer's own push would upload each checkpoint folder, training arguments and all.
        self.pushes, arguments.push_to_hub = arguments.push_to_hub, False
        self.repo_id = arguments.hub_model_id or self.folder.path.resolve().name
        if self.pushes and arguments.should_save:
            check_destination(self.repo_id, arguments.hub_tag, arguments.hub_token)

    def train(self, trainer: Any, stage: str, counts: Survey) -> None:
        """Train, from the folder's last whole checkpoint if it holds this run unfinished."""
        arguments, config = self.arguments, trainer.model.config
        settings = asdict(self.options) | asdict(self.corpus) | arguments.decisive()
        settings |= {"count of training words": counts.words}
        checkpoint = self.folder.begin(settings)
        if checkpoint and arguments.should_save:
            print(f"Resuming from {checkpoint}", file=sys.stderr)
        trainer.add_callback(self.folder)
        trainer.train(resume_from_checkpoint=checkpoint)
        base = self.options.model_name_or_path
        record = {"stage": stage, "base_model": None if base is None or Path(base).exists() else base}
        record |= {"data": public_name(self.corpus)}
        totals = {"rows": counts.rows, "words": counts.words, "steps": trainer.state.global_step}
        config.training_runs = [*config.training_runs, record | totals]

    def finish(self, trainer: Any, scores: Mapping[str, Scores], files: Mapping[str, bytes] | None = None) -> None:
        """Save the model with its scores, and publish it if asked to."""
        arguments = self.arguments
        trainer.model.config.training_runs[-1]["scores"] = {split: headline(values) for split, values in scores.items()}
        results = json.dumps({**scores, "log": trainer.state.log_history}, indent=2).encode()
        self.folder.finish(trainer, {"all_results.json": results, **(files or {})})
        if self.pushes and arguments.should_save:
            address = publish(
                self.folder.path,
                self.repo_id,
                tag=arguments.hub_tag,
                private=arguments.hub_private_repo,
                token=arguments.hub_token,
                revision=arguments.hub_revision,
            )
            print(f"Published {address}", file=sys.stderr)


def load_model(model_class: Any, options: ModelArguments, **settings: Any) -> tuple[Any, Any]:
    """The model and tokenizer of `--model_name_or_path`, with `settings` and the shared options in its config."""
    name = str(options.model_name_or_path)
    read_config(name, options.revision)
    settings |= {"language": options.language, "text_normalization": options.text_normalization}
    with explaining_failure(name):
        model = model_class.from_pretrained(
            name,
            revision=options.revision or "main",
            dtype="float32",
            **{key: value for key, value in settings.items() if value is not None},
        )
        if model.get_tokenizer() is None:
            raise ValueError("it has no tokenizer; save one beside the weights")
    return model, model.get_tokenizer()


def set_encoder_dropout(model: Any, rate: float) -> None:
    """Change the encoder's dropout for this run. The config keeps the checkpoint's, for whoever fine-tunes it next."""
    for module in model.bert.modules():
        if isinstance(module, nn.Dropout):
            module.p = rate


@contextmanager
def evaluating(model: Any) -> Iterator[None]:
    """Switch dropout off, then back to what it was."""
    was_training = model.training
    model.eval()
    yield
    model.train(was_training)


def silence(trainer: Any) -> None:
    """Make a Trainer print nothing."""
    for callback in (PrinterCallback, ProgressCallback):
        trainer.remove_callback(callback)
