from pause_bert.scoring.entities import score_tags
from pause_bert.scoring.metric import EntityMetric

REFERENCES = [["O", "B-song", "I-song", "I-song"], ["B-team", "O"], []]
PREDICTIONS = [["O", "B-song", "I-song", "O"], ["B-team", "O"], []]
DOMAINS = ["music", "sports", None]


def test_computes_the_entity_scores(tmp_path):
    scores = EntityMetric(cache_dir=tmp_path).compute(predictions=PREDICTIONS, references=REFERENCES, domains=DOMAINS)
    assert scores == score_tags(REFERENCES, PREDICTIONS, DOMAINS)
    assert (scores["f1"], scores["per_domain"]["music"]["ter"]) == (0.5, 0.25)


def test_runs_side_by_side_share_no_file(tmp_path):
    first, second = EntityMetric(cache_dir=tmp_path), EntityMetric(cache_dir=tmp_path)
    for reference, prediction in zip(REFERENCES, PREDICTIONS, strict=True):
        first.add_batch(references=[reference], predictions=[prediction])
        second.add(reference=reference, prediction=reference)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
    assert (first.compute()["f1"], second.compute()["f1"]) == (0.5, 1.0)
