"""`convert --model`, `--new-names` and `--spoken`."""

import pytest

from pause_bert.corpus import clean_row, read_rows, write_rows
from pause_bert.corpus.spoken import as_spoken
from pause_bert.tagging.rows import with_new_names


def row(text, **columns):
    words, _, tags = zip(*(word.partition("/") for word in text.split()), strict=True)
    return clean_row({"words": list(words), "ner_tags": [tag or "O" for tag in tags], **columns}, "row")


def test_a_model_labels_only_the_rows_without_labels(tmp_path, corpus, tagger_folder, run_command):
    right = list(read_rows(corpus, "test"))
    own = row("play/B-MINE jazz", recording="mine")
    write_rows([own, *(each | {"ner_tags": None} for each in right)], tmp_path / "in.jsonl")
    assert run_command("convert", tmp_path / "in.jsonl", model=tagger_folder, output=tmp_path / "out.parquet") == 0
    first, *labelled = read_rows(tmp_path / "out.parquet")
    assert first == own
    assert sum(one == other for one, other in zip(labelled, right, strict=True)) > 0.8 * len(right)


def test_each_name_is_kept_four_times_and_amounts_do_not_count():
    rows = [row(text) for text in [*["ask Ada/B-PER", "ADA,/B-PER"] * 3, "today/B-DATE", "no", "Acme/B-ORG"]]
    kept = list(with_new_names(rows))
    assert [each["ner_tags"][-1] for each in kept] == ["B-PER"] * 4 + ["B-ORG"]


def test_spoken_rows_keep_their_entities():
    written = row("Up 12%/B-PERCENT in 2020./B-DATE", pauses_ms=[0, 10, 0, None], speaker="A")
    spoken = row("up twelve/B-PERCENT percent/I-PERCENT in twenty/B-DATE twenty/I-DATE", speaker="A")
    assert list(as_spoken([written], 1, "en")) == [spoken]
    assert 60 < list(as_spoken([written] * 100, 0.75, "en")).count(spoken) < 90


@pytest.mark.parametrize(("flags", "cause"), [(["--new-names"], "needs labelled"), (["--model", "./no"], "./no")])
def test_a_refusal_leaves_no_output(tmp_path, run_command, capsys, flags, cause):
    (tmp_path / "call.txt").write_text("ask ada")
    assert run_command("convert", tmp_path / "call.txt", *flags, output=tmp_path / "out.jsonl") == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out.jsonl").exists()
