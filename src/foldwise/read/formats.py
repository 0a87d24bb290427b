"""Tell a file's format from its first bytes, since its name is often wrong."""

import re
from pathlib import Path

from foldwise.messages import Problem

READ = {
    rb"PAR1": "parquet",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "workbook",
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00": "dta",
    rb"\$FL[23]": "sav",
    rb"\x00{12}\xc2\xea\x81\x60": "sas7bdat",
    rb"HEADER RECORD\*{7}LIB": "xport",
}
NOT_READ = {
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": "compressed, or an R data file. Unpack it, or export it as CSV",
    rb"RD[AX][23]\n": "an R data file. Export it with write.csv",
    rb"%PDF-": "a PDF. Ask for the table as CSV or xlsx",
    rb"SQLite format 3": "an SQLite database. Export the table as CSV",
    rb"ARROW1": "a Feather file. Save it as Parquet or CSV",
    rb"\x89HDF": "an HDF5 file. Save it as Parquet or CSV",
    rb"MIME-Version:": "a web archive. Open it in a spreadsheet, and save it as xlsx",
    rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:': "JSON. Save it as CSV or Parquet",
}
BY_ENDING = {".pkl": "pickle", ".pickle": "pickle", ".por": "por"}


def binary_format(path: Path) -> str | None:
    """One of the formats in `READ` or `BY_ENDING`, or None for text."""
    with path.open("rb") as stream:
        start = stream.read(200)
    for signature, form in READ.items():
        if re.match(signature, start):
            return form
    for signature, what in NOT_READ.items():
        if re.match(signature, start):
            raise Problem(f"{path} is {what}.")
    return BY_ENDING.get(path.suffix.lower())
