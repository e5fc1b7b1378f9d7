"""Labelled reference transcripts, from which a recogniser's output takes its labels."""

from collections import defaultdict
from collections.abc import Iterable

from pause_bert.errors import InputError
from pause_bert.models.words import Transcript, Word
from pause_bert.scoring.projection import project_labels
from pause_bert.transcripts import read_transcripts


class References:
    """The recordings in some files of labelled rows or CoNLL tags, by name."""

    def __init__(self, files: Iterable[str]) -> None:
        self._words: dict[str, list[Word]] = defaultdict(list)
        found_in: dict[str, str] = {}
        for file in files:
            for reference in read_transcripts(file):
                name = reference.recording
                if found_in.setdefault(name, file) != file:
                    raise InputError(f"{file}: {found_in[name]} also holds the recording {name!r}; give each once")
                if any(word.tag is None for word in reference.words):
                    raise InputError(f"{file}: has words without entity labels; give labelled rows or CoNLL tags")
                self._words[name] += reference.words

    def label(self, heard: Transcript, file: str) -> Transcript:
        """The transcript, which came from `file`, with the labels of the reference that has its name."""
        if heard.recording not in self._words:
            raise InputError(f"{file}: no reference is named {heard.recording!r}; give both the same recording name")
        return project_labels(Transcript(heard.recording, self._words[heard.recording]), heard)
