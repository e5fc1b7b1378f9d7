"""Parts of speech from the Hanover Tagger, which has models for English and German."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from pause_bert.errors import missing_extra

_MODELS = {"en": "morphmodel_en.pgz", "de": "morphmodel_ger.pgz"}
_LONGEST_WORD = 30  # it tries every way to cut an unknown word into morphemes; the ending decides the tag


def parts_of_speech(words: Sequence[str], language: str, cased: bool) -> list[str]:
    """One tag for each word of an utterance. In a language with no model, every tag is empty."""
    if language not in _MODELS:
        return [""] * len(words)
    short = [word if len(word) <= _LONGEST_WORD else word[0] + word[1 - _LONGEST_WORD :] for word in words]
    tags: list[str] = _tagger(language).tag_sent([word or "." for word in short], taglevel=0, casesensitive=cased)
    return tags


@cache
def _tagger(language: str) -> Any:
    try:
        from HanTa.HanoverTagger import HanoverTagger
    except ImportError:
        raise missing_extra("the feature CRF", "syllables") from None
    # Given a bare name, it would unpickle a file of that name in the working directory before its own.
    return HanoverTagger(str(files("HanTa") / _MODELS[language]))
