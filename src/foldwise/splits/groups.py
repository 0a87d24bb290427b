"""The groups that a study states, whose rows stay on one side of every split."""

import re

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.messages import Problem, listing, study_line
from foldwise.study.search_keys import Validation
from foldwise.table import ID, LABEL, LINE, Table
from foldwise.table_facts import TableFacts


def settle_blank_groups(table: Table[TableFacts], validation: Validation) -> None:
    """While the unreviewed rows are still there: one of them may be the row that names a group."""
    if not isinstance(validation.group, str):
        return
    column = table.column(validation.group, "validation.group")
    if validation.blank_group == "above":
        table.frame[column] = table.frame[[LINE, column]].sort_values(LINE)[column].ffill()
    elif validation.blank_group is None and (blank := table.frame[column].isna() & (table.frame[LABEL] >= 0)).any():
        raise Problem(
            f"{table.source}: the group '{column}' is blank in {blank.sum():,} rows (lines "
            f"{listing(table.frame[LINE][blank], 5)}). If they belong to the group named above them, add "
            f"{study_line('validation.blank_group', 'above')}. If each is unrelated to any other row, add "
            "`blank_group: alone`."
        )


def stated_groups(table: Table[TableFacts], validation: Validation) -> Array | None:
    """A number for each row, which those of one group share; None if the study names no groups."""
    if validation.group is True:
        raise Problem("`validation.group` must name a column, or be false.")
    if not (validation.group or validation.group_pattern):
        return None
    column = table.column(validation.group, "validation.group") if isinstance(validation.group, str) else ID
    text = table.text(column)
    if pattern := validation.group_pattern:
        groups = text.str.extract(pattern if re.compile(pattern).groups else f"({pattern})").iloc[:, 0]
        if len(unmatched := text[groups.isna() & text.notna()]):
            line = table.frame[LINE][unmatched.index[0]]
            raise Problem(
                f"{table.source}, line {line}: `validation.group_pattern` does not match "
                f"'{unmatched.iloc[0]}'. Change the pattern so that it matches every row."
            )
        text = groups
    return _codes(text.str.lower())


def _codes(keys: pd.Series) -> Array:
    """Rows without a key are each a group of their own."""
    codes = pd.factorize(keys)[0]
    return np.where(codes < 0, codes.max() + 1 + np.arange(len(codes)), codes)
