"""Fine-tune an encoder as transformers' `run_ner.py` does, on our corpus rows. It takes all of `TrainingArguments`."""

from dataclasses import dataclass
from typing import Any

import transformers

from pause_bert.corpus import Row, read_rows
from pause_bert.models.normalization import normalize
from pause_bert.models.tags import bio_labels
from pause_bert.training.survey import survey


@dataclass
class Inputs:
    model_name_or_path: str
    train_file: list[str]


def stock_example(row: Row, tokenizer: Any, labels: list[str]) -> dict[str, list[int]]:
    """A row's tokens, with each word's label on its first. The words are normalised as `pause-bert tag` will."""
    encoding = tokenizer([normalize(word) for word in row["words"]], is_split_into_words=True)
    owners = encoding.word_ids()
    firsts = (None if word == before else word for before, word in zip([None, *owners], owners, strict=False))
    tags = [-100 if word is None else labels.index(row["ner_tags"][word]) for word in firsts]
    return {"input_ids": encoding["input_ids"], "labels": tags}


def main() -> None:
    parser = transformers.HfArgumentParser((Inputs, transformers.TrainingArguments), description=__doc__)
    inputs, arguments = parser.parse_args_into_dataclasses()
    rows = [row for file in inputs.train_file for row in read_rows(file, labelled=True)]
    labels, tokenizer = (
        bio_labels(survey(rows).types),
        transformers.AutoTokenizer.from_pretrained(inputs.model_name_or_path),
    )
    examples = [stock_example(row, tokenizer, labels) for row in rows]
    transformers.set_seed(arguments.seed)
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        inputs.model_name_or_path, id2label=dict(enumerate(labels)), attn_implementation="eager"
    )
    # So that `tag` gives it no longer windows than it has learned from, as it does for our taggers.
    model.config.window_tokens = min(128, max(len(example["input_ids"]) for example in examples))
    collator = transformers.DataCollatorForTokenClassification(tokenizer)
    trainer = transformers.Trainer(model, arguments, collator, examples, processing_class=tokenizer)
    trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    main()
