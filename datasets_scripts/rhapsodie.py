"""Rhapsodie: spoken French with the times of every word and syllable, and parts of speech."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import conllu

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from datasets_scripts.converter import Corpus, Splits, argument_parser, reading, run
from datasets_scripts.labels import tag_spoken_words
from datasets_scripts.sources import Repository, find_root
from pause_bert.corpus import Row, to_rows
from pause_bert.models.tags import Span
from pause_bert.models.words import Transcript, Word, measure_pauses
from pause_bert.transcripts import read_text

FILES = "prosody_pauses/Rhap_*.conllu"
SPLIT_CYCLE = ("train", "train", "train", "validation", "test")  # dealt to the recordings in order of name
_EDGES = ("AlignBegin", "AlignEnd")  # milliseconds
DOMAINS = {"D": "dialogue", "M": "monologue"}
CORPUS = Corpus(
    name="Rhapsodie",
    license="cc-by-sa-4.0",
    language="fr",
    description="Spoken French with word times and syllables in SAMPA. The corpus marks no entities: each run of "
    "proper nouns stands in for one, with the type PROPN.",
    credit="The Rhapsodie project, https://rhapsodie.modyco.fr/, and Botero-Garcia et al., *An intonosyntactic "
    "treebank for spoken French: What is new with Rhapsodie?*, 2025, "
    "https://aclanthology.org/2025.tlt-1.13/.",
    downloads=[
        Repository(
            "https://github.com/surfacesyntacticud/SUD_French-Rhapsodie",
            "a3edb931b4bd16d68523ff76c2e4c48940f01e16",
            (f"/{FILES}",),
        )
    ],
)


class Recording(NamedTuple):
    """Timed words with the syllables that the annotators linked to them, and the timed syllables on their own."""

    transcript: Transcript
    syllables: list[Word]
    split: str


def read_recordings(source: Path) -> Iterator[Recording]:
    """Each recording in the corpus. A syllable that spans two words ("l'homme") is linked to both."""
    for number, path in enumerate(sorted(find_root(source, FILES).glob(FILES))):
        words, syllables = list[Word](), list[Word]()
        with reading(path):
            # A syllable's head lists its words, "1|2", which is not standard CoNLL-U.
            for sentence in conllu.parse(read_text(path), field_parsers={"head": lambda line, i: line[i].split("|")}):
                spoken, heard = _read_sentence(sentence)
                words += spoken
                syllables += (syllable for syllable in heard if syllable.timed)
        transcript = Transcript(path.stem, measure_pauses(words), CORPUS.language)
        yield Recording(transcript, syllables, SPLIT_CYCLE[number % len(SPLIT_CYCLE)])


def _read_sentence(sentence: conllu.TokenList) -> tuple[list[Word], list[Word]]:
    def timed(text: str, token: conllu.Token) -> Word:
        word, start, end = Word(text, speaker=sentence.metadata["speaker"]), *map(token["misc"].get, _EDGES)
        known = start and end and int(start) <= int(end)
        return word._replace(start=int(start) / 1000, end=int(end) / 1000) if known else word

    syllables, linked = [], defaultdict(list)
    for token in sentence:
        if isinstance(token["id"], tuple) and token["misc"].get("SylForm"):  # "_" is None
            syllables.append(timed(token["misc"]["SylForm"], token))
            for head in token["head"]:
                linked[head].append(syllables[-1].text)

    # "#" is a pause, which leaves a name in one piece; punctuation parts two names.
    tokens = [token for token in sentence if isinstance(token["id"], int) and token["form"] != "#"]
    words = [
        Word("")
        if token["upos"] == "PUNCT"
        else timed(token["form"], token)._replace(syllables=tuple(linked[str(token["id"])]))
        for token in tokens
    ]
    runs = (list(run) for kind, run in groupby(range(len(tokens)), lambda i: tokens[i]["upos"]) if kind == "PROPN")
    return tag_spoken_words(words, (Span("PROPN", run[0], run[-1] + 1) for run in runs)), syllables


def convert(source: Path) -> Splits:
    """Train, validation and test rows, split by recording."""
    splits: dict[str, list[Row]] = {split: [] for split in SPLIT_CYCLE}
    for transcript, _, split in read_recordings(source):
        splits[split] += to_rows(transcript, DOMAINS.get(transcript.recording.removeprefix("Rhap_")[0]))
    return splits


def main(argv: Sequence[str] | None = None) -> int:
    return run(CORPUS, convert, argument_parser(CORPUS).parse_args(argv))


if __name__ == "__main__":
    raise SystemExit(main())
