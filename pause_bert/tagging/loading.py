"""From a model's name to a `Tagger`, importing only what that kind of model needs."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pause_bert.errors import InputError
from pause_bert.models.entities import Tagger
from pause_bert.models.formats import DEFAULT_MODEL, check_format_version
from pause_bert.offline import offline_if_unreachable

_FEATURE_CRF, ONNX_MODEL_TYPE = "pause-bert-feature-crf", "pause-bert-onnx"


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
        if config.get("model_type") == ONNX_MODEL_TYPE:
            from pause_bert.tagging.onnx_tagger import load_onnx_tagger

            return load_onnx_tagger(_folder(name, revision, "model.onnx"))
        return _torch_tagger(*load_model(name, revision, trust_remote_code, config), device)


def load_model(name: str, revision: str | None, trust_remote_code: bool, config: dict[str, Any]) -> tuple[Any, Any]:
    """A trained token-classification model, whole and from safetensors, and its tokenizer."""
    if not any(kind.endswith("ForTokenClassification") for kind in config.get("architectures") or ()):
        raise InputError(f"{name}: is not a trained tagger; train one on it with `pause-bert train`")

    from transformers import AutoModelForTokenClassification, AutoTokenizer

    from pause_bert.models.checkpoint import safe_options

    safe = safe_options(name, config, trust_remote_code, revision=revision)
    options = {"revision": revision or "main", "trust_remote_code": trust_remote_code}
    with quiet_transformers():
        model, info = AutoModelForTokenClassification.from_pretrained(
            name, output_loading_info=True, dtype="float32", **safe, **options
        )
        tokenizer = AutoTokenizer.from_pretrained(name, **options)
    if info["missing_keys"]:
        raise ValueError(f"its weights lack {min(info['missing_keys'])}; use a checkpoint that matches its config")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("it has no tokenizer; save one beside the weights")
    return model, tokenizer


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
    """Turn whatever loading a checkpoint raises into one line that names it. With no network, use the cache."""
    try:
        with offline_if_unreachable(name):
            yield
    except InputError:
        raise
    except Exception as error:  # safetensors and tokenizers raise plain Exception
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{name}: cannot load this model: {cause}") from error


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Hold back the progress bars and load reports of transformers. We check the loaded weights ourselves."""
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def _download_config(name: str, revision: str | None) -> Path:
    from huggingface_hub import errors, hf_hub_download

    try:
        return Path(hf_hub_download(name, "config.json", revision=revision))
    except errors.RevisionNotFoundError:
        raise InputError(f"{name}: has no revision {revision!r}; choose one of its tags or branches") from None
    except errors.LocalEntryNotFoundError:
        problem = "is not a folder here, and the Hub did not serve it; check the name and the connection"
    except errors.HfHubHTTPError, errors.HFValidationError:
        problem = "is neither a folder here nor a model on the Hub; check the name, or run `hf auth login` if private"
    raise InputError(f"{name}: {problem}")


def _folder(name: str, revision: str | None, *patterns: str) -> Path:
    if Path(name).exists():
        return Path(name)
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(name, revision=revision, allow_patterns=["*.json", *patterns]))


def _torch_tagger(model: Any, tokenizer: Any, device: str | None) -> Tagger:
    from transformers import pipeline

    tagger: Tagger = pipeline("spoken-ner", model=model, tokenizer=tokenizer, device=device).tagger
    return tagger
