"""One training run of the feature CRF: corpus in, model folder with its scores out."""

import json
import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pause_bert.corpus import Row, read_rows, row_words
from pause_bert.corpus.reading import NoSuchSplit
from pause_bert.errors import InputError
from pause_bert.files import new_file
from pause_bert.models.words import Transcript
from pause_bert.scoring.entities import headline, score_tags
from pause_bert.syllables.feature_crf import CONFIG_FILE, WEIGHTS_FILE, FeatureCrfTagger, FeatureSettings

logger = logging.getLogger(__name__)

SCORES_FILE = "scores.json"


def check_output(folder: str | Path, overwrite: bool) -> None:
    """Refuse, before any training, a folder whose contents would be lost or spoilt."""
    folder = Path(folder)
    if not next(path for path in (folder, *folder.absolute().parents) if path.exists()).is_dir():
        raise InputError(f"{folder}: is a file, or lies under one; name a folder for --output_dir")
    if folder.exists() and any(folder.iterdir()) and not overwrite:
        raise InputError(f"{folder}: is not empty; choose another --output_dir or pass --overwrite_output_dir")
    if (folder / CONFIG_FILE).exists() and not (folder / WEIGHTS_FILE).exists():
        raise InputError(f"{folder}: holds a model of another kind; choose another --output_dir")


def read_splits(dataset: str | None, config: str | None, files: Mapping[str, str | None]) -> dict[str, list[Row]]:
    """The labelled rows of each split in `files`: from its file if it has one, else from the dataset if it is there."""
    splits = {}
    for split, file in files.items():
        if file:
            rows = list(read_rows(file))
        elif dataset and (split == "train" or not Path(dataset).is_file()):
            try:
                rows = list(read_rows(dataset, split, config=config))
            except NoSuchSplit:
                if split == "train":
                    raise
                continue
        else:
            continue
        splits[split] = [row for row in rows if row["ner_tags"] is not None]
        if not splits[split]:
            raise InputError(f"{file or dataset}: no {split} row has 'ner_tags'; give labelled rows")
        if unlabelled := len(rows) - len(splits[split]):
            logger.warning("%s: left out %d %s row(s) without 'ner_tags'", file or dataset, unlabelled, split)
    return splits


def train_and_score(
    splits: Mapping[str, Sequence[Row]],
    settings: FeatureSettings,
    folder: str | Path,
    prior_variance: float,
    max_iterations: int,
    progress: Callable[[int], object] | None = None,
) -> dict[str, dict[str, Any]]:
    """Train on the "train" split and save to `folder`, replacing a model there. Return the other splits' scores."""
    tagger = FeatureCrfTagger.train(
        splits["train"], settings, prior_variance=prior_variance, max_iterations=max_iterations, progress=progress
    )
    scores = {
        split: score_tags(
            [row["ner_tags"] for row in rows],
            [tagger.tag(Transcript(split, row_words(row))).tags for row in rows],
            [row["domain"] for row in rows],
        )
        for split, rows in splits.items()
        if split != "train"
    }
    run = {"stage": "feature CRF", "data": "local corpus", "rows": len(splits["train"]), "steps": max_iterations}
    run["words"] = sum(len(row["words"]) for row in splits["train"])
    run["scores"] = {split: headline(values) for split, values in scores.items()}
    tagger.save(folder, overwrite=True, training_runs=[run])
    with new_file(Path(folder, SCORES_FILE), overwrite=True) as path:
        path.write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")
    return scores
