"""The blend's trees, and the share that they get."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score

from foldwise.scorecard import trees
from foldwise.scorecard.blend import Blend
from foldwise.scorecard.estimator import Scorecard


def table(rows, log_odds, seed=0):
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, 6))
    return values, random.random(rows) < expit(log_odds(values.T))


def additive(x):
    return -2.5 + x[0] + x[1] - x[2]


def interacting(x):
    return -3.5 + 3.5 * ((x[0] > 0) == (x[1] > 0)) * (x[2] > -0.5)


def test_trees_get_their_share_only_from_evidence():
    few, many = (Blend().fit(*table(rows, interacting)).trees_share_ for rows in (60, 2000))
    assert few < 0.5 and many > 0.8
    assert Blend().fit(*table(2000, additive)).trees_share_ < 0.3


@pytest.mark.parametrize("most_rows_per_round", [10_000, 500])
def test_where_columns_interact_it_keeps_up_with_gradient_boosting(monkeypatch, most_rows_per_round):
    monkeypatch.setattr(trees, "MOST_ROWS_PER_ROUND", most_rows_per_round)
    training, (values, labels) = table(2000, interacting), table(4000, interacting, seed=1)
    card, blend, boosting = (
        roc_auc_score(labels, model.fit(*training).decision_function(values))
        for model in (Scorecard(), Blend(), HistGradientBoostingClassifier(max_iter=40))
    )
    assert card < 0.7 and blend > boosting - 0.015


def test_its_log_odds_are_the_tables_points_and_a_walk_down_each_tree():
    values, labels = table(400, interacting)
    values[::7, 0] = np.nan
    model = Blend().fit(values, labels)
    forest, width = model.trees_, model.trees_.columns.shape[1]
    expected = model.table()["points"][0] + model.points(values[:20]).sum(axis=1)
    for row, bins in enumerate(forest.bins[forest.cells.of(values[:20])]):
        for columns, limits, leaves in zip(forest.columns, forest.limits, forest.leaves.reshape(-1, width)):
            node = 1
            while node < width:
                node = 2 * node + int(bins[columns[node]] > limits[node])
            expected[row] += leaves[node - width]
    np.testing.assert_allclose(model.decision_function(values)[:20], expected)


def test_a_rows_score_does_not_depend_on_the_rows_beside_it():
    values, labels = table(400, interacting)
    model = Blend().fit(values, labels)
    alone = [model.decision_function(row[None])[0] for row in values[:20]]
    assert alone == model.decision_function(values)[:20].tolist()


def test_a_damaged_tree_cannot_read_outside_its_rows():
    values, labels = table(100, additive)
    forest = Blend().fit(values, labels).trees_
    with pytest.raises(IndexError):
        replace(forest, columns=forest.columns + 10**6).log_odds(values)
