"""The table in a web page, which is what many systems export under the name .xls."""

import re
from html.parser import HTMLParser

from foldwise.limits import check_shape, check_text_size
from foldwise.messages import Problem, loose
from foldwise.read.grid import Grid, grid_of


def is_markup(head: str) -> bool:
    """Whether a text file starts as HTML or XML does."""
    return bool(re.match(r"(?i)\s*<(!doctype|!--|\?xml|(html|head|meta|body|table|div|style|h\d|p)[\s>])", head))


def webpage_grid(page: str, cues: set[str], source: str) -> Grid:
    """The longest of the page's tables that hold one of the `cues`, or else of all. Rows are numbered from 1."""
    parser = _Tables(source)
    if "urn:schemas-microsoft-com:office:spreadsheet" not in page[:2000]:
        parser.feed(page)
        parser.close()
    tables = [table.rows for table in parser.tables if table.rows]
    if not tables:
        raise Problem(
            f"{source} is a web page or XML with no HTML table in it. Open it in a spreadsheet, and save it as xlsx."
        )
    rows = max(tables, key=lambda rows: (any(loose(cell) in cues for row in rows[:40] for cell in row), len(rows)))
    width = max(map(len, rows))
    check_shape(source, len(rows), width)
    return grid_of(((line, cells + [""] * (width - len(cells))) for line, cells in enumerate(rows, 1)), width, source)


class _Table:
    """A table while it is being read."""

    def __init__(self) -> None:
        self.rows: list[list[str]] = []
        self.text: list[str] | None = None  # Of the open cell.
        self.span = (1, 1)  # Its rows and columns.
        self.hanging: dict[int, tuple[int, str]] = {}  # By column: the last row and the text of a cell merged down.

    def end_cell(self) -> None:
        if not self.rows:
            return
        row = self.rows[-1]
        if self.text is not None:
            text = " ".join("".join(self.text).split())
            height, width = self.span
            for cell in [text] + [""] * (width - 1):
                if height > 1:
                    self.hanging[len(row)] = len(self.rows) + height - 1, cell
                row.append(cell)
            self.text = None
        while len(row) in self.hanging and self.hanging[len(row)][0] >= len(self.rows):
            row.append(self.hanging[len(row)][1])


class _Tables(HTMLParser):
    def __init__(self, source: str) -> None:
        super().__init__()
        self.source = source
        self.tables: list[_Table] = []
        self.open: list[_Table] = []
        self.size = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self.tables.append(_Table())
            self.open.append(self.tables[-1])
        elif tag in ("br", "p", "div"):
            self.handle_data(" ")
        elif self.open and tag in ("tr", "td", "th"):
            table = self.open[-1]
            table.end_cell()
            if tag == "tr" or not table.rows:
                if table.rows:  # Merged cells let a small page stand for a huge table.
                    self.size += sum(map(len, table.rows[-1])) + 8 * len(table.rows[-1])
                    check_text_size(self.source, self.size)
                table.rows.append([])
                table.end_cell()
            if tag != "tr":
                spans = {key: int(value) for key, value in attrs if value and re.fullmatch(r"[1-9]\d{0,8}", value)}
                table.text, table.span = [], (spans.get("rowspan", 1), spans.get("colspan", 1))
                check_shape(self.source, len(table.rows), len(table.rows[-1]) + table.span[1])

    def handle_endtag(self, tag: str) -> None:
        if self.open and tag in ("table", "tr", "td", "th"):
            self.open[-1].end_cell()
            if tag == "table":
                self.open.pop()

    def handle_data(self, data: str) -> None:
        if self.open and self.open[-1].text is not None:
            self.open[-1].text.append(data)
