"""The result of transformers' `automatic-speech-recognition` pipeline, with `return_timestamps`."""

from collections.abc import Iterator, Sequence

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft, Json, label, lists, mark_fragments, number, segment_words


def matches(document: Json) -> bool:
    return lists(document, "chunks", "timestamp")


def read(document: Json) -> Iterator[Draft]:
    # insanely-fast-whisper repeats the chunks under `speakers`, with a speaker on each.
    with_speakers = lists(document, "speakers", "timestamp") and len(document["speakers"]) == len(document["chunks"])
    chunks = document["speakers" if with_speakers else "chunks"]
    if not chunks:
        yield Draft(segment_words(document.get("text") or ""))
        return
    language = label(chunks[0].get("language") or next(iter(document.get("languages") or ()), None))
    words = map(_word, chunks)
    if any(len(chunk["text"].split()) > 1 for chunk in chunks):
        phrases = (segment_words(chunk.text, chunk.start, chunk.end, chunk.speaker) for chunk in words)
        yield Draft((word for phrase in phrases for word in phrase), language)
    elif _is_whisper(chunks):
        yield Draft(mark_fragments(words, "".join(chunk["text"] for chunk in chunks)), language, reports_pauses=False)
    else:
        yield Draft(words, language)


def _is_whisper(chunks: Sequence[Json]) -> bool:
    """Whisper's words start with a space. Those of a CTC model, whose gaps are real, do not."""
    return any(chunk["text"].startswith(" ") for chunk in chunks)


def _word(chunk: Json) -> Word:
    start, end = chunk["timestamp"] or (None, None)
    return Word(chunk["text"], number(start), number(end), speaker=label(chunk.get("speaker")))
