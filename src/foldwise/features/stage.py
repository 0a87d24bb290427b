"""The features stage as a whole: choose the columns, check them, and store them as numbers."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from foldwise.arrays import write_parquet
from foldwise.features import dataset
from foldwise.features.columns import as_numbers, describe_column, settle_ratios
from foldwise.features.contacts import SHARES
from foldwise.features.graph import link_graph
from foldwise.features.leaks import find_leak
from foldwise.messages import Json, Problem, find_column, listing, study_line
from foldwise.table import ID, LABEL, Table

SCREENED_ROWS = 10_000
FEW_LEVELS = 8  # A category with no more than these is unlikely to name groups of rows.


def write_features(table: Table, graph: Path | None, settings: Json, path: Path) -> None:
    ratios = settle_ratios(table, settings["ratios"])
    nodes, contacts, precomputed = np.full(len(table.frame), -1), None, {}
    if graph:
        nodes, contacts = link_graph(table, graph, settings["graph"])
        counts = [name for name in contacts["features"] if name not in SHARES]
        for count, name in settings["graph"]["precomputed"].items():
            count = find_column(count, counts, key="graph.precomputed", source="The graph")
            precomputed[count] = table.number_column(name, "graph.precomputed")
        contacts["precomputed"] = list(precomputed)
    contact_features = contacts["features"] if contacts else []

    labelled = (table.frame[LABEL] >= 0).to_numpy()
    labels = table.frame[LABEL].to_numpy()[labelled]
    left_out = _left_out(table, settings, contacts, list(precomputed.values()))
    usable = [name for name in table.of_type("number", "category", "date") if name not in left_out]
    if clash := set(usable) & set(contact_features):
        raise Problem(
            f"{table.source} has columns named like contact features: {listing(sorted(clash))}. "
            "Rename them, or list them in `graph.precomputed`."
        )
    columns = {name: describe_column(table, name, settings["impute"]) for name in usable}
    values = {name: as_numbers(table.frame[name], columns[name])[labelled] for name in usable}
    if settings["checks"]:
        _check_for_leaks(table, columns, values, labels, settings)

    left_out |= {name: why for name, why in table.about["sparse"].items() if name not in left_out}
    columns = {name: column for name, column in columns.items() if name not in left_out}
    fill = "zero" if settings["impute"] == "zero" else "median"
    columns |= {
        name: {"name": name, "kind": "contact", "fill": fill} for name in contact_features if name not in left_out
    }
    if not any(name not in values or len(np.unique(values[name][:100_000])) > 1 for name in columns):
        reasons = listing(f"{name} ({why})" for name, why in left_out.items()) or "none"
        raise Problem(
            f"{table.source} has no column to learn from. Left out: {reasons}. "
            "Correct a type in `data.types`, or add a `graph`."
        )
    if dates := [name for name, column in columns.items() if column["kind"] == "date"]:
        table.warn("dates_as_numbers", f"Dates are used as days since 1970: {listing(dates)}.", dates)

    about = table.about | {"columns": list(columns.values()), "left_out": left_out, "ratios": ratios, "graph": contacts}
    about |= {"rows": len(labels), "positives": int(labels.sum()), "unreviewed": int((~labelled).sum())}
    stored = {dataset.ID: pa.array(table.frame[ID][labelled]), dataset.LABEL: labels, dataset.NODE: nodes[labelled]}
    stored |= {name: values[name] for name in columns if name in values}
    stored |= {dataset.PRECOMPUTED + c: table.frame[name].to_numpy()[labelled] for c, name in precomputed.items()}
    write_parquet(path, stored, about)


def _left_out(table: Table, settings: Json, contacts: Json | None, precomputed: list[str]) -> dict[str, str]:
    left_out = dict(table.about["left_out"])
    if table.about["id"]:
        left_out[table.about["id"]] = "it is the id"
    for key in ("group", "time"):
        if isinstance(settings[key], str):
            left_out[table.column(settings[key], f"validation.{key}")] = f"it is `validation.{key}`"
    names = list(table.types)
    if contacts:
        names += contacts["features"]
        if contacts["key"] != ID:
            left_out[contacts["key"]] = "it is `graph.key`"
    left_out |= dict.fromkeys(precomputed, "it was counted with every label known")
    for name in settings["exclude"]:
        left_out[find_column(name, names, key="data.exclude", source=table.source)] = "it is in `data.exclude`"
    for name in settings["keep"]:
        name = table.column(name, "data.keep")
        if table.types[name] in ("id", "text") and name != table.about["id"]:
            raise Problem(
                f"`data.keep` names '{name}', which is no feature because {left_out[name]}. To use it, "
                f"add {study_line('data.types', {name: 'category'})}, or number."
            )
    return left_out


def _check_for_leaks(table: Table, columns: Json, values: Json, labels: np.ndarray, settings: Json) -> None:
    kept = [table.column(name, "data.keep") for name in settings["keep"]]
    stops = {}
    # A leak shows at least as clearly in a sample that favours the rare class, so most columns need no more.
    sample = dataset.thinned(labels, SCREENED_ROWS)
    for name, column in columns.items():
        finding = find_leak(values[name][sample], column, labels[sample], len(columns))
        if finding and len(sample) < len(labels):
            finding = find_leak(values[name], column, labels, len(columns))
        if finding and len(column.get("levels", [])) > FEW_LEVELS:
            line = study_line("validation.group", name)
            finding.how += f" (if new rows will have other values of it, as with vendors, add {line})"
        if finding and finding.certain and name not in kept:
            stops[name] = f"'{name}' {finding.how}"
        elif finding:
            table.warn(
                "possible_leak",
                f"'{name}' alone {finding.how}. If it is not known before the label is, the scores are "
                "too high: add it to `data.exclude`.",
                [name],
            )
    if stops:
        raise Problem(
            f"{table.source}: {'; '.join(stops.values())}. Scores built on that would not hold on new rows. "
            f"To leave it out, set {study_line('data.exclude', [*settings['exclude'], *stops])}. If it really is "
            f"known before the label, set {study_line('keep', [*settings['keep'], *stops])} there."
        )
