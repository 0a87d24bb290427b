"""Find rows that were typed one column too far left or right."""

from collections.abc import Callable

import numpy as np
import pandas as pd

REPAIRS = {-1: "shift one column to the left", 1: "shift one column to the right"}


def shifted(rows: pd.DataFrame, order: list[str], step: int) -> pd.DataFrame:
    """The rows with their cells moved `step` columns along `order`."""
    moved = rows.copy()
    moved[order] = rows[order].shift(step, axis=1)
    return moved


def find_slips(rows: pd.DataFrame, order: list[str], all_hold: Callable[[pd.DataFrame], np.ndarray]) -> np.ndarray:
    """Per row, the only step that loses no value and makes every sum hold, or 0."""
    left = rows[order[0]].isna().to_numpy() & all_hold(shifted(rows, order, -1))
    right = rows[order[-1]].isna().to_numpy() & all_hold(shifted(rows, order, 1))
    return right.astype(int) - left.astype(int)
