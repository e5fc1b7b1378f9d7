"""One HTML page that needs no other file: the transcript with its entities, its pauses and, if given, its audio."""

import base64
import logging
import mimetypes
from collections.abc import Iterable, Iterator
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, TextIO

from pause_bert.models.entities import Entity, Tagged
from pause_bert.models.words import Word, cut_utterances, split_to_fit
from pause_bert.transcripts.writers.common import Options, clock, name_voices, only_recording

logger = logging.getLogger(__name__)

MAX_EMBEDDED_AUDIO_BYTES = 100 * 2**20
SHORTEST_PAUSE_MS = 50  # shorter gaps come from how recognisers round their times
_PARAGRAPH_WORDS = 80


class _Paragraph(NamedTuple):
    voice: str
    start: float | None
    pieces: list[tuple[Entity | None, list[Word]]]  # an entity with its words, or one word outside any


def write_html(results: Iterable[Tagged], file: TextIO, options: Options) -> None:
    """Write the page. Jinja escapes everything that comes from a transcript."""
    import jinja2

    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True)
    template = environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
    if options.audio:
        results = [only_recording(results, "--audio plays one recording; tag them one at a time, or leave it out")]
    page = template.generate(
        recordings=((tagged, _paragraphs(tagged)) for tagged in results),
        audio=options.audio and _audio_address(options.audio),
        clock=clock,
        shortest_pause_ms=SHORTEST_PAUSE_MS,
    )
    file.writelines(page)


def _paragraphs(tagged: Tagged) -> Iterator[_Paragraph]:
    words = list(tagged.transcript.words)
    entities, voices = {entity.start_word: entity for entity in tagged.entities}, name_voices(words)
    for index, (voice, next_voice) in enumerate(pairwise(voices)):
        if voice != next_voice:  # the wait while someone else talks would look like silence
            words[index] = words[index]._replace(pause_ms=None)
    index = 0
    for first, last in cut_utterances(words, tags=tagged.tags):
        pauses = [word.pause_ms for word in words[first:last]]
        for _, end in split_to_fit([1] * (last - first), _PARAGRAPH_WORDS, pauses, tagged.tags[first:last]):
            start, pieces = index, []
            while index < first + end:
                entity = entities.get(index)
                following = entity.end_word if entity else index + 1
                pieces.append((entity, words[index:following]))
                index = following
            if pieces:
                yield _Paragraph(voices[start], words[start].start, pieces)


def _audio_address(path: Path) -> str:
    if path.stat().st_size > MAX_EMBEDDED_AUDIO_BYTES:
        logger.warning(
            "%s: over %d MiB, so the page links to it; keep it in place", path, MAX_EMBEDDED_AUDIO_BYTES >> 20
        )
        return path.resolve().as_uri()
    kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
    return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
