"""Speechmatics: a batch result, the messages of a real-time session, and the legacy v1 layout."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft, Json, label, lists, number, plus


def matches(document: Json) -> bool:
    return lists(document, "results", "type") and (bool(document["results"]) or "format" in document)


def matches_live(document: Json) -> bool:
    return document.get("message") in ("RecognitionStarted", "AddTranscript", "AddPartialTranscript")


def matches_legacy(document: Json) -> bool:
    return "job" in document and lists(document, "words", "name")


def read(document: Json) -> Iterator[Draft]:
    results = document["results"]
    languages = (best.get("language") for result in results for best in result.get("alternatives") or ())
    yield Draft(_words(results), label(next(filter(None, languages), None)))


def read_live(messages: Sequence[Json]) -> Iterator[Draft]:
    finals = (message for message in messages if message.get("message") == "AddTranscript")
    results = [{"channel": final.get("channel")} | result for final in finals for result in final["results"]]
    return read({"results": results})


def read_legacy(document: Json) -> Iterator[Draft]:
    yield Draft(_legacy_words(document), label(document["job"].get("lang")))


def _words(results: Sequence[Json]) -> Iterator[Word]:
    for result in results:
        if result["type"] in ("word", "entity"):
            for item in result.get("written_form") or [result]:
                best = item["alternatives"][0]
                yield Word(
                    best["content"],
                    number(item.get("start_time")),
                    number(item.get("end_time")),
                    number(best.get("confidence")),
                    label(best.get("speaker"), "UU"),
                    label(result.get("channel")),
                )


def _legacy_words(document: Json) -> Iterator[Word]:
    turns = sorted((float(turn["time"]), turn["name"]) for turn in document.get("speakers") or ())
    for item in document["words"]:
        start = float(item["time"])
        turn = max(bisect_right(turns, start, key=lambda turn: turn[0]) - 1, 0)
        speaker = label(turns[turn][1], "UU") if turns else None
        yield Word(item["name"], start, plus(start, number(item["duration"])), number(item.get("confidence")), speaker)
