"""Scalers and PCA. Each repeats scikit-learn's operations in its order, so results are equal to the last bit."""

import numpy as np
from scipy.linalg import svd

from foldwise.arrays import Array
from foldwise.evaluate.fast.base import is_count, require

EPSILON = np.finfo(float).eps


class MinMax:
    def fit_transform(self, matrix: Array, labels: Array) -> Array:
        least = matrix.min(axis=0)
        span = matrix.max(axis=0) - least
        span[span < 10 * EPSILON] = 1.0
        self.scale = 1 / span
        self.shift = 0 - least * self.scale
        return self.transform(matrix)

    def transform(self, matrix: Array) -> Array:
        scaled = matrix * self.scale
        scaled += self.shift
        return scaled


class Standard:
    def fit_transform(self, matrix: Array, labels: Array) -> Array:
        rows = len(matrix)
        self.mean = matrix.sum(axis=0) / rows
        centred = matrix - self.mean
        variance = ((centred**2).sum(axis=0) - centred.sum(axis=0) ** 2 / rows) / rows
        constant = variance <= rows * EPSILON * variance + (rows * self.mean * EPSILON) ** 2
        self.scale = np.sqrt(np.where(constant, 1.0, variance))
        return self.transform(matrix)

    def transform(self, matrix: Array) -> Array:
        return (matrix - self.mean) / self.scale


class SignedLog:
    def __init__(self, *, func: str) -> None:
        require(func == "numpy.arcsinh")

    def fit_transform(self, matrix: Array, labels: Array) -> Array:
        return self.transform(matrix)

    def transform(self, matrix: Array) -> Array:
        return np.arcsinh(matrix)


class Pca:
    def __init__(self, *, n_components: int) -> None:
        require(is_count(n_components))
        self.n_components = n_components

    def fit_transform(self, matrix: Array, labels: Array) -> Array:
        rows, columns = matrix.shape
        self.mean = matrix.mean(axis=0)
        if columns <= 1000 and rows >= 10 * columns:
            covariance = matrix.T @ matrix
            covariance -= rows * self.mean.reshape(-1, 1) * self.mean.reshape(1, -1)
            covariance /= rows - 1
            require(np.isfinite(covariance).all())
            self._keep(np.flip(np.linalg.eigh(covariance)[1], axis=1).T)
            return self.transform(matrix)
        require(max(rows, columns) <= 500)  # Past that, scikit-learn's solver is randomised.
        left, singular, axes = svd(matrix - self.mean, full_matrices=False)
        left *= self._keep(axes)
        left = left[:, : self.n_components]
        left *= singular[: self.n_components]
        return left

    def _keep(self, axes: Array) -> Array:
        signs = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])
        axes *= signs[:, None]
        self.axes = np.asarray(axes[: self.n_components], copy=True)
        return signs

    def transform(self, matrix: Array) -> Array:
        projected = matrix @ self.axes.T
        projected -= self.mean.reshape(1, -1) @ self.axes.T
        return projected
