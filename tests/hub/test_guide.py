"""The commands of docs/own-recogniser.md, as they stand there, on synthetic requests."""

import json
import re
import shlex
from glob import glob
from pathlib import Path

from datasets_scripts.synthetic import requests

GUIDE = Path(__file__).resolve().parents[2] / "docs/own-recogniser.md"


def write_call(folder, name, seed, labelled):
    """A recogniser that hears "paris" as "pair is", and a reference that has it right."""
    ctm, conll = [], []
    for number, row in enumerate(requests(150, seed)):
        for word, tag, start, end in zip(row["words"], row["ner_tags"], row["starts"], row["ends"], strict=True):
            parts = ["pair", "is"] if word == "paris" else [word]
            length = (end - start) / len(parts)
            ctm += [
                f"{name} 1 {12 * number + start + at * length:.3f} {length:.3f} {x}\n" for at, x in enumerate(parts)
            ]
            conll.append(f"{word} {tag}\n")
    files = {folder / f"{name}.ctm": ctm} | ({Path("labels", f"{name}.conll"): conll} if labelled else {})
    for path, lines in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(lines))


def test_the_guide_goes_from_transcripts_to_a_published_model(local_hub, encoder_folder, run_command, monkeypatch):
    monkeypatch.chdir(local_hub.home)
    for seed, part in enumerate(["train", "train", "train", "train", "dev", "other"]):
        write_call(Path("calls", part), f"call{seed}", seed, part != "other")
    script = "".join(re.findall(r"```sh\n(.*?)```", GUIDE.read_text(), re.S)).replace("\\\n", "")
    *commands, last = map(shlex.split, re.sub(r"\$\{ENCODER:-.*?\}", str(encoder_folder), script).splitlines())
    for _, *words in commands:
        assert run_command(*(path for word in words for path in glob(word) or [word])) == 0, words  # noqa: PTH207
    local_hub.run("-m", "pause_bert", *last[1:])
    found = {(x["text"], x["type"]) for x in map(json.loads, Path("entities.jsonl").read_text().splitlines())}
    assert ("pair is", "CITY") in found
    assert local_hub.repos["team/tagger"].private
