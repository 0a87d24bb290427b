"""Permutation importance on held-out rows."""

import itertools
from collections.abc import Iterable

import numpy as np
import pandas as pd

from foldwise.evaluate.evaluation import JobRecord
from foldwise.evaluate.learner import Learner
from foldwise.evaluate.metrics import auc_by_split
from foldwise.splits.folds import Split

MOST_SPLITS, MOST_TRAINING_ROWS, MOST_CELLS = 50, 30_000, 10_000_000


def permutation_importance(learner: Learner, splits: Iterable[Split], record: JobRecord) -> pd.DataFrame:
    """For each `column`, its `importance`: how far a split's ROC AUC falls when it is shuffled among held-out rows.

    `record` says which parameters each of the `splits` chose. The table is empty if no split has both classes.
    """
    data, random = learner.data, np.random.default_rng(0)
    count = int(np.clip(MOST_TRAINING_ROWS // len(data.labels), 1, MOST_SPLITS))
    drops = []
    for split, chosen in zip(itertools.islice(splits, count), record.splits):
        training, held_out = data.divide(*split)
        fitted = learner.fit(training, candidate=learner.configuration.position_of(chosen.params))
        used = fitted.preparation.columns_used
        most_rows = max(50, MOST_CELLS // (len(used) * len(fitted.preparation.encoding.sources)))
        sample = random.permutation(len(held_out.labels))[:most_rows]
        # The rows as they are, then once per shuffled column: one fit serves them all.
        variants = np.tile(held_out.values[sample], (len(used) + 1, 1, 1))
        for variant, column in zip(variants[1:], used):
            variant[:, column] = random.permutation(variant[:, column])
        outcome = fitted.predict(variants.reshape(-1, len(data.columns)))
        score = np.where(np.isnan(outcome.score), outcome.prediction, outcome.score)
        which = np.repeat(np.arange(len(variants)), len(sample))
        auc = auc_by_split(which, np.tile(held_out.labels[sample], len(variants)), score)
        if not np.isnan(auc[0]):
            drops.append(np.bincount(used, auc[0] - auc[1:], len(data.columns)))
    if not drops:
        return pd.DataFrame(columns=["column", "importance"])
    return pd.DataFrame({"column": [column.name for column in data.columns], "importance": np.mean(drops, axis=0)})
