"""What the report derives from the winner's held-out predictions."""

import numpy as np
import pandas as pd

from foldwise.evaluate.metrics import counts_by_threshold

POINTS = 200


def thresholds(predictions: pd.DataFrame) -> pd.DataFrame:
    """The pooled counts if every split's model flagged scores at or above a cut; from high cuts to low."""
    scored = predictions.dropna(subset="score")
    if scored.empty:
        return pd.DataFrame(columns=["cut", "tp", "fp", "fn", "tn", "precision", "recall", "false_positive_rate"])
    cut, tp, fp = counts_by_threshold(scored["label"].to_numpy(), scored["score"].to_numpy())
    curve = pd.DataFrame({"cut": cut, "tp": tp, "fp": fp, "fn": tp[-1] - tp, "tn": fp[-1] - fp})
    curve = curve.assign(precision=tp / (tp + fp), recall=tp / tp[-1], false_positive_rate=fp / fp[-1])
    # Even steps along the ROC curve, and the point where the model itself cuts.
    steps = np.searchsorted(curve["recall"] + curve["false_positive_rate"], np.linspace(0, 2, POINTS))
    own = np.searchsorted(tp + fp, scored["prediction"].sum())
    return curve.iloc[np.unique(np.minimum([*steps, own], len(curve) - 1))].reset_index(drop=True)


def top_k(predictions: pd.DataFrame, rows: int) -> pd.DataFrame:
    """The precision among each split's highest scores, with k scaled to the whole table."""
    by_split = predictions.groupby("split")["score"]
    depth = by_split.rank(ascending=False, method="max") / by_split.transform("size")
    points = []
    for share in np.linspace(0.02, 0.5, 25):
        top = predictions["label"][depth <= share]
        if len(top) >= predictions["split"].nunique() / 2:
            points.append({"k": max(1, round(rows * len(top) / len(predictions))), "precision": top.mean()})
    return pd.DataFrame(points, columns=["k", "precision"]).drop_duplicates("k")


def calibration(predictions: pd.DataFrame) -> pd.DataFrame:
    """Empty unless the scores are probabilities."""
    if not predictions["score"].between(0, 1).all():
        return pd.DataFrame(columns=["score", "observed", "predictions"])
    bins = predictions.groupby(np.minimum(predictions["score"] * 10, 9).astype(int))
    return bins.agg(score=("score", "mean"), observed=("label", "mean"), predictions=("label", "size"))


def flag_rates(predictions: pd.DataFrame) -> pd.DataFrame:
    """Per row, how often it was flagged while held out. The rows that were most wrong come first."""
    rows = predictions.groupby("row").agg(
        id=("id", "first"),
        label=("label", "first"),
        held_out=("label", "size"),
        flagged=("prediction", "mean"),
        score=("score", "mean"),
    )
    rank = rows["score"].rank(pct=True)
    return rows.iloc[np.lexsort([-(rows["label"] - guess).abs() for guess in (rank, rows["flagged"])])]
