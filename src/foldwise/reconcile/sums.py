"""When a total agrees with its parts."""

import numpy as np


def tolerance_for(values: np.ndarray) -> float:
    """Half a unit of the last decimal in use, and never more than half a cent."""
    values = values[np.isfinite(values)]
    for decimals in range(2, 9):
        if np.allclose(values, values.round(decimals), rtol=1e-13, atol=0):
            return 0.5 * 10.0**-decimals
    return 0.5e-8


def sum_of(parts: np.ndarray) -> np.ndarray:
    """An empty part counts as zero. Rounding removes what binary fractions add."""
    return np.nansum(parts, axis=1).round(10)


def holds(total: np.ndarray, parts: np.ndarray, tolerance: float) -> np.ndarray:
    """Per row, whether `total`, of shape (rows,), is the sum of `parts`, of shape (rows, parts)."""
    rounding = 1e-12 * np.nansum(np.abs(parts), axis=1)
    return np.abs(np.nan_to_num(total) - sum_of(parts)) <= tolerance + rounding
