"""A file's decimal mark and its order of day and month: stated, shown by its cells, or asked for."""

from collections.abc import Mapping

import numpy as np

from foldwise.messages import Problem, study_line
from foldwise.read.cells import Cells
from foldwise.read.dates import Dates
from foldwise.read.numbers import Numbers
from foldwise.study.values import DecimalMark


def shown_marks(cells: Cells, numbers: Mapping[str, Numbers]) -> set[str]:
    """The decimal marks that some cell can only be read with."""
    return set().union(*(parsed.evidence for parsed in numbers.values()), "." if cells.has_points else "")


def decimal_marks(
    cells: Cells, numbers: Mapping[str, Numbers], stated: DecimalMark | None, usual: Mapping[str, DecimalMark | None]
) -> tuple[dict[str, DecimalMark], DecimalMark | None]:
    """Each column's mark, and the file's.

    It is the `stated` one, else what the column shows, else what the file shows, else the column's `usual` one.
    """
    shown = shown_marks(cells, numbers)
    of_file = stated or _only_mark(shown)
    marks: dict[str, DecimalMark] = {}
    for name, parsed in numbers.items():
        mark = stated or _only_mark(parsed.evidence) or of_file or usual.get(name)
        if mark is None and len(parsed.ambiguous):
            row = parsed.ambiguous[0]
            cell = cells.frame[name].iloc[row]
            # Where commas separate cells, they are not also decimal marks.
            separator = cells.file_format.separator
            if shown or not (separator == "," or (separator != ";" and "." in cell)):
                raise Problem(
                    f"{cells.source}, line {cells.lines[row]}, column '{name}': {cell} could be "
                    f"{parsed.by_mark['.'][row]:g} or {parsed.by_mark[','][row]:g}. State the decimal mark: "
                    f'{study_line("data.decimal", ".")}, or ",".'
                )
        marks[name] = mark or "."
    return marks, of_file


def day_orders(
    cells: Cells, dates: Mapping[str, Dates], stated: bool | None, usual: Mapping[str, bool | None]
) -> tuple[dict[str, bool | None], bool | None]:
    """Whether the day comes first in each column, and in the file.

    That is what the column shows, else the `stated` order, else what the file shows, else the column's `usual` order.
    """
    shown = {found.day_first for found in dates.values()} - {None}
    of_file = next(iter(shown)) if stated is None and len(shown) == 1 else stated
    orders = {}
    for name, found in dates.items():
        by_points = True if found.is_dotted and usual.get(name) is not False else None
        hints = (found.day_first, stated, by_points, of_file, usual.get(name))
        orders[name] = next((hint for hint in hints if hint is not None), None)
        if orders[name] is None and found.ambiguous:
            line = cells.lines[np.argmax(found.cells == found.ambiguous)]
            raise Problem(
                f"{cells.source}, line {line}, column '{name}': in {found.ambiguous} the day could come first "
                f"or second. Add {study_line('data.day_first', True)}, or false."
            )
    return orders, of_file


def _only_mark(marks: set[str]) -> DecimalMark | None:
    if len(marks) != 1:
        return None
    return "." if "." in marks else ","
