"""Fit the weights in pause_bert/names/weights.py on the train calls of Earnings-21, and try thresholds.

A tagger is too sure of the calls that it was trained on. So each call is also tagged by a weak feature CRF that was
trained on other calls, and the weights have to serve both.
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.special import expit

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.names_calls import LIST, Call, count_corrections, letters, pad_list, read_calls, table_cells, words
from datasets_scripts.earnings21 import METADATA
from datasets_scripts.sources import find_root
from pause_bert.corpus import Row, to_rows
from pause_bert.models.entities import Tagged
from pause_bert.models.tags import spans_to_tags
from pause_bert.names import NameMatcher, read_names
from pause_bert.names.hearing import AMOUNTS
from pause_bert.names.matcher import Findings
from pause_bert.syllables.feature_crf import FeatureCrfTagger, FeatureSettings
from pause_bert.tagging import load_tagger

SYSTEMS = ("kaldi", "amazon", "microsoft")
THRESHOLDS = (0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7)
LONG_LIST = 30_000
# By recogniser, split and tagger.
TaggedCalls = dict[tuple[str, str, str], list[tuple[Call, Tagged]]]


class Trial(NamedTuple):
    """One tagged call searched for one list. The arrays have a row for each candidate."""

    call: Call
    matcher: NameMatcher
    found: Findings
    terms: np.ndarray
    right: np.ndarray
    importance: np.ndarray


def tag_calls(root: Path, model: str) -> TaggedCalls:
    calls = {
        (system, split): read_calls(root, system, split) for system in SYSTEMS for split in ("train", "validation")
    }
    halves = [calls["kaldi", "train"][1::2], calls["kaldi", "train"][::2]]
    crfs = [FeatureCrfTagger.train(_coarse_rows(half), FeatureSettings(), max_iterations=50) for half in halves]
    tagger, tagged = load_tagger(model), {}
    for key, group in calls.items():
        tagged[*key, "crf"] = [(call, crfs[index % 2].tag(call.transcript)) for index, call in enumerate(group)]
        if key[1] == "validation" or key[0] == "amazon":
            tagged[*key, "model"] = [(call, tagger.tag(call.transcript)) for call in group]
    return tagged


def _coarse_rows(calls: Iterable[Call]) -> Iterator[Row]:
    for transcript, mentions in calls:
        spans = [m.span._replace(type="CARDINAL" if m.span.type in AMOUNTS else "NAME") for m in mentions if m.span]
        labelled = zip(transcript.words, spans_to_tags(spans, len(transcript.words)), strict=True)
        yield from to_rows(replace(transcript, words=[word._replace(tag=tag) for word, tag in labelled]))


def run_trial(call: Call, tagged: Tagged, matcher: NameMatcher) -> Trial:
    """A candidate with the right name and the wrong edges is not counted, and a repeated one counts for less."""
    found, places = matcher.search(tagged), defaultdict(list)
    for mention in call.mentions:
        places[letters(mention.said)].append(mention)
    repeats = Counter((candidate.heard, candidate.name) for candidate, _ in found.near)
    right, importance = [], []
    for (start, end, heard, name, *_), _ in found.near:
        spans = [m.span[1:] for m in places[letters(matcher.names[name].text)] if m.span and m.overlaps(start, end)]
        right.append(bool(spans))
        importance.append(repeats[heard, name] ** -0.5 if not spans or (start, end) in spans else 0)
    terms = np.array([list(terms.values()) for _, terms in found.near], np.float32)
    return Trial(call, matcher, found, terms, np.array(right), np.array(importance))


def other_lists(calls: TaggedCalls, names: Sequence[str]) -> Iterator[Trial]:
    """Trials that show what the list's length is worth: a long list, and a short one made for the call."""
    long_list, random = NameMatcher(pad_list(names, LONG_LIST)), Random(0)
    for index, (call, tagged) in enumerate(calls["kaldi", "train", "crf"] + calls["amazon", "train", "crf"]):
        said = {letters(mention.said) for mention in call.mentions}
        short = [name for name in names if letters(name) in said]
        yield run_trial(call, tagged, NameMatcher(short + random.sample(names, len(short))))
        if index % 4 == 0:
            yield run_trial(call, tagged, long_list)


def fit(trials: Sequence[Trial], penalty: float = 0.3) -> np.ndarray:
    """Logistic regression with a Gaussian prior, by Newton's method."""
    columns = zip(*(trial[3:] for trial in trials if len(trial.right)), strict=True)
    terms, right, importance = (np.concatenate(column).astype(float) for column in columns)
    weights = np.zeros(terms.shape[1])
    for _ in range(14):
        p = expit(terms @ weights)
        curvature = terms.T @ (terms * (importance * p * (1 - p))[:, None]) + penalty * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, terms.T @ (importance * (p - right)) + penalty * weights)
    return weights


def report(calls: TaggedCalls, names: Sequence[str]) -> None:
    matcher, listed = NameMatcher(names), set(map(words, names))
    trials = {key: [run_trial(call, tagged, matcher) for call, tagged in group] for key, group in calls.items()}
    training = [trial for key, group in trials.items() if key[1] == "train" for trial in group]
    weights = fit([*training, *other_lists(calls, names)])
    print("WEIGHTS =", dict(zip(training[0].found.near[0][1], weights.round(2).tolist(), strict=True)))
    for key, group in trials.items():
        for matcher.threshold in THRESHOLDS:
            counts = Counter[str]()
            for trial in group:
                entities = matcher.decide(trial.found, expit(trial.terms @ weights).tolist()).entities
                counts += count_corrections(trial.call, entities, listed)
            print(f"| {' | '.join(key)} | {matcher.threshold} | {table_cells(counts)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=Path, required=True, help="the Earnings-21 folder, in its publisher's layout")
    parser.add_argument("--model", required=True, help="a tagger trained on the train calls")
    args = parser.parse_args()
    root = find_root(args.source, METADATA)
    report(tag_calls(root, args.model), [name.text for name in read_names(root / LIST)])


if __name__ == "__main__":
    main()
