"""What a corpus row holds, and how rows and timed words turn into each other."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pause_bert.errors import InputError
from pause_bert.models.tags import split_tag, to_bio
from pause_bert.models.words import LONG_PAUSE_MS, MAX_UTTERANCE_WORDS, Transcript, Word, cut_utterances, split_to_fit

# Every column is present. A list column is as long as `words`, or None if the row does not have it.
Row = dict[str, Any]
NUMBER_COLUMNS = ("pauses_ms", "starts", "ends", "confidences")
WORD_COLUMNS = ("words", "ner_tags", *NUMBER_COLUMNS, "syllables")
TEXT_COLUMNS = ("recording", "speaker", "domain")
MAX_WORD_LENGTH = 10_000  # Chinese or Japanese text without spaces makes one word of a paragraph
_LARGEST = 2**63  # what JSON Lines and Parquet writers can hold


def clean_row(raw: object, where: str, class_names: Sequence[str] | None = None) -> Row:
    """Check a row from outside and return it with every column and BIO tags. `where` names it in errors."""
    if not isinstance(raw, Mapping):
        raise InputError(f"{where}: a corpus row must be an object with a 'words' list")
    for key in raw.keys() - WORD_COLUMNS:
        if (column := str(key).strip().lower()) in WORD_COLUMNS and column not in raw:
            raise InputError(f"{where}: has a column {key!r}; spell it {column!r}")
    row = {column: raw.get(column) for column in WORD_COLUMNS}
    words = row["words"] = raw.get("tokens") if row["words"] is None else row["words"]
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise InputError(f"{where}: needs 'words' (or 'tokens'), a list of strings; see `pause-bert convert`")
    if max(map(len, words), default=0) > MAX_WORD_LENGTH:
        raise InputError(f"{where}: a word is longer than the limit of {MAX_WORD_LENGTH:,} characters; split it")
    for column in WORD_COLUMNS[1:]:
        values = row[column]
        if values is not None and (not isinstance(values, list) or len(values) != len(words)):
            found = f"has {len(values)} items" if isinstance(values, list) else "is not a list"
            raise InputError(f"{where}: '{column}' {found}; give one item for each of the {len(words)} words")
    for column in NUMBER_COLUMNS:
        for index, value in enumerate(row[column] or ()):
            if value is not None and not (type(value) in (int, float) and 0 <= value < _LARGEST):
                raise InputError(f"{where}: '{column}' is {value!r:.40} at word {index + 1}; use 0 or more, or null")
    for index, (start, end) in enumerate(zip(row["starts"] or (), row["ends"] or (), strict=False)):
        if start is not None and end is not None and end < start:
            raise InputError(f"{where}: word {index + 1} ends at {end}, before its start at {start}; fix the times")
    for index, parts in enumerate(row["syllables"] or ()):
        if parts is not None and not (isinstance(parts, list) and all(isinstance(part, str) for part in parts)):
            raise InputError(f"{where}: 'syllables' is {parts!r:.40} at word {index + 1}; use a list of strings")
    if row["ner_tags"] is not None:
        row["ner_tags"] = to_bio(_tag_name(tag, where, class_names) for tag in row["ner_tags"])
    return row | {column: None if raw.get(column) is None else str(raw[column]) for column in TEXT_COLUMNS}


def _tag_name(tag: object, where: str, class_names: Sequence[str] | None) -> str:
    if tag == "O":
        return "O"
    if type(tag) is int and class_names and 0 <= tag < len(class_names):
        return class_names[tag]
    if isinstance(tag, str):
        kind = split_tag(tag)[1]
        # A bare label is a type, but these are slips of the hand: "o", "0", "B", "b-PER", "X-PER", "B_PER", "B-PER ".
        slip = kind == tag and (len(tag) < 2 or tag[1] == "-" or tag[:2] in ("B_", "I_"))
        if kind and not slip and tag == tag.strip():
            return tag
    raise InputError(f"{where}: unknown tag {tag!r:.40}; use O, B-TYPE or I-TYPE as text, or a ClassLabel column")


def to_rows(
    transcript: Transcript,
    domain: str | None = None,
    long_pause_ms: float = LONG_PAUSE_MS,
    max_words: int = MAX_UTTERANCE_WORDS,
) -> Iterator[Row]:
    """Cut a transcript into rows of `max_words` at most. Rows have `ner_tags` if its words have tags."""
    all_tags = [word.tag for word in transcript.words]
    labelled = any(all_tags)
    for first, last in cut_utterances(transcript.words, long_pause_ms, all_tags):
        utterance, tags = transcript.words[first:last], all_tags[first:last]
        pauses = [word.pause_ms for word in utterance]
        for start, end in split_to_fit([1] * len(utterance), max_words, pauses, tags):
            words = utterance[start:end]
            yield {
                "words": [word.text for word in words],
                "ner_tags": to_bio(word.tag or "O" for word in words) if labelled else None,
                "pauses_ms": pauses[start:end],
                "starts": [word.start if word.timed else None for word in words],
                "ends": [word.end if word.timed else None for word in words],
                "confidences": [word.confidence for word in words],
                "syllables": [list(word.syllables or ()) for word in words]
                if any(word.syllables for word in words)
                else None,
                "recording": transcript.recording,
                "speaker": words[0].speaker,
                "domain": domain,
            }


def row_words(row: Row) -> list[Word]:
    """The words of a clean row. The last one ends the utterance."""
    count = len(row["words"])
    columns = (row[column] or [None] * count for column in WORD_COLUMNS)
    return [
        Word(
            text,
            start,
            end,
            confidence,
            row["speaker"],
            pause_ms=pause,
            ends_utterance=number == count,
            syllables=None if syllables is None else tuple(syllables),
            tag=tag,
        )
        for number, (text, tag, pause, start, end, confidence, syllables) in enumerate(zip(*columns, strict=True), 1)
    ]
