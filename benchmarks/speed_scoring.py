"""Our entity scores and seqeval's strict ones, on a million words."""

import random
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from benchmarks.measure import median_seconds
from pause_bert.corpus import read_rows


def run(ours: bool, corpus: Path) -> tuple[float, Any]:
    """The time for scores by type, against the labels with one tag in fifty replaced."""
    rows, draw = [row["ner_tags"] for row in read_rows(corpus, "train")], random.Random(0)
    references = list(islice(cycle(rows), round(len(rows) * 1e6 / sum(map(len, rows)))))
    predictions = [[draw.choice(tags) if draw.random() < 0.02 else tag for tag in tags] for tags in references]

    def score() -> list[float]:
        if ours:
            from pause_bert.scoring.entities import score_tags

            return [score_tags(references, predictions)["f1"]]
        from seqeval.metrics import classification_report
        from seqeval.scheme import IOB2

        report = classification_report(references, predictions, mode="strict", scheme=IOB2, output_dict=True)
        return [report["micro avg"]["f1-score"]]

    return median_seconds(score, 1), score()
