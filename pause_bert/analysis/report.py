"""The pause analysis of Dendukuri et al. (2021), as one dictionary that can be written as JSON."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pause_bert.analysis.gaps import POSITIONS, Gaps, between_tags, collect, grouped, tagged
from pause_bert.analysis.statistics import compare, describe, histogram
from pause_bert.analysis.verdict import EDGES, notes, verdict
from pause_bert.corpus import Row
from pause_bert.models.words import MAX_PAUSE_MS

TAG_PAIRS = (*POSITIONS["before"], *POSITIONS["inside"], *POSITIONS["after"])
_COMMONEST = 3


def analyze(rows: Iterable[Row], *, across_utterances: bool = False, tagged_by: str | None = None) -> dict[str, Any]:
    """Analyse rows as `read_corpus` yields them, overall, per domain and per type.

    As published, only pauses within an utterance have a position. With `across_utterances`, so has the pause between
    two rows where one speaker goes on. `tagged_by` names the model that the tags came from.
    """
    gaps, types, domains = collect(rows, across_utterances)
    unit = "recording" if gaps["recording"].any() else "utterance"
    usable = _usable(gaps)
    pauses = {name: between_tags(usable, POSITIONS[name])["pause_ms"] for name in ("inside", *EDGES)}
    per_type = {kind: _entities(group) | _positions(group, unit) for kind, group in grouped(gaps, "type", types)}
    report = {
        "tagged_by": tagged_by,
        "across_utterances": across_utterances,
        "clustered_by": unit,
        **_section(gaps, types, unit),
        "histograms": {"all": histogram({"all": usable["pause_ms"]})}
        | {edge: histogram({edge: pauses[edge], "inside": pauses["inside"]}) for edge in EDGES},
        "per_domain": {
            domain: _section(group, types, unit) for domain, group in sorted(grouped(gaps, "domain", domains))
        },
        "per_type": _commonest_first(per_type),
    }
    return {"verdict": verdict(report), "notes": notes(report), **report}


def _section(gaps: Gaps, types: Sequence[str], unit: str) -> dict[str, Any]:
    usable = _usable(gaps)
    pauses = usable["pause_ms"]
    utterances, labelled = len(np.unique(gaps["utterance"])), tagged(gaps, "OBI")
    by_type = _commonest_first({kind: _entities(group) for kind, group in grouped(gaps, "type", types)})
    return {
        "corpus": {
            "recordings": len(np.unique(gaps["recording"])),
            "utterances": utterances,
            "words": len(gaps),
            "words_per_utterance": len(gaps) / utterances if utterances else None,
            "labelled_words": labelled,
            "share_of_words_in_entities": tagged(gaps, "BI") / labelled if labelled else None,
            **_entities(gaps),
            "commonest_types": dict(list(by_type.items())[:_COMMONEST]),
        },
        "pauses": describe(pauses)
        | {"tertiles_ms": np.quantile(pauses[pauses > 0], [1 / 3, 2 / 3]).tolist() if pauses.any() else None},
        "left_out": {
            "unknown": int(np.count_nonzero(np.isnan(gaps["pause_ms"]))),
            "over_10_s": int(np.count_nonzero(gaps["pause_ms"] > MAX_PAUSE_MS)),
            "utterance_final": int(np.count_nonzero(usable["last"])),
        },
        **_positions(gaps, unit),
    }


def _entities(gaps: Gaps) -> dict[str, Any]:
    entities = tagged(gaps, "B")
    return {"entities": entities, "words_per_entity": tagged(gaps, "BI") / entities if entities else None}


def _positions(gaps: Gaps, unit: str) -> dict[str, Any]:
    usable = _usable(gaps)
    at = {position: between_tags(usable, pairs) for position, pairs in POSITIONS.items()}
    return {
        "positions": {position: describe(group["pause_ms"]) for position, group in at.items()},
        "tag_pairs": {pair: describe(between_tags(usable, [pair])["pause_ms"]) for pair in TAG_PAIRS},
        "against_inside": {edge: compare(at[edge], at["inside"], unit) for edge in EDGES},
    }


def _usable(gaps: Gaps) -> Gaps:
    return gaps[gaps["pause_ms"] <= MAX_PAUSE_MS]


def _commonest_first(by_type: dict[str, Any]) -> dict[str, Any]:
    return dict(sorted(by_type.items(), key=lambda item: -item[1]["entities"]))
