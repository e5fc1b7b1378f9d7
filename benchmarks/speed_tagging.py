"""The stock token-classification pipeline as the peer of `pause-bert tag`. As a script: DTYPE CTM_FILE..."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

MODEL = "dslim/bert-base-NER-uncased"
REQUEST = "call angela merkel in berlin tomorrow"


def stock_pipeline(**options: Any) -> Any:
    from transformers import pipeline

    return pipeline("token-classification", MODEL, aggregation_strategy="first", **options)


def request(model: str | None) -> tuple[float, Any]:
    """The time for one six-word request with the model loaded: by the peer, our pipeline, or an exported folder."""
    from benchmarks.measure import median_seconds

    if model is None:
        stock = stock_pipeline()
        return median_seconds(lambda: stock(REQUEST), 3), {entity["word"] for entity in stock(REQUEST)}
    from pause_bert import load_tagger
    from pause_bert.models.inputs import as_transcript

    tagger = load_tagger(model)
    seconds = median_seconds(lambda: tagger.tag(as_transcript(REQUEST)), 3)
    return seconds, {entity.text for entity in tagger.tag(as_transcript(REQUEST)).entities}


def _entities(dtype: str, *files: str) -> Iterator[dict[str, Any]]:
    # Windows and overlap like ours: at its default of 512 tokens, attention costs the peer more.
    stock = stock_pipeline(stride=24, batch_size=4, dtype=dtype)
    stock.model.set_attn_implementation("eager" if dtype == "bfloat16" else "sdpa")  # the faster for each type
    stock.tokenizer.model_max_length = 256
    for file in files:
        lines = [line.split() for line in Path(file).read_text(encoding="utf-8").splitlines()]
        text = " ".join(fields[4] for fields in lines)
        for entity in stock(text):
            first = text.count(" ", 0, entity["start"])
            end = first + text.count(" ", entity["start"], entity["end"]) + 1
            yield {"recording": lines[0][0], "type": entity["entity_group"], "start_word": first, "end_word": end}


if __name__ == "__main__":
    for found in _entities(*sys.argv[1:]):
        print(json.dumps(found))
