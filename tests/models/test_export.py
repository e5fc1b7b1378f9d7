import subprocess
import sys

import pytest
import torch
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer

from pause_bert import BertLstmCrfForTokenClassification, Transcript, load_tagger, read_rows
from pause_bert.corpus import row_words
from pause_bert.models import networks
from pause_bert.models.networks import torch_tagger

TINY = "google/bert_uncased_L-2_H-128_A-2"
LABELS = {"id2label": dict(enumerate(["O", "B-X", "I-X"]))}


@pytest.fixture(scope="module")
def transcript(corpus):
    """Short utterances, then one that is many windows long."""
    words = [word._replace(syllables=(word.text,)) for row in read_rows(corpus, "test") for word in row_words(row)]
    return Transcript("", words + [word._replace(ends_utterance=False) for word in words])


@pytest.mark.parametrize("kind", ["trained", "syllables", "stock"])
def test_onnx_gives_the_same_entities_at_any_batch_size(kind, tagger_folder, transcript, tmp_path, run_command):
    torch.manual_seed(0)
    source = tagger_folder if kind == "trained" else tmp_path / "source"
    if kind == "syllables":
        inputs = {"use_syllables": True, "use_case": True}
        BertLstmCrfForTokenClassification.from_pretrained(TINY, **inputs, **LABELS).save_pretrained(source)
    elif kind == "stock":
        AutoModelForTokenClassification.from_pretrained(TINY, **LABELS).save_pretrained(source)
        AutoTokenizer.from_pretrained(TINY).save_pretrained(source)
    assert run_command("export", source, tmp_path / "onnx") == 0
    assert run_command("export", source, tmp_path / "onnx") == 1
    wanted, exported = load_tagger(source).tag(transcript), load_tagger(tmp_path / "onnx")
    assert wanted.entities
    for exported.batch_tokens in (1, 4096):
        found = exported.tag(transcript)
        assert found.tags == wanted.tags
        assert [x.score for x in found.entities] == pytest.approx([x.score for x in wanted.entities], abs=1e-3)
    script = "import sys; sys.modules.update(torch=None, transformers=None); import pause_bert.__main__"
    subprocess.run(
        [sys.executable, "-c", script, "tag", "examples/requests.ctm", "--model", tmp_path / "onnx"], check=True
    )


@pytest.fixture
def bfloat16(monkeypatch):
    """Where oneDNN has no bfloat16 kernel, autocast emulates the type in torch's own layers."""
    if not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        fast = networks._OneDnnLinear
        monkeypatch.setattr(
            networks, "_OneDnnLinear", lambda linear, dtype: linear if dtype == torch.bfloat16 else fast(linear, dtype)
        )


@pytest.mark.usefixtures("bfloat16")
def test_bfloat16_keeps_the_tags_because_close_calls_are_read_again(transcript):
    """An untrained head makes many close calls."""
    torch.manual_seed(0)
    model, tokenizer = (
        AutoModelForTokenClassification.from_pretrained(TINY, **LABELS),
        AutoTokenizer.from_pretrained(TINY),
    )
    exact, fast = (torch_tagger(model, tokenizer, bfloat16) for bfloat16 in (False, True))
    wanted = exact.tag(transcript).tags
    assert fast.tag(transcript).tags == wanted
    fast.network = fast.draft_network
    assert fast.tag(transcript).tags != wanted
    assert model.dtype == torch.float32


@pytest.mark.usefixtures("bfloat16")
@pytest.mark.parametrize("repeats", [1, 20])
@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta", "modernbert"])
def test_the_faster_linear_layers_give_the_models_own_scores(family, repeats):
    tokenizer = AutoTokenizer.from_pretrained(TINY)
    sizes = {"hidden_size": 256, "num_hidden_layers": 1, "num_attention_heads": 4, "intermediate_size": 32}
    config = AutoConfig.for_model(family, vocab_size=len(tokenizer), pad_token_id=0, **sizes, **LABELS)
    torch.manual_seed(0)
    model = AutoModelForTokenClassification.from_config(config).eval()
    texts = ["we met in oslo", "hi"] * repeats
    batch = dict(tokenizer(texts, padding=True, return_token_type_ids=False, return_tensors="pt"))
    words = batch["attention_mask"].bool()
    wanted, layers = model(**batch).logits[words].detach().numpy(), list(model.modules())
    tagger = torch_tagger(model, tokenizer, bfloat16=True)
    arrays = {name: values.numpy() for name, values in (batch | {"word_mask": words}).items()}
    assert tagger.network(arrays) == pytest.approx(wanted, abs=1e-5)
    assert tagger.draft_network(arrays) == pytest.approx(wanted, abs=0.02)
    assert list(model.modules()) == layers
