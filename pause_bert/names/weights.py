"""How the evidence for a correction is weighed. `benchmarks/names_fit.py` prints these log odds."""

import math
from collections.abc import Mapping

WEIGHTS: dict[str, float] = {
    "distance_where_different": -3.94,
    "letter_distance": -2.69,
    "respaced": 0.6,
    "same_initial": 0.41,
    "name_length": -0.02,
    "shares_word": 0.89,
    "shared_rarity": 0.24,
    "drops_words": -0.46,
    "inflected": -2.19,
    "contains": -0.72,
    "function_word_at_edge": -1.03,
    "heard_frequency": -0.42,
    "missing_frequency": -0.24,
    "name_frequency": -0.63,
    "edits": -0.48,
    "distance": -2.1,
    "consonant_distance": -0.64,
    "syllable_difference": -0.57,
    "in_name": 1.14,
    "all_in_name": 1.27,
    "cuts_entity": -0.56,
    "name_before": -0.56,
    "name_after": -1.66,
    "article_before": -0.84,
    "possessive": -1.03,
    "doubt": 1.46,
    "capitals": 0.81,
    "constant": 4.2,
    "list_length": -0.92,
    "key_similarity": 0.28,
    "margin": 2.32,
    "behind_rivals": -7.83,
    "spelt_elsewhere": 0.68,
    "repeats": -0.23,
    "variants": 0.36,
}


def probability(terms: Mapping[str, float], weights: Mapping[str, float] = WEIGHTS) -> float:
    """The estimated probability that a correction is right."""
    return (1 + math.tanh(sum(weight * terms[term] for term, weight in weights.items()) / 2)) / 2
