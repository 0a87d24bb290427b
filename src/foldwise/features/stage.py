"""The features stage as a whole: choose the columns, check them, and turn them into numbers."""

import numpy as np
import pyarrow as pa

from foldwise.arrays import Array
from foldwise.columns.base import Column, Fill
from foldwise.columns.contact import Contact
from foldwise.columns.registry import IN_FILES
from foldwise.features.dataset import Dataset, FeatureFacts, thinned
from foldwise.features.graph import Graph, GraphLink, link_graph
from foldwise.features.leaks import find_leak
from foldwise.features.ratios import settle_ratios
from foldwise.messages import Problem, find_column, listing, study_line
from foldwise.reconcile.stage import ReconciledFacts
from foldwise.study.study import Study
from foldwise.table import ID, LABEL, Table

SCREENED_ROWS = 10_000
FEW_LEVELS = 8  # A category with no more than these is unlikely to name groups of rows.


def make_features(table: Table[ReconciledFacts], graph: Graph | None, study: Study) -> Dataset:
    """The labelled rows of the table, as numbers. Raises a Problem if a column gives the label away."""
    table, ratios = settle_ratios(table.copy(), study.ratios)
    nodes, link = np.full(len(table.frame), -1), None
    precomputed: list[str] = []
    if graph and study.graph:
        nodes, link, precomputed = link_graph(table, graph, study.graph)
    left_out = _left_out(table, study, link, precomputed)
    labelled = (table.frame[LABEL] >= 0).to_numpy()
    labels, rows = table.frame[LABEL].to_numpy()[labelled].astype(int), table.with_rows(labelled).frame

    columns = _columns(table, study, link, left_out)
    values = {column.name: column.numbers(rows) for column in columns}
    if study.checks:
        _check_for_leaks(table, [column for column in columns if not column.from_graph], values, labels, study)
    # Only now, since a column can give the label away by being empty.
    constant = _constant(columns, values)
    left_out |= constant
    left_out |= {name: why for name, why in table.facts.sparse.items() if name not in left_out}
    columns = [column for column in columns if column.name not in left_out]
    if not columns:
        reasons = listing(f"{name} ({why})" for name, why in left_out.items()) or "none"
        raise Problem(
            f"{table.source} has no column to learn from. Left out: {reasons}. "
            "Correct a type in `data.types`, or add a `graph`."
        )
    if dates := [column.name for column in columns if column.kind == "date"]:
        table.warn("dates_as_numbers", f"Dates are used as days since 1970: {listing(dates)}.", dates)

    facts = FeatureFacts(
        table=table.facts,
        columns=columns,  # type: ignore[arg-type]
        left_out=left_out,
        constant=list(constant),
        ratios=ratios,
        graph=link,
        rows=len(labels),
        positives=int(labels.sum()),
        unreviewed=int((~labelled).sum()),
        notes=table.journal.notes,
    )
    return Dataset(
        facts=facts,
        columns=columns,
        values=np.stack([values[column.name] for column in columns], axis=1),
        labels=labels,
        ids=pa.array(rows[ID].to_numpy(), pa.large_string()),
        nodes=nodes[labelled],
        precomputed={
            count: rows[name].to_numpy() for count, name in zip(link.precomputed if link else [], precomputed)
        },
        graph=graph,
    )


def _left_out(
    table: Table[ReconciledFacts], study: Study, link: GraphLink | None, precomputed: list[str]
) -> dict[str, str]:
    left_out = dict(table.facts.left_out)
    if table.facts.id:
        left_out[table.facts.id] = "it is the id"
    for key, name in (("validation.group", study.validation.group), ("validation.time", study.validation.time)):
        if isinstance(name, str):
            left_out[table.column(name, key)] = f"it is `{key}`"
    names = list(table.types)
    if link:
        names += link.features
        if link.key != ID:
            left_out[link.key] = "it is `graph.key`"
    left_out |= dict.fromkeys(precomputed, "it was counted with every label known")
    for name in study.data.exclude:
        left_out[find_column(name, names, key="data.exclude", source=table.source)] = "it is in `data.exclude`"
    for name in study.data.keep:
        name = table.column(name, "data.keep")
        if table.types[name] in ("id", "text") and name != table.facts.id:
            raise Problem(
                f"`data.keep` names '{name}', which is no feature because {left_out[name]}. To use it, "
                f"add {study_line('data.types', {name: 'category'})}, or number."
            )
    return left_out


def _columns(
    table: Table[ReconciledFacts], study: Study, link: GraphLink | None, left_out: dict[str, str]
) -> list[Column]:
    method, summed = study.impute.method, set(table.facts.rules.summed)

    def fill(name: str) -> Fill:
        return "zero" if method == "zero" or (method == "auto" and name in summed) else "median"

    usable = [name for name in table.of_type(*IN_FILES) if name not in left_out]
    contacts = link.features if link else []
    if clash := set(usable) & set(contacts):
        raise Problem(
            f"{table.source} has columns named like contact features: {listing(sorted(clash))}. "
            "Rename them, or list them in `graph.precomputed`."
        )
    columns = [IN_FILES[table.types[name]].describe(name, table.frame[name], fill(name)) for name in usable]
    return columns + [Contact(name=name, fill=fill(name)) for name in contacts if name not in left_out]


def _constant(columns: list[Column], values: dict[str, Array]) -> dict[str, str]:
    """The columns that are the same in all labelled rows, each with how."""
    found = {}
    for column in columns:
        numbers = values[column.name]
        if column.from_graph or np.fmin.reduce(numbers[:100]) < np.fmax.reduce(numbers[:100]):
            continue
        if column.gaps(numbers).all():
            found[column.name] = "it is empty in all labelled rows"
        elif (numbers == numbers[0]).all():
            found[column.name] = "it has one value in all labelled rows"
    return found


def _check_for_leaks(
    table: Table[ReconciledFacts], columns: list[Column], values: dict[str, Array], labels: Array, study: Study
) -> None:
    kept = [table.column(name, "data.keep") for name in study.data.keep]
    stops = {}
    # A leak shows at least as clearly in a sample that favours the rare class, so most columns need no more.
    sample = thinned(labels, SCREENED_ROWS)
    for column in columns:
        name = column.name
        finding = find_leak(values[name][sample], column, labels[sample], len(columns))
        if finding and len(sample) < len(labels):
            finding = find_leak(values[name], column, labels, len(columns))
        if finding is None:
            continue
        how = finding.how
        if len(column.level_names) > FEW_LEVELS:
            line = study_line("validation.group", name)
            how += f" (if new rows will have other values of it, as with vendors, add {line})"
        if finding.certain and name not in kept:
            stops[name] = f"'{name}' {how}"
        else:
            table.warn(
                "possible_leak",
                f"'{name}' alone {how}. If it is not known before the label is, the scores are "
                "too high: add it to `data.exclude`.",
                [name],
            )
    if stops:
        raise Problem(
            f"{table.source}: {'; '.join(stops.values())}. Scores built on that would not hold on new rows. "
            f"To leave it out, set {study_line('data.exclude', [*study.data.exclude, *stops])}. If it really is "
            f"known before the label, set {study_line('keep', [*study.data.keep, *stops])} there."
        )
