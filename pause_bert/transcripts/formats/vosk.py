"""Vosk: the run of objects that its recogniser returns, one for each phrase, with partial guesses between them."""

from collections.abc import Iterator, Sequence

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft, Json, lists, segment_words, timed_word


def matches(document: Json) -> bool:
    if isinstance(document.get("partial"), str) or (document.get("words") and lists(document, "words", "conf")):
        return True
    return lists(document, "result", "word") or lists(document, "alternatives", "result", "text")


def read(results: Sequence[Json]) -> Iterator[Draft]:
    yield Draft(word for result in results if "partial" not in result for word in _words(result))


def _words(result: Json) -> Iterator[Word]:
    best = (result.get("alternatives") or [result])[0]
    items = best.get("result") or best.get("words")
    return map(timed_word, items) if items else segment_words(best.get("text") or "")
