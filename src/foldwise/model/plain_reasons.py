"""Reasons for a model of format 1, which has no probabilities and knows only each column's typical value."""

from collections.abc import Sequence

import numpy as np

from foldwise.arrays import Array
from foldwise.model.reasons import MOST_PREDICTIONS, REASONS
from foldwise.model.variants import Variants


def plain_reasons(variants: Variants, values: Array, scores: Array, typical: Array, names: Sequence[str]) -> Array:
    """For each row of `values`, how far its score is from what it would be if one column had its `typical` value."""
    used = variants.fitted.preparation.columns_used
    rows = np.argsort(-scores, kind="stable")[: MOST_PREDICTIONS // len(used)]
    columns = np.tile(used, len(rows))
    without = variants.scores(values, np.repeat(rows, len(used)), columns, typical[columns])
    moves = scores[rows, None] - without.reshape(len(rows), len(used))
    largest = np.argsort(-np.abs(moves), axis=1, kind="stable")[:, :REASONS]
    reasons = np.full(len(values), "", object)
    reasons[rows] = [
        "; ".join(f"{names[column]} ({move:+.2g})" for column, move in zip(columns, sizes) if abs(move) > 1e-9)
        for columns, sizes in zip(used[largest].tolist(), np.take_along_axis(moves, largest, axis=1).tolist())
    ]
    return reasons
