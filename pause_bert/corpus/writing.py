"""Corpus rows to JSON Lines or Parquet, a batch at a time."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import orjson

from pause_bert.corpus.row import NUMBER_COLUMNS, TEXT_COLUMNS, Row
from pause_bert.files import new_file

if TYPE_CHECKING:
    import pyarrow as pa


def write_rows(
    rows: Iterable[Row], path: str | Path, *, overwrite: bool = False, inputs: Iterable[str | Path] = ()
) -> int:
    """Write Parquet if the name ends in .parquet, else JSON Lines, and return the number of rows."""
    with new_file(path, overwrite=overwrite, inputs=inputs) as scratch, scratch.open("wb") as file:
        return (write_parquet if scratch.suffix.lower() == ".parquet" else write_json_lines)(rows, file)


def write_json_lines(rows: Iterable[Row], file: BinaryIO) -> int:
    """Write one row a line and return their number."""
    count = 0
    for row in rows:
        file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
        count += 1
    return count


def write_parquet(rows: Iterable[Row], file: BinaryIO) -> int:
    """Write rows in groups of a few thousand and return their number."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    count, remaining, schema = 0, iter(rows), arrow_schema()
    with pq.ParquetWriter(file, schema) as writer:
        while batch := list(islice(remaining, 4096)):
            writer.write_table(pa.Table.from_pylist(batch, schema))
            count += len(batch)
    return count


def arrow_schema() -> pa.Schema:
    """The types of the corpus row's columns."""
    import pyarrow as pa

    texts = pa.list_(pa.string())
    return pa.schema(
        {"words": texts, "ner_tags": texts}
        | dict.fromkeys(NUMBER_COLUMNS, pa.list_(pa.float64()))
        | {"syllables": pa.list_(texts)}
        | dict.fromkeys(TEXT_COLUMNS, pa.string())
    )
