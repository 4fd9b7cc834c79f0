"""Numbers as files spell them. Python and NumPy parse them; this removes a locale's marks first."""

import contextlib
import math
import re
from collections.abc import Callable, Sequence

import numpy as np

from ..data.columns import MISSING_WORDS
from ..data.samples import Floats

_MISSING = MISSING_WORDS | {""}

type Fault = Callable[[int, str], ValueError]
"""Makes the error for a cell, from its position and the cause."""

_SPACES = str.maketrans("\u2212\u00a0\u202f\u2009\u2019", "-   '")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9][0-9]{0,2}([,' ])[0-9]{3}(?:\1[0-9]{3})*(?:\.[0-9]*)?"),
    ",": re.compile(r"[-+]?[1-9][0-9]{0,2}([.' ])[0-9]{3}(?:\1[0-9]{3})*(?:,[0-9]*)?"),
}


def is_comment(line: str, marks: str = "#%") -> bool:
    """Tell whether a stripped line is empty or a comment; a spreadsheet's #DIV/0! is neither."""
    return line[:1] in marks and not _SPREADSHEET_ERROR.match(line)


def is_missing(cell: str) -> bool:
    """Tell whether a cell among numbers stands for a missing one."""
    return cell.strip().lower() in _MISSING


def number_in(cell: str, decimal: str = ".") -> float | None:
    """Read one cell: NaN if it marks a missing value, and None if it is no number."""
    if is_missing(cell):
        return math.nan
    text = cell.strip().translate(_SPACES)
    if grouped := _GROUPED[decimal].fullmatch(text):
        text = text.replace(grouped[1], "")
    if "_" in text or (decimal == "," and "." in text):  # float reads 1_0 as 10
        return None
    try:
        return float(text.replace(decimal, "."))
    except ValueError:
        return None


def is_number(cell: str) -> bool:
    """Tell whether a cell is written in digits as a number, with either decimal mark."""
    return any(map(str.isdigit, cell)) and any(number_in(cell, m) is not None for m in ".,")


def numbers_in(cells: Sequence[str], fault: Fault, decimal: str = ".") -> Floats:
    """Read cells as numbers, with NaN for missing ones; text and infinity are errors."""
    values = None
    if decimal == "." and "_" not in "".join(cells):
        with contextlib.suppress(ValueError):
            values = np.fromiter(map(float, cells), np.float64, len(cells))
    if values is None:
        known = {cell: number_in(cell, decimal) for cell in dict.fromkeys(cells)}
        for cell, value in known.items():
            if value is None:
                raise fault(cells.index(cell), f"{cell.strip()[:40]!r} is not a number")
        values = np.fromiter(map(known.get, cells), np.float64, len(cells))
    if np.isinf(values).any():
        position = int(np.argmax(np.isinf(values)))
        raise fault(position, f"{cells[position].strip()[:40]!r} is infinite")
    return values


def number_text(value: float) -> str:
    """Return the shortest text that reads back as this number."""
    return repr(value).removesuffix(".0")


def plain_rows(lines: Sequence[str], delimiter: str | None, dtype: type = float) -> Floats | None:
    """Read lines of equally many plain numbers at NumPy's speed; None if they are anything else."""
    if not any(map(str.strip, lines)):
        return None
    try:
        rows: Floats = np.loadtxt(lines, dtype, comments=None, delimiter=delimiter, ndmin=2)
    except ValueError, OverflowError:
        return None
    return None if np.isinf(rows).any() else rows
