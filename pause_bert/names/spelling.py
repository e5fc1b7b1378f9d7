"""Two cheap forms of a text for comparing it: its plain words, and a rough key to its sound.

Both are made for many texts at once, with a few passes over one long string.
"""

import re
import unicodedata
from collections.abc import Sequence

_SILENT = re.compile(r"<\w+>|[\u0300-\u036f'’‘ʼ`.]")  # <unk>, accents, and marks that do not part words
_BETWEEN_WORDS = re.compile(r"(?:[^\w\n]|_)+")
_RESPELT = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        ("ph", "f"),
        (r"(?<=[aeiou])gh|(?<=[^\Wcs])h|\bk(?=n)", ""),
        ("s?ch(?![rl])|sh", "X"),
        ("c(?=[eiy])", "s"),
        ("x", "ks"),
        ("ee|ea|ie|ey", "i"),
        (" ", ""),
    ]
]
_MERGED = str.maketrans("cqzyuv", "kksiof")
_DOUBLED = re.compile(r"(.)(?=\1)")


def plain(texts: Sequence[str]) -> list[str]:
    """Each text in lower case, without accents or punctuation, with `&` as "and" and one space between words."""
    joined = "\n".join(text.replace("\n", " ") for text in texts)
    joined = _SILENT.sub("", unicodedata.normalize("NFKD", joined.replace("´", "")).casefold())
    lines = _BETWEEN_WORDS.sub(" ", joined.replace("&", " and ")).split("\n")
    return [line.strip() for line in lines] if texts else []


def sound_keys(plain_texts: Sequence[str]) -> list[str]:
    """Each plain text without spaces, respelt so that letters which often sound alike are the same."""
    joined = "\n".join(plain_texts).replace(" and ", " n ")
    for pattern, sound in _RESPELT:
        joined = pattern.sub(sound, joined)
    return _DOUBLED.sub("", joined.translate(_MERGED)).split("\n") if plain_texts else []
