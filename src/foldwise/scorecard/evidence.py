"""How much each term may weigh, learned from all the terms together (empirical Bayes)."""

import numpy as np

from foldwise.arrays import Array

# A term's z is normal with a variance of 1 plus one of these, and so many made-up terms vouch for each.
SIGNALS = np.array([0.15, 1, 4, 16, 64])
PSEUDO_COUNTS = np.array([1.5, 1.5, 1, 0.5, 0.1])
ROUNDS = 12


def relevance(z: Array, columns: Array) -> Array:
    """For terms with these `z` scores against the label, and from these `columns`, the squared signal to expect."""
    squares = z[:, None] ** 2
    log_likelihoods = -(squares / (1 + SIGNALS) + np.log1p(SIGNALS)) / 2
    likelihoods = np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))
    weights = PSEUDO_COUNTS
    for _ in range(ROUNDS):
        weights = PSEUDO_COUNTS + weights * ((1 / (likelihoods @ weights)) @ likelihoods)
    posterior = likelihoods * weights / (likelihoods @ weights)[:, None]
    kept = SIGNALS / (1 + SIGNALS)
    own = (posterior * (kept + kept**2 * squares)).sum(axis=1)
    of_column = np.bincount(columns, own)[columns] / np.bincount(columns)[columns]
    return np.sqrt(own * of_column)
