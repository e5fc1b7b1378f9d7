"""`pause-bert train`."""

import argparse

from pause_bert.cli.training import logging_to_stderr, parse, print_scores


def main(argv: list[str]) -> int:
    chooser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    chooser.add_argument("--tagger")
    chosen, rest = chooser.parse_known_args(argv)
    if chosen.tagger == "feature-crf":
        from pause_bert.cli.train_features import main as train_features

        return train_features(rest)

    from pause_bert.training.arguments import CorpusArguments, TaggerOptions, TaggerRun

    classes = TaggerOptions, CorpusArguments, TaggerRun
    options, corpus, arguments = parse("train", "Train, score and run a BiLSTM-CRF tagger.", classes, argv)

    from pause_bert.training.tagging import evaluate_tagger, train_tagger

    only_scores = (arguments.do_eval and arguments.eval_strategy == "no") or arguments.do_predict
    trains = arguments.do_train or bool(corpus.train_file) or bool(corpus.dataset_name and not only_scores)
    with logging_to_stderr():
        scores = (train_tagger if trains else evaluate_tagger)(options, corpus, arguments)
    for split, values in scores.items() if arguments.should_save else ():
        print_scores(split, values)
    return 0
