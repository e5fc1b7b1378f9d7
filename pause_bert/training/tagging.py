"""Train the tagger, score it and write its predictions."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson
import torch
from transformers import set_seed

from pause_bert.corpus import Row
from pause_bert.errors import InputError
from pause_bert.files import new_file
from pause_bert.models.encoder_cache import EncoderCache
from pause_bert.models.encoding import OPTIONAL_INPUTS, Example, batches_by_length
from pause_bert.models.entities import Tagger
from pause_bert.models.networks import for_inference, torch_tagger
from pause_bert.models.tags import bio_labels
from pause_bert.registration import BertLstmCrfForTokenClassification
from pause_bert.scoring.metric import EntityMetric
from pause_bert.tagging import load_tagger
from pause_bert.tagging.loading import read_config
from pause_bert.tagging.rows import predict_rows
from pause_bert.training.arguments import CorpusArguments, RunArguments, TaggerOptions
from pause_bert.training.collators import TaggingCollator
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
from pause_bert.training.sources import Source, find_source, training_source
from pause_bert.training.stream import Epochs, data_seed
from pause_bert.training.survey import survey

_MIN_WINDOW_TOKENS = 32
_CACHE_BATCH_TOKENS = 1024
Predictions = list[list[str]]


def train_tagger(options: TaggerOptions, corpus: CorpusArguments, arguments: RunArguments) -> dict[str, Scores]:
    """Train into `arguments.output_dir`, and return the scores on the validation and test rows."""
    run = Run(options, corpus, arguments)
    source = replace(training_source(corpus, data_seed(arguments)), labelled=True)
    counts = survey(source)
    model, tokenizer = new_tagger(options, counts.types, arguments.seed)
    language = (model.config.language or "en") if model.config.use_syllables else None
    held_out = held_out_rows(corpus, language)
    trainer = tagger_trainer(
        model, tokenizer, replace(source, syllable_language=language), options, arguments, held_out
    )
    run.train(trainer, "tagger", counts)
    model.encoder_cache = None
    scores, files = _report(torch_tagger(model.eval(), tokenizer, bfloat16=False), held_out)
    run.finish(trainer, scores, files)
    return scores


def evaluate_tagger(options: TaggerOptions, corpus: CorpusArguments, arguments: RunArguments) -> dict[str, Scores]:
    """Score a trained tagger, and write its results and predictions if there is an output folder."""
    tagger = load_tagger(options.model_name_or_path, revision=options.revision, device=str(arguments.device))
    held_out = held_out_rows(corpus, (tagger.language or "en") if tagger.uses_syllables else None)
    if not held_out:
        raise InputError("there are no rows to train on or to score; pass --train_file or --test_file")
    scores, files = _report(tagger, held_out)
    files["all_results.json"] = json.dumps(scores, indent=2).encode()
    for name, content in files.items() if arguments.should_save else ():
        path = Path(arguments.output_dir, name)
        if path.exists() and not arguments.overwrite_output_dir:
            raise InputError(f"{path}: already exists; choose another --output_dir or pass --overwrite_output_dir")
        with new_file(path, overwrite=True, inputs=corpus.test_file or ()) as scratch:
            scratch.write_bytes(content)
    return scores


def new_tagger(options: TaggerOptions, types: set[str], seed: int) -> tuple[Any, Any]:
    """A tagger for these entity types on the checkpoint. A trained tagger keeps its head if it has the same types."""
    if options.model_name_or_path is None:
        raise InputError("the tagger needs an encoder; pass --model_name_or_path")
    if not types:
        raise InputError("the training rows have no entity in 'ner_tags'; train on labelled rows")
    labels = dict(enumerate(bio_labels(types)))
    earlier = read_config(options.model_name_or_path, options.revision).get("id2label", {})
    set_seed(seed)
    own = ("lstm_size", "tagger_dropout", "constrain_tags", *(f"use_{name}" for name in OPTIONAL_INPUTS))
    model, tokenizer = load_model(
        BertLstmCrfForTokenClassification,
        options,
        id2label=labels,
        label2id={label: index for index, label in labels.items()},
        freeze_encoder=not options.fine_tune_encoder,
        window_tokens=options.max_seq_length,
        ignore_mismatched_sizes=True,
        **{name: getattr(options, name) for name in own},
    )
    if list(earlier.values()) != list(labels.values()):  # as many labels as before would load, and mean other things
        model.tagger_head.emission.reset_parameters()
        model.crf.reset_parameters()
    set_encoder_dropout(model, options.encoder_dropout)
    return model, tokenizer


def tagger_trainer(
    model: Any,
    tokenizer: Any,
    source: Source,
    options: TaggerOptions,
    arguments: RunArguments,
    held_out: dict[str, list[Row]],
) -> Any:
    """A Trainer for the tagger. A frozen encoder reads each sequence once."""
    stream, collator = example_stream(source, ExampleMaker(tokenizer, model), arguments), TaggingCollator(tokenizer)
    trainer = make_trainer(model, tokenizer, arguments, stream, collator, "validation" in held_out)
    if isinstance(stream, Epochs):
        # The LSTM has seen nothing longer than this, so tagging reads nothing longer either.
        longest = max(len(example["input_ids"]) for example in stream.examples)
        model.config.window_tokens = min(max(longest, _MIN_WINDOW_TOKENS), options.max_seq_length)
        if model.config.freeze_encoder:
            model.encoder_cache = model.encoder_cache or EncoderCache()
            _fill_cache(for_inference(model), collator, stream.examples)
    trainer.score = lambda: score_model(model, tokenizer, held_out["validation"])
    if options.fine_tune_encoder:
        trainer.encoder_learning_rate = options.encoder_learning_rate or 0.075 / model.config.hidden_size
    return trainer


@torch.no_grad()
def _fill_cache(model: Any, collator: TaggingCollator, examples: Sequence[Example]) -> None:
    """Encode in one fixed order, so that a resumed run sees the very same numbers."""
    for indices in batches_by_length([len(example["input_ids"]) for example in examples], _CACHE_BATCH_TOKENS):
        if not model.encoder_cache.is_full:
            batch = {name: values.to(model.device) for name, values in collator([examples[i] for i in indices]).items()}
            model.word_states(batch["input_ids"], batch["attention_mask"].bool(), batch["word_mask"])


def held_out_rows(corpus: CorpusArguments, syllable_language: str | None) -> dict[str, list[Row]]:
    """The validation rows, which need labels, and the test rows, which need them all or none."""
    held_out = {}
    for split in ("validation", "test"):
        if source := find_source(corpus, split):
            labelled = split == "validation" or any(row["ner_tags"] for row in source)
            held_out[split] = list(replace(source, labelled=labelled, syllable_language=syllable_language))
    return held_out


def score_model(model: Any, tokenizer: Any, rows: Sequence[Row]) -> Scores:
    """The model's scores on labelled rows, as it is now."""
    with evaluating(model):
        return score_rows(rows, predict_rows(torch_tagger(model, tokenizer, bfloat16=False), rows))


def score_rows(rows: Sequence[Row], predictions: Predictions) -> Scores:
    """Error rates, precision, recall and F1: overall, by type and by domain."""
    references, domains = [row["ner_tags"] or [] for row in rows], [row["domain"] for row in rows]
    scores: Scores = EntityMetric().compute(predictions=predictions, references=references, domains=domains)
    return scores


def _report(tagger: Tagger, held_out: dict[str, list[Row]]) -> tuple[dict[str, Scores], dict[str, bytes]]:
    """The scores of each labelled split, and the test rows with their predicted tags."""
    scores, files = {}, {}
    for split, rows in held_out.items():
        predictions = predict_rows(tagger, rows)
        if any(row["ner_tags"] for row in rows):
            scores[split] = score_rows(rows, predictions)
        if split == "test":
            lines = (row | {"predicted_tags": tags} for row, tags in zip(rows, predictions, strict=True))
            files["predictions.jsonl"] = b"".join(
                orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE) for line in lines
            )
    return scores, files
