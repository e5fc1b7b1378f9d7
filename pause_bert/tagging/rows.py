"""Tag corpus rows, to score a tagger or to make training rows with it."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from pause_bert.corpus import Row, row_words
from pause_bert.errors import InputError
from pause_bert.models.entities import Tagger
from pause_bert.models.normalization import normalize
from pause_bert.models.tags import find_spans
from pause_bert.models.words import Transcript
from pause_bert.scoring.name_types import AMOUNTS

_ROWS_AT_ONCE = 500
_MENTIONS_KEPT = 4


def predict_rows(tagger: Tagger, rows: Sequence[Row]) -> list[list[str]]:
    """The tags of each row, exactly as `pause-bert tag` finds them."""
    tags = iter(tagger.tag(Transcript("", [word for row in rows for word in row_words(row)])).tags)
    return [[next(tags) for _ in row["words"]] for row in rows]


def label_rows(tagger: Tagger, rows: Iterable[Row]) -> Iterator[Row]:
    """The rows, with the tagger's tags in those that have none."""
    if tagger.uses_syllables:
        from pause_bert.syllables.add import with_syllables

        rows = with_syllables(rows, tagger.language or "en")
    for group in _groups(rows):
        found = iter(predict_rows(tagger, [row for row in group if row["ner_tags"] is None]))
        yield from (row | {"ner_tags": next(found)} if row["ner_tags"] is None else row for row in group)


def with_new_names(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows that teach a name: those with one that the kept rows mention under four times."""
    mentions, draw = Counter[tuple[str, ...]](), random.Random(0)
    for group in _groups(rows):
        kept = []
        for index in draw.sample(range(len(group)), len(group)):  # or a name would always come from its introduction
            if group[index]["ner_tags"] is None:
                raise InputError("--new-names needs labelled rows; add --model or --reference")
            words, spans = group[index]["words"], find_spans(group[index]["ner_tags"])
            names = [tuple(map(normalize, words[start:end])) for kind, start, end in spans if kind not in AMOUNTS]
            if any(mentions[name] < _MENTIONS_KEPT for name in names):
                mentions.update(names)
                kept.append(index)
        yield from (group[index] for index in sorted(kept))


def _groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    remaining = iter(rows)
    while group := list(islice(remaining, _ROWS_AT_ONCE)):
        yield group
