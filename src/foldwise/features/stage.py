"""The features stage as a whole: choose the columns, check them, and turn them into numbers."""

import numpy as np
import pyarrow as pa

from foldwise.arrays import Array
from foldwise.checks.order import is_serial
from foldwise.checks.variables import Variable
from foldwise.columns.base import Column, Fill
from foldwise.columns.calendar import DatePart, FromDates, date_features
from foldwise.columns.contact import Contact
from foldwise.columns.registry import IN_FILES
from foldwise.features.dataset import Dataset, FeatureFacts, sources_of
from foldwise.features.graph import Graph, GraphLink, link_graph
from foldwise.features.leaks import LeakCheck
from foldwise.features.oversampled import ask_if_oversampled
from foldwise.features.ratios import Ratios, settle_ratios
from foldwise.features.variables import row_times, variables_of
from foldwise.messages import Problem, find_column, listing, study_line
from foldwise.reconcile.stage import ReconciledFacts
from foldwise.study.study import Study
from foldwise.table import ID, LABEL, Table


def make_features(table: Table[ReconciledFacts], graph: Graph | None, study: Study) -> Dataset:
    """The labelled rows of the table, as numbers. Raises a Problem if a column gives the label away."""
    table, ratios = settle_ratios(table.copy(), study.ratios)
    nodes, link = np.full(len(table.frame), -1), None
    precomputed: list[str] = []
    if graph and study.graph:
        nodes, link, precomputed = link_graph(table, graph, study)
    is_labelled = (table.frame[LABEL] >= 0).to_numpy()
    labelled = table.with_rows(is_labelled)
    labels, rows = labelled.frame[LABEL].to_numpy().astype(int), labelled.frame
    excluded = _excluded(table, study, link)
    left_out = _left_out(table, study, link, precomputed) | dict.fromkeys(excluded, "it is in `data.exclude`")
    if study.checks:
        left_out |= _serial_numbers(labelled, labels, study, left_out)

    columns = _columns(table, study, link, left_out)
    values = {column.name: column.numbers(rows) for column in columns}
    if study.checks:
        _check_columns(labelled, columns, labels, study, excluded, ratios)
    # Only now, since a column can give the label away by being empty.
    constant = _constant(columns, values)
    left_out |= constant
    left_out |= {name: why for name, why in table.facts.sparse.items() if name not in left_out}
    columns = [column for column in columns if not left_out.keys() & {column.name, *column.sources}]
    constant |= _report_dates(table, columns, left_out)
    left_out |= constant
    if not columns:
        reasons = listing(f"{name} ({why})" for name, why in left_out.items()) or "none"
        raise Problem(
            f"{table.source} has no column to learn from. Left out: {reasons}. "
            "Correct a type in `data.types`, or add a `graph`."
        )

    facts = FeatureFacts(
        table=table.facts,
        columns=columns,  # type: ignore[arg-type]
        left_out=left_out,
        constant=list(constant),
        excluded=excluded,
        ratios=ratios,
        graph=link,
        rows=len(labels),
        positives=int(labels.sum()),
        unreviewed=int((~is_labelled).sum()),
        notes=table.journal.notes,
    )
    return Dataset(
        facts=facts,
        columns=columns,
        values=np.stack([values[column.name] for column in columns], axis=1),
        labels=labels,
        ids=pa.array(rows[ID].to_numpy(), pa.large_string()),
        nodes=nodes[is_labelled],
        precomputed={
            count: rows[name].to_numpy() for count, name in zip(link.precomputed if link else [], precomputed)
        },
        graph=graph,
        times=row_times(labelled, link.time) if link and link.time else None,
    )


def _excluded(table: Table[ReconciledFacts], study: Study, link: GraphLink | None) -> list[str]:
    """What `data.exclude` names: columns of the table, contact features, or single features of dates."""
    names = [*table.types, *(link.features if link else [])]
    if not set(study.data.exclude) <= set(names):
        names += [feature.name for feature in date_features(table.frame, table.of_type("date"))]
    return [find_column(name, names, key="data.exclude", source=table.source) for name in study.data.exclude]


def _left_out(
    table: Table[ReconciledFacts], study: Study, link: GraphLink | None, precomputed: list[str]
) -> dict[str, str]:
    left_out = dict(table.facts.left_out)
    if table.facts.id:
        left_out[table.facts.id] = "it is the id"
    if isinstance(study.validation.group, str):
        left_out[table.column(study.validation.group, "validation.group")] = "it is `validation.group`"
    if study.validation.time_column:
        time = table.column(study.validation.time_column, "validation.time")
        if table.types[time] != "date":  # A date still gives ages and weekdays.
            left_out[time] = "it is `validation.time`"
    if link and link.key != ID:
        left_out[link.key] = "it is `graph.key`"
    left_out |= dict.fromkeys(precomputed, "it was counted with every label known")
    # Beside stated groups, `keep` also answers the question about a column that names larger ones.
    has_groups = bool(study.validation.group or study.validation.group_pattern)
    for name in study.data.keep:
        name = table.column(name, "data.keep")
        if table.types[name] in ("id", "text") and name != table.facts.id and not has_groups:
            raise Problem(
                f"`data.keep` names '{name}', which is no feature because {left_out[name]}. To use it, "
                f"add {study_line('data.types', {name: 'category'})}, or number."
            )
    return left_out


def _serial_numbers(
    table: Table[ReconciledFacts], labels: Array, study: Study, left_out: dict[str, str]
) -> dict[str, str]:
    """The numbers that only record the order of rows, each with that as the reason to leave it out."""
    settled = {*left_out, *(table.column(name, "data.keep") for name in study.data.keep)}
    numbers = variables_of(table, [name for name in table.of_type("number") if name not in settled])
    dates = variables_of(table, table.of_type("date"))
    serial = [number.name for number in numbers if is_serial(number, labels, dates)]
    if serial:
        keep = study_line("data.keep", [*study.data.keep, *serial])
        message = f"Left out as serial numbers, which only record the order of rows: {listing(serial)}."
        table.warn("serial_numbers", f"{message} If they measure something, set {keep}.", serial)
    return dict.fromkeys(serial, "it only records the order of rows")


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
    dates = [name for name in usable if table.types[name] == "date"]
    columns = [
        IN_FILES[table.types[name]].describe(name, table.frame[name], fill(name))
        for name in usable
        if name not in dates
    ]
    # A column of the user's own may already have a feature's name, and then says the same.
    taken = {*left_out, *table.types}
    columns += [feature for feature in date_features(table.frame, dates) if feature.name not in taken]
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


def _report_dates(table: Table[ReconciledFacts], columns: list[Column], left_out: dict[str, str]) -> dict[str, str]:
    """Warn of years of birth that stand in for ages, and return the dates that give no feature, with why."""
    for column in columns:
        if isinstance(column, DatePart) and column.part == "year":
            table.warn(
                "birth_year",
                f"'{column.date}' is used as a year of birth, which stands for a greater age each year. For a model "
                "that lasts, add a column with the date of each row: the age is then used.",
                [column.date],
            )
    used = sources_of(columns)
    unused = [name for name in table.of_type("date") if name not in used and name not in left_out]
    return dict.fromkeys(unused, "no month, weekday or gap to another date varies with it")


def _check_columns(
    table: Table[ReconciledFacts],
    columns: list[Column],
    labels: Array,
    study: Study,
    excluded: list[str],
    ratios: Ratios,
) -> None:
    used = sources_of(columns)
    variables = variables_of(table, [name for name in table.types if name in used])
    if study.data.oversampled is None:  # First, since made-up rows also set off the other checks.
        ask_if_oversampled(table.source, variables, labels)
    check = LeakCheck(table, variables, labels, study)
    from_dates = [column for column in columns if isinstance(column, FromDates)]
    check.one_column([(_as_variable(feature, table), feature.sources[-1]) for feature in from_dates])
    check.excluded_columns(excluded, ratios)
    warned = {name for note in table.journal.notes if note.code == "possible_leak" for name in note.columns}
    check.two_columns(warned)
    check.markers(warned)


def _as_variable(feature: FromDates, table: Table[ReconciledFacts]) -> Variable:
    goes_round = isinstance(feature, DatePart) and feature.part != "year"
    return Variable(feature.name, feature.numbers(table.frame), ordered=not goes_round)
