"""The user's list of names: one a line, or a table with a name and a type."""

import csv
import io
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from pause_bert.errors import InputError
from pause_bert.transcripts import read_text

MAX_NAME_LENGTH = 150
_TOP_ROWS = 10  # a spreadsheet may have a title above its header
_NAME_HEADER = re.compile(r"(?:(?:full|entity|company|product)[ _])?names?|noms?|namen", re.I)
_TYPE_HEADER = re.compile(r"(?:entity[ _])?(?:type?|label|category|kind)", re.I)
_USUAL_TYPE = re.compile(r"type|per|person|org|organi[sz]ation|company|product|loc|location|gpe|misc", re.I)
_TYPE = re.compile(r"[^\W\d][\w /-]*")


class ListedName(NamedTuple):
    """A name as the user spells it, and its entity type if the list gives one."""

    text: str
    type: str | None = None


def read_names(path: str | Path) -> list[ListedName]:
    """The names in a text, CSV or TSV file, in order."""
    path = Path(path)
    try:
        rows = _rows(unicodedata.normalize("NFC", read_text(path)), path)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}); give a file with one name a line") from None
    header, name_column, type_column = _columns(rows)
    if header < 0 and rows and _TYPE_HEADER.fullmatch(rows[0][1][0]) and _USUAL_TYPE.fullmatch(rows[-1][1][0]):
        raise InputError(f"{path}, line {rows[0][0]}: the first column holds types; call the column of names 'name'")
    names = []
    for line, cells in rows[header + 1 :]:
        text = cells[name_column] if name_column < len(cells) else ""
        kind = cells[type_column] if type_column is not None and type_column < len(cells) else ""
        if header < 0 and any(cells[2:]):
            problem = "has more than two columns; add a header row that calls one 'name', or quote the name"
        elif kind and not _TYPE.fullmatch(kind):
            problem = f"{kind[:40]!r} is not a type such as ORG; if it is part of the name, quote the name"
        elif len(text) > MAX_NAME_LENGTH:
            problem = f"is longer than {MAX_NAME_LENGTH} characters; put one name on each line"
        elif not any(map(str.isalnum, text)):
            problem = "has no name in it; add the name or remove the line"
        else:
            names.append(ListedName(text, kind or None))
            continue
        raise InputError(f"{path}, line {line}: {problem}")
    if not names:
        raise InputError(f"{path}: holds no names; put one name on each line")
    return names


def _rows(text: str, path: Path) -> list[tuple[int, list[str]]]:
    """The line number and the trimmed cells of each row that is not empty."""
    text = re.sub(r"\Asep=.\n", "\n", text)  # Excel's hint
    delimiter = _delimiter(text, path.suffix.lower())
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    if delimiter not in text and path.suffix.lower() not in (".csv", ".tsv"):
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, quoting=csv.QUOTE_NONE)
    try:
        rows = ((reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader)
        return [row for row in rows if any(row[1])]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}; put one name on each line") from None


def _delimiter(text: str, suffix: str) -> str:
    """Names hold commas ("Apple, Inc."), so outside a CSV file a comma parts columns only if types follow it."""
    unquoted = re.sub('"[^"]*"', "", text)
    if "\t" in (unquoted if suffix == ".csv" else text):
        return "\t"
    if suffix == ".csv":
        return max(";,|", key=lambda mark: len(re.findall(f"[{mark}].*", unquoted)) or -(mark != ","))
    for mark in ",;":
        last_cells = re.findall(f'{mark}[ "]*([^{mark}\n]*?)[ "]*$', text, re.M)
        if 2 * sum(bool(_USUAL_TYPE.fullmatch(cell)) for cell in last_cells) > sum(map(bool, last_cells)):
            return mark
    return "\t"


def _columns(rows: list[tuple[int, list[str]]]) -> tuple[int, int, int | None]:
    """The index of the header row (-1 without one), of the names' column and of the types'."""
    for index, (_, cells) in enumerate(rows[:_TOP_ROWS]):
        names = [column for column, cell in enumerate(cells) if _NAME_HEADER.fullmatch(cell)]
        types = [column for column, cell in enumerate(cells) if _TYPE_HEADER.fullmatch(cell)]
        if names and (not index or any(cells[1:])):
            return index, names[0], types[0] if types else None
        if types == [1]:
            return index, 0, 1
    return -1, 0, 1
