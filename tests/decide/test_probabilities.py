"""Probabilities and cuts, against fresh rows from the same source."""

import numpy as np
import pandas as pd
import pytest
from helpers import SMALL, Stages, claims
from sklearn.metrics import precision_score, recall_score

from foldwise.compare.verdict import verdict
from foldwise.messages import Problem
from foldwise.study.load import load_study

TABLE, FRESH = claims(1500, 150, signal=1.2), claims(10_000, 1000, signal=1.2, seed=1)
COPIES = {f"copy{number}": lambda table: table["x0"] for number in range(12)}
ONE = SMALL | {"checks": False, "classifiers": ["balanced_logistic"]}


class Silent:
    """A classifier without scores."""

    def fit(self, values, labels):
        self.cut_ = np.quantile(values[:, 0], 0.7)
        return self

    def predict(self, values):
        return (values[:, 0] > self.cut_).astype(int)


def assert_calibrated(probabilities, labels):
    for part in (probabilities <= np.median(probabilities), probabilities >= np.quantile(probabilities, 0.9)):
        assert probabilities[part].mean() == pytest.approx(labels[part].mean(), rel=0.2, abs=0.015)


@pytest.mark.parametrize(
    "classifier",
    [
        {"estimator": "balanced_svc"},
        {"estimator": "knn", "params": {"n_neighbors": 1, "weights": "uniform"}},
        {"estimator": "naive_bayes"},
        {"estimator": f"{__name__}.Silent"},
        {"estimator": "lda", "sampler": {"estimator": "imblearn.over_sampling.SMOTE"}},
        {"estimator": "scorecard"},
    ],
    ids=lambda classifier: classifier["estimator"],
)
def test_any_classifier_gets_probabilities_that_come_true(tmp_path, classifier):
    # The copies drive naive Bayes to its extremes.
    model = Stages(tmp_path, TABLE.assign(**COPIES), **ONE | {"classifiers": {"one": classifier}}).model()
    scored = model.score(FRESH.assign(**COPIES), reasons=False)
    assert_calibrated(scored["probability"], FRESH["fraud"])
    assert scored.sort_values(["score", "prediction"])["probability"].is_monotonic_increasing
    assert model.score(FRESH.assign(**COPIES).nlargest(5, "x0"))["reasons"].str.contains("times the odds").any()


@pytest.mark.parametrize("classifier", ["balanced_logistic", "scorecard"])
def test_they_follow_the_share_of_positives_in_the_population(tmp_path, classifier):
    stages = Stages(
        tmp_path, claims(800, 400, signal=1.2), {"population_share": 0.1}, **ONE | {"classifiers": [classifier]}
    )
    found = stages.compare()
    scored = stages.model(found).score(FRESH, reasons=False)
    assert_calibrated(scored["probability"], FRESH["fraud"])
    real = precision_score(FRESH["fraud"], scored["prediction"])
    assert found.summary.corrected["precision"] == pytest.approx(real, abs=0.07)
    # The scorecard cuts by its probabilities, so its cut moves too.
    assert (real > 0.4) == (classifier == "scorecard")


def test_a_lucky_winner_on_noise_gets_flat_probabilities(tmp_path):
    lists = {f"x{number}": [f"x{number}"] for number in range(40)}
    model = Stages(tmp_path, claims(100, 20, 40, signal=0), **ONE | {"selection": lists}).model()
    assert model.predict_proba(claims(1000, 200, 40, signal=0, seed=1))[:, 1].std() < 0.07


@pytest.mark.parametrize("classifiers", [["balanced_logistic", "naive_bayes", "lda"], ["scorecard"]])
@pytest.mark.parametrize("cut", [0.6, {"recall": 0.9}, {"precision": 0.6}], ids=str)
def test_the_cut_is_met_and_the_summary_describes_it(tmp_path, classifiers, cut):
    keys = ONE | {"classifiers": classifiers}
    stages = Stages(tmp_path, TABLE, **keys, cut=cut)
    found, plain = stages.compare(), Stages(tmp_path, TABLE, **keys).compare()
    assert found.table.drop(columns="seconds_per_split").equals(plain.table.drop(columns="seconds_per_split"))
    scored = stages.model(found).score(FRESH, reasons=False)
    assert (scored["prediction"] == (scored["probability"] >= found.summary.decision.cut.probability)).all()
    for metric, score in (("precision", precision_score), ("recall", recall_score)):
        real, (low, high) = score(FRESH["fraud"], scored["prediction"]), found.summary.interval[metric]
        assert low <= real <= high and high - low < 0.35
        if isinstance(cut, dict) and metric in cut:
            assert real == pytest.approx(cut[metric], abs=0.08)


@pytest.mark.parametrize(("cut", "words"), [({"precision": 0.9}, "cannot be reached"), (0.95, "flags no rows")])
def test_a_cut_out_of_reach_is_said_to_be(tmp_path, cut, words):
    summary = Stages(tmp_path, claims(signal=0.3), **ONE, cut=cut).compare().summary
    assert "cut_out_of_reach" in [note.code for note in summary.warnings]
    assert words in " ".join(verdict(summary)) and (summary.corrected["precision"] or 0) < 0.7


@pytest.mark.parametrize("cut", [80, 0, "f1", {"recall": 80}, {"recall": 0.8, "precision": 0.5}, {"recal": 0.8}])
def test_a_wrong_cut_is_named(cut):
    with pytest.raises(Problem, match="`cut"):
        load_study({"name": "a", "data": {"path": "a.csv", "label": "b"}, "cut": cut})


def test_the_population_share_holds_where_the_share_of_positives_fell_over_time(tmp_path):
    table = pd.concat([claims(300, 150, seed=2), claims(900, 90, seed=3)]).drop(columns="claim_id")
    keys = ONE | {"classifiers": ["scorecard"], "validation": {"time": "day", "splits": 3}}
    model = Stages(tmp_path, table.assign(day=np.arange(1200) // 4), {"population_share": 0.1}, **keys).model()
    assert model.predict_proba(claims(5000, 500, seed=4))[:, 1].mean() == pytest.approx(0.1, abs=0.015)
