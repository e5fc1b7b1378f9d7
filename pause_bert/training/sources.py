"""The train, validation and test rows that a run's flags name."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from pause_bert.corpus import Row, read_rows
from pause_bert.corpus.reading import NoSuchSplit, corpus_files
from pause_bert.errors import InputError
from pause_bert.training.arguments import CorpusArguments


@dataclass(frozen=True)
class Source:
    """Rows that can be read again and again. Each is checked as it is read."""

    shards: tuple[str, ...]
    split: str | None = None
    config: str | None = None
    streaming: bool = False
    labelled: bool = False
    syllable_language: str | None = None  # if set, rows without syllables get them by pronunciation
    fraction: float = 1.0
    seed: int = 0

    def __iter__(self) -> Iterator[Row]:
        for shard in self.shards:
            rows = read_rows(shard, self.split, config=self.config, streaming=self.streaming, labelled=self.labelled)
            if self.fraction < 1:
                draw = random.Random(f"{self.seed} {Path(shard).name}").random
                rows = (row for row in rows if draw() < self.fraction)
            if self.syllable_language:
                from pause_bert.syllables.add import with_syllables

                rows = with_syllables(rows, self.syllable_language)
            yield from rows

    def shuffled(self, seed: str) -> Source:
        """The same rows, with the files in another order."""
        return replace(self, shards=tuple(random.Random(seed).sample(self.shards, len(self.shards))))


def find_source(corpus: CorpusArguments, split: str) -> Source | None:
    """The rows of `--SPLIT_file`, else of that split of `--dataset_name`, or None if there are none."""
    if names := getattr(corpus, f"{split}_file"):
        return Source(
            tuple(str(file) for name in names for file in corpus_files(name) or [name]), streaming=corpus.streaming
        )
    if corpus.dataset_name is None:
        return None
    try:
        files = corpus_files(corpus.dataset_name, split)
        if Path(corpus.dataset_name).is_file() and split != "train":
            return None
        source = Source(
            tuple(map(str, files or ())) or (corpus.dataset_name,), split, corpus.dataset_config_name, corpus.streaming
        )
        list(islice(source, 1))
    except NoSuchSplit:
        return None
    return source


def training_source(corpus: CorpusArguments, seed: int) -> Source:
    """The training rows, which a run cannot do without."""
    source = find_source(corpus, "train")
    if source is None:
        raise InputError("there are no training rows; pass --train_file, or a --dataset_name that has a train split")
    if not 0 < corpus.train_fraction <= 1:
        raise InputError(f"--train_fraction is {corpus.train_fraction}; give a share above 0 and up to 1")
    return replace(source, fraction=corpus.train_fraction, seed=seed)


def public_name(corpus: CorpusArguments) -> str:
    """What a model card may call the data: the user's name for it or its name on the Hub, never a local path."""
    has_files = corpus.train_file or corpus.validation_file or corpus.test_file
    on_hub = corpus.dataset_name and not has_files and corpus_files(corpus.dataset_name) is None
    if on_hub and not Path(str(corpus.dataset_name)).exists():
        return corpus.data_name or str(corpus.dataset_name)
    return corpus.data_name or "local corpus"
