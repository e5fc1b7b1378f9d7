"""Where a public corpus comes from: a pinned download, or a folder that the user has."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen
from zipfile import BadZipFile, ZipFile

from pause_bert.errors import InputError

_ADVICE = "download it yourself and pass --source FOLDER"


class Repository(NamedTuple):
    """Some files of one commit. Only those are fetched, since a repository may also hold the audio."""

    url: str
    commit: str
    patterns: tuple[str, ...]  # as in .gitignore

    def download(self, folder: Path) -> None:
        for arguments in (
            ["init"],
            ["remote", "add", "origin", self.url],
            ["sparse-checkout", "set", "--no-cone", *self.patterns],
            ["fetch", "--depth=1", "--filter=blob:none", "origin", self.commit],
            ["checkout", self.commit],
        ):
            environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
            git = subprocess.run(["git", *arguments], cwd=folder, env=environment, capture_output=True, text=True)
            if git.returncode:
                raise InputError(f"{self.url}: git {arguments[0]} failed ({git.stderr.strip()}); {_ADVICE}")


class Archive(NamedTuple):
    """A zip file."""

    url: str

    def download(self, folder: Path) -> None:
        path = folder / "download.zip"
        try:
            with urlopen(self.url, timeout=60) as response, path.open("wb") as file:
                shutil.copyfileobj(response, file)
            with ZipFile(path) as archive:
                archive.extractall(folder)
        except (OSError, BadZipFile) as error:
            raise InputError(f"{self.url}: download failed ({error}); {_ADVICE}") from None


def find_root(source: Path, landmark: str) -> Path:
    """The one folder, `source` or below it, that holds the relative path `landmark`."""
    depth = len(Path(landmark).parts)
    roots = sorted({path.parents[depth - 1] for path in source.glob(f"**/{landmark}")})
    if not roots:
        raise InputError(f"{source}: holds no {landmark}; pass --source the corpus in its publisher's layout")
    if len(roots) > 1 and source not in roots:
        raise InputError(f"{source}: holds the corpus twice, in {roots[0]} and {roots[1]}; pass --source one of them")
    return roots[0]
