"""What all collections of samples can do: count, take and join."""

import abc
import numbers
import operator
import sys
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
lazy import narwhals as nw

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
    if alike and is_frame(sets[0]):
        frames = [nw.from_native(part, eager_only=True) for part in sets]
        return nw.concat([frame.select(frames[0].columns) for frame in frames]).to_native()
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


def is_frame(X: Any) -> bool:
    """Tell whether this is a data frame of any library, without importing one."""
    return hasattr(type(X), "columns") and not isinstance(X, PackedSet)


def is_masked(values: Any) -> bool:
    """Tell whether this is a masked array, without importing `numpy.ma`."""
    return isinstance(values, getattr(sys.modules.get("numpy.ma"), "MaskedArray", ()))


def is_molecule(sample: Any) -> bool:
    """Tell whether this is an RDKit molecule, without importing RDKit."""
    return hasattr(sample, "GetAtomWithIdx")


def is_graph(sample: Any) -> bool:
    """Tell whether this is one of the types that are read as a graph."""
    return hasattr(sample, "_origin") or is_networkx(sample) or is_molecule(sample)


def as_objects(X: Any) -> list[Any]:
    """Return any collection of samples as a list; a table gives its rows."""
    if type(X) is list:
        return X.copy()
    if isinstance(X, str | bytes | dict) or is_graph(X) or not hasattr(X, "__iter__"):
        raise ValueError(f"Expected a list of samples, not one {type(X).__name__}")
    if hasattr(X, "to_pylist") and not is_frame(X):  # Arrow's items are not Python's
        return X.to_pylist()
    return list(np.asarray(X) if is_frame(X) else X)


def count_of(X: Any) -> int:
    """Return the number of samples in any collection, a sparse matrix included."""
    if hasattr(X, "shape"):
        return X.shape[0]
    return len(np.asarray(X) if hasattr(X, "__array__") else as_objects(X))


def as_floats(values: Any) -> Floats:
    """Convert real numbers of any type; text and complex numbers are refused."""
    if type(values) is np.ndarray and values.dtype is FLOAT:
        return np.asarray(values, order="C")
    if is_masked(values):
        values = np.ma.filled(values.astype(np.float64), np.nan)
    array = np.asarray(values)
    textual = array.dtype == object and any(isinstance(v, str | bytes) for v in array.flat)
    if array.dtype == object and "pandas" in sys.modules:
        array = np.where(sys.modules["pandas"].isna(array), np.nan, array)
    if array.dtype.kind not in "biufO" or textual:
        raise ValueError(f"expected real numbers, not {array.dtype}")
    return np.asarray(array, dtype=np.float64, order="C")


def first_not_finite(values: Floats) -> tuple[int, int, str] | None:
    """Return the row, column and name of a matrix's first NaN or infinity, if it has one."""
    if _core.all_finite(values):
        return None
    row, column = np.argwhere(~np.isfinite(values))[0]
    return int(row), int(column), "NaN" if np.isnan(values[row, column]) else "infinity"


def hashable(value: Any) -> Any:
    """Return lists and arrays as tuples, and NumPy's scalars as Python's."""
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    elif hasattr(value, "to_list"):
        value = value.to_list()
    return tuple(map(hashable, value)) if isinstance(value, (list, tuple)) else value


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
