"""What is known about each heard word, and the runs of words that could be a name."""

import math
from collections.abc import Iterator
from functools import cache

from pause_bert.errors import missing_extra
from pause_bert.models.entities import Tagged
from pause_bert.models.words import cut_utterances
from pause_bert.names.spelling import plain
from pause_bert.scoring.name_types import AMOUNTS

ARTICLES = frozenset(["the", "der", "die", "das", "le", "la", "les"])
RARE = 3.0  # on the Zipf scale: once in a million words
_SENTENCE_END = (".", "?", "!")


class Vocabulary:
    """How common words are, on the Zipf scale: 7 for "the", 3 for once in a million, 1 for unknown."""

    def __init__(self, language: str) -> None:
        try:
            from wordfreq import get_frequency_dict
        except ImportError:
            raise missing_extra("matching names", "names") from None
        self._frequencies: dict[str, float] = dict(get_frequency_dict(language))
        marked = [word for word in self._frequencies if not (word.isascii() and word.isalnum())]
        for word, text in zip(marked, plain(marked), strict=True):
            self._frequencies[text] = max(self._frequencies.get(text, 0), self._frequencies[word])

    def zipf(self, plain_text: str) -> float:
        """For several words, as if they were drawn independently."""
        return 9 + sum(math.log10(self._frequencies.get(word, 1e-8)) for word in plain_text.split())


load_vocabulary = cache(Vocabulary)


class Hearing:
    """A tagged transcript as lists with one item for each word."""

    def __init__(self, tagged: Tagged, vocabulary: Vocabulary) -> None:
        self.words = words = tagged.transcript.words
        self.plain = plain([word.text for word in words])
        self.zipf = [vocabulary.zipf(text) for text in self.plain]
        self.in_name = list(tagged.in_entity)
        self.owner: list[tuple[int, int] | None] = [None] * len(words)  # the range of the name that the tagger found
        self.in_amount = [False] * len(words)
        for entity in tagged.entities:
            for index in range(entity.start_word, entity.end_word):
                if entity.type.upper() in AMOUNTS:
                    self.in_name[index], self.in_amount[index] = 0.0, True
                else:
                    self.owner[index] = entity.start_word, entity.end_word
        self.doubt = [0.0 if word.confidence is None else 1 - min(word.confidence, 1.0) for word in words]
        self.capital = [False] * len(words)
        if any(word.text.islower() for word in words):  # some recognisers write only capitals
            self.capital[1:] = [
                not (word.text.islower() or before.text.endswith(_SENTENCE_END)) and text.isalpha() and text != "i"
                for before, word, text in zip(words, words[1:], self.plain[1:], strict=False)
            ]
        self.suspicion = [self._suspicion(index) for index in range(len(words))]

    def _suspicion(self, index: int) -> float:
        """From 0 to 1, the strongest sign that a word is part of a name or was misheard."""
        rarity = min(1.0, max(0.0, RARE + 1 - self.zipf[index]) / 2) * (not self.in_amount[index])
        return max(self.in_name[index], self.doubt[index], rarity, self.capital[index] * 0.7)

    def is_entity(self, start: int, end: int) -> bool:
        """Whether the tagger marked exactly these words as a name."""
        return self.owner[start] == (start, end)

    def cuts(self, start: int, end: int) -> list[int]:
        """The words outside a range that the tagger put in one name with words inside it."""
        first, last = self.owner[start] or (start, end), self.owner[end - 1] or (start, end)
        return [*range(first[0], start), *range(end, last[1])]

    def runs(self, max_words: int) -> Iterator[tuple[int, int, str]]:
        """The range and plain text of each short run of words in one utterance, and of each name that was tagged."""
        for first, last in cut_utterances(self.words):
            for start in range(first, last):
                if not self.plain[start]:
                    continue
                owner = self.owner[start]
                text, entity_end = "", owner[1] if owner and owner[0] == start else start
                for end in range(start + 1, min(last, max(start + max_words, entity_end)) + 1):
                    if word := self.plain[end - 1]:
                        text = f"{text} {word}" if text else word
                        if end - start <= max_words or end == entity_end:
                            yield start, end, text
