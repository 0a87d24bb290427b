"""Find rows that are one record entered again, perhaps with an amount or a date changed.

A copy is far nearer to its original than the original's other neighbours are. In a narrow table every row has close
neighbours, so none stands out, and rows that are equal by coincidence stay apart.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from foldwise.arrays import Array
from foldwise.checks.neighbours import Ranks, candidate_pairs
from foldwise.checks.variables import Variable, equal_rows, most_varied, rare_class

MOST_COLUMNS, MOST_CELLS = 48, 2_000_000
ORDINARY = 10  # A row's tenth nearest neighbour is taken to be no copy of it.
LARGEST_SET = 30  # More rows than this are a chain of similar records, not copies of one.
# In the units of `Ranks.distance`: a lead of 8 is a box that is 3,000 times smaller.
POSSIBLE_LEAD, CERTAIN_LEAD = 1.5, 8
COPIES_AGREE = 0.9  # How often a copy of a row of the rare class is of that class too.
EVIDENCE = 7  # A log likelihood ratio.
COINCIDENCE = 0.1  # Equal rows are copies when independent columns would put fewer than this at their values.
TRUSTED = 0.8


@dataclass(frozen=True)
class Pairs:
    """Pairs of rows that may be copies. Every array has one entry a pair."""

    first: Array
    second: Array
    change: Array  # How much further apart they are than equal rows would be.
    lead: Array  # How much nearer they are than their ordinary neighbours.
    rare_nearby: Array  # The share of the rare class among those neighbours.

    @property
    def likeness(self) -> Array:
        return self.lead - self.change / 2


def near_copies(variables: list[Variable], labels: Array, *, only_certain: bool = False) -> Array:
    """A number for each row, which copies of one record share. `labels` are 0 or 1, of shape (rows,).

    With `only_certain`, shared labels are no evidence of copying, as where rows are known to be related.
    """
    rows = len(labels)
    variables = most_varied(variables, int(np.clip(MOST_CELLS // rows, 16, MOST_COLUMNS)))
    if len(variables) < 2 or rows <= 2 * ORDINARY:
        return np.arange(rows)
    rare = rare_class(labels)
    ranks = Ranks.of(variables)
    has_values = np.sum([~np.isnan(variable.values) for variable in variables], axis=0) >= 2
    pairs = _close_pairs(ranks, rare, has_values)
    certain = (pairs.lead >= CERTAIN_LEAD) & (pairs.lead >= 3 * pairs.change)
    least = np.inf if only_certain else _least_likeness(pairs, rare)
    likely = (pairs.likeness >= least) & (rare[pairs.first] == rare[pairs.second])
    # Labels can vouch only for the rare class. They speak for the other too if the whole table seems to be repeated.
    of_rare = likely & rare[pairs.first]
    if len(np.union1d(pairs.first[of_rare], pairs.second[of_rare])) < rare.sum() / 2:
        likely = of_rare
    linked = _without_chains(pairs, certain, rows) | _without_chains(pairs, certain | likely, rows)
    sets = connected(pairs.first[linked], pairs.second[linked], rows)
    examples = of_rare if of_rare.any() else linked
    if examples.sum() < 3:
        return sets
    changes = (ranks.below[pairs.first[examples]] != ranks.below[pairs.second[examples]]).mean(axis=0)
    keys = equal_rows([np.zeros(rows), *ranks.below.T[changes < 0.1]])
    keys = np.where(has_values, keys, rows + np.arange(rows))
    return joined(sets, _changed_alike(keys, sets, rare))


def exact_copies(variables: list[Variable], labels: Array) -> Array:
    """A number for each row, shared by rows that are equal in every variable and the label, and not by coincidence."""
    rows = np.arange(len(labels))
    same = equal_rows([labels, *(variable.values for variable in variables)])
    repeated = np.flatnonzero(np.bincount(same)[same] > 1)
    if not len(repeated):
        return rows
    expected = np.full(len(repeated), float(len(rows)))
    for variable in variables:
        ordered, values = np.sort(variable.values), variable.values[repeated]
        alike = np.searchsorted(ordered, values, "right") - np.searchsorted(ordered, values, "left")
        # Gaps come together, so that rows with little else in them are no copies.
        expected *= np.where(np.isnan(values), 1, alike / len(rows))
    copied = np.isin(rows, repeated[expected < COINCIDENCE])
    return joined(np.where(copied, len(rows) + same, rows))


def originals(copies: Array) -> Array:
    """The sorted positions of the first row with each number, for a number of shape (rows,) that copies share."""
    return np.sort(np.unique(copies, return_index=True)[1])


def joined(*keys: Array) -> Array:
    """A number for each row, shared by rows that are linked through any of these keys, each of shape (rows,)."""
    rows = np.arange(len(keys[0]))
    found = [np.unique(key, return_index=True, return_inverse=True) for key in keys]
    firsts = np.concatenate([first[inverse] for _, first, inverse in found])
    return connected(np.tile(rows, len(keys)), firsts, len(rows))


def connected(first: Array, second: Array, rows: int) -> Array:
    """A number for each row, shared by those that these pairs of positions link, in order of first appearance."""
    links = coo_array((np.ones(len(first)), (first, second)), shape=(rows, rows))
    return connected_components(links, directed=False)[1]


def _close_pairs(ranks: Ranks, rare: Array, has_values: Array) -> Pairs:
    rows = np.arange(len(rare))
    first, second = candidate_pairs(ranks)
    distance = ranks.distance(first, second)
    ordinary, rare_nearby = _surroundings(first, second, distance, rare)
    lead = np.minimum(ordinary[first], ordinary[second]) - distance
    own = ranks.distance(rows, rows)
    change = distance - (own[first] + own[second]) / 2
    close = (lead >= POSSIBLE_LEAD) & (lead > change / 2) & has_values[first] & has_values[second]
    first, second = first[close], second[close]
    return Pairs(first, second, change[close], lead[close], (rare_nearby[first] + rare_nearby[second]) / 2)


def _surroundings(first: Array, second: Array, distance: Array, rare: Array) -> tuple[Array, Array]:
    """For each row, the distance to an ordinary neighbour, and the share of the rare class about as far away."""
    row, other = np.concatenate([first, second]), np.concatenate([second, first])
    # One integer holds the row, the distance and the neighbour's class, because a plain sort is far the quickest.
    steps = np.tile((distance * 1024).astype(np.int64), 2)
    ordered = np.sort(row << 32 | steps << 1 | rare[other])
    counts = np.bincount(row, minlength=len(rare))
    wanted = np.arange(ORDINARY // 2, ORDINARY + 2)
    found = ordered[(counts.cumsum() - counts)[:, None] + np.minimum(wanted, counts[:, None] - 1)]
    ordinary = (found[:, np.searchsorted(wanted, ORDINARY - 1)] & 0xFFFFFFFF) / 2048
    return ordinary, ((found & 1).sum(axis=1) + rare.mean()) / (len(wanted) + 1)


def _least_likeness(pairs: Pairs, rare: Array) -> float:
    """The likeness down to which pairs share their labels as copies do, and not merely as neighbours do."""
    if not len(pairs.first):
        return np.inf
    # Three copies make three pairs, but only two pieces of evidence. A spanning tree keeps the best two.
    order = np.argsort(-pairs.likeness, kind="stable")
    places = coo_array((np.arange(1, len(order) + 1), (pairs.first[order], pairs.second[order])), (len(rare),) * 2)
    links = order[np.sort(minimum_spanning_tree(places).data).astype(int) - 1]
    links = links[rare[pairs.first[links]] | rare[pairs.second[links]]]
    both = rare[pairs.first[links]] & rare[pairs.second[links]]
    by_chance = np.minimum(pairs.rare_nearby[links] / (2 - pairs.rare_nearby[links]), COPIES_AGREE)
    evidence = np.log(np.where(both, COPIES_AGREE / by_chance, (1 - COPIES_AGREE) / (1 - by_chance))).cumsum()
    if evidence.max(initial=0) < EVIDENCE:
        return np.inf
    return float(pairs.likeness[links[evidence.argmax()]])


def _without_chains(pairs: Pairs, linked: Array, rows: int) -> Array:
    sets = connected(pairs.first[linked], pairs.second[linked], rows)
    return linked & (np.bincount(sets)[sets[pairs.first]] <= LARGEST_SET)


def _changed_alike(keys: Array, sets: Array, rare: Array) -> Array:
    """The copies found so far show which columns get changed. Rows that differ only in those are copies as well.

    This finds the ones whose amount changed a lot. Rows share a key if they are equal in the other columns, and it is
    trusted where it singles out records: if it mostly repeats what is known, or keeps the rare class to itself.
    """
    sizes, rares = np.bincount(keys)[keys], np.bincount(keys, rare)[keys]
    repeated = sizes > 1
    trusted = np.zeros(len(keys), bool)
    if repeated.any() and np.mean(np.bincount(sets)[sets[repeated]] > 1) >= TRUSTED:
        trusted = sizes <= ORDINARY
    elif (mine := repeated & rare).any() and np.mean((rares[mine] - 1) / (sizes[mine] - 1)) >= TRUSTED:
        trusted = rare & (rares <= ORDINARY)
    return np.where(trusted, len(keys) + keys, np.arange(len(keys)))
