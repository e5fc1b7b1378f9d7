import json
import random
from collections import defaultdict
from itertools import pairwise
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from pause_bert.analysis import analyze
from pause_bert.analysis.tables import format_text
from pause_bert.corpus import clean_row

POSITION_OF = {"OB": "before", "BI": "inside", "II": "inside", "BO": "after", "IO": "after", "OO": "outside"}
WORD = st.tuples(st.sampled_from(["O", "B-A", "I-A", "B-B"]), st.sampled_from([None, 0, 59, 60, 10_000, 10_001]))


def row(tags, pauses, **columns):
    tags = tags.split() if isinstance(tags, str) else tags
    return clean_row({"words": ["w"] * len(pauses), "ner_tags": tags, "pauses_ms": pauses} | columns, "test")


def requests(effects, each=10):
    """Synthetic rows whose pauses before an entity are longer by their recording's effect."""
    rng = random.Random(0)
    return [
        row("O B-X I-X O", [effect + rng.uniform(200, 300), *[rng.uniform(200, 300)] * 3], recording=number)
        for number, effect in enumerate(effects)
        for _ in range(each)
    ]


@given(st.lists(st.tuples(st.lists(WORD, max_size=6), st.sampled_from(["x", "y", None])), max_size=6))
def test_positions_agree_with_a_walk_over_the_words(utterances):
    rows = [row([tag for tag, _ in words], [ms for _, ms in words], domain=domain) for words, domain in utterances]
    expected = defaultdict(list)
    for of in rows:
        for (tag, following), pause in zip(pairwise(of["ner_tags"]), of["pauses_ms"], strict=False):
            if pause is not None and pause <= 10_000:
                position = POSITION_OF.get(tag[0] + following[0], "between")
                for group in ("all", of["domain"], tag[2:] or following[2:]):
                    expected[group, position].append(pause)
    report = json.loads(json.dumps(analyze(rows), allow_nan=False))
    for group, section in ({"all": report} | report["per_domain"] | report["per_type"]).items():
        for position, found in section["positions"].items():
            pauses = expected[group, position]
            assert found["count"] == len(pauses)
            assert found["mean_ms"] == (pytest.approx(fmean(pauses)) if pauses else None)
            assert found["share_60_ms_or_more"] == (fmean(ms >= 60 for ms in pauses) if pauses else None)
    placed = sum(of["count"] for of in report["positions"].values())
    assert placed + sum(report["left_out"].values()) == report["corpus"]["words"]
    assert format_text(report).endswith(report["verdict"] + "\n")


def test_describes_each_domain():
    rows = [
        row("O B-song I-song I-song", [10, 20, None, 10_001], domain="music"),
        row("B-song B-artist", [0, 90], domain="music"),
        row(None, [500], domain="news"),
    ]
    report = analyze(rows)
    music = report["per_domain"]["music"]
    assert music["left_out"] == {"unknown": 1, "over_10_s": 1, "utterance_final": 1}
    assert music["pauses"]["mean_ms"] == 30
    assert (music["corpus"]["words_per_utterance"], music["corpus"]["words_per_entity"]) == (3, 5 / 3)
    assert next(iter(music["corpus"]["commonest_types"].items())) == ("song", {"entities": 2, "words_per_entity": 2})
    assert report["corpus"]["share_of_words_in_entities"] == 5 / 6  # unlabelled words are not O


def test_tests_and_effect_sizes_agree_with_scipy_and_with_leaving_each_recording_out():
    rows = requests([0, 30, 10, 50])[3:]
    before, inside = (np.array([of["pauses_ms"][index] for of in rows]) for index in (0, 1))
    ours = analyze(rows)["against_inside"]["before"]
    welch = stats.ttest_ind(before, inside, equal_var=False)
    assert [ours["t_test"][key] for key in ("t", "p_value", "low_ms")] == pytest.approx(
        [welch.statistic, welch.pvalue, welch.confidence_interval().low]
    )
    assert ours["cohens_d"] == pytest.approx(stats.ttest_ind(before, inside).statistic * np.sqrt(2 / len(rows)))
    assert ours["cliffs_delta"] == pytest.approx(np.sign(before[:, None] - inside).mean())
    recordings = np.array([of["recording"] for of in rows])
    without = [(before - inside)[recordings != name].mean() for name in set(recordings)]
    t = (before - inside).mean() / np.sqrt(3 / 4 * np.sum((without - np.mean(without)) ** 2))
    assert ours["clustered_test"]["p_value"] == pytest.approx(2 * stats.t.sf(t, 3))


def test_one_odd_recording_fools_the_t_test_but_not_the_verdict():
    report = analyze(requests([500, 0, 0, 0, 0], each=40))
    assert report["against_inside"]["before"]["t_test"]["p_value"] < 1e-6
    assert "not clearly" in report["verdict"]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (requests([100] * 5), "longer before entities than"),
        (requests([-100] * 5), "shorter before entities than"),
        (requests([100], each=30), "clustered by utterance"),
        (requests([100] * 5, each=3), "Too few"),
        ([row("O B-X", [None, None])], "No pause is known"),
        ([row("O B-X", [0, 0])], "Every pause is 0"),
        ([row(None, [0, 80])], "50.0% of words"),
    ],
)
def test_verdict(rows, words):
    assert words in analyze(rows)["verdict"]


@pytest.mark.parametrize(
    ("change", "across", "count"),
    [
        ({}, True, 1),
        ({}, False, 0),
        ({"speaker": "b"}, True, 0),
        ({"recording": "b"}, True, 0),
        ({"starts": [9]}, True, 0),
    ],
)
def test_a_pause_between_utterances_has_a_position_only_if_the_speaker_goes_on(change, across, count):
    rows = [row("O", [3000], starts=[0], ends=[1]), row("B-X", [None], **{"starts": [4], "ends": [10]} | change)]
    assert analyze(rows, across_utterances=across)["positions"]["before"]["count"] == count


def test_histograms_stop_at_three_standard_deviations():
    histogram = analyze([row(None, [0] * 50 + [100] * 50 + [9000])])["histograms"]["all"]
    assert (sum(histogram["counts"]["all"]), histogram["beyond_cut"]["all"]) == (100, 1)
