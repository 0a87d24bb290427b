"""Read a column of numbers. A cell that holds something is read, named or asked about."""

from collections import Counter

import numpy as np

from foldwise.messages import listing, study_line
from foldwise.read.column_cells import LEAST_ROWS, CellQuestion, Change, ColumnCells
from foldwise.read.missing import UNKNOWN, find_sentinels
from foldwise.read.numbers import Numbers
from foldwise.read.parsed import Known
from foldwise.read.spellings import TRUTH, plain
from foldwise.study.values import DecimalMark
from foldwise.table_facts import Written

FEW_WORDS, FEW_WORDS_SHARE = 3, 0.05
SAMPLE = 2000


def read_numbers(
    column: ColumnCells, numbers: Numbers, mark: DecimalMark, *, is_stated: bool, seek_codes: bool
) -> tuple[np.ndarray, Written]:
    """The values of a training column under this decimal `mark`, and how they were written.

    `is_stated` says that the study calls it a number. With `seek_codes`, a pile such as -999 counts as missing.
    """
    values = numbers.by_mark[mark]
    _report_words(column, column.mark_unread(~np.isnan(values), "number"), is_stated)
    if len(numbers.bounds):
        limits = column.texts(numbers.bounds)
        column.changes.append(Change("a limit, used as the value", numbers.bounds, limits, values[numbers.bounds]))
        examples = column.examples(dict(zip(numbers.bounds.tolist(), limits)))
        column.warnings.append(("limits", f"In '{column.name}', a limit is used as the value: {examples}."))
    units = numbers.units
    # 12% is 0.12, so a bare 12 beside it is a hundred times too large.
    if (
        units == ["%"]
        and (np.abs(values[numbers.unit_by_row == ""]) > np.abs(values[numbers.unit_by_row == "%"]).max()).any()
    ):
        units = ["%", "larger plain numbers"]
    if len(units) > 1:
        message = f"'{column.name}' mixes {listing(units)}, and is used as it stands. Convert it to one unit."
        column.warnings.append(("mixed_currencies", message))
    coded_share = 0.0
    if seek_codes and (codes := find_sentinels(values)):
        coded_share = float(np.isin(values, codes).mean())
        values = _without_codes(column, values, codes)
    sizes = np.abs(values[:: max(1, len(values) // SAMPLE)])
    sizes = np.sort(sizes[sizes > 0]).tolist()
    return values, Written(
        missing=column.missing,
        coded_share=coded_share,
        unit=None if len(units) > 1 else next(iter(units), ""),
        decimal=mark if numbers.evidence or len(numbers.ambiguous) else None,
        size=sizes[len(sizes) // 2] if sizes else None,
        usual_sizes=(sizes[len(sizes) // 10], sizes[-1 - len(sizes) // 10]) if sizes else None,
    )


def read_new_numbers(column: ColumnCells, numbers: Numbers, mark: DecimalMark, known: Known) -> np.ndarray:
    """The values of a column to be scored. Where training had only 0 and 1, yes and no are read as those."""
    values = numbers.by_mark[mark]
    is_binary = known.extent is not None and set(known.extent) <= {0, 1}
    if is_binary and column.cells.dtype != np.float64:
        truth = {cell: float(TRUTH[plain(cell)]) for cell in column.cells.dropna().unique() if plain(cell) in TRUTH}
        values = np.where(np.isnan(values), column.cells.map(truth).to_numpy(float), values)
    if known.written.had_limits_as_gaps and column.cells.dtype != np.float64:
        values = np.where(column.cells.str.startswith("'"), np.nan, values)
        values[numbers.bounds] = np.nan
    if len(stray := _in_stray_units(numbers, known.written.unit)):
        column.changes.append(Change("in another unit", stray, column.texts(stray)))
    column.mark_unread(~np.isnan(values), "number")
    return values


def _in_stray_units(numbers: Numbers, usual: str | None) -> np.ndarray:
    """The rows in another unit than training's, if they are the odd ones and not the column as a whole."""
    if usual is None:
        return np.empty(0, int)
    units = numbers.unit_by_row
    rows = np.flatnonzero((units != usual) & (units != "") if usual else units == "%")
    return rows if len(rows) < LEAST_ROWS < len(units) else rows[:0]


def _report_words(column: ColumnCells, words: dict[int, str], is_stated: bool) -> None:
    if not words:
        return
    # 'Unknown' says no more than a blank. Many other words may be the very cells that matter.
    telling = {row: word for row, word in words.items() if not UNKNOWN.fullmatch(word)}
    if not is_stated and len(telling) > max(FEW_WORDS, FEW_WORDS_SHARE * column.cells.count()):
        commonest = [word for word, _ in Counter(telling.values()).most_common(5)]
        raise CellQuestion(
            f"{column.place} holds numbers, but {len(telling):,} cells do not: {column.examples(telling)}. "
            f"If they mean that the value is missing, add {study_line('data.missing', {column.name: commonest})}, or "
            f"for all such cells {study_line('types', {column.name: 'number'})}. If they stand for values, write "
            f"those in the file. To leave the column out, add {study_line('types', {column.name: 'text'})}."
        )
    message = (
        f"'{column.name}' holds numbers, but for {column.examples(words)}. These count as missing. "
        "If they have values, correct the file or use `clean.corrections`."
    )
    column.warnings.append(("words_in_numbers", message))


def _without_codes(column: ColumnCells, values: np.ndarray, codes: list[float]) -> np.ndarray:
    is_code = np.isin(values, codes)
    rows = np.flatnonzero(is_code)
    values = np.where(is_code, np.nan, values)
    spelt = [str(code).removesuffix(".0") for code in codes]
    message = (
        f"In '{column.name}', {len(rows):,} cells of {listing(spelt)} count as missing, since the other values run "
        f"from {np.nanmin(values):g} to {np.nanmax(values):g}. If they are real values, add "
        f"{study_line('data.missing', {column.name: list(column.missing)})}."
    )
    column.warnings.append(("missing_codes", message))
    column.changes.append(Change("a code for missing", rows, column.texts(rows)))
    column.missing += tuple(spelt)
    return values
