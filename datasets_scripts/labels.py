"""From a publisher's annotation to one BIO tag on each spoken word."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, compress

from pause_bert.models.normalization import normalize
from pause_bert.models.tags import Span, spans_to_tags
from pause_bert.models.words import Word


def is_spoken(token: Word) -> bool:
    """Whether a token is a word, and not punctuation or a marker such as `<inaudible>`."""
    return bool(normalize(token.text)) and not token.text.startswith("<")


def tag_spoken_words(tokens: Sequence[Word], spans: Iterable[Span]) -> list[Word]:
    """The spoken words among `tokens`, tagged with the outermost of `spans`."""
    spoken = list(map(is_spoken, tokens))
    before = [0, *accumulate(spoken)]
    moved = (Span(kind, before[start], before[end]) for kind, start, end in spans)
    tags = spans_to_tags(outermost(span for span in moved if span.start < span.end), before[-1])
    return [word._replace(tag=tag) for word, tag in zip(compress(tokens, spoken), tags, strict=True)]


def outermost(spans: Iterable[Span]) -> list[Span]:
    """Of spans that nest or overlap, keep the longest; between equals, the first by position and then by type."""
    kept, taken = [], set[int]()
    for span in sorted(spans, key=lambda span: (span.start - span.end, span.start, span.type)):
        if taken.isdisjoint(range(span.start, span.end)):
            kept.append(span)
            taken.update(range(span.start, span.end))
    return kept
