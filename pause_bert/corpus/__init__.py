"""The corpus row: one utterance with its words, pauses and labels. No torch."""

from pause_bert.corpus.reading import read_rows
from pause_bert.corpus.row import Row, clean_row, row_words, to_rows
from pause_bert.corpus.writing import write_rows

__all__ = ["Row", "clean_row", "read_rows", "row_words", "to_rows", "write_rows"]
