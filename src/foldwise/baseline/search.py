"""Find the rule with the best F1 on training rows."""

from dataclasses import replace

import numpy as np

from foldwise.arrays import Array
from foldwise.baseline.conditions import Conditions
from foldwise.baseline.rule import Condition, Rule
from foldwise.features.dataset import thinned

FIRST_CONDITIONS = 3  # The best of so many columns are each tried with every second condition.
# Some second condition always helps by luck, so it must add this to the F1, over the root of the positives.
SECOND_MUST_ADD = 0.4
# Rows of each class. A wide table's columns are screened on the fewer, and the best are searched on the more.
MOST_ROWS, MOST_ROWS_TO_SCREEN, MOST_COLUMNS = 2000, 400, 40


def best_rule(values: Array, labels: Array, rows: Array, has_levels: Array) -> Rule:
    """For these training `rows` of `values`, of shape (all rows, columns), and of `labels`."""
    columns = np.arange(values.shape[1])
    if len(columns) > MOST_COLUMNS:
        sample, positive, weights = _sample(rows, labels, MOST_ROWS_TO_SCREEN)
        conditions = Conditions(values[sample], has_levels)
        f1 = _f1(conditions.sums(positive), conditions.sums(weights), positive.sum())
        columns = np.sort(np.argsort(-_best_by_column(conditions, f1, len(columns)), kind="stable")[:MOST_COLUMNS])
    sample, positive, weights = _sample(rows, labels, MOST_ROWS)
    rule = _search(values[np.ix_(sample, columns)], positive, weights, has_levels[columns])
    return replace(rule, conditions=tuple(replace(one, column=int(columns[one.column])) for one in rule.conditions))


def _sample(rows: Array, labels: Array, most: int) -> tuple[Array, Array, Array]:
    """Some of the `rows`, how many positives each stands for, and how many rows."""
    sample = rows[thinned(labels[rows], most)]
    stands_for = np.bincount(labels[rows], minlength=2) / np.maximum(np.bincount(labels[sample], minlength=2), 1)
    weights = stands_for[labels[sample]]
    return sample, weights * labels[sample], weights


def _search(values: Array, positive: Array, weights: Array, has_levels: Array) -> Rule:
    conditions, positives = Conditions(values, has_levels), positive.sum()
    if not len(conditions.columns):
        return Rule()
    hits, flagged = conditions.sums(positive), conditions.sums(weights)
    alone = _f1(hits, flagged, positives)
    best = Rule((conditions.at(alone.argmax()),))
    best_f1 = alone.max() + SECOND_MUST_ADD / np.sqrt(np.count_nonzero(positive))
    for first in _first_conditions(conditions, alone, values.shape[1]):
        holds = first.holds(values[:, first.column])
        both_hits, both_flagged = conditions.sums(positive * holds), conditions.sums(weights * holds)
        either_hits, either_flagged = hits + positive @ holds - both_hits, flagged + weights @ holds - both_flagged
        both, either = _f1(both_hits, both_flagged, positives), _f1(either_hits, either_flagged, positives)
        if both.max() > best_f1:
            best, best_f1 = Rule((first, conditions.at(both.argmax())), "and"), both.max()
        if either.max() > best_f1:
            best, best_f1 = Rule((first, conditions.at(either.argmax())), "or"), either.max()
    return best


def _first_conditions(conditions: Conditions, f1: Array, columns: int) -> list[Condition]:
    by_column = _best_by_column(conditions, f1, columns)
    leading = [column for column in np.argsort(-by_column, kind="stable")[:FIRST_CONDITIONS] if by_column[column] > 0]
    return [conditions.at(np.where(conditions.columns == column, f1, 0).argmax()) for column in leading]


def _best_by_column(conditions: Conditions, f1: Array, columns: int) -> Array:
    best = np.zeros(columns)
    np.maximum.at(best, conditions.columns, f1)
    return best


def _f1(hits: Array, flagged: Array, positives: float) -> Array:
    return 2 * hits / (flagged + positives)
