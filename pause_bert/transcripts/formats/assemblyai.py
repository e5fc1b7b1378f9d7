"""AssemblyAI's transcript object, and the messages of its streaming API. Times are milliseconds."""

from collections.abc import Iterator, Sequence

from pause_bert.transcripts.draft import Draft, Json, Malformed, label, lists, segment_words, timed_word


def matches(document: Json) -> bool:
    if "audio_url" in document and "status" in document:
        return True
    return lists(document, "words", "text") and bool({"status", "audio_duration", "utterances"} & document.keys())


def matches_live(document: Json) -> bool:
    return "turn_order" in document or (document.get("type") == "Begin" and "expires_at" in document)


def read(document: Json) -> Iterator[Draft]:
    if document.get("status") in ("queued", "processing", "error"):
        reason = document.get("error") or document["status"]
        raise Malformed(f"the job has no transcript ({reason}); fetch it when its status is 'completed'")
    items = document.get("words") or [item for turn in document.get("utterances") or () for item in turn["words"]]
    words = (timed_word(item, per_second=1000) for item in items)
    yield Draft(words if items else segment_words(document.get("text") or ""), label(document.get("language_code")))


def read_live(messages: Sequence[Json]) -> Iterator[Draft]:
    # Each message repeats its turn so far, and a turn that has ended may come once more, formatted.
    turns = {message["turn_order"]: message for message in messages if "turn_order" in message}
    yield Draft(
        timed_word(item, label(turn.get("speaker_label"), "UNKNOWN"), per_second=1000)
        for turn in turns.values()
        for item in turn["words"]
        if turn.get("end_of_turn") or item.get("word_is_final")
    )
