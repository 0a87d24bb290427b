"""The cells of the right sheet of a workbook."""

import zipfile
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from foldwise.limits import LIMITS, check_shape
from foldwise.messages import Problem, listing, loose, match_name, nearest, study_line
from foldwise.read.formulas import uncalculated_cells
from foldwise.read.frames import cell_text
from foldwise.read.grid import Grid, grid_of
from foldwise.read.missing import ERRORS, UNCALCULATED
from foldwise.read.workbook_size import check_workbook_size

STRAY = "If the table is smaller, a stray cell lies far from it: Ctrl+End goes there. Delete its row and column."


def workbook_grid(path: Path, stated: str | None, cues: set[str], section: str) -> tuple[Grid, str]:
    """The cells of the `stated` sheet, or else of the one whose header holds one of the `cues`, and its name."""
    knows_merges = True
    try:
        check_workbook_size(path)
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                knows_merges = "content.xml" not in archive.namelist()  # calamine has none for ods.
        with path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
        name = _choose_sheet(book, path, stated, cues, section)
        sheet = book.get_sheet_by_name(name, load_merged_cells=knows_merges)
    except (CalamineError, zipfile.BadZipFile) as error:
        if "limit exceeded" in str(error):
            raise Problem(
                f"{path} has more than {LIMITS['cells']:,} cells, the most that foldwise takes. {STRAY}"
            ) from None
        raise Problem(f"{path} cannot be opened as a workbook ({error}). Save it again, with no password.") from None
    uncalculated = uncalculated_cells(path, name)
    corners = [sheet.end or (0, 0), *uncalculated]
    height, width = (max(positions) + 1 for positions in zip(*corners))
    check_shape(f"{path}, up to cell {cell_address(height, width - 1)},", height - 1, width, STRAY)
    rows: list[list] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    if uncalculated:
        rows = [cells + [""] * (width - len(cells)) for cells in rows + [[]] * (height - len(rows))]
        for row, column in uncalculated:
            rows[row][column] = UNCALCULATED
    if knows_merges and rows:
        _fill_merged(rows, sheet.merged_cell_ranges)
    return grid_of(((line, list(map(_text, cells))) for line, cells in enumerate(rows, 1)), width, path), name


def cell_address(line: int, position: int) -> str:
    """C3, for line 3 and the column at position 2."""
    letters = ""
    while position >= 0:
        letters = chr(ord("A") + position % 26) + letters
        position = position // 26 - 1
    return f"{letters}{line}"


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, CellError):
        return cell.value if cell.value in (*ERRORS, "#NULL!") else "#ERROR!"
    return cell_text(cell)


def _fill_merged(rows: list[list], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A cell merged down a column is stored in its top row alone."""
    for (top, left), (bottom, right) in ranges:
        if left == right < len(rows[0]):
            for cells in rows[top + 1 : bottom + 1]:
                cells[left] = rows[top][left]


def _choose_sheet(book: CalamineWorkbook, path: Path, stated: str | None, cues: set[str], section: str) -> str:
    if stated is not None:
        name = match_name(stated, book.sheet_names)
        if name is None:
            raise Problem(f"{path} has no sheet '{stated}'. {nearest(stated, book.sheet_names)}")
        return name
    # A hidden sheet holds lists for menus, or an old copy. It is read only when it is named.
    shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    shown = shown or book.sheet_names
    if len(shown) == 1:
        return shown[0]
    tables, named = [], []
    for name in shown:
        head = book.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=40)
        wide = [[loose(str(cell)) for cell in cells if cell != ""] for cells in head]
        wide = [cells for cells in wide if len(cells) > 1]
        if len(wide) > 1:
            tables.append(name)
            # A data dictionary also names the label, but not in its first full row.
            full = next(cells for cells in wide if len(cells) >= 0.6 * max(map(len, wide)))
            if cues & set(full):
                named.append(name)
    choices = named or tables or shown[:1]
    if len(choices) > 1:
        raise Problem(
            f"{path}: the table could be on any of the sheets {listing(choices)}. "
            f"Name one, as in {study_line(f'{section}.sheet', choices[0])}."
        )
    return choices[0]
