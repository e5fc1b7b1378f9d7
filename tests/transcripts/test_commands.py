"""`pause-bert convert` and `pause-bert tag`."""

import io
import json
import subprocess
import sys

import pytest

from pause_bert.cli import main
from pause_bert.corpus import read_rows
from pause_bert.transcripts.writers import WRITERS

CTM = "call A 0 0.5 ask\ncall A 0.5 0.5 ada\ncall A 4 0.5 now\n"


@pytest.fixture
def command(capsys):
    def command(*arguments):
        return main([str(argument) for argument in arguments]), *capsys.readouterr()

    return command


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """A stock English checkpoint whose only non-zero weight makes every word a person."""
    from transformers import AutoTokenizer, BertConfig, BertForTokenClassification

    folder = tmp_path_factory.mktemp("model")
    tokenizer = AutoTokenizer.from_pretrained("google/bert_uncased_L-2_H-128_A-2")
    sizes = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 4}
    labels = dict(enumerate(["O", "B-PER", "I-PER"]))
    tagger = BertForTokenClassification(BertConfig(vocab_size=len(tokenizer), id2label=labels, language="en", **sizes))
    tagger.classifier.weight.data.zero_()
    tagger.classifier.bias.data[1] = 9
    tagger.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_convert_cuts_at_long_pauses_and_imports_nothing_heavy():
    script = (
        "import sys; from pause_bert.cli import main; main(['convert']);"
        "sys.exit(sorted({'torch', 'numpy', 'pyarrow', 'transformers'} & sys.modules.keys()) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], input=CTM, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert [(row["words"], row["pauses_ms"]) for row in lines(done.stdout)] == [
        (["ask", "ada"], [0, 3000]),
        (["now"], [None]),
    ]


def test_convert_keeps_the_domain_of_rows_and_gives_one_to_the_rest(command, save, tmp_path):
    files = save({"words": ["hi"], "domain": "music"}, "rows.jsonl"), save("hello", "my note.txt")
    assert command("convert", *files, "--domain", "calls", "--output", tmp_path / "all.parquet") == (0, "", "")
    rows = read_rows(tmp_path / "all.parquet")
    assert [(row["recording"], row["domain"]) for row in rows] == [("rows", "music"), ("my note", "calls")]


def test_every_sample_converts_and_tags(command, samples, shared, model):
    total = sum(int(expected["words"]) for _, expected in samples.values())
    status, out, _ = command("convert", shared / "formats")
    assert (status, sum(len(row["words"]) for row in lines(out))) == (0, total)
    status, out, _ = command("tag", shared / "formats", "--model", model, "--format", "conll")
    assert (status, out.count("-PER\n")) == (0, total)


def test_a_bad_file_is_named_and_the_rest_are_tagged(command, save, model, tmp_path, caplog):
    for name, content in {"a.ctm": CTM, "b.json": "{", "c.TXT": "hi", "d.wav": b"\0", ".e.txt": "no"}.items():
        save(content, f"calls/{name}")
    status, out, err = command("tag", tmp_path / "calls", "missing.srt", "--model", model, "--format", "JSONL")
    assert (status, [entity["text"] for entity in lines(out)]) == (1, ["ask", "ada", "now", "hi"])
    assert "b.json, line 1" in err and "missing.srt: no such file" in err and str(model) in err
    assert "skipped 1 file(s)" in caplog.text


@pytest.mark.parametrize("arguments", [["convert"], ["tag", "--model", "./never-loaded"]])
def test_a_bad_file_alone_gives_one_line_and_no_output(command, save, tmp_path, arguments):
    status, out, err = command(*arguments, save("{"), "--output", tmp_path / "out.jsonl")
    assert (status, out, err.count("\n")) == (1, "", 1) and "not valid JSON" in err
    assert [path.name for path in tmp_path.iterdir()] == ["call"]


@pytest.mark.parametrize("arguments", [["convert"], ["tag", "--model", "./never-loaded"]])
def test_no_file_is_overwritten_by_accident(command, save, arguments):
    source, earlier = save(CTM), save("earlier", "out.csv")
    assert "already exists" in command(*arguments, source, "--output", earlier)[2]
    assert "is also an input" in command(*arguments, source, "--output", source, "--overwrite")[2]
    assert (source.read_text(), earlier.read_text()) == (CTM, "earlier")


def test_standard_input_is_named_in_errors(command, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\xff")))
    assert "error: standard input, line 1" in command("convert", "-")[2]


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize("content", [CTM, ""], ids=["words", "empty"])
def test_the_extension_of_the_output_chooses_its_format(command, save, model, tmp_path, format, content):
    output = tmp_path / f"out.{format}"
    assert command("tag", save(content), "--model", model, "--output", output)[:2] == (0, "")
    assert command("tag", save(content), "--model", model, "--format", format)[1] == output.read_text("utf-8")
    assert ("ada" in output.read_text("utf-8").replace("metadata", "")) == bool(content)


@pytest.mark.parametrize(("language", "warned"), [("german", True), ("en-US", False)])
def test_another_language_than_the_models_is_warned_of(command, save, model, language, warned):
    status, _, err = command("tag", save({"language": language, "text": "hi"}), "--model", model)
    assert (status, "warning" in err) == (0, warned)


def test_listed_names_are_matched_and_the_text_stays_as_heard(command, save, model):
    files = save("thank you mister humphries", "call.txt"), "--names", save("\ufeffHumphreys\r\n", "names.txt")
    status, out, _ = command("tag", *files, "--model", model, "--format", "jsonl")
    assert (status, {e["text"]: e["match"] for e in lines(out) if e["match"]}) == (0, {"humphries": "Humphreys"})


def test_convert_takes_syllables_from_a_stream(command, save):
    stream = save("call A 0 0.5 ask\ncall A 0.5 0.5 otter\ncall A 4 0.5 now\n", "second.ctm")
    status, out, _ = command("convert", save(CTM), "--syllables", stream)
    assert (status, lines(out)[0]["syllables"]) == (0, [["æsk"], ["ɑ", "tɚ"]])


def test_syllables_that_the_model_would_ignore_are_refused(command, save, model):
    status, out, err = command("tag", save(CTM), "--syllables", save(CTM, "second.ctm"), "--model", model)
    assert (status, out) == (1, "") and "reads no syllables" in err


def test_a_stream_of_another_recording_fails_that_file_alone(command, save, corpus, tmp_path):
    train = "train", "--tagger", "feature-crf", "--dataset_name", corpus, "--use_syllables", "--max_iterations", 3
    assert command(*train, "--output_dir", tmp_path / "crf")[0] == 0
    files = save(CTM.replace("call", "other"), "other.ctm"), save(CTM, "call.ctm")
    flags = "--model", tmp_path / "crf", "--syllables", save(CTM, "second.ctm"), "--format", "conll"
    status, out, err = command("tag", *files, *flags)
    assert (status, out.count("ada"), err.count("error:")) == (1, 1, 1) and "other" in err


def test_convert_carries_labels_over_and_names_a_call_without_a_reference(command, save):
    reference = save("Ask O\nAdah B-PER\nnow O\n", "labels/call.conll").parent
    status, out, err = command("convert", save(CTM), save("hello", "other.txt"), "--reference", reference)
    assert (status, [row["ner_tags"] for row in lines(out)]) == (1, [["O", "B-PER"], ["O"]])
    assert "other.txt: no reference is named 'other'" in err
