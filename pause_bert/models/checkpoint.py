"""Loading, saving and pushing, as all our models do them."""

import json
import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from transformers import AutoConfig, AutoTokenizer, PreTrainedConfig
from transformers.dynamic_module_utils import get_relative_import_files
from transformers.models.auto.modeling_auto import MODEL_MAPPING
from transformers.utils import SAFE_WEIGHTS_INDEX_NAME, cached_file

from .configuration_pause_bert import PauseBertConfig
from .pipeline_spoken_ner import SpokenNerPipeline  # noqa: F401 - a file travels only if a travelling file imports it
from .publishing import publish_checkpoint

_HUB_OPTIONS = ("revision", "token", "cache_dir", "subfolder", "local_files_only", "force_download", "proxies")
_PUSH_OPTIONS = ("repo_id", "private", "token", "commit_message", "create_pr", "revision", "tag")


class CheckpointMixin:
    """Refuses random encoders, never reads a pickle unasked, and keeps weights, code and tokenizer together."""

    config: PauseBertConfig
    model_tags: list[str] | None
    _source_config: PreTrainedConfig
    _tokenizer: Any = None
    _tokenizer_source: tuple[str, dict[str, Any]] | None = None

    def freeze_unused(self) -> None:
        """Switch off the gradient of what is not trained. Loading makes new parameters, so it calls this again."""

    def needs_tokenizer(self) -> bool:
        """Whether the model still has to learn something from its tokenizer."""
        return False

    def set_tokenizer(self, tokenizer: Any) -> None:
        """Name the tokenizer that is saved and pushed with the model. By default it is the loaded checkpoint's."""
        self._tokenizer = tokenizer

    def get_tokenizer(self) -> Any:
        """The model's tokenizer, or None if it was given none and its checkpoint has none."""
        if self._tokenizer is None and self._tokenizer_source is not None:
            (name, options), self._tokenizer_source = self._tokenizer_source, None
            try:
                tokenizer = AutoTokenizer.from_pretrained(name, config=self._source_config, **options)
            except (OSError, ValueError):
                return None
            # Given no tokenizer files, transformers may build one that has special tokens only.
            self._tokenizer = tokenizer if len(tokenizer) > len(tokenizer.all_special_ids) else None
        return self._tokenizer

    @classmethod
    def from_pretrained(cls: Any, pretrained_model_name_or_path: str | os.PathLike, *args: Any, **kwargs: Any) -> Any:
        """Load one of our checkpoints, or start from an encoder such as BERT, DistilBERT, RoBERTa or ModernBERT."""
        name, wants_info = str(pretrained_model_name_or_path), kwargs.pop("output_loading_info", False)
        options = {key: kwargs[key] for key in _HUB_OPTIONS if kwargs.get(key) is not None}
        saved = PreTrainedConfig.get_config_dict(name, **options)[0]
        if kwargs.setdefault("use_safetensors", True):
            refuse_pickles(name, saved, **options)
        # By default, transformers fetches compiled layers from the Hub for some encoders, such as ModernBERT.
        kwargs.setdefault("use_kernels", False)
        trusted = bool(kwargs.get("trust_remote_code"))  # None would make the tokenizer ask at the terminal
        if not trusted:
            refuse_hub_kernels(name, saved)
        source = None
        if saved.get("model_type") != PauseBertConfig.model_type:
            source = AutoConfig.from_pretrained(name, trust_remote_code=False, **options)
            kwargs = _options_for_encoder(source, kwargs)
        model, info = super().from_pretrained(name, *args, output_loading_info=True, **kwargs)  # type: ignore[misc]
        prefix = "" if model.base_model is model else "bert."
        absent = {*info["missing_keys"], *(key for key, *_ in info["mismatched_keys"])}
        if lost := sorted(key for key in absent if key.startswith(prefix) and "pooler" not in key):
            raise ValueError(
                f"{name} lacks {len(lost)} of the encoder's weights, such as {lost[0]}, which would be left random; "
                "use a checkpoint whose weights match its config"
            )
        model.freeze_unused()
        model._tokenizer_source = name, options | {"trust_remote_code": trusted}
        model._source_config = source or model.config
        if model.needs_tokenizer() and model.get_tokenizer() is not None:
            model.set_tokenizer(model.get_tokenizer())
        return (model, info) if wants_info else model

    def save_pretrained(self, save_directory: str | os.PathLike, *args: Any, **kwargs: Any) -> None:
        """Save the weights, the config, the remote code and, if the model has one, the tokenizer."""
        push = kwargs.pop("push_to_hub", False)
        hub = {key: kwargs.pop(key) for key in _PUSH_OPTIONS if key in kwargs}
        # In its original form, bert-base calls LayerNorm weights gamma and beta, which Trainer skips when it resumes.
        super().save_pretrained(save_directory, *args, **kwargs | {"save_original_format": False})  # type: ignore[misc]
        if not self.should_save_on_this_rank(kwargs.get("is_main_process", True)):  # type: ignore[attr-defined]
            return
        modeling = Path(__file__).with_name("modeling_pause_bert.py")
        for file in (modeling, *map(Path, get_relative_import_files(modeling))):
            shutil.copyfile(file, Path(save_directory, file.name))
        if self.get_tokenizer() is not None:
            self.get_tokenizer().save_pretrained(save_directory)
        if push:
            folder = Path(save_directory).resolve()
            publish_checkpoint(folder, hub.pop("repo_id", folder.name), tags=self.model_tags or (), **hub)

    def push_to_hub(
        self,
        repo_id: str,
        *,
        tokenizer: Any = None,
        max_shard_size: int | str = "50GB",
        tags: Sequence[str] | str | None = None,
        **options: Any,
    ) -> str:
        """Publish weights, tokenizer, code and card in one commit. A new repository is private unless `private=False`.

        `tag="v1.0"` names the version; `tags` are the card's keywords, as in transformers. The other options are those
        of `publishing.publish_checkpoint`.
        """
        if tokenizer is not None:
            self.set_tokenizer(tokenizer)
        if self.get_tokenizer() is None:
            raise ValueError("the model has no tokenizer to publish with it; pass tokenizer=...")
        keywords = [*(self.model_tags or ()), *([tags] if isinstance(tags, str) else tags or ())]
        with TemporaryDirectory() as folder:
            self.save_pretrained(folder, max_shard_size=max_shard_size)
            return publish_checkpoint(Path(folder), repo_id, tags=keywords, **options)


def safe_options(name: str, config: Mapping[str, Any], trusted: bool = False, **hub_options: Any) -> dict[str, bool]:
    """Check a stock checkpoint as ours are checked, and return the options that load it as safely."""
    refuse_pickles(name, config, **hub_options)
    if not trusted:
        refuse_hub_kernels(name, config)
    return {"use_safetensors": True, "use_kernels": False}


def refuse_hub_kernels(name: str, config: Mapping[str, Any]) -> None:
    """Raise ValueError if a config names a repository of compiled code, which transformers would fetch and run."""
    for key, value in config.items():
        if key.endswith("_implementation") and "/" in str(value):
            raise ValueError(f"{name} runs code from {value}; allow remote code if you trust it")
        if isinstance(value, Mapping):
            refuse_hub_kernels(name, value)


def refuse_pickles(name: str, config: Mapping[str, Any], **hub_options: Any) -> None:
    """Raise ValueError if a checkpoint's config or shard index names weights that are not safetensors.

    transformers follows both to `torch.load`, even with `use_safetensors=True`.
    """
    files = [str(config.get("transformers_weights") or SAFE_WEIGHTS_INDEX_NAME)]
    if files[0].endswith(".index.json"):
        optional = {"_raise_exceptions_for_missing_entries": False, "_raise_exceptions_for_connection_errors": False}
        index = cached_file(name, files[0], **optional, **hub_options)
        files = list(json.loads(Path(index).read_bytes())["weight_map"].values()) if index else []
    if pickles := [file for file in files if not file.endswith(".safetensors")]:
        raise ValueError(f"{name} keeps its weights in {pickles[0]}, a pickle; use a checkpoint saved as safetensors")


def _options_for_encoder(source: PreTrainedConfig, options: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `from_pretrained` that load another library's encoder into our `bert` attribute."""
    options = dict(options)
    if source.is_encoder_decoder or type(source) not in MODEL_MAPPING:
        raise ValueError(f"{source.name_or_path} is a {source.model_type} model; use an encoder such as BERT")
    if not isinstance(options.get("config"), PauseBertConfig):
        settings = PauseBertConfig.from_encoder_config(source).to_dict()
        del settings["id2label"], settings["label2id"], settings["pause_objective"]
        if (given := options.pop("config", None)) is not None:  # a stock config that carries the labels
            settings |= {"id2label": given.id2label, "label2id": given.label2id}
        names = [*PauseBertConfig.__dataclass_fields__, "num_labels"]
        settings |= {name: options.pop(name) for name in names if name in options and name != "dtype"}
        options["config"] = PauseBertConfig(**settings)
    prefix = MODEL_MAPPING[type(source)].base_model_prefix
    if prefix != "bert" and options["config"].encoder_config is not None:
        options["key_mapping"] = {rf"^{prefix}\.": "bert."}
    return options
