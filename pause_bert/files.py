"""Output files that appear whole or not at all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pause_bert.errors import InputError


@contextmanager
def new_file(path: str | Path, *, overwrite: bool = False, inputs: Iterable[str | Path] = ()) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` when the block ends without an error.

    An existing file is refused unless `overwrite` is set, and always if it is one of `inputs`.
    """
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path}: is a folder; name a file to write")
    if path.exists():
        if any(Path(source).exists() and path.samefile(source) for source in inputs):
            raise InputError(f"{path}: is also an input; choose another output path")
        if not path.is_file():  # a device or a pipe, such as /dev/stdout, cannot be swapped
            yield path
            return
        if not overwrite:
            raise InputError(f"{path}: already exists; choose another path or pass --overwrite")
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        scratch = Path(folder, path.name)
        yield scratch
        scratch.replace(path)


@contextmanager
def new_folder(path: str | Path) -> Iterator[Path]:
    """Yield a scratch folder that becomes `path`, which must be missing or empty, when the block ends well."""
    path = Path(path)
    if path.exists() and not (path.is_dir() and not any(path.iterdir())):
        raise InputError(f"{path}: already exists; remove it, or choose another folder")
    path.resolve().parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.resolve().parent, prefix=".partial-") as folder:
        scratch = Path(folder, "new")
        scratch.mkdir()
        yield scratch
        scratch.replace(path.resolve())
