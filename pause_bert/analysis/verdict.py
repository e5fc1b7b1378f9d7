"""What the numbers of a report say, in words."""

from collections.abc import Mapping
from typing import Any

EDGES = ("before", "after")
ALPHA = 0.05
_FEW_RECORDINGS = 10


def verdict(report: Mapping[str, Any]) -> str:
    """One line. An edge counts as marked only if the clustered test says so."""
    pauses, corpus, positions = report["pauses"], report["corpus"], report["positions"]
    if not pauses["count"]:
        return "No pause is known here: the analysis needs word times from a recogniser that reports gaps."
    if not pauses["share_above_0"]:
        return "Every pause is 0, so these word times say nothing about pauses."
    if not corpus["labelled_words"]:
        return (
            f"{pauses['share_60_ms_or_more']:.1%} of words are followed by a pause of 60 ms or more;"
            " nothing is labelled, so pass --model to see where the pauses fall."
        )
    tests = {edge: test for edge in EDGES if (test := (report["against_inside"][edge] or {}).get("clustered_test"))}
    if not tests:
        return "Too few pauses at the edges of entities or inside them, or too little variation, to compare the two."
    longer, shorter = (
        " and ".join(edge for edge, test in tests.items() if test["p_value"] < ALPHA and sign * test["t"] > 0)
        for sign in (1, -1)
    )
    findings = [f"{word} {edges} entities" for word, edges in (("longer", longer), ("shorter", shorter)) if edges]
    finding = f"Pauses are {' and '.join(findings)}" if findings else "Pauses are not clearly longer around entities"
    means = ", ".join(
        f"{positions[name]['mean_ms']:.1f} ms {name}"
        for name in ("before", "inside", "after")
        if positions[name]["count"]
    )
    return f"{finding} than inside them (mean {means}; 5% level, clustered by {report['clustered_by']})."


def notes(report: Mapping[str, Any]) -> list[str]:
    """What a reader must know before trusting the verdict."""
    corpus, found = report["corpus"], []
    if report["tagged_by"]:
        found.append(f"The entities were found by the model {report['tagged_by']}, and include its errors.")
    if list(report["per_type"]) == ["PROPN"]:
        found.append("Runs of proper nouns (PROPN) stand in for entities.")
    if 0 < corpus["labelled_words"] < corpus["words"]:
        unlabelled = corpus["words"] - corpus["labelled_words"]
        found.append(f"{unlabelled:,} words have no labels: their pauses are described, but have no position.")
    if any(report["against_inside"].values()):
        if report["clustered_by"] == "utterance":
            found.append("With one recording the test is clustered by utterance, and speaks for that recording only.")
        elif corpus["recordings"] < _FEW_RECORDINGS:
            found.append(f"With {corpus['recordings']} recordings the clustered test can miss a real difference.")
    return found
