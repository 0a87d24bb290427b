"""Keep copies of a record together, and stop where rows were made up."""

import numpy as np

from foldwise.arrays import Array
from foldwise.checks.copies import exact_copies, joined, near_copies
from foldwise.checks.entities import find_entity
from foldwise.checks.oversampling import find_interpolation, find_redrawing
from foldwise.features.dataset import Dataset, sources_of
from foldwise.features.variables import variables_of
from foldwise.messages import Problem, study_line
from foldwise.splits.related import entity_candidates
from foldwise.study.study import Study
from foldwise.table import Table
from foldwise.table_facts import TableFacts


def find_copies(table: Table[TableFacts], data: Dataset, study: Study) -> Array:
    """A number for each labelled row, which copies share. Raises a Problem if the table was oversampled."""
    used = sources_of(data.columns)
    variables = variables_of(table, [name for name in table.types if name in used])
    exact = exact_copies(variables, data.labels)
    copies = joined(exact, near_copies(variables, data.labels))
    if study.data.oversampled is None:
        if found := find_interpolation(variables, data.labels):
            sign = "lie on a line between two others, as rows made by SMOTE do"
        elif found := find_redrawing(exact, copies, data.labels):
            sign = "repeat others, as if drawn again to balance the classes"
        if found:
            raise Problem(
                f"{table.source}: about {found.share:.0%} of the {'positives' if found.label else 'negatives'} {sign}. "
                "Was the table oversampled? If so, no score on it can hold: put the table as it was before in "
                "`data.path`, and give a classifier a `sampler`, which works on training rows alone. If every row is "
                f"a real record, add {study_line('data.oversampled', False)}."
            )
    if study.validation.group is False and copies.max() < len(copies) - 1:
        # A vendor's rows are alike without being copies, and the study has said that they may be split.
        entity = find_entity(entity_candidates(table), data.labels, copies, features=[])
        if entity and entity.names_the_copies:
            return exact
    return copies


def share_among_records(copies: Array, labels: Array) -> float | None:
    """The share of positives when each record counts once, if copies have moved it by more than a tenth."""
    share = float(labels[np.unique(copies, return_index=True)[1]].mean())
    return share if 0 < share < 1 and abs(labels.mean() / share - 1) > 0.1 else None
