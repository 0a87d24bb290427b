"""Find columns that are the sum of others on nearly every row."""

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from foldwise.reconcile.sums import holds, tolerance_for

MOST_COLUMNS, MOST_ROWS, LEAST_ROWS = 60, 1000, 10
LEAST_AGREEMENT = 0.9


def discover_totals(numbers: pd.DataFrame) -> dict[str, list[str]]:
    """`total: [parts]` for each column that is the sum of others on nearly every row."""
    sample = numbers.iloc[:: -(-len(numbers) // MOST_ROWS) or 1]
    sample = sample.loc[:, sample.max() > sample.min()].iloc[:, :MOST_COLUMNS]
    is_copy = pd.Series([column.to_numpy().tobytes() for _, column in sample.items()]).duplicated().to_numpy()
    sample = sample.loc[:, ~is_copy]
    names, values = list(sample.columns), sample.to_numpy()
    totals: dict[str, list[str]] = {}
    # From the right, where totals usually stand: a = b + c must not also be found as b = a + minus_c.
    for target in reversed(range(len(names))):
        containing = {total for total in totals if names[target] in _all_parts(total, totals)}
        others = [i for i, name in enumerate(names) if i != target and name not in containing]
        if len(others) > 1 and (parts := _parts_of(values[:, target], values[:, others])):
            totals[names[target]] = [names[others[i]] for i in parts]
    return {total: _in_smallest_parts(total, totals, sample) for total in reversed(totals)}


def _in_smallest_parts(total: str, totals: dict[str, list[str]], sample: pd.DataFrame) -> list[str]:
    """A part that is itself a sum gives way to its own parts, if the total then holds as often."""
    smallest = [name for name in sample if name in _all_parts(total, totals) and name not in totals]

    def agreeing(parts: list[str]) -> int:
        tolerance = tolerance_for(sample[[total, *parts]].to_numpy())
        return holds(sample[total].to_numpy(), sample[parts].to_numpy(), tolerance).sum()

    return max(smallest, totals[total], key=agreeing)


def _all_parts(total: str, totals: dict[str, list[str]]) -> set[str]:
    return {name for part in totals.get(total, []) for name in (part, *_all_parts(part, totals))}


def _parts_of(total: np.ndarray, others: np.ndarray) -> list[int]:
    """Regress the total on the other columns, shedding the rows that fit worst, until weights are 0 or 1."""
    stated = np.nan_to_num(total) != 0
    total, others = total[stated], np.nan_to_num(others[stated])
    if len(total) < LEAST_ROWS or len(np.unique(total)) < 3:
        return []
    # Scaled by its size, no mistyped row can outweigh the rest.
    size = np.abs(total) + np.median(np.abs(total))
    design, target = others / size[:, None], total / size
    rows = np.arange(len(total))
    for share in (1.0, 0.97, 0.93, 0.85, 0.75):
        rows = rows[: max(LEAST_ROWS, int(share * len(total)))]
        try:
            weights = nnls(design[rows], target[rows])[0]
        except RuntimeError:  # No convergence, so no clean sum.
            return []
        parts = np.flatnonzero(np.abs(weights - 1) < 0.3)
        if len(parts) > 1:
            tolerance = tolerance_for(np.column_stack([total, others[:, parts]]))
            agreeing = holds(total, others[:, parts], tolerance)
            # Each part must matter in rows that agree, and no single one may be the whole story.
            parts = parts[np.any(others[agreeing][:, parts] != 0, axis=0)]
            several = np.count_nonzero(others[agreeing][:, parts], axis=1) > 1
            if agreeing.mean() >= LEAST_AGREEMENT and several.sum() >= LEAST_ROWS / 2:
                return parts.tolist()
        rows = np.argsort(np.abs(design @ weights - target), kind="stable")
    return []
