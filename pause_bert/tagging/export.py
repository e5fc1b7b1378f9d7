"""Write a neural tagger as ONNX."""

import json
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import torch

from pause_bert.errors import InputError, missing_extra
from pause_bert.files import new_folder
from pause_bert.models.encoding import pad, word_features
from pause_bert.models.formats import FORMAT_VERSION
from pause_bert.models.networks import WordScorer, torch_tagger
from pause_bert.models.word_tagger import WordTagger
from pause_bert.models.words import Word
from pause_bert.tagging.loading import ONNX_MODEL_TYPE, explaining_failure, load_model, read_config
from pause_bert.tagging.onnx_tagger import load_onnx_tagger

_PROBE = "we met Ouagadougou's mayor on the first of May".split()  # noqa: SIM905


def export(
    model: str | Path, folder: str | Path, *, revision: str | None = None, trust_remote_code: bool = False
) -> None:
    """Write `model`, ours or a stock one, into a new folder that `load_tagger` runs without torch."""
    if not find_spec("onnx"):
        raise missing_extra("exporting", "onnx")
    name = str(model)
    config = read_config(name, revision)
    with new_folder(folder) as scratch:
        with explaining_failure(name):
            network, tokenizer = load_model(name, revision, trust_remote_code, config)
        original = torch_tagger(network, tokenizer, bfloat16=False)
        _write_graph(WordScorer(network).eval(), _probe_batch(original, [7, 3]), scratch / "model.onnx")
        tokenizer.backend_tokenizer.save(str(scratch / "tokenizer.json"))
        (scratch / "config.json").write_text(json.dumps(_config(network, original), indent=2), encoding="utf-8")
        # Tracing can fix a size or a branch into the graph without saying so. Other shapes would show it.
        exported = load_onnx_tagger(scratch)
        for lengths in ([1], [2, 9, 5], [original.settings.window_tokens]):
            batch = _probe_batch(original, lengths)
            if not np.allclose(exported.network(batch), original.network(batch), atol=1e-2):
                raise InputError(f"{name}: its ONNX graph gives other scores than the model; tag with the model itself")


def _probe_batch(tagger: WordTagger, lengths: Sequence[int]) -> dict[str, np.ndarray]:
    """A batch of sequences with these numbers of one-token words, as far as a window holds them."""
    settings, examples = tagger.settings, []
    for length in lengths:
        words = [
            Word(_PROBE[at % len(_PROBE)], at, at + 0.4, 0.9, pause_ms=30.0 * at or None, syllables=("ba", str(at)))
            for at in range(min(length, settings.window_tokens - tagger.encoder.special_count))
        ]
        tokens = [ids[: 1 if length > 10 else 2] for ids in tagger.encoder.tokenize([word.text for word in words])]
        examples.append(tagger.encoder.example(tokens, word_features(words, settings.inputs)))
    return pad(examples, settings.pad_token_id)


def _write_graph(scorer: WordScorer, batch: dict[str, np.ndarray], path: Path) -> None:
    axes = {name: {0: "batch", 1: "tokens"} for name in batch} | {"scores": {0: "words"}}
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        # The tracing exporter, since torch.export unrolls an LSTM to one length.
        torch.onnx.export(
            scorer,
            ({name: torch.from_numpy(values) for name, values in batch.items()}, {}),
            path,
            dynamo=False,
            input_names=list(batch),
            output_names=["scores"],
            dynamic_axes=axes,
            opset_version=18,
        )


def _config(model: Any, tagger: WordTagger) -> dict[str, Any]:
    settings, config = tagger.settings, model.config.to_dict()
    kept = ["id2label", "constrain_tags", "training_runs", "max_position_embeddings"]
    kept += [f"use_{name}" for name in settings.inputs]
    crf = None
    if tagger.chain is not None:
        scores = model.crf.start_transitions, model.crf.transitions, model.crf.end_transitions
        crf = {name: part.tolist() for name, part in zip(tagger.chain._fields, scores, strict=True)}
    return {name: config[name] for name in kept if name in config} | {
        "model_type": ONNX_MODEL_TYPE,
        "format_version": FORMAT_VERSION,
        "text_normalization": settings.normalization,
        "window_tokens": settings.window_tokens,
        "pad_token_id": settings.pad_token_id,
        "language": settings.language,
        "crf": crf,
    }
