"""Load any tagger by name or folder."""

from pause_bert.tagging.loading import DEFAULT_MODEL, load_tagger

__all__ = ["DEFAULT_MODEL", "load_tagger"]
