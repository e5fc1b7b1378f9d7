"""Words to phones and syllables, in English, German and French.

Each word is read alone, in lower case and without the punctuation around it, so a word always gets the same answer.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain

from pause_bert.models.normalization import normalize
from pause_bert.models.words import Word
from pause_bert.syllables.espeak import to_ipa
from pause_bert.syllables.phones import Phones, language_code, split_ipa, syllable_ranges

_CACHED_WORDS = 1 << 18
_PIECES = re.compile(r"\S{1,40}")  # eSpeak has fixed buffers, and drops the end of a longer word
_UNREAD = re.compile(r"^<.*>$|[\x00-\x1f\ud800-\udfff_\[\]]")  # <unk>, control characters, eSpeak's own brackets
_ELIDED = {"c": "s", "d": "d", "j": "ʒ", "l": "l", "m": "m", "n": "n", "s": "s", "t": "t"}
_ONE_LETTER_WORDS = {("en", "a"): "ə", ("fr", "y"): "i"}  # alone, eSpeak would name the letter
# Where eSpeak reads a number otherwise than people say it: years, and a currency sign before its amount.
_SAID_AS = {
    "en": [
        (re.compile(r"^(1[1-9]|20)([1-9]\d)$"), r"\1 \2"),
        (re.compile(r"^\$(\d.*)"), r"\1 dollars"),
        (re.compile(r"^€(\d.*)"), r"\1 euros"),
        (re.compile(r"^£(\d.*)"), r"\1 pounds"),
    ],
    "de": [(re.compile(r"^(1[1-9])([1-9]\d)$"), r"\1 hundert \2")],
}


def pronounce(words: Sequence[str], language: str = "en") -> list[Phones]:
    """Each word's phones, in broad IPA without stress. Punctuation and marks such as `<unk>` have none."""
    code = language_code(language)
    return [_phones(word, code) for word in words]


def syllabify(words: Sequence[str], language: str = "en") -> list[tuple[str, ...]]:
    """Each word's syllables, each one its phones written together: "paper" is `("peɪ", "pɚ")`."""
    code = language_code(language)
    return [_syllables(word, code) for word in words]


def word_syllables(words: Sequence[Word], language: str = "en") -> list[tuple[str, ...]]:
    """The syllables that each word has, or else those of its pronunciation."""
    code = language_code(language)
    return [_syllables(word.text, code) if word.syllables is None else word.syllables for word in words]


@lru_cache(_CACHED_WORDS)
def _phones(word: str, language: str) -> Phones:
    return tuple(chain.from_iterable(_spoken_words(word, language)))


@lru_cache(_CACHED_WORDS)
def _syllables(word: str, language: str) -> tuple[str, ...]:
    return tuple(
        "".join(phones[start:end])
        for phones in _spoken_words(word, language)
        for start, end in syllable_ranges(phones, language)
    )


def _spoken_words(word: str, language: str) -> list[Phones]:
    """The phones of each word that is said for a written one: "2020" is two."""
    text = normalize(word)
    if language == "fr" and text in _ELIDED and word.endswith(("'", "’")):
        return [(_ELIDED[text],)]
    if (language, text) in _ONE_LETTER_WORDS:
        return [(_ONE_LETTER_WORDS[language, text],)]
    if not (text.isalpha() and len(text) <= 40):
        text = _UNREAD.sub(" ", text)
        for pattern, said in _SAID_AS.get(language, ()):
            text = pattern.sub(said, text)
        text = " ".join(_PIECES.findall(text))
    return [
        tuple([phone for sound in spoken.split("_") for phone in _sound_phones(sound, language)])
        for piece in text.split()
        for spoken in to_ipa(piece, language).split()
    ]


_sound_phones = cache(split_ipa)  # eSpeak has a few hundred sounds, some of them two phones
