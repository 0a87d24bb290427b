"""Find kept columns from which an excluded one can be worked out again, by a sum or by a ratio."""

import numpy as np

from foldwise.arrays import Array
from foldwise.checks.variables import Variable, as_matrix, some

AGREEING = 0.9  # The share of rows in which a rule must hold. Real totals have slips.
MOST_ROWS = 1200


def rebuilders(excluded: Variable, kept: list[Variable]) -> list[str]:
    """The names of the kept numbers that give the excluded number's value, largest first; none if no such do."""
    kept = [variable for variable in kept if variable.ordered]
    if not kept or not excluded.ordered:
        return []
    # A leak is often 0 or empty for all but the positives, and a rule must hold where it is not.
    target = np.nan_to_num(excluded.values)
    telling, others = (some(np.flatnonzero(side), MOST_ROWS // 2) for side in (target != 0, target == 0))
    if len(telling) < 5:
        return []
    rows = np.concatenate([telling, others])
    values, target = np.nan_to_num(as_matrix(kept, rows)), target[rows]
    terms = _sum_terms(values, target) or _ratio_terms(values[: len(telling)], target[: len(telling)])
    return [kept[i].name for i in sorted(terms, key=lambda i: -np.abs(values[:, i]).mean())]


def _sum_terms(values: Array, target: Array) -> list[int]:
    """Columns that, added or subtracted, make the target."""
    tolerance = 0.01 * np.median(np.abs(target[target != 0]))
    for signs in (_signs_of_two(values, target), _signs_of_many(values, target, tolerance)):
        holds = np.abs(values @ signs - target) <= tolerance
        if np.count_nonzero(signs) >= 2 and min(holds.mean(), holds[target != 0].mean()) >= AGREEING:
            return np.flatnonzero(signs).tolist()
    return []


def _signs_of_two(values: Array, target: Array) -> Array:
    """The difference of two columns that comes nearest, which can be found even with more columns than rows."""
    products, with_target = values.T @ values, target @ values
    errors = np.add.outer(products.diagonal() - 2 * with_target, products.diagonal() + 2 * with_target) - 2 * products
    signs = np.zeros(values.shape[1])
    signs[list(np.unravel_index(errors.argmin(), errors.shape))] = 1, -1
    return signs


def _signs_of_many(values: Array, target: Array, tolerance: float) -> Array:
    """Least squares, rounded, with less and less weight on the rows that do not fit."""
    scale = np.sqrt((values**2).mean(axis=0)) + 1e-300
    scaled, weights = values / scale, np.ones(len(target))
    for _ in range(6):
        weighted = scaled.T * weights
        products = weighted @ scaled
        ridge = 1e-11 * products.trace() / len(products) + 1e-300
        fitted = np.linalg.solve(products + ridge * np.eye(len(products)), weighted @ target)
        weights = 1 / (np.abs(scaled @ fitted - target) + tolerance) ** 2
    return np.where(np.abs(np.abs(fitted / scale) - 1) < 0.3, np.sign(fitted), 0)


def _ratio_terms(values: Array, target: Array) -> list[int]:
    """Two columns whose product or quotient is the target, perhaps as a percentage."""
    with np.errstate(all="ignore"):
        logs, log_target = np.log10(np.abs(values)), np.log10(np.abs(target))
        for sign in (1, -1):
            few = some(np.arange(len(target)), 7)
            votes = sum(_is_usual_factor(np.add.outer(logs[i], sign * logs[i]) - log_target[i]) for i in few)
            for first, second in np.argwhere(votes >= len(few) - 2)[:50]:
                factor = logs[:, first] + sign * logs[:, second] - log_target
                holds = _is_usual_factor(factor) & (np.round(factor) == np.round(np.nanmedian(factor)))
                varied = min(len(np.unique(values[:, first])), len(np.unique(values[:, second]))) > 2
                if first != second and varied and holds.mean() >= AGREEING:
                    return [int(first), int(second)]
    return []


def _is_usual_factor(logs: Array) -> Array:
    """Whether these are the logs of 1, 100 or 1,000 or their inverses, to within the 5% that rounding may cost."""
    nearest = np.round(logs)
    return (np.abs(logs - nearest) < 0.02) & np.isin(np.abs(nearest), (0, 2, 3))
