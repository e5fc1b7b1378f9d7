"""Real speech models on synthetic speech. That shows that the parts fit, and nothing about accuracy."""

import json

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

from pause_bert.audio import Transcriber
from pause_bert.audio.recognizers import join_tokens
from pause_bert.errors import InputError
from pause_bert.models.normalization import normalize

VOICE, RATE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx", 22050
WHISPER, CTC = "openai/whisper-tiny", "facebook/wav2vec2-base-960h"
SENTENCES = {26.5: "Good morning from Chicago.", 95.0: "We will meet in London."}  # the first spans a piece's limit


@pytest.fixture(scope="module")
def meeting(tmp_path_factory, write_audio):
    """Two sentences in two minutes of hiss, and the time at which each ends."""
    from piper_tts import PiperVoice, SynthesisConfig

    voice = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", VOICE + suffix) for suffix in ("", ".json")))
    samples, ends = np.random.default_rng(0).normal(0, 0.002, 120 * RATE), []
    for start, text in SENTENCES.items():
        (chunk,) = voice.synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0))
        speech = chunk.audio_float_array
        samples[int(start * RATE) :][: len(speech)] += speech / 2
        ends.append(start + len(speech) / RATE)
    return write_audio(tmp_path_factory.mktemp("audio") / "meeting.mp3", samples, RATE), ends


def check_words(transcript, ends):
    words = transcript.words
    assert [normalize(word.text) for word in words] == [normalize(w) for w in " ".join(SENTENCES.values()).split()]
    assert [words[0].start, words[4].start] == pytest.approx(list(SENTENCES), abs=0.3)
    assert [words[3].end, words[-1].end] == pytest.approx(ends, abs=0.4)


def test_long_audio_gives_each_word_once_with_its_time_and_syllables(meeting):
    path, ends = meeting
    done = []
    transcript = Transcriber(WHISPER, CTC, language="en-US").transcribe(path, done.append)
    check_words(transcript, ends)
    assert transcript.recording == "meeting"
    assert sum(done) == pytest.approx(120, abs=0.1)
    assert all(word.pause_ms is None for word in transcript.words)
    assert transcript.words[3].ends_utterance
    assert transcript.words[-1].syllables[-2:] == ("lʌn", "dən")


def test_ctc_model_reports_pauses(meeting):
    path, ends = meeting
    transcript = Transcriber(CTC).transcribe(path)
    check_words(transcript, ends)
    assert transcript.words[3].pause_ms == pytest.approx((95 - ends[0]) * 1000, abs=500)


def test_transducer_tokens_join_into_words():
    tokens = [("Go", 0, 1), ("od", 1, 2), (",", 2, 3), (" ", 3, 4), ("1", 4, 5), ("2", 5, 6), (" .", 6, 7)]
    assert [word[:3] for word in join_tokens(tokens)] == [("Good,", 0, 2), ("12", 3, 6)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"speech_model": "google/bert_uncased_L-2_H-128_A-2"}, "is a 'bert' model; choose a Parakeet"),
        ({"subword_model": WHISPER}, "is a 'whisper' model; choose a CTC"),
        ({"speech_model": WHISPER, "language": "xx"}, "does not know the language"),
    ],
)
def test_unsuitable_model_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Transcriber(**arguments)


def test_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a checkpoint folder"):
        Transcriber(str(tmp_path))


def test_the_command_tags_a_recording(meeting, run_command, capsys):
    flags = "--speech-model", WHISPER, "--language", "en", "--format", "jsonl"
    assert run_command("tag", meeting[0].parent, *flags) == 0
    entities = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(e["type"], normalize(e["text"])) for e in entities] == [("LOC", "chicago"), ("LOC", "london")]
    assert [entity["end"] for entity in entities] == pytest.approx(meeting[1], abs=0.4)
