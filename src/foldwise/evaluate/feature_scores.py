"""Each feature's ANOVA F and tree importance in the training rows, averaged over splits."""

import itertools
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.evaluate import estimators, steps
from foldwise.evaluate.fast.base import Unsure
from foldwise.evaluate.fast.choose import stand_in
from foldwise.evaluate.fast.selection import anova_f
from foldwise.features.dataset import Dataset, thinned
from foldwise.features.matrices import Encoder
from foldwise.splits.folds import Split

# Past this many cells, further splits and rows change little and cost much.
MOST_CELLS = 3_000_000
MOST_CELLS_PER_TREE = 200_000
MOST_CELLS_IN_TREES = 600_000


def score_features(data: Dataset, splits: Iterable[Split], *, k: int, indicator: bool, fast: bool) -> pd.DataFrame:
    """A row for each `feature`, with its `column`, its mean scores, and its shares of the top `k` and of trees."""
    cells = data.values.size
    affordable = min(MOST_CELLS // cells, MOST_CELLS_IN_TREES // min(cells, MOST_CELLS_PER_TREE))
    used_splits = list(itertools.islice(splits, max(1, affordable)))
    encoder = Encoder(data.columns, data.may_have_gaps, indicator=indicator)
    by_feature = defaultdict(list)
    for train, held_out in used_splits:
        training, _ = data.divide(train, held_out[:0])
        encoding = encoder.fit(training.values)
        matrix, labels = encoding.apply(training.values), training.labels
        f_scores = anova_f(matrix, labels)
        sample = thinned(labels, max(100, MOST_CELLS_PER_TREE // matrix.shape[1]))
        importance = _tree_importance(matrix[sample], labels[sample], fast)
        best = np.argsort(np.nan_to_num(f_scores, nan=-1), kind="stable")[-k:]
        in_best = np.isin(np.arange(len(f_scores)), best)
        features = zip(encoding.names(data.columns), encoding.sources)
        for (name, source), scores in zip(features, np.column_stack([f_scores, in_best, importance])):
            by_feature[name, data.columns[source].name].append(scores)
    rows = []
    for (name, column), by_split in by_feature.items():
        f_scores, in_best, importance = np.array(by_split).T
        finite = f_scores[np.isfinite(f_scores)]
        rows.append(
            {
                "feature": name,
                "column": column,
                "kbest_score": finite.mean() if len(finite) else np.nan,
                "kbest_share": in_best.sum() / len(used_splits),
                "tree_importance": importance.sum() / len(used_splits),
                "tree_share": (importance > 0).sum() / len(used_splits),
            }
        )
    return pd.DataFrame(rows)


def _tree_importance(matrix: Array, labels: Array, fast: bool) -> Array:
    if fast and (tree := stand_in(steps.TREE)):
        try:
            return tree.importances(matrix, labels)
        except Unsure:
            pass
    # Trees work in single precision.
    return estimators.build(steps.TREE).fit(np.clip(matrix, -1e38, 1e38), labels).feature_importances_
