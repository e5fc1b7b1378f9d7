"""One broad IPA spelling for each language's sounds, and where a run of phones is cut into syllables.

Stress and length are dropped and near variants are merged, so that a pronunciation and a recogniser's phones for the
same word come out the same.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from pause_bert.errors import InputError

Phones = tuple[str, ...]


class _Sounds(NamedTuple):
    joined: str  # diphthongs and affricates, which count as one phone
    merged: dict[str, str]
    clusters: str  # the runs of two or more consonants that can open a syllable


_SOUNDS = {
    "en": _Sounds(
        "aɪ aʊ eɪ oʊ əʊ ɔɪ tʃ dʒ",
        {"r": "ɹ", "ɾ": "t", "ʔ": "t", "ɫ": "l", "ᵻ": "ɪ", "ɨ": "ɪ", "ɐ": "ə", "ɜ": "ɚ", "ɝ": "ɚ", "ɒ": "ɑ"}
        | {"o": "ɔ", "e": "ɛ", "a": "æ", "əʊ": "oʊ"},
        "pl bl kl ɡl fl sl pɹ bɹ tɹ dɹ kɹ ɡɹ fɹ θɹ ʃɹ tw dw kw ɡw sw θw sp st sk sm sn sf "
        "pj bj kj ɡj fj vj mj hj spl spɹ stɹ skɹ skl skw spj skj",
    ),
    "de": _Sounds(
        "aɪ aʊ ɔʏ ɔø ɔɪ pf ts tʃ dʒ",
        {"r": "ʁ", "ɾ": "ʁ", "ʀ": "ʁ", "ɹ": "ʁ", "ɜ": "ɐ", "ɑ": "a", "χ": "x", "ʔ": "", "ɔø": "ɔʏ", "ɔɪ": "ɔʏ"},
        "pl bl kl ɡl fl ʃl pfl pʁ bʁ tʁ dʁ kʁ ɡʁ fʁ ʃʁ pfʁ kn ʃn ʃm kv ʃv tsv tsj ʃp ʃt ʃpl ʃpʁ ʃtʁ",
    ),
    "fr": _Sounds(
        "",
        {"r": "ʁ", "ʀ": "ʁ", "ɹ": "ʁ", "ɑ": "a", "ɒ": "ɔ", "ã": "ɑ̃", "ẽ": "ɛ̃", "õ": "ɔ̃", "ʔ": ""},
        " ".join(
            onset + glide
            for onset in (*"pbtdkɡfvszʃʒmnlʁ", *(c + "l" for c in "pbkɡf"), *(c + "ʁ" for c in "pbtdkɡfv"))
            for glide in ("", *"jwɥ")
        ),
    ),
}
_NAMES = {"english": "en", "german": "de", "french": "fr", "eng": "en", "deu": "de", "ger": "de", "fra": "fr"}
_VOWELS = frozenset("aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏãẽĩõũ")
_SYLLABIC = re.compile("(.)\u0329")
_RESPELT = str.maketrans({"g": "ɡ", "ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts"} | dict.fromkeys("ˈˌːˑʰʲʷ\u0361\u035c\u032f"))


def language_code(language: str) -> str:
    """The two-letter code, from a code or a name such as "en-US" or "German"."""
    code = re.split("[-_]", language.strip().lower())[0]
    code = _NAMES.get(code, code)
    if code not in _SOUNDS:
        raise InputError(f"no pronunciations for the language {language!r}; use one of {', '.join(_SOUNDS)}")
    return code


def is_vowel(phone: str) -> bool:
    """Whether a phone is the core of a syllable."""
    return phone[0] in _VOWELS


def split_ipa(text: str, language: str) -> Phones:
    """The broad phones in IPA text. Whatever is not a letter, such as a space, only parts them."""
    text = _SYLLABIC.sub(r"ə\1", unicodedata.normalize("NFC", text).replace("ɐ\u032f", "ʁ").translate(_RESPELT))
    phones = (_SOUNDS[language].merged.get(phone, phone) for phone in _phone_pattern(language).findall(text))
    return tuple(filter(None, phones))


def syllable_ranges(phones: Sequence[str], language: str) -> list[tuple[int, int]]:
    """Index ranges of the syllables: one for each vowel, opened by as many consonants as the language allows."""
    onsets, cuts = _clusters(language), [0]
    for before, vowel in pairwise(index for index, phone in enumerate(phones) if is_vowel(phone)):
        cut = vowel - (vowel - 1 > before and phones[vowel - 1] != "ŋ")
        while cut - 1 > before and "".join(phones[cut - 1 : vowel]) in onsets:
            cut -= 1
        cuts.append(cut)
    return list(pairwise([*cuts, len(phones)])) if phones else []


@cache
def _phone_pattern(language: str) -> re.Pattern[str]:
    return re.compile("|".join([*_SOUNDS[language].joined.split(), r"[^\W\d_]" + "\u0303?"]))


@cache
def _clusters(language: str) -> frozenset[str]:
    return frozenset(_SOUNDS[language].clusters.split())
