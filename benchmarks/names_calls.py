"""Earnings-21 calls with what each reference entity was heard as, and the score of a name matcher on them."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from wordfreq import top_n_list

from datasets_scripts.earnings21 import HELD_OUT, SYSTEMS, read_reference
from pause_bert.models.entities import Entity
from pause_bert.models.tags import Span, find_spans
from pause_bert.models.words import Transcript, join_words
from pause_bert.scoring.projection import project_spans
from pause_bert.transcripts import read_transcript

LIST = "bias_lists/distractor_list.txt"


class Mention(NamedTuple):
    """A reference entity, and the recogniser's words for it. `span` is None if the recogniser wrote nothing."""

    said: str
    heard: str
    span: Span | None

    def overlaps(self, start: int, end: int) -> bool:
        return self.span is not None and self.span.start < end and start < self.span.end


class Call(NamedTuple):
    transcript: Transcript
    mentions: list[Mention]


def read_calls(root: Path, system: str, split: str) -> list[Call]:
    """One recogniser's output for the calls of a split."""
    calls = []
    for name in sorted(path.stem for path in root.glob(SYSTEMS["reference"].format("*"))):
        if HELD_OUT.get(name, "train") == split:
            said = read_reference(root, name).words
            heard = read_transcript(root / SYSTEMS[system].format(name)).words
            spans = find_spans([word.tag or "O" for word in said])
            projected = project_spans([word.text for word in said], spans, [word.text for word in heard])
            mentions = [
                Mention(join_words(said[start:end]), join_words(heard[span.start : span.end]) if span else "", span)
                for (_, start, end), span in zip(spans, projected, strict=True)
            ]
            calls.append(Call(Transcript(name, heard, "en"), mentions))
    return calls


@cache
def words(text: str) -> str:
    """A text without its case and punctuation."""
    return " ".join(re.sub(r"[^\w\s]", "", text.casefold().replace("-", " ")).split())


@cache
def letters(text: str) -> str:
    """A text without its case, punctuation and spaces, so that "j p morgan" is "JP Morgan" heard rightly."""
    return words(text).replace(" ", "")


def count_corrections(
    call: Call, entities: Iterable[Entity], listed: Collection[str], form: Callable[[str], str] = words
) -> Counter[str]:
    """The misheard names, how many were recovered, the corrections, and how many were right.

    Texts are the same when their `form` is, and `listed` holds the names in that form.
    """
    mentions = [mention for mention in call.mentions if form(mention.said) in listed]
    counts = Counter(misheard=sum(form(mention.heard) != form(mention.said) for mention in mentions))
    recovered: set[Mention] = set()
    for entity in entities:
        if entity.match and form(entity.match) != form(entity.text):
            there = (mention for mention in mentions if mention.overlaps(entity.start_word, entity.end_word))
            right = [mention for mention in there if form(mention.said) == form(entity.match)]
            counts.update(corrections=1, right=int(bool(right)))
            recovered.update(mention for mention in right if form(mention.heard) != form(mention.said))
    counts["recovered"] = len(recovered)
    return counts


def table_cells(counts: Counter[str]) -> str:
    """The recovered names and the right corrections, as two cells of a Markdown table."""
    shares = (counts["recovered"], counts["misheard"]), (counts["right"], counts["corrections"])
    return " | ".join(f"{part} of {whole} ({part / max(whole, 1):.1%})" for part, whole in shares)


def pad_list(names: Sequence[str], length: int) -> list[str]:
    """The names, and synthetic ones up to `length`: one to three rare English words, some after a listed first word."""
    random, rare = Random(0), [word for word in top_n_list("en", 300_000)[30_000:] if word.isalpha() and len(word) > 3]
    first_words = [name.split()[0] for name in names if " " in name]
    padded = dict.fromkeys(names)
    while len(padded) < length:
        parts = random.choices(rare, k=random.choice([1, 2, 2, 2, 3]))
        if len(parts) > 1 and random.random() < 0.5:
            parts[0] = random.choice(first_words)
        padded[" ".join(parts).upper()] = None
    return list(padded)
