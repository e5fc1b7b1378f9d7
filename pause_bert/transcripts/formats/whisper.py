"""Whisper and its kin: the OpenAI API, faster-whisper, whisper-timestamped and WhisperX.

Their scripts also dump a bare list of segments or of words, which is read here too.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import (
    Draft,
    Json,
    Malformed,
    label,
    lists,
    mark_fragments,
    number,
    segment_words,
    timed_word,
)

_LONGEST_WORD = 40  # seconds; Whisper can stretch a word over its whole window of 30


def matches(document: Json) -> bool:
    return any(lists(document, key, "text", "word", "words") for key in ("segments", "words", "word_segments"))


def matches_segment(document: Json) -> bool:
    return (
        "start" in document and "end" in document and ("seek" in document or lists(document, "words", "word", "text"))
    )


def matches_word(document: Json) -> bool:
    return isinstance(document.get("word"), str)


def matches_text(document: Json) -> bool:
    return isinstance(document.get("text"), str) and "start_word" not in document  # which marks our own entities


def read(document: Json) -> Iterator[Draft]:
    segments = document.get("segments") or []
    listed = document.get("words") or document.get("word_segments")
    if not segments or (listed and not any(segment.get("words") for segment in segments)):
        segments = [{"words": listed, "text": document.get("text")}]
    yield _draft(segments, label(document.get("language") or document.get("language_code")), "duration" in document)


def read_segments(segments: Sequence[Json]) -> Iterator[Draft]:
    # A list of objects that each hold one timed word in `text` is a list of words.
    if all("start" in item and "seek" not in item and not item.get("words") for item in segments) and all(
        len(item["text"].split()) < 2 for item in segments
    ):
        yield from read_words(segments)
    else:
        yield _draft(segments, label(segments[0].get("language")))


def read_words(words: Sequence[Json]) -> Iterator[Draft]:
    yield _draft([{"words": words}])


def _draft(segments: Sequence[Json], language: str | None = None, from_openai: bool = False) -> Draft:
    # Whisper's own alignment stretches words over the silence between them. WhisperX (`score`) and
    # whisper-timestamped (`confidence`) align again, and leave gaps.
    keys = {key for segment in segments for item in (segment.get("words") or ())[:1] for key in item}
    is_whisper = from_openai or "probability" in keys or "seek" in segments[0]
    stretched = is_whisper and not keys & {"score", "confidence"}
    words = [word for segment in segments for word in _words(segment)]
    _check_unit(words)
    return Draft(words, language, reports_pauses=not stretched)


def _check_unit(words: Sequence[Word]) -> None:
    """A list cut out of a result in milliseconds, such as AssemblyAI's, has the same keys as one in seconds."""
    spans = [(word.start or 0, word.end or 0) for word in words if word.timed]
    overlong = sum(start % 1 == end % 1 == 0 and end - start >= _LONGEST_WORD for start, end in spans)
    if 2 * overlong > len(spans):
        problem = "its times look like milliseconds; give seconds, or the recogniser's whole result"
        raise Malformed(problem, f"{overlong} of {len(spans)} words")


def _words(segment: Json) -> Iterator[Word]:
    start, end, speaker = number(segment.get("start")), number(segment.get("end")), label(segment.get("speaker"))
    words = [timed_word(item, speaker) for item in segment.get("words") or ()]
    if not words:
        return segment_words(segment.get("text") or "", start, end, speaker)
    # WhisperX cannot time numbers. Inside a segment their neighbours bound them; at its edges, the segment does.
    if words[0].start is None and start is not None:
        words[0] = words[0]._replace(start=start, approximate=True)
    if words[-1].end is None and end is not None:
        words[-1] = words[-1]._replace(end=end, approximate=True)
    spaced = any(after.text.startswith(" ") and before.text.strip() for before, after in pairwise(words))
    return mark_fragments(words, "".join(word.text for word in words) if spaced else segment.get("text") or "")
