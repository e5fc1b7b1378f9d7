"""CoNLL columns: a word a line with its tag last, and a blank line between sentences."""

import re
from collections.abc import Iterator

from pause_bert.models.tags import to_bio
from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft, Malformed, end_utterance

_TAG = re.compile(r"O|[BIESLU]-\S+")
_BARE_LABEL = re.compile(r"[A-Z][A-Z_]+")


def matches(lines: list[str]) -> bool:
    rows = [row for line in lines if (row := _columns(line))]
    tagged = sum(len(row) > 1 and bool(_TAG.fullmatch(row[-1])) for row in rows)
    return lines[0].startswith("-DOCSTART-") or 2 * tagged >= max(len(rows), 1)


def read(text: str) -> Iterator[Draft]:
    yield Draft(_words(text))


def _columns(line: str) -> list[str]:
    """A line's columns; none for a comment or the start of a document."""
    row = [column.strip() for column in line.strip().split("\t" if "\t" in line.strip() else None)]
    is_comment = line.startswith("#") and not (len(row) > 1 and _TAG.fullmatch(row[-1]))
    return [] if is_comment or line.startswith("-DOCSTART-") else row


def _words(text: str) -> Iterator[Word]:
    rows: list[list[str]] = []
    for count, line in enumerate([*text.split("\n"), ""], 1):
        if row := _columns(line):
            if len(row) < 2 or not (_TAG.fullmatch(row[-1]) or _BARE_LABEL.fullmatch(row[-1])):
                raise Malformed(f"{line!r:.60} has no tag; end each line with O, B-TYPE or I-TYPE", f"line {count}")
            rows.append(row)
        elif rows:
            yield from _sentence(rows)
            rows = []


def _sentence(rows: list[list[str]]) -> list[Word]:
    # GermEval and Universal NER number the words, and put the outer layer of tags straight after them.
    if all(len(row) > 2 and row[0] == str(count) for count, row in enumerate(rows, 1)):
        rows = [row[1:3] if _TAG.fullmatch(row[2]) else row[1:] for row in rows]
    tags = to_bio(row[-1] for row in rows)
    return end_utterance([Word(row[0], tag=tag) for row, tag in zip(rows, tags, strict=True)])
