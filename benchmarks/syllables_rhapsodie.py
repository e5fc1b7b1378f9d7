"""Check assignment by time, and French pronunciation, against the syllables that Rhapsodie links to its words."""

import argparse
import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from datasets_scripts.rhapsodie import Recording, read_recordings
from pause_bert.models.words import Transcript, Word
from pause_bert.scoring.error_rates import error_rate
from pause_bert.syllables.add import add_syllables
from pause_bert.syllables.alphabets import from_sampa
from pause_bert.syllables.phones import Phones
from pause_bert.syllables.pronunciation import syllabify


def linked(word: Word) -> Phones:
    """The corpus's own syllables for a word, in IPA."""
    return tuple(filter(None, ("".join(from_sampa(syllable, "fr")) for syllable in word.syllables or ())))


def by_time(recording: Recording, by_speaker: bool, noise_ms: float) -> list[Phones]:
    """Assign the syllables to the words, after moving each edge of each word by Gaussian noise."""
    draw = random.Random(0)

    def moved(word: Word) -> Word:
        if word.start is None or word.end is None:
            return word._replace(syllables=None)
        start, end = sorted(max(0, time + draw.gauss(0, noise_ms / 1000)) for time in (word.start, word.end))
        return word._replace(start=start, end=end, syllables=None)

    transcript = replace(recording.transcript, words=[moved(word) for word in recording.transcript.words])
    sounds = [sound._replace(channel=sound.speaker if by_speaker else None) for sound in recording.syllables]
    words = add_syllables(transcript, "fr", Transcript(transcript.recording, sounds), "sampa").words
    return [word.syllables or () for word in words]


def table_row(name: str, recordings: Sequence[Recording], found: Sequence[Sequence[Phones]]) -> str:
    """Agreement over the timed words that have syllables."""
    pairs = [
        (linked(word), syllables)
        for recording, of_words in zip(recordings, found, strict=True)
        for word, syllables in zip(recording.transcript.words, of_words, strict=True)
        if word.timed and linked(word)
    ]
    same = sum(wanted == got for wanted, got in pairs) / len(pairs)
    same_number = sum(len(wanted) == len(got) for wanted, got in pairs) / len(pairs)
    shares = (f"{100 * share:.1f}" for share in (same, same_number, error_rate(pairs)["rate"]))
    return f"| {name} | {len(pairs):,} | {' | '.join(shares)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="a checkout of SUD_French-Rhapsodie")
    parser.add_argument("--splits", nargs="+", default=["validation", "test"], help="the rule was chosen on train")
    args = parser.parse_args()
    recordings = [recording for recording in read_recordings(args.source) if recording.split in args.splits]
    print("| Syllables | Words | Same syllables, % | Same number, % | Syllable error rate |\n" + "| --- " * 5 + "|")
    for name, by_speaker, noise_ms in (
        ("By time, a track for each speaker", True, 0),
        ("By time, one track", False, 0),
        ("By time, one track, word edges moved by 20 ms", False, 20),
        ("By time, one track, word edges moved by 50 ms", False, 50),
    ):
        print(table_row(name, recordings, [by_time(recording, by_speaker, noise_ms) for recording in recordings]))
    said = [syllabify([word.text for word in recording.transcript.words], "fr") for recording in recordings]
    print(table_row("By pronunciation", recordings, said))


if __name__ == "__main__":
    main()
