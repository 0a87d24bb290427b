import numpy as np
import pytest
from sklearn.metrics import f1_score

from foldwise.compare.expected import expected_scores
from foldwise.evaluate.evaluation import Predictions


def held_out(cuts, rows=400, seed=0):
    """Repeats of ten folds, whose models score alike and each flag from their own cut."""
    random = np.random.default_rng(seed)
    chance = np.linspace(0, 1, rows)
    row = np.concatenate([random.permutation(rows) for _ in range(len(cuts) // 10)])
    split, label = np.arange(len(row)) * 10 // rows, (random.random(rows) < chance)[row].astype(int)
    return Predictions(split, label, (chance[row] > cuts[split]).astype(int), chance[row], row)


def test_with_the_labels_themselves_the_scores_are_the_counted_ones():
    predictions = held_out(np.full(50, 0.6))
    expected = expected_scores(predictions, predictions.label)
    assert expected.scores["f1"] == pytest.approx(f1_score(predictions.label, predictions.prediction))
    assert expected.variances["recall"] == 0


def test_models_that_differ_in_what_they_flag_add_that_variance_to_recall():
    cuts = np.random.default_rng(1).normal(0.6, 0.1, 200)
    predictions = held_out(cuts)
    real_recalls = 1 - cuts**2
    assert expected_scores(predictions, predictions.score).variances["recall"] == pytest.approx(
        real_recalls.var(), 0.25
    )


def test_if_many_of_the_models_flag_nothing_so_may_the_final_one():
    predictions = held_out(np.tile([1.0, 0.9], 25))
    expected = expected_scores(predictions, predictions.score)
    assert expected.scores["recall"] > 0.05 and expected.at_fewest["recall"] == 0
