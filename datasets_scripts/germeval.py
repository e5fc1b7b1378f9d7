"""GermEval 2014: written German sentences with named entities."""

import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from zlib import crc32

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from datasets_scripts.converter import Corpus, Splits, argument_parser, reading, run
from datasets_scripts.labels import tag_spoken_words
from datasets_scripts.sources import Repository, find_root
from pause_bert.corpus import Row, to_rows
from pause_bert.models.tags import find_spans, to_bio
from pause_bert.transcripts import Transcript, Word, read_text

LARGER_FILE, SMALLER_FILE = "NER-de-test.tsv", "NER-de-dev.tsv"
CORPUS = Corpus(
    name="GermEval 2014",
    license="cc-by-4.0",
    language="de",
    description="Written German sentences without their punctuation, with the outer layer of entities: PER, LOC, ORG, "
    "OTH and their subtypes. The training rows are the shared task's test set, and its development set is halved "
    "into validation and test, so scores cannot be compared with published ones. `recording` is the source article.",
    credit="The GermEval 2014 Named Entity Recognition Shared Task: Benikova, Biemann and Reznicek, *NoSta-D Named "
    "Entity Annotation for German: Guidelines and Dataset*, 2014.",
    downloads=[
        Repository(
            "https://github.com/MaviccPRP/ger_ner_evals",
            "091199e6d30885f6bba18dfd1ba1c7ea1dd51898",
            tuple(f"/corpora/germaner/{name}" for name in (LARGER_FILE, SMALLER_FILE)),
        )
    ],
)


def read_sentences(path: Path) -> Iterator[Row]:
    """The sentences of a file. Each opens with a comment line that names its source."""
    with reading(path):
        for is_sentence, lines in groupby(read_text(path).split("\n"), lambda line: bool(line.strip())):
            if is_sentence:
                comment, *tokens = (line.split("\t") for line in lines)
                spans = find_spans(to_bio(token[2] for token in tokens))
                yield from to_rows(
                    Transcript(comment[1], tag_spoken_words([Word(token[1]) for token in tokens], spans))
                )


def convert(source: Path) -> Splits:
    """Train, validation and test rows. The last two share no article."""
    root = find_root(source, LARGER_FILE)
    splits = {"train": list(read_sentences(root / LARGER_FILE)), "validation": [], "test": []}
    for row in read_sentences(root / SMALLER_FILE):
        splits["test" if crc32(row["recording"].encode()) % 2 else "validation"].append(row)
    return splits


def main(argv: Sequence[str] | None = None) -> int:
    return run(CORPUS, convert, argument_parser(CORPUS).parse_args(argv))


if __name__ == "__main__":
    raise SystemExit(main())
