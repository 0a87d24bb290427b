"""Decide which rows are positive, negative and not yet reviewed."""

import numpy as np
import pandas as pd

from foldwise.messages import Json, Problem, listing, loose, study_line
from foldwise.table import LABEL, LINE, Table

UNREVIEWED = -1
TRUTH = dict.fromkeys(["yes", "y", "true", "t", "1", "on"], "true")
TRUTH |= dict.fromkeys(["no", "n", "false", "f", "0", "off"], "false")


def settle_labels(table: Table, settings: Json) -> None:
    column = table.about["label"]
    cells = table.frame[column]
    spellings = cells.value_counts()
    classes = cells.map({cell: _class_of(cell) for cell in spellings.index})
    place = f"{table.source}, column '{column}'"
    values = listing((f"{cell} ({count:,} rows)" for cell, count in spellings.items()), 12)
    if spellings.empty:
        raise Problem(f"{place} is empty. Name the column that holds the labels in `data.label`.")

    if "positive" in settings:
        positive = _class_of(settings["positive"])
    elif set(classes.dropna()) <= {"true", "false"}:
        positive = "true"
    else:
        raise Problem(
            f"{place}: which value is the positive one? It has {values}. "
            f"Say so, as in {study_line('data.positive', spellings.index[:2][-1].strip(chr(39)))}."
        )
    is_positive = (classes == positive).to_numpy()
    if not is_positive.any():
        raise Problem(
            f"{place} has no positive ('{settings.get('positive', 'yes')}'). It has {values}. "
            "Name one of these in `data.positive`."
        )

    blank = cells.isna().to_numpy()
    if blank.any() and "blank_label" not in settings:
        raise Problem(
            f"{place} is blank in {blank.sum():,} rows (lines {listing(table.frame[LINE][blank], 5)}). "
            f"If blank means negative, add {study_line('data.blank_label', 'negative')}. If those rows are not "
            "yet reviewed, add `blank_label: unreviewed`: they are then ranked, and not trained on."
        )
    labels = np.where(blank & (settings.get("blank_label") == "unreviewed"), UNREVIEWED, is_positive)
    if not (labels == 0).any():
        raise Problem(
            f"{place} has no negative: it has {values}. Label some rows as negative, or, if blank means "
            f"negative, add {study_line('data.blank_label', 'negative')}."
        )
    if classes.nunique() > 2:
        table.warn("many_classes", f"'{column}' has {values}. All but the positive count as negative.", [column])
    table.frame[LABEL] = labels.astype(np.int8)
    table.about["positive"] = cells[is_positive].iloc[0]


def _class_of(cell: str) -> str:
    """One spelling for Yes, yes, 'Y' and 1.0."""
    text = loose(cell).strip("'\"").removesuffix(".")
    number = pd.to_numeric(text.replace(",", "."), errors="coerce")
    if np.isfinite(number):
        text = str(float(number)).removesuffix(".0")
    return TRUTH.get(text, text)
