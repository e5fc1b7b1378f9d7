"""NIST CTM: recording, channel, start, duration, word and an optional confidence on each line."""

from collections.abc import Iterator

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft


def read(text: str) -> Iterator[Draft]:
    recordings: dict[str, list[Word]] = {}
    for line in text.split("\n"):
        if line.strip() and not line.startswith(";;"):
            recording, channel, start, duration, word, *rest = line.split()
            end = round(float(start) + float(duration), 6)
            confidence = float(rest[0]) if rest else None
            recordings.setdefault(recording, []).append(Word(word, float(start), end, confidence, channel=channel))
    for recording, words in recordings.items():
        yield Draft(words, recording=recording)
