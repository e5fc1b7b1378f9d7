"""The feature CRF with and without syllables: on Earnings-21's references and recogniser output, or on GermEval.

Models are kept in the runs folder, and one that is already there is not trained again.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pause_bert.corpus import Row, read_rows
from pause_bert.scoring.error_rates import syllable_errors, word_errors
from pause_bert.scoring.evaluation import Options, evaluate
from pause_bert.scoring.pairing import Pair, read_pairs
from pause_bert.scoring.predictions import Found, run_tagger
from pause_bert.syllables.add import add_syllables, with_stream
from pause_bert.syllables.feature_crf import FeatureCrfTagger, FeatureSettings

PRIOR_VARIANCE, ITERATIONS = 10.0, 60
STREAMS = ("amazon", "librispeech")


def model(folder: Path, rows: Iterator[Row], settings: FeatureSettings) -> FeatureCrfTagger:
    if not folder.exists():
        FeatureCrfTagger.train(rows, settings, prior_variance=PRIOR_VARIANCE, max_iterations=ITERATIONS).save(folder)
    return FeatureCrfTagger.load(folder)


def print_table(title: str, report: dict[str, Any], types: Sequence[str]) -> None:
    """F1 of each system, with the p-value of its difference from the first."""

    def cells(scores: dict[str, Any]) -> list[dict[str, float]]:
        return [*(scores["per_type"][kind] for kind in types), scores["names"], scores["all"]]

    header = [title, *types, "Names", "All types", "Gain on names (95%)"]
    print("\n| " + " | ".join(header) + " |\n" + "| --- " * len(header) + "|")
    for system, tests in zip(report["systems"], [None, *report["comparisons"]], strict=True):
        row, gain = [f"{100 * cell['f1']:.1f}" for cell in cells(system)], ""
        if tests:
            row = [f"{f1} (p {test['p_value']:.2g})" for f1, test in zip(row, cells(tests), strict=True)]
            gain = "{:+.1f} ({:+.1f} to {:+.1f})".format(
                *(100 * tests["names"][k] for k in ("difference", "low", "high"))
            )
        print("| " + " | ".join([system["name"], *row, gain]) + " |", flush=True)


def compare(title: str, pairs: list[Pair], found: dict[str, Found], language: str, types: Sequence[str]) -> Any:
    report = evaluate(pairs, found, Options(language))
    print_table(title, report, types)
    return report


def earnings21(corpus: Path, runs: Path, split: str) -> dict[str, Any]:
    def trained(on: str, syllables: bool, stream: str | None = None) -> FeatureCrfTagger:
        rows = read_rows(corpus / on / "train.parquet")
        rows = with_stream(rows, "en", corpus / stream / "train.parquet", by_name=True) if stream else rows
        name = f"{on}-{stream or ('pronounced' if syllables else 'plain')}"
        return model(runs / name, rows, FeatureSettings("en", syllables))

    def file(system: str) -> Path:
        return corpus / system / f"{split}.parquet"

    written, heard = read_pairs([file("reference")]), read_pairs([file("reference")], [file("kaldi")])
    timed = {
        stream: [replace(pair, heard=add_syllables(pair.heard, "en", file(stream), by_name=True)) for pair in heard]
        for stream in STREAMS
    }
    reports = {}
    for title, on, pairs in (
        ("Trained on references, scored on references", "reference", written),
        ("Trained on references, scored on Kaldi", "reference", heard),
        ("Trained on Kaldi, scored on Kaldi", "kaldi", heard),
    ):
        found = {
            "no syllables": run_tagger(trained(on, False), pairs),
            "pronounced": run_tagger(trained(on, True), pairs),
        }
        for stream in STREAMS if pairs is heard else ():
            tagger = trained(on, True, stream if on == "kaldi" else None)
            found[f"{stream}, by time"] = run_tagger(tagger, timed[stream])
        reports[title] = compare(title, pairs, found, "en", ("PERSON", "GPE", "ORG"))

    rates = {"Kaldi's words": word_errors(heard, "en"), "Kaldi's syllables": syllable_errors(heard, "en")}
    rates |= {f"syllables of {stream}, by time": syllable_errors(timed[stream], "en") for stream in STREAMS}
    print("\n| Errors, % | Rate | Substituted | Deleted | Inserted |\n" + "| --- " * 5 + "|")
    for name, errors in rates.items():
        shares = [
            errors["rate"],
            *(errors[key] / errors["length"] for key in ("substitutions", "deletions", "insertions")),
        ]
        print(f"| {name} | " + " | ".join(f"{100 * share:.1f}" for share in shares) + " |")
    return reports


def germeval(corpus: Path, runs: Path, split: str) -> dict[str, Any]:
    pairs, reports = read_pairs([corpus / f"{split}.parquet"]), {}
    for title, normalization in (("With capitals", "cased"), ("In lower case", "spoken")):
        found = {}
        for name, syllables in (("no syllables", False), ("pronounced", True)):
            folder = runs / f"germeval-{normalization}-{'pronounced' if syllables else 'plain'}"
            tagger = model(folder, read_rows(corpus / "train.parquet"), FeatureSettings("de", syllables, normalization))
            found[name] = run_tagger(tagger, pairs, "de")
        reports[title] = compare(title, pairs, found, "de", ("PER", "LOC", "ORG"))
    return reports


def main() -> None:
    tables = {"earnings21": earnings21, "germeval": germeval}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("corpus", type=Path, help="the folder that the corpus's converter wrote")
    parser.add_argument("runs", type=Path, help="a folder for the models and the full scores")
    parser.add_argument("--split", default="test")
    args = parser.parse_args()
    reports = tables[args.table](args.corpus, args.runs, args.split)
    (args.runs / f"{args.table}-{args.split}.json").write_text(json.dumps(reports, indent=2) + "\n")


if __name__ == "__main__":
    main()
