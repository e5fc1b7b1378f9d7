import math

import pytest
import torch
from transformers import AutoModel, AutoModelForMaskedLM, AutoModelForPreTraining, BertModel

from pause_bert import PauseBertConfig, PauseBertForPreTraining

NAN = math.nan
PAUSES = [NAN, 0, 59, 60, 310, 311, 10_000, 10_001, NAN, NAN]
BATCH = {
    "input_ids": torch.arange(10)[None],
    "labels": torch.tensor([[-100, 5, -100, 7, *[-100] * 6]]),
    "word_mask": torch.tensor([[False, *[True] * 8, False]]),
    "pauses_ms": torch.tensor([PAUSES]),
}


def tiny(**settings):
    torch.manual_seed(0)
    size = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 16}
    return PauseBertForPreTraining(PauseBertConfig(vocab_size=20, initializer_range=0.5, **size, **settings)).eval()


def minus_log_softmax(scores, index):
    return math.log(sum(map(math.exp, scores))) - scores[index]


def test_hbc_loss_is_the_published_formula():
    output = tiny(pause_objective="hbc", pause_weight=0.3)(**BATCH)
    words, pauses = output.logits[0].tolist(), output.pause_logits[0].tolist()
    mlm = minus_log_softmax(words[1], 5) + minus_log_softmax(words[3], 7)
    presence = sum(minus_log_softmax([0, pauses[at][0]], int(at > 1)) for at in range(1, 7))
    bins = sum(minus_log_softmax(pauses[at][1:], kind) for at, kind in {2: 0, 3: 1, 4: 1, 5: 2, 6: 2}.items())
    assert output.mlm_loss.item() == pytest.approx(mlm / 2, rel=1e-5)
    assert {name: part.item() * 2 for name, part in output.pause_parts.items()} == pytest.approx(
        {"presence": presence, "bin": bins}, rel=1e-5
    )
    assert output.loss.item() == pytest.approx((mlm + 0.3 * (presence + bins)) / 2, rel=1e-5)


@pytest.mark.parametrize(
    ("objective", "target"), [("nlr", lambda ms: ms / 10_000), ("log", lambda ms: math.log1p(ms / 50))]
)
def test_regression_loss_is_the_squared_error_on_the_chosen_words(objective, target):
    output = tiny(pause_objective=objective)(**BATCH, pause_mask=torch.arange(10)[None] >= 5)
    wanted = sum((target(PAUSES[at]) - output.pause_logits[0, at, 0].item()) ** 2 for at in (5, 6))
    assert output.pause_loss.item() == pytest.approx(wanted / 2, rel=1e-5)


def test_pause_before_duration_and_rate_are_predicted_for_the_right_words():
    model = tiny(pause_objective="nlr", predict_pause_before=True, predict_duration=True)
    words = torch.tensor([[False, True, False, True, False]])
    pauses, durations = torch.tensor([[NAN, 500, NAN, 900, NAN]]), torch.tensor([[NAN, 0.25, NAN, 0.75, NAN]])
    output = model(
        torch.arange(5)[None], labels=torch.full((1, 5), -100), pauses_ms=pauses, word_mask=words, durations=durations
    )
    first, second = output.pause_logits[0, words[0]].tolist()
    assert output.pause_parts["regression_before"].item() == pytest.approx((second[1] - 0.05) ** 2, rel=1e-5)
    assert output.pause_parts["duration"].item() == pytest.approx(
        first[2] ** 2 + (second[2] - math.log(3)) ** 2, rel=1e-5
    )
    assert output.pause_parts["rate"].item() == pytest.approx(
        sum((x[3] + math.log(2)) ** 2 for x in (first, second)), rel=1e-5
    )


def test_no_objective_and_unknown_pauses_give_no_pause_loss():
    unknown = BATCH | {"pauses_ms": torch.full((1, 10), NAN)}
    for output in (tiny(pause_objective="none")(**BATCH), tiny(pause_objective="hbc")(**unknown)):
        assert output.pause_loss == 0
        assert output.loss == output.mlm_loss


def test_training_scores_masked_tokens_only_with_the_same_loss():
    model = tiny(hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)
    everywhere, masked = model(**BATCH), model.train()(**BATCH)
    assert (everywhere.logits.shape, masked.logits.shape) == ((1, 10, 20), (2, 20))
    torch.testing.assert_close(masked.loss, everywhere.loss)


def test_pause_losses_stay_float32_in_mixed_precision():
    with torch.autocast("cpu", torch.bfloat16):
        output = tiny()(**BATCH)
    assert output.logits.dtype == torch.bfloat16
    assert {output.pause_logits.dtype, output.pause_loss.dtype, output.loss.dtype} == {torch.float32}


def test_reloads_identically_through_every_class(tmp_path):
    model = tiny(pause_bins_ms=[40.0, 200.0])
    model.save_pretrained(tmp_path)
    for loader in (PauseBertForPreTraining, AutoModelForPreTraining, AutoModelForMaskedLM):
        assert loader.from_pretrained(tmp_path)(**BATCH).loss == model(**BATCH).loss
    for loader in (BertModel, AutoModel):
        encoder, info = loader.from_pretrained(tmp_path, output_loading_info=True)
        assert not info["missing_keys"]
        assert torch.equal(encoder(BATCH["input_ids"])[0], model.bert(BATCH["input_ids"])[0])


def test_a_newer_format_is_refused(tmp_path):
    model = tiny()
    model.config.format_version += 1
    model.save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="upgrade pause-bert"):
        AutoModelForPreTraining.from_pretrained(tmp_path)
