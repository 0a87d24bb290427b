"""`foldwise init`: a short study file that shows what was inferred."""

import re
import shlex
import textwrap
from pathlib import Path

from foldwise.clean.labels import settle_labels
from foldwise.clean.rows import drop_non_records
from foldwise.files import write_text
from foldwise.messages import Json, Problem, listing, yaml_text
from foldwise.read.typed import read_table
from foldwise.reconcile.totals import settle_rules
from foldwise.study.load import load_study
from foldwise.table import LABEL, Table

HEADINGS = {"number": "Numbers", "category": "Categories", "date": "Dates, used as days since 1970"}


def init(data: Json, name: str | None, output: Path | None) -> str:
    """Write the file, and return what to tell the user."""
    name = name or re.sub(r"[^\w.-]+", "_", Path(data["path"]).stem).strip("_.-")[:60] or "study"
    output = output or Path(f"{name}.yaml")
    if output.exists():
        raise Problem(f"{output} already exists, and was left as it is. Name another file with --output.")
    study = load_study({"name": name, "data": data}, "the options")
    table = read_table(study["data"])
    drop_non_records(table, study["clean"])
    question = None
    try:
        settle_labels(table, study["data"])
    except Problem as problem:
        question = str(problem)
    totals = settle_rules(table, None, study["reconcile"])["totals"]

    stated = {key: study["data"][key] for key in data} | {"label": table.about["label"]}
    if "positive" in data:
        stated["positive"] = data["positive"]
    if table.about["id"]:
        stated["id"] = table.about["id"]
    run = f"foldwise run {shlex.quote(str(output))}"
    lines = [*_comment(f"Run this study with: {run}"), f"name: {yaml_text(name)}", "", *_totals(totals), ""]
    lines += [*_columns(table), "data:", *(f"  {key}: {yaml_text(value)}" for key, value in stated.items())]
    lines += _comment(f"To settle: {question}" if question else _positives(table), "  ")
    write_text(output, "\n".join(lines) + "\n")

    said = [f"Wrote {output}.", *(f"Note: {item['message']}" for item in table.about["warnings"])]
    said += [f"Before it can run: {question}", f"Then: {run}"] if question else [_positives(table), f"Next: {run}"]
    return "\n".join(said)


def _positives(table: Table) -> str:
    labels = table.frame[LABEL]
    return f"The positive class is {table.about['positive']}: {(labels == 1).sum():,} of {(labels >= 0).sum():,} rows."


def _columns(table: Table) -> list[str]:
    lines = []
    for kind, heading in HEADINGS.items():
        if names := table.of_type(kind):
            lines += _comment(f"{heading}: {listing(names, 200)}")
    for name, why in table.about["left_out"].items():
        lines += _comment(f"Left out: {name} ({'the id' if name == table.about['id'] else why})")
    return [
        *lines,
        "# Under `data:`, `types: {COLUMN: category}` changes a type and `exclude: [COLUMN]` leaves one out.",
    ]


def _totals(totals: Json) -> list[str]:
    if not totals:
        return ["# No column was found to be the sum of others. State any as `totals: {TOTAL: [PART, PART]}`."]
    entries = (f"  {yaml_text(total)}: {yaml_text(parts)}" for total, parts in totals.items())
    return [
        "# Each is the sum of its parts on nearly every row. The other rows go to mismatches.csv.",
        "totals:",
        *entries,
    ]


def _comment(text: str, indent: str = "") -> list[str]:
    printable = "".join(character if character.isprintable() else " " for character in text)
    return textwrap.wrap(
        printable, 100, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}#   ", break_on_hyphens=False
    )
