"""Snips: typed English requests to a voice assistant, of seven intents, with slots and without times."""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from zlib import crc32

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from datasets_scripts.converter import Corpus, Splits, argument_parser, reading, run
from datasets_scripts.labels import tag_spoken_words
from datasets_scripts.sources import Repository, find_root
from pause_bert.corpus import Row, to_rows
from pause_bert.models.normalization import normalize
from pause_bert.models.tags import Span
from pause_bert.models.words import Transcript, Word

TRAIN_FILES, TEST_FILES = "*/train_*_full.json", "*/validate_*.json"
VALIDATION_ONE_IN = 20
CORPUS = Corpus(
    name="Snips",
    license="cc0-1.0",
    language="en",
    description="Typed requests to a voice assistant, with their slots as entities and without times. `domain` is the "
    "intent. The test rows are the publisher's validation set.",
    credit="Snips, now part of Sonos: the 2017 benchmark of custom intent engines.",
    downloads=[
        Repository(
            "https://github.com/sonos/nlu-benchmark",
            "b86ac7f1577868c42158d0dec77db50956046696",
            tuple(f"/2017-06-custom-intent-engines/{files}" for files in (TRAIN_FILES, TEST_FILES)),
        )
    ],
)


def read_requests(path: Path) -> Iterator[Row]:
    """The requests of one intent."""
    with reading(path):
        # One file writes an emoji as two UTF-16 surrogates, each encoded on its own.
        text = path.read_bytes().decode("utf-8", "surrogatepass").encode("utf-16", "surrogatepass")
        for intent, requests in json.loads(text).items():
            for request in requests:
                tokens, spans = list[Word](), []
                for chunk in request["data"]:
                    start = len(tokens)
                    tokens += map(Word, chunk["text"].split())
                    if "entity" in chunk:
                        spans.append(Span(chunk["entity"], start, len(tokens)))
                for row in to_rows(Transcript(intent, tag_spoken_words(tokens, spans)), intent):
                    yield row | {"recording": None}


def convert(source: Path) -> Splits:
    """Train, validation and test rows. Validation is chosen by text, so a repeated request stays on one side."""
    root = find_root(source, TRAIN_FILES)
    train, test = (
        [row for path in sorted(root.glob(files)) for row in read_requests(path)] for files in (TRAIN_FILES, TEST_FILES)
    )
    splits: dict[str, list[Row]] = {"train": [], "validation": [], "test": test}
    for row in train:
        text = " ".join(map(normalize, row["words"]))
        splits["train" if crc32(text.encode()) % VALIDATION_ONE_IN else "validation"].append(row)
    return splits


def main(argv: Sequence[str] | None = None) -> int:
    return run(CORPUS, convert, argument_parser(CORPUS).parse_args(argv))


if __name__ == "__main__":
    raise SystemExit(main())
