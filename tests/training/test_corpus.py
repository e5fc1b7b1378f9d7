import json

import datasets
import pytest

from pause_bert import InputError, read_rows
from pause_bert.corpus import write_rows

GOOD = {"words": ["to", "oslo"], "ner_tags": ["O", "B-CITY"], "pauses_ms": [0, None]}


def test_every_container_gives_the_same_rows(tmp_path):
    (tmp_path / "plain.jsonl").write_text("\ufeff" + json.dumps(GOOD) + "\r\n\r\n", encoding="utf-8")
    wanted = list(read_rows(tmp_path / "plain.jsonl"))
    assert wanted[0].items() >= GOOD.items()
    write_rows(wanted, tmp_path / "shards/train-0.parquet")
    hub_style = datasets.Dataset.from_list([{"tokens": GOOD["words"], "ner_tags": [0, 1], "pauses_ms": [0.0, None]}])
    hub_style = hub_style.cast_column("ner_tags", datasets.List(datasets.ClassLabel(names=["O", "S-CITY"])))
    hub_style.to_parquet(tmp_path / "ids.parquet")
    datasets.DatasetDict(train=hub_style).save_to_disk(tmp_path / "saved")
    for name in ("shards", "shards/*.parquet", "ids.parquet", "saved"):
        assert list(read_rows(tmp_path / name, "train")) == wanted


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"pauses_ms": [1]}, "'pauses_ms' has 1 items"),
        ({"pauses_ms": [-5, 0]}, "-5 at word 1"),
        ({"ner_tags": ["O", "X-CITY"]}, "unknown tag 'X-CITY'"),
        ({"ner_tags": ["o", "B-CITY"]}, "unknown tag 'o'"),
        ({"ner_tags": [0, 1]}, "unknown tag 0"),
        ({"ner_tags": None}, "has no 'ner_tags'"),
        ({"words": "to oslo"}, "needs 'words'"),
        ({"starts": [0, 2], "ends": [1, 1.5]}, "word 2 ends at 1.5"),
    ],
)
def test_a_bad_row_is_named_before_training(change, message, tmp_path, encoder_folder, run_command, capsys):
    path = tmp_path / "rows.jsonl"
    path.write_text(f"{json.dumps(GOOD)}\n{json.dumps(GOOD | change)}\n")
    assert run_command("train", model_name_or_path=encoder_folder, train_file=path, output_dir=tmp_path / "out") == 1
    error = capsys.readouterr().err
    assert f"{path}, row 2: " in error
    assert message in error
    assert not (tmp_path / "out").exists()


def test_writing_never_overwrites_unasked(tmp_path):
    write_rows([GOOD], tmp_path / "rows.jsonl")
    with pytest.raises(InputError, match="already exists"):
        write_rows([], tmp_path / "rows.jsonl")
    assert len(list(read_rows(tmp_path / "rows.jsonl"))) == 1
