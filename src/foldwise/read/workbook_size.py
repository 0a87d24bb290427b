"""Refuse a small workbook that unpacks to a huge one, before it is loaded."""

import signal
import subprocess
import sys
import zipfile
from pathlib import Path

from foldwise.limits import LIMITS, check_limit, check_text_size

SMALLEST_CELL = 14  # Bytes, in any format.
LONGEST_TEXT = 65_535  # In an xls file.
# The library copies a shared text into each of its cells, and aborts the process when memory runs out.
TRIAL = """
import resource, sys
from python_calamine import CalamineWorkbook
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
if ceiling == resource.RLIM_INFINITY or ceiling > int(sys.argv[2]):
    resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[2]), ceiling))
book = CalamineWorkbook.from_filelike(open(sys.argv[1], "rb"))
for name in book.sheet_names:
    book.get_sheet_by_name(name, load_merged_cells=False)
"""
INTERPRETER = 100_000_000  # Bytes that the trial needs for itself.


def check_workbook_size(path: Path) -> None:
    """Where its cells could hold more than the limit, load the workbook in a process that has only that memory."""
    if _most_text(path) > LIMITS["bytes"]:
        command = [sys.executable, "-P", "-c", TRIAL, str(path), str(LIMITS["bytes"] + INTERPRETER)]
        if subprocess.run(command, capture_output=True, check=False).returncode == -signal.SIGABRT:
            check_text_size(path, LIMITS["bytes"] + 1)


def _most_text(path: Path) -> float:
    """An upper bound on the bytes in all cells."""
    if not zipfile.is_zipfile(path):
        size = path.stat().st_size
        return size / SMALLEST_CELL * min(size, LONGEST_TEXT)
    with zipfile.ZipFile(path) as archive:
        size = sum(part.file_size for part in archive.infolist())
        check_limit(f"{path}, unpacked,", "bytes", size)
        if "xl/workbook.xml" not in archive.namelist():  # In ods, one cell can be repeated any number of times.
            return float("inf")
        shared = (archive.read(name) for name in archive.namelist() if name.lower().endswith("sharedstrings.xml"))
        longest = max((len(text) for part in shared for text in part.split(b"</si>")), default=0)
    return size / SMALLEST_CELL * longest
