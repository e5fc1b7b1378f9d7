"""The evidence that a run of heard words was a listed name."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from rapidfuzz.distance import Levenshtein

from pause_bert.names.candidates import Candidate
from pause_bert.names.distance import phone_distances
from pause_bert.names.hearing import ARTICLES, RARE, Hearing, Vocabulary
from pause_bert.syllables.phones import Phones, is_vowel
from pause_bert.syllables.pronunciation import pronounce

Terms = dict[str, float]
_FAR, _CLOSE = 0.35, 0.22  # edit costs for each phone
_FUNCTION_WORD, _ORDINARY_WORD = 6.3, 5.0  # Zipf


class Witness:
    """Gathers the terms that `weights.WEIGHTS` weighs, for one list of plain names."""

    def __init__(self, names: Sequence[str], vocabulary: Vocabulary, language: str) -> None:
        self._names, self._zipf, self._language = names, vocabulary.zipf, language
        self._listed_words = frozenset(" ".join(names).split())

    def gather(
        self, near: Sequence[Candidate], exact: Sequence[Candidate], hearing: Hearing
    ) -> list[tuple[Candidate, Terms]]:
        """The candidates that sound at all like their name, each with its evidence."""
        likeness = self._compare(list(dict.fromkeys((candidate.heard, candidate.name) for candidate in near)))
        alike = [(c, likeness[c.heard, c.name]) for c in near if (c.heard, c.name) in likeness]
        spelt = Counter(candidate.name for candidate in exact)
        repeats = Counter((candidate.heard, candidate.name) for candidate, _ in alike)
        variants = defaultdict(set)  # a name that a recogniser does not know comes out in many ways
        best_from: dict[int, float] = {}
        best_to: dict[int, float] = {}
        for (start, end, heard, name, *_), terms in alike:
            best_from[start] = min(best_from.get(start, 1), terms["distance"])
            best_to[end] = min(best_to.get(end, 1), terms["distance"])
            if terms["distance"] < _CLOSE and max(hearing.suspicion[start:end]) > 0.5:
                variants[name].add(heard)

        def in_recording(candidate: Candidate, distance: float) -> Terms:
            return {
                "constant": 1.0,
                "list_length": math.log10(max(len(self._names), 10)),
                "margin": min(0.3, candidate.similarity - candidate.runner_up),
                "behind_rivals": 2 * distance - best_from[candidate.start] - best_to[candidate.end],
                "spelt_elsewhere": math.log1p(spelt[candidate.name]),
                "repeats": math.log(repeats[candidate.heard, candidate.name]),
                "variants": math.log1p(len(variants[candidate.name])),
            }

        return [
            (c, terms | _in_context(c, hearing, terms["heard_frequency"]) | in_recording(c, terms["distance"]))
            for c, terms in alike
        ]

    def _compare(self, pairs: Sequence[tuple[str, int]]) -> dict[tuple[str, int], Terms]:
        """How alike each heard text and name are, leaving out those that are far apart."""
        sounds = [(self._phones(heard.split()), self._phones(self._names[name].split())) for heard, name in pairs]
        close = [
            (pair, both, edits)
            for pair, both, edits in zip(pairs, sounds, phone_distances(sounds).tolist(), strict=True)
            if all(both) and edits <= _FAR * max(map(len, both))
        ]
        consonants = [(_consonants(heard), _consonants(name)) for _, (heard, name), _ in close]
        likeness = {}
        for (pair, both, edits), bare, bare_edits in zip(close, consonants, phone_distances(consonants), strict=True):
            likeness[pair] = self._spelling(pair[0], self._names[pair[1]], edits) | {
                "edits": edits,
                "distance": edits / max(map(len, both)),
                "consonant_distance": float(bare_edits) / max(1, *map(len, bare)),
                "syllable_difference": abs(len(both[0]) - len(bare[0]) - len(both[1]) + len(bare[1])),
            }
        return likeness

    def _spelling(self, heard: str, name: str, edits: float) -> Terms:
        heard_words, name_words = heard.split(), name.split()
        heard_letters, name_letters = "".join(heard_words), "".join(name_words)
        wrong = [word for word in heard_words if word not in name_words]
        missing = [word for word in name_words if word not in heard_words]
        shared = [self._zipf(word) for word in name_words if word in heard_words]
        respaced = heard_letters == name_letters
        return {
            # "John Smith" and "John Sweeney" are as far apart as their second words.
            "distance_where_different": min(1, edits / max(1, len(self._phones(wrong)), len(self._phones(missing)))),
            "letter_distance": Levenshtein.normalized_distance(heard_letters, name_letters),
            "respaced": respaced,
            "same_initial": heard[0] == name[0],
            "shares_word": bool(shared),
            "shared_rarity": 6 - min(shared, default=6),
            "inflected": heard_letters == name_letters + "s" or heard_letters + "s" == name_letters,
            "contains": not respaced and (name_letters in heard_letters or heard_letters in name_letters),
            "function_word_at_edge": any(
                word in wrong and self._zipf(word) > _FUNCTION_WORD for word in (heard_words[0], heard_words[-1])
            ),
            "heard_frequency": min(map(self._zipf, wrong), default=_ORDINARY_WORD),
            "words_listed": bool(wrong) and self._listed_words.issuperset(wrong),
            "missing_frequency": min(map(self._zipf, missing), default=_ORDINARY_WORD),
            "name_frequency": max(0, self._zipf(name)),
        }

    def _phones(self, words: Sequence[str]) -> Phones:
        return tuple(chain.from_iterable(pronounce(words, self._language)))


def _consonants(phones: Phones) -> Phones:
    return tuple(phone for phone in phones if not is_vowel(phone))


def _in_context(candidate: Candidate, hearing: Hearing, frequency: float) -> Terms:
    start, end = candidate.start, candidate.end
    before = slice(max(0, start - 1), start)
    return {
        "in_name": math.sqrt(max(hearing.in_name[start:end])),
        "all_in_name": min(hearing.in_name[start:end]),
        # A common word that is tagged as a name, such as "Paul", is usually that name.
        "familiar_name": min(hearing.in_name[start:end]) * max(0, frequency - RARE) * (" " not in candidate.heard),
        "cuts_entity": bool(hearing.cuts(start, end)),
        "name_before": sum(hearing.in_name[before]),
        "name_after": sum(hearing.in_name[end : end + 1]),
        "article_before": not ARTICLES.isdisjoint(hearing.plain[before]),
        "possessive": hearing.words[end - 1].text.lower().rstrip(".,?!").endswith(("'s", "’s")),
        "doubt": max(hearing.doubt[start:end]),
        "capitals": sum(hearing.capital[start:end]) / (end - start),
    }
