"""The evaluation loop: tune, fit and predict on each split."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from foldwise.arrays import Array
from foldwise.evaluate.learner import Learner
from foldwise.evaluate.tuning import flags, search, tune
from foldwise.messages import Json
from foldwise.splits.rows import Layout, Split

PREDICTION_TYPES = {"split": np.int32, "row": np.int32, "label": np.int8, "prediction": np.int8, "score": np.float64}


@dataclass
class Evaluation:
    """Held-out predictions, and a record of the status and of what each split chose."""

    record: Json
    predictions: dict[str, Array] = field(
        default_factory=lambda: {name: np.empty(0, kind) for name, kind in PREDICTION_TYPES.items()}
    )

    @classmethod
    def failed(cls, reason: str) -> "Evaluation":
        return cls({"status": "failed", "note": reason})


def cross_validate(
    learner: Learner, splits: Callable[[], Iterable[Split]], layout: Layout, first: int = 0
) -> Evaluation:
    """A configuration that raises is a result too: a failed one."""
    try:
        return _cross_validate(learner, splits, layout, first)
    except (Exception, SystemExit) as error:
        return Evaluation.failed(f"{type(error).__name__}: {' '.join(str(error).split())}"[:500])


def _cross_validate(learner: Learner, splits: Callable[[], Iterable[Split]], layout: Layout, first: int) -> Evaluation:
    configuration = learner.configuration
    once = None
    if configuration.get("tuning") == "once":
        once = search(learner, splits(), list(range(len(learner.candidates))))
    columns, entries = [], []
    for number, (train, held_out) in enumerate(splits(), first):
        started = time.perf_counter()
        choice = tune(learner, train, layout, once.candidate if once else None)
        split, preparation = learner.prepare(train, held_out)
        outcome = learner.predict(split, choice.candidate)
        prediction = flags(outcome.prediction, outcome.score, choice.threshold)
        columns.append(
            (np.full(len(held_out), number), held_out, learner.data.labels[held_out], prediction, outcome.score)
        )
        entry = {
            "seconds": time.perf_counter() - started,
            "params": learner.candidates[choice.candidate],
            "threshold": choice.threshold,
            "converged": outcome.converged,
            "k": len(preparation.selected),
            "components": preparation.components,
        }
        if configuration["grid"]:
            entry["scores"] = [None if np.isnan(score) else score for score in (once or choice).scores]
        if "k" in configuration["select"] and configuration["select"]["method"] != "all":
            names = preparation.encoding.names(learner.data.columns)
            entry["features"] = [names[i] for i in preparation.selected]
        entries.append(entry)
    predictions = {
        name: np.concatenate(parts).astype(kind) for (name, kind), parts in zip(PREDICTION_TYPES.items(), zip(*columns))
    }
    return Evaluation({"status": "ok", "splits": entries}, predictions)
