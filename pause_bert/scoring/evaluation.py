"""Strict entity scores of one or more systems, against a reference whose words may differ from theirs.

Reference entities are carried over to the heard words by alignment. A found entity is correct if its type and both
edges are those of a carried one. An entity that the recogniser lost altogether counts as missed.
"""

import logging
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pause_bert.errors import InputError
from pause_bert.models.tags import Span, find_spans
from pause_bert.scoring.error_rates import as_spoken, syllable_errors, word_errors
from pause_bert.scoring.name_types import AMOUNTS
from pause_bert.scoring.pairing import Pair
from pause_bert.scoring.predictions import Found
from pause_bert.scoring.projection import project_spans
from pause_bert.scoring.significance import RESAMPLES, paired_test

logger = logging.getLogger(__name__)

ENOUGH_RECORDINGS = 10  # with n units no p-value is below 2 / 2**n


@dataclass(frozen=True)
class Options:
    """What to score, and how to test differences."""

    language: str = "en"
    rename: Mapping[str, str] = field(default_factory=dict)  # applied to the types of both sides
    types: Collection[str] | None = None  # after renaming, score only these
    unit: str | None = None  # "recording" or "utterance"; by default recordings, if there are enough
    resamples: int = RESAMPLES
    seed: int = 0

    def retype(self, spans: Iterable[Span]) -> list[Span]:
        """The spans that are scored, under the names that they are scored by."""
        renamed = (span._replace(type=self.rename.get(span.type, span.type)) for span in spans)
        return [span for span in renamed if self.types is None or span.type in self.types]


class _Target(NamedTuple):
    """A reference entity."""

    type: str
    row: int
    span: Span | None  # among the heard words
    recognised: bool


class _Projected(NamedTuple):
    """One recording's reference, laid over the heard words. Rows are numbered through all recordings."""

    targets: list[_Target]
    row_starts: list[int]  # the first heard word of each row in `rows`
    rows: list[int]


def evaluate(pairs: Sequence[Pair], systems: Mapping[str, Found], options: Options | None = None) -> dict[str, Any]:
    """Error rates, each system's scores, and a paired test of each later system against the first, as fractions."""
    options = options or Options()
    rows = [row for pair in pairs for row in pair.reference]
    firsts = accumulate((len(pair.reference) for pair in pairs), initial=0)
    projected = [_project(pair, first, options) for pair, first in zip(pairs, firsts, strict=False)]
    labelled = [row["ner_tags"] is not None for row in rows]
    if not any(labelled):
        raise InputError("the reference has no labels for these recordings; give it 'ner_tags'")
    if not all(labelled):
        logger.warning("%d reference row(s) have no labels; entities found there are not scored", labelled.count(False))

    found = {name: [options.retype(spans) for spans in system] for name, system in systems.items()}
    wanted = {target.type for recording in projected for target in recording.targets}
    seen = {span.type for system in found.values() for spans in system for span in spans}
    if absent := sorted(set(options.types or ()) - wanted - seen):
        raise InputError(f"no entity has the type {absent[0]!r}; give types as the reference spells them")
    if seen - wanted:
        logger.warning("the reference has no entity of type %s; see --rename", ", ".join(sorted(seen - wanted)))
    types = sorted(wanted | seen)
    counts = {name: _count(projected, system, types, labelled) for name, system in found.items()}

    domains = np.array([row["domain"] for row in rows])
    report = {"recordings": len(pairs), "utterances": sum(labelled), **_error_rates(pairs, options.language)}
    report["systems"] = [
        {"name": name, **_scores(counts[name], types, domains), "name_recall": _name_recall(projected, found[name])}
        for name in systems
    ]
    unit = options.unit or ("recording" if len(pairs) >= ENOUGH_RECORDINGS else "utterance")
    recordings = np.repeat(np.arange(len(pairs)), [len(pair.reference) for pair in pairs])
    units = recordings if unit == "recording" else np.arange(len(rows))
    names = list(systems)
    report["comparisons"] = [
        {"baseline": names[0], "system": name, "unit": unit, "units": len(np.unique(units[labelled]))}
        | _compare(counts[names[0]][labelled], counts[name][labelled], units[labelled], types, options)
        for name in names[1:]
    ]
    return report


def _project(pair: Pair, first_row: int, options: Options) -> _Projected:
    said: list[str] = []
    entities, entity_rows, row_spans = [], [], []
    for number, row in enumerate(pair.reference, first_row):
        for kind, start, end in options.retype(find_spans(row["ner_tags"] or ())):
            entities.append(Span(kind, len(said) + start, len(said) + end))
            entity_rows.append(number)
        row_spans.append(Span("", len(said), len(said) + len(row["words"])))
        said += row["words"]
    heard = [word.text for word in pair.heard.words]
    spans: Sequence[Span | None] = [*entities, *row_spans]
    if said != heard:
        spans = project_spans(said, [*entities, *row_spans], heard, options.language)

    def letters(words: Sequence[str], span: Span) -> str:
        return "".join(as_spoken(words[span.start : span.end], options.language))

    targets = [
        _Target(entity.type, row, span, span is not None and letters(said, entity) == letters(heard, span))
        for entity, row, span in zip(entities, entity_rows, spans, strict=False)
    ]
    starts = {span.start: row for row, span in enumerate(spans[len(entities) :], first_row) if span}
    return _Projected(targets, list(starts) or [0], list(starts.values()) or [first_row])


def _count(projected: Sequence[_Projected], found: Found, types: list[str], labelled: list[bool]) -> NDArray[np.int32]:
    """Shape (rows, types, 3): the correct, found and reference entities."""
    counts = np.zeros((len(labelled), len(types), 3), np.int32)
    column = {kind: index for index, kind in enumerate(types)}
    for (targets, row_starts, rows), spans in zip(projected, found, strict=True):
        for span in spans:
            row = rows[max(bisect_right(row_starts, span.start) - 1, 0)]
            counts[row, column[span.type], 1] += labelled[row]
        distinct = set(spans)
        for target in targets:
            counts[target.row, column[target.type]] += (target.span in distinct, 0, 1)
    return counts


def _groups(counts: NDArray[Any], types: list[str]) -> dict[str, NDArray[Any]]:
    """Counts of shape (..., types, 3), summed over all types and over names."""
    is_name = np.array([kind not in AMOUNTS for kind in types], dtype=bool)
    return {"all": counts.sum(-2), "names": counts[..., is_name, :].sum(-2)}


def _scores(counts: NDArray[np.int32], types: list[str], domains: NDArray[Any]) -> dict[str, Any]:
    def of_groups(total: NDArray[Any]) -> dict[str, Any]:
        return {name: _prf(*group.tolist()) for name, group in _groups(total, types).items()}

    total = counts.sum(0)
    return of_groups(total) | {
        "per_type": {kind: _prf(*three) for kind, three in zip(types, total.tolist(), strict=True)},
        "per_domain": {
            name: of_groups(counts[domains == name].sum(0)) for name in sorted({*domains.tolist()} - {None})
        },
    }


def _prf(correct: int, found: int, support: int) -> dict[str, float]:
    return {
        "precision": correct / max(found, 1),
        "recall": correct / max(support, 1),
        "f1": 2 * correct / max(found + support, 1),
        "correct": correct,
        "found": found,
        "support": support,
    }


def _name_recall(projected: Sequence[_Projected], found: Found) -> dict[str, dict[str, float]]:
    """Recall of the names whose words the recogniser got right, got wrong, and wrote nothing for."""
    counts: Counter[tuple[str, bool]] = Counter()
    for recording, spans in zip(projected, map(set, found), strict=True):
        for target in recording.targets:
            if target.type not in AMOUNTS:
                fate = "recognised" if target.recognised else "misrecognised" if target.span else "lost"
                counts[fate, target.span in spans] += 1
    totals = {fate: counts[fate, True] + counts[fate, False] for fate in ("recognised", "misrecognised", "lost")}
    return {
        fate: {"recall": counts[fate, True] / max(total, 1), "correct": counts[fate, True], "support": total}
        for fate, total in totals.items()
    }


def _compare(
    first: NDArray[Any], second: NDArray[Any], units: NDArray[Any], types: list[str], options: Options
) -> dict[str, Any]:
    def test(one: NDArray[Any], other: NDArray[Any]) -> dict[str, float]:
        return asdict(paired_test(one, other, options.resamples, options.seed))

    starts = np.unique(units, return_index=True)[1]
    first, second = (np.add.reduceat(counts, starts) for counts in (first, second))
    others = _groups(second, types)
    tests: dict[str, Any] = {name: test(group, others[name]) for name, group in _groups(first, types).items()}
    return tests | {"per_type": {kind: test(first[:, at], second[:, at]) for at, kind in enumerate(types)}}


def _error_rates(pairs: Sequence[Pair], language: str) -> dict[str, Any]:
    """None where the tagger was given the reference itself."""
    rates: dict[str, Any] = {"word_errors": None, "syllable_errors": None}
    if not all(_is_reference(pair) for pair in pairs):
        rates["word_errors"] = word_errors(pairs, language)
        try:
            rates["syllable_errors"] = syllable_errors(pairs, language)
        except InputError as error:  # the extra is not installed, or the language has no pronunciations
            logger.warning("no syllable error rate: %s", error)
    return rates


def _is_reference(pair: Pair) -> bool:
    said = [
        (word, None if syllables is None else tuple(syllables))
        for row in pair.reference
        for word, syllables in zip(row["words"], row["syllables"] or [None] * len(row["words"]), strict=True)
    ]
    return said == [(word.text, word.syllables) for word in pair.heard.words]
