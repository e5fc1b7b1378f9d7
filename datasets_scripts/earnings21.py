"""Earnings-21: 44 English earnings calls, with entities in the references and the output of several recognisers."""

import csv
import json
import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from datasets_scripts.converter import Corpus, Splits, argument_parser, reading, run
from datasets_scripts.labels import is_spoken, outermost
from datasets_scripts.rev import nlp_table, repository
from datasets_scripts.sources import find_root
from pause_bert.corpus import Row, to_rows
from pause_bert.models.tags import Span, spans_to_tags
from pause_bert.scoring.projection import project_labels
from pause_bert.transcripts import Transcript, Word, read_text, read_transcript

SYSTEMS = {
    "kaldi": "output/rev/kaldi/ctm/{}.ctm",
    "amazon": "output/amazon/{}.nlp",
    "librispeech": "output/kaldi_org/librispeech/ctm/{}.ctm",
    "microsoft": "output/microsoft/{}.nlp",
    "espnet": "output/rev/espnet/nlp/{}.nlp",
    "reference": "transcripts/nlp_references/{}.nlp",
}
METADATA = "earnings21-file-metadata.csv"
VALIDATION_CALLS = (4346923, 4365948, 4384198, 4387865)
# The publisher's Eval-10.
TEST_CALLS = (4320211, 4341191, 4346818, 4359971, 4365024, 4366522, 4366893, 4367535, 4383161, 4384964, 4387332)
HELD_OUT = {str(call): "validation" for call in VALIDATION_CALLS} | {str(call): "test" for call in TEST_CALLS}
# OntoNotes' types. The corpus also marks classes that are not entities, such as CONTRACTION and YEAR.
ENTITY_TYPES = frozenset(
    {"PERSON", "NORP", "FAC", "ORG", "GPE", "LOC", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW", "LANGUAGE"}
    | {"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"}
)
CORPUS = Corpus(
    name="Earnings-21",
    license="cc-by-sa-4.0",
    language="en",
    description="English earnings calls as transcribers and speech recognisers wrote them. The references' outermost "
    "entities, of 18 types, are carried over to each recogniser's words by alignment. `domain` is the sector.",
    credit="Rev.com: Del Rio et al., *Earnings-21: A Practical Benchmark for ASR in the Wild*, 2021, "
    "https://arxiv.org/abs/2104.11348.",
    downloads=[
        repository(
            *(f"/earnings21/{path.format('*')}" for path in (METADATA, "transcripts/wer_tags/", *SYSTEMS.values()))
        )
    ],
)


def read_reference(root: Path, call: str) -> Transcript:
    """What was said in a call, token by token, with the tags of its outermost entities."""
    path, types_path = root / SYSTEMS["reference"].format(call), root / f"transcripts/wer_tags/{call}.wer_tag.json"
    with reading(types_path):
        types = {entity: about.get("entity_type") for entity, about in json.loads(read_text(types_path)).items()}
    with reading(path):
        table, spans = nlp_table(path), dict[str, Span]()
        for index, row in enumerate(table):
            for entity in re.findall(r"\d+", row["wer_tags"]):
                if types.get(entity) in ENTITY_TYPES:
                    spans[entity] = Span(types[entity], spans[entity].start if entity in spans else index, index + 1)
        tags = spans_to_tags(outermost(spans.values()), len(table))
        words = (Word(row["token"] + row["punctuation"], speaker=row["speaker"]) for row in table)
        return Transcript(call, [word._replace(tag=tag) for word, tag in zip(words, tags, strict=True)], "en")


def convert(source: Path, systems: Sequence[str] = tuple(SYSTEMS)) -> Splits:
    """Train, validation and test rows for each system."""
    root = find_root(source, METADATA)
    with reading(root / METADATA):
        sectors = {row["file_id"]: row["sector"] for row in csv.DictReader(read_text(root / METADATA).split("\n"))}
    reference = cache(partial(read_reference, root))

    def words(system: str, call: str) -> Sequence[Word]:
        if system != "reference":
            return read_transcript(root / SYSTEMS[system].format(call)).words
        # One reference has a full stop for a time, which `read_transcript` would refuse.
        return list(filter(is_spoken, reference(call).words))

    def rows(system: str, split: str) -> Iterator[Row]:
        for call in sorted(sectors):
            if HELD_OUT.get(call, "train") == split:
                heard = Transcript(call, words(system, call))
                yield from to_rows(project_labels(reference(call), heard), sectors[call])

    return {f"{system}/{split}": rows(system, split) for system in systems for split in ("train", "validation", "test")}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argument_parser(CORPUS)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS), help="default: all")
    args = parser.parse_args(argv)
    return run(CORPUS, partial(convert, systems=args.systems), args)


if __name__ == "__main__":
    raise SystemExit(main())
