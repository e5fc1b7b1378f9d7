"""Pronunciation, syllables assigned by time, the feature CRF, and names matched by sound. No torch."""
