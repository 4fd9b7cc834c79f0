"""One attribute's values over the rows of a table, or the vertices or edges of a set of graphs."""

import contextlib
import datetime
import functools
import math
import numbers
import sys
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._saved import Fields
from .samples import Floats, Integers, first_not_finite, hashable, is_masked

MISSING_WORDS = frozenset(["na", "n/a", "#n/a", "?", "nan", "null", "none"])
"""Among numbers these stand for a missing one, in any letter case."""
EXACT_BELOW = 2**53
"""From here on a float cannot tell a whole number from its neighbours."""
FREE_CELLS = 50_000_000
MOST_SPARSENESS = 200
"""Beyond `FREE_CELLS`, the most cells that columns may take for each value that is there."""

_PLAIN_NUMBERS = {float, int, np.float64, np.float32, np.int64, np.int32}

type Where = Callable[[int], str]
"""Names the place of a label for a message, such as a file and a line."""


@dataclass(eq=False)
class Numbers:
    """Numbers or vectors, a row each. A label that lacks the attribute has a row of NaN."""

    rows: Floats
    scalar: bool
    cells: Sequence[str | None] | None = None
    """The text that the numbers were read from, if they come straight from a table file."""

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, positions: Integers) -> Numbers:
        """Return the column of some labels."""
        return Numbers(self.rows[positions], self.scalar)

    @functools.cached_property
    def present(self) -> Any:
        """Whether each label has the attribute."""
        return ~np.isnan(self.rows[:, 0])

    @functools.cached_property
    def categories(self) -> Categories:
        """The same values, as distinct ones and codes."""
        rows = self.rows[self.present]
        if self.scalar:
            distinct, inverse = np.unique(rows[:, 0], return_inverse=True)
        else:
            distinct, inverse = np.unique(rows, axis=0, return_inverse=True)
        codes = np.full(len(self), -1)
        codes[self.present] = inverse.ravel()
        if (distinct == np.trunc(distinct)).all() and (np.abs(distinct) < 2**53).all():
            distinct = distinct.astype(np.int64)
        return Categories(list(hashable(distinct)), codes)

    @property
    def numbers(self) -> Numbers:
        """This column."""
        return self

    def unread(self) -> Any:
        """Tell for each label whether it has a value that is not a number: none has."""
        return np.zeros(len(self), bool)

    def as_spelled(self) -> Categories:
        """Return the values as the file had them, for a reader who expects text."""
        return self.categories if self.cells is None else _stripped(categories_of(self.cells))

    def tolist(self) -> list[Any]:
        """Return a float or an array per label, and None where there is no value."""
        values = self.rows[:, 0].tolist() if self.scalar else list(self.rows.copy())
        return [value if has else None for value, has in zip(values, self.present, strict=True)]


@dataclass(eq=False)
class Categories:
    """Values of any type: the distinct ones, and a code per label, -1 if it has no value."""

    values: list[Any]
    codes: Integers

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, positions: Integers) -> Categories:
        """Return the column of some labels."""
        return Categories(self.values, self.codes[positions])

    @property
    def present(self) -> Any:
        """Whether each label has the attribute."""
        return self.codes >= 0

    @functools.cached_property
    def categories(self) -> Categories:
        """The same column without the values that no label has."""
        used = np.flatnonzero(np.bincount(self.codes + 1, minlength=1)[1:])
        renumbered = np.full(len(self.values) + 1, -1)
        renumbered[used] = np.arange(len(used))
        return Categories([self.values[i] for i in used.tolist()], renumbered[self.codes])

    @functools.cached_property
    def numbers(self) -> Numbers:
        """The values that read as numbers, or as dates in seconds; the others are NaN."""
        parsed = [seconds_in(v) if (n := _number_in(v)) is None else n for v in self.values]
        return _numbers_of(parsed, self.codes)

    def unread(self) -> Any:
        """Tell for each label whether it has a value that is neither a number nor a gap."""
        gaps = np.array([*map(_is_missing_word, self.values), True])
        return ~(self.numbers.present | gaps[self.codes])

    def as_spelled(self) -> Categories:
        """Return this column."""
        return self

    def tolist(self) -> list[Any]:
        """Return the value of each label, and None where there is none."""
        values = [*self.values, None]
        return [values[code] for code in self.codes.tolist()]


type Column = Numbers | Categories


def column_state(column: Column) -> Fields:
    """Return a column as it is saved."""
    if isinstance(column, Numbers):
        return {"numbers": column.rows, "scalar": column.scalar}
    return {"values": column.values, "codes": column.codes}


def column_from_state(state: Fields) -> Column:
    """Return the column that `column_state` describes."""
    if state.keys() == {"numbers", "scalar"}:
        return Numbers(state["numbers"], state["scalar"])
    return Categories(**state)


def is_missing(value: Any) -> bool:
    """Tell whether a value is None, NaN, or one of pandas' or NumPy's marks for no value."""
    if isinstance(value, float | np.floating | np.datetime64 | datetime.datetime):
        return bool(value != value)
    return value is None or value is getattr(sys.modules.get("pandas"), "NA", None)


def _is_missing_word(value: Any) -> bool:
    return isinstance(value, str) and value.strip().casefold() in MISSING_WORDS


def seconds_in(value: Any) -> float | None:
    """Read a date, or text such as 2024-12-31 23:59, as seconds since 1970; else None."""
    if not isinstance(value, datetime.date) and not (isinstance(value, str) and value[4:5] == "-"):
        return None
    try:
        time = datetime.datetime.fromisoformat(str(value))
    except ValueError:
        return None
    return (time if time.tzinfo else time.replace(tzinfo=datetime.UTC)).timestamp()


def categories_of(values: Sequence[Any]) -> Categories:
    """Code values by equality; an unhashable one equals only itself."""
    try:
        code_of = dict.fromkeys(values, -1)
    except TypeError:
        values = [hashable(value) for value in values]
        if not all(isinstance(value, Hashable) for value in values):
            codes = [-1 if is_missing(value) else i for i, value in enumerate(values)]
            return Categories(list(values), np.array(codes, dtype=np.int64))
        return categories_of(values)
    distinct = [value for value in code_of if type(value) is str or not is_missing(value)]
    code_of.update(zip(distinct, range(len(distinct)), strict=True))
    return Categories(
        list(map(hashable, distinct)), np.fromiter(map(code_of.get, values), np.int64, len(values))
    )


def _number_in(value: Any) -> Any:
    """Read a number, or a tuple from a list of them or from text like "[1, 2]"; else None."""
    try:
        if isinstance(value, str):
            if "_" in value:  # float reads 1_0 as 10
                return None
            if value[:1] + value[-1:] not in ("[]", "()"):
                return float(value)
            value = tuple(value[1:-1].replace(",", " ").split())
        if not isinstance(value, tuple):
            return float(value)
        if any(isinstance(item, str) and "_" in item for item in value):
            return None
        return tuple(map(float, value)) or None
    except ValueError, TypeError, OverflowError:
        return None


def _width(parsed: Any) -> int:
    return len(parsed) if isinstance(parsed, tuple) else 1


def _numbers_of(parsed: list[Any], codes: Integers) -> Numbers:
    """Keep the finite values that are as wide as the first vector."""
    width = next((len(value) for value in parsed if isinstance(value, tuple)), 1)
    kept = [i for i, value in enumerate(parsed) if value is not None and _width(value) == width]
    rows = np.full((len(parsed) + 1, width), np.nan)
    if kept:
        rows[kept] = [v if isinstance(v := parsed[i], tuple) else (v,) for i in kept]
    rows[~np.isfinite(rows).all(axis=1)] = np.nan
    return Numbers(rows[codes], width == 1)


def _is_number(value: Any) -> bool:
    if isinstance(value, tuple):
        return len(value) > 0 and all(isinstance(item, numbers.Real) for item in value)
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _as_array(values: Any, parse: bool) -> Any:
    """Convert at NumPy's speed if all values are numbers, or all are equally long vectors."""
    array = None
    with contextlib.suppress(ValueError, TypeError, OverflowError):
        if parse and "_" not in "".join(values):
            array = np.fromiter(map(float, values), np.float64, len(values))
    with contextlib.suppress(ValueError, TypeError, OverflowError):
        kinds = set(map(type, values)) if array is None else set()
        if kinds and (kinds <= _PLAIN_NUMBERS or kinds <= {list, tuple, np.ndarray}):
            array = np.array(values) if _is_number(hashable(values[0])) else None
    rounded = array is not None and array.dtype.kind == "f" and (abs(array) >= EXACT_BELOW).any()
    return None if rounded else array


def column_of(name: str, values: Any, where: Where, parse: bool = False) -> Column:
    """Build a column from a copy of its values; see `is_missing` for the gaps.

    With `parse`, the values are text from a file, which is read as numbers if all of it can be.
    """
    if not isinstance(values, np.ndarray) or is_masked(values) or values.dtype.kind not in "iuf":
        if getattr(getattr(values, "dtype", None), "kind", "") == "M":
            values = np.asarray(values, "datetime64[us]")  # finer units would list as integers
        values = values.tolist() if hasattr(values, "tolist") else list(values)
    array = values if isinstance(values, np.ndarray) else _as_array(values, parse)
    column: Column | None = None
    if array is not None and array.dtype.kind in "iuf" and array.ndim in (1, 2):
        exact = array.dtype.kind == "f" or not array.size or _all_exact(array)
        if exact and array.shape[1:] != (0,):
            rows = np.array(array[:, None] if array.ndim == 1 else array, np.float64, order="C")
            _require_finite(name, rows, where)
            column = Numbers(rows, array.ndim == 1)
    if column is None:
        coded = categories_of(list(values))
        column = _by_distinct_values(name, _stripped(coded) if parse else coded, where, parse)
    if parse and isinstance(column, Numbers):
        column.cells = values
    return column


def _all_exact(whole: Any) -> bool:
    return int(whole.min()) > -EXACT_BELOW and int(whole.max()) < EXACT_BELOW


def _stripped(column: Categories) -> Categories:
    values = [(v.strip() or None) if isinstance(v, str) else v for v in column.values]
    return _recoded(values, column.codes)


def _recoded(values: list[Any], codes: Integers) -> Categories:
    """Return the column that these codes pick from values that may repeat or be None."""
    distinct = categories_of(values)
    return Categories(distinct.values, np.append(distinct.codes, -1)[codes])


def _exactly(given: Any, parsed: Any) -> Any:
    """Return a parsed number or vector, with an int wherever the float has lost digits."""
    if isinstance(given, tuple):
        return tuple(map(_exactly, given, parsed, strict=True))
    whole = isinstance(given, int) or (isinstance(given, str) and given.lstrip("+-").isdecimal())
    return int(given) if whole and EXACT_BELOW <= abs(parsed) < math.inf else parsed


def _has_int(value: Any) -> bool:
    return int in map(type, value) if isinstance(value, tuple) else type(value) is int


def _by_distinct_values(name: str, column: Categories, where: Where, parse: bool) -> Column:
    """Return numbers if every value is one or stands for a missing one, and else the values."""

    def first_with(code: int) -> str:
        return where(int(np.argmax(column.codes == code)))

    parsed: list[Any] = []
    for value in column.values:
        gap = _is_missing_word(value)
        parsed.append(_number_in(value) if not gap and (parse or _is_number(value)) else None)
        if parsed[-1] is None and not gap:
            return column
    widths = {_width(value) for value in parsed if value is not None}
    if not widths:
        return column
    for code, value in enumerate(parsed):
        if isinstance(value, tuple) and all(map(math.isnan, value)):
            parsed[code] = None
        elif isinstance(value, tuple) or not math.isfinite(value or 0):
            _require_finite(name, np.array([value], ndmin=2), lambda _, c=code: first_with(c))  # type: ignore[misc]
    exact = [v and _exactly(given, v) for given, v in zip(column.values, parsed, strict=True)]
    if len(widths) > 1 or any(map(_has_int, exact)):
        return _recoded(exact, column.codes)
    require_dense_enough(len(column) * max(widths), int(column.present.sum()) * max(widths), where)
    rows = _numbers_of(parsed, column.codes).rows
    return Numbers(rows, not any(isinstance(value, tuple) for value in parsed))


def require_dense_enough(cells: int, values: int, where: Where) -> None:
    """Refuse columns that would take far more memory than the values in them."""
    if cells > max(FREE_CELLS, MOST_SPARSENESS * values):
        raise ValueError(
            f"{where(0)}: the attributes would take {cells:,} cells for {values:,} values; "
            f"the limit is {MOST_SPARSENESS} cells a value"
        )


def _require_finite(name: str, rows: Floats, where: Where) -> None:
    """A row that is all NaN is a missing value, and passes."""
    if first_not_finite(rows):
        gaps = np.isnan(rows).all(axis=1, keepdims=True)
        if bad := first_not_finite(np.where(gaps, 0.0, rows)):
            raise ValueError(f"{where(bad[0])}: attribute {name!r} has {bad[2]}")


def join_columns(columns: Sequence[Column | int]) -> Column:
    """Join columns end to end; an integer stands for that many labels without a value."""
    if len(_kinds(columns)) > 1:  # a column without values has no say in the kind
        columns = [c if isinstance(c, int) or c.present.any() else len(c) for c in columns]
    kinds = _kinds(columns)
    if len(kinds) == 1 and (width := kinds.pop()):
        rows = [
            np.full((column, width), np.nan) if isinstance(column, int) else column.numbers.rows
            for column in columns
        ]
        return Numbers(
            np.concatenate(rows), next(c for c in columns if isinstance(c, Numbers)).scalar
        )
    values: list[Any] = []
    codes, starts = [], []
    for column in columns:
        if isinstance(column, int):
            column = Categories([], np.full(column, -1))
        elif isinstance(column, Numbers) or len(column.values) > 8 * len(column.codes):
            column = column.categories
        starts.append(len(values))
        values += column.values
        codes.append(column.codes)
    joined = np.concatenate(codes)
    return _recoded(
        values, np.where(joined < 0, -1, joined + np.repeat(starts, list(map(len, codes))))
    )


def _kinds(columns: Sequence[Column | int]) -> set[int]:
    """Return the widths of the numeric columns, and 0 if any has categories."""
    return {
        c.rows.shape[1] if isinstance(c, Numbers) else 0 for c in columns if not isinstance(c, int)
    }


def text_of(value: Any) -> Any:
    """Return numbers and booleans as a file spells them, so that both kinds of source agree."""
    if isinstance(value, str):
        return value.lower() if value in ("True", "False", "TRUE", "FALSE") else value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, tuple):
        return tuple(map(text_of, value))
    return str(value) if isinstance(value, numbers.Real) else value
