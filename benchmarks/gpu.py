"""The CRF, tagging and pre-training on a CUDA device, beside their peers, in one process."""

import argparse
import json
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from transformers import pipeline

from benchmarks import speed_crf, streaming
from benchmarks.measure import median_seconds
from pause_bert import load_tagger, read_rows
from pause_bert.cli import main as pause_bert
from pause_bert.corpus import write_rows
from pause_bert.models.inputs import as_transcript


def crf() -> None:
    for name, decode in (("CRF loss and gradient", False), ("CRF decoding", True)):
        with torch.device("cuda"):
            peer, ours = (speed_crf.run(side, decode) for side in (False, True))
        torch.testing.assert_close(ours[1], peer[1], rtol=1e-4, atol=0)
        _print(name, peer[0], ours[0])


def tagging(corpus: Path, model: str) -> None:
    calls = groupby(read_rows(corpus, "validation"), lambda row: row["recording"])
    texts = [" ".join(word for row in rows for word in row["words"]) for _, rows in calls]
    stock = pipeline("token-classification", model, aggregation_strategy="first", stride=24, batch_size=64)
    stock.tokenizer.model_max_length = stock.model.config.window_tokens
    tagger = load_tagger(model)
    peer = median_seconds(lambda: [stock(text) for text in texts], 1)
    ours = median_seconds(lambda: [tagger.tag(as_transcript(text)) for text in texts], 1)
    _print(f"Tagging {sum(len(text.split()) for text in texts):,} words, model loaded", peer, ours)


def pretraining() -> None:
    """Utterances a second for an encoder of BERT-base's size, on synthetic six-word rows."""
    with TemporaryDirectory() as folder:
        write_rows(streaming.utterances(0), Path(folder, "train.parquet"))
        flags = "--streaming --hidden_size 768 --num_hidden_layers 12 --bf16 --per_device_train_batch_size 1024"
        flags += f" --max_steps 100 --save_strategy no --train_file {folder}/train.parquet --output_dir {folder}/run"
        pause_bert(["pretrain", *flags.split()])
        log = json.loads(Path(folder, "run", "all_results.json").read_bytes())["log"]
    print(f"Pre-training: {log[-1]['train_samples_per_second']:,.0f} utterances a second")


def _print(name: str, peer: float, ours: float) -> None:
    print(f"{name}: peer {1000 * peer:.3g} ms, ours {1000 * ours:.3g} ms, {peer / ours:.1f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the converted Kaldi output of Earnings-21")
    parser.add_argument("--model", required=True, help="a tagger made by benchmarks.stock_tagger")
    args = parser.parse_args()
    print(torch.cuda.get_device_name())
    crf()
    tagging(args.corpus, args.model)
    pretraining()


if __name__ == "__main__":
    main()
