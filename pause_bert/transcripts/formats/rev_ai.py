"""Rev AI's monologues, and those of the `vosk-transcriber` command, which lists `terms` in place of `elements`."""

from collections.abc import Iterator

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft, Json, label, lists, mark_fragments, pick, timed_word


def matches(document: Json) -> bool:
    return lists(document, "monologues", "elements", "terms")


def read(document: Json) -> Iterator[Draft]:
    yield Draft(word for monologue in document["monologues"] for word in _words(monologue))


def _words(monologue: Json) -> Iterator[Word]:
    speaker = monologue.get("speaker")
    speaker = label(pick(speaker, "name", "id") if isinstance(speaker, dict) else speaker, "unknown")
    words = [timed_word(item, speaker) for item in pick(monologue, "elements", "terms")]
    lists_spaces = any(word.text.isspace() for word in words)
    return mark_fragments(words, "".join(word.text for word in words) if lists_spaces else "")
