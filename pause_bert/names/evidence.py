"""Whether a run of heard words was a listed name: the more signs that it was, the less alike the two need be."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from pause_bert.names.candidates import Candidate
from pause_bert.names.distance import phone_distances
from pause_bert.names.hearing import RARE, Hearing, Vocabulary
from pause_bert.syllables.phones import Phones
from pause_bert.syllables.pronunciation import pronounce

_DIFFERENCE_PER_SIGN = 0.04
_USUAL_LIST = 2000  # names; a list a tenth as long is one sign more
_FAR, _ECHO = 0.35, 0.1  # edit costs for each phone
_LONG_NAME = 10  # letters
_FUNCTION_WORD, _ORDINARY_WORD, _COMMON_WORD, _UNKNOWN_NAME = 6.3, 4.5, 4.0, 2.0  # Zipf


class _Likeness(NamedTuple):
    """What a heard text and a name show by themselves."""

    difference: float  # from 0 to 1
    signs: int
    familiar: bool  # the text is one well-known word


class Judge:
    """Weighs the candidates for one list of plain names. `leniency` is added to every count of signs."""

    def __init__(self, names: Sequence[str], vocabulary: Vocabulary, language: str, leniency: float) -> None:
        self._names, self._zipf, self._language = names, vocabulary.zipf, language
        self._listed_words = frozenset(" ".join(names).split())
        self._base = 1 + leniency + math.log10(_USUAL_LIST / max(len(names), 10))

    def corrections(self, near: Sequence[Candidate], hearing: Hearing) -> list[Candidate]:
        """The candidates that are alike enough for their signs, the clearest first."""
        likeness = self._compare(list(dict.fromkeys((candidate.heard, candidate.name) for candidate in near)))
        margins = {}
        for candidate in near:
            if pair := likeness.get((candidate.heard, candidate.name)):
                signs = self._base + pair.signs + _signs_in_context(candidate, hearing, pair.familiar)
                margins[candidate] = signs * _DIFFERENCE_PER_SIGN - pair.difference
        return sorted((candidate for candidate in margins if margins[candidate] >= 0), key=lambda c: -margins[c])

    def _compare(self, pairs: Sequence[tuple[str, int]]) -> dict[tuple[str, int], _Likeness]:
        """Each heard text beside its name, leaving out those that are far apart, and plurals and possessives."""
        pairs = [(heard, name) for heard, name in pairs if not _inflected(heard, self._names[name])]
        sounds = [(self._phones(heard.split()), self._phones(self._names[name].split())) for heard, name in pairs]
        return {
            (heard, name): self._likeness(heard, self._names[name], edits, edits / max(map(len, both)))
            for (heard, name), both, edits in zip(pairs, sounds, phone_distances(sounds).tolist(), strict=True)
            if all(both) and edits <= _FAR * max(map(len, both))
        }

    def _likeness(self, heard: str, name: str, edits: float, distance: float) -> _Likeness:
        heard_words, name_words, zipf = heard.split(), name.split(), self._zipf
        heard_letters, name_letters = "".join(heard_words), "".join(name_words)
        wrong = [word for word in heard_words if word not in name_words]
        missing = [word for word in name_words if word not in heard_words]
        # "John Smith" and "John Sweeney" are as far apart as their second words.
        where_different = min(1, edits / max(1, len(self._phones(wrong)), len(self._phones(missing))))
        difference = (distance + where_different + Levenshtein.normalized_distance(heard_letters, name_letters)) / 3
        rarest_wrong = min(map(zipf, wrong), default=_ORDINARY_WORD)
        signs_for = (
            len(heard_words) > 1 and len(name_words) > 1,
            any(zipf(word) < _ORDINARY_WORD for word in name_words if word in heard_words),
            zipf(name) < _UNKNOWN_NAME,
            2 * (len(name_letters) >= _LONG_NAME and distance < _ECHO),
        )
        signs_against = (
            3 * (zipf(name) > RARE),  # a recogniser would have written a name that it knows
            rarest_wrong > _COMMON_WORD,
            bool(wrong) and self._listed_words.issuperset(wrong),
            heard_letters != name_letters and (name_letters in heard_letters or heard_letters in name_letters),
            any(word in wrong and zipf(word) > _FUNCTION_WORD for word in (heard_words[0], heard_words[-1])),
        )
        familiar = len(heard_words) == 1 and rarest_wrong > RARE + 0.5
        return _Likeness(difference, sum(signs_for) - sum(signs_against), familiar)

    def _phones(self, words: Sequence[str]) -> Phones:
        return tuple(chain.from_iterable(pronounce(words, self._language)))


def _inflected(heard: str, name: str) -> bool:
    heard, name = heard.replace(" ", ""), name.replace(" ", "")
    return heard == name + "s" or heard + "s" == name


def _signs_in_context(candidate: Candidate, hearing: Hearing, familiar: bool) -> int:
    """What the tagger and the recogniser say of the words."""
    start, end = candidate.start, candidate.end
    in_name = hearing.in_name[start:end]
    return (
        (max(in_name) >= 0.1)
        + (max(in_name) >= 0.5)
        + (min(in_name) >= 0.5 and not familiar)  # a common word that is tagged as a name, such as "Paul", is that name
        + (max(hearing.doubt[start:end]) > 0.2)
        - (sum(hearing.in_name[end : end + 1]) > 0.5)  # the name goes on
    )
