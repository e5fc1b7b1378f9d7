"""The result of `evaluate`, as tables for a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tabulate import tabulate

Scores = Mapping[str, Any]


def format_report(report: Scores) -> str:
    """Every table, with fractions as percentages."""
    parts = [f"{report['recordings']:,} recording(s), {report['utterances']:,} utterance(s)"]
    if rates := [
        _error_row(name, report[f"{name}_errors"]) for name in ("word", "syllable") if report[f"{name}_errors"]
    ]:
        parts.append(_table(["Errors, %", "rate", "substituted", "deleted", "inserted", "reference"], rates))
    for system in report["systems"]:
        parts += _system_tables(system, with_recall=report["word_errors"] is not None)
    for comparison in report["comparisons"]:
        rows = [
            [name, *(f"{100 * test[key]:+.1f}" for key in ("difference", "low", "high")), f"{test['p_value']:.4f}"]
            for name, test in _by_type(comparison)
        ]
        title = "== {system} against {baseline}, paired over {units:,} {unit}(s)".format_map(comparison)
        parts.append(title + "\n" + _table(["Type", "F1 gain", "95% from", "to", "p"], rows))
    return "\n\n".join(parts)


def _system_tables(system: Scores, with_recall: bool) -> Iterator[str]:
    rows = [
        [name, *(_percent(of[key]) for key in ("precision", "recall", "f1")), f"{of['found']:,}", f"{of['support']:,}"]
        for name, of in _by_type(system)
    ]
    yield f"== {system['name']}\n" + _table(["Type", "precision", "recall", "F1", "found", "reference"], rows)
    if with_recall:
        rows = [[fate, _percent(of["recall"]), f"{of['support']:,}"] for fate, of in system["name_recall"].items()]
        yield _table(["Names", "recall", "reference"], rows)
    if len(system["per_domain"]) > 1:
        rows = [
            [domain, _percent(of["all"]["f1"]), _percent(of["names"]["f1"]), f"{of['all']['support']:,}"]
            for domain, of in system["per_domain"].items()
        ]
        yield _table(["Domain", "F1, all", "F1, names", "reference"], rows)


def _by_type(scores: Scores) -> list[tuple[str, Scores]]:
    return [*scores["per_type"].items(), ("all types", scores["all"]), ("names", scores["names"])]


def _error_row(name: str, errors: Scores) -> list[str]:
    shares = (errors[kind] / max(errors["length"], 1) for kind in ("substitutions", "deletions", "insertions"))
    return [f"{name}s", _percent(errors["rate"]), *map(_percent, shares), f"{errors['length']:,}"]


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.1f}"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    sides = ["left", *["right"] * (len(header) - 1)]
    return tabulate([header, *rows], tablefmt="plain", colalign=sides, disable_numparse=True, preserve_whitespace=True)
