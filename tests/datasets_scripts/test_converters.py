import csv
import subprocess
import sys
import tarfile
from collections import Counter

import pytest
import yaml

from datasets_scripts import ami, earnings21, earnings22, germeval, rhapsodie, snips
from datasets_scripts.labels import tag_spoken_words
from pause_bert.corpus import read_rows
from pause_bert.models.tags import Span, find_spans
from pause_bert.models.words import Word


@pytest.fixture
def unpack(shared, tmp_path):
    """Unpack the files of an archive whose paths hold any of some words."""

    def unpack(name, *wanted):
        with tarfile.open(shared / f"data/{name}.tar.xz", "r|xz") as archive:
            members = (member for member in archive if any(word in member.name for word in wanted))
            archive.extractall(tmp_path / "source", members, filter="data")
        return tmp_path / "source"

    return unpack


def converted(converter, source, *options):
    output = source.parent / "out"
    assert converter.main([str(output), "--source", str(source), *options]) == 0
    return output


def entities(rows):
    return [
        (kind, " ".join(row["words"][start:end])) for row in rows for kind, start, end in find_spans(row["ner_tags"])
    ]


def card(folder):
    return yaml.safe_load((folder / "README.md").read_text(encoding="utf-8").split("---\n")[1])


def test_earnings21_labels_agree_with_the_benchmark(unpack, shared):
    call = "4365948"
    source = unpack("earnings21", call, "4346923.nlp", "4346923.wer", earnings21.METADATA)
    assert len(earnings21.read_reference(source / "earnings21", "4346923").words) > 1576  # it has a slipped column
    metadata = source / "earnings21" / earnings21.METADATA
    header, *lines = metadata.read_text().splitlines(keepends=True)
    metadata.write_text(header + "".join(line for line in lines if line.startswith(call)))
    output = converted(earnings21, source, "--systems", "kaldi", "amazon", "reference")

    for system in ("kaldi", "amazon"):
        with (shared / f"benchmark/{system}-dev.tsv").open(encoding="utf-8") as file:
            table = [row for row in csv.DictReader(file, delimiter="\t", quoting=3) if row["recording"] == call]
        wanted = {(row["type"], float(row["start"]), float(row["end"])) for row in table if row["start"]}
        found = {
            (kind, round(row["starts"][start], 2), round(row["ends"][end - 1], 2))
            for row in read_rows(output / system, "validation")
            for kind, start, end in find_spans(row["ner_tags"])
        }
        assert len(found & wanted) > 0.96 * max(len(found), len(wanted))
        assert not list(read_rows(output / system, "train"))
        assert card(output / system)["configs"][0]["data_files"][0] == {"split": "train", "path": "train.parquet"}
    said = Counter(kind for kind, _ in entities(read_rows(output / "reference")))
    assert said == Counter(row["type"] for row in table)
    assert [config["config_name"] for config in card(output)["configs"]] == ["kaldi", "amazon", "reference"]
    assert card(output)["license"] == "cc-by-sa-4.0"


def earnings22_call(folder, *words):
    path = folder / earnings22.FOLDER / "1.aligned.nlp"
    path.parent.mkdir(parents=True)
    lines = (f"w|0|{start}|{end}|||LC|[]|||{comment}\n" for start, end, comment in words)
    path.write_text(
        "token|speaker|ts|endTs|punctuation|prepunctuation|case|tags|oldTs|oldEndTs|ali_comment\n" + "".join(lines)
    )
    [row] = read_rows(converted(earnings22, folder))
    return row


def test_earnings22_keeps_only_pauses_between_recognised_words(tmp_path):
    words = [
        (0, 1, ""),
        (1.0002, 2, ""),
        (2.3, 3, ""),
        (3.5, 3.54, "sub(<unk>)"),
        (5, 6, ""),
        ("", "", "del"),
        (7, 8, ""),
    ]
    row = earnings22_call(tmp_path / "source", *words)
    assert row["pauses_ms"] == [0, 300, None, None, None, None, None]
    assert (row["starts"], row["recording"], row["ner_tags"]) == ([0, 1.0002, 2.3, None, 5, None, 7], "1", None)


def test_earnings22_distrusts_a_call_that_is_mostly_untimed(tmp_path):
    row = earnings22_call(tmp_path / "source", (0, 1, ""), (1.5, 2, ""), *[("", "", "del")] * 3)
    assert row["pauses_ms"] == row["starts"] == [None] * 5


def test_ami_puts_a_silence_before_the_word_that_ends_it():
    words = [Word("w", start, end) for start, end in [(0, 1), (1, 2), (2, 4), (4, 5), (8, 9)]]
    words = ami.add_pauses(words, [(0.7, 1.1), (3.2, 3.6), (5, 7)])
    assert [word.pause_ms for word in words] == [400, 0, None, 3000, None]
    assert [word.end for word in words] == [0.6, 2, 4, 5, 9]


def test_ami_keeps_unlabelled_meetings_apart_and_held_out_ones_out(unpack):
    meetings = ("ES2002a", "IN1001", "EN2002a", "ES2004a")  # train with and without entities, test without and with
    unpack("ami-alignments", *meetings)
    output = converted(ami, unpack("ami", "ne-types", *meetings))
    splits = {path.stem: list(read_rows(path)) for path in output.glob("*.parquet")}
    assert {split: {row["recording"] for row in rows} for split, rows in splits.items()} == {
        "train": {"ES2002a"},
        "validation": set(),
        "test": {"ES2004a"},
        "unlabelled": {"IN1001"},
    }
    assert all(row["ner_tags"] is None for row in splits["unlabelled"])
    assert entities(splits["train"])[1] == ("INDUSTRIAL_DESIGNER", "industrial designer")


def test_rhapsodie_has_pauses_syllables_and_proper_nouns(unpack):
    source = unpack("rhapsodie", "Rhap_D0001", "Rhap_D0005")
    transcript, syllables, _ = next(rhapsodie.read_recordings(source))
    assert [(word.text, word.syllables, word.pause_ms) for word in transcript.words[:5]] == [
        ("est", ("es",), 0),
        ("-ce", ("es",), 0),
        ("que", ("k@",), 0),
        ("vous", ("vu",), 0),
        ("pourriez", ("pu", "Rje"), 179),
    ]
    assert syllables[0][:3] == ("es", 2.226, 2.416)
    assert ("PROPN", "Paris") in entities(read_rows(converted(rhapsodie, source)))


def test_snips_reads_the_file_that_is_not_utf8_and_keeps_validation_apart(unpack):
    output = converted(snips, unpack("snips", "PlayMusic"))
    train, validation, test = (list(read_rows(output, split)) for split in ("train", "validation", "test"))
    assert (len(train) + len(validation), len(test), test[0]["domain"]) == (2000, 100, "PlayMusic")
    assert any("🍕" in text for _, text in entities(train + validation))
    assert validation
    assert {tuple(row["words"]) for row in train}.isdisjoint(tuple(row["words"]) for row in validation)


def test_germeval_splits_by_article(unpack):
    splits = germeval.convert(unpack("germeval2014", ".tsv"))
    assert (len(splits["train"]), len(splits["validation"]) + len(splits["test"])) == (5100, 2200)
    assert {row["recording"] for row in splits["test"]}.isdisjoint(row["recording"] for row in splits["validation"])
    assert ("OTH", "Ecce homo") in entities(splits["validation"] + splits["test"])


def test_only_spoken_words_and_outermost_entities_are_kept():
    tokens = [Word(text) for text in ["Bonn", '"', "Bank", "of", "Köln", "<laugh>"]]
    spans = [Span("ORG", 0, 1), Span("LOC", 4, 5), Span("ORG", 1, 5), Span("X", 5, 6)]
    assert [word.tag for word in tag_spoken_words(tokens, spans)] == ["B-ORG", "B-ORG", "I-ORG", "I-ORG"]


def test_a_script_runs_from_anywhere_and_writes_all_or_nothing(tmp_path, capsys):
    (tmp_path / germeval.LARGER_FILE).write_text("#\tsource\n1\tBonn\tB-LOC\tO\n")
    (tmp_path / germeval.SMALLER_FILE).write_text("#\tsource\n1 Bonn\n")
    command = [sys.executable, germeval.__file__, "out", "--source", "."]
    failed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (failed.returncode, failed.stderr.count("\n"), list(tmp_path.glob("out/*"))) == (1, 1, [])
    assert germeval.SMALLER_FILE in failed.stderr

    (tmp_path / germeval.SMALLER_FILE).write_text("")
    arguments = [str(tmp_path / "out"), "--source", str(tmp_path)]
    assert [germeval.main(arguments + extra) for extra in ([], [], ["--overwrite"])] == [0, 1, 0]
    assert "already exists" in capsys.readouterr().err
