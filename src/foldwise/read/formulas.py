"""Find the formulas of an xlsx sheet that have no stored result, as in a workbook that a program wrote."""

import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

# A formula whose result is empty text has the type "str", and is a true blank.
UNCALCULATED = re.compile(
    rb'<(?:\w+:)?c (?![^>]*\bt="str")[^>]*?\br="([A-Z]+)(\d+)"[^>]*>\s*'
    rb"<(?:\w+:)?f\b[^>]*?(?:/>|>[^<]*</(?:\w+:)?f>)\s*(?:<(?:\w+:)?v\s*/>|<(?:\w+:)?v></(?:\w+:)?v>)?\s*</(?:\w+:)?c>"
)


def uncalculated_cells(path: Path, sheet: str) -> list[tuple[int, int]]:
    """The row and column of each, from 0. The library that reads the cells gives them as empty."""
    if not zipfile.is_zipfile(path):
        return []
    with zipfile.ZipFile(path) as archive:
        part = _sheet_part(archive, sheet)
        content = archive.read(part) if part else b""
    if b"</f>" not in content and b":f>" not in content:
        return []
    return [(int(row) - 1, _column_position(letters)) for letters, row in UNCALCULATED.findall(content)]


def _sheet_part(archive: zipfile.ZipFile, sheet: str) -> str | None:
    names = archive.namelist()
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(names):
        return None
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    keys = [key for item in sheets if item.get("name") == sheet for name, key in item.items() if name.endswith("}id")]
    for link in ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels")):
        part = "xl/" + link.get("Target", "").removeprefix("/").removeprefix("xl/")
        if link.get("Id") in keys and part in names:
            return part
    return None


def _column_position(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number - 1
