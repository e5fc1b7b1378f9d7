"""Whether a run of heard words was a listed name: the more signs that it was, the less alike the two need be."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from pause_bert.names.candidates import Candidate
from pause_bert.names.distance import phone_distances
from pause_bert.names.hearing import ARTICLES, RARE, Hearing, Vocabulary
from pause_bert.syllables.phones import Phones, is_vowel
from pause_bert.syllables.pronunciation import pronounce

_DIFFERENCE_PER_SIGN = 0.04
_USUAL_LIST = 2000  # names; a list a tenth as long is one sign more
_FAR, _OTHER_CONSONANTS, _ECHO = 0.35, 0.2, 0.1  # edit costs for each phone
_SHORT_NAME, _LONG_NAME = 5, 10  # letters
_COMMON_WORD, _FAMILIAR_WORD, _UNKNOWN_NAME = 4.0, 3.3, 2.0  # Zipf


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
        self._base = leniency - 1 + math.log10(_USUAL_LIST / max(len(names), 10))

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
        """Each heard text beside its name, leaving out those that are far apart, and plurals."""
        pairs = [(heard, name) for heard, name in pairs if not _inflected(heard, self._names[name])]
        sounds = [(self._phones(heard.split()), self._phones(self._names[name].split())) for heard, name in pairs]
        close = [
            (pair, both, edits)
            for pair, both, edits in zip(pairs, sounds, phone_distances(sounds).tolist(), strict=True)
            if all(both) and edits <= _FAR * max(map(len, both))
        ]
        consonants = [(_consonants(heard), _consonants(name)) for _, (heard, name), _ in close]
        return {
            (heard, name): self._likeness(
                heard, self._names[name], edits, edits / max(map(len, both)), bare_edits / max(1, *map(len, bare))
            )
            for ((heard, name), both, edits), bare, bare_edits in zip(
                close, consonants, phone_distances(consonants).tolist(), strict=True
            )
        }

    def _likeness(self, heard: str, name: str, edits: float, distance: float, consonant_distance: float) -> _Likeness:
        heard_words, name_words, zipf = heard.split(), name.split(), self._zipf
        heard_letters, name_letters = "".join(heard_words), "".join(name_words)
        wrong = [word for word in heard_words if word not in name_words]
        missing = [word for word in name_words if word not in heard_words]
        # "John Smith" and "John Sweeney" are as far apart as their second words.
        where_different = min(1, edits / max(1, len(self._phones(wrong)), len(self._phones(missing))))
        difference = (distance + where_different + Levenshtein.normalized_distance(heard_letters, name_letters)) / 3
        rarest_wrong = min(map(zipf, wrong), default=math.inf)
        signs_for = (zipf(name) < _UNKNOWN_NAME) + 2 * (len(name_letters) >= _LONG_NAME and distance < _ECHO)
        signs_against = (
            3 * (zipf(name) > RARE),  # a recogniser would have written a name that it knows
            3 * (len(name_letters) <= _SHORT_NAME),
            2 * (heard_letters == name_letters),  # only the spaces differ, and such words are seldom meant as a name
            rarest_wrong > _COMMON_WORD,
            min(map(zipf, missing), default=math.inf) > _COMMON_WORD,
            bool(wrong) and self._listed_words.issuperset(wrong),
            consonant_distance > _OTHER_CONSONANTS,
            heard[0] != name[0],
        )
        familiar = len(heard_words) == 1 and rarest_wrong > _FAMILIAR_WORD
        return _Likeness(difference, signs_for - sum(signs_against), familiar)

    def _phones(self, words: Sequence[str]) -> Phones:
        return tuple(chain.from_iterable(pronounce(words, self._language)))


def _consonants(phones: Phones) -> Phones:
    return tuple(phone for phone in phones if not is_vowel(phone))


def _inflected(heard: str, name: str) -> bool:
    heard, name = heard.replace(" ", ""), name.replace(" ", "")
    return heard == name + "s" or heard + "s" == name


def _signs_in_context(candidate: Candidate, hearing: Hearing, familiar: bool) -> int:
    """What the tagger says of the words, and whether they can be the whole of a name."""
    start, end = candidate.start, candidate.end
    in_name = hearing.in_name[start:end]
    signs_for = (
        3 * (max(in_name) >= 0.1),
        2 * (max(in_name) >= 0.5),
        (1 if familiar else 3) * (min(in_name) >= 0.5),  # a well-known word such as "Paul" is usually that name
    )
    signs_against = (
        3 * bool(hearing.cuts(start, end)),
        3 * (sum(hearing.in_name[end : end + 1]) > 0.5),
        3 * hearing.words[end - 1].text.lower().rstrip(".,?!").endswith(("'s", "’s")),
        2 * (start > 0 and hearing.plain[start - 1] in ARTICLES),
    )
    return sum(signs_for) - sum(signs_against)
