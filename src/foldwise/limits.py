"""The largest inputs that foldwise takes. Past them it refuses before memory runs out."""

from foldwise.messages import Problem

LIMITS = {"bytes": 1_000_000_000, "rows": 2_000_000, "columns": 2_000, "cells": 100_000_000, "configurations": 2_000}


def check_limit(source: object, unit: str, count: int, fix: str = "Use a sample of it.") -> None:
    if count > LIMITS[unit]:
        raise Problem(f"{source} has more than {LIMITS[unit]:,} {unit}, the most that foldwise takes. {fix}")


def check_shape(source: object, rows: int, columns: int) -> None:
    check_limit(source, "columns", columns, "Remove the columns that you do not need.")
    check_limit(source, "rows", rows)
    check_limit(source, "cells", rows * columns)
