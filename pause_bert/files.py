"""Output files that appear whole or not at all."""

import errno
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from pause_bert.errors import InputError


@contextmanager
def new_file(path: str | Path, *, overwrite: bool = False, inputs: Iterable[str | Path] = ()) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` when the block ends without an error.

    An existing file is refused unless `overwrite` is set, and always if it is one of `inputs`, where `-` is
    standard input.
    """
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path}: is a folder; name a file to write")
    if path.exists():
        if path.is_file() and any(_is_same(path, source) for source in inputs):
            raise InputError(f"{path}: is also an input; choose another output path")
        if not path.is_file():  # a device or a pipe, such as /dev/stdout, cannot be swapped
            yield path
            return
        if not overwrite:
            raise InputError(f"{path}: already exists; choose another path or pass --overwrite")
    with _beside(path) as scratch:
        yield scratch
        if path.exists():
            shutil.copymode(path, scratch)


@contextmanager
def new_folder(path: str | Path) -> Iterator[Path]:
    """Yield a scratch folder that becomes `path`, which must be missing or empty, when the block ends well."""
    path = Path(path)
    if path.exists() and not (path.is_dir() and not any(path.iterdir())):
        raise InputError(f"{path}: already exists; remove it, or choose another folder")
    with _beside(path) as scratch:
        scratch.mkdir()
        yield scratch


def _is_same(path: Path, source: str | Path) -> bool:
    with suppress(OSError):
        return os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat())
    return False


@contextmanager
def _beside(path: Path) -> Iterator[Path]:
    """A scratch path on the same disk as `path`, which it then replaces in one step."""
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        folder = TemporaryDirectory(dir=target.parent, prefix=".partial-")
    except OSError as error:
        raise InputError(f"{path}: cannot write in its folder ({error.strerror}); choose another path") from None
    with folder:
        scratch = Path(folder.name, target.name)
        try:
            yield scratch
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise
            problem = f"not written ({os.strerror(error.errno)}); free some space or choose another disk"
            raise InputError(f"{path}: {problem}") from None
        scratch.replace(target)
