"""Tagged transcripts as text. Each writer takes them one at a time, so its memory does not grow with their number."""

from collections.abc import Callable, Iterable
from typing import TextIO

from pause_bert.models.entities import Tagged
from pause_bert.transcripts.writers.common import Options
from pause_bert.transcripts.writers.conll import write_conll
from pause_bert.transcripts.writers.entity_lists import write_csv, write_jsonl, write_table
from pause_bert.transcripts.writers.page import write_html
from pause_bert.transcripts.writers.textgrid import write_textgrid

WRITERS: dict[str, Callable[[Iterable[Tagged], TextIO, Options], None]] = {
    "table": write_table,
    "jsonl": write_jsonl,
    "csv": write_csv,
    "conll": write_conll,
    "textgrid": write_textgrid,
    "html": write_html,
}
FORMAT_OF_SUFFIX = {f".{name}": name for name in WRITERS} | {
    ".json": "jsonl",
    ".ndjson": "jsonl",
    ".htm": "html",
    ".iob": "conll",
    ".bio": "conll",
}

__all__ = ["FORMAT_OF_SUFFIX", "WRITERS", "Options"]
