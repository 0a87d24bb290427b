"""The three pickles that the tester of Udacity's machine learning course loads."""

import pickle
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import FixedThresholdClassifier, StratifiedShuffleSplit

from foldwise.arrays import Array
from foldwise.columns.number import Number
from foldwise.compare.entries import AXES
from foldwise.compare.summary import Summary
from foldwise.evaluate.learner import Learner
from foldwise.evaluate.metrics import count_metrics, count_terms
from foldwise.features.dataset import Dataset
from foldwise.messages import Problem
from foldwise.model.fit import fit_winner
from foldwise.model.model import Model
from foldwise.model.store import as_pipeline
from foldwise.splits.folds import Layout
from foldwise.study.configuration import Configuration
from foldwise.study.search import configurations
from foldwise.study.study import Study

PROTOCOL = 2


@dataclass(frozen=True)
class CourseFiles:
    classifier: bytes
    dataset: bytes
    feature_list: bytes
    testers_output: str  # What the course's tester prints for them.


def course_files(
    data: Dataset, layout: Layout, summary: Summary, comparison: pd.DataFrame, study: Study
) -> CourseFiles:
    """The winner, unfitted, with its table. Raises a Problem for a study that plain pickles cannot hold.

    A scorecard does not load without foldwise, so the best other row of the `comparison` takes its place.
    """
    notes = ["The course's files flag rows by `threshold`, not by `cut`."] if summary.decision.cut else []
    if summary.winner_settings.holds_scorecard:
        other = _best_plain(comparison, study)
        summary = summary.model_copy(update={"winner_settings": other, "winner_params": None})
        notes.append(f"The course's files hold {other.name}, the best configuration that scikit-learn alone can load.")
    winner, ids = summary.winner_settings, data.ids.to_pylist()
    if data.graph or winner.sampler or len(set(ids)) < len(ids):
        raise Problem(
            "The course's files hold a fixed table, by id, and a plain scikit-learn pipeline. They cannot hold "
            "contact features, which change with each split, a sampler, or repeated ids. Use a study without them."
        )
    model = fit_winner(data, layout, summary, study)
    classifier = clone(as_pipeline(model.fitted))
    if model.fitted.choice.threshold is not None:
        classifier = FixedThresholdClassifier(classifier, threshold=model.fitted.choice.threshold)

    encoding, label = model.fitted.preparation.encoding, data.facts.table.label
    names, matrix = encoding.names(model.facts.columns), encoding.apply(data.selected(winner.selection).values)
    people = {
        name: {label: bool(positive), **dict(zip(names, values))}
        for name, positive, values in zip(ids, data.labels, matrix.tolist())
    }
    encoded = replace(data, columns=[Number(name=name) for name in names], values=matrix)
    printed = _as_the_tester_prints(classifier, _testers_counts(model, encoded, layout, study.fast))
    return CourseFiles(
        classifier=pickle.dumps(classifier, PROTOCOL),
        dataset=pickle.dumps(people, PROTOCOL),
        feature_list=pickle.dumps([label, *names], PROTOCOL),
        testers_output="\n".join([*notes, printed]),
    )


def _best_plain(comparison: pd.DataFrame, study: Study) -> Configuration:
    by_name = configurations(study)
    for axes in comparison.query("status == 'ok'")[list(AXES)].to_numpy():
        if not (configuration := by_name["-".join(axes)]).holds_scorecard:
            return configuration
    raise Problem("The course's files cannot hold the scorecard or the blend. Add another of the `classifiers`.")


def _testers_counts(model: Model, encoded: Dataset, layout: Layout, fast: bool) -> Array:
    """The course's protocol: sorted by name, without all-zero rows, on its own 1,000 splits."""
    winner, choice, ids = model.facts.winner_settings, model.fitted.choice, encoded.ids.to_pylist()
    as_pickled = {
        "selection": winner.selection.model_copy(update={"columns": None}),
        "threshold": "default" if choice.threshold is None else choice.threshold,
    }
    learner = Learner(winner.model_copy(update=as_pickled), encoded, layout, fast=fast)
    rows = np.array(sorted(np.flatnonzero(encoded.values.any(axis=1)), key=lambda row: ids[row]))
    counts = np.zeros(4, int)
    for train, test in StratifiedShuffleSplit(1000, test_size=0.1, random_state=42).split(rows, encoded.labels[rows]):
        training, held_out = encoded.divide(rows[train], rows[test])
        outcome = learner.fit(training, candidate=choice.candidate).predict(held_out.values)
        counts += count_terms(held_out.labels, outcome.prediction).sum(axis=0)
    return counts


def _as_the_tester_prints(classifier: object, counts: Array) -> str:
    metrics = "".join(f"\t{name.capitalize()}: {value:.5f}" for name, value in count_metrics(*counts).items())
    names = ("True positives", "False positives", "False negatives", "True negatives")
    tally = "".join(f"\t{name}: {count:4d}" for name, count in zip(names, counts))
    return f"{classifier}\n{metrics}\n\tTotal predictions: {counts.sum():4d}{tally}"
