"""Put a checkpoint on the Hub as one commit, with only the files that belong there."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, RepoCard
from huggingface_hub.errors import RevisionNotFoundError

from .formats import check_format_version
from .model_card import is_edited, model_card, renamed

# A list of what may leave the machine, not of what may not: a run's folder also holds optimiser state and predictions.
_FILES = {
    "pause-bert": ("model.safetensors", "tokenizer.json", "tokenizer_config.json", "modeling_pause_bert.py"),
    "pause-bert-onnx": ("model.onnx", "tokenizer.json"),
    "pause-bert-feature-crf": ("model.crfsuite",),
}
_INDEX = "model.safetensors.index.json"
# Left on the Hub by an earlier version, these would be loaded along with the new one.
_REPLACED = re.compile(
    r"model(-\d+-of-\d+)?\.safetensors|model\.(safetensors\.index\.json|onnx|crfsuite)"
    r"|(tokenizer|tokenizer_config|special_tokens_map|added_tokens|vocab)\.json|(vocab|merges)\.txt"
)
_LOCAL_KEYS = ("_name_or_path", "name_or_path", "token", "cache_dir", "is_local", "local_files_only")
_TAG = re.compile(r"(?!.*\.\.)\w[\w.+-]*(?<!\.)(?<!\.lock)", re.ASCII)  # names that git takes


def publish_checkpoint(
    folder: Path, repo_id: str, *, tags: Sequence[str] = (), license: str | None = None, **options: Any
) -> str:
    """Upload a checkpoint's weights, config, tokenizer, code and card. `options` are those of `commit_files`."""
    config = _public_settings(folder / "config.json")
    files: dict[str, Path | bytes] = {name: folder / name for name in _checkpoint_files(folder, config)}
    for name in files.keys() & {"tokenizer_config.json"} | {"config.json"}:
        files[name] = json.dumps(_public_settings(folder / name), indent=2).encode()
    local = (folder / "README.md").read_text(encoding="utf-8-sig") if (folder / "README.md").exists() else None

    def card(name: str, remote: str | None) -> str:
        found = [text for text in (remote, local and renamed(local, folder.resolve().name, name)) if text]
        metadata = {key: value for text in found for key, value in RepoCard(text).data.to_dict().items()}
        edited = [text for text in found if is_edited(text)]
        text = edited[-1] if edited else model_card(config, name, tags, metadata)
        if license is None:
            return text
        licensed = RepoCard(text)
        licensed.data["license"] = license
        return str(licensed)

    return commit_files(files, repo_id, card=card, replaces=_REPLACED, **options)


def commit_files(
    files: Mapping[str, Path | bytes],
    repo_id: str,
    *,
    card: Callable[[str, str | None], str],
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

    A new repository is private unless `private` is False, and True refuses a public one. `tag` names the commit and
    must be new. `revision` is the branch. Files there that match `replaces` and are not in `files` are removed.
    `card` makes README.md from the repository's full name and the README.md that is there, if any.
    """
    check_tag_name(tag)
    if tag is not None and create_pr:
        raise ValueError("a pull request is no version yet; leave out the tag, and add it after merging")
    api = HfApi(token=token)
    repo_id = api.create_repo(repo_id, repo_type=repo_type, private=private is not False, exist_ok=True).repo_id
    if private and not api.repo_info(repo_id, repo_type=repo_type).private:
        raise ValueError(f"{repo_id} exists and is public; make it private on the Hub, or choose another name")
    refuse_moving_tags(api, repo_id, repo_type, tag, revision)
    try:
        present = api.list_repo_files(repo_id, repo_type=repo_type, revision=revision)
    except RevisionNotFoundError:
        api.create_branch(repo_id, branch=str(revision), repo_type=repo_type)
        present = api.list_repo_files(repo_id, repo_type=repo_type, revision=revision)
    remote = None
    if "README.md" in present:
        path = api.hf_hub_download(repo_id, "README.md", repo_type=repo_type, revision=revision)
        remote = Path(path).read_text(encoding="utf-8-sig")
    files = {**files, "README.md": card(repo_id, remote).encode()}
    operations: list[CommitOperationAdd | CommitOperationDelete] = [CommitOperationAdd(*file) for file in files.items()]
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


def check_tag_name(tag: str | None) -> None:
    """Raise ValueError for a name that the Hub would refuse only after the commit."""
    if tag is not None and not _TAG.fullmatch(tag):
        raise ValueError(f"{tag!r} cannot be a tag; use letters, digits, dots and hyphens, as in v1.0")


def refuse_moving_tags(api: HfApi, repo_id: str, repo_type: str, tag: str | None, branch: str | None = None) -> None:
    """Raise ValueError unless `tag` is a new name in the repository, and `branch` is none of its tags."""
    refs = api.list_repo_refs(repo_id, repo_type=repo_type)
    for name in {tag, branch} & {ref.name for ref in refs.tags}:
        raise ValueError(f"{repo_id} already has the tag {name}, and a tag is never moved; choose a new name")
    if tag in {branch or "main", *(ref.name for ref in refs.branches)}:
        raise ValueError(f"{tag} is a branch of {repo_id}; choose another name for the tag")


def _public_settings(path: Path) -> dict[str, Any]:
    """A JSON file of settings, without those that tell where it was loaded from."""
    try:
        settings = json.loads(path.read_bytes())
        return {key: value for key, value in settings.items() if key not in _LOCAL_KEYS and not key.endswith("_file")}
    except (OSError, ValueError, AttributeError):
        raise ValueError(f"{path}: is missing or damaged; name a finished run's folder") from None


def _checkpoint_files(folder: Path, config: Mapping[str, Any]) -> set[str]:
    """The names of the files that this kind of checkpoint loads, and of no other file that lies in the folder."""
    if (kind := str(config.get("model_type"))) not in _FILES:
        raise ValueError(f"{folder}: is not a pause-bert checkpoint; upload other models with `hf upload`")
    check_format_version(config.get("format_version", 1))
    names = set(_FILES[kind])
    if "model.safetensors" in names and not (folder / "model.safetensors").exists() and (folder / _INDEX).exists():
        shards = _public_settings(folder / _INDEX).get("weight_map", {}).values()
        names = names - {"model.safetensors"} | {_INDEX, *filter(_REPLACED.fullmatch, shards)}
    if missing := sorted(name for name in names if not (folder / name).is_file()):
        raise ValueError(f"{folder}: has no {missing[0]}; name a finished run's folder, with its tokenizer and code")
    if "modeling_pause_bert.py" in names:
        from transformers.dynamic_module_utils import get_relative_import_files

        names |= {Path(file).name for file in get_relative_import_files(folder / "modeling_pause_bert.py")}
    return names
