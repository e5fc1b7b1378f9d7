"""Carry entity labels from a reference transcript over to what a recogniser heard."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pause_bert.corpus.spoken import spoken_form
from pause_bert.models.tags import OUTSIDE, Span, find_spans, spans_to_tags, to_bio
from pause_bert.models.words import Transcript
from pause_bert.scoring.alignment import align


def project_labels(reference: Transcript, hypothesis: Transcript) -> Transcript:
    """The recogniser's transcript, with a tag on each word that comes from the reference's tags."""
    spans = project_spans(
        [word.text for word in reference.words],
        find_spans(to_bio(word.tag or OUTSIDE for word in reference.words)),
        [word.text for word in hypothesis.words],
        hypothesis.language or reference.language or "en",
    )
    tags = spans_to_tags(filter(None, spans), len(hypothesis.words))
    return replace(hypothesis, words=[word._replace(tag=tag) for word, tag in zip(hypothesis.words, tags, strict=True)])


def project_spans(
    reference: Sequence[str], spans: Sequence[Span], hypothesis: Sequence[str], language: str = "en"
) -> list[Span | None]:
    """For each span of reference words, the span of hypothesis words that it became, or None if it was lost.

    A misheard entity keeps its type. Spans that do not overlap in the reference do not overlap in the result.
    """
    sources = source_words(reference, hypothesis, language)
    heard, said = list(sources), list(sources.values())
    ranges = ((kind, bisect_left(said, start), bisect_left(said, end)) for kind, start, end in spans)
    return [Span(kind, heard[first], heard[last - 1] + 1) if first < last else None for kind, first, last in ranges]


def source_words(reference: Sequence[str], hypothesis: Sequence[str], language: str = "en") -> dict[int, int]:
    """Map the index of each hypothesis word, in order, to that of the reference word behind it. Insertions have none.

    Case and punctuation are ignored and numbers are spelled out, so `2020` is behind both words of `twenty twenty`.
    """
    said, said_by = _spoken(reference, language)
    heard, heard_by = _spoken(hypothesis, language)
    letters: dict[int, Counter[int]] = defaultdict(Counter)
    for i, j, count in _shared_letters(said, heard):
        letters[heard_by[j]][said_by[i]] += count
    return {index: max(counts, key=counts.__getitem__) for index, counts in letters.items()}


def _shared_letters(said: list[str], heard: list[str]) -> Iterator[tuple[int, int, int]]:
    """Pairs of words, in order, and how many letters they share. Between hits, words are aligned letter by letter."""
    hits = [block[1:] for block in align(said, heard).blocks if block.operation == "equal"]
    i = j = 0
    for start, end, other_start, other_end in [*hits, (len(said), len(said), len(heard), len(heard))]:
        if i < start and j < other_start:
            left = [index for index in range(i, start) for _ in said[index]]
            right = [index for index in range(j, other_start) for _ in heard[index]]
            for a, b in align("".join(said[i:start]), "".join(heard[j:other_start])).pairs():
                yield left[a], right[b], 1
        for a, b in zip(range(start, end), range(other_start, other_end), strict=True):
            yield a, b, len(said[a])
        i, j = end, other_end


def _spoken(words: Sequence[str], language: str) -> tuple[list[str], list[int]]:
    """The words as they are said, and for each the index of the written word."""
    forms = [spoken_form(word, language) for word in words]
    return [piece for form in forms for piece in form], [index for index, form in enumerate(forms) for _ in form]
