"""A user's file as text."""

from pathlib import Path

import webencodings

from pause_bert.errors import InputError

MAX_FILE_BYTES = 512 * 2**20


def read_text(path: str | Path, errors: str = "strict") -> str:
    """The text of a UTF-8 file, or of a UTF-16 file with a byte-order mark. Every line ends in a plain newline."""
    if Path(path).stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES >> 20} MiB; split it")
    try:
        text: str = webencodings.decode(Path(path).read_bytes(), "utf-8", errors)[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 or UTF-16 text; save it as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")
