"""Speech models that time their words: Parakeet transducers, Whisper and CTC models."""

import re
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForTDT, AutoProcessor, pipeline
from transformers.models.auto.modeling_auto import MODEL_FOR_CTC_MAPPING_NAMES
from transformers.models.whisper.tokenization_whisper import TO_LANGUAGE_CODE

from pause_bert.audio.pieces import SAMPLE_RATE
from pause_bert.errors import InputError
from pause_bert.models.checkpoint import safe_options
from pause_bert.models.normalization import normalize
from pause_bert.models.words import Word
from pause_bert.tagging.loading import explaining_failure, read_config

Device = str | int | torch.device | None


class Recognizer(ABC):
    """A loaded speech model."""

    reports_pauses = False  # whether the gap between two of its words is the silence between them
    writes_phones = False

    @abstractmethod
    def recognize(self, samples: np.ndarray) -> list[Word]:
        """The words in one piece of audio, timed from its start."""


class Transducer(Recognizer):
    """Parakeet TDT, which predicts a duration with each token. The stock pipeline drops the durations."""

    def __init__(self, name: str, device: Device) -> None:
        if device is None:
            device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        self.processor = AutoProcessor.from_pretrained(name, trust_remote_code=False)
        self.model = AutoModelForTDT.from_pretrained(name, trust_remote_code=False, **_safe_options(name)).to(device)

    def recognize(self, samples: np.ndarray) -> list[Word]:
        inputs = self.processor(samples, sampling_rate=SAMPLE_RATE).to(self.model.device, dtype=self.model.dtype)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*default `max_length`")  # the model sets it from the audio's length
            output = self.model.generate(**inputs, return_dict_in_generate=True)
        _, (tokens,) = self.processor.decode(output.sequences, durations=output.durations, skip_special_tokens=True)
        return join_tokens((token["token"], token["start"], token["end"]) for token in tokens)


class Whisper(Recognizer):
    """Whisper stretches its words over the silence around them, so it tells nothing about pauses."""

    def __init__(self, name: str, device: Device, language: str | None) -> None:
        self.pipeline = _pipeline(name, device)
        config = self.pipeline.model.generation_config
        if not getattr(config, "alignment_heads", None):
            raise InputError(f"{name}: has no alignment heads, so it cannot time words; choose another Whisper model")
        self.options: dict[str, Any] = {"num_beams": 1}
        if getattr(config, "is_multilingual", False):
            language = language and re.split("[-_]", language.lower())[0]
            language = TO_LANGUAGE_CODE.get(language, language)
            if language and f"<|{language}|>" not in config.lang_to_id:
                raise InputError(f"{name}: does not know the language '{language}'; give a code such as en, de or fr")
            self.options |= {"task": "transcribe", "language": language}

    def recognize(self, samples: np.ndarray) -> list[Word]:
        chunks = self.pipeline(samples, return_timestamps="word", generate_kwargs=dict(self.options))["chunks"]
        return join_tokens((chunk["text"], *chunk["timestamp"]) for chunk in chunks)


class Ctc(Recognizer):
    """A model that labels each frame with a letter or a phone, and so can write what no dictionary holds."""

    reports_pauses = True

    def __init__(self, name: str, device: Device) -> None:
        self.pipeline = _pipeline(name, device)
        kind = type(self.pipeline.tokenizer).__name__
        if not kind.startswith("Wav2Vec2"):  # no other tokenizer keeps the frame of each label
            raise InputError(f"{name}: does not time its output; choose a Wav2Vec2, HuBERT, WavLM or MMS model")
        self.writes_phones = "Phoneme" in kind

    def recognize(self, samples: np.ndarray) -> list[Word]:
        chunks = self.pipeline(samples, return_timestamps="char" if self.writes_phones else "word")["chunks"]
        return [Word(chunk["text"], *chunk["timestamp"]) for chunk in chunks if chunk["text"].strip()]


def load_recognizer(name: str, device: Device = None, language: str | None = None, ctc: bool = False) -> Recognizer:
    """Load a speech model from the Hub or a folder. With `ctc`, any other kind is refused."""
    kind = read_config(name).get("model_type")
    with explaining_failure(name):
        if kind in MODEL_FOR_CTC_MAPPING_NAMES:
            return Ctc(name, device)
        if kind == "whisper" and not ctc:
            return Whisper(name, device, language)
        if kind == "parakeet_tdt" and not ctc:
            return Transducer(name, device)
    wanted = "a CTC model such as Wav2Vec2" if ctc else "a Parakeet TDT, Whisper or CTC model, which time their words"
    raise InputError(f"{name}: is a '{kind}' model; choose {wanted}")


def join_tokens(tokens: Iterable[tuple[str, float, float]]) -> list[Word]:
    """Words from timed tokens, of which those that open a word start with a space. Bare marks are no words."""
    words: list[Word] = []
    for text, start, end in tokens:
        if not words or text[:1].isspace():
            words.append(Word(text.strip(), start, end))
        else:
            last = words[-1]
            words[-1] = last._replace(text=last.text + text.strip(), end=end if normalize(text) else last.end)
    return [word for word in words if normalize(word.text)]


def _pipeline(name: str, device: Device) -> Any:
    return pipeline(
        "automatic-speech-recognition",
        name,
        device=device,
        trust_remote_code=False,
        model_kwargs=_safe_options(name),
    )


def _safe_options(name: str) -> dict[str, bool]:
    return safe_options(name, read_config(name))
