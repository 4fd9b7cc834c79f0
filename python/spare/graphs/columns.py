"""One attribute's values over all the vertices, or all the edges, of a set of graphs."""

from __future__ import annotations

import contextlib
import functools
import numbers
import warnings
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._samples import Floats, Integers, first_not_finite, hashable

NUMERIC_SHARE = 0.99

Where = Callable[[int], str]
"""Names the place of a label for a message, such as a file and a line."""


@dataclass(eq=False)
class Numbers:
    """Numbers or vectors, a row each. A label that lacks the attribute has a row of NaN."""

    rows: Floats
    scalar: bool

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
        """The values that read as numbers; the others count as missing."""
        parsed = [_number_in(value) for value in self.values]
        width = next((len(value) for value in parsed if isinstance(value, tuple)), 1)
        rows = np.full((len(parsed) + 1, width), np.nan)
        for row, value in zip(rows, parsed, strict=False):
            if value is not None and np.size(value) == width and np.isfinite(value).all():
                row[:] = value
        return Numbers(rows[self.codes], width == 1)

    def tolist(self) -> list[Any]:
        """Return the value of each label, and None where there is none."""
        values = [*self.values, None]
        return [values[code] for code in self.codes.tolist()]


Column = Numbers | Categories


def categories_of(values: Sequence[Any]) -> Categories:
    """Code values by equality; an unhashable one equals only itself."""
    try:
        distinct = [value for value in dict.fromkeys(values) if value is not None]
    except TypeError:
        values = [hashable(value) for value in values]
        if not all(isinstance(value, Hashable) for value in values):
            codes = [-1 if value is None else i for i, value in enumerate(values)]
            return Categories(list(values), np.array(codes, dtype=np.int64))
        return categories_of(values)
    code_of = {value: code for code, value in enumerate(distinct)} | {None: -1}
    return Categories(
        list(map(hashable, distinct)), np.fromiter(map(code_of.get, values), np.int64, len(values))
    )


def _number_in(value: Any) -> Any:
    """Read a number, or a tuple from a list of them or from text like "[1, 2]"; else None."""
    with contextlib.suppress(ValueError, TypeError):
        if isinstance(value, str) and value[:1] + value[-1:] in ("[]", "()"):
            value = tuple(value[1:-1].replace(",", " ").split())
        if "_" not in str(value):
            return tuple(map(float, value)) or None if isinstance(value, tuple) else float(value)
    return None


def _is_number(value: Any) -> bool:
    if isinstance(value, tuple):
        return len(value) > 0 and all(isinstance(item, numbers.Real) for item in value)
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def column_of(name: str, values: Any, where: Where, parse: bool = False) -> Column:
    """Build a column by its values, None standing for a missing one.

    With `parse`, the values are text from a file, which is read as numbers where it can be.
    """
    if isinstance(values, np.ndarray) and values.dtype.kind in "iuf" and values.ndim in (1, 2):
        exact = values.dtype.kind == "f" or not values.size or np.abs(values).max() < 2**53
        if exact and values.shape[1:] != (0,):
            rows = np.array(values[:, None] if values.ndim == 1 else values, np.float64, order="C")
            _require_finite(name, rows, where)
            return Numbers(rows, values.ndim == 1)
    with contextlib.suppress(ValueError, TypeError):
        if not parse and set(map(type, values)) == {float}:
            values = np.array(values)
        elif parse and "_" not in "".join(values):
            values = np.fromiter(map(float, values), np.float64, len(values))
    if isinstance(values, np.ndarray) and values.dtype == np.float64 and values.ndim == 1:
        return column_of(name, values, where)
    if parse:
        values = [(value.strip() or None) if isinstance(value, str) else value for value in values]
    return _by_distinct_values(name, categories_of(list(values)), where, parse)


def _by_distinct_values(name: str, column: Categories, where: Where, parse: bool) -> Column:
    def first_with(code: int) -> str:
        return where(int(np.argmax(column.codes == code)))

    parsed = [_number_in(v) if parse or _is_number(v) else None for v in column.values]
    counts = np.bincount(column.codes + 1, minlength=len(parsed) + 1)[1:]
    odd = [code for code, value in enumerate(parsed) if value is None]
    mostly_numbers = counts[odd].sum() <= (1 - NUMERIC_SHARE + 1e-12) * counts.sum()
    if mostly_numbers or not parse:
        extremes = [0.0 if value is None else np.max(np.abs(value)) for value in parsed]
        _require_finite(name, np.array(extremes, np.float64)[:, None], first_with)
    widths = {np.size(value) for value in parsed if value is not None}
    huge = any(isinstance(value, int) and abs(value) >= 2**53 for value in column.values)
    if not mostly_numbers or not widths or huge:
        return column
    if len(widths) > 1:
        return Categories([v if v is not None else () for v in parsed], column.codes)
    if odd:
        examples = ", ".join(f"{column.values[c]!r} ({first_with(c)})" for c in odd[:5])
        warnings.warn(
            f"Attribute {name!r} is numeric, so {counts[odd].sum()} other values count as "
            f"missing: {examples}",
            stacklevel=2,
        )
    rows = Categories(parsed, column.codes).numbers.rows
    return Numbers(rows, not any(isinstance(value, tuple) for value in parsed))


def _require_finite(name: str, rows: Floats, where: Where) -> None:
    if bad := first_not_finite(rows):
        raise ValueError(f"{where(bad[0])}: attribute {name!r} has {bad[2]}")


def join_columns(columns: Sequence[Column | int]) -> Column:
    """Join columns end to end; an integer stands for that many labels without a value."""
    given = [column for column in columns if not isinstance(column, int)]
    numeric = [column for column in given if isinstance(column, Numbers)]
    if len(numeric) == len(given) and len({column.rows.shape[1] for column in numeric}) == 1:
        width = numeric[0].rows.shape[1]
        rows = [
            np.full((column, width), np.nan) if isinstance(column, int) else column.numbers.rows
            for column in columns
        ]
        return Numbers(np.concatenate(rows), numeric[0].scalar)
    values: list[Any] = []
    for column in columns:
        values += [None] * column if isinstance(column, int) else column.categories.tolist()
    return categories_of(values)


def text_of(value: Any) -> Any:
    """Return numbers and booleans as a file spells them, so that both kinds of source agree."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, tuple):
        return tuple(map(text_of, value))
    return str(value) if isinstance(value, numbers.Real) else value
