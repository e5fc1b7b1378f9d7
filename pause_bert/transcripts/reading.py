"""Tell a transcript's format by its content, and read it."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from pause_bert.errors import InputError
from pause_bert.models.normalization import normalize
from pause_bert.models.words import Transcript, measure_pauses
from pause_bert.transcripts.formats import ctm, rev_nlp
from pause_bert.transcripts.text import read_text


def read_transcripts(path: str | Path) -> Iterator[Transcript]:
    """Yield each recording in a transcript file."""
    text = read_text(path)
    for draft in (rev_nlp if text.startswith("token|") else ctm).read(text):
        words = [word for word in draft.words if normalize(word.text) and word.text.lower() != "<unk>"]
        yield Transcript(draft.recording or Path(path).stem, measure_pauses(words), draft.language)


def read_transcript(path: str | Path) -> Transcript:
    """Read a transcript file that holds one recording."""
    first, *others = list(islice(read_transcripts(path), 2)) or [Transcript(Path(path).stem, [])]
    if others:
        raise InputError(f"{path}: holds several recordings; read it with read_transcripts, or split it")
    return first
