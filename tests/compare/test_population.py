import numpy as np
import pytest
from helpers import SMALL, Project, Stages, claims
from sklearn import metrics

from foldwise.compare.verdict import verdict
from foldwise.messages import Problem

ONE = SMALL | {"classifiers": ["regularised_logistic"]}


def test_scores_of_a_case_control_table_hold_in_its_population(tmp_path):
    stages = Stages(tmp_path, claims(rows=1000, positives=500), {"population_share": 0.02}, **ONE)
    found = stages.compare()
    new = claims(rows=20_000, positives=400, seed=1)
    scored, summary = stages.model(found).score(new, reasons=False), found.summary
    real = {
        "accuracy": metrics.accuracy_score(new["fraud"], scored["prediction"]),
        "precision": metrics.precision_score(new["fraud"], scored["prediction"]),
        "f1": metrics.f1_score(new["fraud"], scored["prediction"]),
        "f2": metrics.fbeta_score(new["fraud"], scored["prediction"], beta=2),
        "average_precision": metrics.average_precision_score(new["fraud"], scored["score"]),
    }
    for name, value in real.items():
        low, high = summary.interval[name]
        assert low < value < high and summary.corrected[name] == pytest.approx(value, abs=0.05), name
    assert summary.assumed_share == pytest.approx(0.02) and summary.beats_baselines
    assert summary.at_held_out_share.apparent["f1"] == found.table["f1"][0] > 0.7
    assert summary.at_held_out_share.interval["recall"] == summary.interval["recall"]
    assert "assume that 2% of new rows are positive" in " ".join(verdict(summary))


def test_the_verdict_names_the_share_and_restating_for_it_changes_no_score(tmp_path):
    plain = Stages(tmp_path, claims(), **ONE).compare().summary
    assert "assume that 20% of new rows are positive" in " ".join(verdict(plain))
    restated = Stages(tmp_path, claims(), {"population_share": 0.2}, **ONE).compare().summary
    assert restated.apparent == pytest.approx(plain.apparent)


def test_a_model_that_flags_nothing_is_restated_too(tmp_path):
    never = {"classifiers": {"never": {"estimator": "sklearn.dummy.DummyClassifier"}}}
    summary = Stages(tmp_path, claims(), {"population_share": 0.01}, **SMALL | never).compare().summary
    assert summary.corrected["precision"] is None and summary.corrected["accuracy"] == pytest.approx(0.99)
    assert summary.corrected["f1"] == summary.interval["f1"][0] == 0 < summary.interval["f1"][1]


@pytest.mark.parametrize("share", [0, 1, 1.5])
def test_a_share_lies_between_0_and_1(tmp_path, share):
    with pytest.raises(Problem, match="population_share"):
        Stages(tmp_path, claims(), {"population_share": share})


def test_another_share_reruns_no_fit_and_keeps_the_permutation_test(tmp_path):
    keys = {"classifiers": ["lda"], "chance": {"permutations": 3}}
    project = Project(tmp_path).write(claims(), **keys)
    project.run("results/test/chance.json", "tables")
    before = project.json("summary")
    assert project.write(data={"population_share": 0.015}, **keys).run("tables") == {"compare"}
    after = project.json("summary")
    np.testing.assert_allclose([before["assumed_share"], after["assumed_share"]], [0.2, 0.015])
    assert after["corrected"]["precision"] < before["corrected"]["precision"] / 2
    assert (project.results / "chance.json").exists()
