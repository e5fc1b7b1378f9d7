"""AssemblyAI's transcript object. Times are milliseconds."""

from collections.abc import Iterator

from pause_bert.transcripts.draft import Draft, Json, Malformed, label, lists, segment_words, timed_word


def matches(document: Json) -> bool:
    if "audio_url" in document and "status" in document:
        return True
    return lists(document, "words", "text") and bool({"status", "audio_duration", "utterances"} & document.keys())


def read(document: Json) -> Iterator[Draft]:
    if document.get("status") in ("queued", "processing", "error"):
        reason = document.get("error") or document["status"]
        raise Malformed(f"the job has no transcript ({reason}); fetch it when its status is 'completed'")
    items = document.get("words") or [item for turn in document.get("utterances") or () for item in turn["words"]]
    words = (timed_word(item, per_second=1000) for item in items)
    yield Draft(words if items else segment_words(document.get("text") or ""), label(document.get("language_code")))
