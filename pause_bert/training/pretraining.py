"""Pre-train an encoder on masked words and pauses."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch
from transformers import set_seed

from pause_bert.errors import InputError
from pause_bert.models.configuration_pause_bert import PUBLISHED_BINS_MS
from pause_bert.models.crf import IGNORE
from pause_bert.models.encoding import Example
from pause_bert.registration import PauseBertConfig, PauseBertForPreTraining
from pause_bert.training.arguments import CorpusArguments, PreTrainingOptions, RunArguments
from pause_bert.training.collators import PreTrainingCollator
from pause_bert.training.examples import ExampleMaker
from pause_bert.training.run import (
    Run,
    Scores,
    evaluating,
    example_stream,
    load_model,
    make_trainer,
    set_encoder_dropout,
)
from pause_bert.training.sources import find_source, training_source
from pause_bert.training.stream import data_seed
from pause_bert.training.survey import Survey, survey
from pause_bert.training.vocabulary import learn_tokenizer


def pretrain(options: PreTrainingOptions, corpus: CorpusArguments, arguments: RunArguments) -> dict[str, Scores]:
    """Run pre-training into `arguments.output_dir`, and return the losses on the validation and test rows."""
    run = Run(options, corpus, arguments)
    source = training_source(corpus, data_seed(arguments))
    counts = survey(source, count_words=options.model_name_or_path is None)
    if options.pause_objective != "none" and not any(counts.pause_counts):
        raise InputError("the training rows have no pause above 0; use timed words, or --pause_objective none")
    set_seed(arguments.seed)
    model, tokenizer = _build(options, counts)
    if arguments.learning_rate is None:  # wider encoders need smaller steps: 8e-4 at width 128, 1.3e-4 at 768
        arguments.learning_rate = 0.1 / model.config.hidden_size
    set_encoder_dropout(model, options.encoder_dropout)
    maker = ExampleMaker(tokenizer, model)
    held_out = {split: list(maker(rows)) for split in ("validation", "test") if (rows := find_source(corpus, split))}
    collator = PreTrainingCollator(
        tokenizer,
        float(options.mask_probability or 0),
        options.max_masked_words,
        str(options.pause_targets),
        options.shuffle_pauses,
    )

    def score(split: str = "validation") -> Scores:
        return held_out_losses(model, collator, held_out[split], arguments.per_device_eval_batch_size)

    stream = example_stream(source, maker, arguments)
    trainer = make_trainer(model, tokenizer, arguments, stream, collator, "validation" in held_out)
    trainer.score = score
    run.train(trainer, f"pre-training ({options.pause_objective}{', shuffled' * options.shuffle_pauses})", counts)
    scores = {split: score(split) for split in held_out}
    run.finish(trainer, scores)
    return scores


def _build(options: PreTrainingOptions, counts: Survey) -> tuple[Any, Any]:
    """The model and its tokenizer, from the checkpoint or from scratch."""
    settings = {
        "pause_objective": options.pause_objective,
        "pause_weight": options.pause_weight,
        "pause_bins_ms": counts.tertiles() if options.pause_bins == "tertiles" else list(PUBLISHED_BINS_MS),
        "predict_pause_before": options.predict_pause_before,
        "predict_duration": options.predict_duration,
        "window_tokens": options.max_seq_length,
    }
    if options.model_name_or_path is not None:
        # A checkpoint's pause head may be for another objective.
        return load_model(PauseBertForPreTraining, options, ignore_mismatched_sizes=True, **settings)
    normalization = options.text_normalization or "spoken"
    tokenizer = learn_tokenizer(counts.word_counts, str(options.vocabulary), options.vocab_size or 0, normalization)
    config = PauseBertConfig(
        vocab_size=len(tokenizer),
        hidden_size=options.hidden_size,
        intermediate_size=4 * options.hidden_size,
        num_attention_heads=max(1, options.hidden_size // 64),
        num_hidden_layers=options.num_hidden_layers,
        text_normalization=normalization,
        language=options.language,
        **settings,
    )
    return PauseBertForPreTraining(config), tokenizer


@torch.no_grad()
def held_out_losses(model: Any, collator: PreTrainingCollator, examples: Sequence[Example], batch_size: int) -> Scores:
    """Each loss for each masked token. The same words are masked every time."""
    order = sorted(range(len(examples)), key=lambda index: len(examples[index]["input_ids"]))
    seeded = [{**examples[index], "seeds": index} for index in order]
    totals: Counter[str] = Counter()
    masked = 0
    with evaluating(model):
        for start in range(0, len(seeded), batch_size):
            batch = {
                name: values.to(model.device) for name, values in collator(seeded[start : start + batch_size]).items()
            }
            output = model(**batch, num_items_in_batch=1, all_logits=False)
            totals.update({name: output[name].item() for name in ("loss", "mlm_loss", "pause_loss")})
            masked += int((batch["labels"] != IGNORE).sum())
    return {name: total / masked for name, total in totals.items()}
