"""Delimited text as rows of cells: the separator, the header and the decimal mark."""

from __future__ import annotations

import csv
import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from .files import File
from .numbers import number_in

CLASS_NAMES = ("class", "label", "target")
"""The headers that mark the column of classes."""

_SEPARATORS = "\t;|, "
_PROBED_LINES = 100
_EITHER_MARK = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")


@dataclass
class Cells:
    """The rows that hold something, each with its line."""

    file: File
    separator: str
    lines: list[int]
    rows: list[list[str]]
    header: list[str] | None = None


def _records(lines: list[str], separator: str, strict: bool = True) -> Iterator[list[str]]:
    ended = (f"{line.strip() if separator == ' ' else line}\n" for line in lines)
    return csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)


def _separator_of(lines: list[str]) -> str:
    """Return the first separator that splits most lines; commas are late, as decimals use them."""
    filled = [line.strip() for line in lines[-_PROBED_LINES:] if line.strip()[:1] not in ("", "#")]
    bare = [re.sub(r'"[^"]*"', "x", line) for line in filled]
    for separator in _SEPARATORS:
        split = [line.split(separator) for line in bare if separator in line]
        if 2 * len(split) > len(bare):
            numeric = (_is_number(cell) for cells in split for cell in cells)
            # Blanks and bars also stand inside text, and tabs after commas.
            if separator == "\t" and all(cells[0].endswith((",", ";")) for cells in split):
                continue
            if separator in "\t," or len(split) == len(bare) or any(numeric):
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
    lines = file.text().split("\n")
    if hint := re.fullmatch(r'"?sep=(.)"?[ ,;]*', lines[0], re.I):  # Excel's convention
        separator, lines[0] = separator or hint[1], ""
    separator = separator or _separator_of(lines)
    cells = Cells(file, separator, [], [])
    records, line = _records(lines, separator), 1
    comments = []
    try:
        for row in records:
            if any(map(str.strip, row)):
                if lines[line - 1].lstrip().startswith("#"):
                    comments.append(len(cells.rows))
                cells.lines.append(line)
                cells.rows.append(row)
            line = records.line_num + 1  # type: ignore[attr-defined]
    except csv.Error as error:
        cause = "a quote is never closed" if "end of data" in str(error) else f"bad CSV ({error})"
        raise file.error(line, cause) from None
    _drop_comments(cells, comments)
    if not cells.rows:
        raise file.error(None, "holds no rows")
    return cells


def _drop_comments(cells: Cells, marked: list[int]) -> None:
    """A row that starts with # is no comment if it looks like the data, or like its header."""
    if not marked:
        return
    others = sorted(set(range(len(cells.rows))).difference(marked))
    width = len(cells.rows[others[-1]]) if others else 0
    dropped = set()
    for i in marked:
        row = cells.rows[i]
        first = row[0].strip().lstrip("#")
        if len(row) != width or width == 1:
            dropped.add(i)
        elif i + 1 == others[0] and not any(map(_is_number, row)):
            if any(map(_is_number, cells.rows[i + 1])):
                row[0] = first  # the header as numpy.savetxt writes it
            else:
                dropped.add(i)
        elif _is_number(first) or not any(map(_is_number, row[1:])):
            dropped.add(i)
    cells.lines = [line for i, line in enumerate(cells.lines) if i not in dropped]
    cells.rows = [row for i, row in enumerate(cells.rows) if i not in dropped]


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
        named = not known.isdisjoint(map(str.lower, names))
        if len(names) != width and not (named and len(names) > 1) and i + 1 < len(cells.rows):
            if numbers > 1:
                return
            continue
        if header or named or (any(map(_is_text, names)) and not numbers):
            cells.header = names
            del cells.rows[: i + 1], cells.lines[: i + 1]
            if not cells.rows:
                raise cells.file.error(None, "holds a header and no rows")
        elif _counts_columns(names):
            cause = "0, 1, 2, ... may be names or data; pass header=True or header=False"
            raise cells.file.error(cells.lines[i], cause)
        return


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
