"""Synthetic voice-assistant requests with made-up timing, for the demo and the tests.

The pauses are drawn so that they mark the edges of names. Scores on these rows show that the code works, and no more.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

from pause_bert.corpus import Row, to_rows, write_rows
from pause_bert.models.words import Transcript, Word, measure_pauses

NAMES = {
    "SONG": "thank you|thank you next|yellow river|one more night|blue skies|summer rain|here comes the night|stay",
    "PLAYLIST": "road trip|quiet evening|morning run|deep focus|dinner party",
    "CITY": "paris|new york|san francisco|oslo|cape town|buenos aires|tokyo|lisbon|st john's",
    "DATE": "tomorrow|today|next monday|this weekend|friday evening|the first of may",
    "TIME": "seven thirty|noon|six o'clock|half past nine|ten fifteen",
}
TEMPLATES = {
    "music": (
        "play SONG",
        "play SONG next",
        "please play SONG again",
        "add SONG to my PLAYLIST playlist",
        "stop the music",
    ),
    "weather": (
        "what is the weather in CITY DATE",
        "will it rain in CITY",
        "how cold is it DATE",
        "thank you very much",
    ),
    "travel": ("book a flight from CITY to CITY DATE", "wake me at TIME DATE", "find a train to CITY at TIME"),
}


def requests(count: int, seed: int) -> Iterator[Row]:
    """`count` labelled requests."""
    draw = random.Random(seed)
    for number in range(count):
        domain = draw.choice(list(TEMPLATES))
        tagged = []
        for slot in draw.choice(TEMPLATES[domain]).split():
            name = draw.choice(NAMES[slot].split("|")).split() if slot in NAMES else None
            tagged += (
                [(word, f"{'I' if at else 'B'}-{slot}") for at, word in enumerate(name)] if name else [(slot, "O")]
            )
        words, time = [], 0.0
        for (text, tag), (_, next_tag) in zip(tagged, [*tagged[1:], ("", "O")], strict=True):
            end = round(time + draw.uniform(0.15, 0.4), 2)
            words.append(Word(text, time, end, tag=tag))
            at_edge = not next_tag.startswith("I-") and (tag, next_tag) != ("O", "O")
            pause = draw.uniform(0.1, 0.6) if at_edge and draw.random() < 0.9 else draw.choice([0, 0, 0, 0, 0.03])
            time = round(end + pause, 2)
        yield from to_rows(Transcript(f"synthetic-{seed}-{number}", measure_pauses(words)), domain)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the folder for train, validation and test files")
    parser.add_argument("--rows", type=int, default=3000, help="training rows; the other splits get a tenth")
    parser.add_argument("--overwrite", action="store_true")
    args = parser.parse_args()
    for seed, (split, share) in enumerate({"train": 1, "validation": 10, "test": 10}.items()):
        write_rows(requests(args.rows // share, seed), args.output / f"{split}.parquet", overwrite=args.overwrite)
    print(f"Wrote {args.rows:,} synthetic training requests to {args.output}")


if __name__ == "__main__":
    main()
