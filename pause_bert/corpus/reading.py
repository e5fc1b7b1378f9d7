"""Corpus rows from JSON Lines, Parquet, a saved dataset or the Hub, one at a time."""

import glob
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from pause_bert.corpus.row import Row, clean_row
from pause_bert.errors import InputError
from pause_bert.offline import offline_if_unreachable

SUFFIXES = (".jsonl", ".ndjson", ".json", ".parquet")
MAX_ROW_LENGTH = 64 * 2**20  # characters in a line of JSON Lines
_SPLIT_ALIASES = {"validation": ("validation", "dev", "valid")}
_Raw = tuple[Any, str, list[str] | None]  # a row as found, its place, and the names of its tag ids


class NoSuchSplit(InputError):
    """The corpus exists, but not this split of it."""


def read_rows(
    source: str | Path,
    split: str | None = None,
    *,
    config: str | None = None,
    streaming: bool = False,
    labelled: bool = False,
) -> Iterator[Row]:
    """Yield the checked rows of a file, a pattern, a folder, a saved dataset or a Hub dataset.

    In a folder, `split` selects the files or the subfolder whose name starts with it; None selects every split.
    `config` and `streaming` are for Hub datasets: files are always streamed. `labelled` requires `ner_tags`.
    """
    files = corpus_files(source, split)
    for part in [_dataset_rows(str(source), split, config, streaming)] if files is None else map(_file_rows, files):
        for raw, where, class_names in part:
            row = clean_row(raw, where, class_names)
            if labelled and row["ner_tags"] is None:
                raise InputError(f"{where}: has no 'ner_tags'; label every row, with O for words in no entity")
            yield row


def corpus_files(source: str | Path, split: str | None = None) -> list[Path] | None:
    """The files that hold a corpus, or None if the `datasets` library has to open it."""
    path = Path(source)
    if path.is_file():
        return [path]
    if (path / "dataset_dict.json").exists() or (path / "state.json").exists():
        return None
    if path.is_dir():
        found = (file.relative_to(path) for file in path.rglob("*") if file.suffix.lower() in SUFFIXES)
        files = sorted(file for file in found if not any(part.startswith(".") for part in file.parts))
        if not files:
            raise InputError(f"{path}: holds no JSON Lines or Parquet file; make one with `pause-bert convert`")
        if split is not None:
            files = [file for file in files if _in_split(file, split)]
            if not files:
                raise NoSuchSplit(f"{path}: no file or subfolder is named '{split}...'; name the files themselves")
        return [path / file for file in files]
    if matches := glob.glob(str(source)):  # noqa: PTH207 - Path.glob takes no absolute pattern
        return [Path(match) for match in sorted(matches)]
    if path.suffix.lower() in SUFFIXES or path.is_absolute() or len(path.parts) > 2:
        raise InputError(f"{source}: no such file or folder; check the path")
    return None


def _in_split(file: Path, split: str) -> bool:
    """The outermost name of a split decides, so `train/test_calls.jsonl` is not also tested on."""
    for part in file.parts:
        if _names_split(part, split):
            return True
        if any(_names_split(part, other) for other in ("train", "validation", "test")):
            break
    return False


def _names_split(name: str, split: str) -> bool:
    """`dev-1`, `devset` and CoNLL's `testa` do; `devices` and `testimony` do not."""
    names = "|".join(map(re.escape, _SPLIT_ALIASES.get(split, (split,))))
    return bool(re.match(f"(?i:(?:{names})(?:ing|elopment)?(?:set|data|[ab])?)(?![a-z])", name))


def _file_rows(path: Path) -> Iterator[_Raw]:
    with path.open("rb") as file:
        is_parquet = file.read(4) == b"PAR1"
    return _parquet_rows(path) if is_parquet else _json_rows(path)


def _json_rows(path: Path) -> Iterator[_Raw]:
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_ROW_LENGTH + 1), ""), 1):
            where = f"{path}, row {number}"
            if len(line) > MAX_ROW_LENGTH:
                raise InputError(f"{where}: longer than the limit of {MAX_ROW_LENGTH >> 20} MiB; put one row on a line")
            if not line.isspace():
                yield _parse_line(line, where), where, None


def _parse_line(line: str, where: str) -> Any:
    try:
        return orjson.loads(line.encode())
    except UnicodeEncodeError:
        raise InputError(f"{where}: not UTF-8 text; save the corpus as UTF-8 JSON Lines or as Parquet") from None
    except orjson.JSONDecodeError as error:
        is_nan = line.startswith(("NaN", "Infinity", "-Infinity"), error.pos)
        fix = "write null for an unknown number" if is_nan else "put one whole row on each line"
        raise InputError(f"{where}: not JSON at column {error.pos + 1} ({error.msg}); {fix}") from None


def _parquet_rows(path: Path) -> Iterator[_Raw]:
    import pyarrow.parquet as pq

    with (
        _library_errors(f"{path}: damaged Parquet file", "write it again"),
        pq.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as file,
    ):
        metadata = json.loads((file.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
        tags = metadata.get("info", {}).get("features", {}).get("ner_tags", {})
        label = tags[0] if isinstance(tags, list) else tags.get("feature", {})  # `datasets` has written both
        count = 0
        for batch in file.iter_batches(batch_size=512, use_threads=False):
            yield from _numbered(batch.to_pylist(), str(path), label.get("names"), count + 1)
            count += len(batch)
        if count != file.metadata.num_rows:
            raise ValueError(f"{count} of its {file.metadata.num_rows} rows can be read")


def _dataset_rows(source: str, split: str | None, config: str | None, streaming: bool) -> Iterator[_Raw]:
    import datasets

    saved = Path(source).is_dir()
    problem = "damaged saved dataset" if saved else "not a corpus here, nor a dataset that loads from the Hub"
    fix = "save it again with save_to_disk" if saved else "check the name and the network"
    with _library_errors(f"{source}: {problem}", fix), offline_if_unreachable(source):
        data = datasets.load_from_disk(source) if saved else datasets.load_dataset(source, config, streaming=streaming)
    splits = dict(data) if isinstance(data, dict) else {"train": data}
    names = [name for name in splits if split is None or name in _SPLIT_ALIASES.get(split, (split,))]
    if not names:
        raise NoSuchSplit(f"{source}: has no '{split}' split, only {', '.join(splits)}; name one of these")
    for name in names:
        tags = (splits[name].features or {}).get("ner_tags")
        rows = splits[name].with_format(None)  # a saved dataset remembers a format, such as NumPy arrays
        with _library_errors(f"{source} ({name}): cannot be read to its end", fix):
            yield from _numbered(rows, f"{source} ({name})", getattr(getattr(tags, "feature", None), "names", None))


@contextmanager
def _library_errors(problem: str, fix: str) -> Iterator[None]:
    """Arrow and `datasets` meet a damaged file or a lost connection with errors of any class."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise InputError(f"{problem} ({' '.join(str(error).split()):.300}); {fix}") from None


def _numbered(rows: Iterable[Any], name: str, class_names: list[str] | None, first: int = 1) -> Iterator[_Raw]:
    for number, row in enumerate(rows, first):
        yield row, f"{name}, row {number}", class_names
