"""What is read from a checkpoint's folder, and what a run may replace in its own."""

import json
import shutil

import pytest
import torch
from safetensors.torch import load_file

from pause_bert import PauseBertForPreTraining


@pytest.fixture
def folder(encoder_folder, tmp_path):
    return shutil.copytree(encoder_folder, tmp_path / "run")


@pytest.fixture
def pretrain(corpus, run_command):
    """Two steps of a tiny model."""
    small = {"train_file": corpus / "test.jsonl", "hidden_size": 16, "num_hidden_layers": 1, "max_steps": 2}
    return lambda *words, **flags: run_command("pretrain", *words, **small | flags)


def update(path, **settings):
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))


@pytest.mark.parametrize("named_by", ["default", "config", "index"])
def test_weights_in_a_pickle_are_refused(folder, named_by):
    weights, name = load_file(folder / "model.safetensors"), "adapter_model.bin"
    torch.save(weights, folder / ("pytorch_model.bin" if named_by == "default" else name))
    (folder / "model.safetensors").unlink()
    if named_by == "config":
        update(folder / "config.json", transformers_weights=name)
    if named_by == "index":
        index = {"metadata": {}, "weight_map": dict.fromkeys(weights, name)}
        (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    with pytest.raises((OSError, ValueError), match="safetensors"):
        PauseBertForPreTraining.from_pretrained(folder)


def test_loading_neither_asks_to_run_a_tokenizers_code_nor_fetches_kernels(folder, monkeypatch):
    asked = []
    monkeypatch.setattr("builtins.input", lambda question: asked.append(question) or "n")
    update(folder / "tokenizer_config.json", tokenizer_class="Own", auto_map={"AutoTokenizer": ["own.Own", None]})
    model = PauseBertForPreTraining.from_pretrained(folder)
    model.get_tokenizer()
    assert asked == []
    assert not model.use_kernels


def test_resuming_is_no_permission_to_replace_another_run(folder, encoder_folder, pretrain, capsys):
    for checkpoint in folder.glob("checkpoint-*"):
        shutil.rmtree(checkpoint)
    for source in ("true", "false", next(encoder_folder.glob("checkpoint-*"))):
        assert pretrain(output_dir=folder, resume_from_checkpoint=source) == 1
        assert "--overwrite_output_dir" in capsys.readouterr().err
    assert pretrain(output_dir=folder, resume_from_checkpoint=folder / "checkpoint-1") == 1
    assert "not a whole checkpoint" in capsys.readouterr().err


def test_the_checkpoint_that_a_run_starts_from_is_not_deleted(folder, pretrain):
    checkpoint = next(folder.glob("checkpoint-*"))
    assert pretrain("--overwrite_output_dir", model_name_or_path=checkpoint, output_dir=folder) == 1
    assert (checkpoint / "model.safetensors").exists()


def test_a_continued_run_keeps_the_users_card_and_saves_no_token(tmp_path, pretrain, capsys):
    assert pretrain(output_dir=tmp_path, hub_token="hf_not_for_disk") == 0
    (tmp_path / "README.md").write_text("Mine.")
    assert pretrain(output_dir=tmp_path, resume_from_checkpoint="true", max_steps=3) == 0
    assert "checkpoint-2" in capsys.readouterr().err
    assert (tmp_path / "README.md").read_text() == "Mine."
    assert not [file for file in tmp_path.rglob("*.*") if b"hf_not_for_disk" in file.read_bytes()]
