"""Find the header among the first rows, and name the columns."""

import unicodedata
from collections import Counter
from statistics import median_high

from foldwise.messages import loose
from foldwise.read.delimited import Row
from foldwise.read.numbers import is_missing, readings


def locate_table(head: list[Row], cues: set[str], stated: int | bool | None) -> tuple[int, bool]:
    """The position of the table's first row, and whether that row is a header."""
    if stated and stated is not True:
        return next((i for i, (line, _) in enumerate(head) if line >= stated), len(head) - 1), True
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in head]
    usual = median_high(filled)
    full = [i for i, count in enumerate(filled) if count >= min(usual, max(2, 0.6 * usual))]
    named = [i for i in full[:40] if cues & set(map(loose, head[i][1]))]
    if named and stated is not False:
        return max(named, key=lambda i: min(filled[i], usual)), True
    width = Counter(len(cells) for _, cells in head).most_common(1)[0][0]
    first = next((i for i in full if len(head[i][1]) == width), full[0])
    if stated or (stated is None and _looks_like_header(head[first][1], head[first + 1 :])):
        return first, True
    # Without a header, a sparse first record must not be mistaken for a title.
    return next((i for i in range(first) if filled[i] > 1 and len(head[i][1]) == width), first), False


def _looks_like_header(top: list[str], body: list[Row]) -> bool:
    words_over_numbers, recurring = [], False
    for position, cell in enumerate(top):
        below = [cells[position] for _, cells in body if position < len(cells)]
        below = [value for value in below if not is_missing(value)]
        if is_missing(cell) or not below:
            continue
        if sum(map(_is_number, below)) > 0.8 * len(below):
            words_over_numbers.append(not _is_number(cell))
        recurring |= cell in below
    if words_over_numbers:
        return 2 * sum(words_over_numbers) >= len(words_over_numbers)
    return not recurring


def _is_number(cell: str) -> bool:
    return readings(cell.strip()) != (None, None)


def column_names(header: list[str]) -> list[str]:
    """Blank names follow their position; a repeated one gets _2, _3 and so on."""
    tidy = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in header]
    taken, names = set(tidy), []
    for position, name in enumerate(tidy, 1):
        if not name or name in names:
            stem, count = name or f"column_{position}", 1
            name = stem
            while name in taken:
                count += 1
                name = f"{stem}_{count}"
            taken.add(name)
        names.append(name)
    return names
