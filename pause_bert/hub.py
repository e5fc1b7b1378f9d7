"""Publish a checkpoint or a corpus on the Hugging Face Hub."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from huggingface_hub import DatasetCard, HfApi
from huggingface_hub.errors import HfHubHTTPError, RepositoryNotFoundError
from huggingface_hub.utils import validate_repo_id
from yaml import YAMLError

from pause_bert.corpus.reading import NoSuchSplit, corpus_files, read_rows
from pause_bert.errors import InputError
from pause_bert.models.publishing import check_tag_name, commit_files, publish_checkpoint, refuse_moving_tags

_CORPUS_FILES = re.compile(r".*\.(parquet|jsonl|ndjson)")
_SPLITS = ("train", "validation", "test")
_SPLIT_FOLDERS = (*_SPLITS, "dev", "valid")


def publish(folder: str | Path, repo_id: str, **options: Any) -> str:
    """Upload a checkpoint in one commit and return its address. A new repository is private unless `private=False`."""
    with _explained(repo_id):
        return publish_checkpoint(Path(folder), repo_id, **options)


def publish_corpus(
    folder: str | Path, repo_id: str, *, license: str | None = None, credit: str | None = None, **options: Any
) -> str:
    """Upload a folder of corpus files. Its README.md is the card, or `license` and `credit` make one."""
    folder = Path(folder)
    files = _uploadable_files(folder)
    with _explained(repo_id):
        local = (folder / "README.md").read_text(encoding="utf-8-sig") if (folder / "README.md").exists() else None
        if not (local or credit):
            raise InputError(f"{folder}: has no README.md that credits the source; pass --credit and --license")
        if not (license or (local and DatasetCard(local).data.get("license"))):
            raise InputError(f"{folder}: its card names no licence; pass --license")
    for file in files:
        for _ in read_rows(file):  # a bad row is found here, not by whoever downloads it
            pass

    def card(name: str, remote: str | None) -> str:
        card = DatasetCard(local or remote or f"---\n{{}}\n---\n\n# {name}\n")
        card.data["license"] = license or card.data["license"]
        card.data["configs"] = _configs(folder, files)
        card.text += f"\n{credit}\n" if credit and credit not in card.text else ""
        return str(card)

    with _explained(repo_id):
        paths = {file.relative_to(folder).as_posix(): file for file in files}
        return commit_files(paths, repo_id, card=card, replaces=_CORPUS_FILES, repo_type="dataset", **options)


def check_destination(repo_id: str, tag: str | None, token: str | None) -> None:
    """Fail now, not after training, if a name is not allowed, the user may not write or the tag is taken."""
    api = HfApi(token=token)
    with _explained(repo_id):
        validate_repo_id(repo_id)
        check_tag_name(tag)
        user = api.whoami()
        if ((user.get("auth") or {}).get("accessToken") or {}).get("role") == "read":
            raise InputError(f"{repo_id}: your token may only read; log in with one that may write: `hf auth login`")
        with suppress(RepositoryNotFoundError):
            refuse_moving_tags(api, repo_id if "/" in repo_id else f"{user['name']}/{repo_id}", "model", tag)


def _uploadable_files(folder: Path) -> list[Path]:
    """All the files that `read_rows` reads in a folder, if `load_dataset` can read them too."""
    files = corpus_files(folder) if folder.is_dir() else None
    if not files:
        raise InputError(f"{folder}: is not a folder of .parquet or .jsonl files; name the converter's output folder")
    for file in files:
        if not _CORPUS_FILES.fullmatch(file.name):  # this also keeps a run's folder, with its predictions, at home
            raise InputError(f"{file}: is not named .parquet or .jsonl; rename it, or move it out of the corpus")
    if len({file.suffix == ".parquet" for file in files}) > 1:
        raise InputError(f"{folder}: mixes Parquet and JSON Lines, which load_dataset cannot; convert to one of them")
    return files


def _configs(folder: Path, files: list[Path]) -> list[dict[str, Any]]:
    """A dataset configuration for each subfolder, so that `load_dataset` does not pool different recognisers."""
    split_of = {file: split for split in reversed(_SPLITS) for file in _split_files(folder, split)}
    configs: dict[str, dict[str, list[str]]] = {}
    for file in files:
        path = file.relative_to(folder)
        name = "-".join(part for part in path.parent.parts if part.lower() not in _SPLIT_FOLDERS) or "default"
        own = re.sub(r"\W", "_", file.stem.split("-")[0]) if len(files) > 1 else "train"
        configs.setdefault(name, {}).setdefault(split_of.get(file, own), []).append(path.as_posix())
    return [
        {"config_name": name, "data_files": [{"split": split, "path": paths} for split, paths in splits.items()]}
        for name, splits in configs.items()
    ]


def _split_files(folder: Path, split: str) -> list[Path]:
    try:
        return corpus_files(folder, split) or []
    except NoSuchSplit:
        return []


@contextmanager
def _explained(repo_id: str) -> Iterator[None]:
    try:
        yield
    except (YAMLError, UnicodeDecodeError) as error:
        raise InputError(f"README.md: is not UTF-8 text under a YAML header ({error}); correct the card") from error
    except HfHubHTTPError as error:
        status = error.response.status_code
        fix = "try again later" if status == 429 or status >= 500 else "check the repository's name and settings"
        fix = "log in with a token that may write there: `hf auth login`" if status in (401, 403) else fix
        reason = f" ({error.server_message})" if error.server_message else ""
        raise InputError(f"{repo_id}: the Hub answered {status}{reason}; {fix}") from error
    except ValueError as error:
        raise InputError(str(error)) from error
    except FileNotFoundError:
        raise
    except Exception as error:  # the client's transport errors have no base class of its own
        raise InputError(f"{repo_id}: could not publish ({error}); check the connection and `hf auth login`") from error
