"""Edit distance between pronunciations, where sounds that are easily confused cost less."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from pause_bert.syllables.phones import Phones, is_vowel

_GAP, _WEAK_GAP = 0.8, 0.5
_WEAK = frozenset(["h", "j", "w", "ɹ", "ʁ", "t", "d"])  # with the vowels, the sounds most often swallowed
_ANY_VOWEL = 0.5
_ALIKE = {
    0.25: "i ɪ j|ɪ ɛ ə|ɛ æ|ɛ eɪ e|æ ɑ a ʌ ə|ɑ ɔ|ɔ oʊ o|u ʊ w|ə ɚ ɐ|y ʏ ɥ|ø œ|ɛ̃ œ̃|ɑ̃ ɔ̃|s z|n ŋ|ç x",
    0.4: "p b|t d|k ɡ|f v|θ ð|ʃ ʒ tʃ dʒ|m n|ɚ ɹ|ɐ ʁ|s ts",
    0.65: "p t k|b d ɡ|f θ s|v ð z|s z ʃ ʒ ç|b v w|p f pf|t θ tʃ ts|d ð dʒ|m n ŋ ɲ|l ɹ ʁ w|l n|l oʊ|k x h|j dʒ h",
}
_COSTS = {
    (one, other): cost
    for cost, groups in sorted(_ALIKE.items(), reverse=True)
    for group in groups.split("|")
    for one in group.split()
    for other in group.split()
}


def substitution_cost(one: str, other: str) -> float:
    """From 0 for the same phone to 1 for unrelated ones."""
    if one == other:
        return 0.0
    return _COSTS.get((one, other), _ANY_VOWEL if is_vowel(one) and is_vowel(other) else 1.0)


def gap_cost(phone: str) -> float:
    """The cost of adding or dropping a phone."""
    return _WEAK_GAP if is_vowel(phone) or phone in _WEAK else _GAP


def phone_distances(pairs: Sequence[tuple[Phones, Phones]]) -> np.ndarray:
    """The cheapest way to turn the first of each pair into the second. Pairs of one shape are computed together."""
    phones = sorted({phone for pair in pairs for side in pair for phone in side})
    number = {phone: index for index, phone in enumerate(phones)}
    substitutions = np.array([[substitution_cost(one, other) for other in phones] for one in phones])
    gaps = np.array([gap_cost(phone) for phone in phones])
    shapes = defaultdict(list)
    for index, (one, other) in enumerate(pairs):
        shapes[len(one), len(other)].append(index)
    distances = np.empty(len(pairs))
    for members in shapes.values():
        left, right = (np.array([[number[p] for p in pairs[m][side]] for m in members], int) for side in (0, 1))
        inserted = np.pad(gaps[right].cumsum(axis=1), ((0, 0), (1, 0)))  # (pairs, phones on the right + 1)
        row = inserted
        for phone in left.T[:, :, None]:
            step = row + gaps[phone]
            step[:, 1:] = np.minimum(step[:, 1:], row[:, :-1] + substitutions[phone, right])
            row = np.minimum.accumulate(step - inserted, axis=1) + inserted  # any run of insertions at once
        distances[members] = row[:, -1]
    return distances
