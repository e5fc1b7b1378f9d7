"""AMI: English meetings with entities. Its word times absorb silences, so pauses come from a forced alignment."""

import re
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from datasets_scripts.converter import Corpus, Splits, argument_parser, reading, run
from datasets_scripts.labels import is_spoken, tag_spoken_words
from datasets_scripts.sources import Archive, Repository, find_root
from pause_bert.corpus import Row, to_rows
from pause_bert.models.tags import Span
from pause_bert.models.words import Transcript, Word, measure_pauses
from pause_bert.transcripts import read_text

TYPES_FILE = "ontologies/ne-types.xml"
ALIGNMENT_FOLDERS = {"train": "train", "validation": "dev", "test": "test"}
REACH = 0.15  # seconds between the end of a silence and the start of the word that follows it, at most
_NITE = "{http://nite.sourceforge.net/}"
_REFERENCE = re.compile(r"id\((.*?)\)")
CORPUS = Corpus(
    name="AMI",
    license="cc-by-4.0",
    language="en",
    description="English meetings, with the outermost entities that the AMI annotators marked. Pauses come from a "
    "forced alignment that marks no silence under 200 ms. `unlabelled` holds the training meetings without entities. "
    "`domain` is the meeting series.",
    credit="The AMI Consortium, https://groups.inf.ed.ac.uk/ami/corpus/. Alignment and split: Horiguchi et al., "
    "*Can We Really Repurpose Multi-Speaker ASR Corpus for Speaker Diarization?*, 2025, "
    "https://arxiv.org/abs/2507.09226.",
    downloads=[
        Archive("https://groups.inf.ed.ac.uk/ami/AMICorpusAnnotations/ami_public_manual_1.6.2.zip"),
        Repository(
            "https://github.com/nttcslab-sp/diar-forced-alignment",
            "9527b7c64846fb38316a610f32e9d3466bd6d8b7",
            ("/AMI/",),
        ),
    ],
)


def read_silences(path: Path) -> dict[str, list[tuple[float, float]]]:
    """For each speaker of an RTTM file, the start and end of each silence between two stretches of speech."""
    speech = defaultdict(list)
    with reading(path):
        for fields in filter(None, map(str.split, read_text(path).split("\n"))):
            speech[fields[7]].append((float(fields[3]), float(fields[3]) + float(fields[4])))
    return {
        speaker: [(end, start) for (_, end), (start, _) in pairwise(sorted(stretches)) if end < start]
        for speaker, stretches in speech.items()
    }


def add_pauses(words: Sequence[Word], silences: Sequence[tuple[float, float]]) -> list[Word]:
    """Put each silence before the word that starts nearest its end, and end the word before it that much earlier.

    Where no word starts within reach, the nearest pause is unknown, unless the words' own times leave a gap there.
    """
    words = measure_pauses(words)
    starts = sorted((word.start, index) for index, word in enumerate(words) if index and word.start is not None)
    placed = set()
    for start, end in silences if starts else ():
        at = bisect_left(starts, (end, 0))
        resumes, index = min(starts[max(at - 1, 0) : at + 1], key=lambda item: abs(item[0] - end))
        before = words[index - 1]
        if abs(resumes - end) <= REACH:
            placed.add(index)
            stops = round(resumes - (end - start), 3)
            if before.start is not None and before.end is not None and before.start < stops < before.end:
                before = before._replace(end=stops)
            words[index - 1] = before._replace(pause_ms=round((end - start) * 1000, 3))
        elif index not in placed and not before.pause_ms:
            words[index - 1] = before._replace(pause_ms=None)
    return words


def read_speaker(root: Path, speaker: str, types: Mapping[str, str]) -> list[Word]:
    """The words of one speaker ("ES2002a.A"), with tags if they were annotated."""
    path, entities = root / f"words/{speaker}.words.xml", root / f"namedEntities/{speaker}.ne.xml"
    with reading(path):
        elements = list(ElementTree.parse(path).getroot())
        tokens = [_word(element, speaker) for element in elements]
    if not entities.exists():
        return list(filter(is_spoken, tokens))
    positions, spans = {element.get(f"{_NITE}id"): index for index, element in enumerate(elements)}, []
    with reading(entities):
        for entity in ElementTree.parse(entities).iter("named-entity"):
            kinds, edges = (
                [name for link in entity.iterfind(_NITE + tag) for name in _REFERENCE.findall(link.attrib["href"])]
                for tag in ("pointer", "child")
            )
            if kinds and edges:
                spans.append(Span(types[kinds[0]], positions[edges[0]], positions[edges[-1]] + 1))
    return tag_spoken_words(tokens, spans)


def _word(element: ElementTree.Element, speaker: str) -> Word:
    if element.tag != "w" or element.get("punc"):
        return Word("")
    text, start, end = (element.text or "").replace("_", ""), element.get("starttime"), element.get("endtime")
    if start and end and float(start) <= float(end):
        return Word(text, float(start), float(end), speaker=speaker)
    return Word(text, speaker=speaker)


def convert(source: Path) -> Splits:
    """The labelled meetings in the alignment's split, and the other training meetings as "unlabelled"."""
    root, alignments = find_root(source, TYPES_FILE), find_root(source, "AMI/train/*.rttm") / "AMI"
    with reading(root / TYPES_FILE):
        kinds = ElementTree.parse(root / TYPES_FILE).iter("ne-type")
        types = {kind.attrib[f"{_NITE}id"]: kind.attrib["name"] for kind in kinds}
    annotated = {path.name.split(".")[0] for path in root.glob("namedEntities/*.ne.xml")}

    def rows(folder: str, labelled: bool) -> Iterator[Row]:
        for path in sorted((alignments / folder).glob("*.rttm")):
            if (path.stem in annotated) == labelled:
                for speaker, silences in sorted(read_silences(path).items()):
                    words = add_pauses(read_speaker(root, speaker, types), silences)
                    yield from to_rows(Transcript(path.stem, words), path.stem[:2])

    splits = {split: rows(folder, labelled=True) for split, folder in ALIGNMENT_FOLDERS.items()}
    return splits | {"unlabelled": rows("train", labelled=False)}


def main(argv: Sequence[str] | None = None) -> int:
    return run(CORPUS, convert, argument_parser(CORPUS).parse_args(argv))


if __name__ == "__main__":
    raise SystemExit(main())
