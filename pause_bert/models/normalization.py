"""How a word is rewritten before a model reads it. Training and tagging share this."""

import re
import unicodedata

NORMALIZATIONS = {
    "spoken": "lower case, no punctuation around words",
    "cased": "case kept, no punctuation around words",
    "none": "words as transcribed",
}
# Unicode categories that are trimmed from both ends of a word, and the marks among them that are read aloud.
_UNSPOKEN = ("P", "Z", "C")
_SPOKEN_PUNCTUATION = frozenset("%&@#‰")
_APOSTROPHES = re.compile("[’‘ʼ`´]")


def _is_spoken(character: str) -> bool:
    return character in _SPOKEN_PUNCTUATION or not unicodedata.category(character).startswith(_UNSPOKEN)


def normalize(word: str, normalization: str = "spoken") -> str:
    """The word as the model reads it. Unless `normalization` is "none", punctuation alone becomes empty."""
    if normalization == "none":
        return word
    if not (word.isascii() and word.isalnum()):
        word = _APOSTROPHES.sub("'", unicodedata.normalize("NFC", word))
        spoken = [index for index, character in enumerate(word) if _is_spoken(character)]
        word = word[spoken[0] : spoken[-1] + 1] if spoken else ""
    return word.lower() if normalization == "spoken" else word
