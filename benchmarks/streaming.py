"""Peak memory of `pretrain --streaming` on 500,000 and 5 million synthetic utterances.

Each run reads every row for its vocabulary and tertiles, then trains for the same number of steps.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import measure
from pause_bert.corpus import Row, write_rows

SHARD_ROWS = 100_000


def utterances(seed: int) -> Iterator[Row]:
    """Six-word rows from a vocabulary with a long tail, so that new words keep coming, as they do in speech."""
    draw = random.Random(seed)
    for _ in range(SHARD_ROWS):
        words = [f"w{int(draw.paretovariate(0.3) * 10):x}"[:12] for _ in range(6)]
        yield {"words": words, "pauses_ms": [draw.random() ** 8 * 2000 // 10 * 10 for _ in words]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=300)
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        shards = [Path(folder, f"train-{number}.parquet") for number in range(50)]
        for number, shard in enumerate(shards):
            write_rows(utterances(number), shard)
        for count in (5, 50):
            flags = ["--streaming", "--pause_bins", "tertiles", "--hidden_size", "128", "--num_hidden_layers", "2"]
            flags += ["--max_steps", str(args.steps), "--output_dir", f"{folder}/{count}"]
            result = measure.command(*measure.PAUSE_BERT, "pretrain", "--train_file", *shards[:count], *flags)
            print(f"{count * SHARD_ROWS:>9,} utterances: peak {result.peak_mb:,.0f} MB, {result.seconds:.0f} s")


if __name__ == "__main__":
    main()
