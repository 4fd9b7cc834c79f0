"""Where the data of a table starts, and whether a row of names stands above it."""

import itertools
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..data.frames import is_smiles_name
from .numbers import is_missing, is_number, number_in
from .rows import PROBED_ROWS, Delimited, Row

CLASS_NAMES = ("class", "label", "target")
"""The headers that mark the column of classes."""
TEXT_NAMES = ("name", "text", "title")
"""The headers of columns that are text even if most of their values look like numbers."""
TRUTH = {"true": True, "false": False}

_USUAL_NAMES = (*CLASS_NAMES, *TEXT_NAMES, "id", "source", "src", "from")


@dataclass
class Layout:
    """A table's header, and the first rows below it."""

    header: list[str] | None
    rows: list[Row]


def _is_value(cell: str) -> bool:
    return is_number(cell) or cell.strip().lower() in TRUTH


def _is_word(cell: str) -> bool:
    return not is_missing(cell) and not _is_value(cell)


def _heads(row: Row, below: Sequence[Row]) -> bool:
    """Tell whether a row has no number, and has text where a row below it has one."""
    if any(map(is_number, row.cells)):
        return False
    words = [j for j, cell in enumerate(row.cells) if _is_word(cell)]
    return any(j < len(other.cells) and _is_value(other.cells[j]) for other in below for j in words)


def _recurs(row: Row, columns: Iterable[int], below: Sequence[Row]) -> bool:
    return any(row.cells[j : j + 1] == other.cells[j : j + 1] for j in columns for other in below)


def _has_name(row: Row, below: Sequence[Row], known: set[str]) -> bool:
    named = [
        j
        for j, cell in enumerate(row.cells)
        if (name := cell.strip().lower()) in known or is_smiles_name(name)
    ]
    # Beside numbers, a word like "target" that comes again below is a class and no name.
    return bool(named) and not (any(map(is_number, row.cells)) and _recurs(row, named, below))


def counts_rows(column: Sequence[str]) -> bool:
    """Tell whether a column is 0, 1, 2, ... or 1, 2, 3, ..."""
    start = 1 if column and column[0].strip() == "1" else 0
    return bool(column) and all(cell.strip() == str(i) for i, cell in enumerate(column, start))


def _counts_columns(row: Row) -> bool:
    """Tell whether this is what pandas writes for columns without names."""
    names = row.cells[row.cells[0] == "" : row.filled]
    return len(names) > 2 and names == list(map(str, range(len(names))))


def _numbers(row: Row) -> list[float]:
    return [number_in(c) or number_in(c, ",") or 0 for c in row.cells if is_number(c)]


def _is_scale(row: Row) -> bool:
    """Tell whether a row's numbers rise in equal steps, as years and positions do."""
    values = _numbers(row)
    steps = {round(b - a, 9) for a, b in itertools.pairwise(values)}
    if len(values) == 2:
        return steps == {1} and values[0] % 1 == 0
    return len(steps) == 1 and steps.pop() > 0


def _may_be_names(row: Row, below: Sequence[Row]) -> bool:
    """Tell whether a row with numbers in it differs from those below as a header would."""
    words = [j for j, cell in enumerate(row.cells) if _is_word(cell)]
    if not below or _recurs(row, words, below):
        return False
    if _is_scale(row) and not any(map(_is_scale, below)):
        return True
    values = _numbers(row)
    if words and row.cells[0].strip() == "0" and values == list(range(len(values))):
        return not counts_rows([other.cells[0] for other in (row, *below)])
    # A word that stands only here, above classes that all repeat, and beside rising numbers.
    rising = len(values) > 1 and all(a < b for a, b in itertools.pairwise(values))
    columns = (Counter("".join(other.cells[j : j + 1]) for other in below) for j in words)
    return rising and any(min(counts.values()) > 1 for counts in columns)


def find_layout(text: Delimited, header: bool | None, names: Iterable[str], series: bool) -> Layout:
    """Find the header. `names` are expected in it; with `series`, rows may differ in length."""
    unmarked = 0
    rows: list[Row] = []
    for row in text.rows():
        rows.append(row)
        unmarked += not row.marked
        if unmarked > PROBED_ROWS:
            break
    plain = [row for row in rows if not row.marked] or rows
    if not plain:
        raise text.file.error(None, "holds no rows")
    width = Counter(row.filled for row in reversed(plain)).most_common(1)[0][0]
    first = next(i for i, row in enumerate(plain) if row.filled >= width)
    if header is not False:
        known = {*_USUAL_NAMES, *(name.strip().lower() for name in names)}
        if found := _header_among(rows, plain, first, header, known):
            names_row, cells = found
            below = [row for row in rows if row.line > names_row.line]
            if not below:
                raise text.file.error(None, "holds a header and no rows")
            return Layout([cell.strip() for cell in cells], below)
        row, below = plain[first], plain[first + 1 :]
        if any(map(is_number, row.cells)):
            doubt = _counts_columns(row) or (not series and _may_be_names(row, below))
        else:
            doubt = any(map(_is_word, row.cells))
        if doubt:
            cause = "this row may be names or data; pass header=True or header=False"
            raise text.file.error(row.line, cause)
    if first and all(_is_title(row, plain[first:], series) for row in plain[:first]):
        if _is_word(plain[first].cells[0]) and not series:
            place = text.file.place(plain[0].line)
            warnings.warn(f"{place}: skipped as a title, not read as a sample", stacklevel=2)
        return Layout(None, [row for row in rows if row.line >= plain[first].line])
    return Layout(None, rows)


def _header_among(
    rows: list[Row], plain: list[Row], first: int, header: bool | None, known: set[str]
) -> tuple[Row, list[str]] | None:
    """Return the row of names and its cells; `plain[first]` is the first row that is not short."""
    row, below = plain[first], plain[first + 1 :]
    if _has_name(row, below, known):
        return row, row.cells[: row.filled]
    if _heads(row, below):
        # A title with a separator in it may be as wide as the header below it.
        if below and _has_name(below[0], below[1:], known) and _heads(below[0], below[1:]):
            row = below[0]
        return row, row.cells[: row.filled]
    data = plain[first:]
    above = [other for other in rows if other.line < row.line]
    if above and (last := above[-1]).marked and last.filled >= row.filled:
        # As numpy.savetxt writes it. A lone # is the name of the row numbers.
        bare = last._replace(cells=[last.cells[0].strip().lstrip("#"), *last.cells[1:]])
        if _has_name(bare, data, known) or (row.filled > 1 and _heads(bare, data)):
            return last, bare.cells[: last.filled]
    elif above and not last.marked:
        # R gives the row names no header.
        shifted = last._replace(cells=["", *last.cells[: last.filled]])
        keys = [other.cells[0] for other in data]
        fits = shifted.filled == row.filled and len(set(keys)) == len(keys)
        named = last.filled > 1 and _has_name(last, data, known)
        sure = counts_rows(keys) and last.filled > 1 and (named or _heads(shifted, data))
        if fits and (header or sure):
            return last, shifted.cells
        if named:
            return last, last.cells[: last.filled]
    indexed = not row.cells[0].strip() and counts_rows([other.cells[0] for other in below])
    return (row, row.cells[: row.filled]) if header or indexed else None


def _is_title(row: Row, data: list[Row], series: bool) -> bool:
    if any(map(_is_value, row.cells)) or not any(map(_is_word, row.cells)):
        return False
    if series:
        return not _recurs(row, [0], data)
    # A row that is one short could be a header that does not fit; that stays an error.
    return row.filled < data[0].filled - 1 and any(map(is_number, data[0].cells))
