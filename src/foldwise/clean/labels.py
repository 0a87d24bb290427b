"""Decide which rows are positive, negative and not yet reviewed."""

import numpy as np
import pandas as pd

from foldwise.messages import Problem, listing, loose, study_line
from foldwise.study.table_keys import Data
from foldwise.table import LABEL, LINE, Table
from foldwise.table_facts import TableFacts

UNREVIEWED = -1
TRUTH = dict.fromkeys(["yes", "y", "true", "t", "1", "on"], "true")
TRUTH |= dict.fromkeys(["no", "n", "false", "f", "0", "off"], "false")


def settle_labels(table: Table[TableFacts], data: Data) -> str:
    """Add the LABEL column, of 1, 0 and UNREVIEWED, and return the positive class as the file spells it."""
    column = table.facts.label
    cells = table.frame[column]
    spellings = cells.value_counts()
    classes = cells.map({cell: class_of(cell) for cell in spellings.index})
    place = f"{table.source}, column '{column}'"
    values = listing((f"{cell} ({count:,} rows)" for cell, count in spellings.items()), 12)
    if spellings.empty:
        raise Problem(f"{place} is empty. Name the column that holds the labels in `data.label`.")

    blank = cells.isna().to_numpy()
    if data.positive is None and not set(classes.dropna()) <= {"true", "false"}:
        example = spellings.index[-1].strip("'") if len(spellings) <= 2 else "VALUE"
        several = " A list makes several values positive, and `unreviewed: [VALUE]` sets some aside."
        blanks = f" {blank.sum():,} rows are blank: also add `blank_label: negative`, or unreviewed."
        raise Problem(
            f"{place}: which value is the positive one? It has {values}. "
            f"Say so, as in {study_line('data.positive', example)}."
            + several * (len(spellings) > 2)
            + blanks * bool(blank.any() and data.blank_label is None)
        )

    def rows_with(key: str, named: tuple[str, ...]) -> np.ndarray:
        for value in named:
            if not (classes == class_of(value)).any():
                raise Problem(f"{place} has no '{value}'. It has {values}. Name one of these in `data.{key}`.")
        return classes.isin(list(map(class_of, named))).to_numpy()

    is_positive = rows_with("positive", data.positive or ("yes",))
    unreviewed = rows_with("unreviewed", data.unreviewed)
    if blank.any() and data.blank_label is None:
        raise Problem(
            f"{place} is blank in {blank.sum():,} rows (lines {listing(table.frame[LINE][blank], 5)}). "
            f"If blank means negative, add {study_line('data.blank_label', 'negative')}. If those rows are not "
            "yet reviewed, add `blank_label: unreviewed`: they are then ranked, and not trained on."
        )
    labels = np.where(unreviewed | (blank & (data.blank_label == "unreviewed")), UNREVIEWED, is_positive)
    if not (labels == 0).any():
        raise Problem(
            f"{place} has no negative: it has {values}. Label some rows as negative, or, if blank means "
            f"negative, add {study_line('data.blank_label', 'negative')}."
        )
    if classes[labels == 0].nunique() > 1:
        table.warn(
            "many_classes",
            f"In '{column}', these all count as negative: {listing(cells[labels == 0].dropna().unique())}.",
            [column],
        )
    table.frame[LABEL] = labels.astype(np.int8)
    return " or ".join(cells[is_positive].groupby(classes).first())


def class_of(cell: str) -> str:
    """One spelling for Yes, yes, 'Y' and 1.0."""
    text = loose(cell).strip("'\"").removesuffix(".")
    number = pd.to_numeric(text.replace(",", "."), errors="coerce")
    if np.isfinite(number):
        text = str(float(number)).removesuffix(".0")
    return TRUTH.get(text, text)
