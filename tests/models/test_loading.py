"""A stock checkpoint can name a pickle or compiled code in its config. Neither is loaded unasked."""

import json

import pytest
import torch
from transformers import AutoTokenizer, BertConfig, BertForTokenClassification

from pause_bert import InputError, load_tagger


@pytest.mark.parametrize(
    ("setting", "cause"),
    [({"transformers_weights": "adapter_model.bin"}, "a pickle"), ({"attn_implementation": "a/b"}, "runs code from")],
)
def test_a_config_cannot_bring_in_a_pickle_or_a_kernel(tmp_path, setting, cause):
    tokenizer = AutoTokenizer.from_pretrained("google/bert_uncased_L-2_H-128_A-2")
    model = BertForTokenClassification(
        BertConfig(
            vocab_size=len(tokenizer), hidden_size=4, num_hidden_layers=1, num_attention_heads=1, intermediate_size=4
        )
    )
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    torch.save(model.state_dict(), tmp_path / "adapter_model.bin")
    assert load_tagger(tmp_path).language is None
    config = tmp_path / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | setting))
    with pytest.raises(InputError, match=cause):
        load_tagger(tmp_path)
