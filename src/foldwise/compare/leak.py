"""What contact counts made with every label known would have added to each score."""

from collections.abc import Iterable

import pandas as pd

from foldwise.compare.entries import AXES, Entry
from foldwise.evaluate.evaluation import Evaluation
from foldwise.study.configuration import Configuration

COMPARED = ("f1", "roc_auc")
COLUMNS = [f"{metric}{suffix}" for metric in COMPARED for suffix in ("", "_with_leak", "_gain")]


def leak_table(pairs: Iterable[tuple[Configuration, Evaluation, Evaluation]]) -> pd.DataFrame:
    """The content of leak.csv, from each configuration with its sound and its leaky evaluation."""
    rows = []
    for configuration, without_leak, with_leak in pairs:
        if without_leak.record.status == with_leak.record.status == "ok":
            sound, leaky = without_leak.predictions.metrics(), with_leak.predictions.metrics()
            values = [value for name in COMPARED for value in (sound[name], leaky[name], leaky[name] - sound[name])]
            rows.append([*Entry(configuration, "ok").axes.values(), *values])
    return pd.DataFrame(rows, columns=[*AXES, *COLUMNS]).sort_values("f1", ascending=False, kind="stable")
