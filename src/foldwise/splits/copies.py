"""Keep copies of a record together."""

from foldwise.arrays import Array
from foldwise.checks.clusters import find_clusters
from foldwise.checks.copies import exact_copies, joined, near_copies, originals
from foldwise.checks.entities import find_entity
from foldwise.features.dataset import Dataset, sources_of
from foldwise.features.variables import variables_of
from foldwise.messages import Problem, study_line
from foldwise.splits.related import entity_candidates
from foldwise.study.study import Study
from foldwise.table import Table
from foldwise.table_facts import TableFacts


def find_copies(table: Table[TableFacts], data: Dataset, study: Study) -> Array:
    """A number for each labelled row, which copies share."""
    used = sources_of(data.columns)
    variables = variables_of(table, [name for name in table.types if name in used])
    exact = exact_copies(variables, data.labels)
    has_groups = bool(study.validation.group or study.validation.group_pattern)
    copies = joined(exact, near_copies(variables, data.labels, only_certain=has_groups))
    kept = {table.column(name, "data.keep") for name in study.data.keep}
    if (study.validation.group is False or kept) and copies.max() < len(copies) - 1:
        # A vendor's rows are alike without being copies, and the study may have said that they can be split.
        entity = find_entity(entity_candidates(table), data.labels, copies, variables)
        if entity and entity.names_the_copies and (study.validation.group is False or entity.name in kept):
            return exact
    return copies


def with_clusters(table: Table[TableFacts], data: Dataset, groups: Array) -> Array:
    """The `groups` of the labelled rows, joined where the rows are repeated measurements that no column names."""
    used = sources_of(data.columns)
    clusters = find_clusters(variables_of(table, [name for name in table.types if name in used]), data.labels)
    if clusters is None or joined(groups, clusters).max() == groups.max():
        return groups
    together = joined(groups, clusters)
    otherwise = f"If new rows will come from the same ones, add {study_line('validation.group', False)}."
    if min(len(set(together[data.labels == label])) for label in (0, 1)) < 2:
        raise Problem(
            f"{table.source}: the rows fall into tight clusters, as repeated measurements do, and one holds a whole "
            f"class. To score new clusters, label rows of more of them. {otherwise}"
        )
    table.warn(
        "clusters",
        f"The rows fall into {together.max() + 1:,} tight clusters that share their labels, as repeated measurements "
        "do. Each stays on one side of every split. If a column names what was measured, give it as "
        f"`validation.group`. {otherwise}",
    )
    return together


def share_among_records(copies: Array, labels: Array) -> float | None:
    """The share of positives when each record counts once, if copies have moved it by more than a tenth."""
    share = float(labels[originals(copies)].mean())
    return share if 0 < share < 1 and abs(labels.mean() / share - 1) > 0.1 else None
