"""Scores and intervals against known truth: exact formulas, and models whose real scores can be computed."""

import itertools

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score

from foldwise.compare.bootstrap import Units, hold_contest
from foldwise.evaluate.evaluation import Predictions
from foldwise.evaluate.metrics import METRICS, all_terms, count_metrics, metrics_of
from foldwise.study.search_keys import Gate, Ranking

RANKING = Ranking(gate=Gate(precision=0, recall=0))
FOLDS, REPEATS = 6, 5


def labels_of(rows, positives):
    return (np.arange(rows) < positives).astype(int)


def contest_of(labels, *scores, ranking=RANKING):
    """Of configurations that hold each row out once, and flag scores above 0."""
    rows = np.arange(len(labels))
    units = Units(rows, labels, seed=0, columns=4)
    return hold_contest([units.tally(Predictions(rows % 3, labels, s > 0, s, rows)) for s in scores], units, ranking)


def average_precision(labels, scores):
    return metrics_of(all_terms(0 * labels, labels, scores > 0, scores).sum(axis=0))["average_precision"]


def binormal_metrics(distance, cut, share):
    """The real scores when negatives score N(0, 1) and positives N(distance, 1)."""
    recall, false_alarms = stats.norm.sf([cut - distance, cut])
    counts = share * recall, (1 - share) * false_alarms, share * (1 - recall), (1 - share) * (1 - false_alarms)
    recalls = np.linspace(0.001, 0.999, 500)
    negatives_above = stats.norm.sf(stats.norm.isf(recalls) + distance)
    precisions = share * recalls / (share * recalls + (1 - share) * negatives_above)
    return count_metrics(*counts) | {
        "roc_auc": stats.norm.cdf(distance / 2**0.5),
        "average_precision": precisions.mean(),
    }


def nearest_mean_study(random, rows, positives, columns, signal, keep, group_size):
    """Cross-validate a nearest-mean model on its `keep` best columns. Returns the contest and the real scores."""
    labels, groups = labels_of(rows, positives), np.arange(rows) // group_size
    values = 0.8 * random.normal(size=(rows, columns))[groups] + 0.6 * random.normal(size=(rows, columns))
    values[:, 0] += signal * labels

    def fit(train):
        high, low = (values[train & (labels == label)].mean(axis=0) for label in (1, 0))
        weights = high - low
        weights[np.argsort(-np.abs(weights))[keep:]] = 0
        weights /= np.linalg.norm(weights)
        return weights, weights @ (high + low) / 2

    held = []
    for repeat in range(REPEATS):
        sizes = positives // group_size, (rows - positives) // group_size
        fold_of_row = np.concatenate([random.permutation(size) % FOLDS for size in sizes])[groups]
        for fold in range(FOLDS):
            weights, cut = fit(fold_of_row != fold)
            row = np.flatnonzero(fold_of_row == fold)
            held.append((np.full(len(row), repeat * FOLDS + fold), row, values[row] @ weights - cut))
    split, row, score = map(np.concatenate, zip(*held))
    units = Units(groups, labels, seed=0, columns=columns)
    tally = units.tally(Predictions(split, labels[row], score > 0, score, row))
    weights, cut = fit(np.ones(rows, bool))
    return hold_contest([tally], units, RANKING), binormal_metrics(signal * weights[0], cut, positives / rows)


@pytest.mark.parametrize(
    ("rows", "positives", "columns", "signal", "keep", "group_size"),
    [(60, 6, 8, 0, 8, 1), (60, 6, 8, 3, 8, 1), (60, 12, 500, 0, 10, 1), (180, 36, 8, 1.5, 8, 3)],
    ids=["no signal", "strong signal", "wide noise", "groups"],
)
def test_every_interval_covers_the_final_models_real_score(rows, positives, columns, signal, keep, group_size):
    random = np.random.default_rng(0)
    studies = [nearest_mean_study(random, rows, positives, columns, signal, keep, group_size) for _ in range(80)]
    for name in METRICS:
        low, high = np.transpose([contest.corrected_interval[name] for contest, _ in studies])
        real = np.array([truth[name] for _, truth in studies])
        assert np.mean((low <= real) & (real <= high)) >= 0.87, name
        assert np.mean([contest.corrected[name] for contest, _ in studies]) == pytest.approx(real.mean(), abs=0.05)


def test_twelve_of_twelve_and_none_of_twelve_get_the_exact_binomial_bounds():
    labels = labels_of(120, 12)
    perfect, blind = contest_of(labels, labels - 0.5), contest_of(labels, np.full(120, -1.0))
    for contest, found in ((perfect, 12), (blind, 0)):
        exact = stats.binomtest(found, 12).proportion_ci()
        for low, high in (contest.corrected_interval["recall"], contest.intervals["recall"][:, 0]):
            assert exact.low - 0.05 < low <= exact.low + 1e-9 and exact.high - 1e-9 <= high < exact.high + 0.05
    assert perfect.corrected["roc_auc"] == 1 and 0.8 < perfect.corrected_interval["roc_auc"][0] < 0.9
    assert np.isnan(blind.corrected["precision"]) and np.isnan(blind.corrected_interval["precision"]).all()


def test_a_single_configuration_needs_no_correction():
    labels = labels_of(120, 6)
    contest = contest_of(labels, np.random.default_rng(0).normal(2 * labels - 1))
    assert contest.corrected == pytest.approx({name: scores[0] for name, scores in contest.metrics.items()})


def test_a_large_table_with_a_clear_signal_gets_the_textbook_width():
    labels = labels_of(4000, 400)
    scores = np.random.default_rng(0).normal(2 * labels - 1)
    textbook = stats.binomtest(np.sum(scores[:400] > 0), 400).proportion_ci(method="wilson")
    np.testing.assert_allclose(contest_of(labels, scores).corrected_interval["recall"], textbook, atol=0.004)


@pytest.mark.parametrize("seed", range(30))
def test_bounds_surround_the_estimate_inside_0_and_1(seed, recwarn):
    random = np.random.default_rng(seed)
    rows = random.integers(9, 80)
    labels = labels_of(rows, random.integers(2, rows - 2))
    scores = [random.normal(random.normal(0, 4) * labels + random.normal(0, 2)).round(seed % 2) for _ in range(3)]
    contest = contest_of(labels, *scores, ranking=Ranking(metric=METRICS[seed % len(METRICS)]))
    for name in METRICS:
        estimates = np.r_[contest.corrected[name], contest.metrics[name]]
        low, high = np.c_[contest.corrected_interval[name], contest.intervals[name]]
        defined = ~np.isnan(estimates)
        assert np.isnan(low[~defined]).all() and np.isnan(high[~defined]).all()
        assert np.all(((low >= 0) & (low <= estimates) & (estimates <= high) & (high <= 1))[defined])
        assert np.all((high - low > 0.01)[defined])
    assert contest.close_to(contest.winner)[contest.winner] and not recwarn.list


def test_average_precision_is_scikit_learns_on_a_large_sample():
    labels = labels_of(20_000, 2000)
    scores = np.random.default_rng(0).normal(labels)
    for tied in (scores, scores.round()):
        assert average_precision(labels, tied) == pytest.approx(average_precision_score(labels, tied), abs=0.001)


@pytest.mark.parametrize("scores", [np.arange(8.0), np.arange(8.0) // 3, np.zeros(8)])
def test_average_precision_over_all_labellings_is_the_share_of_positives(scores):
    labellings = [np.isin(np.arange(8), chosen).astype(int) for chosen in itertools.combinations(range(8), 3)]
    assert np.mean([average_precision(labels, scores) for labels in labellings]) == pytest.approx(3 / 8)


def test_ranking_by_average_precision_on_noise_is_corrected_to_chance():
    random, labels = np.random.default_rng(0), labels_of(100, 20)
    by_precision = Ranking(metric="average_precision", gate=RANKING.gate)
    contests = [contest_of(labels, *random.normal(size=(12, 100)), ranking=by_precision) for _ in range(40)]
    assert np.mean([contest.metrics["average_precision"].max() for contest in contests]) > 0.27
    assert np.mean([contest.corrected["average_precision"] for contest in contests]) == pytest.approx(0.2, abs=0.025)
    assert np.mean([contest.close_to(contest.winner).mean() for contest in contests]) > 0.95
