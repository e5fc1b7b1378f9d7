"""Output appears whole or not at all."""

import resource
import subprocess
import sys

import pytest

from pause_bert.errors import InputError
from pause_bert.files import new_file, new_folder


@pytest.fixture
def earlier(tmp_path):
    (path := tmp_path / "out.jsonl").write_text("earlier")
    return path


def test_an_interrupt_leaves_the_earlier_file_and_nothing_else(earlier, tmp_path):
    with pytest.raises(KeyboardInterrupt), new_file(earlier, overwrite=True) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    with pytest.raises(KeyboardInterrupt), new_folder(tmp_path / "model") as scratch:
        (scratch / "weights").write_text("half")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), earlier.read_text()) == ([earlier], "earlier")


@pytest.mark.parametrize("name", ["out.jsonl", "out.parquet"])
def test_a_full_disk_is_named_and_leaves_the_earlier_file(tmp_path, name):
    (source := tmp_path / "call.txt").write_text(" ".join(map(str, range(5000))))
    (output := tmp_path / name).write_text("earlier")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "pause_bert", "convert", source, "--output", output, "--overwrite"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert f"{output}: not written (File too large)" in done.stderr
    assert (sorted(tmp_path.iterdir()), output.read_text()) == ([source, output], "earlier")


def test_a_private_file_stays_private_when_it_is_replaced(earlier):
    earlier.chmod(0o600)
    with new_file(earlier, overwrite=True) as scratch:
        scratch.write_text("later")
    assert (earlier.read_text(), earlier.stat().st_mode & 0o777) == ("later", 0o600)


def test_an_input_is_not_replaced_under_another_name(earlier, tmp_path, monkeypatch):
    (link := tmp_path / "link").symlink_to(earlier)
    with earlier.open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        for source in (link, "-"):
            with pytest.raises(InputError, match="also an input"), new_file(earlier, overwrite=True, inputs=[source]):
                pass


def test_a_folder_that_cannot_be_made_is_reported_by_the_outputs_name(earlier):
    with pytest.raises(InputError, match=r"rows\.jsonl: cannot write in its folder"), new_file(earlier / "rows.jsonl"):
        pass
