"""Each feature's ANOVA F and tree importance in the training rows, averaged over splits."""

import itertools
from collections import defaultdict

import numpy as np

from foldwise.evaluate import estimators, steps
from foldwise.evaluate.fast.base import Unsure
from foldwise.evaluate.fast.choose import stand_in
from foldwise.evaluate.fast.selection import anova_f
from foldwise.evaluate.job import Inputs
from foldwise.features.dataset import Dataset, thinned
from foldwise.features.matrices import to_matrices
from foldwise.messages import Json
from foldwise.splits.store import read_splits

# Past this many cells, further splits and rows change little and cost much.
MOST_CELLS = 3_000_000
MOST_CELLS_PER_TREE = 200_000
MOST_CELLS_IN_TREES = 1_500_000


def score_features(inputs: Inputs, settings: Json) -> list[Json]:
    data = Dataset.load(inputs.features, inputs.graph)
    by_feature = defaultdict(list)
    cells = data.values.size
    affordable = min(MOST_CELLS // cells, MOST_CELLS_IN_TREES // min(cells, MOST_CELLS_PER_TREE))
    splits = list(itertools.islice(read_splits(inputs.splits), max(1, affordable)))
    for train, held_out in splits:
        matrix, _, encoding = to_matrices(data, train, held_out[:1], indicator=settings["indicator"])
        f_scores = anova_f(matrix, data.labels[train])
        sample = thinned(data.labels[train], max(100, MOST_CELLS_PER_TREE // matrix.shape[1]))
        importance = _tree_importance(matrix[sample], data.labels[train][sample], settings["fast"])
        best = np.argsort(np.nan_to_num(f_scores, nan=-1), kind="stable")[-settings["k"] :]
        in_best = np.isin(np.arange(len(f_scores)), best)
        features = zip(encoding.names(data.columns), encoding.sources)
        for (name, source), *scores in zip(features, f_scores, in_best, importance, importance > 0):
            by_feature[name, data.columns[source]["name"]].append(scores)
    rows = []
    for (name, column), scores in by_feature.items():
        f_scores, in_best, importance, in_tree = np.array(scores).T
        finite = f_scores[np.isfinite(f_scores)]
        rows.append(
            {
                "feature": name,
                "column": column,
                "kbest_score": finite.mean() if len(finite) else None,
                "kbest_share": in_best.sum() / len(splits),
                "tree_importance": importance.sum() / len(splits),
                "tree_share": in_tree.sum() / len(splits),
            }
        )
    return rows


def _tree_importance(matrix: np.ndarray, labels: np.ndarray, fast: bool) -> np.ndarray:
    if fast and (tree := stand_in(steps.TREE)):
        try:
            return tree.importances(matrix, labels)
        except Unsure:
            pass
    # Trees work in single precision.
    return estimators.build(steps.TREE).fit(np.clip(matrix, -1e38, 1e38), labels).feature_importances_
