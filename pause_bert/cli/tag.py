"""Find named entities, with their times, in transcripts of any supported format."""

import argparse
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from pause_bert.cli import report
from pause_bert.errors import InputError
from pause_bert.files import new_file
from pause_bert.models.entities import Tagged, Tagger
from pause_bert.transcripts import Transcript, read_transcripts
from pause_bert.transcripts.batch import Batch, find_files, started
from pause_bert.transcripts.languages import languages_differ
from pause_bert.transcripts.writers import FORMAT_OF_SUFFIX, WRITERS, Options


def parse_arguments(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="pause-bert tag", description=__doc__)
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="transcripts or folders of them; - or a pipe for standard input")
    add("--model", help="a checkpoint's folder or Hub name (default: a public English model)")
    add("--revision", help="the model's branch, tag or commit on the Hub")
    add("--trust-remote-code", action="store_true", help="let a model run Python code of its own")
    add("--device", help="cpu, cuda, cuda:1 or mps")
    add("--format", type=str.lower, choices=WRITERS, help="default: the extension of --output, else table")
    add("-o", "--output", help="the file to write (default: standard output)")
    add("--overwrite", action="store_true", help="replace the output file if it exists")
    add("--audio", type=Path, help="the recording, so that a click on the HTML page plays it")
    arguments = parser.parse_intermixed_args(argv)
    arguments.format = arguments.format or FORMAT_OF_SUFFIX.get(Path(arguments.output or "").suffix.lower(), "table")
    if arguments.audio and arguments.format != "html":
        parser.error("--audio is for the HTML page; add --format html")
    return arguments


def main(argv: list[str]) -> int:
    arguments = parse_arguments(argv)
    files = find_files(arguments.files)
    if arguments.audio and not arguments.audio.is_file():
        raise InputError(f"{arguments.audio}: no such audio file; check the path")
    if len(files) > 1 and (arguments.audio or arguments.format == "textgrid"):
        raise InputError(f"{'--audio' if arguments.audio else 'a TextGrid'} is for one recording; give one file")
    with Batch(files, report) as batch:
        # The model takes seconds to load, so a bad input or output path is found first.
        transcripts = started(batch.read(read_transcripts, lambda transcript: transcript.recording))
        if transcripts is not None:
            with _open_output(arguments, files) as output:
                results = _tag(transcripts, _load_tagger(arguments), batch)
                WRITERS[arguments.format](results, output, Options(audio=arguments.audio))
    return 1 if batch.failures else 0


def _load_tagger(arguments: argparse.Namespace) -> Tagger:
    from pause_bert.tagging import DEFAULT_MODEL, load_tagger

    tagger = load_tagger(
        arguments.model,
        revision=arguments.revision,
        trust_remote_code=arguments.trust_remote_code,
        device=arguments.device,
    )
    name = arguments.model or f"{DEFAULT_MODEL}, the default; choose another with --model"
    print(f"pause-bert: tagging with {name}", file=sys.stderr)
    return tagger


def _tag(transcripts: Iterable[Transcript], tagger: Tagger, batch: Batch) -> Iterator[Tagged]:
    batch.progress.unpause()  # loading the model is not part of the rate
    warned = set()
    for transcript in transcripts:
        if transcript.language not in warned and languages_differ(transcript.language, tagger.language):
            warned.add(transcript.language)
            batch.clear()
            print(
                f"pause-bert: warning: {transcript.recording} is in the language {transcript.language!r}, but the model"
                f" was made for {tagger.language!r}; choose one for that language with --model",
                file=sys.stderr,
            )
        if len(batch.files) == 1:
            batch.progress.total = batch.progress.n + len(transcript.words)
        # Between reading and tagging: `transcript`.
        tagged = tagger.tag(transcript, batch.progress.update)
        # Between tagging and writing: `tagged`.
        batch.clear()
        yield tagged


@contextmanager
def _open_output(arguments: argparse.Namespace, files: list[str]) -> Iterator[TextIO]:
    if arguments.output in (None, "-"):
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, as every output format requires
        yield sys.stdout
        return
    inputs = [*files, arguments.audio] if arguments.audio else files
    with (
        new_file(arguments.output, overwrite=arguments.overwrite, inputs=inputs) as scratch,
        scratch.open("w", encoding="utf-8") as file,
    ):
        yield file
