"""Small trees, boosted from where a scorecard leaves off.

scikit-learn's histogram boosting cannot start from given log-odds, and on a small table its fixed costs are many
times the work. Here each round averages a few trees, each grown on its own weighting of the rows and draw of columns.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit

from foldwise.arrays import Array
from foldwise.scorecard.cells import FIRST_VALUE, Cells
from foldwise.scorecard.growing import BINS, LEAF_PENALTY, Branches, grow, leaves_of
from foldwise.scorecard.sample import Sample

QUANTILES = np.linspace(0, 1, BINS - FIRST_VALUE + 1)[1:-1]
TREES_PER_ROUND, COLUMNS_TRIED, LEARNING_RATE = 3, 8, 0.4
MOST_ROUNDS, MOST_ROWS_PER_ROUND = 30, 10_000
LEVEL_PRIOR_ROWS = 10
CELLS_PER_BLOCK = 30_000  # Of trees by rows: few enough to stay in the processor's cache.


@dataclass(frozen=True)
class Trees:
    cells: Cells
    bins: Array  # For each cell, its place in its column's order.
    columns: Array  # With `limits`, the Branches.
    limits: Array
    leaves: Array  # What each leaf adds to the log-odds.

    def log_odds(self, values: Array) -> Array:
        """What the trees add, of shape (rows,), for `values` of shape (rows, columns)."""
        binned, branches = self.bins[self.cells.of(values)], Branches(self.columns, self.limits)
        blocks = np.array_split(binned, len(binned) * len(self.columns) // CELLS_PER_BLOCK + 1)
        return np.concatenate([self.leaves.take(leaves_of(branches, block.T.copy())).sum(axis=0) for block in blocks])

    def rescaled(self, factor: float) -> Self:
        """Leaves are rounded to binary fractions, whose sum is the same in any order and so in any block of rows."""
        return replace(self, leaves=np.round(factor * self.leaves * 2**30) / 2**30)


def fit_trees(sample: Sample, start: Array, chances: Array, seed: int | None) -> Trees:
    """Trees that improve on the log-odds in `start`. Each column is tried by its share of the `chances`."""
    cells = Cells.fit(sample.values, sample.has_levels, QUANTILES)
    found = cells.of(sample.values)
    bins = _bins(cells, found, sample.labels)
    binned, random, rows = bins[found].T.copy(), np.random.default_rng(seed), len(found)
    # More rows can bear more trees, and deeper ones.
    rounds, depth = min(round(1.5 * rows ** (1 / 3)), MOST_ROUNDS), 4 + int(np.digitize(rows, [300, 5000]))

    log_odds, grown, leaves = start, [], []
    for tried in random.choice(len(chances), (rounds, depth, TREES_PER_ROUND, COLUMNS_TRIED), p=chances):
        probabilities = expit(log_odds)
        gradients, curvatures = sample.labels - probabilities, probabilities * (1 - probabilities)
        drawn, weights = _weighted_rows(np.abs(gradients), random)
        branches = grow(binned[:, drawn], weights * gradients[drawn], weights * curvatures[drawn], tried)
        reached = leaves_of(branches, binned)
        pull, resistance = (
            np.bincount(reached.ravel(), np.tile(each, TREES_PER_ROUND), branches.columns.size)
            for each in (gradients, curvatures)
        )
        steps = LEARNING_RATE / TREES_PER_ROUND * pull / (resistance + LEAF_PENALTY)
        log_odds = log_odds + steps[reached].sum(axis=0)
        grown.append(branches)
        leaves.append(steps)
    columns, limits = np.concatenate(grown, axis=1)
    return Trees(cells, bins, columns, limits.astype(np.uint8), np.concatenate(leaves))


def _weighted_rows(errors: Array, random: np.random.Generator) -> tuple[Array, Array]:
    """The rows that choose a round's branches, and their weights for each tree.

    Of a large table, those with large errors are the likeliest to be drawn, so that rare positives all count.
    """
    chances = np.ones(len(errors))
    if len(errors) > MOST_ROWS_PER_ROUND:
        chances = np.minimum(MOST_ROWS_PER_ROUND * errors / errors.sum(), 1)
    drawn = np.flatnonzero(random.random(len(errors)) < chances)
    return drawn, random.exponential(size=(TREES_PER_ROUND, len(drawn))) / chances[drawn]


def _bins(cells: Cells, found: Array, labels: Array) -> Array:
    """Ranges keep their order, after the gap. Levels go by their share of positives, shrunk towards the table's."""
    size, share = cells.counts.sum(), labels.mean()
    rows = np.bincount(found.ravel(), minlength=size)
    positives = np.bincount(found[labels == 1].ravel(), minlength=size)
    rates = (positives + LEVEL_PRIOR_ROWS * share) / (rows + LEVEL_PRIOR_ROWS)
    bins = cells.places
    for column in np.flatnonzero(cells.has_levels):
        own = slice(cells.starts[column], cells.starts[column] + cells.counts[column])
        distinct, ranks = np.unique(rates[own], return_inverse=True)
        bins[own] = ranks * BINS // len(distinct)
    return bins.astype(np.uint8)
