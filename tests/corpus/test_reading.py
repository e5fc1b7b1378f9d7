"""A corpus is read properly or refused in one line."""

import json
import pickle
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pause_bert.corpus import clean_row, read_rows, reading, write_rows
from pause_bert.corpus.row import TEXT_COLUMNS, WORD_COLUMNS
from pause_bert.errors import InputError

GOOD = {"words": ["to", "oslo"], "ner_tags": ["O", "B-CITY"], "pauses_ms": [0, None]}
LINE = json.dumps(GOOD).encode() + b"\n"
FUZZ = settings(max_examples=200, suppress_health_check=list(HealthCheck))


def refusal(path):
    with pytest.raises(InputError) as error:
        list(read_rows(path))
    assert str(error.value).startswith(str(path)) and "\n" not in str(error.value)
    return str(error.value)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"words": ["to', "row 2: not JSON at column"),
        (b'{"words": ["a"], "starts": [NaN]}', "write null for an unknown number"),
        ('{"words": ["Zürich"]}'.encode("latin-1"), "row 2: not UTF-8"),
        (b"[" * 100_000, "row 2: not JSON"),
        (b'{"words": ["a"], "Pauses_ms": [5]}', "row 2: has a column 'Pauses_ms'; spell it 'pauses_ms'"),
        (b'{"words": ["%s"]}' % (b"a" * 10_001), "row 2: a word is longer than the limit of 10,000"),
    ],
    ids=["cut", "nan", "latin-1", "nesting", "letter case", "long word"],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    (path := tmp_path / "rows.jsonl").write_bytes(LINE + line)
    assert message in refusal(path)


def test_a_line_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_ROW_LENGTH", len(LINE))
    (path := tmp_path / "rows.jsonl").write_bytes(LINE + b" " + LINE)
    assert "row 2: longer than the limit" in refusal(path)


@pytest.mark.parametrize(
    ("split", "wanted"),
    [
        ("train", ["devices/train-0", "train/test_calls", "trainingSet"]),
        ("validation", ["Dev_1", "validation"]),
        ("test", ["test/train_stations", "testb"]),
    ],
)
def test_a_file_in_a_folder_belongs_to_one_split(tmp_path, split, wanted):
    names = "devices/train-0 train/test_calls trainingSet Dev_1 validation test/train_stations testb testimony"
    for name in names.split():
        write_rows([GOOD | {"recording": name}], tmp_path / f"{name}.jsonl")
    assert [row["recording"] for row in read_rows(tmp_path, split)] == wanted


def write_tag_ids(path, metadata):
    table = pa.Table.from_pylist([GOOD | {"ner_tags": [0, 1]}])
    pq.write_table(table.replace_schema_metadata({"huggingface": metadata}), path)
    return path


def test_tag_names_are_found_where_older_files_keep_them(tmp_path):
    features = {"ner_tags": [{"names": ["O", "B-CITY"], "_type": "ClassLabel"}]}
    path = write_tag_ids(tmp_path / "rows.parquet", json.dumps({"info": {"features": features}}))
    assert [row["ner_tags"] for row in read_rows(path)] == [GOOD["ner_tags"]]


def test_parquet_with_damaged_metadata_is_refused(tmp_path):
    assert "damaged Parquet" in refusal(write_tag_ids(tmp_path / "rows.parquet", "{"))


@pytest.fixture
def saved(tmp_path):
    import datasets

    datasets.Dataset.from_list([GOOD]).with_format("numpy").save_to_disk(tmp_path / "saved")
    return tmp_path / "saved"


def test_a_saved_dataset_is_read_whatever_format_it_remembers(saved):
    assert list(read_rows(saved)) == [clean_row(GOOD, "")]


def test_a_saved_dataset_without_its_state_is_refused(saved):
    (saved / "state.json").write_text("{}")
    assert "damaged saved dataset" in refusal(saved)


def test_a_pickle_in_a_saved_dataset_is_not_loaded(saved, tmp_path):
    class Marker:
        def __reduce__(self):
            return Path.touch, (tmp_path / "loaded",)

    next(saved.glob("*.arrow")).write_bytes(pickle.dumps(Marker()))
    assert "damaged saved dataset" in refusal(saved)
    assert not (tmp_path / "loaded").exists()


def check_read_or_refused(path):
    """Rows that are accepted can be written, and come back the same."""
    try:
        rows = list(read_rows(path))
    except InputError:
        refusal(path)
    else:
        write_rows(rows, copy := path.with_name("copy.parquet"), overwrite=True)
        assert list(read_rows(copy)) == rows


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
@FUZZ
@given(data=st.data())
def test_a_file_with_any_bytes_changed(tmp_path, suffix, data):
    write_rows([GOOD] * 3, path := tmp_path / f"rows{suffix}", overwrite=True)
    content = path.read_bytes()
    start, patch = data.draw(st.integers(0, len(content))), data.draw(st.binary(min_size=1, max_size=3))
    path.write_bytes(content[:start] + patch + content[start + len(patch) :])
    check_read_or_refused(path)


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4)
VALUES = st.recursive(SCALARS, lambda values: st.lists(values, min_size=2, max_size=2), max_leaves=4)


@FUZZ
@given(column=st.sampled_from(WORD_COLUMNS + TEXT_COLUMNS), value=VALUES)
def test_a_row_with_any_value(tmp_path, column, value):
    (path := tmp_path / "rows.jsonl").write_text(json.dumps(GOOD | {column: value}))
    check_read_or_refused(path)
