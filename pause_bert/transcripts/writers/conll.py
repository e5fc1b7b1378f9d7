"""CoNLL columns: every word with its BIO tag."""

from collections.abc import Iterable
from typing import TextIO

from pause_bert.models.entities import Tagged
from pause_bert.models.words import cut_utterances
from pause_bert.transcripts.writers.common import Options


def write_conll(results: Iterable[Tagged], file: TextIO, options: Options) -> None:
    """A word and its tag on each line, a blank line after each utterance, and `-DOCSTART-` between recordings."""
    for count, tagged in enumerate(results):
        if count:
            file.write("-DOCSTART-\tO\n\n")
        words, tags = tagged.transcript.words, tagged.tags
        for start, end in cut_utterances(words, tags=tags):
            file.writelines(f"{' '.join(words[at].text.split()) or '_'}\t{tags[at]}\n" for at in range(start, end))
            file.write("\n")
        file.flush()
