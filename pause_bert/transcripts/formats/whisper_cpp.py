"""whisper.cpp: `--output-json` has timed segments, and `--output-json-full` their word pieces too."""

import re
from collections.abc import Iterator, Sequence

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft, Json, label, lists, number, segment_words

_CONTROL_TOKEN = re.compile(r"\[_\w+\]|<\|\w+\|>")
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff]")  # Thai, Lao, Japanese, Chinese


def holds_raw_bytes(head: bytes) -> bool:
    """Whether a file is whisper.cpp's, where a token can hold part of a UTF-8 character."""
    return bool(re.search(rb'"(systeminfo|transcription)"\s*:', head))


def matches(document: Json) -> bool:
    return lists(document, "transcription", "offsets")


def read(document: Json) -> Iterator[Draft]:
    translated = (document.get("params") or {}).get("translate")
    language = "en" if translated else label((document.get("result") or {}).get("language"), "auto")
    yield Draft(_words(document["transcription"]), language, reports_pauses=False)


def _words(segments: Sequence[Json]) -> Iterator[Word]:
    spaced = any(segment["text"].startswith(" ") for segment in segments)
    for segment in segments:
        speaker = label(segment.get("speaker"), "?")
        tokens = [token for token in segment.get("tokens") or () if not _CONTROL_TOKEN.fullmatch(token["text"])]
        if tokens and all("offsets" in token for token in tokens):
            words = [_word(pieces, speaker) for pieces in _group(tokens)]
        else:
            words = list(segment_words(_decode(segment["text"]), *_times(segment), speaker))
        if words:
            # With --max-len a segment can start inside a word.
            words[0] = words[0]._replace(attached=spaced and not segment["text"].startswith(" "))
            words[-1] = words[-1]._replace(ends_utterance=segment.get("speaker_turn_next") is True)
        yield from words


def _group(tokens: Sequence[Json]) -> Iterator[Sequence[Json]]:
    """The pieces of each word. A space starts a word; so does each whole character of a script without spaces."""
    first = 0
    for index in range(1, len(tokens)):
        before = _decode("".join(token["text"] for token in tokens[max(first, index - 4) : index]))
        if tokens[index]["text"].startswith(" ") or _UNSPACED_SCRIPT.match(before[-1:]):
            yield tokens[first:index]
            first = index
    yield tokens[first:]


def _word(pieces: Sequence[Json], speaker: str | None) -> Word:
    text = _decode("".join(piece["text"] for piece in pieces))
    times = [time for piece in pieces for time in _times(piece) if time is not None]  # not always in order
    confidence = min((float(piece["p"]) for piece in pieces if "p" in piece), default=None)
    return Word(text, times[0], max(times), confidence, speaker, attached=not text.startswith(" "))


def _times(item: Json) -> tuple[float | None, float | None]:
    return number(item["offsets"]["from"], 1000), number(item["offsets"]["to"], 1000)


def _decode(text: str) -> str:
    return text.encode(errors="surrogateescape").decode(errors="replace")
