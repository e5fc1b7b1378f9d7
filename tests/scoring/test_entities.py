import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import classification_report
from seqeval.scheme import IOB2

from pause_bert.errors import InputError
from pause_bert.models.tags import find_spans
from pause_bert.scoring.entities import score_tags

TAGS = st.sampled_from(["O", "B-PER", "I-PER", "B-WORK-OF-ART", "I-WORK-OF-ART"])
PAIRS = st.lists(st.lists(st.tuples(TAGS, TAGS), max_size=6), min_size=1, max_size=5)
SEQEVAL_NAMES = {"precision": "precision", "recall": "recall", "f1": "f1-score", "support": "support"}


def unzip(pairs):
    return [[[pair[side] for pair in row] for row in pairs] for side in (0, 1)]


@given(PAIRS)
def test_agrees_with_strict_seqeval(pairs):
    references, predictions = unzip([*pairs, [("B-PER", "B-PER")]])  # seqeval fails if there is no entity at all
    ours = score_tags(references, predictions)
    theirs = classification_report(
        references, predictions, mode="strict", scheme=IOB2, output_dict=True, zero_division=0
    )
    assert set(ours["per_type"]) == {name for name in theirs if not name.endswith(" avg")}
    for name, scores in (ours["per_type"] | {"micro avg": ours}).items():
        for key, their_key in SEQEVAL_NAMES.items():
            assert scores[key] == pytest.approx(theirs[name][their_key])


@given(PAIRS)
def test_error_rates_agree_with_counting_one_by_one(pairs):
    references, predictions = unzip(pairs)
    scores, words = score_tags(references, predictions), [pair for row in pairs for pair in row]
    for kind, ours in (scores["per_type"] | {"": scores}).items():
        wanted, found = (
            [{span for span in find_spans(tags) if kind in span.type} for tags in side]
            for side in (references, predictions)
        )
        rows = list(zip(wanted, found, strict=True))
        assert ours["eer"] == sum(len(a - b) for a, b in rows) / max(sum(map(len, wanted)), 1)
        assert ours["ter"] == sum(a != b and kind in a + b for a, b in words) / max(len(words), 1)
        assert ours["uer"] == sum(a != b for a, b in rows) / len(rows)


@given(PAIRS, st.data())
def test_a_domain_scores_as_its_utterances_alone(pairs, data):
    domains = [data.draw(st.sampled_from(["music", "sports", None])) for _ in pairs]
    per_domain = score_tags(*unzip(pairs), domains)["per_domain"]
    assert set(per_domain) == set(domains) - {None}
    for domain, scores in per_domain.items():
        alone = score_tags(*unzip([row for row, name in zip(pairs, domains, strict=True) if name == domain]))
        assert scores == {key: alone[key] for key in scores}


def test_nothing_scores_zero():
    assert score_tags([], [], []) == dict.fromkeys([*SEQEVAL_NAMES, "eer", "ter", "uer"], 0) | {
        "per_type": {},
        "per_domain": {},
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([["O"]], []), "1 references but 0 predictions"),
        (([["O"]], [["O"]], []), "0 domains"),
        (([["O"], ["O"]], [["O"], ["O", "O"]]), "utterance 2"),
        (([["PER"]], [["O"]]), "'PER'"),
        (([["O"]], [[3]]), "tag 3"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        score_tags(*arguments)


def test_imports_nothing_heavy():
    check = "import sys, pause_bert.scoring.entities; assert not {'torch', 'datasets', 'evaluate'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
