import numpy as np
import pytest
import yaml
from helpers import SMALL, Stages, claims

from foldwise.compare.bootstrap import Units, hold_contest
from foldwise.compare.chance import chance_test, permuted
from foldwise.compare.ranking import merit
from foldwise.evaluate.evaluation import Predictions
from foldwise.messages import Problem
from foldwise.splits.folds import Layout, LayoutFacts
from foldwise.splits.protocol import settle_protocol
from foldwise.study.search_keys import Gate, Ranking, Validation

RANKING = Ranking()
NEVER = {"estimator": "sklearn.dummy.DummyClassifier"}
BROKEN = {"estimator": "knn", "params": {"n_neighbors": 5000}}
LABELS = (np.arange(144) < 18).astype(int)


def contest(flags, repeats=1, groups=None, labels=LABELS):
    rows = np.tile(np.arange(len(labels)), repeats)
    units = Units(np.arange(len(labels)) if groups is None else groups, labels, seed=0, columns=4)
    common = {"split": np.repeat(np.arange(repeats), len(labels)), "row": rows, "label": labels[rows]}
    return hold_contest(
        [units.tally(Predictions(**common, prediction=f[rows], score=1.0 * f[rows])) for f in flags], units, RANKING
    )


def test_the_correction_removes_the_luck_of_equally_good_configurations():
    random = np.random.default_rng(0)
    truth = 2 * 9 / (18 + 9 + 12.6)  # Recall 0.5, and a tenth of the negatives flagged.
    contests = [contest(random.random((30, 144)) < np.where(LABELS, 0.5, 0.1)) for _ in range(40)]
    assert np.mean([c.metrics["f1"].max() for c in contests]) > truth + 0.12
    assert np.mean([c.corrected["f1"] for c in contests]) == pytest.approx(truth, abs=0.03)
    assert np.mean([c.corrected_interval["f1"][0] < truth < c.corrected_interval["f1"][1] for c in contests]) >= 0.9


def test_neither_more_splits_nor_more_rows_per_group_narrow_an_interval():
    flags = np.random.default_rng(0).random((3, 144)) < np.where(LABELS, 0.5, 0.1)
    groups = np.repeat(np.arange(144), 5)
    expected = contest(flags, repeats=2).corrected_interval["f1"]
    np.testing.assert_allclose(contest(flags, repeats=20).corrected_interval["f1"], expected)
    np.testing.assert_allclose(
        contest(flags[:, groups], repeats=2, groups=groups, labels=LABELS[groups]).corrected_interval["f1"], expected
    )


def test_the_gate_comes_before_the_metric():
    metrics = {"precision": np.array([0.29, 0.31]), "recall": np.array([0.9, 0.31]), "f1": np.array([0.44, 0.31])}
    assert merit(metrics, RANKING).argmax() == 1
    assert merit(metrics, Ranking(gate=Gate(precision=0, recall=0))).argmax() == 0


def test_the_table_ranks_what_ran_and_explains_the_rest(tmp_path):
    slow = {"estimator": "logistic", "params": {"max_iter": 1, "C": 1}}
    classifiers = {
        "b": {"estimator": "lda"},
        "a": {"estimator": "lda"},
        "never": NEVER,
        "broken": BROKEN,
        "svc": None,
        "slow": slow,
    }
    stages = Stages(tmp_path, claims(signal=1.5), **SMALL | {"classifiers": classifiers, "scaling": ["off"]})
    found = stages.compare()
    summary, table = found.summary, found.table.set_index("classifier")
    assert list(table.index).index("a") + 1 == list(table.index).index("b")
    assert table["status"][-3:].to_dict() == {"never": "ok", "broken": "failed", "svc": "skipped"}
    assert np.isnan(table.loc["never", "precision"]) and table.loc["never", "f1"] == 0
    assert not table.loc["never", "close_to_winner"]
    for name, words in {"broken": "n_neighbors", "svc": "unscaled", "slow": "Did not converge"}.items():
        assert words in table.loc[name, "note"]
    assert summary.baselines.flag_everyone["f1"] == pytest.approx(1 / 3)
    assert summary.beats_baselines and summary.apparent["f1"] == pytest.approx(table["f1"].max())
    assert set(found.features["feature"][:2]) == {"x0", "x1"}


def test_no_configuration_passing_the_gate_is_said_and_none_running_is_an_error(tmp_path):
    summary = Stages(tmp_path, claims(), **SMALL | {"classifiers": {"never": NEVER}}).compare().summary
    assert [item.code for item in summary.warnings] == ["gate_not_passed"]
    with pytest.raises(Problem, match="No configuration could be evaluated"):
        Stages(tmp_path, claims(), **SMALL | {"classifiers": {"broken": BROKEN}}).compare()


def test_tuning_once_is_labelled_and_its_parameters_can_be_reused(tmp_path):
    stages = Stages(tmp_path, claims(), **SMALL | {"classifiers": ["decision_tree"], "tuning": "once"})
    found = stages.compare()
    once, sweep = found.summary, found.tuning
    assert "tuned_once" in [item.code for item in once.warnings]
    assert sweep["params"].tolist() == [f'{{"min_samples_split": {n}}}' for n in range(2, 8)]
    assert sweep["wins"][sweep["score"].idxmax()] == 4 and sweep["score"].max() == pytest.approx(once.apparent["f1"])
    tuned = yaml.safe_load(found.tuned_study)
    reused = Stages(tmp_path, claims(), **SMALL | {"classifiers": ["decision_tree"]} | tuned)
    assert reused.compare().summary.counts == once.counts


def test_permutations_move_whole_groups_and_keep_each_folds_positives():
    groups = np.repeat(np.arange(144), np.arange(144) % 3 + 1)
    labels = LABELS[groups]
    folds = Layout(groups, None, LayoutFacts(protocol=settle_protocol(Validation(), labels, groups))).folds(
        np.arange(len(groups)), labels, 5
    )
    result = permuted(labels, groups, folds, np.random.default_rng(0))
    assert (result != labels).any()
    assert not set(groups[result == 1]) & set(groups[result == 0])
    for _, rows in folds:
        assert len(set(groups[rows][result[rows] == 1])) == len(set(groups[rows][labels[rows] == 1]))
    assert chance_test([0.5, 0.5, 0.1, 0.2], "f1").p_value == 0.5
