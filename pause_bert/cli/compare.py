"""`pause-bert compare`."""

import orjson

from pause_bert.cli.training import logging_to_stderr, parse
from pause_bert.scoring.comparison_table import format_table, summarize
from pause_bert.training.arguments import CorpusArguments, TaggerOptions, TaggerRun
from pause_bert.training.comparison import SHUFFLED, ComparisonOptions, compare


def main(argv: list[str]) -> int:
    classes = ComparisonOptions, TaggerOptions, CorpusArguments, TaggerRun
    comparison, *rest = parse("compare", "Compare encoders by the taggers trained on them.", classes, argv)
    with logging_to_stderr():
        split, results = compare(comparison, *rest)
    references = [name for position, name in enumerate(results) if position == 0 or name.endswith(SHUFFLED)]
    rows = summarize(results, references)
    encoders = len(results[references[0]])
    if comparison.format == "json":
        print(orjson.dumps({"split": split, "encoders": encoders, "seeds": comparison.seeds, "rows": rows}).decode())
    else:
        unit = "pre-training" if encoders > 1 else "tagger"
        print(f"Scored on the {split} rows; {encoders} × {comparison.seeds} taggers a system.", end=" ")
        print(f"Intervals are 95%, paired over {unit} seeds.\n\n{format_table(rows, references)}")
    return 0
