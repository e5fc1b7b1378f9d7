"""A report as tables, for the terminal and the page."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from tabulate import tabulate

from pause_bert.analysis.gaps import POSITIONS
from pause_bert.analysis.verdict import EDGES

Report = Mapping[str, Any]
MAIN_POSITIONS = ("before", "inside", "after")


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def format_text(report: Report) -> str:
    """Every table, then the notes, then the verdict."""
    parts = []
    for title, header, rows in tables(report):
        alignment = ["left"] + ["left" if name.startswith("commonest") else "right" for name in header[1:]]
        parts.append(f"{title}\n" + tabulate(rows, header, "plain", disable_numparse=True, colalign=alignment))
    return "\n\n".join([*parts, "\n".join([*report["notes"], report["verdict"]])]) + "\n"


def tables(report: Report) -> Iterator[Table]:
    """The tables that have something to show."""
    yield _corpus(report)
    domains, types = report["per_domain"], report["per_type"]
    compared = report["corpus"]["entities"] and report["pauses"]["count"]
    if compared:
        labelled = {f"{name} ({', '.join(POSITIONS[name])})": of for name, of in report["positions"].items()}
        yield _samples("Pauses by position", "position", labelled)
        yield _samples("Pauses by pair of tags", "tags", report["tag_pairs"])
        yield _tests(report)
    if domains:
        yield _domains(domains)
        if compared:
            yield _groups("Pauses per domain", "domain", {name: of | of["corpus"] for name, of in domains.items()})
    if types:
        yield _groups("Pauses per type", "type", types)


def _corpus(report: Report) -> Table:
    corpus, pauses, left_out = report["corpus"], report["pauses"], report["left_out"]
    rows = {
        "recordings": _cell(corpus["recordings"]),
        "utterances": _cell(corpus["utterances"]),
        "words": _cell(corpus["words"]),
        "words per utterance": _cell(corpus["words_per_utterance"]),
        "entities": _cell(corpus["entities"] if corpus["labelled_words"] else None),
        "words per entity": _cell(corpus["words_per_entity"], ".2f"),
        "words in entities": _cell(corpus["share_of_words_in_entities"], ".1%"),
        "mean pause per word, ms": _cell(pauses["mean_ms"]),
        "pauses above 0": _cell(pauses["share_above_0"], ".1%"),
        "their tertiles, ms": ", ".join(f"{edge:.0f}" for edge in pauses["tertiles_ms"] or ()) or "-",
        "pauses of 60 ms or more": _cell(pauses["share_60_ms_or_more"], ".1%"),
        "left out: unknown": _cell(left_out["unknown"]),
        "left out: over 10 s": _cell(left_out["over_10_s"]),
        "no position: ends an utterance": _cell(left_out["utterance_final"]),
    }
    return Table("Corpus", [], [list(row) for row in rows.items()])


def _samples(title: str, heading: str, samples: Report) -> Table:
    rows = [
        [name, *(_cell(of[key]) for key in ("count", "mean_ms", "sd_ms")), _cell(of["share_60_ms_or_more"], ".1%")]
        for name, of in samples.items()
    ]
    return Table(title, [heading, "count", "mean ms", "sd ms", ">= 60 ms"], rows)


def _tests(report: Report) -> Table:
    def column(comparison: Report) -> dict[str, str]:
        plain, clustered = comparison.get("t_test") or {}, comparison.get("clustered_test") or {}
        return {
            "difference, ms": _cell(comparison.get("difference_ms"), "+.1f"),
            "Cohen's d": _cell(comparison.get("cohens_d"), "+.2f"),
            "Cliff's delta": _cell(comparison.get("cliffs_delta"), "+.2f"),
            "Welch's t": _cell(plain.get("t")),
            "p, t-test": _p_value(plain),
            f"p, clustered by {report['clustered_by']}": _p_value(clustered),
            "95% interval, clustered": "{low_ms:+.1f} to {high_ms:+.1f}".format_map(clustered) if clustered else "-",
        }

    before, after = (column(report["against_inside"][edge] or {}) for edge in EDGES)
    return Table("Edges against inside", ["", *EDGES], [[name, before[name], after[name]] for name in before])


def _domains(domains: Report) -> Table:
    rows = [
        [
            printable(name),
            *(_cell(of["corpus"][key]) for key in ("utterances", "words_per_utterance")),
            _cell(of["corpus"]["share_of_words_in_entities"], ".1%"),
            _cell(of["pauses"]["mean_ms"]),
            ", ".join(
                f"{printable(kind)} ({_cell(about['words_per_entity'])})"
                for kind, about in of["corpus"]["commonest_types"].items()
            ),
        ]
        for name, of in domains.items()
    ]
    header = ["domain", "utterances", "words each", "in entities", "mean pause ms", "commonest types (words each)"]
    return Table("Domains", header, rows)


def _groups(title: str, heading: str, groups: Report) -> Table:
    rows = []
    for name, of in groups.items():
        row = [printable(name), _cell(of["entities"]), _cell(of["words_per_entity"], ".2f")]
        row += [_cell(of["positions"][position]["mean_ms"]) for position in MAIN_POSITIONS]
        for comparison in (of["against_inside"][edge] or {} for edge in EDGES):
            row += [_cell(comparison.get("cohens_d"), "+.2f"), _p_value(comparison.get("clustered_test"))]
        rows.append(row)
    header = [heading, "entities", "words each", *MAIN_POSITIONS, "d before", "p before", "d after", "p after"]
    return Table(f"{title}: means in ms, Cohen's d against inside, clustered p", header, rows)


def printable(name: str) -> str:
    """A name from the corpus, with any control characters spelled out."""
    return name if name.isprintable() else repr(name)


def _cell(value: float | None, style: str = ".1f") -> str:
    return "-" if value is None else format(value, "," if isinstance(value, int) else style)


def _p_value(test: Report | None) -> str:
    return "-" if not test else "<0.001" if test["p_value"] < 0.001 else f"{test['p_value']:.3f}"
