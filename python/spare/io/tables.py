"""Tables of vectors, and lists of strings."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..data.samples import first_not_finite
from .cells import CLASS_NAMES, Cells, decimal_mark, filled_width
from .files import File, class_array
from .numbers import number_in, numbers_in

_ROW_NAMES = ("", "id", "index", "unnamed: 0")
_PROBED_LINES = 100


def read_table(
    cells: Cells,
    class_column: str | int | None,
    columns: Sequence[str | int] | None,
    decimal: str | None,
    names: list[str],
) -> tuple[Any, Any]:
    """Return a matrix, or strings if the only column beside the classes is text.

    If the table has a header, the names of the matrix's columns are added to `names`.
    """
    header = cells.header
    width = len(header) if header else filled_width(cells.rows[0])
    table = _columns(cells, width)
    if not all("".join(column).strip() for column in table):
        cells.split_rest()
        table = _columns(cells, width)
    classes = _class_column(cells, class_column, width)
    if columns is None:
        chosen = _feature_columns(cells, table, classes)
    else:
        chosen = list(dict.fromkeys(_position(cells, column, width) for column in columns))
    if classes in chosen or not chosen:
        raise cells.file.error(None, "needs at least one column of values, apart from the classes")
    names += [header[j] for j in chosen] if header else []
    if cells.rest:
        if decimal != "," and (plain := cells.plain(width, chosen)):
            if bad := first_not_finite(plain[0]):
                i, j, _ = bad
                name = repr(header[chosen[j]] if header else chosen[j])
                raise cells.file.error(cells.lines[i], f"column {name}: a value is missing")
            return plain[0], None if classes is None else classes_in(cells, plain[1][classes])
        cells.split_rest()
        table = _columns(cells, width)
    y = None if classes is None else classes_in(cells, table[classes])
    if len(chosen) == 1 and _is_text(table[chosen[0]]):
        return [cell.strip() for cell in table[chosen[0]]], y
    decimal = decimal or decimal_mark(cells, [table[j] for j in chosen])
    X = np.empty((len(cells.rows), len(chosen)))
    for target, j in zip(X.T, chosen, strict=True):
        target[:] = _column(cells, j, table[j], decimal, has_classes=y is not None)
    return X, y


def _columns(cells: Cells, width: int) -> list[list[str]]:
    for line, row in zip(cells.lines, cells.rows, strict=True):
        if len(row) < width or (len(row) > width and filled_width(row) > width):
            first = "the header" if cells.header else f"line {cells.lines[0]}"
            count = min(len(row), max(width, filled_width(row)))
            raise cells.file.error(
                line, f"{count} field{'s' * (count > 1)}, but {first} has {width}"
            )
    return [list(column) for column in zip(*cells.rows, strict=False)][:width]


def _is_text(column: list[str]) -> bool:
    """A few strings may be numbers, but a column of numbers with a few faults is not text."""
    some = [cell for cell in column[:: 1 + len(column) // 1000] if cell.strip()]
    return 2 * sum(map(_is_written_number, some)) < len(some)


def _is_written_number(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and any(number_in(cell, m) is not None for m in ".,")


def _column(cells: Cells, j: int, column: list[str], decimal: str, has_classes: bool) -> Any:
    name = repr(cells.header[j] if cells.header else j)

    def fault(i: int, cause: str) -> ValueError:
        if not any(map(_is_written_number, column)):
            option = "pick columns with columns=" if has_classes else f"pass class_column={name}"
            cause += f"; if the column is no feature, {option}"
        elif i == 0 and not cells.header:
            cause += "; if this line is a header, pass header=True"
        return cells.file.error(cells.lines[i], f"column {name}: {cause}")

    values = numbers_in(column, fault, decimal)
    if np.isnan(values).any():
        raise fault(int(np.argmax(np.isnan(values))), "a value is missing")
    return values


def classes_in(cells: Cells, column: list[str]) -> Any:
    """Return a column of classes, none of which may be empty."""
    classes = list(map(str.strip, column))
    if "" in classes:
        raise cells.file.error(cells.lines[classes.index("")], "the class is missing")
    spellings: dict[str, str] = {}
    for name in dict.fromkeys(classes):
        plain = name.removesuffix(".0").casefold() if len(name) > 1 else name
        if (first := spellings.setdefault(plain, name)) != name:
            place = cells.file.place(cells.lines[classes.index(name)])
            warnings.warn(f"{place}: {name!r} and {first!r} count as two classes", stacklevel=2)
            break
    return class_array(classes, cells.file.path)


def _position(cells: Cells, column: str | int, width: int) -> int:
    names = cells.header or []
    if isinstance(column, str):
        found = [j for j, name in enumerate(names) if name == column]
        found = found or [j for j, name in enumerate(names) if name.lower() == column.lower()]
        if len(found) == 1:
            return found[0]
        there = f"the columns are {', '.join(names[:20])}" if names else "there is no header"
        raise cells.file.error(None, f"{len(found) or 'no'} columns are called {column!r}; {there}")
    if isinstance(column, bool) or column not in range(-width, width):
        raise cells.file.error(None, f"there is no column {column!r}; they are 0 to {width - 1}")
    return int(column) % width


def _class_column(cells: Cells, given: str | int | None, width: int) -> int | None:
    if given is not None:
        return _position(cells, given, width)
    names = cells.header or []
    found = [j for j, name in enumerate(names) if name.lower() in CLASS_NAMES]
    if len(found) > 1:
        a, b = (names[j] for j in found[:2])
        raise cells.file.error(None, f"{a!r} or {b!r} may hold the classes; pass class_column=")
    return found[0] if found else None


def _feature_columns(cells: Cells, table: list[list[str]], classes: int | None) -> list[int]:
    names = cells.header or [""] * len(table)
    chosen = [
        j for j, name in enumerate(names) if j != classes and (name or "".join(table[j]).strip())
    ]
    if cells.header and len(chosen) > 1 and (first := names[chosen[0]]).lower() in _ROW_NAMES:
        if first:
            message = f"{cells.file.path}: left out the column {first!r}; columns= can include it"
            warnings.warn(message, stacklevel=2)
        del chosen[0]
    return chosen


def read_lines(file: File, certain: bool) -> tuple[list[str], None]:
    """Return the lines that are not blank, stripped. Rows of numbers need to be `certain`."""
    lines = [line for line in map(str.strip, file.text().split("\n")) if line]
    if not lines:
        raise file.error(None, "holds no lines")
    if not certain and all(map(_is_row_of_numbers, lines[-_PROBED_LINES:][len(lines) > 1 :])):
        raise file.error(
            None,
            "its lines are rows of numbers; pass format='csv' for vectors, format='ucr' for a "
            "class and a series, or format='lines' for strings",
        )
    return lines, None


def _is_row_of_numbers(line: str) -> bool:
    cells = line.replace(",", " ").replace(";", " ").split()
    count = sum(map(_is_written_number, cells[:20]))
    return count > 1 and count >= len(cells[:20]) - 1 and (count > 3 or "." in line or "\t" in line)
