import csv
import json

import pytest

from pause_bert.models.entities import make_tagged
from pause_bert.transcripts import Transcript, read_transcript


@pytest.fixture(scope="session")
def samples(shared):
    """Each sample transcript by name: its path, and what it should hold."""
    with (shared / "formats/EXPECTED.tsv").open(encoding="utf-8") as file:
        rows = {row.pop("file"): row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)}
    return {name: (shared / "formats" / name, expected) for name, expected in rows.items()}


@pytest.fixture
def save(tmp_path):
    """Write bytes, text or JSON to a file and return its path."""

    def save(content, name="call"):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def words(save):
    """The words of a file with this content."""
    return lambda content, name="call": read_transcript(save(content, name)).words


@pytest.fixture
def tagged():
    """A tagger's result for words whose `tag` is the answer."""

    def tagged(words, recording="call"):
        tags = [word.tag or "O" for word in words]
        return make_tagged(Transcript(recording, words), tags, lambda span: 0.9, [0.0] * len(words))

    return tagged
