"""The study's ranking rule: the gate, then the metric, then the order that breaks ties."""

import numpy as np

from foldwise.arrays import Array
from foldwise.messages import Json


def passes_gate(metrics: dict[str, Array], ranking: Json) -> Array:
    passed = np.ones(metrics["f1"].shape, bool)
    for name, least in ranking["gate"].items():
        if least:
            passed &= metrics[name] > least
    return passed


def merit(metrics: dict[str, Array], ranking: Json) -> Array:
    """Higher is better. Rounded, so that sums taken in another order still tie."""
    return 4 * passes_gate(metrics, ranking) + np.nan_to_num(metrics[ranking["metric"]], nan=-1).round(12)
