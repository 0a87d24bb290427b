"""What contact counts made with every label known would have added to each score."""

import pandas as pd

from foldwise.compare.bootstrap import Units
from foldwise.compare.entries import AXES, Entry
from foldwise.evaluate.job import load_evaluation
from foldwise.evaluate.metrics import metrics_of
from foldwise.folders import Folders
from foldwise.messages import Json

COMPARED = ("f1", "roc_auc")
COLUMNS = [f"{metric}{suffix}" for metric in COMPARED for suffix in ("", "_with_leak", "_gain")]


def leak_table(folders: Folders, configurations: list[Json], units: Units) -> pd.DataFrame:
    rows = []
    for configuration in configurations:
        pair = [
            Entry.of(configuration, load_evaluation(*folders.evaluation(configuration["name"], leaky)), units)
            for leaky in (False, True)
        ]
        scores = [metrics_of(entry.tally.sum(axis=0)) for entry in pair if entry.tally is not None]
        if len(scores) == 2:
            sound, leaky = scores
            values = [value for name in COMPARED for value in (sound[name], leaky[name], leaky[name] - sound[name])]
            rows.append([*pair[0].axes.values(), *values])
    return pd.DataFrame(rows, columns=[*AXES, *COLUMNS]).sort_values("f1", ascending=False, kind="stable")
