"""Sequences of any lengths, packed into one array."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._saved import saved
from .samples import (
    Floats,
    Integers,
    PackedSet,
    as_floats,
    as_objects,
    first_not_finite,
    join,
    offsets_of,
    part_of,
    take,
    take_parts,
)


class SequenceSet(PackedSet):
    """Series of shape (length,) or (length, channels), packed once; their lengths may differ.

    It indexes like `GraphSet`. NaN marks a missing value, which measures refuse.

    Parameters
    ----------
    sequences : iterable of array-like, or an array of two or three dimensions
    """

    _state = saved(elements="_elements", offsets="_offsets")
    kind = "sequences"
    _elements: Any
    """All elements in a row: an array for numbers, and any form of samples otherwise."""
    _offsets: Integers

    def __init__(self, sequences: Any = ()) -> None:
        if hasattr(sequences, "__array__") and np.ndim(sequences) in (2, 3):
            block = as_floats(sequences)
            self._elements = block.reshape(block.shape[0] * block.shape[1], *block.shape[2:])
            self._offsets = np.arange(len(block) + 1) * block.shape[1]
            return
        arrays = [_as_series(i, sample) for i, sample in enumerate(as_objects(sequences))]
        self._offsets = offsets_of([len(array) for array in arrays])
        self._elements = _joined(arrays)

    @classmethod
    def _of(cls, elements: Any, offsets: Integers) -> SequenceSet:
        sequences = cls.__new__(cls)
        sequences._elements, sequences._offsets = elements, offsets
        return sequences

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def _item(self, position: int) -> Any:
        return self._elements[self._offsets[position] : self._offsets[position + 1]]

    def _take(self, positions: Integers) -> SequenceSet:
        offsets, elements = take_parts(self._offsets, positions)
        return self._of(take(self._elements, elements), offsets)

    @classmethod
    def _join(cls, sets: Sequence[SequenceSet]) -> SequenceSet:
        parts = [part._elements for part in sets]
        elements = _joined(parts) if isinstance(parts[0], np.ndarray) else join(parts)
        return cls._of(elements, offsets_of(np.concatenate([part.lengths for part in sets])))

    @property
    def lengths(self) -> Integers:
        """The length of each series."""
        return np.diff(self._offsets)

    @property
    def channels(self) -> int:
        """The number of values per step."""
        return _channels(self._elements)

    def _rows(self) -> Floats:
        return self._elements.reshape(len(self._elements), self.channels)

    def _require_finite(self) -> None:
        if bad := first_not_finite(self._rows()):
            sample, position = part_of(self._offsets, bad[0])
            advice = "; FillGaps fills missing values" if bad[2] == "NaN" else ""
            raise ValueError(f"Sample {sample} has {bad[2]} at position {position}{advice}")

    def as_matrix(self) -> Floats:
        """Return series of one length as the rows of a matrix, step after step."""
        lengths = self.lengths
        if (lengths != lengths[:1]).any():
            odd = int(np.argmax(lengths != lengths[0]))
            raise ValueError(f"Sample {odd} has length {lengths[odd]}, but sample 0 {lengths[0]}")
        return self._elements.reshape(len(self), self._elements.size // max(len(self), 1))

    def __repr__(self) -> str:
        lengths = self.lengths if len(self) else [0]
        return (
            f"<SequenceSet: {len(self)} series of length {min(lengths)} to {max(lengths)}, "
            f"{self.channels} channel{'s' * (self.channels != 1)}>"
        )


def _channels(array: Any) -> int:
    return array.shape[1] if getattr(array, "ndim", 1) == 2 else 1


def _as_series(i: int, sample: Any) -> Floats:
    try:
        array = as_floats(sample)
    except TypeError, ValueError:
        array = None
    if array is None or array.ndim not in (1, 2):
        raise ValueError(
            f"Sample {i} is not a series of shape (length,) or (length, channels): {sample!r:.60}"
        )
    return array


def _joined(arrays: list[Floats]) -> Floats:
    filled = [(i, array) for i, array in enumerate(arrays) if len(array)]
    if not filled:
        return np.empty(0)
    first, model = filled[0]
    if len({array.shape[1:] for _, array in filled}) == 1:
        return np.concatenate([array for _, array in filled])
    for i, array in filled:
        if _channels(array) != _channels(model):
            raise ValueError(
                f"Sample {i} has {_channels(array)} channels, but sample {first} has "
                f"{_channels(model)}; a series has the shape (length, channels)"
            )
    return np.concatenate([array.ravel() for _, array in filled])


def as_sequences(X: Any) -> SequenceSet:
    """Return any list of numeric series as a `SequenceSet`."""
    return X if isinstance(X, SequenceSet) else SequenceSet(X)
