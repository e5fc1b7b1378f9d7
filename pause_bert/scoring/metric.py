"""The entity scores as a metric of the `evaluate` library."""

from collections.abc import Sequence
from typing import Any

import datasets
import evaluate

from pause_bert.scoring.entities import score_tags


class EntityMetric(evaluate.Metric):
    """`score_tags` behind `add`, `add_batch` and `compute(predictions=, references=, domains=)`. Needs no network.

    `domains` has one item for each utterance added so far.
    """

    def __init__(self, **options: Any) -> None:
        # By default `evaluate` buffers in a cache file, whose name unrelated runs on one machine would share.
        super().__init__(**{"keep_in_memory": options.get("num_process", 1) == 1} | options)

    def _info(self) -> evaluate.MetricInfo:
        tags = datasets.List(datasets.Value("string"))
        return evaluate.MetricInfo(
            description="Strict precision, recall and F1 of entities, with entity, token and utterance error rates.",
            citation="Dendukuri et al., Using Pause Information for More Accurate Entity Recognition, 2021.",
            inputs_description=score_tags.__doc__ or "",
            features=datasets.Features({"predictions": tags, "references": tags}),
        )

    def _compute(
        self,
        predictions: Sequence[Sequence[str]],
        references: Sequence[Sequence[str]],
        domains: Sequence[str | None] | None = None,
    ) -> dict[str, Any]:
        return score_tags(references, predictions, domains)
