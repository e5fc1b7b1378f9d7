"""Corpus rows from JSON Lines, Parquet, a saved dataset or the Hub, one at a time."""

import glob
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson

from pause_bert.corpus.row import Row, clean_row
from pause_bert.errors import InputError

SUFFIXES = (".jsonl", ".ndjson", ".json", ".parquet")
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
            names = _SPLIT_ALIASES.get(split, (split,))
            files = [file for file in files if any(part.lower().startswith(names) for part in file.parts)]
            if not files:
                raise NoSuchSplit(f"{path}: no file or subfolder is named '{split}...'; name the files themselves")
        return [path / file for file in files]
    if matches := glob.glob(str(source)):  # noqa: PTH207 - Path.glob takes no absolute pattern
        return [Path(match) for match in sorted(matches)]
    if path.suffix.lower() in SUFFIXES or path.is_absolute() or len(path.parts) > 2:
        raise InputError(f"{source}: no such file or folder; check the path")
    return None


def _file_rows(path: Path) -> Iterator[_Raw]:
    with path.open("rb") as file:
        is_parquet = file.read(4) == b"PAR1"
    return _parquet_rows(path) if is_parquet else _json_rows(path)


def _json_rows(path: Path) -> Iterator[_Raw]:
    with path.open(encoding="utf-8-sig") as lines:
        try:
            for number, line in enumerate(lines, 1):
                if not line.isspace():
                    yield orjson.loads(line), f"{path}, row {number}", None
        except orjson.JSONDecodeError as error:
            raise InputError(f"{path}, row {number}: not JSON ({error.msg}); put one whole row on each line") from None
        except UnicodeDecodeError:
            raise InputError(f"{path}: not UTF-8 text; save the corpus as UTF-8 JSON Lines or as Parquet") from None


def _parquet_rows(path: Path) -> Iterator[_Raw]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as file:
            metadata = json.loads((file.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
            tags = metadata.get("info", {}).get("features", {}).get("ner_tags", {})
            batches = file.iter_batches(batch_size=512, use_threads=False)
            rows = (row for batch in batches for row in batch.to_pylist())
            yield from _numbered(rows, str(path), tags.get("feature", {}).get("names"))
    except pa.ArrowException as error:
        raise InputError(f"{path}: damaged Parquet file ({error}); write it again") from None


def _dataset_rows(source: str, split: str | None, config: str | None, streaming: bool) -> Iterator[_Raw]:
    import datasets

    try:
        saved = Path(source).is_dir()
        data = datasets.load_from_disk(source) if saved else datasets.load_dataset(source, config, streaming=streaming)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"{source}: not a corpus here, nor a dataset that loads from the Hub ({error})") from None
    splits = dict(data) if isinstance(data, dict) else {"train": data}
    names = [name for name in splits if split is None or name in _SPLIT_ALIASES.get(split, (split,))]
    if not names:
        raise NoSuchSplit(f"{source}: has no '{split}' split, only {', '.join(splits)}")
    for name in names:
        tags = (splits[name].features or {}).get("ner_tags")
        yield from _numbered(splits[name], f"{source} ({name})", getattr(getattr(tags, "feature", None), "names", None))


def _numbered(rows: Iterable[Any], name: str, class_names: list[str] | None) -> Iterator[_Raw]:
    for number, row in enumerate(rows, 1):
        yield row, f"{name}, row {number}", class_names
