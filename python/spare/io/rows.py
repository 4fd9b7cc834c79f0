"""Delimited text as rows. The csv module splits them; this finds the separator."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from .files import File
from .numbers import is_comment, is_number

PROBED_ROWS = 100
"""How many rows at the top of a file settle its separator and its header."""

ESCAPED = re.compile(r"'+\s*[-+=@]")
"""Text behind the apostrophe that keeps a spreadsheet from taking it for a formula."""


class Row(NamedTuple):
    """A row that holds something."""

    line: int
    cells: list[str]
    marked: bool
    """Whether it starts with a bare #, as comments do, and some values too."""

    @property
    def filled(self) -> int:
        """The number of cells, not counting empty ones at the end."""
        width = len(self.cells)
        while width and not self.cells[width - 1].strip():
            width -= 1
        return width


def _separator_of(lines: list[str], allowed: str) -> str:
    """Return the separator that splits the most rows alike; at a tie, not the decimal comma."""
    filled = (line for line in lines if line.strip() and not line.startswith("# "))
    start = "\n".join(itertools.islice(filled, PROBED_ROWS))
    probed = re.sub(r'"[^"]*"', "x", start).split("\n")
    best, best_score = allowed[-1], (False, 0)
    for separator in allowed:
        widths = Counter(line.count(separator) for line in probed if separator in line)
        if 2 * widths.total() <= len(probed):
            continue
        last = [
            cell
            for line in probed[len(probed) // 2 :][-3:]
            for cell in line.split(separator, 20)[:20]
        ]
        # Semicolons and bars also stand inside text, where they split only some rows.
        partly = widths.total() < len(probed) and (len(widths) > 1 or len(probed) < 4)
        if separator in ";|" and partly and not any(map(is_number, last)):
            continue
        clean = all(is_number(cell) or not re.search("[\t;|,]", cell.strip()) for cell in last)
        if separator == "\t" and last[0].endswith((",", ";")):  # a tab that only aligns
            continue
        if (score := (clean, max(widths.values()))) > best_score:
            best, best_score = separator, score
    if best_score[1]:
        return best
    # Blanks separate only rows of numbers: "12 High Street" is one value.
    rows = [line.split()[:20] for line in probed]
    cells = [cell for row in rows[len(rows) // 2 :] for cell in row]
    split = 2 * sum(len(row) > 1 for row in rows) > len(rows)
    return " " if split and 2 * sum(map(is_number, cells)) >= len(cells) else best


class Delimited:
    """The lines of a file, and the separator of their cells."""

    def __init__(self, file: File, separator: str | None, decimal: str | None) -> None:
        self.file = file
        self.lines = file.text().split("\n")
        while self.lines and not self.lines[-1]:
            self.lines.pop()
        # Excel's way to name the separator.
        if self.lines and (hint := re.fullmatch(r'"?sep=(.)"?[ ,;]*', self.lines[0], re.I)):
            separator, self.lines[0] = separator or hint[1], ""
        self.separator = separator or _separator_of(self.lines, "\t;|,")
        if separator is None and self.separator == decimal and '"' not in "".join(self.lines):
            self.separator = _separator_of(self.lines, "\t|;")

    def rows(self, first_line: int = 1) -> Iterator[Row]:
        """Yield the rows from a line on. A lone "" is a row: pandas writes an empty value so."""
        lines = self.lines[first_line - 1 :]
        ended = (f"{line.strip() if self.separator == ' ' else line}\n" for line in lines)
        reader = csv.reader(ended, delimiter=self.separator, skipinitialspace=True, strict=True)
        at, escaped = 0, any("\"'" in line for line in lines)
        try:
            for cells in reader:
                if any(map(str.strip, cells)) or lines[at] == '""':
                    marked = "#" in cells[0] and is_comment(lines[at].lstrip(), "#")
                    if escaped:
                        cells = [cell[1:] if ESCAPED.match(cell) else cell for cell in cells]
                    yield Row(first_line + at, cells, marked)
                at = reader.line_num
        except csv.Error as error:
            cause = f"bad CSV ({error})"
            if "end of data" in cause:
                cause = "a quote is never closed"
            raise self.file.error(first_line + at, cause) from None
