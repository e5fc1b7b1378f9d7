"""What the card's header must look like for the Hub, and whose card wins."""

import math
import shutil

import pytest
from huggingface_hub import HfApi, ModelCard

from pause_bert.errors import InputError
from pause_bert.hub import publish
from pause_bert.models.model_card import GENERATED_MARK, model_card


def header(name="team/new", **config):
    return ModelCard(model_card(config, name)).data


def run(**settings):
    return {"stage": "tagger", "data": "calls", "rows": 1, "words": 1, "steps": 1} | settings


def card_on(hub, name):
    return ModelCard(hub.repos[name].files()["README.md"].decode())


def write_on_hub(name, text):
    HfApi().create_repo(name, exist_ok=True)
    HfApi().upload_file(path_or_fileobj=text.encode(), path_in_repo="README.md", repo_id=name)


@pytest.mark.parametrize(("language", "code"), [("en-US", "en"), ("FR_fr", "fr"), ("no", "no"), ("English", None)])
def test_the_language_is_a_bare_iso_code(language, code):
    assert header(language=language).language == code


@pytest.mark.parametrize(
    ("data", "data_id"), [("local corpus", "local-corpus"), ("team/v1.0", "team/v1.0"), ("通话", "unknown")]
)
def test_scores_are_numbers_under_a_dataset_id(data, data_id):
    (result,) = header(training_runs=[run(data=data, scores={"test": {"f1": 0.5, "eer": math.nan}})]).eval_results
    assert (result.dataset_type, result.dataset_name, result.metric_value) == (data_id, data, 0.5)


def test_the_base_model_is_the_nearest_other_one_on_the_hub():
    runs = [run(base_model=name) for name in ("public/bert", "team/encoder", "team/new", None)]
    assert header(training_runs=runs).base_model == "team/encoder"


def test_a_licence_chosen_on_the_hub_outlives_each_new_card(local_hub, encoder_folder, run_command):
    write_on_hub("team/licensed", "---\nlicense: mit\n---\n")
    for _ in range(2):
        publish(encoder_folder, "team/licensed")
        card = card_on(local_hub, "team/licensed")
        assert card.data.license == "mit"
        assert "Pause objective" in card.text
    assert run_command("publish", encoder_folder, "team/licensed", license="apache-2.0") == 0
    assert card_on(local_hub, "team/licensed").data.license == "apache-2.0"
    assert card_on(local_hub, "team/licensed").data.eval_results


def test_an_edited_card_is_kept_and_names_no_local_path(local_hub, encoder_folder, tmp_path):
    write_on_hub("team/edited", "Written on the Hub.")
    publish(encoder_folder, "team/edited")
    assert local_hub.repos["team/edited"].files()["README.md"] == b"Written on the Hub."
    card = shutil.copytree(encoder_folder, tmp_path / encoder_folder.name) / "README.md"
    card.write_text(card.read_text().replace(GENERATED_MARK, "Written here."))
    publish(card.parent, "team/edited")
    text = card_on(local_hub, "team/edited").text
    assert "Written here." in text
    assert "from_pretrained('team/edited')" in text
    assert str(encoder_folder.parent) not in text


def test_the_hubs_reason_for_refusing_a_card_is_passed_on(local_hub, encoder_folder, monkeypatch):
    monkeypatch.setattr(local_hub, "card_errors", [{"message": '"license" must be one of'}])
    with pytest.raises(InputError, match='"license" must be one of'):
        publish(encoder_folder, "team/refused", license="mine")
    assert local_hub.repos["team/refused"].files() == {}
