"""The compared columns of one or two tables, as normalised text."""

import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
lazy from scipy.sparse import csr_array, vstack

from ...data.columns import is_missing
from ...data.frames import frame_of, require_columns
from ...data.labels import Labels
from ...data.samples import Floats, Integers, as_objects, is_frame
from ...data.text import normalizer
from ...measures.base import Dissimilarity, as_dissimilarity
from ...measures.catalogue import declarations
from ...measures.kernels import Complement
from ...measures.strings import Osa, UnitEdits

EMPTY = -1
"""The code of a value that is missing, or that has nothing left once it is normalised."""

ROUNDING = 1e-9
"""Distances and scores this close count as equal."""

_KEY_DISCOUNT = 2
"""A key is judged as if it were this much shorter, since different short names are often close."""

_LENGTH_CLASSES = (15, 19)  # of keys that are searched for together; tuned for names
_MISSING_MARKS = frozenset({"NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan"})
_TWO_NUMBERS = re.compile(r"\d\S* .*\d")


def columns_of(table: Any) -> Mapping[Any, Any]:
    """Return a table's columns by name. A plain list of strings is the column None."""
    if isinstance(table, Labels):
        return table.lists()
    if is_frame(table):
        return {series.name: series for series in frame_of(table).iter_columns()}
    if isinstance(table, Mapping):
        return table
    rows = as_objects(table)
    if rows and all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return {name: [row.get(name) for row in rows] for name in names}
    return {None: rows}


def texts_of(columns: Mapping[Any, Any], names: Sequence[Any], what: str) -> list[str]:
    """Return each row's text in some columns, joined by spaces."""
    require_columns(list(names), list(columns), what)
    parts = []
    for name in names:
        column = columns[name]
        values = column.to_list() if hasattr(column, "to_list") else as_objects(column)
        if set(map(type, values)) != {str}:
            values = [_as_text(value, f"{what}, row {i}") for i, value in enumerate(values)]
        parts.append(["" if value.strip() in _MISSING_MARKS else value for value in values])
    if len(set(map(len, parts))) > 1:
        raise ValueError(f"{what} has columns of different lengths")
    return parts[0] if len(parts) == 1 else list(map(" ".join, zip(*parts, strict=True)))


def _as_text(value: Any, place: str) -> str:
    if isinstance(value, bytes | list | tuple | dict | np.ndarray):
        raise ValueError(f"{place} has {value!r:.60}, where text or a number is needed")
    if is_missing(value):
        return ""
    # A column of whole numbers turns into floats when it has gaps.
    whole = isinstance(value, numbers.Real) and value % 1 == 0
    return str(int(value) if whole else value)


def measure_names() -> list[str]:
    """Return the names of the measures that can be scaled by length."""
    return ["exact"] + [
        name
        for name, declared in declarations().items()
        if declared.kind == "strings"
        and (declared.normalised or "normalize" in declared.cls._defaults())
    ]


def _scaled(measure: Any) -> Dissimilarity | None:
    """Return the form of a measure whose distances run from 0 to 1; None stands for equality."""
    if measure is None:
        measure = Osa()
    elif isinstance(measure, str):
        if measure == "exact":
            return None
        if measure not in measure_names():
            raise _unsuitable(measure)
        measure = declarations()[measure].cls._usual()
    measure = as_dissimilarity(measure)
    declared = next((d for d in declarations().values() if type(measure) is d.cls), None)
    if declared and declared.kind not in (None, "objects") and declared.name not in measure_names():
        raise _unsuitable(measure)
    if measure.get_params().get("normalize") is False:
        measure = measure._replace(normalize=True)
    return Complement(measure) if declared and declared.kernel else measure


def _unsuitable(measure: Any) -> ValueError:
    return ValueError(f"{measure!r} is no measure for linking; use one of {measure_names()}")


def _discounted(limit: float, lengths: Any) -> Any:
    return limit * np.maximum(1 - _KEY_DISCOUNT / lengths, 0)


def _numbered(values: Iterable[str], numbers: dict[str, int]) -> Integers:
    """Return each value's number; new ones are added. The empty string is there, as `EMPTY`."""
    number = numbers.setdefault
    return np.array([number(value, len(numbers) - 1) for value in values], np.int64)


class Field:
    """One compared column, over the rows of all the tables.

    A value is spelled in two ways, as it is written and with its words sorted, and the distance
    between two values is the least between their spellings. Sorting alone would not do, since an
    error in a first letter can change the order.

    Attributes
    ----------
    codes : ndarray
        Each row's value, as a number or `EMPTY`.
    distinct : int
        The number of different values.
    """

    def __init__(self, texts: list[str], measure: Any, n_jobs: int | None) -> None:
        self._measure, self._n_jobs = _scaled(measure), n_jobs
        given, spellings = {"": EMPTY}, {"": EMPTY}
        rows = _numbered(texts, given)
        self.codes = _numbered(map(normalizer(), given), spellings)[rows + 1]
        values = list(spellings)[1:]
        self.distinct = len(values)
        # The order of numbers, as in a date, is part of the value.
        fixed = _TWO_NUMBERS.search if self._measure else bool
        in_order = (value if fixed(value) else " ".join(sorted(value.split())) for value in values)
        self._sorted = _numbered(in_order, spellings)
        self._spellings = list(spellings)[1:]
        self._lengths = np.fromiter(map(len, self._spellings), np.int64)
        if self._measure and values:
            self._measure = self._measure._in_effect(self._measure._samples(values))

    def distances(self, a: Integers, b: Integers) -> Floats:
        """Return the distances, of at most 1, between pairs of values that are not empty."""
        result = (a != b).astype(float)
        if self._measure is None:
            return result
        sorted_a, sorted_b = self._sorted[a], self._sorted[b]
        result[sorted_a == sorted_b] = 0
        pairs = np.flatnonzero(result)
        two_a, two_b = pairs[(sorted_a != a)[pairs]], pairs[(sorted_b != b)[pairs]]
        two_each = two_a[(sorted_b != b)[two_a]]
        left = np.concatenate([a[pairs], sorted_a[two_a], a[two_b], sorted_a[two_each]])
        right = np.concatenate([b[pairs], b[two_a], sorted_b[two_b], sorted_b[two_each]])
        places = np.concatenate([pairs, two_a, two_b, two_each])
        np.minimum.at(result, places, self._listed(self._measure, left, right))
        return result

    def _listed(self, measure: Dissimilarity, left: Integers, right: Integers) -> Floats:
        if not len(left):
            return np.empty(0)
        count = len(self._spellings)
        pairs, which = np.unique(left * count + right, return_inverse=True)
        used, positions = np.unique(np.divmod(pairs, count), return_inverse=True)
        index = measure._reference("diss", self._spelled(used), self._n_jobs)
        with index.running() as job:
            prepared = index.bind(job)[2]
            return prepared.take(positions[0]).listed(prepared.take(positions[1]), job)[which]

    def _spelled(self, spellings: Integers) -> list[str]:
        return [self._spellings[i] for i in spellings.tolist()]

    def allowed(self, a: Integers, b: Integers, limit: float) -> Floats:
        """Return the greatest distances at which pairs of values agree as keys."""
        return _discounted(limit, np.maximum(self._lengths[a], self._lengths[b]))

    def close(self, a: Integers, b: Integers, limit: float) -> tuple[csr_array, csr_array]:
        """Return two matrices whose product has an entry wherever a[i] and b[j] agree as keys.

        It has some others too, and can be far larger than its factors, so take it in parts.
        """
        left, right = self._spellings_of(a), self._spellings_of(b)
        if self._measure is None or not (left.nnz and right.nnz):
            return left, right.T.tocsr()
        rows, columns = (np.flatnonzero(np.bincount(side.indices)) for side in (left, right))
        index = self._measure._reference("diss", self._spelled(columns), self._n_jobs)
        if isinstance(self._measure, UnitEdits):
            # Short keys are allowed less, and the q-gram index gains much from a smaller radius.
            rows = rows[np.argsort(self._lengths[rows], kind="stable")]
            parts = []
            for some in np.split(rows, np.searchsorted(self._lengths[rows], _LENGTH_CLASSES)):
                longest_match = (
                    self._lengths[some].max(initial=1) * (1 + limit) / max(1 - limit, ROUNDING)
                )
                radius = _discounted(limit, longest_match) + ROUNDING
                parts.append(index.within(self._spelled(some), radius))
            near = vstack(parts, format="csr")
        else:
            near = index.within(None if a is b else self._spelled(rows), limit + ROUNDING)
        near.data[:] = 1
        return left[:, rows] @ near, right[:, columns].T.tocsr()

    def _spellings_of(self, codes: Integers) -> csr_array:
        rows = np.flatnonzero(codes != EMPTY)
        entries = np.tile(rows, 2), np.concatenate([codes[rows], self._sorted[codes[rows]]])
        return csr_array(
            (np.ones(2 * len(rows)), entries), shape=(len(codes), len(self._spellings))
        )
