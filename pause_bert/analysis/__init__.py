"""Whether people pause at the edges of entities: statistics and figures for a corpus. No torch."""

from pause_bert.analysis.corpus import read_corpus, tag_rows
from pause_bert.analysis.report import analyze

__all__ = ["analyze", "read_corpus", "tag_rows"]
