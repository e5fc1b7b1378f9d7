import json
from pathlib import Path

import pytest

from pause_bert.cli import main
from pause_bert.corpus import read_rows
from pause_bert.syllables.feature_crf import FeatureCrfTagger, FeatureSettings

REFERENCE = [
    ("In 2020, Monro hired Anna Berg.", "O B-DATE B-ORG O B-PERSON I-PERSON", "sales"),
    ("She flew to Oslo today", "O O O B-GPE O", "travel"),
]
HEARD = ["in", "twenty", "twenty", "man", "row", "hired", "anna", "berg", "she", "flew", "to", "today"]


def write_lines(name, items):
    Path(name).write_text("".join(json.dumps(item) + "\n" for item in items))


def write_entities(name, *spans):
    write_lines(
        name,
        (
            {"recording": "call", "type": kind, "text": " ".join(HEARD[a:b]), "start_word": a, "end_word": b}
            for kind, a, b in spans
        ),
    )


def rows(reference=REFERENCE, recording="call"):
    return [
        {"words": text.split(), "ner_tags": tags and tags.split(), "domain": domain, "recording": recording}
        for text, tags, domain in reference
    ]


def write_ctm(name, words, recording="call"):
    Path(name).write_text("".join(f"{recording} A {start} 1 {word}\n" for start, word in enumerate(words)))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines("reference.jsonl", rows())
    write_ctm("call.ctm", HEARD)
    write_entities("good.jsonl", ("DATE", 1, 3), ("ORG", 3, 5), ("PERSON", 6, 8))
    write_entities("poor.jsonl", ("DATE", 1, 3), ("PERSON", 3, 5), ("PERSON", 6, 7), ("GPE", 11, 12))


@pytest.fixture
def evaluate(capsys):
    def run(command):
        assert main(["evaluate", *command.split(), "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def counts(scores):
    return scores["correct"], scores["found"], scores["support"]


def test_type_and_both_edges_must_be_right_and_a_lost_entity_is_missed(evaluate):
    poor, good = evaluate("call.ctm --reference reference.jsonl --entities poor.jsonl --entities good.jsonl")["systems"]
    assert (counts(good["all"]), counts(good["names"]), counts(poor["all"])) == ((3, 3, 4), (2, 2, 3), (1, 4, 4))
    assert [good["all"][key] for key in ("precision", "recall", "f1")] == pytest.approx([1, 3 / 4, 6 / 7])
    assert counts(poor["per_type"]["PERSON"]) == (0, 2, 1)
    assert {name: counts(of["all"]) for name, of in poor["per_domain"].items()} == {
        "sales": (1, 3, 3),
        "travel": (0, 1, 1),
    }


def test_names_are_told_apart_by_how_they_were_recognised(evaluate):
    write_entities("one.jsonl", ("PERSON", 6, 8))
    [system] = evaluate("call.ctm --reference reference.jsonl --entities one.jsonl")["systems"]
    recall = {fate: (of["recall"], of["support"]) for fate, of in system["name_recall"].items()}
    assert recall == {"recognised": (1, 1), "misrecognised": (0, 1), "lost": (0, 1)}


def test_error_rates_ignore_case_punctuation_and_how_numbers_are_written(evaluate):
    report = evaluate("call.ctm --reference reference.jsonl")
    assert report["word_errors"] == {"rate": 3 / 12, "substitutions": 1, "deletions": 1, "insertions": 1, "length": 12}
    assert report["syllable_errors"] == {
        "rate": 3 / 19,
        "substitutions": 1,
        "deletions": 2,
        "insertions": 0,
        "length": 19,
    }


def test_the_syllable_error_rate_is_the_streams(evaluate):
    Path("second.ctm").write_text(
        Path("call.ctm").read_text().replace("3 1 man", "3 2 monro").replace("call A 4 1 row\n", "")
    )
    errors = evaluate("call.ctm --reference reference.jsonl --syllables second.ctm")["syllable_errors"]
    assert (errors["substitutions"], errors["deletions"]) == (0, 2)


def test_later_systems_are_tested_against_the_first(evaluate):
    [test] = evaluate("call.ctm --reference reference.jsonl --entities poor.jsonl --entities good.jsonl")["comparisons"]
    assert (test["baseline"], test["system"], test["unit"], test["units"]) == (
        "poor.jsonl",
        "good.jsonl",
        "utterance",
        2,
    )
    assert test["all"]["difference"] == pytest.approx(6 / 7 - 1 / 4)
    assert test["per_type"]["DATE"]["p_value"] == 1


def test_types_can_be_renamed_and_chosen(evaluate):
    command = "call.ctm --reference reference.jsonl --entities poor.jsonl --rename PERSON=NAME,ORG=NAME --types NAME"
    assert counts(evaluate(command)["systems"][0]["all"]) == (1, 2, 2)


def test_a_repeated_entity_is_correct_once(evaluate):
    write_entities("twice.jsonl", ("ORG", 3, 5), ("ORG", 3, 5))
    assert counts(evaluate("call.ctm --reference reference.jsonl --entities twice.jsonl")["systems"][0]["all"]) == (
        1,
        2,
        4,
    )


def test_entities_in_unlabelled_rows_are_not_scored(evaluate, caplog):
    write_lines("part.jsonl", rows([REFERENCE[0], (REFERENCE[1][0], None, None)]))
    assert counts(evaluate("call.ctm --reference part.jsonl --entities poor.jsonl")["systems"][0]["all"]) == (1, 3, 3)
    assert "1 reference row(s) have no labels" in caplog.text


def test_a_model_scores_as_its_entity_file_does_on_a_corpus_that_returns_to_a_recording(evaluate, capsys):
    Path("corpus").mkdir()
    write_lines("corpus/test.jsonl", [row for number in (*range(10), 0) for row in rows(recording=f"call{number}")])
    FeatureCrfTagger.train(read_rows("corpus"), FeatureSettings(use_syllables=True)).save("model")
    assert main(["tag", "corpus/test.jsonl", "--model", "model", "--output", "found.jsonl"]) == 0
    report = evaluate("corpus --model model --entities found.jsonl")
    assert [counts(system["all"]) for system in report["systems"]] == [(44, 44, 44)] * 2
    assert report["word_errors"] is None
    assert (report["comparisons"][0]["unit"], report["comparisons"][0]["units"]) == ("recording", 10)


def test_the_tables(capsys):
    main(
        [
            "evaluate",
            "call.ctm",
            "--reference",
            "reference.jsonl",
            "--entities",
            "poor.jsonl",
            "--entities",
            "good.jsonl",
        ]
    )
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"words 25.0 8.3 8.3 8.3 12", "all types 100.0 75.0 85.7 3 4", "misrecognised 100.0 1"} <= set(lines)
    assert any(line.startswith("all types +60.7") for line in lines)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("call.ctm --entities good.jsonl", "call.ctm: has no entity labels"),
        ("reference.jsonl --entities good.jsonl", "good.jsonl, line 1: 'twenty twenty' is not words 1 to 3 of call"),
        ("call.ctm --reference reference.jsonl --entities call.ctm", "call.ctm, line 1: not JSON"),
        ("call.ctm --reference reference.jsonl --entities reference.jsonl", "line 1: has no usable 'type'"),
        ("call.ctm other.ctm --reference reference.jsonl", "the reference has no recording 'other'"),
        ("call.ctm call.ctm --reference reference.jsonl", "also holds the recording 'call'"),
        ("missing.ctm --reference reference.jsonl", "missing.ctm: no such file"),
        ("calls/missing.ctm --reference reference.jsonl", "missing.ctm: no such file"),
        (
            "call.ctm --reference reference.jsonl --entities good.jsonl --types person",
            "no entity has the type 'person'",
        ),
    ],
)
def test_bad_input_gets_one_line(capsys, command, message):
    write_ctm("other.ctm", HEARD, "other")
    assert main(["evaluate", *command.split()]) == 1
    output = capsys.readouterr()
    assert not output.out
    assert message in output.err
    assert output.err.count("\n") == 1
