"""Report whether people pause at the edges of entities, in a corpus or in transcripts."""

import argparse
import json
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from pause_bert.cli.options import add_model_options
from pause_bert.errors import InputError
from pause_bert.files import new_file

FORMAT_OF_SUFFIX = {".json": "json", ".html": "html", ".htm": "html"}


def parse_arguments(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="pause-bert analyze", description=__doc__)
    add = parser.add_argument
    add("corpora", nargs="+", metavar="CORPUS", help="corpus or transcript files, folders, a Hub dataset, or -")
    add("--split", help="only this split of a folder or a dataset (default: all)")
    add("--dataset-config-name", "--dataset_config_name", metavar="NAME", help="the configuration of a Hub dataset")
    add("--across-utterances", action="store_true", help="also class the pauses between one speaker's utterances")
    add("--model", help="tag the words with this checkpoint first, in place of any labels that they have")
    add_model_options(parser, device=False)
    add("--format", type=str.lower, choices=("table", "json", "html"), help="default: by --output, else table")
    add("-o", "--output", help="the file to write (default: standard output)")
    add("--overwrite", action="store_true", help="replace the output file if it exists")
    arguments = parser.parse_intermixed_args(argv)
    arguments.format = arguments.format or FORMAT_OF_SUFFIX.get(Path(arguments.output or "").suffix.lower(), "table")
    return arguments


def main(argv: list[str]) -> int:
    arguments = parse_arguments(argv)
    to_file = arguments.output not in (None, "-")
    inputs = (
        [file for corpus in map(Path, arguments.corpora) for file in (corpus, *corpus.rglob("*"))] if to_file else []
    )
    output = new_file(arguments.output, overwrite=arguments.overwrite, inputs=inputs) if to_file else nullcontext()
    with output as scratch:
        report = _analyze(arguments)
        content = _render(report, arguments).encode(errors="replace")
        (scratch.write_bytes if scratch else sys.stdout.buffer.write)(content)
    if to_file:
        print(report["verdict"])
    return 0


def _analyze(arguments: argparse.Namespace) -> dict[str, Any]:
    from tqdm import tqdm

    from pause_bert.analysis import analyze, read_corpus, tag_rows
    from pause_bert.transcripts.batch import started

    sources = dict.fromkeys(arguments.corpora)
    rows = (row for source in sources for row in read_corpus(source, arguments.split, arguments.dataset_config_name))
    spoken = started(row for row in rows if row["words"])  # a bad path is found before a model is loaded
    if spoken is None:
        raise InputError(f"{', '.join(sources)}: holds no words; give a corpus or transcripts that do")
    if not arguments.model:
        return analyze(spoken, across_utterances=arguments.across_utterances)

    from pause_bert.tagging import load_tagger

    tagger = load_tagger(arguments.model, revision=arguments.revision, trust_remote_code=arguments.trust_remote_code)
    with tqdm(desc="tagging", unit=" words", unit_scale=True, delay=3, leave=False, disable=None) as progress:
        tagged = tag_rows(spoken, tagger, progress.update)
        return analyze(tagged, across_utterances=arguments.across_utterances, tagged_by=arguments.model)


def _render(report: dict[str, Any], arguments: argparse.Namespace) -> str:
    if arguments.format == "json":
        return json.dumps(report, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
    if arguments.format == "html":
        from pause_bert.analysis.page import format_html

        first, *others = arguments.corpora
        return format_html(report, Path(first).name + (f" and {len(others)} more" if others else ""))

    from pause_bert.analysis.tables import format_text

    return format_text(report)
