"""BIO tags and the spans that they mark."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

OUTSIDE = "O"
_OPENING, _CLOSING = "BSU", "ELSU"


class Span(NamedTuple):
    """An entity as word indices, `end` exclusive."""

    type: str
    start: int
    end: int


def split_tag(tag: str) -> tuple[str, str]:
    """A tag's prefix and type. A bare label (`PER`) opens an entity, so its prefix is `B`."""
    if tag == OUTSIDE:
        return OUTSIDE, ""
    if tag[1:2] == "-" and tag[0] in "BIESLU":
        return tag[0], tag[2:]
    return "B", tag


def to_bio(tags: Iterable[str]) -> list[str]:
    """Rewrite BIO, IOB1, BIOES, BILOU or bare first labels (`PER I-PER`) as BIO."""
    result, open_type = [], None
    for tag in tags:
        if tag == OUTSIDE:
            result.append(tag)
            open_type = None
            continue
        prefix, kind = split_tag(tag)
        result.append(f"B-{kind}" if prefix in _OPENING or kind != open_type else f"I-{kind}")
        open_type = None if prefix in _CLOSING else kind
    return result


def find_spans(tags: Sequence[str]) -> list[Span]:
    """The entities in BIO tags. As in strict scoring, an `I-` that continues nothing is no entity."""
    spans = []
    for start, tag in enumerate(tags):
        if tag.startswith("B-"):
            inside, end = "I" + tag[1:], start + 1
            while end < len(tags) and tags[end] == inside:
                end += 1
            spans.append(Span(tag[2:], start, end))
    return spans


def spans_to_tags(spans: Iterable[Span], length: int) -> list[str]:
    """BIO tags for `length` words, from spans that do not overlap."""
    tags = [OUTSIDE] * length
    for kind, start, end in spans:
        tags[start:end] = [f"B-{kind}"] + [f"I-{kind}"] * (end - start - 1)
    return tags


def bio_labels(types: Iterable[str]) -> list[str]:
    """The label list for a set of entity types, in a fixed order with `O` first."""
    return [OUTSIDE] + [f"{prefix}-{kind}" for kind in sorted(set(types)) for prefix in "BI"]
