"""Matching what a recogniser heard to a list of names, by sound. No torch."""

from pause_bert.names.listing import ListedName, read_names
from pause_bert.names.matcher import NameMatcher

__all__ = ["ListedName", "NameMatcher", "read_names"]
