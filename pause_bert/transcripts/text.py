"""A user's file as text."""

from pathlib import Path

import webencodings

from pause_bert.errors import InputError
from pause_bert.transcripts.limits import MAX_FILE_BYTES


def read_text(path: str | Path, errors: str = "strict") -> str:
    """The text of a UTF-8 file, or of a UTF-16 file with a byte-order mark. Every line ends in a plain newline."""
    check_size(path, Path(path).stat().st_size)
    try:
        text: str = webencodings.decode(Path(path).read_bytes(), "utf-8", errors)[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: binary, or text in another encoding; give UTF-8 text") from None
    if "\0" in text:
        raise InputError(f"{path}: binary, or UTF-16 with no byte-order mark; give UTF-8 text")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_size(name: str | Path, size: int) -> None:
    """Refuse a file of more than `MAX_FILE_BYTES`."""
    if size > MAX_FILE_BYTES:
        raise InputError(f"{name}: larger than the limit of {MAX_FILE_BYTES >> 20} MiB; split it")
