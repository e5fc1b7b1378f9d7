"""Publish a checkpoint or a corpus on the Hugging Face Hub."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import DatasetCard, DatasetCardData, HfApi
from huggingface_hub.errors import HfHubHTTPError, RepositoryNotFoundError

from pause_bert.corpus.reading import NoSuchSplit, corpus_files, read_rows
from pause_bert.errors import InputError
from pause_bert.models.publishing import commit_files, publish_checkpoint, refuse_existing_tag

_CORPUS_FILES = re.compile(r".*\.(parquet|jsonl|ndjson)")


def publish(folder: str | Path, repo_id: str, **options: Any) -> str:
    """Upload a checkpoint in one commit and return its address. A new repository is private unless `private=False`."""
    with _explained(repo_id):
        return publish_checkpoint(Path(folder), repo_id, **options)


def publish_corpus(
    folder: str | Path, repo_id: str, *, license: str | None = None, credit: str | None = None, **options: Any
) -> str:
    """Upload a folder of corpus files. Its README.md is the card, or `license` and `credit` make one."""
    folder = Path(folder)
    files = [file for file in corpus_files(folder) or () if _CORPUS_FILES.fullmatch(file.name)]
    if not folder.is_dir() or not files:
        raise InputError(f"{folder}: is not a folder of .parquet or .jsonl files; name the converter's output folder")
    if (folder / "README.md").exists():
        card = DatasetCard((folder / "README.md").read_text(encoding="utf-8-sig"))
    else:
        card = DatasetCard(f"---\n{DatasetCardData(license=license).to_yaml()}\n---\n\n# {repo_id}\n")
        if not credit:
            raise InputError(f"{folder}: has no README.md that credits the source; pass --credit and --license")
    card.data["license"] = license or card.data.get("license")
    card.text += f"\n{credit}\n" if credit else ""
    if not card.data["license"]:
        raise InputError(f"{folder}: its card names no licence; pass --license")
    for file in files:
        for _ in read_rows(file):  # a bad row is found here, not by whoever downloads it
            pass
    card.data["configs"] = _configs(folder, files)
    with _explained(repo_id):
        paths = {file.relative_to(folder).as_posix(): file for file in files}
        return commit_files(
            paths, repo_id, card=lambda _: str(card), replaces=_CORPUS_FILES, repo_type="dataset", **options
        )


def check_destination(repo_id: str, tag: str | None, token: str | None) -> None:
    """Fail now, not after training, if the user is not logged in or the tag is taken."""
    api = HfApi(token=token)
    with _explained(repo_id):
        name = api.whoami()["name"]
        try:
            refuse_existing_tag(api, repo_id if "/" in repo_id else f"{name}/{repo_id}", tag, "model")
        except RepositoryNotFoundError:
            return


def _configs(folder: Path, files: list[Path]) -> list[dict[str, Any]]:
    """A dataset configuration for each subfolder, so that `load_dataset` does not pool different recognisers."""
    configs = []
    for parent in sorted({file.parent for file in files}):
        splits: dict[str, list[str]] = {}
        for file in (file for file in files if file.parent == parent):
            split = next((name for name in ("train", "validation", "test") if file in _split_files(folder, name)), None)
            own = re.sub(r"\W", "_", file.stem.split("-")[0]) if len(files) > 1 else "train"
            splits.setdefault(split or own, []).append(file.relative_to(folder).as_posix())
        name = "default" if parent == folder else "-".join(parent.relative_to(folder).parts)
        configs.append({"config_name": name, "data_files": [{"split": k, "path": v} for k, v in splits.items()]})
    return configs


def _split_files(folder: Path, split: str) -> list[Path]:
    try:
        return corpus_files(folder, split) or []
    except NoSuchSplit:
        return []


@contextmanager
def _explained(repo_id: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from error
    except HfHubHTTPError as error:
        status = error.response.status_code
        fix = "log in with a token that may write there: `hf auth login`" if status in (401, 403) else "try again"
        raise InputError(f"{repo_id}: the Hub answered {status}; {fix}") from error
    except Exception as error:  # the client's transport errors have no base class of its own
        raise InputError(f"{repo_id}: could not publish ({error}); check the connection and `hf auth login`") from error
