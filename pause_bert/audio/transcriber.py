"""From a recording to a transcript, with a second stream of sounds if asked."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from pause_bert.errors import missing_extra
from pause_bert.models.words import LONG_PAUSE_MS, Transcript, Word, measure_pauses

if TYPE_CHECKING:
    from pause_bert.audio.pieces import Piece
    from pause_bert.audio.recognizers import Device, Recognizer

DEFAULT_SPEECH_MODEL = "nvidia/parakeet-tdt-0.6b-v3"
Progress = Callable[[float], object]


class Transcriber:
    """Loads speech models once, for any number of recordings.

    `subword_model` is a CTC model whose letters or phones become the words' syllables. `language` is a code such as
    "de". Without it the speech model detects the language, and syllables are English.
    """

    def __init__(
        self,
        speech_model: str = DEFAULT_SPEECH_MODEL,
        subword_model: str | None = None,
        device: Device = None,
        language: str | None = None,
    ) -> None:
        if not find_spec("av"):
            raise missing_extra("transcribing audio", "audio")
        if subword_model:
            from pause_bert.syllables.pronunciation import pronounce

            pronounce(["word"], language or "en")  # an unknown language or a missing extra shows before any download
        from pause_bert.audio.recognizers import load_recognizer

        self.language = language
        self._subwords = load_recognizer(subword_model, device, ctc=True) if subword_model else None
        self._words = load_recognizer(speech_model, device, language)

    def transcribe(self, path: str | Path, progress: Progress | None = None) -> Transcript:
        """The timed words of a recording. With a sub-word model, their `syllables` are those that it heard.

        `progress` is called with the seconds of audio done since its last call.
        """
        transcript, stream = self.transcribe_streams(path, progress)
        if self._subwords is None or stream is None:
            return transcript
        from pause_bert.syllables.add import add_syllables

        return add_syllables(
            transcript, self.language or "en", stream, "ipa" if self._subwords.writes_phones else "words"
        )

    def transcribe_streams(
        self, path: str | Path, progress: Progress | None = None
    ) -> tuple[Transcript, Transcript | None]:
        """The speech model's words and, if there is one, the sub-word model's, each as it wrote them."""
        path = Path(path)
        words: list[Word] = []
        sounds: list[Word] = []
        for piece in _spoken_pieces(path, progress):
            words += _recognize(self._words, piece)
            sounds += _recognize(self._subwords, piece) if self._subwords else []
        words = measure_pauses(words)
        if not self._words.reports_pauses:  # its gaps are too rough to be pauses, but a long one parts utterances
            words = [w._replace(pause_ms=None, ends_utterance=(w.pause_ms or 0) >= LONG_PAUSE_MS) for w in words]
        stream = Transcript(path.stem, sounds, self.language) if self._subwords else None
        return Transcript(path.stem, words, self.language), stream


def _spoken_pieces(path: Path, progress: Progress | None) -> Iterator[Piece]:
    from pause_bert.audio.decoding import decode
    from pause_bert.audio.pieces import cut_pieces, trim_silence

    for piece in cut_pieces(decode(path)):
        if spoken := trim_silence(piece):
            yield spoken
        if progress:
            progress(piece.end - piece.start)


def _recognize(recognizer: Recognizer, piece: Piece) -> list[Word]:
    from pause_bert.audio.pieces import place_words

    return place_words(recognizer.recognize(piece.samples), piece)
