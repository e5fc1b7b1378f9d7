"""CoNLL-U, with the `AlignBegin` and `AlignEnd` times of the spoken treebanks."""

import re
from collections.abc import Iterator
from io import StringIO
from pathlib import PurePosixPath
from typing import Any

from pause_bert.models.words import Word
from pause_bert.transcripts.draft import Draft, Malformed, end_utterance, located, number, pick


def matches(lines: list[str]) -> bool:
    row = next((line for line in lines if not line.startswith("#")), None)
    if row is None:
        return any(re.match(r"# ?(sent_id|global\.columns) ?=", line) for line in lines)
    return bool(re.match(r"\d[-.\d]*\t", row)) and row.count("\t") == 9


def read(text: str) -> Iterator[Draft]:
    import conllu

    documents: dict[tuple[str | None, str | None], list[Word]] = {}
    document = sound = None
    unparsed = dict.fromkeys(("feats", "head", "deps"), lambda line, index: None)  # syntax is of no use here
    count = 0
    try:
        for count, sentence in enumerate(conllu.parse_incr(StringIO(text), field_parsers=unparsed), 1):
            with located(f"sentence {count}"):
                words = end_utterance(list(_words(sentence)))
            document = sentence.metadata.get("newdoc id", document)
            sound = sentence.metadata.get("sound_url", sound)
            documents.setdefault((document, sound), []).extend(words)
    except conllu.exceptions.ParseException as error:
        raise Malformed(f"{error} Give 10 columns parted by tabs", f"sentence {count + 1}") from None
    for (document, sound), words in documents.items():
        sound_name = PurePosixPath(sound).stem if sound and len(documents) > 1 else None
        # Published treebanks have a few such slips, left by editing the words after they were aligned.
        slips = [index for index, word in enumerate(words) if word.end is not None and word.end < (word.start or 0)]
        for index in slips:
            words[index] = words[index]._replace(start=None, end=None)
        warning = f"{len(slips)} word(s) end before they start, and are read without times" if slips else None
        yield Draft(words, recording=document or sound_name, warning=warning)


def _words(sentence: Any) -> Iterator[Word]:
    if any("misc" not in token for token in sentence):
        raise Malformed("a line is cut short; give 10 columns parted by tabs")
    if any(token["id"] is None for token in sentence):
        raise Malformed("a word has no ID; number the words from 1")
    speaker = pick(sentence.metadata, "speaker_id", "speaker")
    parts = {token["id"]: token["misc"] or {} for token in sentence}
    covered, attached = 0, False
    for token in sentence:
        first, kind, last = token["id"] if isinstance(token["id"], tuple) else (token["id"], "-", token["id"])
        if kind == "." or last <= covered:  # an empty node, or part of a range such as "au" for "à le"
            continue
        covered, misc = last, token["misc"] or {}
        if token["upos"] != "PUNCT":
            start = number(misc.get("AlignBegin") or parts.get(first, {}).get("AlignBegin"), 1000)
            end = number(misc.get("AlignEnd") or parts.get(last, {}).get("AlignEnd"), 1000)
            yield Word(token["form"], start, end, speaker=speaker, attached=attached)
        attached = misc.get("SpaceAfter") == "No" and token["upos"] != "PUNCT"
