"""The same run, whether it is accumulated, spread over real processes, or killed and resumed."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

BIN = Path(sys.executable).parent
# Runs a command, and dies without warning while it writes the checkpoint of step 12.
KILLED_MID_SAVE = """
import os, sys, torch
from pause_bert.cli import main
save = torch.save
def die(value, path, **options):
    save(value, path, **options)
    if str(path).endswith("checkpoint-12/optimizer.pt"):
        os.truncate(path, 100)
        os.kill(os.getpid(), 9)
torch.save = die
main(sys.argv[1:])
"""


@pytest.fixture(params=["pretrain", "train"])
def command(request, corpus, encoder_folder):
    """A run over more than one pass of 60 rows. SGD shows a wrongly scaled gradient, which Adam would hide."""
    flags = ["--model_name_or_path", encoder_folder, "--train_file", corpus / "test.jsonl", "--max_steps", 14]
    flags += ["--validation_file", corpus / "validation.jsonl", "--logging_steps", 1]
    flags += ["--use_timing", "--lstm_size", 16] if request.param == "train" else []
    return [request.param, *map(str, flags)]


def assert_same_run(one, other, tolerance):
    torch.testing.assert_close(*(load_file(x / "model.safetensors") for x in (one, other)), atol=tolerance, rtol=0)
    first, second = (json.loads((x / "all_results.json").read_text()) for x in (one, other))
    losses = [[entry["loss"] for entry in results["log"] if "loss" in entry] for results in (first, second)]
    assert len(losses[0]) == 14
    assert losses[0] == pytest.approx(losses[1], abs=1e-3)
    for name in ("loss", "f1", "ter"):
        assert first["validation"].get(name) == pytest.approx(second["validation"].get(name), abs=1e-3)


def test_two_processes_and_accumulation_equal_one_process(command, tmp_path, run_command):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    if command[0] == "pretrain":
        command.append("--streaming")
        launcher = [BIN / "torchrun", "--nproc_per_node", "2", "--master_port", port, "run_pretraining.py"]
    else:
        launcher = [BIN / "accelerate", "launch", "--multi_gpu", "--num_processes", "2", "--main_process_port", port]
        launcher.append("run_tagging.py")
    command += ["--optim", "sgd", "--learning_rate", "0.1", "--max_grad_norm", "0"]
    assert run_command(*command, per_device_train_batch_size=8, output_dir=tmp_path / "one") == 0
    flags = {"per_device_train_batch_size": 2, "gradient_accumulation_steps": 4}
    assert run_command(*command, **flags, dataloader_num_workers=2, output_dir=tmp_path / "accumulated") == 0
    assert_same_run(tmp_path / "one", tmp_path / "accumulated", 1e-5)
    two = ["--per_device_train_batch_size", "4", "--output_dir", tmp_path / "two"]
    subprocess.run([*launcher, *command[1:], *two], check=True, timeout=240)
    assert_same_run(tmp_path / "one", tmp_path / "two", 1e-5)
    assert (tmp_path / "two/checkpoint-14/rng_state_1.pth").exists()


def test_a_run_killed_mid_save_resumes_to_the_same_weights(command, tmp_path, run_command, capsys):
    command += ["--per_device_train_batch_size", "8", "--save_steps", "3", "--save_total_limit", "1"]
    command += ["--streaming", "--encoder_dropout", "0.1"] if command[0] == "pretrain" else []
    killed = subprocess.run([sys.executable, "-c", KILLED_MID_SAVE, *command, "--output_dir", tmp_path / "broken"])
    assert killed.returncode == -9
    assert run_command(*command, seed=1, output_dir=tmp_path / "broken") == 1
    assert "unfinished run with another seed" in capsys.readouterr().err
    assert run_command(*command, output_dir=tmp_path / "broken") == 0
    assert "checkpoint-9" in capsys.readouterr().err
    assert run_command(*command, output_dir=tmp_path / "whole") == 0
    assert_same_run(tmp_path / "whole", tmp_path / "broken", 0)
