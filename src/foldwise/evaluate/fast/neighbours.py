"""k nearest neighbours on small tables. All candidates of a grid share one sorted list of distances."""

from functools import partial

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate.fast.base import CLOSE, clear_of_zero, is_count, require
from foldwise.evaluate.outcome import Outcome, Predict, Training

# With more differences than this, scikit-learn's search trees are quicker.
MOST_DIFFERENCES = 1_000_000


class Neighbours:
    def __init__(self, *, n_neighbors: int = 5, weights: str = "uniform", p: int = 2, algorithm: str = "auto") -> None:
        require(is_count(n_neighbors) and weights in ("uniform", "distance") and is_count(p) and p <= 2)
        require(algorithm in ("auto", "brute", "kd_tree", "ball_tree"))
        self.k, self.by_distance, self.p = n_neighbors, weights == "distance", p
        self.exact_scores = not self.by_distance

    def fit(self, training: Training) -> Predict:
        require(self.k < len(training.labels))
        return partial(self._predict, training)

    def _predict(self, training: Training, matrix: Array) -> Outcome:
        k, key = self.k, ("neighbours", self.p)
        require(training.matrix.size * len(matrix) <= MOST_DIFFERENCES)
        if key not in training.shared or training.shared[key][0] is not matrix:
            training.shared[key] = matrix, _sorted_neighbours(training, matrix, self.p)
        powers, labels, noise = training.shared[key][1]

        # Where the last place is tied between classes, the search order decides.
        tied = np.abs(powers - powers[:, k - 1 : k]) <= noise + CLOSE * powers[:, k - 1 : k]
        require(not (tied[:, k] & (tied & labels).any(axis=1) & (tied & ~labels).any(axis=1)).any())
        powers, labels = powers[:, :k], labels[:, :k]
        if not self.by_distance:
            votes = labels.sum(axis=1)
            return Outcome(2 * votes > k, votes / k)
        unanimous = labels.all(axis=1) | ~labels.any(axis=1)
        require((unanimous | (powers[:, 0] >= 1e6 * noise[:, 0])).all())
        touching = powers == 0
        with np.errstate(divide="ignore"):
            weights = np.where(touching[:, :1], touching, powers ** (-1 / self.p))
        share = (weights * labels).sum(axis=1) / weights.sum(axis=1)
        return Outcome(clear_of_zero(share - 0.5, 1000) > 0, share)


def _sorted_neighbours(training: Training, matrix: Array, p: int) -> tuple[Array, Array, Array]:
    """Distances to the power p, their labels, and how far scikit-learn's own rounding can move them."""
    differences = matrix[:, None, :] - training.matrix[None, :, :]
    powers = np.abs(differences).sum(axis=2) if p == 1 else np.einsum("ijk,ijk->ij", differences, differences)
    require(np.isfinite(powers).all())
    order = powers.argsort(axis=1)
    # Its brute-force Euclidean search expands the square, so its error grows with the rows' lengths.
    noise = (1e-13 if p == 2 else 0.0) * (matrix**2).sum(axis=1, keepdims=True)
    return np.take_along_axis(powers, order, axis=1), (training.labels == 1)[order], noise
