"""What someone who never installed pause-bert does with our checkpoints. Prints what came out, as JSON."""

import contextlib
import json
import re
import sys
from pathlib import Path

OURS_TO_INSTALL = ("pause_bert", "torchcrf", "wrapt", "orjson", "rapidfuzz", "evaluate", "seqeval")
sys.modules.update(dict.fromkeys(OURS_TO_INSTALL))


def main(text):
    import transformers
    from huggingface_hub import hf_hub_download

    remote, result = {"trust_remote_code": True}, {"missing": []}
    for loader, name in (("AutoModelForPreTraining", "encoder"), ("AutoModelForTokenClassification", "tagger")):
        card = Path(hf_hub_download(f"team/{name}", "README.md")).read_text()
        exec(re.search(r"```python\n(.*?)```", card, re.DOTALL)[1], {})
        result[f"{name} card ran remote code"] = any("pause_bert" in x and "." in x for x in sys.modules)
        model, info = getattr(transformers, loader).from_pretrained(f"team/{name}", output_loading_info=True, **remote)
        result["missing"] += info["missing_keys"]
    for version in ("v1.0", "v2.0"):
        result[version] = transformers.pipeline("spoken-ner", model="team/tagger", revision=version, **remote)(text)
    stock = transformers.pipeline(
        "token-classification", "team/tagger", revision="v1.0", aggregation_strategy="simple", **remote
    )
    result["stock"] = [[entity["entity_group"], text[entity["start"] : entity["end"]]] for entity in stock(text)]

    labels = dict(enumerate(["O", "B-VEHICLE", "I-VEHICLE"]))
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        "team/tagger", id2label=labels, ignore_mismatched_sizes=True, **remote
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained("team/tagger", **remote)
    rows = [{**tokenizer("find a train to oslo"), "labels": [-100, 0, 1, 2, 0, 0, -100]}] * 8
    arguments = transformers.TrainingArguments("tuned", learning_rate=0.05, max_steps=20, use_cpu=True)
    trainer = transformers.Trainer(model, arguments, transformers.DataCollatorForTokenClassification(tokenizer), rows)
    trainer.train()
    trainer.save_model()
    result["tuned"] = transformers.pipeline("spoken-ner", model="tuned", **remote)("find a train to oslo")
    return result


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        found = main(sys.argv[1])
    print(json.dumps(found))
