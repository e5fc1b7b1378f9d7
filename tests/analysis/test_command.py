import json
import re
from base64 import b64decode
from xml.etree import ElementTree

import pytest

from pause_bert.cli import main
from pause_bert.corpus import clean_row, write_rows

WORDS = ["play", "thank", "you", "now"]


def request(number, kind="song"):
    return {
        "words": WORDS,
        "ner_tags": ["O", f"B-{kind}", f"I-{kind}", "O"],
        "pauses_ms": [100 + number % 7, number % 3, 200 + number % 5, None],
        "recording": f"call {number % 4}",
        "domain": "music",
    }


@pytest.fixture
def corpus(tmp_path):
    folder = tmp_path / "my corpus"
    write_rows((clean_row(request(number), "") for number in range(30)), folder / "train.parquet")
    write_rows((clean_row(request(number), "") for number in range(5)), folder / "test.parquet")
    return folder


@pytest.fixture
def calls(tmp_path):
    (tmp_path / "calls").mkdir()
    for name in "ab":
        lines = (f"{name} A {start} 0.2 {word}" for start, word in zip((0, 0.3, 0.5, 1), WORDS, strict=True))
        (tmp_path / "calls" / f"{name}.ctm").write_text("\n".join(lines))
    return tmp_path / "calls"


def report(capsys, *arguments):
    assert main(["analyze", *map(str, arguments), "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_prints_tables_and_ends_with_the_verdict(corpus, capsys):
    assert main(["analyze", str(corpus)]) == 0
    output = capsys.readouterr().out
    assert re.search(r"^song +35 +2\.00 +102\.7 +1\.0 +202\.0 ", output, re.M)
    assert output.splitlines()[-1].startswith("Pauses are longer before and after entities")


def test_reads_one_split(corpus, capsys):
    assert report(capsys, corpus, "--split", "test")["positions"]["before"]["mean_ms"] == 102


def test_describes_the_pauses_of_unlabelled_transcripts(calls, capsys):
    found = report(capsys, calls)
    assert (found["corpus"]["recordings"], found["pauses"]["mean_ms"]) == (2, pytest.approx(400 / 3))
    assert found["positions"]["before"]["mean_ms"] is None
    assert main(["analyze", str(calls), "--format", "html"]) == 0
    assert capsys.readouterr().out.count("<img") == 1


def test_tags_transcripts_with_a_model(corpus, calls, tmp_path, capsys):
    pytest.importorskip("pycrfsuite")
    model = tmp_path / "model"
    train = ["train", "--tagger", "feature-crf", "--train_file", str(corpus / "train.parquet")]
    assert main([*train, "--output_dir", str(model)]) == 0
    capsys.readouterr()
    found = report(capsys, calls, "--model", model)
    assert [found["positions"][name]["mean_ms"] for name in ("before", "inside", "after")] == [100, 0, 300]
    assert str(model) in found["notes"][0]


def test_the_page_is_self_contained_and_keeps_names_as_text(tmp_path, capsys):
    kinds = ["<script>x</script>", r"$\bad{$", "人名"]
    write_rows((request(number, kinds[number % 3]) for number in range(30)), tmp_path / "rows.jsonl")
    assert main(["analyze", str(tmp_path / "rows.jsonl"), "-o", str(tmp_path / "report.HTML")]) == 0
    page = (tmp_path / "report.HTML").read_text(encoding="utf-8")
    assert capsys.readouterr().out.strip() in page
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    figures = [ElementTree.fromstring(b64decode(uri.removeprefix("data:image/svg+xml;base64,"))) for uri in sources]
    assert len(figures) == 4
    assert set(kinds) <= {text for figure in figures for text in figure.itertext()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.ctm"], "no such file"),
        (["empty.jsonl"], "holds no words"),
        (["bad.jsonl", "-o", "new.html"], "row 1"),
        (["my corpus", "-o", "bad.jsonl"], "already exists"),
        (["my corpus", "-o", "my corpus/test.parquet", "--overwrite"], "also an input"),
        (["my corpus", "--split", "validation"], "validation"),
        (["my corpus", "--model", "./missing"], "not a checkpoint"),
    ],
)
def test_bad_input_gives_one_line_and_no_output(corpus, tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.jsonl").touch()
    (tmp_path / "bad.jsonl").write_text('{"words": ["a"], "pauses_ms": [-1]}\n')
    files = set(tmp_path.rglob("*"))
    assert main(["analyze", *arguments]) == 1
    output, error = capsys.readouterr()
    assert (output, error.count("\n"), set(tmp_path.rglob("*"))) == ("", 1, files)
    assert message in error
