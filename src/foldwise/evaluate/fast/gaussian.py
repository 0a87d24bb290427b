"""Gaussian naive Bayes and linear discriminant analysis, for two classes."""

import numpy as np

from foldwise.evaluate.fast.base import clear_of_zero, is_positive, require, sigmoid
from foldwise.evaluate.outcome import Outcome, Prepared

RANK_TOLERANCE = 1e-4


class NaiveBayes:
    def __init__(self, *, var_smoothing: float = 1e-9) -> None:
        require(is_positive(var_smoothing))
        self.smoothing = var_smoothing

    def fit_predict(self, split: Prepared) -> Outcome:
        floor = self.smoothing * split.x_train.var(axis=0).max()
        require(0 < floor < np.inf)
        likelihoods = []
        for label in (0, 1):
            rows = split.x_train[split.y_train == label]
            variance = rows.var(axis=0) + floor
            spread = -0.5 * np.log(2.0 * np.pi * variance).sum()
            distance = 0.5 * ((split.x_held_out - rows.mean(axis=0)) ** 2 / variance).sum(axis=1)
            likelihoods.append(np.log(len(rows) / len(split.y_train)) + (spread - distance))
        decision = clear_of_zero(likelihoods[1] - likelihoods[0], 1 + np.abs(likelihoods[0]))
        return Outcome(decision > 0, sigmoid(decision))


class Lda:
    def fit_predict(self, split: Prepared) -> Outcome:
        matrix, labels = split.x_train, split.y_train
        require(len(labels) > 2)
        sizes = np.bincount(labels)
        means = np.stack([matrix[labels == label].mean(axis=0) for label in (0, 1)])
        centred = matrix - means[labels]
        spread = centred.std(axis=0)
        # A column that is constant but for rounding would be scaled up into noise.
        require(((spread > 1e-7 * np.abs(means).max(axis=0)) | ~matrix.any(axis=0)).all())
        spread[spread == 0] = 1.0
        _, singular, axes = np.linalg.svd(centred / (spread * np.sqrt(len(labels))), full_matrices=False)
        require(singular[0] > RANK_TOLERANCE and (np.abs(singular - RANK_TOLERANCE) > 1e-9).all())
        kept = singular > RANK_TOLERANCE
        whiten = (axes[kept] / spread).T / singular[kept]
        direction = (means[1] - means[0]) @ whiten
        require(direction @ direction > 1e-12)
        weights = whiten @ direction
        decision = (split.x_held_out - means.mean(axis=0)) @ weights + np.log(sizes[1] / sizes[0])
        size = 1 + (np.abs(split.x_held_out) + np.abs(means).max(axis=0)) @ np.abs(weights)
        return Outcome(clear_of_zero(decision, size) > 0, sigmoid(decision))
