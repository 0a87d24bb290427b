"""The largest inputs that foldwise takes. Past them it refuses before memory runs out."""

import sys

from foldwise.messages import Problem

LIMITS = {"bytes": 1_000_000_000, "rows": 2_000_000, "columns": 2_000, "cells": 100_000_000, "configurations": 2_000}


def check_limit(source: object, unit: str, count: int, fix: str = "Use a sample of it.") -> None:
    """Stop if `source` has more of this `unit` than `LIMITS` allows."""
    if count > LIMITS[unit]:
        raise Problem(f"{source} has more than {LIMITS[unit]:,} {unit}, the most that foldwise takes. {fix}")


def check_shape(source: object, rows: int, columns: int, fix: str | None = None) -> None:
    """Stop if a table has too many rows, columns or cells."""
    check_limit(source, "columns", columns, fix or "Remove the columns that you do not need.")
    check_limit(source, "rows", rows, fix or "Use a sample of it.")
    check_limit(source, "cells", rows * columns, fix or "Use a sample of it.")


def check_text_size(source: object, size: int) -> None:
    """Stop if the cells of a file that stores repeated text once would hold too many bytes."""
    check_limit(f"{source}, unpacked,", "bytes", size, "Remove its columns of long text, or use a sample of it.")


def check_system() -> None:
    """Raise a Problem where jobs cannot be forked."""
    if sys.platform == "win32":
        raise Problem("Running a study needs Linux or macOS. On Windows, install foldwise inside WSL.")
