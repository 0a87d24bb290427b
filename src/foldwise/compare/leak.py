"""What contact counts made with every label known would have added to each score."""

from collections.abc import Iterable

import pandas as pd

from foldwise.compare.bootstrap import Units
from foldwise.compare.entries import AXES, Entry
from foldwise.evaluate.evaluation import Evaluation
from foldwise.evaluate.metrics import metrics_of
from foldwise.study.configuration import Configuration

COMPARED = ("f1", "roc_auc")
COLUMNS = [f"{metric}{suffix}" for metric in COMPARED for suffix in ("", "_with_leak", "_gain")]


def leak_table(pairs: Iterable[tuple[Configuration, Evaluation, Evaluation]], units: Units) -> pd.DataFrame:
    """The content of leak.csv, from each configuration with its sound and its leaky evaluation."""
    rows = []
    for configuration, without_leak, with_leak in pairs:
        entries = [Entry.of(configuration, evaluation, units) for evaluation in (without_leak, with_leak)]
        scores = [metrics_of(entry.tally.sum(axis=0)) for entry in entries if entry.tally is not None]
        if len(scores) == 2:
            sound, leaky = scores
            values = [value for name in COMPARED for value in (sound[name], leaky[name], leaky[name] - sound[name])]
            rows.append([*entries[0].axes.values(), *values])
    return pd.DataFrame(rows, columns=[*AXES, *COLUMNS]).sort_values("f1", ascending=False, kind="stable")
