"""Run what `pause-bert export` wrote, with ONNX Runtime and no torch."""

import json
import os
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from pause_bert.errors import missing_extra
from pause_bert.models.lattice import Chain
from pause_bert.models.word_tagger import TaggerSettings, WordTagger

try:
    import onnxruntime
except ImportError:
    raise missing_extra("an ONNX model", "onnx") from None


def load_onnx_tagger(folder: Path) -> WordTagger:
    """The tagger in an exported folder. It runs on the CPU, on as many threads as `OMP_NUM_THREADS` says, if set."""
    config = json.loads((folder / "config.json").read_bytes())
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", "0"))
    session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
    names = [graph_input.name for graph_input in session.get_inputs()]

    def network(batch: dict[str, np.ndarray]) -> np.ndarray:
        return session.run(None, {name: batch[name] for name in names})[0]

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    settings, chain = TaggerSettings.from_config(config, tokenizer), None
    if config["crf"] is not None:
        chain = Chain(*(np.array(config["crf"][name]) for name in Chain._fields))
        chain = chain.forbid_illegal(settings.labels) if config["constrain_tags"] else chain
    return WordTagger(network, tokenizer, settings, chain)
