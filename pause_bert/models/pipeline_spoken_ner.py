"""`pipeline("spoken-ner")`: words, with or without times, in; entities out."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from transformers import Pipeline

from .entities import Tagged
from .inputs import as_transcript
from .networks import torch_tagger
from .word_tagger import WordTagger
from .words import Transcript


class SpokenNerPipeline(Pipeline):
    """Find timed entities with one of our taggers or any token-classification model.

    An input is a string, a list of words (strings, or dicts with `word`, `start` and `end`), a corpus row or a
    `Transcript`, of any length. The result is a list of entities as dicts. A list or an iterator of inputs gives a
    result for each; a list of strings is one input unless some string has a space in it.
    """

    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False

    @cached_property
    def tagger(self) -> WordTagger:
        """The tagger that does the work, for callers who also want each word's tag."""
        architectures = self.model.config.architectures or ["ForTokenClassification"]
        if "O" not in self.model.config.id2label.values() and not architectures[0].endswith("ForTokenClassification"):
            raise ValueError(f"{self.model.name_or_path} is an encoder with no trained tagger; run `pause-bert train`")
        return torch_tagger(self.model.eval(), self.tokenizer)

    def __call__(self, inputs: Any, **options: Any) -> Any:
        self._sanitize_parameters(**options)
        if isinstance(inputs, Iterator):
            return map(self, inputs)
        if _is_batch(inputs):
            return [self(item) for item in inputs]
        return self.postprocess(self._forward(self.preprocess(inputs)))

    def _sanitize_parameters(self, **options: Any) -> tuple[dict, dict, dict]:
        # Windows are batched by length, whatever batch_size says.
        if unknown := options.keys() - {"batch_size", "num_workers", "dtype", "local_files_only"}:
            raise TypeError(f"spoken-ner takes no option {', '.join(sorted(unknown))}")
        return {}, {}, {}

    def preprocess(self, inputs: Any) -> Transcript:
        return as_transcript(inputs)

    def _forward(self, transcript: Transcript) -> Tagged:
        return self.tagger.tag(transcript)

    def postprocess(self, tagged: Tagged) -> list[dict[str, Any]]:
        return [{k: v for k, v in entity._asdict().items() if k != "match"} for entity in tagged.entities]


def _is_batch(inputs: Any) -> bool:
    if hasattr(inputs, "column_names"):  # a dataset of corpus rows
        return True
    if not isinstance(inputs, list | tuple) or not inputs:
        return False
    first = inputs[0]
    if isinstance(first, str):
        return any(isinstance(text, str) and len(text.split()) > 1 for text in inputs)
    if isinstance(first, Mapping):
        return "words" in first or "tokens" in first
    return not hasattr(first, "_asdict")
