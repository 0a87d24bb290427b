"""Rows of text from the right sheet of a workbook."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from foldwise.limits import check_limit, check_shape
from foldwise.messages import Json, Problem, listing, loose, match_name, nearest, study_line
from foldwise.read.delimited import Row


def workbook_rows(path: Path, options: Json, cues: set[str], section: str) -> tuple[Iterator[Row], str]:
    """The rows of the sheet that holds the table, and that sheet's name."""
    knows_merges = True
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                check_limit(f"{path}, unpacked,", "bytes", sum(part.file_size for part in archive.infolist()))
                knows_merges = "content.xml" not in archive.namelist()  # calamine has none for ods.
        with path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        name = _choose_sheet(book, path, options, cues, section)
        sheet = book.get_sheet_by_name(name, load_merged_cells=knows_merges)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise Problem(f"{path} cannot be opened as a workbook ({error}). Save it again, with no password.") from None
    check_shape(path, sheet.height, sheet.width)
    rows = sheet.to_python(skip_empty_area=False)
    if knows_merges and rows:
        _fill_merged(rows, sheet.merged_cell_ranges)
    return ((line, list(map(cell_text, cells))) for line, cells in enumerate(rows, 1)), name


def _fill_merged(rows: list[list], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A cell merged down a column is stored in its top row alone."""
    for (top, left), (bottom, right) in ranges:
        if left == right < len(rows[0]):
            for cells in rows[top + 1 : bottom + 1]:
                cells[left] = rows[top][left]


def cell_text(cell: object) -> str:
    if not isinstance(cell, float):
        return "" if cell is None else str(cell)
    text = repr(cell).removesuffix(".0")
    # The extra zero keeps a true 1.234 from being taken for a thousands separator.
    return text + "0" if re.fullmatch(r"-?\d+\.\d{3}", text) else text


def _choose_sheet(book: CalamineWorkbook, path: Path, options: Json, cues: set[str], section: str) -> str:
    if "sheet" in options:
        name = match_name(options["sheet"], book.sheet_names)
        if name is None:
            raise Problem(f"{path} has no sheet '{options['sheet']}'. {nearest(options['sheet'], book.sheet_names)}")
        return name
    if len(book.sheet_names) == 1:
        return book.sheet_names[0]
    tables, named = [], []
    for name in book.sheet_names:
        head = book.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=40)
        wide = [[loose(str(cell)) for cell in cells if cell != ""] for cells in head]
        wide = [cells for cells in wide if len(cells) > 1]
        if len(wide) > 1:
            tables.append(name)
            # A data dictionary also names the label, but not in its first full row.
            full = next(cells for cells in wide if len(cells) >= 0.6 * max(map(len, wide)))
            if cues & set(full):
                named.append(name)
    choices = named or tables or book.sheet_names[:1]
    if len(choices) > 1:
        raise Problem(
            f"{path}: the table could be on any of the sheets {listing(choices)}. "
            f"Name one, as in {study_line(f'{section}.sheet', choices[0])}."
        )
    return choices[0]
