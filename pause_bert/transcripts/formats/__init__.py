"""One module for each transcript format, and the order in which they are tried.

To add a format, write `matches` and `read` in a new module and list it here. A text format's `matches` sees the first
lines of a file that are not blank, and its `read` the whole text. A JSON format's `matches` sees one object, and its
`read` that object or, if the format is a `run`, all the objects of the file.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from pause_bert.transcripts.draft import Draft
from pause_bert.transcripts.formats import (
    assemblyai,
    aws,
    azure,
    conll_bio,
    conll_u,
    ctm,
    deepgram,
    google,
    plain_text,
    rev_ai,
    rev_nlp,
    speechmatics,
    subtitles,
    textgrid,
    transformers_asr,
    vosk,
    whisper,
    whisper_cpp,
)


class Format(NamedTuple):
    """How to recognise and read one format."""

    name: str
    matches: Callable[[Any], bool]
    read: Callable[[Any], Iterable[Draft]]
    suffixes: tuple[str, ...] = ()  # they choose the files in a folder, and the message for a damaged file
    run: bool = False  # a recording is a run of JSON objects, as a live recogniser sends them


TEXT_FORMATS = (
    Format("WebVTT", subtitles.matches_webvtt, subtitles.read_webvtt, (".vtt",)),
    Format("TextGrid", textgrid.matches, textgrid.read, (".textgrid",)),
    Format("SRT", subtitles.matches_srt, subtitles.read_srt, (".srt",)),
    Format("Rev NLP", rev_nlp.matches, rev_nlp.read, (".nlp",)),
    Format("CoNLL-U", conll_u.matches, conll_u.read, (".conllu",)),
    Format("CTM", ctm.matches, ctm.read, (".ctm",)),
    Format("CoNLL", conll_bio.matches, conll_bio.read, (".conll", ".iob", ".iob2", ".bio")),
)
PLAIN_TEXT = Format("plain text", bool, plain_text.read, (".txt",))

JSON_FORMATS = (
    Format("Amazon Transcribe", aws.matches, aws.read),
    Format("Deepgram", deepgram.matches, deepgram.read),
    Format("Deepgram", deepgram.matches_live, deepgram.read_live, run=True),
    Format("Speechmatics", speechmatics.matches_legacy, speechmatics.read_legacy),
    Format("Speechmatics", speechmatics.matches_live, speechmatics.read_live, run=True),
    Format("Speechmatics", speechmatics.matches, speechmatics.read),
    Format("Google Speech-to-Text", google.matches_live, google.read_live, run=True),
    Format("Google Speech-to-Text", google.matches, google.read),
    Format("Azure", azure.matches_batch, azure.read_batch),
    Format("Azure", azure.matches_live, azure.read_live, run=True),
    Format("AssemblyAI", assemblyai.matches_live, assemblyai.read_live, run=True),
    Format("AssemblyAI", assemblyai.matches, assemblyai.read),
    Format("Rev AI", rev_ai.matches, rev_ai.read),
    Format("whisper.cpp", whisper_cpp.matches, whisper_cpp.read),
    Format("transformers", transformers_asr.matches, transformers_asr.read),
    Format("Vosk", vosk.matches, vosk.read, run=True),
    Format("Whisper", whisper.matches_segment, whisper.read_segments, run=True),
    Format("Whisper", whisper.matches, whisper.read),
)
# Many files hold a `text` or a `word` somewhere, so these are tried only when nothing else matches.
BARE_JSON_FORMATS = (
    Format("a list of timed words", whisper.matches_word, whisper.read_words, run=True),
    Format("JSON text", whisper.matches_text, whisper.read_segments, run=True),
)

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SUFFIXES = frozenset({*JSON_SUFFIXES, ".parquet"}).union(*(format.suffixes for format in (*TEXT_FORMATS, PLAIN_TEXT)))
