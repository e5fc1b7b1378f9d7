"""How the evidence for a correction is weighed. `benchmarks/names_fit.py` prints these log odds."""

import math
from collections.abc import Mapping

WEIGHTS: dict[str, float] = {
    "distance_where_different": -4.1,
    "letter_distance": -2.7,
    "respaced": 0.48,
    "same_initial": 0.4,
    "shares_word": 0.73,
    "shared_rarity": 0.25,
    "inflected": -2.14,
    "contains": -0.75,
    "function_word_at_edge": -0.98,
    "heard_frequency": -0.31,
    "missing_frequency": -0.27,
    "name_frequency": -0.58,
    "edits": -0.45,
    "distance": -2.21,
    "consonant_distance": -0.88,
    "syllable_difference": -0.56,
    "in_name": 1.32,
    "all_in_name": 1.75,
    "cuts_entity": -0.53,
    "name_before": -0.69,
    "name_after": -1.73,
    "article_before": -0.91,
    "possessive": -0.99,
    "doubt": 1.45,
    "capitals": 0.75,
    "constant": 3.93,
    "list_length": -0.9,
    "margin": 2.33,
    "behind_rivals": -7.85,
    "spelt_elsewhere": 0.7,
    "repeats": -0.2,
    "variants": 0.4,
    "words_listed": -0.43,
    "familiar_name": -0.82,
}


def probability(terms: Mapping[str, float]) -> float:
    """The estimated probability that a correction is right."""
    return (1 + math.tanh(sum(weight * terms[term] for term, weight in WEIGHTS.items()) / 2)) / 2
