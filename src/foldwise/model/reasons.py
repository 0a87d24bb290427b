"""Which columns moved each row's score most."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.evaluate.fitted import Fitted

REASONS = 3
CELLS_PER_BLOCK = 4_000_000
# Explaining a row costs one prediction per column. Past this many, only the highest scores are explained.
MOST_EXPLAINING = 3_000_000


def explain_rows(fitted: Fitted, values: Array, score: Array, typical: Array, names: Sequence[str]) -> pd.Series:
    """For each row of `values`, how far its `score` is from what it would be if one column had its `typical` value."""
    used = fitted.preparation.columns_used
    used_names = [names[position] for position in used]
    reasons = np.full(len(values), "", object)
    explained = np.argsort(-score, kind="stable")[: MOST_EXPLAINING // len(used)]
    size = max(1, CELLS_PER_BLOCK // (len(used) * len(fitted.preparation.encoding.sources)))
    for start in range(0, len(explained), size):
        rows = explained[start : start + size]
        variants = np.tile(values[rows], (len(used), 1, 1))
        variants[np.arange(len(used)), :, used] = typical[used, None]
        without = fitted.scores(variants.reshape(-1, values.shape[1]))
        reasons[rows] = _in_words((score[rows] - without.reshape(len(used), -1)).T, used_names)
    return pd.Series(reasons, dtype="str")


def _in_words(moves: Array, names: Sequence[str]) -> list[str]:
    largest = np.argsort(-np.abs(moves), axis=1, kind="stable")[:, :REASONS]
    sizes = np.take_along_axis(moves, largest, axis=1)
    return [
        "; ".join(f"{names[column]} ({move:+.2g})" for column, move in zip(columns, row_moves) if abs(move) > 1e-9)
        for columns, row_moves in zip(largest.tolist(), sizes.tolist())
    ]
