"""Ask whether rows that share an entity, such as a vendor or a patient, must stay together."""

import numpy as np
import pandas as pd

from foldwise.arrays import Array
from foldwise.checks.entities import Entity, find_entity
from foldwise.checks.variables import Variable
from foldwise.features.dataset import Dataset
from foldwise.features.variables import coded, feature_variables, variables_of
from foldwise.messages import Problem, listing, study_line
from foldwise.read.names import name_says_code, name_says_id, name_says_serial
from foldwise.table import ID, Table
from foldwise.table_facts import TableFacts

PREFIX_PATTERNS = [r"^(.+)[-_./#:][^-_./#:]+$", r"^(.+)[-_./#:][^-_./#:]+[-_./#:][^-_./#:]+$", r"^(.*\d)[A-Za-z]$"]
MANY_IDS = 25
WHY = "Related rows on both sides of a split would inflate the scores."
OTHERWISE = "If they will come from the same ones, or the rows are unrelated, add `group: false` there."


def entity_candidates(table: Table[TableFacts]) -> list[Variable]:
    """Every column that could name entities, be it a feature or not, with the likeliest names first."""

    def is_unlikely(name: str) -> tuple[bool, bool]:
        is_named = name_says_id(name) or name_says_serial(name) or name_says_code(name)
        return table.types[name] == "number", not is_named

    names = table.of_type("id", "text", "category", "number")
    return variables_of(table, sorted(names, key=is_unlikely))


def ask_if_related(table: Table[TableFacts], data: Dataset, copies: Array, kept: set[str]) -> None:
    """For a study that says nothing of groups. Raises a Problem if a column, or the start of the ids, names entities.

    `copies` is a number that copies of a row share, and `kept` are the columns of `data.keep`.
    """
    ids = table.frame[ID][~pd.Series(copies).duplicated().to_numpy()]
    # A few ids that each cover many rows are kinds, such as models of car. They are examined like any other column.
    names_individuals = ids.nunique() >= min(MANY_IDS, 0.2 * len(ids))
    if table.facts.id and names_individuals and len(repeats := ids[ids.duplicated()].unique()):
        raise Problem(
            f"{table.source}: ids repeat in '{table.facts.id}' ({listing(repeats, 3)}). {WHY} Will new rows have new "
            f"ids? If so, add {study_line('validation.group', table.facts.id)}. {OTHERWISE}"
        )
    prefixes = _prefixes(table)
    candidates = [*entity_candidates(table), *(coded(answer, starts) for answer, starts in prefixes.items())]
    entity = find_entity(candidates, data.labels, copies, feature_variables(data))
    if entity is None or entity.name in kept:
        return
    if entity.name in prefixes:
        raise Problem(
            f"{table.source}: the ids fall into {entity.levels:,} groups, such as {prefixes[entity.name].iloc[0]}, "
            f"whose rows share their labels. {WHY} Will new rows come from new groups? If so, add "
            f"{entity.name} under `validation:`. {OTHERWISE}"
        )
    raise Problem(f"{_question(table, entity)} {OTHERWISE}")


def ask_if_groups_are_related(table: Table[TableFacts], data: Dataset, groups: Array, kept: set[str]) -> None:
    """For a study that states its `groups`, such as visits. Raises a Problem if a column names larger ones."""
    _, first_rows, group_of = np.unique(groups, return_index=True, return_inverse=True)
    larger = [
        variable
        for variable in variables_of(table, table.of_type("id", "text", "category"))
        if variable.name not in kept
        and np.array_equal(variable.values, variable.values[first_rows[group_of]], equal_nan=True)
    ]
    rows = np.sort(first_rows)
    if entity := find_entity([variable.at(rows) for variable in larger], data.labels[rows], rows, features=[]):
        keep = study_line("data.keep", [*sorted(kept), entity.name])
        raise Problem(f"{_question(table, entity)} If they will come from the same ones, set {keep}.")


def _question(table: Table[TableFacts], entity: Entity) -> str:
    return (
        f"{table.source}: rows with the same '{entity.name}' share their labels, and it has {entity.levels:,} values. "
        f"{WHY} Will new rows come from new values of it, as with new vendors or patients? If so, add "
        f"{study_line('validation.group', entity.name)}."
    )


def _prefixes(table: Table[TableFacts]) -> dict[str, pd.Series]:
    """The starts of the ids, and of other names such as those of files, by the study's lines that would group them."""
    columns = {"": table.frame[ID]} if table.facts.id else {}
    for name in table.of_type("id"):
        if name != table.facts.id:
            line = study_line("validation.group", name).removesuffix(" under `validation:`")
            columns[f"{line} and "] = table.text(name)
    return {
        f"{group}`group_pattern: '{pattern}'`": ids.str.replace(pattern, r"\1", regex=True)
        for group, ids in columns.items()
        for pattern in PREFIX_PATTERNS
        if ids.head(1000).str.match(pattern).all()
    }
