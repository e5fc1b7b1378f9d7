import json

import pytest
from scipy import stats

from pause_bert.scoring.seeds import paired_change


def test_one_encoder_is_paired_over_taggers_and_several_over_encoders():
    before, after = [10.0, 12, 14], [9.0, 10, 13.5]
    test = stats.ttest_rel(after, before)
    wanted = pytest.approx((-7 / 6, *test.confidence_interval(), test.pvalue))
    assert paired_change([before], [after], relative=False) == wanted
    assert paired_change([[x - 1, x + 1] for x in before], [[x + 3, x - 3] for x in after], relative=False) == wanted
    assert paired_change([before], [after], relative=True).mean == pytest.approx(-7 / 6 / 12)


def test_compare_adds_the_controls_and_resumes(corpus, encoder_folder, tmp_path, run_command, capsys):
    flags = {"dataset_name": corpus, "output_dir": tmp_path, "seeds": 2, "max_steps": 20, "lstm_size": 8}
    flags |= {"learning_rate": 0.05, "model_name_or_path": encoder_folder, "pretraining_flags": "--max_steps 3 --bf16"}
    assert run_command("compare", variants="nlr", format="json", **flags) == 0
    report = json.loads(capsys.readouterr().out)
    rows = {(row["system"], row["domain"]): row for row in report["rows"]}
    assert [name for name, domain in rows if domain == "music"] == ["text-only", "nlr-shuffled", "nlr"]
    ours, baseline = rows["nlr", None], rows["text-only", None]
    assert ours["against"].keys() == {"text-only", "nlr-shuffled"}
    assert ours["against"]["text-only"]["ter"]["mean"] == pytest.approx(100 * (ours["ter"] / baseline["ter"] - 1))

    lost, *kept = tmp_path.glob("scores/*.json")
    assert len(kept) == 5
    lost.unlink()
    kept += tmp_path.glob("encoders/*/*/model.safetensors")
    times = [path.stat().st_mtime_ns for path in kept]
    assert run_command("compare", variants="nlr", format="json", **flags) == 0
    assert json.loads(capsys.readouterr().out) == report
    assert [path.stat().st_mtime_ns for path in kept] == times

    assert run_command("compare", variants="nlr=--pause_objective hbc", **flags) == 1
    assert "other flags" in capsys.readouterr().err
    ready = [f"{name}={tmp_path}/encoders/{name}/seed-1" for name in ("text-only", "nlr")]
    assert run_command("compare", "--encoders", *ready, **flags) == 0
    printed = capsys.readouterr()
    assert f"{ours['f1']:.2f}" in printed.out
    assert "--shuffle_pauses" in printed.err
