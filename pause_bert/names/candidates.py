"""Finding the listed names that runs of heard words spell, or might be."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from pause_bert.names.hearing import Hearing
from pause_bert.names.index import SpellingIndex
from pause_bert.names.spelling import plain

MAX_MISHEARD_WORDS = 5
# Bounds the search of a long list. Every run of words is looked at until the list has about 10,000 names;
# beyond that, the runs least like a name are only checked for an exact spelling.
COMPARISONS_PER_WORD = 40_000
_MIN_RUNS = 2000
_MAX_EXACT_WORDS = 10
_SUSPECT = 0.3
_SUSPECT_CUTOFF, _ORDINARY_CUTOFF = 0.62, 0.8


class Candidate(NamedTuple):
    """Words `start` to `end` (exclusive), whose plain text is `heard`, as the listed name with the index `name`."""

    start: int
    end: int
    heard: str
    name: int


class CandidateFinder:
    """Searches one list of names."""

    def __init__(self, names: Sequence[str]) -> None:
        self.plain = plain(names)
        self._by_spelling: dict[str, int] = {}
        for index, text in enumerate(self.plain):
            self._by_spelling.setdefault(text, index)  # of two entries spelt alike, the first
        self._distinct = list(self._by_spelling.values())
        self._index = SpellingIndex(list(self._by_spelling))
        self._max_words = min(_MAX_EXACT_WORDS, max((text.count(" ") + 1 for text in self.plain), default=0))

    def find(self, hearing: Hearing) -> tuple[list[Candidate], list[Candidate]]:
        """The runs that spell a name, and the runs that come near one."""
        exact = []
        places = defaultdict(list)
        suspicion: dict[str, float] = {}
        signs = hearing.suspicion
        for start, end, text in hearing.runs(max(self._max_words, MAX_MISHEARD_WORDS)):
            if text in self._by_spelling:
                exact.append(Candidate(start, end, text, self._by_spelling[text]))
            elif (is_entity := hearing.is_entity(start, end)) or end - start <= MAX_MISHEARD_WORDS:
                places[text].append((start, end))
                suspicion[text] = max(suspicion.get(text, 0), sum(signs[start:end]) / (end - start) + is_entity)

        limit = max(_MIN_RUNS, COMPARISONS_PER_WORD * len(signs) // max(1, len(self._distinct)))
        texts = sorted(places, key=suspicion.__getitem__, reverse=True)[:limit]
        cutoffs = [_SUSPECT_CUTOFF if suspicion[text] >= _SUSPECT else _ORDINARY_CUTOFF for text in texts]
        spelt = [0] * len(signs)  # the length of the longest name that each word helps to spell
        for start, end, text, _ in exact:
            spelt[start:end] = [max(length, len(text)) for length in spelt[start:end]]
        near = []
        for text, found in zip(texts, self._index.search(texts, cutoffs), strict=True):
            for position, _ in found:
                name = self._distinct[position]
                near += [
                    Candidate(start, end, text, name)
                    for start, end in places[text]
                    if len(self.plain[name]) > max(spelt[start:end])  # a name heard rightly gives way only to a longer
                ]
        return exact, near
