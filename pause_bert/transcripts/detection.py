"""Tell a transcript's format by its content."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from pause_bert.transcripts.draft import Json, Malformed, numbered_lines
from pause_bert.transcripts.formats import (
    BARE_JSON_FORMATS,
    JSON_FORMATS,
    JSON_SUFFIXES,
    PLAIN_TEXT,
    TEXT_FORMATS,
    Format,
)
from pause_bert.transcripts.limits import MAX_NESTING

_JSON_START = re.compile(r"""\s*(\{\s*(["'}]|\Z)|\[\s*([\[{"\]]|\Z|[\d.]+\s*,))""")  # but not "[music] hello"
_SPACE = re.compile(r"\s*")
_WRAPPER_DEPTH = 3


def text_format(text: str, suffix: str) -> Format | None:
    """The format of a text that is not blank, or None for JSON.

    The suffix counts only when the content matches nothing: a damaged `.ctm` is an error, not prose.
    """
    if _JSON_START.match(text):
        return None
    lines = [line[:1000] for _, line in islice(numbered_lines(text), 50)]
    by_content = next((format for format in TEXT_FORMATS if format.matches(lines)), None)
    if by_content or suffix in JSON_SUFFIXES:
        return by_content
    return next((format for format in TEXT_FORMATS if suffix in format.suffixes), PLAIN_TEXT)


def parse_json(text: str) -> list[Json]:
    """The objects in a text that is one object, a list of them, or a run of either."""
    decoder = json.JSONDecoder(strict=False)  # unlike orjson, it reads a run of documents, and NaN as Python writes it
    values: list[Any] = []
    position = 0
    try:
        while (space := _SPACE.match(text, position)) and space.end() < len(text):
            value, position = decoder.raw_decode(text, space.end())
            values += value if isinstance(value, list) else [value]
    except json.JSONDecodeError as error:
        problem = f"not valid JSON ({error.msg.removesuffix(' at')}); if it is cut short, export it again"
        raise Malformed(problem, f"line {error.lineno}, column {error.colno}") from None
    except ValueError:
        raise Malformed("JSON with a number of thousands of digits; give a recogniser's output") from None
    except RecursionError:
        raise Malformed(f"JSON nested more than {MAX_NESTING} levels deep; give a recogniser's output") from None
    if not all(isinstance(value, dict) for value in values):
        raise Malformed("JSON, but not made of objects; give a recogniser's output as it was written")
    return values


def json_parts(documents: Sequence[Json]) -> list[tuple[Format, Any]]:
    """The transcripts among JSON objects: the format of each, and what to give its reader."""
    for formats, depth in ((JSON_FORMATS, _WRAPPER_DEPTH), (BARE_JSON_FORMATS, 0)):
        found = []
        for document in documents:
            matches = list(_find(document, formats, depth))
            if matches and matches[0][0].run and matches[0][1] is document:
                return [(matches[0][0], documents)]
            found.append(matches)
        if all(found):
            return [(format, [part] if format.run else part) for matches in found for format, part in matches]
        if any(found):
            raise Malformed("not a transcript, unlike the others; remove it", f"object {found.index([]) + 1}")
    keys = ", ".join(islice(documents[0], 6)) or "none"
    raise Malformed(f"JSON, but no known kind of transcript (keys: {keys:.100}); give a recogniser's output")


def _find(document: Json, formats: Sequence[Format], depth: int) -> Iterator[tuple[Format, Json]]:
    """Services and applications wrap a result in objects of their own, such as Google's `response`."""
    if format := next((format for format in formats if format.matches(document)), None):
        yield format, document
    elif depth:
        for value in document.values():
            if isinstance(value, dict):
                yield from _find(value, formats, depth - 1)
