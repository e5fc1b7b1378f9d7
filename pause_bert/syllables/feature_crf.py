"""A linear-chain CRF over spelling, part of speech and syllables (Paaß, Pilz and Schwenninger, 2009), on CRFsuite.

A saved model is a folder with `config.json` and `model.crfsuite`.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from pause_bert.corpus import Row, row_words
from pause_bert.errors import InputError, missing_extra
from pause_bert.files import new_file
from pause_bert.models.entities import Tagged, make_tagged
from pause_bert.models.normalization import NORMALIZATIONS, normalize
from pause_bert.models.tags import OUTSIDE, Span, find_spans, spans_to_tags, to_bio
from pause_bert.models.words import Transcript, Word, cut_utterances, split_to_fit
from pause_bert.syllables.features import syllable_features, word_features
from pause_bert.syllables.phones import language_code
from pause_bert.syllables.pronunciation import word_syllables

MODEL_TYPE, FORMAT_VERSION = "pause-bert-feature-crf", 1
CONFIG_FILE, WEIGHTS_FILE = "config.json", "model.crfsuite"
_PIECE_WORDS = 500  # bounds the memory that an utterance with no long pause takes


@dataclass(frozen=True)
class FeatureSettings:
    """How words become features. Saved with the model, so that tagging does as training did."""

    language: str = "en"
    use_syllables: bool = False
    text_normalization: str = "spoken"

    def __post_init__(self) -> None:
        if self.text_normalization not in NORMALIZATIONS:
            choices = ", ".join(NORMALIZATIONS)
            raise InputError(f"unknown text normalization {self.text_normalization!r}; use one of {choices}")
        if self.use_syllables:
            language_code(self.language)

    def extract(self, words: Sequence[Word]) -> tuple[list[int], list[list[str]]]:
        """The indices of the words that normalisation leaves something of, and their features."""
        texts = [normalize(word.text, self.text_normalization) for word in words]
        read = [index for index, text in enumerate(texts) if text]
        features = word_features([texts[index] for index in read], self.language, self.text_normalization != "spoken")
        if self.use_syllables:
            sounds = syllable_features(word_syllables([words[index] for index in read], self.language))
            features = [written + heard for written, heard in zip(features, sounds, strict=True)]
        return read, features


class FeatureCrfTagger:
    """Tags transcripts with a CRFsuite model. Make one with `train` or `load`."""

    def __init__(self, weights: bytes, labels: Sequence[str], settings: FeatureSettings) -> None:
        self.settings, self.labels = settings, list(labels)
        self.language: str | None = settings.language
        self.uses_syllables = settings.use_syllables
        self._weights = weights  # CRFsuite reads them in place
        self._crf = _crfsuite().Tagger()
        self._crf.open_inmemory(weights)
        # CRFsuite knows a label by its index, since it takes only ASCII names.
        self._label_of = {str(index): label for index, label in enumerate(labels)}
        self._outside = str(self.labels.index(OUTSIDE)) if OUTSIDE in labels else None

    @classmethod
    def train(
        cls,
        rows: Iterable[Row],
        settings: FeatureSettings,
        *,
        prior_variance: float = 10.0,
        max_iterations: int = 100,
        progress: Callable[[int], object] | None = None,
    ) -> Self:
        """Fit labelled rows by L-BFGS, with a Gaussian prior on the weights. `progress` is told of each iteration."""

        class Trainer(_crfsuite().Trainer):  # type: ignore[misc]
            def message(self, line: str) -> None:
                if progress and line.startswith("***** Iteration"):
                    progress(1)

        penalty = 1 / (2 * prior_variance)
        parameters = {"c1": 0, "c2": penalty, "max_iterations": max_iterations, "feature.possible_transitions": True}
        trainer, labels = Trainer("lbfgs", parameters), dict[str, str]()
        for row in rows:
            if row["ner_tags"] is None:
                continue
            read, features = settings.extract(row_words(row))
            if read:
                tags = _tags_of_read_words(row["ner_tags"], read)
                trainer.append(features, [labels.setdefault(tag, str(len(labels))) for tag in tags])
        if not labels.keys() - {OUTSIDE}:
            raise InputError("the training rows hold no entity; give them 'ner_tags' with B-TYPE and I-TYPE labels")
        with TemporaryDirectory() as folder:
            path = Path(folder, WEIGHTS_FILE)
            trainer.train(str(path))
            return cls(path.read_bytes(), list(labels), settings)

    def save(self, folder: str | Path, *, overwrite: bool = False, training_runs: Sequence[dict] = ()) -> None:
        """Write the two files of a model into `folder`. A model card is made from `training_runs`."""
        config = {"model_type": MODEL_TYPE, "format_version": FORMAT_VERSION, **asdict(self.settings)}
        config |= {"labels": self.labels, "weights_sha256": hashlib.sha256(self._weights).hexdigest()}
        config["training_runs"] = list(training_runs)
        with (
            new_file(Path(folder, CONFIG_FILE), overwrite=overwrite) as config_file,
            new_file(Path(folder, WEIGHTS_FILE), overwrite=overwrite) as weights_file,
        ):
            config_file.write_text(json.dumps(config, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
            weights_file.write_bytes(self._weights)

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        """Read a saved model."""
        config, path = _read_config(Path(folder, CONFIG_FILE)), Path(folder, WEIGHTS_FILE)
        if not path.is_file():
            raise InputError(f"{path}: is missing; copy the whole model folder, or train again")
        weights = path.read_bytes()
        # CRFsuite trusts the offsets in its file, so a damaged one would crash the process.
        if hashlib.sha256(weights).hexdigest() != config["weights_sha256"]:
            raise InputError(f"{path}: is damaged, or belongs to another {CONFIG_FILE}; copy it again, or train again")
        try:
            settings = FeatureSettings(config["language"], config["use_syllables"], config["text_normalization"])
        except InputError as error:
            raise InputError(f"{Path(folder, CONFIG_FILE)}: {error}") from None
        tagger = cls(weights, config["labels"], settings)
        if set(tagger._crf.labels()) != tagger._label_of.keys():
            raise InputError(f"{Path(folder, CONFIG_FILE)}: 'labels' does not fit {WEIGHTS_FILE}; restore the file")
        return tagger

    def tag(self, transcript: Transcript, progress: Callable[[int], object] | None = None) -> Tagged:
        """Tag every word. An entity's score is the probability of its least certain tag."""
        words = transcript.words
        spans, certainty, in_entity = list[Span](), [1.0] * len(words), [0.0] * len(words)
        for first, last in _pieces(words):
            read, features = self.settings.extract(words[first:last])
            path = self._crf.tag(features) if read else []
            for position, (index, label) in enumerate(zip(read, path, strict=True)):
                outside = self._crf.marginal(self._outside, position) if self._outside else 0.0
                in_entity[first + index] = max(0.0, 1 - outside)
                if label != self._outside:
                    certainty[first + index] = self._crf.marginal(label, position)
            for kind, start, end in find_spans(to_bio(self._label_of[label] for label in path)):
                spans.append(Span(kind, first + read[start], first + read[end - 1] + 1))
            if progress:
                progress(last - first)
        tags = spans_to_tags(spans, len(words))
        return make_tagged(transcript, tags, lambda span: min(certainty[span.start : span.end]), in_entity)


def _pieces(words: Sequence[Word]) -> Iterable[tuple[int, int]]:
    for first, last in cut_utterances(words):
        pauses = [word.pause_ms for word in words[first:last]]
        for start, end in split_to_fit([1] * len(pauses), _PIECE_WORDS, pauses):
            yield first + start, first + end


def _tags_of_read_words(tags: Sequence[str], read: Sequence[int]) -> list[str]:
    """The tags without those of punctuation. An entity that opens with a mark opens at its first word."""
    kept, opens = [], False
    reading = set(read)
    for index, tag in enumerate(tags):
        opens = tag.startswith("B-") or (opens and tag != OUTSIDE)
        if index in reading:
            kept.append("B" + tag[1:] if opens else tag)
            opens = False
    return kept


def _read_config(path: Path) -> dict[str, Any]:
    try:
        config = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read ({error}); name a folder made by `pause-bert train`") from None
    if not isinstance(config, dict) or config.get("model_type") != MODEL_TYPE:
        raise InputError(f"{path}: is not a feature CRF; make one with `pause-bert train --tagger feature-crf`")
    if isinstance(version := config.get("format_version"), int) and version > FORMAT_VERSION:
        raise InputError(f"{path}: has format {version}, and this release reads {FORMAT_VERSION}; upgrade pause-bert")
    kinds = {"format_version": int, "language": str, "use_syllables": bool, "text_normalization": str}
    for key, kind in (kinds | {"labels": list, "weights_sha256": str}).items():
        value = config.get(key)
        if not isinstance(value, kind) or (isinstance(value, list) and not all(isinstance(x, str) for x in value)):
            raise InputError(f"{path}: '{key}' is missing or damaged; restore the file, or train again")
    return config


def _crfsuite() -> Any:
    try:
        import pycrfsuite
    except ImportError:
        raise missing_extra("the feature CRF", "syllables") from None
    return pycrfsuite
