"""Find a class that was enlarged with made-up rows before the table was handed in.

SMOTE and its relatives put each new row on the line between two real rows of the class. Real rows hardly ever lie on
such a line in several columns at once, even to the precision that the columns were rounded to.
"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import hypergeom

from foldwise.arrays import Array
from foldwise.checks.variables import Variable, as_matrix, most_varied, some

MOST_COLUMNS = 20
PROBES = 120  # Rows of each class that are examined.
ENDS = 3  # A probe's nearest rows are tried as one end of its line, each with so many rows as the other.
MOST_ROWS = 10_000  # Of each class, among which the ends are looked for.
LEAST_SHARE, LEAST_ROWS = 0.15, 10
BARS = np.array([1, 2, 3, 4, 6, 9, 14, 20])  # How well a row must fit a line to be counted.
RIVALS = 0.45  # A class that was drawn again is at least this large, beside the other.
FALSE_ALARM = 1e-5


@dataclass(frozen=True)
class Oversampling:
    """The class that was enlarged, and about what share of its rows is made up."""

    label: int
    share: float


def find_interpolation(variables: list[Variable], labels: Array) -> Oversampling | None:
    """Whether many rows of one class lie between two others. `labels` are 0 or 1, of shape (rows,)."""
    numbers = most_varied([variable for variable in variables if variable.ordered], MOST_COLUMNS)
    counts = np.bincount(labels, minlength=2)
    if len(numbers) < 2 or counts.min() < LEAST_ROWS:
        return None
    # More rows make more lines, and so better fits by chance. Both classes get the same number.
    size = min(counts.min(), MOST_ROWS)
    fits = [_fit_to_lines(as_matrix(numbers, some(np.flatnonzero(labels == label), size))) for label in (0, 1)]
    for label in (1, 0):
        share, relative_size = _excess(fits[label], fits[1 - label]), counts[label] / counts[1 - label]
        # A class that is still small was less likely enlarged, and so must show it more clearly.
        if relative_size <= 1.5 and share > (0 if relative_size >= 0.25 else 2.5 * LEAST_SHARE):
            return Oversampling(label, share)
    return None


def _excess(fits: Array, usual: Array) -> float:
    """The share of rows that fit better than the other class's do, or 0 if that may be chance.

    The other class is the yardstick because columns that are computed from each other put real rows on lines too.
    """
    mine, others = ((values[:, None] > BARS).sum(axis=0) for values in (fits, usual))
    chance = hypergeom.sf(mine - 1, len(fits) + len(usual), mine + others, len(fits))
    share, usual_share = mine / len(fits), others / len(usual)
    clear = (chance < FALSE_ALARM) & (share >= LEAST_SHARE + 2 * usual_share)
    return float((share - usual_share)[clear].max(initial=0))


def find_redrawing(copies: Array, labels: Array) -> Oversampling | None:
    """Whether one class was filled up with copies of its rows, drawn at random, until it rivalled the other.

    `copies` is a number that copies share. It has the shape (rows,), as the 0/1 `labels` do.
    """
    counts = np.bincount(labels, minlength=2)
    sizes = [np.unique(copies[labels == label], return_counts=True)[1] for label in (0, 1)]
    shares = [1 - len(sizes[label]) / max(counts[label], 1) for label in (0, 1)]
    for label in (1, 0):
        one_sided = shares[label] >= 0.25 + shares[1 - label] and shares[label] * counts[label] >= LEAST_ROWS
        rivals = RIVALS * counts[1 - label] <= counts[label] <= 1.5 * counts[1 - label]
        # Records that were each entered twice or three times are copies, and are merely kept together.
        uneven = np.bincount(sizes[label]).max() < 0.7 * len(sizes[label]) or sizes[label].max() > 8
        if one_sided and rivals and uneven:
            return Oversampling(label, shares[label])
    return None


def _fit_to_lines(values: Array) -> Array:
    """For some of these rows, how well each fits the best line between two of the others."""
    present = ~np.isnan(values)
    centred = np.where(present, values - np.nansum(values, axis=0) / np.maximum(present.sum(axis=0), 1), 0)
    spread = centred.std(axis=0)
    tolerance = _rounding(values, spread)
    # A coarse column says little about direction, so it gets little weight.
    probes, near, far = _likely_lines((centred / (spread + 5 * tolerance)).astype(np.float32))
    evidence = _evidence(values[probes], values[near], values[far], tolerance)
    return evidence.reshape(-1, ENDS * ENDS).max(axis=1)


def _rounding(values: Array, spread: Array) -> Array:
    """How far rounding may have moved a value of each column: its smallest step."""
    steps = np.diff(np.sort(values, axis=0), axis=0)
    smallest = np.where(steps > 0, steps, np.inf).min(axis=0)
    return np.where(np.isfinite(smallest), np.maximum(smallest, 2e-4 * spread), 1)


def _likely_lines(points: Array) -> tuple[Array, Array, Array]:
    """Positions of a probe, a row near it, and a row that lies in the opposite direction; ENDS squared a probe."""
    lines = []
    for probe in some(np.arange(len(points)), PROBES):
        offsets = points - points[probe]
        lengths = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
        lengths[lengths == 0] = np.inf
        near = np.argpartition(lengths, ENDS)[:ENDS]
        cosines = offsets[near] @ offsets.T / lengths
        far = np.argpartition(cosines, ENDS, axis=1)[:, :ENDS]
        lines.append([np.full(far.size, probe), near.repeat(ENDS), far.ravel()])
    probes, near, far = np.concatenate(lines, axis=1)
    return probes, near, far


def _evidence(middle: Array, start: Array, end: Array, tolerance: Array) -> Array:
    """For each line, minus the log of the chance that its middle row would fit it so well. Shapes: (lines, columns)."""
    length = end - start
    known = ~np.isnan(length + middle)
    with np.errstate(all="ignore"):
        position, slack = (middle - start) / length, 1.001 * tolerance / np.abs(length)
        lowest = position - 0.999 * slack
    sloped = known & (slack < 0.5)
    weight = np.where(sloped, -np.log(2 * np.where(sloped, slack, 1)), 0)
    # Each column allows a range of positions along the line. Try the lower end of each.
    tried = np.where(sloped, lowest, 0.5)[:, :, None]
    missed = np.abs(start[:, None] + tried * length[:, None] - middle[:, None]) > 1.001 * tolerance
    fitting = ~missed * weight[:, None]
    # One column only fixes the position. A few may miss: an id, or codes that were copied from one end.
    evidence = fitting.sum(axis=2) - fitting.max(axis=2)
    allowed = missed.sum(axis=2) <= known.sum(axis=1, keepdims=True) // 5
    # A near-copy of one end fits any line from it.
    moved = (np.minimum(position, 1 - position) > slack)[:, None] & sloped[:, None] & ~missed
    return np.where(allowed & (moved.sum(axis=2) >= 2), evidence, 0).max(axis=1)
