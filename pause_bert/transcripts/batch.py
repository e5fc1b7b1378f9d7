"""Many files in one call: find them, read them one at a time, and carry on past a bad one."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from pause_bert.errors import InputError
from pause_bert.transcripts.formats import SUFFIXES
from pause_bert.transcripts.reading import STANDARD_INPUT

logger = logging.getLogger(__name__)


def find_files(paths: Sequence[str], suffixes: frozenset[str] = SUFFIXES) -> list[str]:
    """The named files, and those with one of the `suffixes` in the named folders. No paths means a pipe."""
    if not paths and sys.stdin.isatty():
        raise InputError("no input; name files or folders, or pipe a transcript in")
    files = []
    for path in paths or [STANDARD_INPUT]:
        # A folder with nothing to read stays in the list, to be reported like any other bad input.
        files += (path != STANDARD_INPUT and Path(path).is_dir() and _folder_files(Path(path), suffixes)) or [path]
    return list(dict.fromkeys(files))


def _folder_files(folder: Path, suffixes: frozenset[str]) -> list[str]:
    entries = (file for file in sorted(folder.rglob("*")) if file.is_file())
    visible = [file for file in entries if not any(part.startswith(".") for part in file.relative_to(folder).parts)]
    if others := [file for file in visible if file.suffix.lower() not in suffixes]:
        message = "%s: skipped %d file(s) without a transcript's extension, such as %s; name any that you want read"
        logger.warning(message, folder, len(others), others[0].name)
    return [str(file) for file in visible if file.suffix.lower() in suffixes]


class Batch:
    """A pass over files that shows its progress in words on standard error, once it has taken a few seconds."""

    def __init__(self, files: Sequence[str], report: Callable[[Exception], None]) -> None:
        self.files = files
        self.failures = 0
        self._report = report
        self._cleared_at = 0.0
        self._first_use: dict[str, str] | None = {}
        interval = 0.2 if sys.stderr.isatty() else 10
        self.progress = tqdm(unit=" words", unit_scale=True, delay=3, mininterval=interval, leave=False)

    def __enter__(self) -> Batch:
        return self

    def __exit__(self, *_: object) -> None:
        self.progress.close()

    def read[Item](self, reader: Callable[[str], Iterable[Item]], recording: Callable[[Item], str]) -> Iterator[Item]:
        """Yield what `reader` finds in each file. A bad file is reported and counted in `failures`."""
        for count, file in enumerate(self.files, 1):
            if len(self.files) > 1:
                self.progress.set_description_str(f"file {count} of {len(self.files)}", refresh=False)
            with self._carrying_on():
                for item in reader(file):
                    self._check_name(recording(item), file)
                    yield item

    def each[Item, Result](self, items: Iterable[Item], step: Callable[[Item], Result]) -> Iterator[Result]:
        """Yield the result of a later step for each item. One that fails is reported and counted too."""
        for item in items:
            with self._carrying_on():
                yield step(item)

    @contextmanager
    def _carrying_on(self) -> Iterator[None]:
        try:
            yield
        except (InputError, OSError) as error:
            self.failures += 1
            self.clear()
            self._report(error)

    def clear(self) -> None:
        """Remove the progress line, if it shows, before something else is written."""
        shown_at = 0 if self.progress.disable else self.progress.last_print_t - self.progress.start_t
        if shown_at > self._cleared_at:
            self.progress.clear()
            self._cleared_at = shown_at

    def _check_name(self, recording: str, file: str) -> None:
        if self._first_use is not None and self._first_use.setdefault(recording, file) != file:
            self.clear()
            message = "%s and %s both hold a recording named %r; rename one to tell them apart in the output"
            logger.warning(message, self._first_use[recording], file, recording)
            self._first_use = None  # once is enough


def started[Item](items: Iterator[Item]) -> Iterator[Item] | None:
    """The same items, with the first already read, or None if there are none."""
    for first in items:
        return chain(iter([first]), items)
    return None
