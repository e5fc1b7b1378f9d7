"""From a model's name to a `Tagger`, importing only what that kind of model needs."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pause_bert.errors import InputError
from pause_bert.models.entities import Tagger
from pause_bert.models.formats import DEFAULT_MODEL, check_format_version

_FEATURE_CRF = "pause-bert-feature-crf"


def load_tagger(
    model: str | Path | None = None,
    *,
    revision: str | None = None,
    trust_remote_code: bool = False,
    device: str | None = None,
) -> Tagger:
    """Load one of our taggers or a stock token-classification checkpoint, from a folder or the Hub."""
    name = DEFAULT_MODEL if model is None else str(model)
    config = read_config(name, revision)
    with explaining_failure(name):
        if config.get("model_type") == _FEATURE_CRF:
            from pause_bert.syllables.feature_crf import FeatureCrfTagger

            return FeatureCrfTagger.load(_folder(name, revision, "*.crfsuite"))
        if not any(kind.endswith("ForTokenClassification") for kind in config.get("architectures") or ()):
            raise InputError(f"{name}: is not a trained tagger; train one on it with `pause-bert train`")
        return _torch_tagger(name, revision, trust_remote_code, device)


def read_config(name: str, revision: str | None = None) -> dict[str, Any]:
    """A checkpoint's config.json. This is quick, so a wrong name is reported before torch is imported."""
    path = Path(name)
    if path.exists() or name.startswith((".", "/", "~")) or len(path.parts) > 2:
        if not (path / "config.json").is_file():
            raise InputError(f"{name}: is not a checkpoint folder, as it has no config.json; check the path")
        if revision is not None:
            raise InputError(f"{name}: is a local folder, which has no revisions; leave out the revision")
    with explaining_failure(name):
        config = json.loads((path / "config.json" if path.exists() else _download_config(name, revision)).read_bytes())
        if not isinstance(config, dict):
            raise ValueError("config.json is not an object")
        if str(config.get("model_type")).startswith("pause-bert"):
            check_format_version(config.get("format_version", 1))
    return config


@contextmanager
def explaining_failure(name: str) -> Iterator[None]:
    """Turn whatever loading a checkpoint raises into one line that names it."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # safetensors and tokenizers raise plain Exception
        raise InputError(f"{name}: cannot load this model: {str(error).strip().splitlines()[0]}") from error


def quiet_transformers() -> None:
    """Leave standard error to our own messages. Our models check the loaded weights themselves."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()


def _download_config(name: str, revision: str | None) -> Path:
    from huggingface_hub import errors, hf_hub_download

    try:
        return Path(hf_hub_download(name, "config.json", revision=revision))
    except errors.RevisionNotFoundError:
        raise InputError(f"{name}: has no revision {revision!r}; choose one of its tags or branches") from None
    except errors.LocalEntryNotFoundError:
        problem = "is not a folder here, and the Hub did not serve it; check the name and the connection"
    except (errors.HfHubHTTPError, errors.HFValidationError):
        problem = "is neither a folder here nor a model on the Hub; check the name, or run `hf auth login` if private"
    raise InputError(f"{name}: {problem}")


def _folder(name: str, revision: str | None, *patterns: str) -> Path:
    if Path(name).exists():
        return Path(name)
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(name, revision=revision, allow_patterns=["*.json", *patterns]))


def _torch_tagger(name: str, revision: str | None, trust_remote_code: bool, device: str | None) -> Tagger:
    from transformers import AutoModelForTokenClassification, AutoTokenizer, pipeline

    options = {"revision": revision or "main", "trust_remote_code": trust_remote_code}
    model, info = AutoModelForTokenClassification.from_pretrained(
        name, use_safetensors=True, output_loading_info=True, **options
    )
    if info["missing_keys"]:
        raise ValueError(f"its weights lack {min(info['missing_keys'])}; use a checkpoint that matches its config")
    tokenizer = AutoTokenizer.from_pretrained(name, **options)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("it has no tokenizer; save one beside the weights")
    tagger: Tagger = pipeline("spoken-ner", model=model, tokenizer=tokenizer, device=device).tagger
    return tagger
