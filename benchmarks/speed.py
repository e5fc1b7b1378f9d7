"""Each kind of work beside its peer, on the same inputs and threads. Exits with 1 if the answers disagree."""

import argparse
import json
import math
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import groupby, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import measure, speed_crf, speed_scoring, speed_tagging
from benchmarks.measure import PAUSE_BERT, Measured
from pause_bert.corpus import read_rows, write_rows

TINY, MINILM = "google/bert_uncased_L-2_H-128_A-2", "sentence-transformers/all-MiniLM-L6-v2"
BASE = "google-bert/bert-base-uncased"
# The work, the peer's measurement and ours, whether the answers agree, and in what sense.
Result = tuple[str, Measured, Measured, bool, str]


def both(name: str, work: Callable[..., Any], tolerance: float, *arguments: Any) -> Result:
    """Run `work` for the peer and for us. Its answers are lists of numbers."""
    peer, ours = (measure.function(work, side, *arguments) for side in (False, True))
    pairs = zip(peer.answer, ours.answer, strict=True)
    agree = all(math.isclose(one, other, rel_tol=tolerance) for one, other in pairs)
    return name, peer, ours, agree, f"within {tolerance:.2%}" if tolerance else "identical"


def crf(corpus: Path, scratch: Path) -> Iterator[Result]:
    yield both("CRF loss and gradient", speed_crf.run, 1e-4, False)
    yield both("CRF decoding", speed_crf.run, 0, True)


def tagging(corpus: Path, scratch: Path) -> Iterator[Result]:
    calls, rows = [], list(read_rows(corpus, "validation"))
    for name, own in groupby(rows, lambda row: row["recording"]):
        timed = (word for row in own for word in zip(row["words"], row["starts"], row["ends"], strict=True))
        calls.append(scratch / f"{name}.ctm")
        calls[-1].write_text("".join(f"{name} 1 {a:.2f} {b - a:.2f} {word}\n" for word, a, b in timed), "utf-8")
    measure.command(*PAUSE_BERT, "export", speed_tagging.MODEL, scratch / "onnx")
    models = {"": speed_tagging.MODEL, ", exported to ONNX": str(scratch / "onnx")}
    default, exported = (
        measure.command(*PAUSE_BERT, "tag", *calls, "--model", model, "--format", "jsonl") for model in models.values()
    )
    stock = partial(measure.command, sys.executable, speed_tagging.__file__)
    peer = stock("float32", *calls)
    runs = [("", peer, default), (", exported to ONNX", peer, exported)]
    if _has_bfloat16():
        runs.append((", peer in bfloat16", stock("bfloat16", *calls), default))
    title, exact = f"`tag`, {len(calls)} calls of {sum(len(row['words']) for row in rows):,} words", _spans(exported)
    for label, theirs, ours in runs:
        # The two cut their windows in different places, and this model's answer depends on the context that it sees.
        shared = 2 * len(_spans(theirs) & _spans(ours)) / (len(_spans(theirs)) + len(_spans(ours)))
        kept = len(_spans(ours) & exact) / len(exact)
        sense = f"{shared:.0%} of entities shared; {kept:.1%} of our float32 ones kept"
        yield title + label, theirs, ours, shared > 0.7 and kept >= 0.995, sense
    peer = measure.function(speed_tagging.request, None)
    for label, model in models.items():
        ours = measure.function(speed_tagging.request, model)
        yield f"One six-word request{label}", peer, ours, peer.answer == ours.answer, "identical"


@cache
def _has_bfloat16() -> bool:
    """Without the instructions, bfloat16 is not a peer's best setting. A child asks torch, so this one stays small."""
    probe = "import torch; print(torch.cpu.get_capabilities().get('avx512_bf16'))"
    return bool(measure.command(sys.executable, "-c", probe).answer.strip() == "True")


def _spans(run: Measured) -> set[tuple[Any, ...]]:
    entities = map(json.loads, run.answer.splitlines())
    return {tuple(entity[key] for key in ("recording", "type", "start_word", "end_word")) for entity in entities}


def _training(name: str, ours: bool, *arguments: Any) -> tuple[float, Any]:
    from benchmarks import speed_training  # imported in the child, so that this process stays small

    return getattr(speed_training, name)(ours, *arguments)


def _some_rows(corpus: Path, scratch: Path, count: int) -> Path:
    write_rows(islice(read_rows(corpus, "train"), count), scratch / f"{count}.jsonl", overwrite=True)
    return scratch / f"{count}.jsonl"


def pretraining(corpus: Path, scratch: Path) -> Iterator[Result]:
    for label, encoder, count, bf16 in (
        ("BERT-tiny, 1,600 rows", TINY, 1600, False),
        ("BERT-base, 128 rows", BASE, 128, False),
        ("BERT-base, 128 rows, peer in bfloat16", BASE, 128, True),
    ):
        if not bf16 or _has_bfloat16():
            rows = _some_rows(corpus, scratch, count)
            yield both(f"Pre-training {label}", partial(_training, "pretraining"), 1e-4, encoder, rows, bf16)


def frozen(corpus: Path, scratch: Path) -> Iterator[Result]:
    for label, encoder in (("BERT-tiny", TINY), ("MiniLM-L6", MINILM)):
        rows = _some_rows(corpus, scratch, 640)
        yield both(
            f"Frozen tagger on {label}, 10 epochs of 640 rows", partial(_training, "frozen_tagger"), 0.02, encoder, rows
        )


def scoring(corpus: Path, scratch: Path) -> Iterator[Result]:
    yield both("Scoring a million words", speed_scoring.run, 1e-9, corpus)


def main() -> int:
    groups = {group.__name__: group for group in (crf, tagging, pretraining, frozen, scoring)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the converted Kaldi output of Earnings-21")
    parser.add_argument("--only", nargs="+", choices=groups, default=list(groups))
    args = parser.parse_args()
    print("| Work | Peer | Ours | Ratio | Peak MB, peer / ours | Answers |\n" + "| --- " * 6 + "|")
    all_agree = True
    with TemporaryDirectory() as scratch:
        for group in args.only:
            for name, peer, ours, agree, sense in groups[group](args.corpus, Path(scratch)):
                times = (f"{x.seconds:.3g} s" if x.seconds >= 1 else f"{1000 * x.seconds:.3g} ms" for x in (peer, ours))
                cells = [
                    name,
                    *times,
                    f"{peer.seconds / ours.seconds:.1f}x",
                    f"{peer.peak_mb:,.0f} / {ours.peak_mb:,.0f}",
                ]
                print("|", " | ".join([*cells, sense if agree else f"DISAGREE ({sense})"]), "|", flush=True)
                all_agree &= agree
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
