"""What the feature CRF sees of each word. A change here changes what saved models mean: raise FORMAT_VERSION."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from pause_bert.syllables.parts_of_speech import parts_of_speech

_EDGE = "<>"  # stands for the word, tag or syllable beyond the end of an utterance
_REPEATS = re.compile(r"(.)\1+")


def word_features(words: Sequence[str], language: str, cased: bool) -> list[list[str]]:
    """For each normalised word: itself, its affixes, shape and part of speech, and those of its neighbours."""
    lower = [_EDGE, _EDGE, *(word.lower() for word in words), _EDGE, _EDGE]
    shapes = [_EDGE, *map(_shape, words), _EDGE]
    tags = [_EDGE, *parts_of_speech(words, language, cased), _EDGE]
    features = []
    for index, word in enumerate(words):
        second_before, before, this, after, second_after = lower[index : index + 5]
        tag_before, tag, tag_after = tags[index : index + 3]
        features.append(
            [
                *_spelling(word),
                f"w-2={second_before}",
                f"w-1={before}",
                f"w+1={after}",
                f"w+2={second_after}",
                f"w-1,w={before} {this}",
                f"w,w+1={this} {after}",
                f"shape-1={shapes[index]}",
                f"shape+1={shapes[index + 2]}",
                f"pos={tag}",
                f"pos-1={tag_before}",
                f"pos+1={tag_after}",
                f"pos-1,pos={tag_before} {tag}",
                f"pos,pos+1={tag} {tag_after}",
            ]
        )
    return features


def syllable_features(syllables: Sequence[tuple[str, ...]]) -> list[list[str]]:
    """For each word: its syllables, alone and in pairs, and the pairs that cross its two edges."""
    padded = [(_EDGE,), *(parts or ("",) for parts in syllables), (_EDGE,)]
    return [
        [
            *_sound(parts),
            f"syl-1={before[-1]}",
            f"syl+1={after[0]}",
            f"syl-1,syl={before[-1]} {parts[0]}",
            f"syl,syl+1={parts[-1]} {after[0]}",
        ]
        for before, parts, after in zip(padded, padded[1:], padded[2:], strict=False)
    ]


@lru_cache(1 << 16)
def _spelling(word: str) -> tuple[str, ...]:
    lower = word.lower()
    affixes = (f"{name}={part}" for size in (2, 3, 4) for name, part in (("pre", lower[:size]), ("suf", lower[-size:])))
    return ("bias", f"w={lower}", f"shape={_shape(word)}", f"length={min(len(word), 10)}", *dict.fromkeys(affixes))


@lru_cache(1 << 16)
def _shape(word: str) -> str:
    """Runs of capitals, small letters and digits: "McKinsey" is "XxXx" and "Q3" is "Xd"."""
    classes = ("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word)
    return _REPEATS.sub(r"\1", "".join(classes))


@lru_cache(1 << 16)
def _sound(parts: tuple[str, ...]) -> tuple[str, ...]:
    return (
        f"syllables={min(len(parts), 5)}",
        f"first={parts[0]}",
        f"last={parts[-1]}",
        *(f"syl={part}" for part in parts),
        *(f"syl,syl={first} {second}" for first, second in pairwise(parts)),
    )
