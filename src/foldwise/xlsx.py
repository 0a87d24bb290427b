"""Workbooks in which text stays text, and numbers are rounded for reading."""

from pathlib import Path

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.utils import get_column_letter

from foldwise.files import atomic
from foldwise.messages import Problem

MOST_ROWS = 1_048_575  # Of a sheet, under its header.
DECIMALS = 4
WIDEST = 60  # Characters.


def write_xlsx(path: Path, frame: pd.DataFrame) -> None:
    """Write the frame as one sheet. An id keeps its leading zeros, and text is never a formula."""
    if len(frame) > MOST_ROWS:
        raise Problem(f"{path}: a sheet holds {MOST_ROWS:,} rows, and there are {len(frame):,}. Write a CSV file.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Scores")
    sheet.freeze_panes = "A2"
    frame = frame.round(DECIMALS)
    for number, (name, values) in enumerate(frame.head(1000).items(), 1):
        longest = max(len(str(cell)) for cell in (name, *values))
        sheet.column_dimensions[get_column_letter(number)].width = min(WIDEST, longest + 2)

    def as_cell(value: object) -> object:
        if pd.isna(value) or value == "":
            return None
        if not isinstance(value, str):
            return value
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value))
        cell.data_type = "s"  # Otherwise =1+1 would be a formula, and #N/A an error.
        return cell

    sheet.append(list(map(as_cell, frame.columns)))
    for row in frame.itertuples(index=False):
        sheet.append(list(map(as_cell, row)))
    with atomic(path) as scratch:
        book.save(scratch)
