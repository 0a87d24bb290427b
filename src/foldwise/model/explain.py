"""Permutation importance on held-out rows."""

import itertools

import numpy as np

from foldwise.evaluate.job import Inputs
from foldwise.evaluate.metrics import all_terms, metrics_of
from foldwise.messages import Json
from foldwise.splits.store import read_splits

MOST_SPLITS, MOST_TRAINING_ROWS, MOST_CELLS = 50, 30_000, 10_000_000


def permutation_importance(inputs: Inputs, winner: Json, record: Json, *, fast: bool) -> list[Json]:
    """Per column, how far the ROC AUC of a split falls when the column is shuffled among its held-out rows."""
    learner = inputs.learner(winner, fast=fast)
    data, random = learner.data, np.random.default_rng(0)
    count = int(np.clip(MOST_TRAINING_ROWS // len(data.labels), 1, MOST_SPLITS))
    drops = []
    for (train, held_out), chosen in zip(
        itertools.islice(read_splits(inputs.splits, winner["selection"]), count), record["splits"]
    ):
        split, preparation = learner.prepare(train, held_out[:1])
        used = np.unique(preparation.encoding.sources[preparation.selected])
        most_rows = max(50, MOST_CELLS // (len(used) * len(preparation.encoding.sources)))
        held_out = random.permutation(held_out)[:most_rows]
        # The rows as they are, then once per shuffled column: one fit serves them all.
        variants = np.tile(data.values_knowing(train)[held_out], (len(used) + 1, 1, 1))
        for variant, column in zip(variants[1:], used):
            variant[:, column] = random.permutation(variant[:, column])
        split.x_held_out = preparation.transform(variants.reshape(-1, len(data.columns)))
        outcome = learner.predict(split, learner.candidates.index(chosen["params"]))
        score = np.where(np.isnan(outcome.score), outcome.prediction, outcome.score)
        which = np.repeat(np.arange(len(variants)), len(held_out))
        terms = all_terms(which, np.tile(data.labels[held_out], len(variants)), outcome.prediction, score)
        auc = metrics_of(terms.reshape(len(variants), len(held_out), -1).sum(axis=1))["roc_auc"]
        if not np.isnan(auc[0]):
            drops.append(np.bincount(used, auc[0] - auc[1:], len(data.columns)))
    means = np.mean(drops, axis=0).tolist() if drops else []
    return [{"column": column["name"], "importance": mean} for column, mean in zip(data.columns, means)]
