"""Gaussian naive Bayes and linear discriminant analysis, for two classes."""

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate.fast.base import clear_of_zero, is_positive, require, sigmoid
from foldwise.evaluate.outcome import Outcome, Predict, Training

RANK_TOLERANCE = 1e-4


class NaiveBayes:
    exact_scores = False

    def __init__(self, *, var_smoothing: float = 1e-9) -> None:
        require(is_positive(var_smoothing))
        self.smoothing = var_smoothing

    def fit(self, training: Training) -> Predict:
        floor = self.smoothing * training.matrix.var(axis=0).max()
        require(0 < floor < np.inf)
        classes = [training.matrix[training.labels == label] for label in (0, 1)]
        moments = [(len(rows) / len(training.labels), rows.mean(axis=0), rows.var(axis=0) + floor) for rows in classes]

        def predict(matrix: Array) -> Outcome:
            likelihoods = []
            for share, mean, variance in moments:
                spread = -0.5 * np.log(2.0 * np.pi * variance).sum()
                distance = 0.5 * ((matrix - mean) ** 2 / variance).sum(axis=1)
                likelihoods.append(np.log(share) + (spread - distance))
            decision = clear_of_zero(likelihoods[1] - likelihoods[0], 1 + np.abs(likelihoods[0]))
            return Outcome(decision > 0, sigmoid(decision))

        return predict


class Lda:
    exact_scores = False

    def fit(self, training: Training) -> Predict:
        labels = training.labels
        require(len(labels) > 2)
        sizes = np.bincount(labels)
        means = np.stack([training.matrix[labels == label].mean(axis=0) for label in (0, 1)])
        centred = training.matrix - means[labels]
        spread = centred.std(axis=0)
        # A column that is constant but for rounding would be scaled up into noise.
        require(((spread > 1e-7 * np.abs(means).max(axis=0)) | ~training.matrix.any(axis=0)).all())
        spread[spread == 0] = 1.0
        _, singular, axes = np.linalg.svd(centred / (spread * np.sqrt(len(labels))), full_matrices=False)
        require(singular[0] > RANK_TOLERANCE and (np.abs(singular - RANK_TOLERANCE) > 1e-9).all())
        kept = singular > RANK_TOLERANCE
        whiten = (axes[kept] / spread).T / singular[kept]
        direction = (means[1] - means[0]) @ whiten
        require(direction @ direction > 1e-12)
        weights = whiten @ direction

        def predict(matrix: Array) -> Outcome:
            decision = (matrix - means.mean(axis=0)) @ weights + np.log(sizes[1] / sizes[0])
            size = 1 + (np.abs(matrix) + np.abs(means).max(axis=0)) @ np.abs(weights)
            return Outcome(clear_of_zero(decision, size) > 0, sigmoid(decision))

        return predict
