"""A tokenizer learned from a corpus's word counts."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import PreTrainedTokenizerFast

from pause_bert.models.normalization import normalize

_SPECIAL = {
    "pad_token": "[PAD]",
    "unk_token": "[UNK]",
    "cls_token": "[CLS]",
    "sep_token": "[SEP]",
    "mask_token": "[MASK]",
}
_MAX_TRAINER_WORDS = 2_000_000


def learn_tokenizer(word_counts: Mapping[str, int], kind: str, size: int, normalization: str) -> Any:
    """A `words` vocabulary of the `size` commonest words, or a `wordpiece` one of about `size` pieces."""
    counts: Counter[str] = Counter()
    for word, count in word_counts.items():
        for part in normalize(word, normalization).split():
            counts[part] += count
    ranked = sorted(counts, key=lambda word: (-counts[word], word))
    if kind == "words":
        tokenizer = Tokenizer(models.WordLevel(_numbered(ranked[:size]), unk_token="[UNK]"))
        tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    else:
        tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        # The trainer breaks ties by id, and numbers the pieces that continue a word in hash order unless given them.
        continuations = [f"##{letter}" for letter in sorted({letter for word in ranked for letter in word})]
        trainer = trainers.WordPieceTrainer(
            vocab_size=size, special_tokens=[*_SPECIAL.values(), *continuations], show_progress=False
        )
        tokenizer.train_from_iterator(_repeated(counts), trainer)
        learned = tokenizer.get_vocab()
        tokenizer = Tokenizer(models.WordPiece(_numbered(sorted(learned, key=learned.__getitem__)), unk_token="[UNK]"))
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    if normalization == "spoken":
        tokenizer.normalizer = normalizers.Lowercase()
    marks = [(mark, tokenizer.token_to_id(mark)) for mark in ("[CLS]", "[SEP]")]
    tokenizer.post_processor = processors.TemplateProcessing("[CLS] $A [SEP]", "[CLS] $A [SEP] $B:1 [SEP]:1", marks)
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, model_max_length=512, **_SPECIAL)


def _numbered(entries: list[str]) -> dict[str, int]:
    return {entry: index for index, entry in enumerate(dict.fromkeys([*_SPECIAL.values(), *entries]))}


def _repeated(counts: Counter[str]) -> Iterator[str]:
    """Text with each word as often as it was counted, scaled down for a large corpus."""
    scale = min(1.0, _MAX_TRAINER_WORDS / max(counts.total(), 1))
    for word, count in counts.items():
        yield f"{word} " * max(1, round(count * scale))
