"""Giving entities the listed name that they sound like."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Self

from pause_bert.models.entities import Tagged, time_entities
from pause_bert.models.tags import Span, spans_to_tags
from pause_bert.names.candidates import Candidate, CandidateFinder
from pause_bert.names.evidence import Judge
from pause_bert.names.hearing import ARTICLES, RARE, Hearing, load_vocabulary
from pause_bert.names.listing import ListedName, read_names
from pause_bert.scoring.name_types import AMOUNTS
from pause_bert.syllables.phones import language_code
from pause_bert.syllables.pronunciation import pronounce

UNTYPED = "NAME"
_LIKELY = 0.5


class NameMatcher:
    """Matches tagged transcripts to one list of names.

    With a `leniency` of 1, each misheard name counts as having one more sign in its favour; with -1, one fewer.
    """

    def __init__(self, names: Iterable[str | ListedName], language: str = "en", leniency: float = 0) -> None:
        self.language = language_code(language)
        self.names = [ListedName(name) if isinstance(name, str) else name for name in names]
        self._vocabulary = load_vocabulary(self.language)
        pronounce(["name"], self.language)  # a missing extra shows now, and not after the tagger has run
        self._finder = CandidateFinder([name.text for name in self.names])
        self._judge = Judge(self._finder.plain, self._vocabulary, self.language, leniency)

    @classmethod
    def from_file(cls, path: str | Path, language: str = "en", leniency: float = 0) -> Self:
        """Read a list with one name a line, and optionally its type in a second column."""
        return cls(read_names(path), language, leniency)

    def match(self, tagged: Tagged) -> Tagged:
        """Set `match` on the entities that are listed names, and add entities for those that the tagger missed.

        The clearest corrections come first, then the longest exact spellings. A name whose edges differ from the
        tagger's replaces the entities that it overlaps. Words never change.
        """
        hearing = Hearing(tagged, self._vocabulary)
        exact, near = self._finder.find(hearing)
        chosen: dict[Candidate, float] = {}
        taken: set[int] = set()
        redrawn: set[int] = set()  # the other words of the entities that chosen names replace

        def take(candidate: Candidate) -> None:
            if taken.isdisjoint(words := range(candidate.start, candidate.end)):
                chosen[candidate] = max(_LIKELY, *hearing.in_name[words.start : words.stop])
                taken.update(words)
                redrawn.update(hearing.cuts(candidate.start, candidate.end))

        for candidate in self._judge.corrections(near, hearing):
            take(candidate)
        for candidate in sorted(exact, key=lambda candidate: candidate.start - candidate.end):
            start, end = candidate.start, candidate.end
            # "Goldman Sachs Asset Management" stays whole when "Goldman Sachs" is listed.
            splits = any(hearing.plain[at] not in ARTICLES and at not in redrawn for at in hearing.cuts(start, end))
            if hearing.is_entity(start, end) or (not splits and self._stands_out(hearing, candidate)):
                take(candidate)
        return self._apply(tagged, chosen)

    def _stands_out(self, hearing: Hearing, candidate: Candidate) -> bool:
        """Whether words that spell a name are unlikely to be meant as ordinary words."""
        words = slice(candidate.start, candidate.end)
        if min(hearing.in_name[words]) >= _LIKELY:
            return True
        # Initials are rare and in capitals whether or not they name anything: "Q and A", "R and D".
        if all(hearing.in_amount[words]) or all(len(word) <= 2 or word == "and" for word in candidate.heard.split()):
            return False
        return self._vocabulary.zipf(candidate.heard) < RARE or all(hearing.capital[words])

    def _apply(self, tagged: Tagged, chosen: dict[Candidate, float]) -> Tagged:
        owners = {index: entity for entity in tagged.entities for index in range(entity.start_word, entity.end_word)}
        overlapped = {c: [owners[index] for index in range(c.start, c.end) if index in owners] for c in chosen}
        tagged_as: dict[int, Counter[str]] = defaultdict(Counter)
        for candidate, entities in overlapped.items():
            tagged_as[candidate.name].update(entity.type for entity in entities if entity.type.upper() not in AMOUNTS)

        spans = []
        for candidate, score in chosen.items():
            old, usual = overlapped[candidate][:1], tagged_as[candidate.name].most_common(1)
            kind = self.names[candidate.name].type or (usual[0][0] if usual else UNTYPED)
            if old and (old[0].start_word, old[0].end_word) == candidate[:2] and old[0].type.upper() not in AMOUNTS:
                kind, score = old[0].type, old[0].score
            spans.append((Span(kind, candidate.start, candidate.end), score))
        matched = [
            entity._replace(match=self.names[candidate.name].text)
            for candidate, entity in zip(chosen, time_entities(tagged.transcript, spans), strict=True)
        ]
        replaced = {entity.start_word for entities in overlapped.values() for entity in entities}
        kept = [entity for entity in tagged.entities if entity.start_word not in replaced]
        entities = sorted(kept + matched, key=lambda entity: entity.start_word)
        tags = spans_to_tags((Span(e.type, e.start_word, e.end_word) for e in entities), len(tagged.tags))
        return replace(tagged, tags=tags, entities=entities)
