"""Find named entities, with their times, in transcripts of any supported format, or in audio."""

import argparse
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from tqdm import tqdm

from pause_bert import audio
from pause_bert.cli import report
from pause_bert.cli.options import add_model_options, add_syllable_options
from pause_bert.errors import InputError
from pause_bert.files import new_file
from pause_bert.models.entities import Tagged, Tagger
from pause_bert.tagging.loading import DEFAULT_MODEL, load_tagger, quiet_transformers, read_config
from pause_bert.transcripts import Transcript, read_transcripts
from pause_bert.transcripts.batch import Batch, find_files, started
from pause_bert.transcripts.formats import SUFFIXES
from pause_bert.transcripts.languages import languages_differ
from pause_bert.transcripts.writers import FORMAT_OF_SUFFIX, WRITERS, Options

if TYPE_CHECKING:
    from pause_bert.names import NameMatcher


def parse_arguments(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="pause-bert tag", description=__doc__)
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="transcripts, audio or folders; - or a pipe for standard input")
    add("--model", help="a checkpoint's folder or Hub name (default: a public English model)")
    add_model_options(parser)
    add("--format", type=str.lower, choices=WRITERS, help="default: the extension of --output, else table")
    add("-o", "--output", help="the file to write (default: standard output)")
    add("--overwrite", action="store_true", help="replace the output file if it exists")
    add("--audio", type=Path, help="the recording, so that a click on the HTML page plays it")
    add("--names", type=Path, metavar="FILE", help="expected names, one a line; an entity gets the one it sounds like")
    add_syllable_options(parser)
    add("--speech-model", help=f"transcribes audio files (default: {audio.DEFAULT_SPEECH_MODEL})")
    add("--subword-model", help="a CTC model that hears the audio again, for a tagger that reads syllables")
    add("--language", help="of the audio and the names (default: the model's)")
    arguments = parser.parse_intermixed_args(argv)
    arguments.format = arguments.format or FORMAT_OF_SUFFIX.get(Path(arguments.output or "").suffix.lower(), "table")
    if arguments.audio and arguments.format != "html":
        parser.error("--audio is for the HTML page; add --format html")
    return arguments


def main(argv: list[str]) -> int:
    arguments = parse_arguments(argv)
    # Recordings often lie beside their transcripts, so a folder's audio is transcribed only on request.
    files = find_files(arguments.files, SUFFIXES | audio.SUFFIXES if arguments.speech_model else SUFFIXES)
    for path in (arguments.audio, arguments.names, arguments.syllables):
        if path and not Path(path).exists():
            raise InputError(f"{path}: no such file; check the path")
    if len(files) > 1 and (arguments.audio or arguments.format == "textgrid"):
        raise InputError(f"{'--audio' if arguments.audio else 'a TextGrid'} is for one recording; give one file")
    with Batch(files, report) as batch:
        job = _Job(arguments, batch)
        # The model takes seconds to load, so a bad input or output path is found first.
        transcripts = started(batch.read(job.read, lambda transcript: transcript.recording))
        if transcripts is not None:
            with _open_output(arguments, files) as output:
                options = Options(matches=bool(arguments.names), audio=arguments.audio)
                WRITERS[arguments.format](job.tag(transcripts), output, options)
    return 1 if batch.failures else 0


class _Job:
    """The steps from a file to its entities. Each model is loaded when it is first needed."""

    def __init__(self, arguments: argparse.Namespace, batch: Batch) -> None:
        self.arguments, self.batch = arguments, batch
        self._warned_languages: set[str | None] = set()

    def read(self, file: str) -> Iterable[Transcript]:
        if not audio.is_audio(file):
            return read_transcripts(file)
        Path(file).stat()  # a wrong path or model name is reported before a speech model is downloaded
        read_config(self.arguments.model or DEFAULT_MODEL, self.arguments.revision)
        transcriber = self._transcriber
        with quiet_transformers(), tqdm(desc=file, unit=" s of audio", unit_scale=True, delay=3, leave=False) as bar:
            return [transcriber.transcribe(file, bar.update)]

    def tag(self, transcripts: Iterable[Transcript]) -> Iterator[Tagged]:
        """Load the tagger now, and tag as the result is read."""
        make_matcher = self._read_names()
        tagger = self._load_tagger()
        language = self.arguments.language or tagger.language or "en"
        matcher = make_matcher(language) if make_matcher else None
        self.batch.progress.unpause()  # loading is not part of the rate
        results = self.batch.each(transcripts, lambda transcript: self._tag_one(transcript, tagger, language))
        return results if matcher is None else map(matcher.match, results)

    def _tag_one(self, transcript: Transcript, tagger: Tagger, language: str) -> Tagged:
        arguments, batch = self.arguments, self.batch
        if transcript.language not in self._warned_languages and languages_differ(transcript.language, tagger.language):
            self._warned_languages.add(transcript.language)
            batch.clear()
            print(
                f"pause-bert: warning: {transcript.recording} is in the language {transcript.language!r}, but the model"
                f" was made for {tagger.language!r}; choose one for that language with --model",
                file=sys.stderr,
            )
        if tagger.uses_syllables:
            from pause_bert.syllables.add import add_syllables

            stream, kind = arguments.syllables, arguments.syllables_kind
            transcript = add_syllables(transcript, language, stream, kind, by_name=len(batch.files) > 1)
        if len(batch.files) == 1:
            batch.progress.total = batch.progress.n + len(transcript.words)
        tagged = tagger.tag(transcript, batch.progress.update)
        batch.clear()
        return tagged

    def _load_tagger(self) -> Tagger:
        arguments = self.arguments
        tagger = load_tagger(
            arguments.model,
            revision=arguments.revision,
            trust_remote_code=arguments.trust_remote_code,
            device=arguments.device,
        )
        name = arguments.model or f"{DEFAULT_MODEL}, the default; choose another with --model"
        if (arguments.syllables or arguments.subword_model) and not tagger.uses_syllables:
            raise InputError(f"{arguments.model or DEFAULT_MODEL}: reads no syllables; train one with --use_syllables")
        print(f"pause-bert: tagging with {name}", file=sys.stderr)
        return tagger

    def _read_names(self) -> Callable[[str], NameMatcher] | None:
        """A bad list is reported before the tagger takes seconds to load. Only then is the language known."""
        if not self.arguments.names:
            return None
        from pause_bert.names import NameMatcher, read_names

        return partial(NameMatcher, read_names(self.arguments.names))

    @cached_property
    def _transcriber(self) -> audio.Transcriber:
        arguments = self.arguments
        model = arguments.speech_model or audio.DEFAULT_SPEECH_MODEL
        with quiet_transformers():
            transcriber = audio.Transcriber(model, arguments.subword_model, arguments.device, arguments.language)
        print(f"pause-bert: transcribing with {model}", file=sys.stderr)
        return transcriber


@contextmanager
def _open_output(arguments: argparse.Namespace, files: list[str]) -> Iterator[TextIO]:
    if arguments.output in (None, "-"):
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, as every output format requires
        yield sys.stdout
        return
    inputs = [*files, *filter(None, (arguments.audio, arguments.names, arguments.syllables))]
    with (
        new_file(arguments.output, overwrite=arguments.overwrite, inputs=inputs) as scratch,
        scratch.open("w", encoding="utf-8") as file,
    ):
        yield file
