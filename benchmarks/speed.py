"""Each kind of work beside its peer, on the same inputs and threads. Exits with 1 if the answers disagree."""

import argparse
import json
import math
import sys
from collections.abc import Callable, Iterator
from functools import partial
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
    calls = [scratch / "call.ctm"]
    name, rows = next(groupby(read_rows(corpus, "validation"), lambda row: row["recording"]))
    timed = (word for row in rows for word in zip(row["words"], row["starts"], row["ends"], strict=True))
    lines = [f"{name} 1 {start:.2f} {end - start:.2f} {word}\n" for word, start, end in timed]
    calls[0].write_text("".join(lines), encoding="utf-8")
    measure.command(*PAUSE_BERT, "export", speed_tagging.MODEL, scratch / "onnx")
    models = {"": speed_tagging.MODEL, ", exported to ONNX": str(scratch / "onnx")}
    peer = measure.command(sys.executable, speed_tagging.__file__, *calls)
    for label, model in models.items():
        ours = measure.command(*PAUSE_BERT, "tag", *calls, "--model", model, "--format", "jsonl")
        theirs, mine = _spans(peer.answer), _spans(ours.answer)
        shared = 2 * len(theirs & mine) / (len(theirs) + len(mine))
        # The two cut their windows in different places, and this model's answer depends on the context that it sees.
        yield f"`tag`, a call of {len(lines):,} words{label}", peer, ours, shared > 0.7, f"{shared:.0%} of entities"
    peer = measure.function(speed_tagging.request, None)
    for label, model in models.items():
        ours = measure.function(speed_tagging.request, model)
        yield f"One six-word request{label}", peer, ours, peer.answer == ours.answer, "identical"


def _spans(lines: str) -> set[tuple[Any, ...]]:
    entities = map(json.loads, lines.splitlines())
    return {tuple(entity[key] for key in ("recording", "type", "start_word", "end_word")) for entity in entities}


def _training(name: str, ours: bool, *arguments: Any) -> tuple[float, Any]:
    from benchmarks import speed_training  # imported in the child, so that this process stays small

    return getattr(speed_training, name)(ours, *arguments)


def _some_rows(corpus: Path, scratch: Path, count: int) -> Path:
    write_rows(islice(read_rows(corpus, "train"), count), scratch / f"{count}.jsonl", overwrite=True)
    return scratch / f"{count}.jsonl"


def pretraining(corpus: Path, scratch: Path) -> Iterator[Result]:
    for label, encoder, count in (("BERT-tiny", TINY, 1600), ("BERT-base", BASE, 128)):
        rows = _some_rows(corpus, scratch, count)
        yield both(f"Pre-training {label}, {count:,} rows", partial(_training, "pretraining"), 1e-4, encoder, rows)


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
