"""The table of `pause-bert compare`."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from tabulate import tabulate

from pause_bert.scoring.seeds import paired_change

ERROR_RATES = ("eer", "ter", "uer")
Runs = Sequence[Sequence[Mapping[str, Any]]]


def summarize(results: Mapping[str, Runs], references: Sequence[str]) -> list[dict[str, Any]]:
    """A row for each system and domain: mean scores, and the changes against each of the `references` before it.

    Changes are in percent: relative for the error rates, and in points for F1.
    """
    names = list(results)
    domains = list(results[names[0]][0][0]["per_domain"])
    rows = []
    for position, name in enumerate(names):
        for domain in (None, *(domains if len(domains) > 1 else ())):
            row: dict[str, Any] = {"system": name, "domain": domain, "against": {}}
            for metric in (*ERROR_RATES, "f1"):
                own = _percent(results[name], domain, metric)
                row[metric] = fmean(value for encoder in own for value in encoder)
                for reference in (other for other in references if other in names[:position]):
                    relative = metric != "f1"
                    change = paired_change(_percent(results[reference], domain, metric), own, relative)
                    scale = 100 if relative else 1
                    scaled = {k: v if v is None or k == "p" else v * scale for k, v in change._asdict().items()}
                    row["against"].setdefault(reference, {})[metric] = scaled
            rows.append(row)
    return rows


def format_table(rows: Sequence[Mapping[str, Any]], references: Sequence[str]) -> str:
    """The mean scores, then for each reference the changes with their 95% intervals."""
    means = [[row["system"], *(f"{row[key]:.2f}" for key in (*ERROR_RATES, "f1"))] for row in rows if not row["domain"]]
    blocks = [_aligned([["mean, %", "EER", "TER", "UER", "F1"], *means])]
    for reference in references:
        lines = [
            [row["system"], row["domain"] or "all", *map(_interval, row["against"][reference].values())]
            for row in rows
            if reference in row["against"]
        ]
        if lines:
            blocks.append(
                _aligned([[f"against {reference}", "domain", "EER, %", "TER, %", "UER, %", "F1, points"], *lines])
            )
    return "\n\n".join(blocks)


def _percent(runs: Runs, domain: str | None, metric: str) -> list[list[float]]:
    return [
        [100 * (run if domain is None else run["per_domain"][domain])[metric] for run in encoder] for encoder in runs
    ]


def _interval(change: Mapping[str, Any]) -> str:
    return "{mean:+.2f}".format(**change) + (
        "" if change["low"] is None else " [{low:+.2f}, {high:+.2f}]".format(**change)
    )


def _aligned(lines: Sequence[Sequence[str]]) -> str:
    return tabulate(lines, tablefmt="plain", disable_numparse=True, preserve_whitespace=True)
