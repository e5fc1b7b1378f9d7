"""Rev NLP: a header, then one word a line in columns parted by `|`."""

from collections.abc import Iterator

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft, Malformed, located, number, numbered_lines


def matches(lines: list[str]) -> bool:
    return "|" in lines[0] and "token" in _columns(lines[0])


def read(text: str) -> Iterator[Draft]:
    yield Draft(_words(text))


def _columns(header: str) -> list[str]:
    return [name.strip().lower() for name in header.split("|")]


def _words(text: str) -> Iterator[Word]:
    lines = numbered_lines(text)
    place, header = next(lines)
    if not matches([header]):
        raise Malformed("the header is missing; start the file with token|speaker|ts|endTs|punctuation", place)
    columns = _columns(header)
    for place, line in lines:
        fields = line.split("|")
        if len(fields) != len(columns):
            raise Malformed(f"has {len(fields)} columns; give the {len(columns)} that the header names", place)
        row = dict(zip(columns, map(str.strip, fields), strict=True))
        with located(place):
            word = Word(
                row.get("prepunctuation", "") + row["token"] + row.get("punctuation", ""),
                number(row.get("ts")),
                number(row.get("endts")) if row.get("ts") else None,  # Earnings-21 has a stray "." here
                number(row.get("confidence")),
                row.get("speaker") or None,
            )
        yield word
