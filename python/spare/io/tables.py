"""Tables of vectors, records or strings, and lists of strings."""

import dataclasses
import os
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from ..data.columns import Categories, Column, Numbers
from ..data.samples import Floats
from .cells import Cells
from .files import Disk, File
from .numbers import is_number
from .options import Contents, Options, TableForm
from .rows import PROBED_ROWS
from .table_columns import (
    as_records,
    class_position,
    classes_in,
    read_plain,
    typed_columns,
    value_columns,
)

_TOTAL = re.compile(r"\W*(?:grand )?(?:totals?|sum)\b", re.I)


def read_cells(path: str | os.PathLike[str], names: Iterable[str] = (), **options: Any) -> Cells:
    """Return every cell of a table as text. `names` are expected in its header.

    The options are those of `spare.read`.
    """
    given = Options(**options)
    return Cells(File(os.path.expanduser(path), Disk(given.encoding)), given, names=names)


def read_table(cells: Cells, options: Options) -> Contents:
    """Read a sample a row: a matrix of complete numbers, one column of strings, or records."""
    like = options.like or TableForm(None)
    known = like.columns or []
    # One column is the same column under any name.
    by_name = cells.header and (len(known) > 1 or cells.find(map(str.lower, known)))
    if by_name and options.columns is None:
        options = dataclasses.replace(options, columns=known)
    classes = class_position(cells, options)
    read_plain(cells, options, [classes])
    chosen, ids = value_columns(cells, options, [classes])
    names = list(map(cells.name, chosen))
    named = cells.header is not None and all(cells.header[j] for j in chosen)
    if len(known) == len(names):
        spelling = {name.lower(): name for name in known}
        same = set(map(str.lower, names)) == spelling.keys() and len(spelling) == len(known)
        names = [spelling[name.lower()] for name in names] if same else list(known)
    forced = [j for j, name in zip(chosen, names, strict=True) if name in like.text]
    columns = typed_columns(cells, chosen, options, chosen if like.kind == "strings" else forced)
    numbers = [column.rows for column in columns.values() if isinstance(column, Numbers)]
    text = [
        name
        for name, column in zip(names, columns.values(), strict=True)
        if isinstance(column, Categories) and str in map(type, column.values)
    ]
    _require_samples(cells, columns, numbers)
    X: Any = np.concatenate(numbers, axis=1) if len(numbers) == len(chosen) else None
    if like.kind != "records" and len(chosen) == 1 and (text or like.kind == "strings"):
        X, kind = list(map(str.strip, cells.column(chosen[0]))), "strings"
    elif like.kind == "records" or X is None or np.isnan(X).any():
        X, kind = as_records(cells, columns, options, names), "records"
        if options.like and like.kind == "vectors":
            _require_numbers(cells, columns)
        for j, column in columns.items():
            if isinstance(column, Numbers):  # for a model that has seen text in this column
                column.cells = cells.column(j)
    else:
        kind = "vectors"
    y = None if classes is None else classes_in(cells, cells.column(classes), options.decimal)
    form = TableForm(names if named else None, text, kind)
    return Contents(X, y, form.columns, form, _ids(cells, ids[0]) if ids else None)


def _require_samples(cells: Cells, columns: dict[int, Column], numbers: list[Floats]) -> None:
    """Refuse a table without values, and one that ends in a row of totals."""
    if not any(column.present.any() for column in columns.values()):
        raise cells.file.error(None, "every value is missing")
    last = cells.text.lines[cells.lines[-1] - 1]
    if _TOTAL.match(last) and any(np.isclose(np.nansum(c[:-1]), c[-1, 0]) for c in numbers):
        raise cells.file.error(cells.lines[-1], "this row holds totals, not a sample; remove it")


def _require_numbers(cells: Cells, columns: dict[int, Column]) -> None:
    for j, column in columns.items():
        if not (present := column.numbers.present).all():
            i = int(np.argmin(present))
            cause = f"{cells.column(j)[i].strip()[:40]!r} is no number, but the first table or the"
            raise cells.error(i, j, f"{cause} model has one in every cell")


def _ids(cells: Cells, j: int) -> list[str]:
    if j not in cells.plain:
        return list(map(str.strip, cells.column(j)))
    lines = cells.text.lines[cells.lines[0] - 1 :]  # a plain file has no quotes
    return [line.split(cells.text.separator, j + 1)[j].strip() for line in lines]


def read_lines(file: File, certain: bool) -> Contents:
    """Return the lines that are not blank, stripped. Rows of numbers need to be `certain`."""
    lines = [line for line in map(str.strip, file.text().split("\n")) if line]
    if not lines:
        raise file.error(None, "holds no lines")
    if not certain and all(map(_is_row_of_numbers, lines[-PROBED_ROWS:][len(lines) > 1 :])):
        raise file.error(
            None,
            "its lines are rows of numbers; pass format='csv' for vectors, format='ucr' for a "
            "class and a series, format='edges' for a graph, or format='lines' for strings",
        )
    return Contents(lines)


def _is_row_of_numbers(line: str) -> bool:
    cells = line.replace(",", " ").replace(";", " ").split()
    count = sum(map(is_number, cells[:20]))
    return count > 1 and count >= len(cells[:20]) - 1 and (count > 3 or "." in line or "\t" in line)
