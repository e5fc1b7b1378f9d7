"""Named entities, with their times, in speech transcripts.

Importing this package registers its models and the `spoken-ner` pipeline with transformers. It loads neither torch nor
transformers itself: registration waits until the program imports transformers.
"""

import sys
from importlib import import_module
from typing import Any

from wrapt import register_post_import_hook

_EXPORTS = {
    "PauseBertConfig": "registration",
    "PauseBertModel": "registration",
    "PauseBertForPreTraining": "registration",
    "BertLstmCrfForTokenClassification": "registration",
    "SpokenNerPipeline": "registration",
    "CRF": "models.crf",
    "Entity": "models.entities",
    "Transcript": "models.words",
    "Word": "models.words",
    "InputError": "errors",
    "read_rows": "corpus",
    "read_transcript": "transcripts",
    "read_transcripts": "transcripts",
    "load_tagger": "tagging",
    "encode_corpus": "training.examples",
    "PreTrainingCollator": "training.collators",
    "TaggingCollator": "training.collators",
}
__all__ = list(_EXPORTS)
_MODULES_ON_TRANSFORMERS = ("configuration_pause_bert", "modeling_pause_bert", "pipeline_spoken_ner", "checkpoint")


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_EXPORTS[name]}"), name)


def _register(_: object) -> None:
    # If one of our model files is what imports transformers, it is only half loaded, and cannot be registered yet.
    if not any(f"{__name__}.models.{module}" in sys.modules for module in _MODULES_ON_TRANSFORMERS):
        import_module(f"{__name__}.registration")


register_post_import_hook(_register, "transformers")
