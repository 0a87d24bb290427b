"""How much each term may weigh, learned from all the terms together (empirical Bayes).

Some tables are decided by one term, and others by many weak ones. So the prior has two parts: room for a leading
term, as far as any stands out, and a budget for all terms that follows the evidence which the leader leaves.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from foldwise.arrays import Array
from foldwise.scorecard.design import Design

# A term's z is normal with a variance of 1 plus one of these, and so many made-up terms vouch for each.
SIGNALS = np.array([0.15, 1, 4, 16, 64])
PSEUDO_COUNTS = np.array([1.5, 1.5, 1, 0.5, 0.1])
ROUNDS = 12

# Variances of the log-odds: from a sure leader, and from all terms for each unit of their mean relevance.
LEADER_VARIANCE, BUDGET, LARGEST_BUDGET = 0.35, 0.75, 4.0
LEADER_ODDS = 1 / 3  # That there is one, before any label is seen.
LEADER_TRUST = 0.7  # In a z. At 1, a lucky term would lead too often.
USUAL_FLAG_VARIANCE, RARITY_POWER = 0.4, 0.4
TAIL_LEAN = 0.15  # In standard deviations of the prior.


class Prior(NamedTuple):
    """Of each term's weight, which is normal."""

    means: Array
    spreads: Array


def learn_prior(design: Design, labels: Array) -> Prior:
    """From each term's z: its correlation with the 0/1 `labels`, times the root of the row count."""
    terms, variances, spreads = design.terms, design.variances, np.sqrt(design.variances)
    z = design.by_term(labels - labels.mean()) / (spreads * np.sqrt(len(labels) * labels.var()))
    rarer = np.sign(0.5 - labels.mean())  # 1 if positives are the rarer class, and -1 if negatives are.
    leading = _chances_of_leading(z, design.skews * rarer, min(labels.sum(), len(labels) - labels.sum()))
    explained = design.by_term(design.by_row(leading * z / spreads)) / (spreads * len(labels))

    own = _relevance(z - explained)
    of_column = np.bincount(terms.columns, own)[terms.columns] / np.bincount(terms.columns)[terms.columns]
    # A flag that few rows have needs a large weight to matter, and tends to have one.
    rarity = np.where(terms.is_flag, USUAL_FLAG_VARIANCE / variances, 1) ** RARITY_POWER
    shares = np.cbrt(own * of_column) * rarity
    budget = min(BUDGET * np.average(own, weights=variances), LARGEST_BUDGET)
    shared = budget * shares / (shares @ variances)

    # The rarer class tends to lie in a column's long tail, or to have the rarer of its two values.
    lean = TAIL_LEAN * rarer * np.tanh(design.skews) * terms.is_monotone
    return Prior(lean * np.sqrt(shared), np.sqrt(shared + LEADER_VARIANCE * leading / variances))


def _chances_of_leading(z: Array, skews: Array, rarer_rows: int) -> Array:
    """What they leave of 1 is the chance that no term leads."""
    # A few rows of the rarer class in a long tail give a large z too easily.
    squares = z**2 / (1 + np.maximum(skews * z, 0) / (3 * np.sqrt(rarer_rows)))
    log_odds = LEADER_TRUST * squares / 2 + np.log(LEADER_ODDS / len(z))
    return softmax(np.append(log_odds, 0))[:-1]


def _relevance(z: Array) -> Array:
    """The squared signal to expect behind each z, under the mixture of SIGNALS that fits them all."""
    squares = z[:, None] ** 2
    likelihoods = softmax(-(squares / (1 + SIGNALS) + np.log1p(SIGNALS)) / 2, axis=1)
    weights = PSEUDO_COUNTS
    for _ in range(ROUNDS):
        weights = PSEUDO_COUNTS + weights * ((1 / (likelihoods @ weights)) @ likelihoods)
    posterior = likelihoods * weights / (likelihoods @ weights)[:, None]
    kept = SIGNALS / (1 + SIGNALS)
    return (posterior * (kept + kept**2 * squares)).sum(axis=1)
