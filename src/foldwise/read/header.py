"""Find the header among the first rows, and name the columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median_high

from foldwise.messages import loose
from foldwise.read.dates import looks_like_date
from foldwise.read.grid import Row
from foldwise.read.missing import UNKNOWN, is_error, is_missing
from foldwise.read.numbers import readings

MOST_ROWS = 3
QUALTRICS = '{"ImportId":'


@dataclass(frozen=True)
class Header:
    """Where the table starts, and what its columns are called."""

    line: int | None  # None if there is no header.
    names: list[str]  # One for each column; "" where it has none.
    rows: list[list[str]]  # The header as written, to know it when it is repeated.
    body_line: int  # Records are on this line and after it.
    skipped: list[Row]  # Titles above the header, and descriptions under it.
    lines_under: tuple[int, ...] = ()  # Those of its rows that are under the names.
    has_row_names: bool = False  # The header has no cell for the first column, as R writes it.


def find_header(head: list[Row], cues: set[str], stated: int | bool | None) -> Header:
    """The header among `head`, the first rows that are not empty.

    `cues` are loose names that it is likely to hold. `stated` is its line, or whether there is one.
    """
    main, has_header = _main_row(head, cues, stated)
    line, top = head[main]
    if not has_header:
        return Header(None, [""] * len(top), [], line, head[:main])
    if _lacks_row_names(top, head[main + 1 :]):
        return Header(line, ["", *top], [top], line + 1, head[:main], has_row_names=True)
    last = main
    while last - main + 1 < MOST_ROWS and _continues_header(head[last + 1 :]):
        last += 1
    first = main
    while not stated and first > 0 and last - first + 1 < MOST_ROWS and _heads_groups(head[first - 1], head[first]):
        first -= 1
    if last - first == 1 and last + 2 < len(head) and _names_index(head[last + 1][1], top):
        last += 1
    rows = [cells for _, cells in head[first : last + 1]]
    names = _joined_names(rows, main - first, cues)
    under = head[main + 1 : last + 1]
    return Header(line, names, rows, head[last][0] + 1, head[:main] + under, tuple(line for line, _ in under))


def column_names(header: list[str]) -> list[str]:
    """Blank names follow their position; a repeated one gets _2, _3 and so on."""
    tidy = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in header]
    taken = set(tidy)
    names: dict[str, None] = {}
    for position, name in enumerate(tidy, 1):
        if not name or name in names:
            stem, count = name or f"column_{position}", 1
            name = stem
            while name in taken:
                count += 1
                name = f"{stem}_{count}"
            taken.add(name)
        names[name] = None
    return list(names)


def _main_row(head: list[Row], cues: set[str], stated: int | bool | None) -> tuple[int, bool]:
    """The position of the row of names, or else of the first record, and whether it is a row of names."""
    if stated and stated is not True:
        return next((i for i, (line, _) in enumerate(head) if line >= stated), len(head) - 1), True
    filled = [len(list(filter(str.strip, cells))) for _, cells in head]
    usual = median_high(filled)
    full = [i for i, count in enumerate(filled) if count >= min(usual, max(2, 0.6 * usual))]
    width = Counter(len(cells) for _, cells in head).most_common(1)[0][0]
    if stated is not False and (named := _named_row(head, cues, filled, full)) is not None:
        return named, True
    first = next((i for i in full if len(head[i][1]) == width), full[0])
    if stated or (stated is None and _looks_like_header(head[first][1], head[first + 1 :])):
        return first, True
    if stated is None and first - 1 in full:
        above, body = head[first - 1][1], head[first:]
        if _lacks_row_names(above, body) and _looks_like_header(["", *above], body):
            return first - 1, True
    # Without a header, a sparse first record must not be mistaken for a title.
    return next((i for i in range(first) if filled[i] > 1 and len(head[i][1]) == width), first), False


def _named_row(head: list[Row], cues: set[str], filled: list[int], full: list[int]) -> int | None:
    """The fullest row that holds a cue. A record does not count: a label's value may be the label's name."""
    usual = median_high(filled)
    best = None
    for i, (_, cells) in enumerate(head[: full[:40][-1] + 1]):
        # The upper row of a header may be sparse, since its cells span several columns.
        may_be_header = i in full or (filled[i] > 1 and i + 1 in full and _continues_header(head[i + 1 :]))
        if not may_be_header or (best is not None and filled[i] <= filled[best]):
            continue
        position = next((position for position, cell in enumerate(cells) if loose(cell) in cues), None)
        if position is None:
            continue
        follows_rows = any(j < i and filled[j] >= filled[i] - 1 for j in full)
        recurs = any(other[position : position + 1] == [cells[position]] for _, other in head if other != cells)
        if follows_rows and (recurs or best is not None):
            if not _looks_like_header(cells, head[i + 1 :]):
                continue
        elif i not in full and not _heads_groups(head[i], head[i + 1]):
            continue
        best = i
        if filled[i] >= usual:
            break
    return best


def _looks_like_header(top: list[str], body: list[Row]) -> bool:
    words_over_numbers, recurring = [], False
    for cell, below in _over_columns(top, body):
        if _are_values(below):
            words_over_numbers.append(not _is_value(cell))
        recurring |= cell in below
    if words_over_numbers:
        return 2 * sum(words_over_numbers) >= len(words_over_numbers)
    return not recurring


def _continues_header(rows: list[Row]) -> bool:
    """Whether the first of these rows holds questions, units or further names, and so is not a record."""
    if any(cell.startswith(QUALTRICS) for _, cells in rows[:2] for cell in cells[:1]):
        return True
    if len(rows) < 4:
        return False
    over_numbers = over_levels = others = 0
    for cell, below in _over_columns(rows[0][1], rows[1:]):
        # The next row may be a part of the header too.
        if _is_like_a_record(cell.strip(), below[1:] or below):
            return False
        if _are_values(below):
            over_numbers += 1
        elif 3 * len(set(below)) <= len(below):
            over_levels += 1
        else:
            others += 1
    words = {cell.strip() for cell in rows[0][1] if not is_missing(cell)}
    # A record may say "pending" in place of each of its numbers.
    is_unfinished_record = others > 0 and over_levels == 0 and len(words) <= others + 1
    return over_numbers > 0 and not is_unfinished_record


def _is_like_a_record(cell: str, below: list[str]) -> bool:
    """Whether a cell is of a piece with those beneath it, or says why it has no value."""
    if cell in map(str.strip, below) or is_error(cell) or UNKNOWN.fullmatch(cell):
        return True
    shape = re.sub(r"\d+", "0", cell)
    is_like_an_id = shape != cell and shape == re.sub(r"\d+", "0", below[-1].strip())
    return is_like_an_id or (_is_value(cell) and _are_values(below))


def _heads_groups(upper: Row, lower: Row) -> bool:
    """Whether the upper row is part of the header: it supplies names that the lower lacks, or tells repeats apart."""
    if upper[0] + 1 != lower[0] or len(upper[1]) != len(lower[1]):
        return False
    names = [cell.strip() for cell in lower[1]]
    if any(above.strip() and not name for above, name in list(zip(upper[1], names))[2:]):
        return True
    pairs = {(above, name) for above, name in zip(_spread(upper[1]), names) if name}
    return len(pairs) > len(set(names) - {""})


def _names_index(cells: list[str], top: list[str]) -> bool:
    """Under a header of two rows, pandas gives the name of the index a row of its own."""
    return not top[0].strip() and not any(cells[1:]) and not _is_value(cells[0])


def _joined_names(rows: list[list[str]], main: int, cues: set[str]) -> list[str]:
    """The main row's names. Those that are blank, repeated or span columns are completed from the other rows."""
    top = rows[main]
    if len(rows) == 1:
        return top
    rows = [(cells + [""] * len(top))[: len(top)] for cells in rows]
    spread = [*map(_spread, rows[:-1]), rows[-1]]
    is_named = [any(cell.strip() for cell in column) for column in zip(*rows)]
    counts = Counter(name for name, named in zip(spread[main], is_named) if named)
    names = []
    for position, plain in enumerate(column_names(top)):
        is_own = top[position].strip() and counts[spread[main][position]] == 1
        if is_own or loose(plain) in cues:
            names.append(plain)
        elif is_named[position]:
            # A name does not spread over a column that a higher row has begun anew.
            start = next(level for level, cells in enumerate(rows) if cells[position].strip())
            parts = [cells[position] for cells in spread[:start] + rows[start:]]
            names.append(" ".join(dict.fromkeys(part.strip() for part in parts if not part.startswith(QUALTRICS))))
        else:
            names.append("")
    return names


def _spread(cells: list[str]) -> list[str]:
    """A cell merged across columns is stored in the first alone."""
    spread, last = [], ""
    for cell in cells:
        last = cell.strip() or last
        spread.append(last)
    return spread


def _lacks_row_names(top: list[str], body: list[Row]) -> bool:
    records = [cells for _, cells in body]
    if len(records) < 2 or any(len(cells) != len(top) + 1 for cells in records):
        return False
    return any(cells[-1].strip() for cells in records) and len({cells[0] for cells in records}) == len(records)


def _over_columns(top: list[str], body: list[Row]) -> Iterator[tuple[str, list[str]]]:
    """Each cell that holds something, with those beneath it that do."""
    for position, cell in enumerate(top):
        if not is_missing(cell):
            below = [cells[position] for _, cells in body if position < len(cells) and not is_missing(cells[position])]
            if below:
                yield cell, below


def _are_values(cells: list[str]) -> bool:
    sample = cells[-20:]
    return sum(map(_is_value, sample)) > 0.8 * len(sample)


def _is_value(cell: str) -> bool:
    """Whether the cell is a number or a date."""
    cell = cell.strip()
    return bool(re.fullmatch(r"-?\d+(\.\d+)?", cell)) or readings(cell) != (None, None) or looks_like_date(cell)
