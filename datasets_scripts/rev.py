"""What Earnings-21 and Earnings-22 share."""

import csv
from pathlib import Path

from datasets_scripts.sources import Repository
from pause_bert.transcripts import read_text


def repository(*patterns: str) -> Repository:
    """Some files of the repository that holds both corpora."""
    url = "https://github.com/revdotcom/speech-datasets"
    return Repository(url, "2f1a8f00bc2bd72e57a459c7ac8dae4041e3e078", patterns)


def nlp_table(path: Path) -> list[dict[str, str]]:
    """Every column of an NLP file, for the annotation that is no part of a transcript."""
    return list(csv.DictReader(read_text(path).split("\n"), delimiter="|", quoting=csv.QUOTE_NONE, restval=""))
