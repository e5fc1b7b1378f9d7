"""Rev NLP: a header, then one word a line in columns parted by `|`."""

from collections.abc import Iterator

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft


def read(text: str) -> Iterator[Draft]:
    header, *lines = filter(str.strip, text.split("\n"))
    rows = (dict(zip(header.split("|"), line.split("|"), strict=False)) for line in lines)
    yield Draft(
        Word(
            row.get("prepunctuation", "") + row["token"] + row["punctuation"],
            float(row["ts"]) if row["ts"] else None,
            float(row["endTs"]) if row["endTs"] else None,
            speaker=row["speaker"] or None,
        )
        for row in rows
    )
