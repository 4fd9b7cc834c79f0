"""What each column of a table holds: classes, identifiers, numbers, booleans or text."""

import functools
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..data.columns import Column, Numbers, categories_of, column_of
from ..data.labels import Labels
from .cells import Cells
from .files import class_array, composed
from .header import CLASS_NAMES, TEXT_NAMES, TRUTH, counts_rows
from .numbers import is_missing, is_number, number_in, numbers_in
from .options import Options
from .roles import is_identifier_name

FEWEST_COUNTED_ROWS = 20
"""From this length on, 1, 2, 3, ... in the first column is no coincidence."""

_ROW_NAMES = ("", "#", "index", "idx", "rownames", "row.names")
_ROW_NUMBERS = re.compile(r"(?:s\.? ?|row ?_?)?(?:no|nr|num|number)\.?|row|obs|case|sample", re.I)
_QUANTITIES = ("x", "t", "time", "step", "day", "week", "month", "year", "age")
_WITH_UNIT = re.compile(r"(?=.*[%$€£¥)]|')'?[-+(]?[$€£¥]?\s?[-+]?[0-9][0-9.,' ]*\s?[%$€£¥)]?")


def class_position(cells: Cells, options: Options, taken: Iterable[int] = ()) -> int | None:
    """Return the column of classes, which is none of those `taken`."""
    if options.class_column is not None:
        return cells.position(options.class_column)
    taken = set(taken)
    taken.update(cells.find(map(str.lower, (options.like and options.like.columns) or ())))
    found = [j for j in cells.find(CLASS_NAMES) if j not in taken]
    if len(found) > 1:
        a, b = map(cells.name, found[:2])
        raise cells.file.error(None, f"{a!r} or {b!r} may hold the classes; pass class_column=")
    return found[0] if found else None


def classes_in(cells: Cells, column: list[str], decimal: str | None = None) -> Any:
    """Return a column of classes or targets: all are there, or else None if none is."""
    classes = list(map(str.strip, column))
    distinct = dict.fromkeys(classes)
    if distinct.keys() <= {"", "?"}:
        return None
    numeric = all(is_missing(name) or is_number(name) for name in distinct)
    for name in distinct:
        if not name or (numeric and is_missing(name) and any(map(is_number, distinct))):
            raise cells.file.error(cells.lines[classes.index(name)], "the class is missing")
    if numeric and any("," in name for name in distinct):  # so that y.astype(float) reads them
        mark = decimal or cells.decimal_mark([zip(cells.lines, classes, strict=True)])
        values = numbers_in(classes, lambda i, why: cells.file.error(cells.lines[i], why), mark)
        return class_array([repr(v).removesuffix(".0") for v in values.tolist()], cells.file.path)
    spellings: dict[str, str] = {}
    for name in distinct:
        plain = name.removesuffix(".0").casefold() if len(name) > 1 else name
        if (first := spellings.setdefault(plain, name)) != name:
            place = cells.file.place(cells.lines[classes.index(name)])
            warnings.warn(f"{place}: {name!r} and {first!r} count as two classes", stacklevel=2)
            break
    return class_array(classes, cells.file.path)


def _counts_rows(cells: Cells, j: int) -> bool:
    if j not in cells.plain:
        return counts_rows(cells.column(j))
    column = cells.plain[j]
    return column[0] in (0, 1) and bool((np.diff(column) == 1).all())


def _identifies(cells: Cells, j: int, others: int) -> bool:
    name = cells.header[j].lower() if cells.header else None
    if cells.header and (is_identifier_name(cells.header[j]) or (j == 0 and name in _ROW_NAMES)):
        return True
    if name is not None and (name in _ROW_NAMES or _ROW_NUMBERS.fullmatch(name)):
        return len(cells.lines) > 2 and _counts_rows(cells, j)
    long = len(cells.lines) >= FEWEST_COUNTED_ROWS
    return j == 0 and long and others > 1 and name not in _QUANTITIES and _counts_rows(cells, j)


def value_columns(
    cells: Cells, options: Options, taken: Iterable[int | None], may_be_none: bool = False
) -> tuple[list[int], list[int]]:
    """Return the columns of values and those of identifiers, none of which is `taken`."""
    roles = {j for j in taken if j is not None}
    free = [j for j in range(cells.width) if j not in roles]
    if options.columns is not None:
        chosen = list(dict.fromkeys(map(cells.position, options.columns)))
        if used := roles.intersection(chosen):
            cause = f"the column {cells.name(used.pop())!r} has another role; take it from columns="
            raise cells.file.error(None, cause)
        ids = [j for j in free if j not in chosen and _identifies(cells, j, len(free) - 1)]
    else:
        named = cells.header or [""] * cells.width
        free = [j for j in free if named[j] or j in cells.plain or "".join(cells.column(j)).strip()]
        ids = [j for j in free if _identifies(cells, j, len(free) - 1)]
        if len(ids) == len(free) and not may_be_none:
            ids = ids[:-1]
        chosen = [j for j in free if j not in ids]
        if shown := [cells.name(j) for j in ids if not cells.header or cells.header[j]]:
            message = f"left out the column {', '.join(map(repr, shown))}, which identifies rows"
            warnings.warn(f"{cells.file.path}: {message}; columns= can include it", stacklevel=2)
    if not chosen and not may_be_none:
        raise cells.file.error(None, "needs at least one column of values, apart from the classes")
    return chosen, ids


def _holds_numbers(column: list[str], named_as_text: bool) -> bool:
    """Tell numbers with a few faults, which are reported, from text with some numbers in it."""
    counts = Counter(cell for cell in column[:: 1 + len(column) // 2000] if not is_missing(cell))
    words = {
        c: n for c, n in counts.items() if not (is_number(c) or _WITH_UNIT.fullmatch(c.strip()))
    }
    words = {cell: count for cell, count in words.items() if number_in(cell) is None}
    total, odd = counts.total(), sum(words.values())
    if not odd:
        return True
    grades = min(words.values()) > 1 and len(counts) <= 10  # such as 0, 1, 2 and 3+
    if grades or named_as_text:
        return False
    return 10 * odd <= total or (2 * odd <= total and len(words) == 1)


def _text_column(column: list[str]) -> Column:
    stripped = list(map(str.strip, column))
    present = {cell.lower() for cell in set(stripped) if not is_missing(cell)}
    if present and present <= TRUTH.keys():
        return categories_of([TRUTH.get(cell.lower()) for cell in stripped])
    return categories_of([cell or None for cell in stripped])


def _fault(cells: Cells, j: int, i: int, cause: str) -> ValueError:
    if cause.endswith("not a number"):
        name = repr(cells.header[j]) if cells.header else j
        cause += f"; if the column is text, pass categorical={name}"
        if i == 0 and not cells.header:
            cause += ", or if this line is a header, header=True"
    return cells.error(i, j, cause)


def _number_column(cells: Cells, j: int, decimal: str) -> Column:
    column = cells.column(j)
    values = numbers_in(column, functools.partial(_fault, cells, j), decimal)
    huge = np.flatnonzero(np.abs(values) >= 2**53)
    spelled = {column[i].strip() for i in huge}
    if len(spelled) > len(set(values[huge])) and all(s.lstrip("-").isdigit() for s in spelled):
        return column_of(cells.name(j), column, lambda i: cells.file.place(cells.lines[i]), True)
    return Numbers(values[:, None], True)


def typed_columns(
    cells: Cells, chosen: Sequence[int], options: Options, text: Iterable[int] = ()
) -> dict[int, Column]:
    """Read some columns, each as numbers, booleans or text; those in `text` are no numbers."""
    text = {*text, *map(cells.position, options.categorical or ())}
    unread = [j for j in chosen if j not in cells.plain and j not in text]
    numeric = [j for j in unread if _holds_numbers(cells.column(j), j in cells.find(TEXT_NAMES))]
    decimal = options.decimal or cells.decimal_mark(
        zip(cells.lines, cells.column(j), strict=True) for j in numeric
    )
    columns: dict[int, Column] = {}
    for j in chosen:
        if j in cells.plain and j not in text:
            columns[j] = Numbers(cells.plain[j][:, None], True)
        elif j in numeric:
            columns[j] = _number_column(cells, j, decimal)
        else:
            columns[j] = _text_column(cells.column(j))
    return columns


def read_plain(cells: Cells, options: Options, text: Iterable[int | None]) -> None:
    """Read the columns of plain numbers at once; those in `text` keep their spelling."""
    if options.decimal != ",":
        cells.read_plain([*text, *map(cells.position, options.categorical or ())])


def as_records(
    cells: Cells, columns: dict[int, Column], options: Options, names: list[str] | None = None
) -> Labels:
    """Give typed columns these names, or else the header's."""
    name_of = dict(zip(columns, names or map(cells.name, columns), strict=True))
    named = {name_of[j]: column for j, column in columns.items()}
    if len(named) < len(columns):
        twice = Counter(name_of.values()).most_common(1)[0][0]
        raise cells.file.error(None, f"two columns are called {twice!r}; rename one")
    declared = set(map(cells.position, options.categorical or ()))
    return Labels(len(cells.lines), named, frozenset(name_of[j] for j in declared & name_of.keys()))


def keys_in(cells: Cells, j: int) -> list[str]:
    """Return a column that names things, none of whose cells may be empty."""
    keys = list(composed(list(map(str.strip, cells.column(j)))))
    if "" in keys:
        raise cells.error(keys.index(""), j, "a value is missing")
    return keys


def class_of_each_group(cells: Cells, y: Any, groups: Any, what: str, advice: str) -> Any:
    """Return the one class of each group of rows; groups are numbered from 0."""
    if y is None:
        return None
    firsts = np.unique(groups, return_index=True)[1]
    if (other := y != y[firsts][groups]).any():
        i = int(np.argmax(other))
        first = firsts[groups[i]]
        cause = f"the class {str(y[i])!r}, but line {cells.lines[first]} gives this {what}"
        raise cells.file.error(cells.lines[i], f"{cause} {str(y[first])!r}; {advice}")
    return y[firsts]
