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


def calibration(predictions: pd.DataFrame, share: float) -> pd.DataFrame:
    """The mean probability and the share of positives in up to ten bins, among rows of which this `share` are positive.

    The bins hold about as many expected positives each, so that each point is about as sure as the others.
    """
    rows = predictions.sort_values("probability", kind="stable")
    held_out_share = rows["label"].mean()
    weight = np.where(rows["label"] == 1, share / held_out_share, (1 - share) / (1 - held_out_share))
    sums = pd.DataFrame(
        {"probability": weight * rows["probability"], "observed": weight * rows["label"], "weight": weight}
    )
    count = np.clip(rows["row"][rows["label"] == 1].nunique() // 4, 2, 10)
    # Equal probabilities stay together.
    expected = sums["probability"].cumsum().groupby(rows["probability"]).transform("mean")
    bins = sums.groupby(np.minimum(count * expected / expected.max(), count - 1).astype(int))
    means = bins[["probability", "observed"]].sum().div(bins["weight"].sum(), axis=0)
    return means.assign(predictions=bins.size())


def flag_rates(predictions: pd.DataFrame) -> pd.DataFrame:
    """Per row, how often it was flagged while held out. The rows that were most wrong come first."""
    rows = predictions.groupby("row").agg(
        id=("id", "first"),
        label=("label", "first"),
        held_out=("label", "size"),
        flagged=("prediction", "mean"),
        score=("score", "mean"),
        probability=("probability", "mean"),
    )
    rank = rows["score"].rank(pct=True)
    return rows.iloc[np.lexsort([-(rows["label"] - guess).abs() for guess in (rank, rows["flagged"])])]
