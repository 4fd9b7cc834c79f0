"""Lists of samples as users give them, checked and brought into one form per kind."""

import abc
import numbers
import operator
import sys
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._saved import Saved

type Floats = NDArray[np.float64]
type Integers = NDArray[np.int64]

FLOAT = np.dtype(np.float64)


class PackedSet(Saved, abc.ABC):
    """Samples packed into flat arrays, which index like a one-dimensional array."""

    kind: str

    @abc.abstractmethod
    def __len__(self) -> int: ...

    @abc.abstractmethod
    def _item(self, position: int) -> Any: ...

    @abc.abstractmethod
    def _take(self, positions: Integers) -> Self: ...

    @classmethod
    @abc.abstractmethod
    def _join(cls, sets: Sequence[Self]) -> Self: ...

    @property
    def shape(self) -> tuple[int]:
        """`(len(self),)`, which makes scikit-learn index the set like an array."""
        return (len(self),)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, numbers.Integral):
            return self._item(range(len(self))[operator.index(key)])
        return self._take(np.arange(len(self))[key])

    def __iter__(self) -> Iterator[Any]:
        return map(self._item, range(len(self)))

    def __add__(self, other: Self) -> Self:
        return self._join([self, other]) if type(other) is type(self) else NotImplemented

    @classmethod
    def _saved_params(cls) -> None:
        return None


def offsets_of(lengths: Any) -> Integers:
    """Return where consecutive parts of these lengths start, and where the last one ends."""
    steps = np.zeros(len(lengths) + 1, np.int64)
    steps[1:] = lengths
    return np.add.accumulate(steps)


def take_parts(offsets: Integers, positions: Integers) -> tuple[Integers, Integers]:
    """Return the offsets of some parts of a flat array, and the positions of their items."""
    starts = offsets[positions]
    lengths = offsets[1:][positions] - starts
    taken = offsets_of(lengths)
    return taken, (starts - taken[:-1]).repeat(lengths) + np.arange(taken[-1])


def part_of(offsets: Integers, item: int) -> tuple[int, int]:
    """Return the part that holds an item of a flat array, and the item's position in it."""
    part = int(np.searchsorted(offsets, item, side="right")) - 1
    return part, int(item - offsets[part])


def take(samples: Any, positions: Integers) -> Any:
    """Return some of the samples, in the same form."""
    if isinstance(samples, list | tuple):
        return [samples[i] for i in positions.tolist()]
    return samples.iloc[positions] if hasattr(samples, "iloc") else samples[positions]


def join(sets: Sequence[Any]) -> Any:
    """Return the samples of several sets of one form, one set after another."""
    alike = len(set(map(type, sets))) == 1
    if alike and isinstance(sets[0], PackedSet):
        return sets[0]._join(sets)
    if alike and hasattr(sets[0], "iloc"):
        return sys.modules["pandas"].concat(sets)
    if alike and hasattr(sets[0], "tocsr"):
        return sys.modules["scipy.sparse"].vstack(sets, format="csr")
    if all(isinstance(part, np.ndarray) for part in sets):
        if len({part.shape[1:] for part in sets}) > 1:
            raise ValueError(f"Dimensions differ: {sorted({part.shape[1:] for part in sets})}")
        return np.concatenate(sets)
    return [sample for part in sets for sample in as_objects(part)]


def spread(samples: Any, most: int) -> Any:
    """Return at most `most` samples, evenly spaced."""
    count = len(samples)
    return samples if count <= most else take(samples, np.arange(most) * count // most)


def is_networkx(sample: Any) -> bool:
    """Tell whether this is a networkx graph, without importing networkx."""
    return "networkx" in sys.modules and isinstance(sample, sys.modules["networkx"].Graph)


def is_masked(values: Any) -> bool:
    """Tell whether this is a masked array, without importing `numpy.ma`."""
    return isinstance(values, getattr(sys.modules.get("numpy.ma"), "MaskedArray", ()))


def is_graph(sample: Any) -> bool:
    """Tell whether this is one of the two graph types."""
    return hasattr(sample, "_origin") or is_networkx(sample)


def as_objects(X: Any) -> list[Any]:
    """Return any collection of samples as a list; a table gives its rows."""
    if type(X) is list:
        return X.copy()
    if isinstance(X, str | bytes | dict) or is_graph(X) or not hasattr(X, "__iter__"):
        raise ValueError(f"Expected a list of samples, not one {type(X).__name__}")
    return list(np.asarray(X) if hasattr(X, "columns") and hasattr(X, "iloc") else X)


def count_of(X: Any) -> int:
    """Return the number of samples in any collection, a sparse matrix included."""
    if hasattr(X, "shape"):
        return X.shape[0]
    return len(np.asarray(X) if hasattr(X, "__array__") else as_objects(X))


def kind_of(X: Any) -> str:
    """Tell whether X holds "graphs", "strings", "sequences" or "vectors"."""
    if isinstance(X, PackedSet):
        return X.kind
    if isinstance(X, Iterator):
        raise ValueError("Expected a list of samples, not an iterator: pass list(X)")
    if not isinstance(X, list | tuple) and getattr(X, "ndim", 2) == 2:
        return "vectors"
    samples = as_objects(X)
    if not samples or isinstance(samples[0], numbers.Number):
        return "vectors"
    if is_graph(samples[0]):
        return "graphs"
    if isinstance(samples[0], str | bytes):
        return "strings"
    if not all(hasattr(sample, "__len__") for sample in samples):
        raise ValueError(f"There is no default measure for {type(samples[0]).__name__} samples")
    element = next((next(iter(sample)) for sample in samples if len(sample)), 0)
    if isinstance(element, str):
        return "strings"
    ragged = len(set(map(len, samples))) > 1
    return "sequences" if ragged or np.ndim(samples[0]) > 1 else "vectors"


def as_floats(values: Any) -> Floats:
    """Convert real numbers of any type; text and complex numbers are refused."""
    if type(values) is np.ndarray and values.dtype is FLOAT:
        return np.asarray(values, order="C")
    if is_masked(values):
        values = np.ma.filled(values.astype(np.float64), np.nan)
    array = np.asarray(values)
    textual = array.dtype == object and any(isinstance(v, str | bytes) for v in array.flat)
    if array.dtype.kind not in "biufO" or textual:
        raise ValueError(f"expected real numbers, not {array.dtype}")
    return np.asarray(array, dtype=np.float64, order="C")


def first_not_finite(values: Floats) -> tuple[int, int, str] | None:
    """Return the row, column and name of a matrix's first NaN or infinity, if it has one."""
    if _core.all_finite(values):
        return None
    row, column = np.argwhere(~np.isfinite(values))[0]
    return int(row), int(column), "NaN" if np.isnan(values[row, column]) else "infinity"


def as_vectors(X: Any) -> Floats:
    """Return finite vectors as the rows of a matrix; plain numbers have one coordinate."""
    if (pack := getattr(X, "as_matrix", None)) and isinstance(X, PackedSet):
        X = pack()
    elif hasattr(X, "toarray"):
        X = X.toarray()
    try:
        matrix = as_floats(X)
    except TypeError, ValueError:
        matrix = _stacked(as_objects(X))
    if matrix.ndim == 1:
        matrix = matrix[:, None]
    if matrix.ndim != 2:
        raise ValueError(f"Expected vectors, one a row, not an array of shape {matrix.shape}")
    if bad := first_not_finite(matrix):
        raise ValueError(f"Sample {bad[0]} has {bad[2]} at position {bad[1]}")
    return matrix


def _stacked(samples: list[Any]) -> Floats:
    rows = []
    for i, sample in enumerate(samples):
        try:
            rows.append(np.atleast_1d(as_floats(sample)))
        except TypeError, ValueError:
            raise ValueError(f"Sample {i} is not a vector of numbers: {sample!r:.60}") from None
        if rows[i].shape != rows[0].shape:
            raise ValueError(f"Sample {i} has length {len(rows[i])}, but sample 0 {len(rows[0])}")
    return np.array(rows)


def hashable(value: Any) -> Any:
    """Return lists and arrays as tuples, and NumPy's scalars as Python's."""
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    return tuple(map(hashable, value)) if isinstance(value, (list, tuple)) else value


def as_values(X: Any) -> list[Any]:
    """Return samples that are only ever tested for equality."""
    listed = type(X) is np.ndarray and X.ndim == 1 and X.dtype.kind in "biuSU"
    values = X.tolist() if listed else as_objects(X)
    if set(map(type, values)) <= {str, bytes, int, bool}:
        return values
    values = list(map(hashable, values))
    for i, value in enumerate(values):
        if not isinstance(value, Hashable):
            raise ValueError(f"Sample {i} cannot be compared by value: {value!r:.60}")
        if any(item != item for item in (value if isinstance(value, tuple) else [value])):
            raise ValueError(f"Sample {i} has NaN")
    return values


def as_strings(X: Any) -> list[Any]:
    """Return a list of `str`, of `bytes`, or of tuples of tokens."""
    samples = as_objects(X)
    if set(map(type, samples)) in ({str}, {bytes}):
        return samples
    for i, sample in enumerate(samples):
        if not isinstance(sample, str | bytes | list | tuple | np.ndarray):
            raise ValueError(f"Sample {i} is not a string or a list of tokens: {sample!r:.60}")
        if isinstance(sample, bytes) != isinstance(samples[0], bytes):
            raise ValueError(f"Samples 0 and {i} mix bytes with text")
    return as_values(samples)


class Vocabulary:
    """Numbers distinct values, so that the core compares integers.

    Made from a parent, it keeps the parent's numbers and leaves the parent as it is.
    """

    FIRST_TOKEN = 0x110000  # past every code point

    def __init__(self, parent: Vocabulary | None = None) -> None:
        self._inherited: dict[Any, int] = {} if parent is None else parent._own
        self._own: dict[Any, int] = {}

    def number(self, value: Hashable) -> int:
        """Return the value's number; a single character is its code point."""
        if isinstance(value, str) and len(value) == 1:
            return ord(value)
        if value in self._inherited:
            return self._inherited[value]
        return self._own.setdefault(value, self.FIRST_TOKEN + len(self._inherited) + len(self._own))
