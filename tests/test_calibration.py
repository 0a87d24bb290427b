import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from foldwise.calibration import LEAST_SLOPE, calibrate, f1_cut


def drawn(rows, intercept, slope, seed=0):
    random = np.random.default_rng(seed)
    raw = random.normal(0, 2, rows)
    return raw, (random.random(rows) < expit(intercept + slope * raw)).astype(int)


def test_without_a_prior_it_is_logistic_regression():
    raw, labels = drawn(500, -2, 0.5)
    weights = np.random.default_rng(1).random(500)
    plain = LogisticRegression(C=1e12, tol=1e-10).fit(raw[:, None], labels, sample_weight=weights)
    line = calibrate(raw, labels, weights, slope_spread=1e6)
    assert (line.intercept, line.slope) == pytest.approx((plain.intercept_[0], plain.coef_[0, 0]), abs=1e-4)


@pytest.mark.parametrize("scale", [1e-6, 1, 40, 1e4])
@pytest.mark.parametrize("direction", [1, -1])
def test_probabilities_add_up_to_the_positives_even_where_scores_separate_them(scale, direction):
    labels = np.arange(60) < 4
    raw = direction * scale * np.linspace(3, -1, 60) + 7
    line = calibrate(raw, labels.astype(int))
    assert line.slope >= LEAST_SLOPE
    assert line.probabilities(raw).sum() == pytest.approx(4, abs=0.01)


def test_a_row_that_was_held_out_many_times_counts_once():
    raw, labels = drawn(80, -2, 0.3)
    once, often = calibrate(raw, labels), calibrate(np.tile(raw, 5), np.tile(labels, 5), np.full(400, 0.2))
    assert (often.intercept, often.slope) == pytest.approx((once.intercept, once.slope))


def test_the_cut_gives_the_best_f1_on_new_rows():
    raw, labels = drawn(100_000, -3, 1)
    chances = expit(raw - 3)

    def f1(cut):
        return 2 * labels[chances >= cut].sum() / (labels.sum() + (chances >= cut).sum())

    assert f1(f1_cut(chances)) > max(f1(cut) for cut in np.linspace(0.02, 0.9, 45)) - 0.003
