"""The ways in which a file says that a value is missing, or that a spreadsheet could not work it out."""

import re
from collections.abc import Collection

import numpy as np

DASHES = {"-", "–", "—", "--"}
# SAS, SPSS and Stata write a lone point. Stata adds .a to .z for the reasons.
POINTS = {".", "._", *(f".{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")}
MISSING = {"", "?", "n/a", "na", "n.a.", "#n/a", "nan", "null", "<na>", "nat", r"\n", "#null!"} | DASHES | POINTS
UNCALCULATED = "#NO VALUE!"  # Stands for a formula whose result the workbook does not store.
ERRORS = {"#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#SPILL!", "#CALC!", "#ERROR!", UNCALCULATED}
ERRORS |= {"#NV", "#BEZUG!", "#WERT!", "#ZAHL!", "#VALEUR!", "#¡REF!", "#¡VALOR!", "#¡DIV/0!"}
LONGEST_MARK = 12  # Bytes.
# Words that say no more than that the value is not known. In a category they are a level like any other.
UNKNOWN = re.compile(
    r"unk(nown)?|missing|none|blank|empty|pending|tb[acd]|refused|declined|n\.?[dr]\.?|n/[dkr]"
    r"|no (data|answer|response)"
    r"|do(n'?t| not) know|not (applicable|available|known|recorded|measured|done|stated|reported|tested|provided)",
    re.IGNORECASE,
)
NINES = np.array([99, 999, 9999, 99999, 999999, 9999999, 99999999, 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99])
# Surveys use 997 and 998, or 777 and 888, for the reasons why a value is missing.
REASONS = np.array([97, 98, 997, 998, 9997, 9998, 77, 88, 777, 888, 7777, 8888])
SENTINELS = np.concatenate([NINES, REASONS, -NINES, -REASONS, [-9, -8, -7]])
LEAST_PILE = 3


def is_missing(cell: str) -> bool:
    """Whether a cell, on its own, reads as missing."""
    return cell.strip().lower() in MISSING


def is_error(cell: str) -> bool:
    """Whether a cell is a spreadsheet's error, or the hashes of a column that was too narrow."""
    return cell in ERRORS or (len(cell) > 3 and not cell.strip("#"))


def missing_marks(short: Collection[str], has_longer: bool) -> set[str]:
    """Which of a column's distinct `short` cells mean missing, given what else the column holds."""
    marks = {cell for cell in short if cell.lower() in MISSING}
    others = set(short) - marks
    if "+" in others:
        marks -= DASHES
    if marks & POINTS and any(re.fullmatch(r"\.[a-z]+", cell) for cell in others):  # File endings: .c, .py.
        marks -= POINTS - {"."}
    # Namibia, or North America, among other codes of two capitals.
    if len(others) > 1 and not has_longer and all(re.fullmatch("[A-Z]{2}", cell) for cell in others):
        marks.discard("NA")
    return marks


def find_sentinels(values: np.ndarray) -> list[float]:
    """Codes such as -999 that are piled up far from a column's other values, and so stand for missing."""
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if low not in SENTINELS and high not in SENTINELS:
        return []
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    ordinary = distinct[~np.isin(distinct, SENTINELS)]
    if len(ordinary) < 2:
        return []
    spread = ordinary[-1] - ordinary[0]
    # Among amounts that are never negative, -999 stands out however large they are.
    floor = min(-9, ordinary[0] - spread) if ordinary[0] < 0 else -6
    found = []
    for is_far in (distinct <= floor, distinct > ordinary[-1] + spread):
        codes = distinct[is_far]
        if counts[is_far].sum() >= LEAST_PILE and (np.isin(np.abs(codes), NINES).any() or -9 in codes):
            found += codes.tolist()
    return found
