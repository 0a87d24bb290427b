"""The three pickles that the tester of Udacity's machine learning course loads."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import FixedThresholdClassifier, StratifiedShuffleSplit
from sklearn.pipeline import Pipeline

from foldwise.arrays import read_about
from foldwise.evaluate.job import Inputs
from foldwise.evaluate.metrics import count_metrics, count_terms
from foldwise.evaluate.tuning import flags
from foldwise.features.matrices import to_matrices
from foldwise.files import write_bytes
from foldwise.messages import Json, Problem
from foldwise.model.fit import fit_model

PROTOCOL = 2


def write_course_pickles(inputs: Inputs, summary: Json, *paths: Path) -> str:
    """Returns what the course's tester prints for them."""
    winner = summary["winner_settings"]
    learner = inputs.learner(winner, fast=True)
    if inputs.graph or winner["sampler"] or len(set(learner.data.ids.to_pylist())) < len(learner.data.ids):
        raise Problem(
            "The course's files hold a fixed table, by id, and a plain scikit-learn pipeline. They cannot hold "
            "contact features, which change with each split, a sampler, or repeated ids. Use a study without them."
        )
    model = fit_model(inputs, summary, {"fast": True, "encoding": "utf-8"})
    classifier: Pipeline | FixedThresholdClassifier = clone(model.pipeline)
    if model.threshold is not None:
        classifier = FixedThresholdClassifier(classifier, threshold=model.threshold)

    data, label = learner.data, read_about(inputs.features)["label"]
    rows = np.arange(len(data.labels))
    matrix, _, encoding = to_matrices(data, rows, rows[:0], indicator=winner["indicator"])
    names, ids = encoding.names(data.columns), data.ids.to_pylist()
    dataset = {
        name: {label: bool(positive), **dict(zip(names, values))}
        for name, positive, values in zip(ids, data.labels, matrix.tolist())
    }
    for path, content in zip(paths, (classifier, dataset, [label, *names])):
        write_bytes(path, pickle.dumps(content, PROTOCOL))

    # The course's protocol: sorted by name, without all-zero rows, on its own 1,000 splits.
    rows = np.array(sorted(rows[matrix.any(axis=1)], key=ids.__getitem__))
    learner.data = replace(data, columns=[{"kind": "number", "fill": "zero"}] * len(names), values=matrix)
    candidate, counts = learner.candidates.index(model.about["params"]), np.zeros(4, int)
    for train, held_out in StratifiedShuffleSplit(1000, test_size=0.1, random_state=42).split(rows, data.labels[rows]):
        outcome = learner.predict(learner.prepare(rows[train], rows[held_out])[0], candidate)
        flagged = flags(outcome.prediction, outcome.score, model.threshold)
        counts += count_terms(data.labels[rows[held_out]], flagged).sum(axis=0)
    return _as_the_tester_prints(classifier, counts)


def _as_the_tester_prints(classifier: object, counts: np.ndarray) -> str:
    metrics = "".join(f"\t{name.capitalize()}: {value:.5f}" for name, value in count_metrics(*counts).items())
    names = ("True positives", "False positives", "False negatives", "True negatives")
    tally = "".join(f"\t{name}: {count:4d}" for name, count in zip(names, counts))
    return f"{classifier}\n{metrics}\n\tTotal predictions: {counts.sum():4d}{tally}"
