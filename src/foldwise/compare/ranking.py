"""The study's ranking rule: the gate, then the metric, then the order that breaks ties."""

import numpy as np

from foldwise.arrays import Array
from foldwise.study.search_keys import Ranking


def passes_gate(metrics: dict[str, Array], ranking: Ranking) -> Array:
    """For each entry of the metrics' arrays, whether precision and recall are over the gate."""
    passed = np.ones(metrics["f1"].shape, bool)
    for name, least in ranking.gate:
        if least:
            passed &= metrics[name] > least
    return passed


def merit(metrics: dict[str, Array], ranking: Ranking) -> Array:
    """Higher is better. Rounded, so that sums taken in another order still tie."""
    return 4 * passes_gate(metrics, ranking) + np.nan_to_num(metrics[ranking.metric], nan=-1).round(12)
