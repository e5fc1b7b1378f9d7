"""Deepgram: a pre-recorded result, or the messages of a live stream."""

from collections.abc import Iterable, Iterator, Sequence

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft, Json, label, segment_words, timed_word


def matches(document: Json) -> bool:
    return isinstance(document.get("results"), dict) and "channels" in document["results"]


def matches_live(document: Json) -> bool:
    return isinstance(document.get("channel"), dict) and "alternatives" in document["channel"]


def read(document: Json) -> Iterator[Draft]:
    channels = document["results"]["channels"]
    words = (word for index, channel in enumerate(channels) for word in _words(channel, index))
    yield Draft(words, label(channels[0].get("detected_language")) if channels else None)


def read_live(messages: Sequence[Json]) -> Iterator[Draft]:
    finals = (message for message in messages if matches_live(message) and message.get("is_final", True))
    yield Draft(word for final in finals for word in _words(final["channel"], final.get("channel_index", [0])[0]))


def _words(channel: Json, index: int) -> Iterable[Word]:
    best = (channel["alternatives"] or [{}])[0]
    if not best.get("words"):
        return segment_words(best.get("transcript") or "", channel=str(index))
    return (timed_word(item, channel=str(index)) for item in best["words"])
