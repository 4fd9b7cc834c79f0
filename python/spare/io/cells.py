"""Delimited text as rows of cells: the separator, the header and the decimal mark."""

import contextlib
import csv
import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ..data.samples import Floats
from .files import File
from .numbers import is_comment, number_in

CLASS_NAMES = ("class", "label", "target")
"""The headers that mark the column of classes."""

_SEPARATORS = "\t;|, "
_PROBED_LINES = 100
_HEAD_LINES = 200
_EITHER_MARK = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")


@dataclass
class Cells:
    """The rows that hold something, each with its line."""

    file: File
    separator: str
    lines: list[int]
    rows: list[list[str]]
    header: list[str] | None = None
    rest: list[str] = field(default_factory=list)
    """The lines of a long file after its first `_HEAD_LINES`, not yet split."""
    head: list[str] = field(default_factory=list)

    def split_rest(self) -> None:
        """Make `rows` complete."""
        _split(self, self.rest, _HEAD_LINES + 1)
        self.rest = []

    def plain(self, width: int, numeric: list[int]) -> tuple[Floats, dict[int, list[str]]] | None:
        """Read a long and regular file at NumPy's speed: a matrix, and the other columns as text.

        Returns None if the file is anything else.
        """
        lines = self.head[self.lines[0] - 1 :] + self.rest
        others = sorted(set(range(width)).difference(numeric))
        regular = self.rest and self.lines[-1] - self.lines[0] == len(self.lines) - 1
        if (
            regular
            and self.separator in ",\t"
            and not any('"' in line for line in lines[:_HEAD_LINES])
        ):
            kinds = [(str(j), object if j in others else float) for j in range(width)]
            with contextlib.suppress(ValueError):
                table = np.loadtxt(lines, kinds, comments=None, delimiter=self.separator, ndmin=1)
                matrix = np.column_stack([table[str(j)] for j in numeric])
                if len(table) == len(lines) and not np.isinf(matrix).any():
                    self.lines = list(range(self.lines[0], self.lines[0] + len(table)))
                    return matrix, {j: table[str(j)].tolist() for j in others}
        return None


def _records(lines: list[str], separator: str) -> Iterator[list[str]]:
    ended = (f"{line.strip() if separator == ' ' else line}\n" for line in lines)
    return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)


def _separator_of(lines: list[str]) -> str:
    """Return the first separator that splits most lines; commas are late, as decimals use them."""
    filled = [line.strip() for line in lines[-_PROBED_LINES:] if not is_comment(line.strip(), "#")]
    bare = [re.sub(r'"[^"]*"', "x", line) for line in filled]
    for separator in _SEPARATORS:
        split = [line.split(separator) for line in bare if separator in line]
        if 2 * len(split) > len(bare):
            numeric = (_is_number(cell) for cells in split for cell in cells)
            if separator == "\t" and all(cells[0].endswith((",", ";")) for cells in split):
                continue
            # Blanks, bars and semicolons also stand inside text.
            everywhere = separator != " " and len(split) == len(bare)
            if separator in "\t," or everywhere or any(numeric):
                return separator
    return ","


def _is_number(cell: str) -> bool:
    value = number_in(cell, ".")
    value = number_in(cell, ",") if value is None else value
    return value is not None and not math.isnan(value)


def _is_text(cell: str) -> bool:
    return number_in(cell, ".") is None and number_in(cell, ",") is None


def split_cells(file: File, separator: str | None) -> Cells:
    """Split a file, leaving out empty rows, and comments that start with #."""
    text = file.text()
    lines = text.split("\n")
    while len(lines) > 1 and not lines[-1]:
        lines.pop()
    if hint := re.fullmatch(r'"?sep=(.)"?[ ,;]*', lines[0], re.I):  # Excel's convention
        separator, lines[0] = separator or hint[1], ""
    cells = Cells(file, separator or _separator_of(lines), [], [], head=lines)
    early = sum(map(len, lines[: _HEAD_LINES // 2])) + _HEAD_LINES // 2
    regular = all(lines[_HEAD_LINES // 2 :]) and max(text.rfind('"'), text.rfind("#")) < early
    if len(lines) > _HEAD_LINES and regular:
        cells.head, cells.rest = lines[:_HEAD_LINES], lines[_HEAD_LINES:]
    _split(cells, cells.head, 1)
    if len(cells.rows) < _HEAD_LINES // 2:
        cells.split_rest()
    if not cells.rows:
        raise file.error(None, "holds no rows")
    return cells


def _split(cells: Cells, lines: list[str], first_line: int) -> None:
    records, at = _records(lines, cells.separator), 0
    comments = []
    try:
        for row in records:
            if any(map(str.strip, row)):
                if is_comment(lines[at].lstrip(), "#"):
                    comments.append(len(cells.rows))
                cells.lines.append(first_line + at)
                cells.rows.append(row)
            at = records.line_num  # type: ignore[attr-defined]
    except csv.Error as error:
        cause = "a quote is never closed" if "end of data" in str(error) else f"bad CSV ({error})"
        raise cells.file.error(first_line + at, cause) from None
    _drop_comments(cells, comments)


def _drop_comments(cells: Cells, marked: list[int]) -> None:
    """A row that starts with # is no comment if it looks like the data, or like its header."""
    if not marked:
        return
    others = sorted(set(range(len(cells.rows))).difference(marked))
    model = cells.rows[others[-1]] if others else []
    dropped = set()
    for i in marked:
        row = cells.rows[i]
        if len(row) != len(model):
            dropped.add(i)
        elif i + 1 == others[0] and len(row) > 1 and _heads(row, cells.rows[i + 1]):
            row[0] = row[0].strip().lstrip("#")  # the header as numpy.savetxt writes it
        elif row[0].lstrip().startswith("# ") or _is_number(model[0]):
            dropped.add(i)
    cells.lines = [line for i, line in enumerate(cells.lines) if i not in dropped]
    cells.rows = [row for i, row in enumerate(cells.rows) if i not in dropped]


def _heads(row: list[str], below: list[str]) -> bool:
    """Tell whether a row has no number, and has text where a row below it has one."""
    pairs = zip(row, below, strict=False)
    return not any(map(_is_number, row)) and any(_is_text(a) and _is_number(b) for a, b in pairs)


def filled_width(row: list[str]) -> int:
    """Return the number of cells, not counting empty ones at the end."""
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def take_header(cells: Cells, header: bool | None, class_name: str | None = None) -> None:
    """Move the header out of the rows, if there is one, and drop the titles above it."""
    if header is False:
        return
    widths = Counter(map(filled_width, reversed(cells.rows[-_PROBED_LINES:])))
    width = widths.most_common(1)[0][0]
    known = {*CLASS_NAMES, *([class_name.strip().lower()] if class_name else [])}
    for i, row in enumerate(cells.rows[:_PROBED_LINES]):
        names = [cell.strip() for cell in row[: filled_width(row)]]
        numbers = sum(map(_is_number, names))
        below = cells.rows[i + 1 : i + _PROBED_LINES]
        marks = known.intersection(map(str.lower, names))
        # Beside numbers, a word like "target" that comes again below is a class and no name.
        again = (cell.strip().lower() in marks for other in below for cell in other)
        named = bool(marks) and not (numbers and any(again))
        if len(names) != width and not (named and len(names) > 1) and below:
            if numbers > 1:
                return
            continue
        if header or named or any(_heads(row, other) for other in below):
            cells.header = names
            del cells.rows[: i + 1], cells.lines[: i + 1]
            if not cells.rows:
                raise cells.file.error(None, "holds a header and no rows")
        elif _counts_columns(names) or (not numbers and any(map(_is_text, names))):
            cause = "this row may be names or data; pass header=True or header=False"
            raise cells.file.error(cells.lines[i], cause)
        elif all(_is_title(above, width, [row, *below]) for above in cells.rows[:i]):
            del cells.rows[:i], cells.lines[:i]
        return


def _is_title(row: list[str], width: int, data: list[list[str]]) -> bool:
    # A row that is one short could be a header that does not fit; that stays an error.
    if filled_width(row) >= width - 1 or not _is_text(row[0]):
        return False
    return not (any(map(_is_number, row)) and any(row[0] == other[0] for other in data))


def _counts_columns(row: list[str]) -> bool:
    """Tell whether this is what pandas writes for columns without names."""
    names = row[row[0] == "" :]
    return len(names) > 2 and names == list(map(str, range(len(names))))


def decimal_mark(cells: Cells, columns: list[list[str]]) -> str:
    """Return the decimal mark of these columns, which must leave no doubt."""
    doubt = None
    commas = any("," in "".join(column) for column in columns)
    if not commas and cells.separator != ";":
        return "."
    for i, cell in itertools.chain.from_iterable(map(enumerate, columns)):
        if "," in cell or "." in cell:
            marks = [mark for mark in ".," if number_in(cell, mark) is not None]
            if len(marks) == 1:
                return marks[0]
            if doubt is None and _EITHER_MARK.fullmatch(cell.strip()):
                doubt = cells.lines[i], cell.strip()
    if doubt is None:
        return "."
    cause = f"{doubt[1]!r} may hold decimals or thousands; pass decimal='.' or decimal=','"
    raise cells.file.error(doubt[0], cause)
