"""`foldwise init`: a short study file that shows what was inferred."""

import re
import shlex
import textwrap
from pathlib import Path

from foldwise.clean.labels import settle_labels
from foldwise.clean.rows import only_records
from foldwise.columns.registry import IN_FILES
from foldwise.columns.typed import read_table
from foldwise.files import write_text
from foldwise.messages import Note, Problem, listing, printable, yaml_text
from foldwise.read.column_cells import CellQuestion
from foldwise.reconcile.totals import settle_rules
from foldwise.study.load import load_study
from foldwise.table import LABEL, Table
from foldwise.table_facts import TableFacts


def init(data: dict[str, str], name: str | None, output: Path | None) -> str:
    """Write a study with these `data` keys, as the command line gives them, and return what to tell the user."""
    name = name or re.sub(r"[^\w.-]+", "_", Path(data["path"]).stem).strip("_.-")[:60] or "study"
    output = output or Path(f"{name}.yaml")
    if output.exists():
        raise Problem(f"{output} already exists, and was left as it is. Name another file with --output.")
    study = load_study({"name": name, "data": data}, "the options")
    stated = {key: data[key] if key == "positive" else getattr(study.data, key) for key in data}
    found: list[str] = []
    notes: list[Note] = []
    question = positives = ""
    try:
        table = only_records(read_table(Path(study.data.path), study.data), study.clean)
    except CellQuestion as problem:  # No option answers it, so the user needs the study file all the more.
        question = str(problem)
    else:
        try:
            positives = _positives(table, settle_labels(table, study.data))
        except Problem as problem:
            question = str(problem)
        found = [*_totals(settle_rules(table, None, study.reconcile).totals), "", *_columns(table)]
        notes = table.journal.notes
        stated["label"] = table.facts.label
        if table.facts.id:
            stated["id"] = table.facts.id

    run = f"foldwise run {shlex.quote(str(output))}"
    lines = [*_comment(f"Run this study with: {run}"), f"name: {yaml_text(name)}", "", *found]
    lines += ["data:", *(f"  {key}: {yaml_text(value)}" for key, value in stated.items())]
    lines += _comment(f"To settle: {question}" if question else positives, "  ")
    write_text(output, "\n".join(lines) + "\n")

    said = [f"Wrote {output}.", *(f"Note: {note.message}" for note in notes)]
    said += [f"Before it can run: {question}", f"Then: {run}"] if question else [positives, f"Next: {run}"]
    return "\n".join(said)


def _positives(table: Table[TableFacts], positive: str) -> str:
    labels = table.frame[LABEL]
    return f"The positive class is {positive}: {(labels == 1).sum():,} of {(labels >= 0).sum():,} rows."


def _columns(table: Table[TableFacts]) -> list[str]:
    lines, left_out = [], dict(table.facts.left_out)
    for name in table.of_type(*IN_FILES):
        values = table.frame[name]
        if values.iloc[:20].nunique(dropna=False) <= 1 and values.nunique(dropna=False) == 1:
            left_out[name] = "it is empty" if values.hasnans else "it has one value"
    for type_name, kind in IN_FILES.items():
        if names := [name for name in table.of_type(type_name) if name not in left_out]:
            lines += _comment(f"{kind.heading}: {listing(names, 200)}")
    for name, why in left_out.items():
        lines += _comment(f"Left out: {name} ({'the id' if name == table.facts.id else why})")
    return [
        *lines,
        "# Under `data:`, `types: {COLUMN: category}` changes a type and `exclude: [COLUMN]` leaves one out.",
    ]


def _totals(totals: dict[str, list[str]]) -> list[str]:
    if not totals:
        return ["# No column was found to be the sum of others. State any as `totals: {TOTAL: [PART, PART]}`."]
    entries = (f"  {yaml_text(total)}: {yaml_text(parts)}" for total, parts in totals.items())
    return [
        "# Each is the sum of its parts on nearly every row. The other rows go to mismatches.csv.",
        "totals:",
        *entries,
    ]


def _comment(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        printable(text), 100, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}#   ", break_on_hyphens=False
    )
