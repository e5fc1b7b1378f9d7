"""Written words as a recogniser that formats nothing would give them."""

import random
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate

from num2words import CONVERTER_CLASSES, num2words

from pause_bert.corpus.row import WORD_COLUMNS, Row
from pause_bert.models.normalization import normalize
from pause_bert.models.tags import Span, find_spans, spans_to_tags

_NUMBER = re.compile(r"(\d{1,3}(?:,\d{3}){1,2}(?!\d)|\d{1,9})(\.\d{1,6})?(st|nd|rd|th)?")
_YEAR = re.compile(r"(19|20)\d\d")
_PIECE = re.compile(r"[^\s$€£,.-]+")


def as_spoken(rows: Iterable[Row], share: float, language: str) -> Iterator[Row]:
    """The rows, with a random `share` of them in spoken form. Those keep their entities, and have no times."""
    draw = random.Random(0)
    for row in rows:
        if draw.random() >= share:
            yield row
            continue
        forms, tags = [spoken_form(word, language) for word in row["words"]], row["ner_tags"]
        if tags is not None:
            at = [0, *accumulate(map(len, forms))]
            tags = spans_to_tags((Span(kind, at[start], at[end]) for kind, start, end in find_spans(tags)), at[-1])
        yield row | dict.fromkeys(WORD_COLUMNS) | {"words": [word for form in forms for word in form], "ner_tags": tags}


@lru_cache(maxsize=1 << 16)
def spoken_form(word: str, language: str) -> tuple[str, ...]:
    """The words that are said for a written one: in lower case, without punctuation, with numbers spelled out."""
    text, language = normalize(word), language[:2].lower()
    if language in CONVERTER_CLASSES:
        text = _NUMBER.sub(lambda number: f" {_spell(number, language)} ", text)
    return tuple(_PIECE.findall(text.replace("%", " percent"))) or (word,)


def _spell(number: re.Match[str], language: str) -> str:
    digits, decimals, suffix = number.groups("")
    if language != "en":  # the marks for thousands, decimals and ordinals differ
        return " ".join(num2words(int(part), lang=language) for part in re.findall(r"\d+", number[0])) + suffix
    if digits == "000":  # the tail of "748 000"
        return "thousand"
    form = "cardinal" if decimals else "ordinal" if suffix else "year" if _YEAR.fullmatch(digits) else "cardinal"
    return str(num2words(digits.replace(",", "") + decimals, to=form))
