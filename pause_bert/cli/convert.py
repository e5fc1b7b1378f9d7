"""Turn transcripts into corpus rows, one utterance a row."""

import argparse
import sys
from collections.abc import Iterator

from pause_bert.cli import report
from pause_bert.cli.options import add_model_options, add_syllable_options
from pause_bert.corpus import Row, to_rows, write_rows
from pause_bert.corpus.writing import write_json_lines
from pause_bert.models.words import LONG_PAUSE_MS, MAX_UTTERANCE_WORDS
from pause_bert.tagging import load_tagger
from pause_bert.tagging.rows import label_rows, with_new_names
from pause_bert.transcripts import read_as_rows, read_transcripts
from pause_bert.transcripts.batch import Batch, find_files, started


def parse_arguments(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="pause-bert convert", description=__doc__)
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="transcripts or folders of them; - or a pipe for standard input")
    add("-o", "--output", help="a .parquet or .jsonl file (default: JSON Lines on standard output)")
    add("--overwrite", action="store_true", help="replace the output file if it exists")
    add("--domain", help="the domain of rows that have none; reports are split by it")
    add("--long-pause-ms", type=float, default=LONG_PAUSE_MS, help="this pause ends a row (default: %(default).0f)")
    add("--max-words", type=int, default=MAX_UTTERANCE_WORDS, help="most words in a row (default: %(default)s)")
    add(
        "--reference", metavar="PATH", help="labelled transcripts of the same recordings; their labels are carried over"
    )
    add("--model", help="a tagger that labels the rows that have no labels")
    add_model_options(parser)
    add("--new-names", action="store_true", help="keep only rows with a name that is kept under four times so far")
    add("--spoken", type=float, default=0, metavar="SHARE", help="rewrite this share of rows with numbers in words")
    add_syllable_options(parser)
    add("--language", default="en", help="of the syllables and of --spoken (default: %(default)s)")
    arguments = parser.parse_intermixed_args(argv)
    if not (arguments.max_words > 0 and arguments.long_pause_ms > 0):
        parser.error("--max-words and --long-pause-ms must be above 0")
    if not 0 <= arguments.spoken <= 1:
        parser.error("--spoken is a share, from 0 to 1")
    return arguments


def main(argv: list[str]) -> int:
    arguments = parse_arguments(argv)
    files = find_files(arguments.files)
    inputs, references = [*files, *filter(None, [arguments.syllables])], None
    if arguments.reference:
        from pause_bert.scoring.references import References

        labelled = find_files([arguments.reference])
        inputs, references = inputs + labelled, References(labelled)

    def read(file: str) -> Iterator[Row]:
        cutting = arguments.domain, arguments.long_pause_ms, arguments.max_words
        if references is None:
            rows = read_as_rows(file, *cutting)
        else:
            rows = (row for heard in read_transcripts(file) for row in to_rows(references.label(heard, file), *cutting))
        if stream := arguments.syllables:
            from pause_bert.syllables.add import with_stream

            rows = with_stream(rows, arguments.language, stream, arguments.syllables_kind, by_name=len(files) > 1)
        for row in rows:
            batch.progress.update(len(row["words"]))
            yield row

    with Batch(files, report) as batch:
        rows = started(batch.read(read, lambda row: row["recording"]))
        if rows is None and batch.failures:
            return 1
        rows = _for_training(rows or iter(()), arguments)
        if arguments.output in (None, "-"):
            write_json_lines(rows, sys.stdout.buffer)
        else:
            write_rows(rows, arguments.output, overwrite=arguments.overwrite, inputs=inputs)
    return 1 if batch.failures else 0


def _for_training(rows: Iterator[Row], arguments: argparse.Namespace) -> Iterator[Row]:
    """The rows after `--model`, `--new-names` and `--spoken`. Nothing is loaded until the first is asked for."""
    if arguments.model:
        options = {name: getattr(arguments, name) for name in ("revision", "trust_remote_code", "device")}
        rows = label_rows(load_tagger(arguments.model, **options), rows)
    if arguments.new_names:
        rows = with_new_names(rows)
    if arguments.spoken:
        from pause_bert.corpus.spoken import as_spoken

        rows = as_spoken(rows, arguments.spoken, arguments.language)
    yield from rows
