"""Text to IPA through the C interface of eSpeak NG (speak_lib.h), which the `espeakng-loader` wheel ships."""

import ctypes
import os
import re
import threading
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from pause_bert.errors import InputError, missing_extra

_VOICES = {"en": b"en-us", "de": b"de", "fr": b"fr"}
_NO_PLAYBACK, _DO_NOT_EXIT, _UTF8 = 2, 0x8000, 1
_LONGEST_PATH = 150  # it keeps the path of its data in 160 bytes
_IPA_WITH_UNDERSCORES = 2 | ord("_") << 8
_BORROWED = re.compile(r"\([a-z-]+\)")  # "(en)" marks a word that is read by another language's rules
# Where a voice departs from usual IPA: a doubled r in "during", and a vowel for the r of "durch" and the u of "nuit".
_QUIRKS = {
    "en": (re.compile("ɹ_ɹ"), "ɹ"),
    "de": (re.compile("ʊɐ"), "ʊ_ʁ"),
    "fr": (re.compile("y(?=_[ˈˌ]?[aeiɛɑœø])"), "ɥ"),
}


class _Library:
    """The library keeps its voice and its output in globals, so there is one of these and calls take turns."""

    def __init__(self) -> None:
        try:
            import espeakng_loader
        except ImportError:
            raise missing_extra("pronouncing words", "syllables") from None
        self._c = ctypes.CDLL(espeakng_loader.get_library_path())
        self._c.espeak_TextToPhonemes.restype = ctypes.c_char_p
        self._lock, self._language = threading.Lock(), ""
        data = Path(espeakng_loader.get_data_path())
        if len(os.fsencode(data)) > _LONGEST_PATH:
            self._folder = TemporaryDirectory()
            link = Path(self._folder.name, "espeak-ng-data")
            link.symlink_to(data, target_is_directory=True)
            data = link
        if self._c.espeak_Initialize(_NO_PLAYBACK, 0, os.fsencode(data), _DO_NOT_EXIT) <= 0:
            raise InputError(f"{data}: eSpeak NG cannot load its data; reinstall espeakng-loader")

    def read(self, text: str, language: str) -> str:
        with self._lock:
            if language != self._language:
                if self._c.espeak_SetVoiceByName(_VOICES[language]):
                    raise InputError(f"eSpeak NG has no voice for {language!r}; reinstall espeakng-loader")
                self._language = language
            encoded, clauses = text.encode(), []
            rest = ctypes.c_char_p(encoded)
            while rest.value is not None:  # each call reads one clause and moves the pointer past it
                clauses.append(self._c.espeak_TextToPhonemes(ctypes.byref(rest), _UTF8, _IPA_WITH_UNDERSCORES) or b"")
        return b" ".join(clauses).decode(errors="ignore")


_library = cache(_Library)


def to_ipa(text: str, language: str) -> str:
    """IPA with spaces between words and underscores between sounds."""
    ipa = _library().read(text, language)
    quirk, usual = _QUIRKS[language]
    return quirk.sub(usual, _BORROWED.sub("", ipa) if "(" in ipa else ipa)
