"""One entity a line: a table to read, JSON Lines and CSV."""

import csv
import unicodedata
from collections.abc import Iterable
from typing import TextIO

import orjson

from pause_bert.models.entities import Entity, Tagged
from pause_bert.transcripts.writers.common import Options, clock

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_jsonl(results: Iterable[Tagged], file: TextIO, options: Options) -> None:
    """One JSON object for each entity."""
    fields = _fields(options)
    for tagged in results:
        for entity in tagged.entities:
            file.write(orjson.dumps({field: getattr(entity, field) for field in fields}).decode() + "\n")
        file.flush()


def write_csv(results: Iterable[Tagged], file: TextIO, options: Options) -> None:
    """The fields of JSON Lines, under a header. Text that a spreadsheet would run gets an apostrophe in front."""
    fields, writer = _fields(options), csv.writer(file, lineterminator="\n")
    writer.writerow(fields)
    for tagged in results:
        writer.writerows([_cell(getattr(entity, field)) for field in fields] for entity in tagged.entities)
        file.flush()


def write_table(results: Iterable[Tagged], file: TextIO, options: Options) -> None:
    """A table for each recording, without the columns that would be empty."""
    for count, tagged in enumerate(results):
        found, words = len(tagged.entities), len(tagged.transcript.words)
        summary = f"{found:,} {'entity' if found == 1 else 'entities'} in {words:,} word{'s' * (words != 1)}"
        lines = [""] * bool(count) + [f"{_visible(tagged.transcript.recording)}: {summary}"]
        rows = [_table_row(entity) for entity in tagged.entities]
        shown = [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]
        columns = [
            _pad([name.upper()] + [_visible(row[name]) for row in rows], name in ("start", "end")) for name in shown
        ]
        lines += ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
        if any(entity.approximate for entity in tagged.entities):
            lines.append("~ the time of the segment or of the words around it")
        file.write("\n".join(lines) + "\n")
        file.flush()


def _fields(options: Options) -> list[str]:
    return [field for field in Entity._fields if options.matches or field != "match"]


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return ("'" if value.lstrip(" ").startswith(_FORMULA_STARTS) else "") + value.replace("\r", "\n")
    return value


def _table_row(entity: Entity) -> dict[str, str]:
    start, end = (
        "~" * entity.approximate + clock(time) if time is not None else "" for time in (entity.start, entity.end)
    )
    return {
        "start": start,
        "end": end,
        "speaker": entity.speaker or "",
        "type": entity.type,
        "score": f"{entity.score:.2f}",
        "text": entity.text,
        "match": entity.match or "",
    }


def _visible(text: str) -> str:
    """A terminal obeys control characters, so spell them out."""
    if text.isprintable():
        return text
    return "".join(
        repr(character)[1:-1] if unicodedata.category(character) == "Cc" else character for character in text
    )


def _pad(cells: list[str], to_the_right: bool) -> list[str]:
    width = min(max(map(len, cells)), 60)
    return [cell.rjust(width) if to_the_right else cell.ljust(width) for cell in cells]
