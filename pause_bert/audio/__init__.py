"""Audio in: from a recording to timed words. Importing this package loads neither torch nor the `audio` extra."""

from pathlib import Path

from pause_bert.audio.transcriber import DEFAULT_SPEECH_MODEL, Transcriber

__all__ = ["DEFAULT_SPEECH_MODEL", "Transcriber", "is_audio"]

_SOUND = ".aac .aif .aiff .amr .au .caf .flac .m4a .m4b .mka .mp2 .mp3 .oga .ogg .opus .sph .wav .wma"
_VIDEO = ".3gp .avi .m4v .mkv .mov .mp4 .mpeg .mpg .webm .wmv"
SUFFIXES = frozenset(f"{_SOUND} {_VIDEO}".split())


def is_audio(path: str | Path) -> bool:
    """Whether a file is named as a sound or video recording."""
    return Path(path).suffix.lower() in SUFFIXES
