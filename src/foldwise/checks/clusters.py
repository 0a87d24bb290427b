"""Find repeated measurements that no column names: many tight, separate clusters of rows that share their labels.

No row of such a cluster need stand out as a copy, since all its neighbours are as near. What shows is the table as a
whole: once each row is linked to its own cluster, a much longer reach links little more.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import KDTree

from foldwise.arrays import Array
from foldwise.checks.agreement import agreement
from foldwise.checks.copies import connected, joined
from foldwise.checks.neighbours import Ranks, candidate_pairs
from foldwise.checks.variables import Variable, most_varied, rare_class

MOST_COLUMNS, LEAST_VALUES = 16, 20
LEAST_CLUSTERS, LARGEST_SHARE = 10, 0.2
COVERED = 0.75  # The share of rows that have a neighbour within the shorter reach.
STEP, GAP = 1.12, 3  # Each reach is so many times the last, and the longer is so many steps beyond the shorter.
SURVIVING = 0.6  # The share of clusters that are still apart at the longer reach.
NEIGHBOURS, STRAY = 10, 1.5  # A row joins those of its nearest that lie within so many times the usual distance.
LEAST_CORRELATION, EVIDENCE = 0.3, 7


def find_clusters(variables: list[Variable], labels: Array) -> Array | None:
    """A number for each row, shared within a cluster; None if the table is not made of them.

    `labels` are 0 or 1, of shape (rows,).
    """
    measured = [variable for variable in variables if _is_measured(variable)]
    measured = most_varied(measured, MOST_COLUMNS)
    if len(measured) < 2:
        return None
    rare, ranks = rare_class(labels), Ranks.of(measured)
    first, second = candidate_pairs(ranks)
    sides = _sides(ranks, first, second)
    # Columns that change from one measurement to the next count for less.
    distance = np.log(sides).sum(axis=1)
    for _ in range(3):
        nearest = _nearest(first, second, distance, len(rare))
        if np.mean(rare[first[nearest]][rare] & rare[second[nearest]][rare]) < LEAST_CORRELATION:
            return None
        distance = np.sqrt(sides**2 @ np.median(sides[nearest], axis=0) ** -4)
    clusters = _separate(first, second, distance, len(rare))
    if clusters is None:
        return None
    found = agreement(np.bincount(clusters), np.bincount(clusters, rare), rare.mean())
    if found.correlation < LEAST_CORRELATION or found.evidence <= EVIDENCE:
        return None
    return _completed(clusters, ranks, np.median(sides[clusters[first] == clusters[second]], axis=0))


def _sides(ranks: Ranks, first: Array, second: Array) -> Array:
    """For each pair and column, how many rows lie between its two values, with those at either end."""
    return np.maximum(ranks.through[first], ranks.through[second]) - np.minimum(ranks.below[first], ranks.below[second])


def _completed(clusters: Array, ranks: Ranks, spread: Array) -> Array:
    """Join the parts of an entity that the quick search missed. `spread` is each column's within a cluster."""
    places, rows = (ranks.below + ranks.through) / 2 / spread**2, len(clusters)
    distance, neighbours = KDTree(places).query(places, k=list(range(2, NEIGHBOURS + 2)), eps=0.5)
    reach = STRAY * np.quantile(distance[:, 0], COVERED)
    row, place = np.nonzero(distance <= reach)
    # Every row also goes with its nearest, so that no stray measurement is left alone.
    links = [(row, neighbours[row, place]), (np.arange(rows), neighbours[:, 0])]
    for first, second in links:
        larger = joined(clusters, connected(first, second, rows))
        if np.bincount(larger).max() <= LARGEST_SHARE * rows:
            clusters = larger
    return clusters


def _is_measured(variable: Variable) -> bool:
    """Codes and mostly empty columns put rows into heaps that are no entities."""
    sizes = np.unique(variable.values[:2000], return_counts=True)[1]
    return variable.ordered and len(sizes) >= LEAST_VALUES and sizes.max() <= LARGEST_SHARE * sizes.sum()


def _nearest(first: Array, second: Array, distance: Array, rows: int) -> Array:
    """For each row, the position of its closest pair."""
    least, nearest = np.full(rows, np.inf, distance.dtype), np.zeros(rows, int)
    for row in (first, second):
        np.minimum.at(least, row, distance)
    for row in (first, second):
        closest = np.flatnonzero(distance == least[row])
        nearest[row[closest]] = closest
    return nearest


def _separate(first: Array, second: Array, distance: Array, rows: int) -> Array | None:
    """The clusters at the end of the clearest gap: the stretch of reaches over which the fewest rows are joined."""
    start = np.quantile(distance[_nearest(first, second, distance, rows)], COVERED)
    within = distance <= start * STEP ** (4 * GAP)
    tree = minimum_spanning_tree(coo_array((distance[within], (first[within], second[within])), (rows, rows))).tocoo()
    found, counts, parts, fewest = None, [], [], np.inf
    for step in range(4 * GAP + 1):
        linked = tree.data <= start * STEP**step
        clusters = connected(tree.row[linked], tree.col[linked], rows)
        sizes = np.bincount(clusters)
        counts.append((sizes > 1).sum())
        parts.append(len(sizes))
        if sizes.max() > LARGEST_SHARE * rows or counts[-1] < LEAST_CLUSTERS:
            break
        if step >= GAP and counts[-1] >= SURVIVING * counts[-1 - GAP] and parts[-1 - GAP] / parts[-1] < fewest:
            found, fewest = clusters, parts[-1 - GAP] / parts[-1]
    return found
