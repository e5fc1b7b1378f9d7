"""Put a checkpoint on the Hub as one commit, with only the files that belong there."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi
from huggingface_hub.errors import RevisionNotFoundError

from .model_card import GENERATED_MARK, model_card

# A list of what may leave the machine, not of what may not: a run's folder also holds optimiser state and predictions.
_WEIGHTS = re.compile(r"model(-\d+-of-\d+)?\.safetensors|model\.safetensors\.index\.json|model\.(onnx|crfsuite)")
_TOKENIZER = ("tokenizer.json", "special_tokens_map.json", "vocab.txt", "vocab.json", "merges.txt")
_LOCAL_KEYS = ("_name_or_path", "name_or_path", "token", "cache_dir", "is_local", "local_files_only")


def publish_checkpoint(
    folder: Path, repo_id: str, *, tags: Sequence[str] | None = None, **options: str | bool | None
) -> str:
    """Upload a checkpoint's weights, config, tokenizer, code and card. `options` are those of `commit_files`."""
    if not (folder / "config.json").is_file() or not any(_WEIGHTS.fullmatch(file.name) for file in folder.iterdir()):
        raise ValueError(f"{folder}: has no config.json with weights beside it; name a finished run's folder")
    config = json.loads((folder / "config.json").read_bytes())
    if (folder / "model.safetensors").exists() and not (folder / "tokenizer.json").exists():
        raise ValueError(f"{folder}: has no tokenizer; save it there with tokenizer.save_pretrained")
    files: dict[str, Path | bytes] = {
        file.name: file for file in folder.iterdir() if _WEIGHTS.fullmatch(file.name) or file.name in _TOKENIZER
    }
    files |= {name: folder / name for name in _code_files(folder, "modeling_pause_bert.py")}
    for name in ("config.json", "tokenizer_config.json"):
        if (folder / name).exists():
            settings = json.loads((folder / name).read_bytes())
            public = {k: v for k, v in settings.items() if k not in _LOCAL_KEYS and not k.endswith("_file")}
            files[name] = json.dumps(public, indent=2).encode()
    card = folder / "README.md"
    edited = card.exists() and GENERATED_MARK not in card.read_text(encoding="utf-8")
    return commit_files(
        files,
        repo_id,
        card=lambda name: card.read_text(encoding="utf-8") if edited else model_card(config, name, tags or ()),
        replaces=_WEIGHTS,
        **options,  # type: ignore[arg-type]
    )


def commit_files(
    files: Mapping[str, Path | bytes],
    repo_id: str,
    *,
    card: Callable[[str], str],
    replaces: re.Pattern[str],
    repo_type: str = "model",
    tag: str | None = None,
    private: bool | None = None,
    token: str | bool | None = None,
    revision: str | None = None,
    commit_message: str | None = None,
    commit_description: str | None = None,
    create_pr: bool = False,
) -> str:
    """Make one commit, so that an interrupted upload leaves the earlier version whole, and return its address.

    A new repository is private unless `private` is False. `tag` names the commit and must be new. `revision` is the
    branch. Files there that match `replaces` and are not in `files` are removed; a card edited there is kept.
    """
    api = HfApi(token=token)
    repo_id = api.create_repo(repo_id, repo_type=repo_type, private=private is not False, exist_ok=True).repo_id
    refuse_existing_tag(api, repo_id, tag, repo_type)
    try:
        present = api.list_repo_files(repo_id, repo_type=repo_type, revision=revision)
    except RevisionNotFoundError:
        api.create_branch(repo_id, branch=str(revision), repo_type=repo_type)
        present = api.list_repo_files(repo_id, repo_type=repo_type, revision=revision)
    text = card(repo_id)
    if "README.md" in present and GENERATED_MARK in text:
        theirs = Path(api.hf_hub_download(repo_id, "README.md", repo_type=repo_type, revision=revision))
        text = text if GENERATED_MARK in theirs.read_text(encoding="utf-8") else theirs.read_text(encoding="utf-8")
    operations: list[CommitOperationAdd | CommitOperationDelete] = [
        CommitOperationAdd(name, content) for name, content in {**files, "README.md": text.encode()}.items()
    ]
    operations += [CommitOperationDelete(name) for name in present if replaces.fullmatch(name) and name not in files]
    commit = api.create_commit(
        repo_id,
        operations,
        commit_message=commit_message or f"Publish {tag or 'a new version'}",
        commit_description=commit_description,
        repo_type=repo_type,
        revision=revision,
        create_pr=create_pr,
    )
    if tag is not None:
        api.create_tag(repo_id, tag=tag, revision=commit.oid, repo_type=repo_type)
    return str(commit.commit_url)


def refuse_existing_tag(api: HfApi, repo_id: str, tag: str | None, repo_type: str) -> None:
    """Raise ValueError if the repository has this tag."""
    if tag is not None and any(ref.name == tag for ref in api.list_repo_refs(repo_id, repo_type=repo_type).tags):
        raise ValueError(f"{repo_id} already has the tag {tag}, and a tag is never moved; choose a new one")


def _code_files(folder: Path, entry: str) -> set[str]:
    """The remote code: `entry` and what it imports, and no other script that lies in the folder."""
    if not (folder / entry).exists():
        return set()
    from transformers.dynamic_module_utils import get_relative_import_files

    return {entry} | {Path(file).name for file in get_relative_import_files(folder / entry)}
