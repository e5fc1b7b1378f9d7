"""A stand-in for the Hub on loopback: enough of its HTTP API for the real client to publish and download."""

import base64
import hashlib
import json
import os
import re
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlparse

import pytest
from huggingface_hub import constants, get_session

TOKEN = "hf_secret_of_the_tests"


@dataclass
class Repo:
    private: bool
    commits: dict = field(default_factory=lambda: {"0" * 40: {}})
    branches: dict = field(default_factory=lambda: {"main": "0" * 40})
    tags: dict = field(default_factory=dict)

    def sha(self, revision):
        return (self.branches | self.tags).get(revision, revision)

    def files(self, revision="main"):
        return self.commits[self.sha(revision)]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, body, status=200, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content_Length": len(data), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else data)

    def serve(self):
        hub, path = self.server, unquote(urlparse(self.path).path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if path.startswith("/lfs/"):
            if hub.on_upload:
                return hub.on_upload()
            hub.blobs[path[5:]] = body
            return self.reply({})
        if self.headers.get("Authorization") != f"Bearer {TOKEN}":
            return self.reply({"error": "Invalid credentials"}, 401)
        if path == "/api/whoami-v2":
            return self.reply({"name": "team", "auth": {"accessToken": {"role": hub.role}}})
        if path == "/api/validate-yaml":
            return self.reply({"errors": hub.card_errors}, 400 if hub.card_errors else 200)
        if path == "/api/repos/create":
            asked = json.loads(body)
            name = f"{asked['organization'] or 'team'}/{asked['name']}"
            status = 409 if name in hub.repos else 200
            hub.repos.setdefault(name, Repo(asked.get("visibility") == "private" or asked.get("private") is True))
            return self.reply({"url": f"{hub.url}/{name}"}, status)
        route = re.fullmatch(
            r"(?:/api/models|/api/datasets|/datasets)?/(team/[\w-]+)(?:\.git)?/?([\w-]*)/?([^/]*)/?(.*)", path
        )
        if not route or route[1] not in hub.repos:
            return self.reply({}, 404, X_Error_Code="RepoNotFound")
        name, action, revision, rest = route.groups()
        repo = hub.repos[name]
        if action == "info":  # the LFS batch endpoint
            wanted = json.loads(body)["objects"]
            return self.reply(
                {"objects": [x | {"actions": {"upload": {"href": f"{hub.url}/lfs/{x['oid']}"}}} for x in wanted]}
            )
        if action == "branch":
            repo.branches[revision] = repo.sha("main")
            return self.reply({})
        sha = repo.sha(revision or "main")
        if sha not in repo.commits:
            return self.reply({}, 404, X_Error_Code="RevisionNotFound")
        if action == "commit":
            return self.commit(repo, name, revision, body)
        if action == "tag":
            repo.tags[json.loads(body)["tag"]] = sha  # this would move a tag, so it is our code that must refuse
            return self.reply({})
        return self.read(repo, name, action, sha, rest, body)

    do_GET = do_HEAD = do_POST = do_PUT = serve

    def commit(self, repo, name, branch, body):
        files = dict(repo.files(branch))
        for line in map(json.loads, body.splitlines()[1:]):
            value = line["value"]
            if line["key"] == "deletedFile":
                del files[value["path"]]
            else:
                files[value["path"]] = (
                    self.server.blobs[value["oid"]] if "oid" in value else base64.b64decode(value["content"])
                )
        branch = "refs/pr/1" if "create_pr=1" in self.path else branch
        sha = repo.branches[branch] = hashlib.sha1(f"{name} {len(repo.commits)}".encode()).hexdigest()
        repo.commits[sha] = files
        url = f"{self.server.url}/{name}"
        self.reply({"commitUrl": f"{url}/commit/{sha}", "commitOid": sha, "pullRequestUrl": f"{url}/discussions/1"})

    def read(self, repo, name, action, sha, rest, body):
        files = repo.commits[sha]
        listing = [
            {"type": "file", "path": x, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
            for x, data in files.items()
        ]
        folders = {x.rpartition("/")[0] for x in files} - {""}
        listing += [{"type": "directory", "path": x, "oid": sha} for x in folders]
        if action == "preupload":
            modes = [
                (x["path"], "lfs" if x["path"].endswith((".safetensors", ".parquet")) else "regular")
                for x in json.loads(body)["files"]
            ]
            return self.reply({"files": [{"path": x, "uploadMode": mode, "shouldIgnore": False} for x, mode in modes]})
        if action == "refs":
            refs = {"branches": repo.branches, "tags": repo.tags, "converts": {}}
            return self.reply(
                {k: [{"name": x, "ref": x, "targetCommit": at} for x, at in named.items()] for k, named in refs.items()}
            )
        if action in ("", "revision"):
            return self.reply(
                {"id": name, "sha": sha, "private": repo.private, "siblings": [{"rfilename": x} for x in files]}
            )
        if action == "tree" and rest in {"", *folders}:
            deep = "recursive=true" in self.path.lower() and not rest
            return self.reply([entry for entry in listing if deep or entry["path"].rpartition("/")[0] == rest])
        if action == "paths-info":
            return self.reply([entry for entry in listing if entry["path"] in parse_qs(body.decode())["paths"]])
        if action == "resolve" and rest in files:
            return self.reply(files[rest], ETag=f'"{hashlib.sha1(files[rest]).hexdigest()}"', X_Repo_Commit=sha)
        return self.reply({}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=sha)


class Hub(ThreadingHTTPServer):
    def __init__(self, home):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.token = f"http://127.0.0.1:{self.server_port}", TOKEN
        self.repos, self.blobs, self.on_upload = {}, {}, None
        self.role, self.card_errors = "write", []
        own = {"HF_ENDPOINT": self.url, "HF_HOME": str(home), "HF_TOKEN": TOKEN, "HF_HUB_DISABLE_XET": "1"}
        self.home, self.env = home, {k: v for k, v in os.environ.items() if not k.startswith("HF_")} | own

    def start(self, *arguments, **env):
        """A fresh Python process that knows only this Hub."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
        return subprocess.Popen(
            [sys.executable, *map(str, arguments)], env=self.env | env, cwd=self.home, text=True, **pipes
        )

    def run(self, *arguments, status=0, **env):
        """Its standard output, or its standard error if it is expected to fail."""
        with self.start(*arguments, **env) as process:
            output, errors = process.communicate(timeout=240)
        assert process.returncode == status, errors
        return errors if status else output


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    with Hub(tmp_path_factory.mktemp("hub-home")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def local_hub(hub, monkeypatch):
    """The stand-in, with this process's `HfApi` pointed at it. Loading by name still needs `hub.run`."""
    settings = {"ENDPOINT": hub.url, "HF_HUB_CACHE": str(hub.home / "hub"), "HF_HUB_DISABLE_XET": True}
    downloads = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, hub.url)
    for name, value in (settings | {"HUGGINGFACE_CO_URL_TEMPLATE": downloads, "HF_HUB_OFFLINE": False}).items():
        monkeypatch.setattr(constants, name, value)
    monkeypatch.setenv("HF_TOKEN", TOKEN)

    def stay_on_loopback(request):
        if not str(request.url).startswith(f"{hub.url}/"):
            pytest.fail(f"{request.url} is not the stand-in")

    hooks = get_session().event_hooks
    monkeypatch.setitem(hooks, "request", [stay_on_loopback, *hooks["request"]])
    return hub
