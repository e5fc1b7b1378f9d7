import json
import shutil
import subprocess
import sys

import pytest

from pause_bert.cli import main, train_features
from pause_bert.corpus import clean_row
from pause_bert.errors import InputError
from pause_bert.models.words import Transcript, Word
from pause_bert.syllables.feature_crf import FeatureCrfTagger, FeatureSettings

ROWS = [
    {"words": text.split(), "ner_tags": tags.split()}
    for text, tags in [
        ("we met Anna Berg in Oslo", "O O B-PER I-PER O B-Örtlich"),
        ("“ Anna Berg ” left Oslo", "B-PER I-PER I-PER O O B-Örtlich"),
        ("we left early", "O O O"),
    ]
    * 3
]


def transcript(text):
    return Transcript("call", [Word(word, index, index + 0.5) for index, word in enumerate(text.split())])


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for split in ("train", "test"):
        (folder / f"{split}.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    return folder


@pytest.fixture(scope="module")
def model(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "my model"
    train_features.main(["--dataset_name", str(corpus), "--output_dir", str(folder), "--use_syllables"])
    return folder


def test_a_saved_model_finds_timed_entities_whatever_the_case_and_punctuation(model):
    done = []
    tagged = FeatureCrfTagger.load(model).tag(transcript("WE met anna - berg, in OSLO ."), done.append)
    assert [(e.type, e.text, e.start, e.end) for e in tagged.entities] == [
        ("PER", "anna - berg,", 2, 4.5),
        ("Örtlich", "OSLO", 6, 6.5),
    ]
    assert all(0.5 < entity.score <= 1 for entity in tagged.entities)
    assert tagged.in_entity[0] < 0.5 < tagged.in_entity[2]
    assert sum(done) == len(tagged.tags) == 8


def test_training_scores_the_other_splits(model):
    scores = json.loads((model / "scores.json").read_text())
    assert list(scores) == ["test"]
    assert scores["test"]["per_type"]["Örtlich"]["f1"] == 1


def test_no_word_is_lost_however_long_or_short_the_transcript(model):
    tagger = FeatureCrfTagger.load(model)
    assert tagger.tag(transcript("")).tags == []
    assert tagger.tag(transcript("... !")).tags == ["O", "O"]
    assert tagger.tag(transcript("we left Oslo " * 400)).tags == ["O", "O", "B-Örtlich"] * 400


@pytest.mark.parametrize("language", ["en", "de", "fr"])
def test_syllables_tell_apart_words_that_were_written_alike(language):
    rows = [
        clean_row({"words": ["call", "bill"], "ner_tags": ["O", tag], "syllables": [["kɔl"], [heard]]}, "test")
        for tag, heard in [("B-PER", "fɪl"), ("O", "bɪl")] * 5
    ]

    def tags(use_syllables):
        tagger = FeatureCrfTagger.train(rows, FeatureSettings(language, use_syllables))
        heard = ([Word("call", syllables=("kɔl",)), Word("bill", syllables=(one,))] for one in ("fɪl", "bɪl"))
        return [tagger.tag(Transcript("call", words)).tags[1] for words in heard]

    assert tags(True) == ["B-PER", "O"]
    assert len(set(tags(False))) == 1


def test_a_narrow_prior_makes_the_model_less_sure():
    rows = [clean_row(row, "test") for row in ROWS]
    taggers = (FeatureCrfTagger.train(rows, FeatureSettings(), prior_variance=variance) for variance in (0.05, 50))
    narrow, wide = (tagger.tag(transcript("we left Oslo")).in_entity[2] for tagger in taggers)
    assert narrow < 0.9 < wide


def test_the_command_tags_without_torch(model, tmp_path):
    (tmp_path / "call.txt").write_text("we met anna berg in oslo")
    code = "import sys; sys.modules['torch'] = None; from pause_bert.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "tag", tmp_path / "call.txt", "--model", model, "--format", "jsonl"]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    assert [json.loads(line)["text"] for line in lines] == ["anna berg", "oslo"]


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("model.crfsuite", lambda data: data[: len(data) // 2], "is damaged"),
        ("model.crfsuite", lambda data: data[:40] + b"\xff" * 8 + data[48:], "is damaged"),
        ("config.json", lambda data: data[:-5], "cannot be read"),
        ("config.json", lambda data: data.replace(b'"format_version": 1', b'"format_version": 2'), "upgrade"),
        ("config.json", lambda data: data.replace(b'"labels"', b'"other"'), "'labels' is missing"),
        ("config.json", lambda data: data.replace(b'"O",', b""), "'labels' does not fit"),
        ("config.json", lambda data: data.replace(b'"spoken"', b'"sung"'), "unknown text normalization"),
    ],
)
def test_a_damaged_model_gives_a_message(model, tmp_path, name, damage, message):
    copy = shutil.copytree(model, tmp_path / "copy")
    (copy / name).write_bytes(damage((copy / name).read_bytes()))
    with pytest.raises(InputError, match=message):
        FeatureCrfTagger.load(copy)


def test_a_folder_is_replaced_only_when_asked(corpus, model, tmp_path, capsys):
    copy = shutil.copytree(model, tmp_path / "copy")
    arguments = [
        "train",
        "--tagger",
        "feature-crf",
        "--train_file",
        str(corpus / "train.jsonl"),
        "--output_dir",
        str(copy),
    ]
    assert main(arguments) == 1
    assert "--overwrite_output_dir" in capsys.readouterr().err
    assert FeatureCrfTagger.load(copy).uses_syllables
    assert main([*arguments, "--overwrite_output_dir"]) == 0
    assert not FeatureCrfTagger.load(copy).uses_syllables


@pytest.mark.parametrize(("row", "message"), [({}, "no train row has"), ({"ner_tags": ["O"]}, "hold no entity")])
def test_rows_that_teach_nothing_are_refused(tmp_path, row, message):
    (tmp_path / "rows.jsonl").write_text(json.dumps({"words": ["hello"], **row}))
    with pytest.raises(InputError, match=message):
        train_features.main(["--train_file", str(tmp_path / "rows.jsonl"), "--output_dir", str(tmp_path / "out")])
    assert not (tmp_path / "out").exists()
