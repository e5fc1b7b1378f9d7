import json
import math

import pytest
import torch
from safetensors.torch import load_file
from seqeval.metrics import f1_score
from seqeval.scheme import IOB2

from pause_bert import load_tagger, read_rows
from pause_bert.corpus import write_rows
from pause_bert.models.inputs import as_transcript
from pause_bert.training.survey import survey

SMALL = {"hidden_size": 16, "num_hidden_layers": 1, "max_steps": 2}


def saved(folder, name="config.json"):
    return json.loads((folder / name).read_text())


def test_the_tagger_learns_and_its_scores_are_those_of_its_predictions(tagger_folder):
    scores = saved(tagger_folder, "all_results.json")["test"]
    rows = [json.loads(line) for line in (tagger_folder / "predictions.jsonl").read_text().splitlines()]
    columns = [[row[name] for row in rows] for name in ("ner_tags", "predicted_tags")]
    assert 0.9 < scores["f1"] == pytest.approx(f1_score(*columns, mode="strict", scheme=IOB2))
    assert scores["per_domain"].keys() == {"music", "weather", "travel"}


def test_a_trained_tagger_scores_and_predicts_without_training(tagger_folder, corpus, tmp_path, run_command, capsys):
    write_rows(({"words": row["words"]} for row in read_rows(corpus, "test")), tmp_path / "new.jsonl")
    files = {"validation_file": corpus / "validation.jsonl", "test_file": tmp_path / "new.jsonl"}
    assert run_command("train", model_name_or_path=tagger_folder, output_dir=tmp_path / "out", **files) == 0
    assert "domain music" in capsys.readouterr().out
    assert saved(tmp_path / "out", "all_results.json") == {
        "validation": saved(tagger_folder, "all_results.json")["validation"]
    }
    assert len((tmp_path / "out/predictions.jsonl").read_text().splitlines()) == 60


def test_one_flag_selects_the_published_settings(corpus, tmp_path, run_command, capsys):
    assert (
        run_command("pretrain", "--published", pause_objective="nlr", dataset_name=corpus, output_dir=tmp_path, **SMALL)
        == 0
    )
    assert saved(tmp_path, "tokenizer.json")["model"]["type"] == "WordLevel"
    wanted = {"pause_objective": "nlr", "pause_weight": 1, "pause_bins_ms": [60, 310], "predict_pause_before": False}
    assert saved(tmp_path).items() >= wanted.items()
    assert run_command("pretrain", "--published", pause_weight=2) == 1
    assert "--published sets --pause_weight" in capsys.readouterr().err


def test_streaming_learns_the_same_vocabulary_and_tertiles(corpus, encoder_folder, tmp_path, run_command):
    rows = list(read_rows(corpus, "train"))
    for number, suffix in enumerate(["parquet", "jsonl"]):
        write_rows(rows[number::2], tmp_path / f"shards/{number}.{suffix}")
    flags = {"train_file": tmp_path / "shards", "pause_bins": "tertiles", "output_dir": tmp_path / "out"}
    assert run_command("pretrain", "--streaming", **flags, **SMALL) == 0
    assert saved(tmp_path / "out")["pause_bins_ms"] == survey(rows).tertiles()
    assert saved(tmp_path / "out", "tokenizer.json")["model"] == saved(encoder_folder, "tokenizer.json")["model"]


def test_a_finished_run_is_never_overwritten_unasked(corpus, tmp_path, run_command, capsys):
    flags = {"dataset_name": corpus, "output_dir": tmp_path, **SMALL}
    assert run_command("pretrain", **flags) == 0
    (tmp_path / "notes.txt").write_text("mine")
    weights = (tmp_path / "model.safetensors").read_bytes()
    assert run_command("pretrain", seed=1, **flags) == 1
    assert "--overwrite_output_dir" in capsys.readouterr().err
    assert (tmp_path / "model.safetensors").read_bytes() == weights
    assert run_command("pretrain", "--overwrite_output_dir", seed=1, **flags) == 0
    assert (tmp_path / "model.safetensors").read_bytes() != weights
    assert (tmp_path / "notes.txt").exists()


def test_fine_tuning_moves_the_encoder_at_its_own_rate(corpus, encoder_folder, tagger_folder, tmp_path, run_command):
    flags = {"encoder_learning_rate": 1e-4, "max_steps": 1, "warmup_steps": 0, "output_dir": tmp_path}
    assert (
        run_command("train", "--fine_tune_encoder", model_name_or_path=encoder_folder, dataset_name=corpus, **flags)
        == 0
    )
    key = "bert.encoder.layer.0.output.dense.weight"
    before, frozen, tuned = (load_file(x / "model.safetensors") for x in (encoder_folder, tagger_folder, tmp_path))
    assert torch.equal(frozen[key], before[key])
    assert (tuned[key] - before[key]).abs().max() == pytest.approx(1e-4, rel=0.02)  # Adam's first step is the rate


def test_mixed_precision_and_the_best_checkpoint(corpus, encoder_folder, tmp_path, run_command):
    assert run_command("pretrain", "--bf16", dataset_name=corpus, output_dir=tmp_path / "encoder", **SMALL) == 0
    assert math.isfinite(saved(tmp_path / "encoder", "all_results.json")["test"]["loss"])
    flags = {"eval_strategy": "epoch", "save_strategy": "epoch", "num_train_epochs": 3, "learning_rate": 0.03}
    flags |= {"metric_for_best_model": "ter", "greater_is_better": True, "model_name_or_path": encoder_folder}
    assert (
        run_command(
            "train", "--bf16", "--load_best_model_at_end", dataset_name=corpus, output_dir=tmp_path / "t", **flags
        )
        == 0
    )
    results = saved(tmp_path / "t", "all_results.json")
    rates = [entry["eval_ter"] for entry in results["log"] if "eval_ter" in entry]
    assert rates[-1] < max(rates) == pytest.approx(results["validation"]["ter"], abs=0.01)


def test_syllables_are_an_optional_input(encoder_folder, tmp_path, run_command):
    """The word is the same and only its sound tells the type."""
    from pause_bert import Transcript, Word

    sounds = {"A": ["pa", "ris"], "B": ["ris", "pa"]}
    rows = [{"words": ["oslo"], "ner_tags": [f"B-{kind}"], "syllables": [parts]} for kind, parts in sounds.items()]
    write_rows(rows * 16, tmp_path / "rows.jsonl")
    flags = {"train_file": tmp_path / "rows.jsonl", "max_steps": 40, "lstm_size": 8, "output_dir": tmp_path / "out"}
    assert run_command("train", "--use_syllables", model_name_or_path=encoder_folder, learning_rate=0.02, **flags) == 0
    tagger = load_tagger(tmp_path / "out")
    for kind, parts in sounds.items():
        assert tagger.tag(Transcript("", [Word("oslo", syllables=tuple(parts))])).tags == [f"B-{kind}"]
    assert len(tagger.tag(Transcript("", [Word("oslo")])).entities) == 1


def test_case_is_an_optional_input_that_text_in_capitals_does_not_have(encoder_folder, tmp_path, run_command):
    rows = [{"words": ["ask", word], "ner_tags": ["O", tag]} for word, tag in (("Bill", "B-PER"), ("bill", "O"))]
    write_rows(rows * 16, tmp_path / "rows.jsonl")
    flags = {"train_file": tmp_path / "rows.jsonl", "max_steps": 40, "lstm_size": 8, "output_dir": tmp_path / "out"}
    assert run_command("train", "--use_case", model_name_or_path=encoder_folder, learning_rate=0.02, **flags) == 0
    tagger = load_tagger(tmp_path / "out")
    found = [tagger.tag(as_transcript(text)).tags[1] for text in ("ask Bill", "ask bill", "ASK BILL")]
    assert found == ["B-PER", "O", "O"]
