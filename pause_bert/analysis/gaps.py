"""Every word of a corpus with the gap after it, as arrays."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pause_bert.analysis.corpus import continues
from pause_bert.corpus import Row

# A gap is classed by the tags on its two sides. "?" is a word that has no label, or no word at all.
PREFIXES = "OBI?"
POSITIONS = {
    "before": ("O-B",),
    "inside": ("B-I", "I-I"),
    "after": ("B-O", "I-O"),
    "between": ("B-B", "I-B"),
    "outside": ("O-O",),
}
_UNLABELLED = "?"

# One record for each word. `type` is that of the word's entity, else that of the entity that starts next, else -1.
Gaps = NDArray[np.void]


class Collected(NamedTuple):
    """The gaps of a corpus, and the names that their `type` and `domain` index."""

    gaps: Gaps
    types: list[str]
    domains: list[str | None]


def collect(rows: Iterable[Row], across_utterances: bool) -> Collected:
    """Read the rows once, keeping only numbers. An unknown pause is NaN."""
    tag_ids: dict[str, int] = defaultdict(count().__next__)
    recording_ids: dict[str | None, int] = defaultdict(count().__next__)
    domain_ids: dict[str | None, int] = defaultdict(count().__next__)
    tags, pauses, per_row = array("i"), array("d"), array("i")
    before = None
    for row in rows:
        if length := len(row["words"]):
            tags.extend(map(tag_ids.__getitem__, row["ner_tags"] or [_UNLABELLED] * length))
            pauses.extend([np.nan if pause is None else pause for pause in row["pauses_ms"] or [None] * length])
            joined = across_utterances and before is not None and continues(before, row)
            per_row.extend((length, joined, recording_ids[row["recording"]], domain_ids[row["domain"]]))
            before = row
    lengths, joined_rows, recordings, domains = np.asarray(per_row).reshape(-1, 4).T

    types = {kind: index for index, kind in enumerate(sorted({tag[2:] for tag in tag_ids} - {""}))}
    prefix = np.array([PREFIXES.index(tag[0]) for tag in tag_ids], np.int8)[tags]
    kind = np.array([types.get(tag[2:], -1) for tag in tag_ids], np.int32)[tags]
    last = np.zeros(len(tags), bool)
    last[np.cumsum(lengths) - 1] = np.roll(joined_rows == 0, -1)
    columns = {
        "pause_ms": np.asarray(pauses),
        "prefix": prefix,
        "next_prefix": np.where(last, PREFIXES.index(_UNLABELLED), np.roll(prefix, -1)),
        "last": last,  # nothing is known to follow the word
        "type": np.where((kind < 0) & ~last, np.roll(kind, -1), kind),
        "utterance": np.repeat(np.arange(len(lengths), dtype=np.int32), lengths),
        "recording": np.repeat(recordings, lengths),
        "domain": np.repeat(domains, lengths),
    }
    gaps = np.empty(len(tags), [(name, column.dtype) for name, column in columns.items()])
    for name, column in columns.items():
        gaps[name] = column
    return Collected(gaps, list(types), list(domain_ids))


def tagged(gaps: Gaps, prefixes: str) -> int:
    """The number of words whose tag starts with one of `prefixes`."""
    return sum(int(np.count_nonzero(gaps["prefix"] == PREFIXES.index(prefix))) for prefix in prefixes)


def between_tags(gaps: Gaps, pairs: Sequence[str]) -> Gaps:
    """The gaps between any of these pairs of tags, such as "O-B"."""
    wanted = np.zeros((len(PREFIXES), len(PREFIXES)), bool)
    for pair in pairs:
        wanted[PREFIXES.index(pair[0]), PREFIXES.index(pair[2])] = True
    return gaps[wanted[gaps["prefix"], gaps["next_prefix"]]]


def grouped(gaps: Gaps, column: str, names: Sequence[Any]) -> Iterator[tuple[str, Gaps]]:
    """The gaps of each type or domain that has any."""
    gaps = gaps[gaps[column] >= 0]
    gaps = gaps[np.argsort(gaps[column], kind="stable")]
    ids, starts = np.unique(gaps[column], return_index=True)
    for index, group in zip(ids, np.split(gaps, starts[1:]), strict=False):
        if names[index] is not None:
            yield names[index], group
