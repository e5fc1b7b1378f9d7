"""Google Cloud Speech-to-Text v1 and v2, with the REST API's keys or the Python client's (`start_time`)."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft, Json, Malformed, label, lists, number, pick, plus, segment_words

_RESULT_END = "resultEndOffset", "resultEndTime", "result_end_offset", "result_end_time"
_BILLED = {"totalBilledTime", "total_billed_time", "totalBilledDuration", "total_billed_duration"}
_LIVE = "isFinal", "is_final", "stability"


def matches(document: Json) -> bool:
    results = document.get("results")
    if results is None:  # silence has no results at all
        return bool(_BILLED & document.keys())
    if isinstance(results, dict):
        return any(address.startswith("gs://") for address in results)
    return lists(document, "results", "alternatives", *_RESULT_END)


def matches_live(document: Json) -> bool:
    return bool(document.get("results")) and lists(document, "results", *_LIVE)


def read_live(messages: Sequence[Json]) -> Iterator[Draft]:
    results = (result for message in messages for result in message.get("results") or ())
    yield _draft([result for result in results if pick(result, "isFinal", "is_final")])


def read(document: Json) -> Iterator[Draft]:
    results = document.get("results") or []
    if isinstance(results, list):
        yield _draft(results)
        return
    for address, file in results.items():
        transcript = pick(pick(file, "inlineResult", "inline_result") or file, "transcript")
        if transcript is None:
            reason = (file.get("error") or {}).get("message", "it was written to Cloud Storage")
            raise Malformed(f"holds no transcript ({reason}); give the file with the results", address)
        yield _draft(transcript.get("results") or [])._replace(recording=PurePosixPath(address).stem)


def _draft(results: Sequence[Json]) -> Draft:
    language = next(filter(None, (pick(result, "languageCode", "language_code") for result in results)), None)
    words: list[Word] = []
    ends: dict[str | None, float | None] = {}
    first: dict[str | None, Word] = {}
    for result in results:
        channel = label(pick(result, "channelTag", "channel_tag"), 0)
        best = (result.get("alternatives") or [{}])[0]
        start, ends[channel] = ends.get(channel), _seconds(pick(result, *_RESULT_END))
        found = [_word(item, channel) for item in best.get("words") or ()]
        found = found or list(segment_words(best.get("transcript") or "", start, ends[channel], None, channel))
        if not found:
            continue
        # With diarization, the last result says all the words again, with their speakers.
        earliest = first.get(channel) or (words[0] if words and channel is None else None)
        if earliest and found[0].speaker and _starts_again(found[0], earliest, best):
            words = [word for word in words if channel not in (None, word.channel)]
        first.setdefault(channel, found[0])
        words += found
    return Draft(words, label(language))


def _starts_again(word: Word, earliest: Word, alternative: Json) -> bool:
    if word.timed and earliest.timed:
        return word[:3] == earliest[:3]
    return earliest.speaker is None and not alternative.get("transcript")


def _word(item: Json, channel: str | None) -> Word:
    start = _seconds(pick(item, "startTime", "startOffset", "start_time", "start_offset"))
    end = _seconds(pick(item, "endTime", "endOffset", "end_time", "end_offset"))
    # Protobuf leaves out a field that is zero, and its Python client writes zero for one that is unset.
    speaker = label(pick(item, "speakerLabel", "speaker_label")) or label(pick(item, "speakerTag", "speaker_tag"), 0)
    start = 0.0 if start is None and end is not None else start
    return Word(item["word"], start, end, number(item.get("confidence")) or None, speaker, channel)


def _seconds(value: Any) -> float | None:
    if isinstance(value, dict):
        return plus(number(value.get("seconds", 0)), number(value.get("nanos", 0), 1e9))
    return number(value.removesuffix("s") if isinstance(value, str) else value)
