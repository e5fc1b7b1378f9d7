"""`pause-bert pretrain`."""

from pause_bert.cli.training import logging_to_stderr, parse
from pause_bert.training.arguments import CorpusArguments, PreTrainingOptions, PreTrainingRun


def main(argv: list[str]) -> int:
    classes = PreTrainingOptions, CorpusArguments, PreTrainingRun
    options, corpus, arguments = parse("pretrain", "Pre-train BERT on masked words and pauses.", classes, argv)

    from pause_bert.training.pretraining import pretrain

    with logging_to_stderr():
        scores = pretrain(options, corpus, arguments)
    for split, losses in scores.items() if arguments.should_save else ():
        print(split, *(f"{name} {value:.4f}" for name, value in losses.items()), sep="  ")
    return 0
