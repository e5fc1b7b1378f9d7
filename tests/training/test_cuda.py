"""The CUDA path gives the CPU's answers. These tests are skipped on a machine without a GPU."""

import json

import pytest
import torch

from pause_bert import CRF, load_tagger, read_rows
from pause_bert.tagging.rows import predict_rows

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


def test_the_crf_has_the_same_loss_gradient_and_paths():
    torch.manual_seed(0)
    crf, emissions, tags = CRF(7, batch_first=True), 3 * torch.randn(8, 20, 7), torch.randint(7, (8, 20))
    mask = torch.rand(8, 20) < 0.8

    def answers(device):
        scores = emissions.to(device).requires_grad_()
        loss = crf.to(device)(scores, tags.to(device), mask.to(device))
        gradients = torch.autograd.grad(loss, [scores, *crf.parameters()])
        assert loss.device.type == device
        return [value.cpu() for value in (loss, *gradients)], crf.decode(scores, mask.to(device))

    (on_gpu, gpu_paths), (on_cpu, cpu_paths) = answers("cuda"), answers("cpu")
    torch.testing.assert_close(on_gpu, on_cpu)
    assert gpu_paths == cpu_paths


def test_tagging_gives_the_same_tags(corpus, tagger_folder):
    rows = list(read_rows(corpus, "test"))
    on_gpu, on_cpu = (predict_rows(load_tagger(tagger_folder, device=device), rows) for device in ("cuda", "cpu"))
    assert on_gpu == on_cpu
    assert any(tag != "O" for tags in on_gpu for tag in tags)


@pytest.mark.parametrize("precision", ["--bf16", "--fp16"])
@pytest.mark.parametrize("fine_tune", [False, True])
def test_both_commands_learn_in_mixed_precision(corpus, run_command, tmp_path, precision, fine_tune):
    size = {"hidden_size": 64, "num_hidden_layers": 1, "num_train_epochs": 2}
    assert run_command("pretrain", precision, dataset_name=corpus, output_dir=tmp_path / "encoder", **size) == 0
    flags = {"model_name_or_path": tmp_path / "encoder", "lstm_size": 32, "learning_rate": 0.03, "use_timing": True}
    status = run_command(
        "train", precision, fine_tune_encoder=fine_tune, dataset_name=corpus, output_dir=tmp_path / "tagger", **flags
    )
    assert status == 0
    assert json.loads((tmp_path / "tagger" / "all_results.json").read_bytes())["test"]["f1"] > 0.8
