"""Read a file of any supported format, as transcripts or as corpus rows."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import groupby, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson

from pause_bert.corpus import Row, clean_row, read_rows, row_words, to_rows
from pause_bert.errors import InputError
from pause_bert.models.words import LONG_PAUSE_MS, MAX_UTTERANCE_WORDS, Transcript
from pause_bert.transcripts.assembly import assemble
from pause_bert.transcripts.detection import json_parts, parse_json, text_format
from pause_bert.transcripts.draft import Malformed, label, pick
from pause_bert.transcripts.formats import Format, whisper_cpp
from pause_bert.transcripts.text import check_size, read_text
from pause_bert.transcripts.tracing import failing_path

STANDARD_INPUT = "-"
_HEAD_BYTES = 2**20


def read_transcripts(path: str | Path) -> Iterator[Transcript]:
    """Yield each recording in a transcript or corpus file, whose format is told by its content.

    `-` is standard input. A fault anywhere in the file raises `InputError` before anything is yielded.
    """
    with _open(path) as (transcripts, rows):
        yield from transcripts
        for recording, group in groupby(rows, key=lambda row: row["recording"]):
            yield Transcript(recording, [word for row in group for word in row_words(row)])


def read_transcript(path: str | Path) -> Transcript:
    """Read a file that holds one recording."""
    first, *others = list(islice(read_transcripts(path), 2)) or [Transcript(_stem(Path(path)), [])]
    if others:
        raise InputError(f"{path}: holds several recordings; read it with read_transcripts, or split it")
    return first


def read_as_rows(
    path: str | Path,
    domain: str | None = None,
    long_pause_ms: float = LONG_PAUSE_MS,
    max_words: int = MAX_UTTERANCE_WORDS,
) -> Iterator[Row]:
    """Yield a file's utterances as corpus rows. Rows that it already holds are not cut again, and keep their domain."""
    with _open(path) as (transcripts, rows):
        for transcript in transcripts:
            yield from to_rows(transcript, domain, long_pause_ms, max_words)
        for row in rows:
            yield row | {"domain": row["domain"] or domain}


@contextmanager
def _open(path: str | Path) -> Iterator[tuple[list[Transcript], Iterable[Row]]]:
    """A file's transcripts, or else its rows. Whatever goes wrong is an `InputError` that names the file."""
    name = "standard input" if path == STANDARD_INPUT else str(path)
    if Path(path).is_dir():
        raise InputError(f"{name}: is a folder; name a file in it")
    if path != STANDARD_INPUT and not Path(path).exists():
        raise InputError(f"{name}: no such file or folder; check the path")
    with _regular_file(path, name) as file:
        try:
            yield _contents(file, name)
        except Malformed as error:
            raise error.in_file(name) from None
        except InputError as error:
            raise InputError(str(error).replace(str(file), name, 1)) from None
        except MemoryError:
            raise InputError(f"{name}: too large for the memory that is free; split it") from None


@contextmanager
def _regular_file(path: str | Path, name: str) -> Iterator[Path]:
    """A pipe can be read only once, and Parquet needs to seek, so copy what is not a file into one."""
    if path != STANDARD_INPUT and Path(path).is_file():
        yield Path(path)
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, "stdin" if path == STANDARD_INPUT else Path(path).name)
        source = nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else Path(path).open("rb")  # noqa: SIM115
        with source as pipe, copy.open("wb") as file:
            while block := pipe.read(2**20):
                check_size(name, file.tell() + len(block))
                file.write(block)
        yield copy


def _contents(file: Path, name: str) -> tuple[list[Transcript], Iterable[Row]]:
    with file.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    stem = _stem(file)
    if head.startswith(b"PAR1") or _starts_with_row(head):
        # A corpus may not fit in memory: check it all, then read it again a row at a time.
        for _ in read_rows(file):
            pass
        return [], _named(read_rows(file), stem)
    text = read_text(file, "surrogateescape" if whisper_cpp.holds_raw_bytes(head) else "strict")
    if not text or text.isspace():
        return [Transcript(stem, [])], []
    if format := text_format(text, file.suffix.lower()):
        return _transcripts([(format, text)], stem, name), []
    documents = parse_json(text)
    del text
    if documents and _is_row(documents[0]):
        rows = (_writable_row(row, f"{name}, row {count}") for count, row in enumerate(documents, 1))
        return [], list(_named(rows, stem))
    return _transcripts(json_parts(documents), stem, name), []


def _transcripts(parts: Sequence[tuple[Format, Any]], stem: str, name: str) -> list[Transcript]:
    transcripts = []
    uses: Counter[str] = Counter()
    for count, (format, content) in enumerate(parts, 1):
        try:
            for draft in format.read(content):
                recording = label(draft.recording) or stem
                uses[recording] += 1
                recording += f"#{uses[recording]}" if uses[recording] > 1 else ""
                transcripts.append(Transcript(recording, assemble(draft, name), draft.language))
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            fault = _explained(error, format, content)
            if len(parts) > 1:
                fault.place = ", ".join(filter(None, (f"result {count}", fault.place)))
            raise fault from None
    return transcripts or [Transcript(stem, [])]


def _explained(error: Exception, format: Format, content: Any) -> Malformed:
    """Readers take the vendor's layout for granted, so that each stays short. This says where it was not so."""
    if not isinstance(error, Malformed):
        found = f"the key {error} is missing" if isinstance(error, KeyError) else f"{error!s:.100}"
        error = Malformed(f"not laid out as {format.name} should be ({found}); export it again")
    if error.place is None and not isinstance(content, str):
        path = failing_path(lambda traced: [list(draft.words) for draft in format.read(traced)], content)
        error.place = f"at {path:.200}" if path else None
    return error


def _starts_with_row(head: bytes) -> bool:
    match = re.match(rb"(?:\xef\xbb\xbf)?\s*(\{[^\r\n]*)", head)
    try:
        return match is not None and _is_row(orjson.loads(match[1]))
    except orjson.JSONDecodeError:
        return False


def _is_row(document: Any) -> bool:
    words = pick(document, "words", "tokens")
    if not isinstance(words, list):
        return False
    return isinstance(words[0], str) if words else not {"text", "segments", "job"} & document.keys()


def _writable_row(raw: Any, where: str) -> Row:
    """Unlike the readers of corpus files, Python's JSON parser lets half a Unicode character through."""
    row = clean_row(raw, where)
    try:
        orjson.dumps(row)
    except orjson.JSONEncodeError:
        raise InputError(f"{where}: holds half of a Unicode character; export the corpus again") from None
    return row


def _named(rows: Iterable[Row], stem: str) -> Iterator[Row]:
    return (row if row["recording"] else row | {"recording": stem} for row in rows)


def _stem(path: Path) -> str:
    return os.fsencode(path.stem).decode(errors="replace")
