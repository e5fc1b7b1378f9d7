import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("OMP_NUM_THREADS", "1")  # tests run side by side, and their tensors are tiny
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public corpora and sample transcripts beside the checkout."""
    path = Path(__file__).resolve().parents[2] / "shared"
    if not path.is_dir():
        pytest.skip("no ../shared folder")
    return path


@pytest.fixture(scope="session")
def run_command():
    """Run `pause-bert` in this process and return its exit status. Keyword arguments become flags."""
    from pause_bert.cli import main

    def run(*words, **flags):
        return main([*map(str, words), *(str(part) for name, value in flags.items() for part in (f"--{name}", value))])

    return run


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """A folder of synthetic requests."""
    from datasets_scripts.synthetic import requests
    from pause_bert.corpus import write_rows

    folder = tmp_path_factory.mktemp("corpus")
    for seed, (split, count) in enumerate({"train": 640, "validation": 60, "test": 60}.items()):
        write_rows(requests(count, seed), folder / f"{split}.jsonl")
    return folder


@pytest.fixture(scope="session")
def encoder_folder(tmp_path_factory, corpus, run_command):
    """A tiny encoder, pre-trained from scratch."""
    folder = tmp_path_factory.mktemp("encoder")
    size = {"hidden_size": 32, "num_hidden_layers": 1, "num_train_epochs": 2}
    assert run_command("pretrain", dataset_name=corpus, output_dir=folder, language="en", **size) == 0
    return folder


@pytest.fixture(scope="session")
def tagger_folder(tmp_path_factory, corpus, encoder_folder, run_command):
    """A tagger on that encoder which has learned the synthetic requests, with timing as an input."""
    folder = tmp_path_factory.mktemp("tagger")
    size = {"lstm_size": 32, "learning_rate": 0.03, "num_train_epochs": 12, "use_timing": True}
    assert run_command("train", model_name_or_path=encoder_folder, dataset_name=corpus, output_dir=folder, **size) == 0
    return folder
