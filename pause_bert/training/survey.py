"""One pass over the rows before training, in bounded memory. It is also what finds a bad row."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from pause_bert.corpus import Row
from pause_bert.errors import InputError
from pause_bert.models.words import MAX_PAUSE_MS

_MAX_DISTINCT_WORDS = 1_000_000


@dataclass
class Survey:
    """Counts over a corpus."""

    rows: int = 0
    words: int = 0
    tags: set[str] = field(default_factory=set)
    pause_counts: Counter[int] = field(default_factory=Counter)  # by whole millisecond
    word_counts: Counter[str] = field(default_factory=Counter)

    @property
    def types(self) -> set[str]:
        """The entity types."""
        return {tag[2:] for tag in self.tags if tag != "O"}

    def tertiles(self) -> list[float]:
        """The values that cut the pauses above zero into thirds."""
        values = sorted(self.pause_counts.keys() - {0})
        if not values:
            raise InputError("the training rows have no pause above 0 to take tertiles of; use --pause_bins fixed")
        below = np.cumsum([self.pause_counts[value] for value in values])
        return [float(values[np.searchsorted(below, below[-1] * third / 3)]) for third in (1, 2)]


def survey(rows: Iterable[Row], count_words: bool = False) -> Survey:
    """Count the rows, words, tags and usable pauses, and each word if a vocabulary is to be learned."""
    result = Survey()
    for row in rows:
        result.rows += 1
        result.words += len(row["words"])
        result.tags.update(row["ner_tags"] or ())
        if row["pauses_ms"]:
            result.pause_counts.update([round(ms) for ms in row["pauses_ms"] if ms is not None and ms <= MAX_PAUSE_MS])
        if count_words:
            result.word_counts.update(row["words"])
            if len(result.word_counts) > _MAX_DISTINCT_WORDS:  # the rarest are of no use to any vocabulary
                result.word_counts = Counter(dict(result.word_counts.most_common(_MAX_DISTINCT_WORDS // 2)))
    return result
