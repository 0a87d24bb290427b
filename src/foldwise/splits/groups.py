"""Which rows must stay on one side of every split: stated groups, and copies of a record."""

import re

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from foldwise.arrays import Array
from foldwise.messages import Problem, listing, study_line
from foldwise.study.search_keys import Validation
from foldwise.table import ID, LABEL, LINE, Table
from foldwise.table_facts import TableFacts

PREFIX_PATTERNS = [r"^(.+)[-_./#:][^-_./#:]+$", r"^(.+)[-_./#:][^-_./#:]+[-_./#:][^-_./#:]+$", r"^(.*\d)[A-Za-z]$"]
LEAST_GROUPS = 5
# Rows are copies when independent columns would put fewer rows than this at their values.
COINCIDENCE = 0.1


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


def find_groups(
    table: Table[TableFacts], values: Array, labels: Array, validation: Validation, *, checks: bool
) -> Array:
    """A group number for each row, counted in order of first appearance."""
    keys = []
    stated = validation.group
    if stated is True:
        raise Problem("`validation.group` must name a column, or be false.")
    if stated or validation.group_pattern:
        keys.append(_stated_groups(table, validation))
    if checks:
        copies = _copies(values, labels)
        if not keys and stated is None:
            _ask_if_related(table, labels, copies)
        if extra := len(copies) - len(np.unique(copies)):
            table.warn("copies", f"{extra:,} rows look like copies of others. Copies stay on one side of every split.")
            keys.append(copies)
    rows = np.arange(len(labels))
    if not keys:
        return rows
    # Linking each row to the first with its key joins groups that share a copy.
    firsts = [np.unique(key, return_index=True, return_inverse=True) for key in keys]
    links = np.concatenate([first[inverse] for _, first, inverse in firsts])
    graph = coo_array((np.ones(len(links)), (np.tile(rows, len(keys)), links)), shape=(len(rows), len(rows)))
    return pd.factorize(connected_components(graph, directed=False)[1])[0]


def _stated_groups(table: Table[TableFacts], validation: Validation) -> Array:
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


def _copies(values: Array, labels: Array) -> Array:
    frame = pd.DataFrame(values, copy=False)
    same = pd.factorize(pd.util.hash_pandas_object(frame, index=False).to_numpy() + labels.astype(np.uint64))[0]
    repeated = np.flatnonzero(np.bincount(same)[same] > 1)
    codes = len(same) + np.arange(len(same))
    if len(repeated):
        expected = np.full(len(repeated), float(len(same)))
        for _, column in frame.items():
            levels = pd.factorize(column, use_na_sentinel=False)[0]
            expected *= np.bincount(levels)[levels[repeated]] / len(same)
        copied = repeated[expected < COINCIDENCE]
        codes[copied] = same[copied]
    return codes


def _ask_if_related(table: Table[TableFacts], labels: Array, copies: Array) -> None:
    originals = ~pd.Series(copies).duplicated().to_numpy()
    frame, labels = table.frame[originals], labels[originals]
    why = "Related rows on both sides of a split would inflate the scores."
    unrelated = "If the rows are unrelated, add `group: false` there."
    if table.facts.id and len(repeats := frame[ID][frame[ID].duplicated()].unique()):
        raise Problem(
            f"{table.source}: ids repeat in '{table.facts.id}' ({listing(repeats, 3)}). {why} "
            f"Add {study_line('validation.group', table.facts.id)}. {unrelated}"
        )
    for name in table.of_type("id"):
        if _share_labels(frame[name], labels):
            raise Problem(
                f"{table.source}: rows with the same '{name}' share a label. {why} "
                f"Add {study_line('validation.group', name)}. {unrelated}"
            )
    for pattern in PREFIX_PATTERNS:
        if frame[ID].head(1000).str.match(pattern).all():
            prefixes = frame[ID].str.replace(pattern, r"\1", regex=True)
            if _share_labels(prefixes, labels):
                raise Problem(
                    f"{table.source}: the ids fall into {prefixes.nunique():,} groups, such as {prefixes.iloc[0]}, "
                    f"whose rows share a label. {why} Add `group_pattern: '{pattern}'` under `validation:`. "
                    f"{unrelated}"
                )


def _share_labels(keys: pd.Series, labels: Array) -> bool:
    """Whether labels agree within groups far more than chance allows, by a one-way analysis of variance."""
    codes = _codes(keys)
    sizes = np.bincount(codes)[codes]
    codes, labels = pd.factorize(codes[sizes > 1])[0], labels[sizes > 1]
    groups = codes.max(initial=-1) + 1
    if groups < LEAST_GROUPS or len(codes) < 0.2 * len(keys) or labels.var() == 0:
        return False
    means = np.bincount(codes, labels) / np.bincount(codes)
    within = ((labels - means[codes]) ** 2).sum() / (len(codes) - groups)
    agreement = 1 - within / labels.var(ddof=1)
    return bool(agreement > 0.5 and agreement * np.sqrt(len(codes) - groups) > 3)
