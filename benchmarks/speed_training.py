"""Our two training runs, and the same work done the stock way. Loading the model is not timed; tokenising is."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
import torchcrf
import transformers
from torch import nn

from benchmarks.stock_tagger import stock_example
from pause_bert import PauseBertForPreTraining, PreTrainingCollator, encode_corpus, read_rows
from pause_bert.models.tags import bio_labels
from pause_bert.scoring.entities import score_tags
from pause_bert.tagging.loading import quiet_transformers
from pause_bert.training.arguments import PreTrainingRun, TaggerOptions, TaggerRun
from pause_bert.training.run import make_trainer, silence
from pause_bert.training.sources import Source
from pause_bert.training.stream import Epochs
from pause_bert.training.survey import survey
from pause_bert.training.tagging import new_tagger, score_model, tagger_trainer

QUIET: dict[str, Any] = {
    "save_strategy": "no",
    "logging_strategy": "no",
    "use_cpu": True,
    "per_device_train_batch_size": 32,
}
GROUPED = QUIET | {"train_sampling_strategy": "group_by_length"}  # the peer's best setting: little padding


def pretraining(ours: bool, encoder: str, path: Path, peer_bf16: bool) -> tuple[float, Any]:
    """The time for one pass with dropout off, and the model's masked-word loss on one fixed batch."""
    rows, tokenizer = list(read_rows(path)), transformers.AutoTokenizer.from_pretrained(encoder)
    model_class = PauseBertForPreTraining if ours else transformers.BertForMaskedLM
    with TemporaryDirectory() as folder, quiet_transformers():
        model = model_class.from_pretrained(encoder, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)
        probe = tokenizer("revenue grew in the [MASK] quarter", return_tensors="pt")["input_ids"]
        labels = torch.where(probe == tokenizer.mask_token_id, tokenizer.convert_tokens_to_ids("third"), -100)
        answer = model.train()(probe, labels=labels).loss.item()
        start = time.perf_counter()
        if ours:
            arguments = PreTrainingRun(folder, num_train_epochs=1, learning_rate=1e-4, **QUIET)
            stream = Epochs(encode_corpus(rows, tokenizer, model), arguments)
            trainer = make_trainer(model, tokenizer, arguments, stream, PreTrainingCollator(tokenizer), False)
        else:
            examples = [{"input_ids": ids} for ids in tokenizer([" ".join(row["words"]) for row in rows])["input_ids"]]
            arguments = transformers.TrainingArguments(folder, num_train_epochs=1, bf16=peer_bf16, **GROUPED)
            model.set_attn_implementation("eager" if peer_bf16 else "sdpa")  # the faster for each type
            trainer = transformers.Trainer(
                model, arguments, transformers.DataCollatorForLanguageModeling(tokenizer), examples
            )
        silence(trainer)
        trainer.train()
    return time.perf_counter() - start, [answer]


class PlainTagger(nn.Module):
    """A frozen encoder, a BiLSTM and pytorch-crf, as one would write it first."""

    def __init__(self, encoder: str, size: int) -> None:
        super().__init__()
        self.encoder = transformers.AutoModel.from_pretrained(encoder).requires_grad_(False)
        self.lstm = nn.LSTM(self.encoder.config.hidden_size, 128, batch_first=True, bidirectional=True)
        self.dropout, self.emission, self.crf = nn.Dropout(0.1), nn.Linear(256, size), torchcrf.CRF(size, True)

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor, labels: torch.Tensor) -> Any:
        states = self.encoder.eval()(input_ids, attention_mask=attention_mask)[0]
        firsts = labels != -100
        lengths = firsts.sum(1)
        words, tags = (nn.utils.rnn.pad_sequence(x[firsts].split(lengths.tolist()), True) for x in (states, labels))
        packed = nn.utils.rnn.pack_padded_sequence(self.dropout(words), lengths, True, enforce_sorted=False)
        emissions = self.emission(self.dropout(nn.utils.rnn.pad_packed_sequence(self.lstm(packed)[0], True)[0]))
        mask = torch.arange(tags.size(1)) < lengths[:, None]
        if self.training:
            return {"loss": -self.crf(emissions, tags, mask, "token_mean")}
        return self.crf.decode(emissions, mask)


def frozen_tagger(ours: bool, encoder: str, path: Path) -> tuple[float, Any]:
    """The time for ten epochs, and the share of the training words that are then tagged right."""
    rows = list(read_rows(path))
    types = survey(rows).types
    with TemporaryDirectory() as folder, quiet_transformers():
        if ours:
            options = TaggerOptions(model_name_or_path=encoder)
            model, tokenizer = new_tagger(options, types, 0)
            start = time.perf_counter()
            trainer = tagger_trainer(model, tokenizer, Source((str(path),)), options, TaggerRun(folder, **QUIET), {})
        else:
            labels, tokenizer = bio_labels(types), transformers.AutoTokenizer.from_pretrained(encoder)
            model, start = PlainTagger(encoder, len(labels)), time.perf_counter()
            examples = [stock_example(row, tokenizer, labels) for row in rows]
            schedule = {"num_train_epochs": 10, "learning_rate": 5e-3, "warmup_steps": 0.05}
            collator = transformers.DataCollatorForTokenClassification(tokenizer)
            trainer = transformers.Trainer(
                model, transformers.TrainingArguments(folder, **schedule, **GROUPED), collator, examples
            )
        silence(trainer)
        trainer.train()
        seconds = time.perf_counter() - start
    if ours:
        return seconds, [1 - score_model(model, tokenizer, rows)["ter"]]
    with torch.no_grad():
        batches = (collator(examples[start : start + 32]) for start in range(0, len(examples), 32))
        found = [[labels[tag] for tag in path] for batch in batches for path in model.eval()(**batch)]
    return seconds, [1 - score_tags([row["ner_tags"] for row in rows], found)["ter"]]
