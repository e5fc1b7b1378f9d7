import json
import shutil
import socket
from pathlib import Path

import pytest
from huggingface_hub import DatasetCard, ModelCard
from transformers import pipeline

import pause_bert

TEXT = "book a flight from new york to st john's next monday"
PUBLISH = ("-m", "pause_bert", "publish")


@pytest.fixture(scope="module")
def published(hub, tagger_folder, encoder_folder, corpus):
    """The tagger as v1.0 by command, a barely trained one as v2.0 by --push_to_hub, and the encoder by push_to_hub."""
    folder = shutil.copytree(tagger_folder, hub.home / "run")
    (folder / "my_script.py").write_text("secret = 1")
    hub.run(*PUBLISH, folder, "team/tagger", "--tag", "v1.0")
    train = ["train", "--model_name_or_path", encoder_folder, "--dataset_name", corpus, "--max_steps", 1]
    train += ["--output_dir", "second", "--push_to_hub", "--hub_model_id", "tagger", "--hub_tag", "v2.0"]
    script = f"""
from pause_bert import PauseBertForPreTraining
from pause_bert.cli import main
assert main({[*map(str, train), "--hub_token", hub.token]}) == 0
PauseBertForPreTraining.from_pretrained({str(encoder_folder)!r}).push_to_hub("team/encoder")
"""
    hub.run("-c", script)
    return hub.repos["team/tagger"]


def test_repositories_are_private_and_hold_nothing_of_the_run_or_the_machine(hub, published):
    code = {path.name for path in Path(pause_bert.__file__).with_name("models").glob("*.py")}
    rest = {"README.md", "config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"}
    for repo in (published, hub.repos["team/encoder"]):
        assert repo.private
        for files in list(repo.commits.values())[1:]:
            assert files.keys() - code == rest
            for secret in (hub.token, str(hub.home.parent), str(Path.cwd())):
                assert not [name for name, content in files.items() if secret.encode() in content]


def test_the_card_is_filled_from_the_run(published, tagger_folder):
    card = ModelCard(published.files("v1.0")["README.md"].decode())
    scores = json.loads((tagger_folder / "all_results.json").read_text())
    found = {(result.dataset_split, result.metric_type): result.metric_value for result in card.data.eval_results}
    assert found["test", "f1"] == scores["test"]["f1"]
    assert card.data.language == "en"
    for fact in ("CITY, DATE, PLAYLIST, SONG, TIME", "60 ms and 310 ms", "hbc", "| 640 |"):
        assert fact in card.text


def test_a_process_without_the_package_loads_tags_and_fine_tunes(hub, published, tagger_folder):
    result = json.loads(hub.run(Path(__file__).with_name("stranger.py"), TEXT))
    ours = pipeline("spoken-ner", model=tagger_folder)(TEXT)
    assert len(ours) == 3
    assert result["missing"] == []
    assert not result["encoder card ran remote code"]
    assert result["tagger card ran remote code"]
    assert result["v1.0"] == ours != result["v2.0"]
    assert result["stock"] == [[entity["type"], entity["text"]] for entity in ours]
    assert [(entity["type"], entity["text"]) for entity in result["tuned"]] == [("VEHICLE", "a train")]


def test_the_command_tags_by_revision_with_no_remote_code(hub, published):
    (hub.home / "call.txt").write_text(TEXT)
    tag = ("-m", "pause_bert", "tag", "call.txt", "--model", "team/tagger", "--format", "jsonl", "--revision")
    lines = hub.run(*tag, "v1.0", HF_MODULES_CACHE=str(hub.home / "unused")).splitlines()
    assert [json.loads(line)["text"] for line in lines] == ["new york", "st john's", "next monday"]
    assert not list(hub.home.glob("unused/**/modeling_*.py"))
    assert "has no revision 'v9'" in hub.run(*tag, "v9", status=1)


def test_a_tag_is_never_moved_and_a_bad_token_is_explained(hub, published):
    before = dict(published.tags), len(published.commits)
    assert "never moved" in hub.run(*PUBLISH, "run", "team/tagger", "--tag", "v2.0", status=1)
    assert "hf auth login" in hub.run(*PUBLISH, "run", "team/tagger", status=1, HF_TOKEN="hf_wrong")
    assert (published.tags, len(published.commits)) == before


def test_an_interrupted_upload_leaves_the_earlier_version_whole(hub, published):
    before = published.files()
    with hub.start(*PUBLISH, "run", "team/tagger", "--tag", "v3.0") as process:
        hub.on_upload = process.kill
        process.communicate(timeout=120)
    hub.on_upload = None
    assert process.returncode == -9
    assert published.files() == before
    assert "v3.0" not in published.tags


def test_a_corpus_is_published_with_its_licence_and_reads_back_by_name(hub, corpus):
    command = (*PUBLISH, corpus, "team/requests", "--corpus")
    assert "--credit" in hub.run(*command, status=1)
    hub.run(*command, "--license", "cc0-1.0", "--credit", "Generated from templates.", "--public")
    repo = hub.repos["team/requests"]
    card = DatasetCard(repo.files()["README.md"].decode())
    assert (repo.private, card.data.license) == (False, "cc0-1.0")
    assert "Generated from templates." in card.text
    script = "import json, pause_bert; print(json.dumps(list(pause_bert.read_rows('team/requests', 'test'))))"
    # The JSON reader of `datasets` can be one bit off.
    assert json.loads(hub.run("-c", script), parse_float=lambda x: round(float(x), 9)) == list(
        pause_bert.read_rows(corpus, "test")
    )


def test_with_no_network_a_cached_model_tags_and_any_other_name_gets_one_line(hub, published):
    (hub.home / "request.txt").write_text(TEXT)
    tag = ("-m", "pause_bert", "tag", "request.txt", "--revision", "v1.0", "--model")
    online = hub.run(*tag, "team/tagger")
    for marker in hub.home.glob("hub/*/.no_exist"):  # so the client does not know which optional files are absent
        shutil.rmtree(marker)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        down = {"HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        with hub.start(*tag, "team/tagger", **down) as process:
            output, errors = process.communicate(timeout=240)
        assert (output, errors) == (online, "pause-bert: tagging with team/tagger\n")
        for command in ((*tag, "team/other"), ("-m", "pause_bert", "analyze", "team/other")):
            (line,) = hub.run(*command, status=1, **down).splitlines()
            assert "team/other" in line
