"""Refit the winner, with its tuning and threshold, on all labelled rows."""

import numpy as np
from sklearn.pipeline import Pipeline

from foldwise.arrays import Array, read_about
from foldwise.evaluate import estimators
from foldwise.evaluate.job import Inputs
from foldwise.evaluate.tuning import Choice, tune
from foldwise.features.graph import read_node_names
from foldwise.features.matrices import medians
from foldwise.messages import Json
from foldwise.model.model import Model
from foldwise.splits.rows import Layout

OF_THE_TABLE = ("id", "label", "positive", "types", "layout", "rules", "ratios", "graph")
OF_THE_SUMMARY = ("name", "winner", "winner_settings", "apparent", "corrected", "interval", "checksum")


def _final_choice(inputs: Inputs, summary: Json, *, fast: bool) -> Choice:
    learner = inputs.learner(summary["winner_settings"], fast=fast)
    settled = learner.candidates.index(summary["winner_params"]) if summary["winner_params"] else None
    return tune(learner, np.arange(len(learner.data.labels)), Layout.load(inputs.layout), settled)


def fit_model(inputs: Inputs, summary: Json, settings: Json) -> Model:
    choice = _final_choice(inputs, summary, fast=settings["fast"])
    # What is saved is scikit-learn's own, never a stand-in.
    learner = inputs.learner(summary["winner_settings"], fast=False)
    data, rows = learner.data, np.arange(len(learner.data.labels))
    split, preparation = learner.prepare(rows, rows[:0])
    with estimators.quietly():
        classifier = estimators.build(learner.specs[choice.candidate])
        classifier.fit(split.x_train, split.y_train)
    steps = [(f"step_{number}", step) for number, step in enumerate(preparation.steps, 1)]

    table = read_about(inputs.features)
    about = {key: table[key] for key in OF_THE_TABLE} | {key: summary[key] for key in OF_THE_SUMMARY}
    about |= {"columns": data.columns, "encoding": settings["encoding"], "params": learner.candidates[choice.candidate]}
    about["ranges"] = {
        column["name"]: [np.nanmin(values), np.nanmax(values)]
        for column, values in zip(data.columns, data.values.T)
        if not np.isnan(values).all()
    }
    contacts, nodes = {}, np.empty(0, str)
    if data.graph and inputs.graph:
        positives = data.positive_nodes(rows)
        contacts, nodes = data.graph.counts(positives), read_node_names(inputs.graph).to_numpy(str)
        about["known_positives"] = nodes[np.unique(positives[positives >= 0])].tolist()
    return Model(
        about=about,
        encoding=preparation.encoding,
        pipeline=Pipeline([*steps, ("classifier", classifier)]),
        threshold=choice.threshold,
        typical=_typical(data.values_knowing(rows), data.columns),
        influential=np.unique(preparation.encoding.sources[preparation.selected]),
        contacts=contacts,
        nodes=nodes,
    )


def _typical(values: Array, columns: list[Json]) -> Array:
    zero_filled = [column.get("fill") == "zero" for column in columns]
    typical = medians(np.where(np.isnan(values) & zero_filled, 0, values))
    for position, column in enumerate(columns):
        if column["kind"] == "category":
            typical[position] = np.bincount(values[:, position].astype(int)).argmax()
    return typical
