"""Azure Speech: batch and fast transcription, and the real-time results, whose keys are capitalised."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft, Json, Malformed, label, number, pick, plus, segment_words

_TICKS = 10**7  # in a second
_ISO_DURATION = re.compile(r"P(?:(\d+)D)?T(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")


def matches_batch(document: Json) -> bool:
    return "recognizedPhrases" in document or "combinedPhrases" in document


def matches_live(document: Json) -> bool:
    return "RecognitionStatus" in document or "NBest" in document


def read_batch(document: Json) -> Iterator[Draft]:
    yield _draft(pick(document, "recognizedPhrases", "phrases") or [])


def read_live(results: Sequence[Json]) -> Iterator[Draft]:
    for count, result in enumerate(results, 1):
        if result.get("RecognitionStatus") == "Error":
            raise Malformed("the service failed here, so words are missing; recognise it again", f"object {count}")
    yield _draft([result for result in results if matches_live(result)])


def _draft(phrases: Sequence[Json]) -> Draft:
    languages = (phrase.get("locale") or (phrase.get("PrimaryLanguage") or {}).get("Language") for phrase in phrases)
    ordered = sorted(phrases, key=lambda phrase: _times(phrase)[0] or 0)
    spoken = [words for phrase in ordered if (words := _words(phrase))]
    return Draft((word for words in _once(spoken) for word in words), label(next(filter(None, languages), None)))


def _words(phrase: Json) -> list[Word]:
    best = (pick(phrase, "nBest", "NBest") or [phrase])[0]
    speaker = label(pick(phrase, "speaker", "SpeakerId"), "Unknown", "Unidentified")
    channel = label(pick(phrase, "channel", "Channel"))
    items = best.get("words") or best.get("Words") or best.get("displayWords")
    if not items:
        text = pick(best, "display", "Display", "DisplayText", "text", "lexical", "Lexical") or ""
        return list(segment_words(text, *_times(phrase), speaker, channel))
    return [
        Word(
            pick(item, "word", "Word", "displayText", "text"),
            *_times(item),
            number(pick(item, "confidence", "Confidence")),
            speaker,
            channel,
        )
        for item in items
    ]


def _once(phrases: list[list[Word]]) -> list[list[Word]]:
    """Stereo audio with the same sound on both channels is transcribed twice. Keep each such phrase once."""
    latest: dict[tuple[str, ...], Word] = {}
    copies = set()
    for index, words in enumerate(phrases):
        text, word = tuple(word.text for word in words), words[0]
        twin = latest.get(text)
        if twin and twin.channel != word.channel and abs((word.start or 0) - (twin.start or 0)) < 0.5:
            copies.add(index)
        else:
            latest[text] = word
    # Two people on two channels may well say "bye" together, but not most of what they say.
    fewest = min(Counter(words[0].channel for words in phrases).values(), default=0)
    is_doubled = 2 * len(copies) > fewest and 4 * len(copies) > len(phrases)
    return [words for index, words in enumerate(phrases) if index not in copies] if is_doubled else phrases


def _times(item: Json) -> tuple[float | None, float | None]:
    start = _seconds(item, "offset")
    return start, plus(start, _seconds(item, "duration"))


def _seconds(item: Json, key: str) -> float | None:
    if (ticks := pick(item, f"{key}InTicks", key.capitalize())) is not None:
        return number(ticks, _TICKS)
    value = pick(item, f"{key}Milliseconds", f"{key}InMs", key)
    if not isinstance(value, str):
        return number(value, 1000)
    if not (match := _ISO_DURATION.fullmatch(value)):
        raise Malformed(f"{value!r:.40} is not a time; write times like PT1M2.5S")
    return sum(float(part or 0) * unit for part, unit in zip(match.groups(), (86400, 3600, 60, 1), strict=True))
