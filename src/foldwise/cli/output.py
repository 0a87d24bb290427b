"""Where `foldwise score` may write."""

from pathlib import Path

import pandas as pd

from foldwise.messages import Problem

SCORED_COLUMNS = (
    ["id", "score", "probability", "prediction", "reasons", "note"],
    ["id", "score", "prediction", "reasons", "note"],  # As release 0.1.0 wrote them.
)


def check_output(output: Path, inputs: list[Path]) -> None:
    """Raises a Problem unless scores can be written to `output` with nothing lost but earlier scores."""
    if output.resolve() in [path.resolve() for path in inputs]:
        raise Problem(f"{output} is an input, and would be overwritten. Name another file with --output.")
    if output.suffix.lower() in (".xls", ".ods", ".parquet"):
        raise Problem(f"Scores are written as CSV or xlsx. Use --output {output.with_suffix('.xlsx')}.")
    if output.is_file() and output.stat().st_size and not _holds_only_scores(output):
        raise Problem(
            f"{output} holds something other than earlier scores, and would be overwritten. "
            "Name another file with --output, or delete this one first."
        )


def _holds_only_scores(path: Path) -> bool:
    """A column or a sheet that somebody has added is their work."""
    try:
        if path.suffix.lower() == ".xlsx":
            first, *others = pd.read_excel(path, sheet_name=None, nrows=0, engine="openpyxl").values()
        else:
            first, others = pd.read_csv(path, nrows=0), []
    except Exception:  # Any file may be there, and none that cannot be read was written by `score`.
        return False
    return not others and list(first.columns) in SCORED_COLUMNS
