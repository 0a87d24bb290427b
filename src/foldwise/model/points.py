"""The scorecard inside a model, as the table in scorecard.csv."""

import numpy as np
import pandas as pd

from foldwise.model.model import Model
from foldwise.scorecard.base import CardClassifier
from foldwise.scorecard.table import START, Line, points_table

COLUMNS = ["column", *Line._fields, "share_of_model"]


def scorecard_of(model: Model) -> pd.DataFrame:
    """The lines of `points_table`, in points that add up to the log-odds of `probability`, less any trees' part.

    It has no lines if the model holds no scorecard. `share_of_model` is the scorecard's, and the same on every line.
    """
    estimator, preparation = getattr(model.fitted.classifier, "model", None), model.fitted.preparation
    if not isinstance(estimator, CardClassifier):
        return pd.DataFrame(columns=COLUMNS)
    columns = [model.facts.columns[source] for source in preparation.encoding.sources]
    names = [column.name for column in columns]
    if preparation.components:
        names = [f"component {number + 1}" for number in range(preparation.components)]
    elif model.facts.winner_settings.sampler:
        features = preparation.encoding.names(model.facts.columns)
        names = [features[position] + (" (scaled)" if _is_scaled(model) else "") for position in preparation.selected]
    table = points_table(estimator.card_, names, dict(enumerate(column.level_names for column in columns)))
    if (decision := model.facts.decision) and decision.calibration.width is None:
        # For a population's share.
        table.loc[table["column"] == START, "points"] += np.round(decision.calibration.intercept, 2)
    return table.round({"points": 2}).assign(share_of_model=1 - getattr(estimator, "trees_share_", 0.0))


def _is_scaled(model: Model) -> bool:
    return model.facts.winner_settings.scaling != "off"
