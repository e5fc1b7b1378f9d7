import subprocess
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread
from zipfile import ZipFile

import pytest

from datasets_scripts import germeval
from datasets_scripts.sources import Archive, find_root
from pause_bert.corpus import read_rows
from pause_bert.errors import InputError


def sentence(name):
    return f'#\tsource\t[2010]\n1\tin\tO\tO\n2\t"\tB-LOC\tO\n3\t{name}\tI-LOC\tB-PER\n4\t.\tO\tO\n\n'


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A local repository laid out as GermEval's, which has moved on since the pinned commit."""
    folder = tmp_path / "mirror"
    (folder / "corpora/germaner").mkdir(parents=True)
    (folder / "audio.mp3").write_text("large")

    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True).strip()

    git("init", "-q")
    git("config", "uploadpack.allowFilter", "true")
    for name in ("Köln", "Bonn"):
        for file in (germeval.LARGER_FILE, germeval.SMALLER_FILE):
            (folder / "corpora/germaner" / file).write_text(sentence(name), encoding="utf-8")
        git("add", ".")
        git("commit", "-qm", name)
    repository = germeval.CORPUS.downloads[0]._replace(url=folder.as_uri(), commit=git("rev-parse", "HEAD~"))
    monkeypatch.setattr(germeval, "CORPUS", germeval.CORPUS._replace(downloads=[repository]))
    return repository


def test_a_converter_without_a_source_downloads_the_pinned_commit(mirror, tmp_path):
    assert germeval.main([str(tmp_path / "out")]) == 0
    [row] = read_rows(tmp_path / "out", "train")
    assert (row["words"], row["ner_tags"]) == (["in", "Köln"], ["O", "B-LOC"])


def test_only_the_wanted_files_are_fetched(mirror, tmp_path_factory):
    folder = tmp_path_factory.mktemp("download")
    mirror.download(folder)
    assert {path.name for path in folder.iterdir()} == {".git", "corpora"}
    objects = subprocess.check_output(["git", "rev-list", "--objects", "--missing=print", "HEAD"], cwd=folder)
    assert objects.count(b"?") == 1


def test_a_failed_download_suggests_a_folder(mirror, tmp_path_factory):
    with pytest.raises(InputError, match="--source"):
        mirror._replace(commit="0" * 40).download(tmp_path_factory.mktemp("download"))


def test_an_archive_is_downloaded_and_unpacked(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ZipFile(tmp_path / "corpus.zip", "w") as archive:
        archive.writestr("words/a.xml", "hello")
    folder = tmp_path_factory.mktemp("download")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            Archive(f"http://127.0.0.1:{server.server_port}/corpus.zip").download(folder)
            with pytest.raises(InputError, match=r"404.*--source"):
                Archive(f"http://127.0.0.1:{server.server_port}/gone.zip").download(folder)
        finally:
            server.shutdown()
    assert (folder / "words/a.xml").read_text() == "hello"


def test_the_corpus_is_found_below_the_source_unless_it_is_there_twice(tmp_path):
    for copy in ("a/deep", "b"):
        (tmp_path / copy / "words").mkdir(parents=True)
        (tmp_path / copy / "words/x.xml").touch()
    assert find_root(tmp_path / "a", "words/*.xml") == tmp_path / "a/deep"
    with pytest.raises(InputError, match="twice"):
        find_root(tmp_path, "words/*.xml")
    with pytest.raises(InputError, match="holds no"):
        find_root(tmp_path / "missing", "words/*.xml")
