import subprocess
import sys

import numpy as np
import pytest

from pause_bert.audio import is_audio
from pause_bert.audio.decoding import decode
from pause_bert.audio.pieces import SAMPLE_RATE
from pause_bert.errors import InputError


def beep_after_a_second(rate):
    time = np.arange(int(2.5 * rate)) / rate
    return 0.5 * np.sin(2 * np.pi * 440 * time) * (time >= 1)


@pytest.mark.parametrize(
    ("name", "rate", "layout"),
    [
        ("phone call.WAV", 8000, "mono"),
        ("a.mp3", 44100, "mono"),
        ("10:30 é.flac", 22050, "stereo"),
        ("a.m4a", 44100, "mono"),
        ("a.opus", 48000, "stereo"),
    ],
)
def test_formats_keep_their_timing(tmp_path, write_audio, name, rate, layout):
    path = write_audio(tmp_path / name, beep_after_a_second(rate), rate, layout)
    samples = np.concatenate(list(decode(path)))
    assert is_audio(path)
    assert len(samples) / SAMPLE_RATE == pytest.approx(2.5, abs=0.05)
    assert np.argmax(np.abs(samples) > 0.2) / SAMPLE_RATE == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("content", [b"", b"not sound\n" * 50, None])
def test_unreadable_file_is_named(tmp_path, content):
    path = tmp_path / "a.mp3"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=r"a\.mp3: (cannot be decoded|no such file)"):
        list(decode(path))


def test_recordings_joined_byte_for_byte_are_read_to_the_end(tmp_path, write_audio):
    parts = [write_audio(tmp_path / f"{rate}.mp3", beep_after_a_second(rate), rate) for rate in (44100, 22050)]
    (path := tmp_path / "joined.mp3").write_bytes(b"".join(part.read_bytes() for part in parts))
    with pytest.warns(UserWarning, match="damaged"):
        assert sum(map(len, decode(path))) / SAMPLE_RATE == pytest.approx(5, abs=0.3)


def test_without_the_extra_the_message_names_it_and_nothing_heavy_loads():
    script = """
import sys
sys.modules["av"] = None
from pause_bert.audio import Transcriber, is_audio
assert is_audio("a.mp3") and not is_audio("a.json")
try:
    Transcriber()
except ValueError as error:
    print(error, {"torch", "numpy"} & set(sys.modules))
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "pip install '.[audio]'" in output
    assert output.endswith("set()\n")
