"""Which files go to the Hub, and where."""

import json
import shutil

import pytest
from huggingface_hub import DatasetCard, HfApi, ModelCard

from pause_bert import PauseBertForPreTraining, load_tagger, read_rows, read_transcript
from pause_bert.corpus import write_rows
from pause_bert.errors import InputError
from pause_bert.hub import check_destination, publish, publish_corpus

CREDIT = {"license": "cc0-1.0", "credit": "Generated from templates."}


@pytest.fixture
def folder(encoder_folder, tmp_path):
    return shutil.copytree(encoder_folder, tmp_path / "run", ignore=shutil.ignore_patterns("checkpoint-*"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tag": "v 2"}, "cannot be a tag"),
        ({"tag": "main"}, "is a branch"),
        ({"revision": "v1"}, "never moved"),
        ({"tag": "v2", "create_pr": True}, "pull request"),
        ({"private": True}, "is public"),
    ],
)
def test_a_wrong_destination_is_refused_before_any_commit(local_hub, encoder_folder, options, message):
    if "team/open" not in local_hub.repos:
        publish(encoder_folder, "team/open", tag="v1", private=False)
    with pytest.raises(InputError, match=message):
        publish(encoder_folder, "team/open", **options)
    assert len(local_hub.repos["team/open"].commits) == 2


def test_a_run_learns_of_a_wrong_destination_before_it_trains(local_hub, monkeypatch):
    with pytest.raises(InputError, match="my run"):
        check_destination("my run", None, None)
    with pytest.raises(InputError, match="cannot be a tag"):
        check_destination("run", "v1..0", None)
    monkeypatch.setattr(local_hub, "role", "read")
    with pytest.raises(InputError, match="may only read"):
        check_destination("run", None, None)


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "modeling_pause_bert.py", "config.json"])
def test_a_checkpoint_that_would_not_load_is_not_published(local_hub, folder, name):
    (folder / name).unlink()
    with pytest.raises(InputError, match=name):
        publish(folder, "team/broken")
    assert "team/broken" not in local_hub.repos


@pytest.mark.parametrize(("change", "message"), [({"model_type": "bert"}, "hf upload"), ({"format_version": 9}, "upg")])
def test_a_checkpoint_whose_files_we_do_not_know_is_not_published(local_hub, folder, change, message):
    (folder / "config.json").write_text(json.dumps(json.loads((folder / "config.json").read_text()) | change))
    with pytest.raises(InputError, match=message):
        publish(folder, "team/unknown")


def test_a_new_version_holds_no_file_of_an_earlier_model(local_hub, folder):
    PauseBertForPreTraining.from_pretrained(folder).push_to_hub("team/twice", max_shard_size="100KB", tags="calls")
    repo = local_hub.repos["team/twice"]
    shards = set(json.loads(repo.files()["model.safetensors.index.json"])["weight_map"].values())
    assert shards < repo.files().keys()
    assert ModelCard(repo.files()["README.md"].decode()).data.tags[-1] == "calls"
    HfApi().upload_file(path_or_fileobj=b"{}", path_in_repo="special_tokens_map.json", repo_id="team/twice")
    for name in ("vocab.txt", "model.onnx"):
        (folder / name).write_text("left over")
    publish(folder, "team/twice")
    names = {name for name in repo.files() if not name.endswith(".py")}
    assert names == {"README.md", "config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"}


@pytest.mark.parametrize(("options", "ref"), [({"create_pr": True}, "refs/pr/1"), ({"revision": "trial"}, "trial")])
def test_saving_to_a_pull_request_or_a_branch_leaves_main_alone(local_hub, encoder_folder, tmp_path, options, ref):
    model = PauseBertForPreTraining.from_pretrained(encoder_folder)
    model.save_pretrained(tmp_path, push_to_hub=True, repo_id="team/proposed", **options)
    assert local_hub.repos["team/proposed"].files() == {}
    assert "model.safetensors" in local_hub.repos["team/proposed"].files(ref)


@pytest.mark.parametrize("kind", ["onnx", "crfsuite"])
def test_the_other_taggers_are_published_and_tag_by_name(local_hub, tagger_folder, corpus, tmp_path, run_command, kind):
    folder, call = tmp_path / "model", tmp_path / "call.txt"
    if kind == "onnx":
        assert run_command("export", tagger_folder, folder) == 0
    else:
        assert (
            run_command("train", tagger="feature-crf", dataset_name=corpus, output_dir=folder, max_iterations=20) == 0
        )
    assert run_command("publish", folder, f"team/{kind}", tag="v1.0") == 0
    files = local_hub.repos[f"team/{kind}"].files()
    assert files.keys() - {"tokenizer.json"} == {"README.md", "config.json", f"model.{kind}"}
    assert b"CITY, DATE" in files["README.md"]
    assert not [name for name, content in files.items() if b"site-packages" in content or bytes(tmp_path) in content]
    call.write_text("book a flight from new york to st john's next monday")
    found = local_hub.run("-m", "pause_bert", "tag", call, "--model", f"team/{kind}", "--format", "jsonl")
    expected = [entity.text for entity in load_tagger(folder).tag(read_transcript(call)).entities]
    assert [json.loads(line)["text"] for line in found.splitlines()] == expected != []


def test_folders_named_for_splits_are_splits_and_others_are_configurations(local_hub, corpus, tmp_path):
    for name in ("train/0", "train/1", "dev/0", "kaldi/test"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(corpus / "test.jsonl", tmp_path / f"{name}.jsonl")
    HfApi().create_repo("team/parts", repo_type="dataset")
    HfApi().upload_file(path_or_fileobj=b"Mine.", path_in_repo="README.md", repo_id="team/parts", repo_type="dataset")
    for _ in range(2):
        publish_corpus(tmp_path, "team/parts", **CREDIT)
    card = DatasetCard(local_hub.repos["team/parts"].files()["README.md"].decode())
    assert card.text == f"Mine.\n{CREDIT['credit']}\n"
    assert {x["config_name"]: {y["split"]: y["path"] for y in x["data_files"]} for x in card.data["configs"]} == {
        "default": {"train": ["train/0.jsonl", "train/1.jsonl"], "validation": ["dev/0.jsonl"]},
        "kaldi": {"test": ["kaldi/test.jsonl"]},
    }
    script = "from pause_bert import read_rows; print(len(list(read_rows('team/parts', 'test', config='kaldi'))))"
    assert int(local_hub.run("-c", script)) == 60


def test_a_folder_that_would_not_read_back_as_a_corpus_is_refused(local_hub, corpus, tagger_folder, tmp_path):
    with pytest.raises(InputError, match=r"all_results\.json"):
        publish_corpus(tagger_folder, "team/no-corpus", **CREDIT)
    for name in ("train.jsonl", "test.parquet"):
        write_rows(read_rows(corpus, "test"), tmp_path / name)
    with pytest.raises(InputError, match="mixes Parquet and JSON Lines"):
        publish_corpus(tmp_path, "team/no-corpus", **CREDIT)
    assert "team/no-corpus" not in local_hub.repos
