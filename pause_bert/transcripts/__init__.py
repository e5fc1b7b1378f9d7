"""Transcripts in, whatever recogniser wrote them, and tagged transcripts out. No torch."""

from pause_bert.models.words import Transcript, Word
from pause_bert.transcripts.reading import read_as_rows, read_transcript, read_transcripts
from pause_bert.transcripts.text import read_text

__all__ = ["Transcript", "Word", "read_as_rows", "read_text", "read_transcript", "read_transcripts"]
