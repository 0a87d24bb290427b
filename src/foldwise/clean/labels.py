"""Decide which rows are positive, negative and not yet reviewed."""

from collections.abc import Mapping

import numpy as np

from foldwise.messages import Problem, listing, study_line
from foldwise.read.column_cells import shortened
from foldwise.read.spellings import match_levels, truths
from foldwise.study.table_keys import Data
from foldwise.table import LABEL, LINE, Table
from foldwise.table_facts import TableFacts

UNREVIEWED = -1


def settle_labels(table: Table[TableFacts], data: Data) -> str:
    """Add the LABEL column, of 1, 0 and UNREVIEWED, and return the positive class as the file spells it."""
    column = table.facts.label
    cells = table.frame[column]
    counts = cells.value_counts()
    spellings = table.facts.written[column].spellings
    place = f"{table.source}, column '{column}'"
    values = listing((f"{shortened(cell)} ({count:,} rows)" for cell, count in counts.items()), 12)
    if counts.empty:
        raise Problem(f"{place} is empty. Name the column that holds the labels in `data.label`.")

    def classes_named(key: str, named: tuple[str, ...]) -> list[str]:
        classes = []
        for value in named:
            if (found := _class_named(value, counts.index.tolist(), spellings)) is None:
                raise Problem(f"{place} has no '{value}'. It has {values}. Name one of these in `data.{key}`.")
            classes.append(found)
        return classes

    blank = cells.isna().to_numpy()
    set_aside = classes_named("unreviewed", data.unreviewed)
    positive = classes_named("positive", data.positive or ()) or _saying_yes(
        counts.index.drop(set_aside).tolist(), spellings
    )
    if positive is None:
        example = counts.index[-1].strip("'") if len(counts) <= 2 else "VALUE"
        message = (
            f"{place}: which value is the positive one? It has {values}. "
            f"Say so, as in {study_line('data.positive', shortened(example))}."
        )
        if len(counts) > 2:
            message += (
                " A list makes several values positive. All others count as negative, "
                "so set aside any that mean not yet known with `unreviewed: [VALUE]`."
            )
        if blank.any() and data.blank_label is None:
            message += f" {blank.sum():,} rows are blank: also add `blank_label: negative`, or unreviewed."
        raise Problem(message)
    if not positive:
        raise Problem(f"{place} has no 'yes'. It has {values}. Name one of these in `data.positive`.")
    if blank.any() and data.blank_label is None:
        raise Problem(
            f"{place} is blank in {blank.sum():,} rows (lines {listing(table.frame[LINE][blank], 5)}). "
            f"If blank means negative, add {study_line('data.blank_label', 'negative')}. If those rows are not "
            "yet reviewed, add `blank_label: unreviewed`: they are then ranked, and not trained on."
        )
    unreviewed = cells.isin(set_aside).to_numpy() | (blank & (data.blank_label == "unreviewed"))
    labels = np.where(unreviewed, UNREVIEWED, cells.isin(positive))
    if not (labels == 0).any():
        raise Problem(
            f"{place} has no negative: it has {values}. Label some rows as negative, or, if blank means "
            f"negative, add {study_line('data.blank_label', 'negative')}."
        )
    if len(negatives := cells[labels == 0].dropna().unique()) > 1:
        message = f"In '{column}', these all count as negative: {listing(map(shortened, negatives))}."
        table.warn("many_classes", message, [column])
    table.frame[LABEL] = labels.astype(np.int8)
    return " or ".join(sorted(set(positive)))


def _class_named(value: str, classes: list[str], spellings: Mapping[str, str]) -> str | None:
    """The class that the study means: as it was typed, or else as the file's code or another spelling of it."""
    known = {spelling: name for spelling, name in spellings.items() if name in classes} | {
        name: name for name in classes
    }
    if value in known:
        return known[value]
    match = match_levels([value], classes).get(value) or match_levels([value], known).get(value)
    return None if match is None else known[match]


def _saying_yes(classes: list[str], spellings: Mapping[str, str]) -> list[str] | None:
    """The positive classes, if all say yes or no: themselves, or else through their codes 1 and 0."""
    for names in (
        {name: name for name in classes},
        {code: name for code, name in spellings.items() if name in classes},
    ):
        truth = truths(names)
        if len(truth) == len(names) and set(names.values()) == set(classes):
            return [names[spelling] for spelling, says_yes in truth.items() if says_yes]
    return None
