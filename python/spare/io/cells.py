"""A table as named columns of text."""

import contextlib
import functools
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..data.samples import Floats
from .files import File
from .header import TEXT_NAMES, find_layout
from .numbers import is_missing, is_number, number_in
from .options import ColumnName, Options
from .rows import Delimited, Row

_EITHER_MARK = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")


class Cells:
    """The cells of a table, without its titles, comments and empty rows.

    Attributes
    ----------
    header : list of str, or None
    width : int
    plain : dict
        The columns that `read_plain` has read as numbers, by position.
    """

    def __init__(
        self, file: File, options: Options, series: bool = False, names: Iterable[str] = ()
    ) -> None:
        self.file = file
        self.text = Delimited(file, options.separator, options.decimal)
        names = [*options.named_columns(), *names]
        layout = find_layout(self.text, options.header, names, series)
        self.header, self._ragged = layout.header, series and layout.header is None
        model = [row for row in layout.rows if not row.marked] or layout.rows
        self.width = len(self.header) if self.header else model[0].filled
        if not self.header:  # its last values may be missing
            length = len(model[0].cells)
            self.width = max(1, *(row.filled for row in model if len(row.cells) == length))
        firsts = [row.cells[0] for row in model if not is_missing(row.cells[0])]
        self._starts_with_numbers = bool(firsts) and all(map(is_number, firsts))
        self._starts_with_numbers &= 0 not in self.find(TEXT_NAMES)
        self._first_line = layout.rows[0].line
        self.head = [row for row in layout.rows if not self._is_comment(row)]
        if not self.head:
            raise file.error(None, f"holds {'a header and ' * bool(self.header)}no rows")
        self.plain: dict[int, Floats] = {}
        self._columns: dict[int, list[str]] = {}

    def _is_comment(self, row: Row) -> bool:
        """A value may start with # too, so a comment is a row that does not fit the table."""
        if not row.marked or self._starts_with_numbers:
            return row.marked
        if self._ragged:
            return not any(map(is_number, row.cells[1:]))
        fits = row.filled <= self.width <= len(row.cells) and row.filled >= min(self.width, 2)
        return not fits and row.cells[0].lstrip()[:2] in ("# ", "##", "#")

    def _data_rows(self) -> Iterator[Row]:
        warned = False
        for row in self.text.rows(self._first_line):
            if row.marked and self._is_comment(row):
                prose = row.cells[0].lstrip()[:2] == "# " and not any(map(is_number, row.cells[1:]))
                fits = row.filled <= self.width == len(row.cells) and row.filled > 1
                if fits and row.cells[0].lstrip()[1:2] not in ("", " ", "#"):
                    raise self.file.error(
                        row.line,
                        "starts with # but fits the table; if it is a comment write '# ' with a "
                        "blank, and if it is a sample put its first cell in quotes",
                    )
                if not warned and row.filled == self.width and not prose:
                    warned, place = True, self.file.place(row.line)
                    warnings.warn(f"{place}: rows that start with # are skipped", stacklevel=2)
            elif self.width > 1 and (row.cells == self.header or row.cells == [""]):
                continue  # joined files repeat the header
            else:
                yield row

    @functools.cached_property
    def rows(self) -> list[Row]:
        """All the rows of data."""
        rows = list(self._data_rows())
        if not rows:
            raise self.file.error(None, "holds a header and no rows")
        return rows

    @functools.cached_property
    def lines(self) -> Sequence[int]:
        """The line at which each row starts."""
        return [row.line for row in self.rows]

    @functools.cached_property
    def columns(self) -> list[list[str]]:
        """Every column, as the file spells it."""
        width = self.width
        for row in self.rows:
            if len(row.cells) < width or (len(row.cells) > width and row.filled > width):
                first = "the header" if self.header else f"line {self.rows[0].line}"
                count = min(len(row.cells), max(width, row.filled))
                cause = f"{count} field{'s' * (count > 1)}, but {first} has {width}"
                if count == width + 1 and row.line <= self.head[min(1, len(self.head) - 1)].line:
                    cause += "; for row names pass header=True, and for decimal commas decimal=','"
                raise self.file.error(row.line, cause)
        return list(map(list, zip(*(row.cells for row in self.rows), strict=False)))[:width]

    def column(self, j: int) -> list[str]:
        """Return one column as the file spells it."""
        return self._columns[j] if j in self._columns else self.columns[j]

    def read_plain(self, text: Iterable[int | None]) -> None:
        """Have NumPy read a regular file, which is several times faster than the csv module.

        The columns that start with numbers, other than `text`, go to `plain`.
        """
        lines, separator = self.text.lines[self._first_line - 1 :], self.text.separator
        whole = "\n".join(lines)
        if separator not in ",\t|" or '"' in whole or "#" in whole:
            return
        starts = dict(enumerate(self.head[0].cells[: self.width]))
        numeric = {j for j, cell in starts.items() if is_number(cell)}.difference(text)
        kinds = [(str(j), float if j in numeric else object) for j in range(self.width)]
        with contextlib.suppress(ValueError):
            table = np.loadtxt(lines, kinds, comments=None, delimiter=separator, ndmin=1)
            plain = {j: table[str(j)].copy() for j in numeric}
            # Whole numbers may have been rounded from 2^53 on.
            exact = not any((np.abs(column) >= 2**53).any() for column in plain.values())
            if plain and exact and len(table) == len(lines):
                self.plain, self.lines = plain, range(self._first_line, len(self.text.lines) + 1)
                others = (j for j in range(self.width) if j not in numeric)
                self._columns = {j: table[str(j)].tolist() for j in others}

    def name(self, j: int) -> str:
        """Return a column's name, or else its number."""
        return (self.header and self.header[j]) or str(j)

    def find(self, names: Iterable[str]) -> list[int]:
        """Return the columns that have one of these lower-case names, in any letter case."""
        wanted = set(names)
        return [j for j, name in enumerate(self.header or ()) if name.lower() in wanted]

    def position(self, column: ColumnName) -> int:
        """Return the position of a column that is given by its name or its number."""
        names = self.header or []
        if isinstance(column, str):
            found = [j for j, name in enumerate(names) if name == column.strip()]
            found = found or self.find([column.strip().lower()])
            if len(found) == 1:
                return found[0]
            there = f"the columns are {', '.join(names[:20])}" if names else "there is no header"
            cause = f"{len(found) or 'no'} columns are called {column!r}; {there}"
            raise self.file.error(None, cause)
        if isinstance(column, bool) or column not in range(-self.width, self.width):
            cause = f"there is no column {column!r}; they are 0 to {self.width - 1}"
            raise self.file.error(None, cause)
        return int(column) % self.width

    def error(self, i: int, j: int, cause: str) -> ValueError:
        """Return the error for a fault of one cell."""
        name = repr(self.header[j]) if self.header else j
        return self.file.error(self.lines[i], f"column {name}: {cause}")

    def decimal_mark(self, columns: Iterable[Iterable[tuple[int, str]]]) -> str:
        """Return the decimal mark of these cells, each with its line; it must leave no doubt."""
        doubt, commas = None, self.text.separator == ";"
        for column in columns:
            for line, cell in column:
                if "," in cell or "." in cell:
                    marks = [mark for mark in ".," if number_in(cell, mark) is not None]
                    if len(marks) == 1:
                        return marks[0]
                    if _EITHER_MARK.fullmatch(cell.strip()):
                        doubt, commas = doubt or (line, cell.strip()), commas or "," in cell
        if doubt is None or not commas:
            return "."
        cause = f"{doubt[1]!r} may hold decimals or thousands; pass decimal='.' or decimal=','"
        raise self.file.error(doubt[0], cause)
