import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModelForMaskedLM, AutoModelForTokenClassification, AutoTokenizer, pipeline

from pause_bert import BertLstmCrfForTokenClassification as Tagger
from pause_bert import TaggingCollator, encode_corpus, read_rows
from pause_bert.models.encoder_cache import EncoderCache

TINY = "google/bert_uncased_L-2_H-128_A-2"
LABELS = {"id2label": dict(enumerate(["O", "B-X", "I-X"]))}
ROWS = [
    {"words": ["fly", "to", "Ouagadougou", "O'Neill", "now"], "ner_tags": ["O", "O", "B-X", "I-X", "O"]},
    {"words": ["oslo"], "ner_tags": ["B-X"]},
]


@pytest.mark.parametrize(
    "name", [TINY, "distilbert/distilbert-base-uncased", "FacebookAI/roberta-base", "answerdotai/ModernBERT-base"]
)
def test_takes_each_kind_of_encoder_and_reloads_identically(name, tmp_path):
    """The real config and tokenizer, with the encoder shrunk so that the test is quick."""
    config, tokenizer = AutoConfig.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    config.update({"hidden_size": 24, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 24})
    if config.model_type == "modernbert":
        config.layer_types = config.layer_types[:1]
    source = AutoModelForMaskedLM.from_config(config).eval()
    source.save_pretrained(tmp_path / "encoder")
    tokenizer.save_pretrained(tmp_path / "encoder")

    model = Tagger.from_pretrained(tmp_path / "encoder", lstm_size=8, **LABELS)
    batch = TaggingCollator(tokenizer)(encode_corpus(ROWS, tokenizer, model))
    assert batch["word_mask"].sum(1).tolist() == [5, 1]
    torch.testing.assert_close(model.bert(batch["input_ids"])[0], source.base_model(batch["input_ids"])[0])
    torch.nn.init.normal_(model.crf.transitions)
    output = model(**batch)
    assert output.loss.isfinite()
    torch.testing.assert_close(model(batch["input_ids"], batch["attention_mask"]).logits, output.logits)

    model.save_pretrained(tmp_path / "tagger")
    assert str(tmp_path) not in (tmp_path / "tagger/config.json").read_text()
    for loader in (Tagger, AutoModelForTokenClassification):
        assert torch.equal(loader.from_pretrained(tmp_path / "tagger")(**batch).logits, output.logits)


def test_a_checkpoint_that_would_leave_the_encoder_random_is_refused(encoder_folder, tmp_path):
    (tmp_path / "config.json").write_bytes((encoder_folder / "config.json").read_bytes())
    weights = load_file(encoder_folder / "model.safetensors")
    save_file({key.replace("bert.", "other."): value for key, value in weights.items()}, tmp_path / "model.safetensors")
    with pytest.raises(ValueError, match="left random"):
        Tagger.from_pretrained(tmp_path)


def test_old_layer_norm_names_are_saved_in_their_new_form(tmp_path):
    Tagger.from_pretrained(TINY).save_pretrained(tmp_path)
    old = {key.replace("Norm.weight", "Norm.gamma"): v for key, v in load_file(tmp_path / "model.safetensors").items()}
    save_file(old, tmp_path / "model.safetensors")
    Tagger.from_pretrained(tmp_path).save_pretrained(tmp_path / "again")
    assert "bert.embeddings.LayerNorm.weight" in load_file(tmp_path / "again/model.safetensors")


@pytest.mark.parametrize("frozen", [True, False])
def test_a_frozen_encoder_has_no_dropout_and_no_gradient(encoder_folder, frozen):
    model = Tagger.from_pretrained(encoder_folder, **LABELS, **({} if frozen else {"freeze_encoder": False})).train()
    tokenizer = model.get_tokenizer()
    model(**TaggingCollator(tokenizer)(encode_corpus(ROWS, tokenizer, model))).loss.backward()
    assert model.bert.training != frozen
    assert {parameter.grad is None for parameter in model.bert.parameters()} == {frozen}
    assert model.crf.transitions.grad.any()


def test_padding_and_the_cache_change_no_answer(tagger_folder, corpus):
    model = Tagger.from_pretrained(tagger_folder)
    collate = TaggingCollator(model.get_tokenizer())
    examples = encode_corpus(read_rows(corpus, "test"), model.get_tokenizer(), model)[:8]
    together = model(**collate(examples)).logits
    model.encoder_cache = EncoderCache()
    for example, logits in [*zip(examples, together, strict=True)] * 2:
        alone = model(**collate([example])).logits[0]
        torch.testing.assert_close(alone, logits[: len(alone)], atol=1e-3, rtol=1e-3)


def test_the_stock_pipeline_gives_the_crf_answer_where_emissions_disagree(tagger_folder):
    model = Tagger.from_pretrained(tagger_folder)
    text = "book a flight from new york to st john's next monday"
    with torch.no_grad():  # emissions now favour an I- tag everywhere, and the transitions take it back
        inside = model.config.label2id["I-SONG"]
        model.tagger_head.emission.bias[inside] += 100
        model.crf.transitions[:, inside] -= 100
    options = {"model": model, "tokenizer": model.get_tokenizer()}
    stock = pipeline("token-classification", aggregation_strategy="simple", **options)(text)
    wanted = [("CITY", "new york"), ("CITY", "st john's"), ("DATE", "next monday")]
    assert [(entity["entity_group"], text[entity["start"] : entity["end"]]) for entity in stock] == wanted
    assert [(entity["type"], entity["text"]) for entity in pipeline("spoken-ner", **options)(text)] == wanted


def test_both_models_train_under_the_stock_trainer(encoder_folder, corpus, tmp_path):
    import datasets

    from pause_bert import PauseBertForPreTraining, PreTrainingCollator

    data = datasets.load_dataset("json", data_files=str(corpus / "test.jsonl"), cache_dir=tmp_path, split="train")
    labels = ["O", *sorted({tag for tags in data["ner_tags"] for tag in tags} - {"O"})]
    tagger = Tagger.from_pretrained(encoder_folder, id2label=dict(enumerate(labels)), lstm_size=16)
    for model, collator in (
        (PauseBertForPreTraining.from_pretrained(encoder_folder), PreTrainingCollator),
        (tagger, TaggingCollator),
    ):
        tokenizer = AutoTokenizer.from_pretrained(encoder_folder)
        examples = encode_corpus(data, tokenizer, model)
        arguments = transformers.TrainingArguments(tmp_path, learning_rate=5e-3, num_train_epochs=6, use_cpu=True)
        trainer = transformers.Trainer(model, arguments, collator(tokenizer), examples, examples)
        before = trainer.evaluate()["eval_loss"]
        trainer.train()
        assert trainer.evaluate()["eval_loss"] < 0.9 * before
