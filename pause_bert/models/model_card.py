"""A checkpoint's model card, filled from what its config recorded of the training runs."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from huggingface_hub import EvalResult, ModelCardData, RepoCard

from .encoding import optional_inputs
from .normalization import NORMALIZATIONS
from .tags import OUTSIDE, split_tag

GENERATED_MARK = "<!-- pause-bert rewrites this card at each publication. Delete this line to keep your edits. -->"
_OWN_METADATA = ("language", "base_model", "library_name", "pipeline_tag", "tags", "model-index")
_SCORES = {"f1": "F1", "precision": "Precision", "recall": "Recall", "eer": "EER", "ter": "TER", "uer": "UER"}
_TAGGER_SNIPPET = """```python
from transformers import pipeline

tagger = pipeline("spoken-ner", model={name!r}, trust_remote_code=True)
print(tagger("call me in paris on monday"))
print(tagger([{{"word": "in", "start": 0.0, "end": 0.2}}, {{"word": "paris", "start": 0.3, "end": 0.8}}]))
```"""
_ENCODER_SNIPPET = """```python
from transformers import AutoTokenizer, BertModel

tokenizer = AutoTokenizer.from_pretrained({name!r}, trust_remote_code=False)
encoder = BertModel.from_pretrained({name!r})
print(encoder(**tokenizer("call me in paris on monday", return_tensors="pt")).last_hidden_state.shape)
```"""
_COMMAND_SNIPPET = "```sh\npause-bert tag call.json --model {name}\n```"


def model_card(
    config: Mapping[str, Any], name: str, tags: Sequence[str] = (), metadata: Mapping[str, Any] | None = None
) -> str:
    """The text of README.md for the checkpoint that is called `name` and has this config.json.

    `metadata` is what the header holds besides what the config says, such as the licence.
    """
    architecture = (config.get("architectures") or [""])[0]
    is_tagger = not architecture.endswith(("PreTraining", "Model"))
    task = "token-classification" if is_tagger else "fill-mask"
    runs = config.get("training_runs") or []
    scores = runs[-1].get("scores", {}) if runs else {}
    base_model = next((run["base_model"] for run in reversed(runs) if run.get("base_model") not in (None, name)), None)
    header = ModelCardData(
        model_name=name.rsplit("/", 1)[-1],
        language=_language_code(config.get("language") or ""),
        base_model=base_model,
        library_name="transformers" if architecture else None,
        pipeline_tag=task,
        tags=["pause-bert", "speech-transcripts", *tags],
        eval_results=_results(task, runs[-1]["data"], scores) if scores else None,
    )
    for key, value in (metadata or {}).items():
        if key not in (*_OWN_METADATA, "model_name"):
            header[key] = value
    snippet = _ENCODER_SNIPPET if not is_tagger else _TAGGER_SNIPPET if architecture else _COMMAND_SNIPPET
    what = "Finds named entities, with their times, in" if is_tagger else "A BERT encoder pre-trained on"
    sections = [
        f"---\n{header.to_yaml()}\n---\n{GENERATED_MARK}",
        f"# {header.model_name}\n\n{what} speech transcripts. Made with pause-bert.",
        f"## Use\n\n{snippet.format(name=name)}",
        "## Model\n\n" + _table(["Setting", "Value"], _settings(config, base_model, is_tagger)),
    ]
    if runs:
        rows = [[run["stage"], run["data"], f"{run['rows']:,}", f"{run['words']:,}", run["steps"]] for run in runs]
        sections.append("## Training\n\n" + _table(["Stage", "Data", "Rows", "Words", "Steps"], rows))
    if scores:
        metrics = list(next(iter(scores.values())))
        rows = [[split, *(f"{values[metric]:.4f}" for metric in metrics)] for split, values in scores.items()]
        sections.append("## Scores\n\n" + _table(["Split", *(_SCORES.get(metric, metric) for metric in metrics)], rows))
    limits = "Expect it to do worse on subjects, languages and recognisers that it was not trained on."
    if is_tagger:
        limits += " Entities do not nest, and none crosses a change of speaker or a pause of 2 s or more."
    return "\n\n".join([*sections, f"## Limits\n\n{limits}\n"])


def is_edited(card: str) -> bool:
    """Whether a card is someone's own. One with no text is not: the Hub writes that when asked for a licence."""
    return GENERATED_MARK not in card and bool(RepoCard(card).text.strip())


def renamed(card: str, old: str, new: str) -> str:
    """The card, with snippets that load the checkpoint by its new name."""
    return re.sub(rf"(model=|from_pretrained\(){re.escape(repr(old))}", lambda found: found[1] + repr(new), card)


def _language_code(language: str) -> str | None:
    """The Hub refuses a card whose language is anything but a bare ISO 639 code, such as en-US or English."""
    code = re.split("[-_]", language.strip().lower())[0]
    return code if re.fullmatch("[a-z]{2,3}", code) else None


def _results(task: str, data: str, scores: Mapping[str, Mapping[str, float]]) -> list[EvalResult] | None:
    """The entries of `model-index`, where a dataset's type is an id and only its name is free text."""
    parts = (re.sub(r"[^\w.]+", "-", part, flags=re.ASCII).strip("-.") for part in data.split("/", 1))
    data_id = "/".join(filter(None, parts)) or "unknown"
    results = [
        EvalResult(task, data_id, data, metric, value, dataset_split=split)
        for split, values in scores.items()
        for metric, value in values.items()
        if math.isfinite(value)
    ]
    return results or None


def _settings(config: Mapping[str, Any], base_model: str | None, is_tagger: bool) -> list[list[object]]:
    rows: list[list[object]] = [
        ["Base model", base_model or "none on the Hub"],
        ["Language", config.get("language") or "not recorded"],
        ["Text", NORMALIZATIONS[config.get("text_normalization", "none")]],
    ]
    if "pause_objective" in config:
        rows.append(["Pause objective", f"{config['pause_objective']}, weight {config['pause_weight']}"])
        rows.append(["Pause bins", "{:g} ms and {:g} ms".format(*config["pause_bins_ms"])])
    if is_tagger:
        labels = config.get("labels") or config.get("id2label", {}).values()  # the feature CRF has a list
        types = sorted({split_tag(label)[1] for label in labels if label != OUTSIDE})
        rows += [["Labels", ", ".join(types)], ["Inputs", ", ".join(["words", *optional_inputs(config)])]]
    if is_tagger and "freeze_encoder" in config:
        rows.append(["Encoder", "frozen" if config["freeze_encoder"] else "fine-tuned"])
    return rows


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    def cell(value: object) -> str:  # labels and data names are the user's text
        return " ".join("".join(f"\\{x}" if x in "\\|<>[]`*" else x for x in str(value)).split())

    return "\n".join(f"| {' | '.join(map(cell, row))} |" for row in (header, ["---"] * len(header), *rows))
