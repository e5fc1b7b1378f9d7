"""Amazon Transcribe's batch output."""

from collections.abc import Iterator

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft, Json, label, number


def matches(document: Json) -> bool:
    return isinstance(document.get("results"), dict) and bool({"transcripts", "items"} & document["results"].keys())


def read(document: Json) -> Iterator[Draft]:
    results = document["results"]
    language = results.get("language_code") or (results.get("language_codes") or [{}])[0].get("language_code")
    yield Draft(_words(results), label(language))


def _words(results: Json) -> Iterator[Word]:
    # Older files give the speaker and the channel only in lists of their own, which repeat the items' times.
    segments = (results.get("speaker_labels") or {}).get("segments") or ()
    speakers = {
        number(item["start_time"]): segment["speaker_label"] for segment in segments for item in segment["items"]
    }
    channels = (results.get("channel_labels") or {}).get("channels")
    if channels:
        items = [(item, channel["channel_label"]) for channel in channels for item in channel["items"]]
        items.sort(key=lambda pair: number(pair[0].get("start_time")) or 0)
    else:
        items = [(item, item.get("channel_label")) for item in results["items"]]
    for item, channel in items:
        if item.get("type") != "punctuation":
            best, start = item["alternatives"][0], number(item.get("start_time"))
            speaker = label(item.get("speaker_label") or speakers.get(start))
            end, confidence = number(item.get("end_time")), number(best.get("confidence"))
            yield Word(best["content"], start, end, confidence, speaker, label(channel))
