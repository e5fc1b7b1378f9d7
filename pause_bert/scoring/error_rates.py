"""Word and syllable error rates of a recogniser's output."""

from collections.abc import Iterable, Sequence

from pause_bert.corpus.spoken import spoken_form
from pause_bert.models.normalization import normalize
from pause_bert.scoring.alignment import align
from pause_bert.scoring.pairing import Pair
from pause_bert.syllables.pronunciation import syllabify, word_syllables


def as_spoken(words: Iterable[str], language: str) -> list[str]:
    """The words in lower case, without punctuation, split at hyphens and with numbers spelled out."""
    return [piece for word in words if normalize(word) for piece in spoken_form(word, language)]


def word_errors(pairs: Sequence[Pair], language: str) -> dict[str, float]:
    """Errors between the words as they are spoken, so that `2020` for `twenty twenty` is none."""
    return error_rate(
        (as_spoken(_said(pair), language), as_spoken((word.text for word in pair.heard.words), language))
        for pair in pairs
    )


def syllable_errors(pairs: Sequence[Pair], language: str) -> dict[str, float]:
    """Errors of the syllables that a tagger is given, against the pronunciation of the reference."""
    sides = ((syllabify(_said(pair), language), word_syllables(pair.heard.words, language)) for pair in pairs)
    return error_rate(
        ([part for word in said for part in word], [part for word in heard for part in word]) for said, heard in sides
    )


def error_rate(recordings: Iterable[tuple[Sequence[str], Sequence[str]]]) -> dict[str, float]:
    """Counts of edits over pairs of a reference and a hypothesis, the references' `length`, and edits per item."""
    counts = dict.fromkeys(("substitutions", "deletions", "insertions"), 0)
    length = 0
    for reference, hypothesis in recordings:
        alignment = align(reference, hypothesis)
        counts = {kind: count + getattr(alignment, kind) for kind, count in counts.items()}
        length += len(reference)
    return {"rate": sum(counts.values()) / max(length, 1), **counts, "length": length}


def _said(pair: Pair) -> list[str]:
    return [word for row in pair.reference for word in row["words"]]
