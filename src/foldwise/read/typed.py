"""Give each column of cells its type and its values."""

from pathlib import Path

import numpy as np
import pandas as pd

from foldwise.messages import Json, Problem, find_column, listing, study_line, warning
from foldwise.read.cells import Cells, read_cells
from foldwise.read.dates import Dates, parse_dates
from foldwise.read.fetch import fetch_file
from foldwise.read.kinds import infer_kind
from foldwise.read.names import name_says_id
from foldwise.read.numbers import Numbers, parse_numbers
from foldwise.table import ID, LINE, Table, as_text


def read_table(data: Json, mirror: str | None = None) -> Table:
    path = Path(data["path"])
    if "download" in data:
        fetch_file(path, data["download"], mirror)
    return labelled_table(read_cells(path, data, [data["label"]]), data)


def labelled_table(cells: Cells, data: Json) -> Table:
    def find(name: str, key: str) -> str:
        if name.isdigit() and f"column_{name}" in cells.frame:
            name = f"column_{name}"
        try:
            return find_column(name, cells.frame, key=f"data.{key}", source=cells.source)
        except Problem as problem:
            if cells.layout.get("header") is not False:
                raise
            raise Problem(
                f"{problem} No header was found, so the columns are named by position, up to "
                f"{cells.frame.columns[-1]}. If there is one, give its line: {study_line('data.header', 1)}."
            ) from None

    label = find(data["label"], "label")
    stated = {find(name, "types"): kind for name, kind in data["types"].items()} | {label: "label"}
    id_column = find(data["id"], "id") if "id" in data else None
    if id_column == label:
        raise Problem(f"{cells.source}: '{label}' cannot be both `data.id` and `data.label`. Change one.")
    if id_column:
        stated[id_column] = "id"
    table = typed_table(cells, stated, data)
    table.about["label"] = label
    set_ids(table, id_column or _infer_id(table))
    report_unread_cells(table, cells)
    if data["sort_by_id"]:
        table.frame = table.frame.sort_values(ID, kind="stable", ignore_index=True)
    return table


def typed_table(cells: Cells, stated: dict[str, str], options: Json) -> Table:
    types, left_out, numbers, dates = {}, {}, {}, {}
    for name, values in cells.frame.items():
        kind, why = stated.get(name), "the study says so"
        if kind in (None, "number") and (parsed := parse_numbers(values, forced=bool(kind))):
            numbers[name] = parsed
        may_be_date = kind == "date" or (kind is None and name not in numbers)
        if may_be_date and (found := parse_dates(name, as_text(values), forced=bool(kind))):
            dates[name], kind = found, "date"
        if kind is None:
            kind, why = infer_kind(name, values, numbers.get(name))
        types[name] = kind
        if kind in ("id", "text"):
            left_out[name] = why
    warnings = list(cells.warnings)
    for name in [name for name in numbers if types[name] != "number"]:
        words = np.flatnonzero(cells.frame[name].notna() & np.isnan(numbers.pop(name).by_mark["."]))
        names_rows = types[name] == "id" and cells.frame[name].is_unique and len(words) <= 3
        if 0 < len(words) <= cells.frame[name].count() / 2 and not names_rows:
            fate = f"is left out, since {left_out[name]}" if name in left_out else "is used as a category"
            fix = f"To use its numbers, add {study_line('data.types', {name: 'number'})}."
            message = f"'{name}' holds numbers, but for {_places(cells, name, words)}. It {fate}. {fix}"
            warnings.append(warning("words_in_numbers", message, [name]))
    for name in [name for name, parsed in numbers.items() if len(parsed.units) > 1]:
        message = (
            f"'{name}' mixes {listing(numbers[name].units)}, and is used as it stands. Convert it to one currency."
        )
        warnings.append(warning("mixed_currencies", message, [name]))
    marks, decimal = _decimal_marks(cells, numbers, options)
    orders, day_first = _day_orders(cells, dates, options)
    columns = {}
    for name, values in cells.frame.items():
        if name in numbers:
            columns[name] = numbers[name].by_mark[marks[name]]
        else:
            columns[name] = dates[name].values(orders[name])[0] if name in dates else as_text(values)
    layout = cells.layout | {"decimal": decimal, "day_first": day_first}
    about = {"source": cells.source, "types": types, "left_out": left_out, "layout": layout}
    return Table(pd.DataFrame(columns | {LINE: cells.lines}), about | {"warnings": warnings})


def set_ids(table: Table, id_column: str | None) -> None:
    table.about["id"] = id_column
    if id_column:
        table.frame[ID] = table.frame[id_column].fillna("line " + table.frame[LINE].astype("str"))
    else:
        table.frame[ID] = pd.Series(np.arange(1, len(table.frame) + 1)).astype("str")


def report_unread_cells(table: Table, cells: Cells) -> None:
    for line, row in cells.skipped:
        table.record("drop row", "a title, note or repeated header", line=line, old=" ".join(filter(None, row)))
    for name in table.of_type("number", "date"):
        rows = np.flatnonzero(cells.frame[name].notna() & table.frame[name].isna())
        if len(rows):
            words = cells.frame[name].iloc[rows].tolist()
            kind = table.types[name]
            table.record("change cell", f"not a {kind}", rows, column=name, old=words)
            places = _places(cells, name, rows)
            table.warn(
                "words_in_numbers",
                f"'{name}' holds {kind}s, but for {places}. These count as missing. "
                "If they have values, correct the file or use `clean.corrections`.",
                [name],
            )


def _places(cells: Cells, name: str, rows: np.ndarray) -> str:
    return listing(
        (f"'{word}' on line {line}" for word, line in zip(cells.frame[name].iloc[rows], cells.lines[rows])), 5
    )


def _infer_id(table: Table) -> str | None:
    """A column that names every row; failing that, a first column whose name says that it should."""
    ids = sorted(table.of_type("id"), key=lambda name: not name_says_id(name))
    shares = {name: table.frame[name].nunique() / len(table.frame) for name in ids}
    for name in ids:
        if shares[name] >= 0.9 and (name_says_id(name) or table.frame[name].dropna().is_unique):
            return name
    first = next(iter(table.types))
    return next((n for n in ids if n == first or (name_says_id(n) and shares[n] >= 0.2)), None)


def _decimal_marks(cells: Cells, numbers: dict[str, Numbers], options: Json) -> tuple[dict[str, str], str | None]:
    """Each column's mark: the stated one, else what its cells show, else what the file's show."""
    shown = set().union(*(parsed.evidence for parsed in numbers.values()), "." if cells.has_points else "")
    of_file = options.get("decimal") or (shown.pop() if len(shown) == 1 else options.get("usual_decimal"))
    marks = {}
    for name, parsed in numbers.items():
        own = next(iter(parsed.evidence)) if len(parsed.evidence) == 1 else None
        mark = options.get("decimal") or own or of_file
        if mark is None and len(parsed.ambiguous):
            row = parsed.ambiguous[0]
            cell = cells.frame[name].iloc[row]
            # Where commas separate cells, they are not also decimal marks.
            separator = cells.layout.get("separator")
            if shown or not (separator == "," or (separator != ";" and "." in cell)):
                raise Problem(
                    f"{cells.source}, line {cells.lines[row]}, column '{name}': {cell} could be "
                    f"{parsed.by_mark['.'][row]:g} or {parsed.by_mark[','][row]:g}. State the decimal mark: "
                    f'{study_line("data.decimal", ".")}, or ",".'
                )
        marks[name] = mark or "."
    return marks, of_file


def _day_orders(cells: Cells, dates: dict[str, Dates], options: Json) -> tuple[dict[str, bool | None], bool | None]:
    shown = {found.day_first for found in dates.values()} - {None}
    of_file = options.get("day_first", shown.pop() if len(shown) == 1 else options.get("usual_day_first"))
    orders = {name: of_file if found.day_first is None else found.day_first for name, found in dates.items()}
    for name, found in dates.items():
        if orders[name] is None and found.ambiguous:
            line = cells.lines[np.argmax(found.cells == found.ambiguous)]
            raise Problem(
                f"{cells.source}, line {line}, column '{name}': in {found.ambiguous} the day could come first "
                f"or second. Add {study_line('data.day_first', True)}, or false."
            )
    return orders, of_file
