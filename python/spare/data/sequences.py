"""Sequences of any lengths, packed into one array."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._parameters import option
from .._saved import saved
from .frames import names_of, require_columns, table_of
from .labels import Labels
from .layouts import ADJACENCY, LAYOUTS, Layout, Steps, layout_of
from .panels import is_panel, long_format, panel, recording
from .samples import (
    Floats,
    Integers,
    PackedSet,
    as_floats,
    as_objects,
    first_not_finite,
    is_frame,
    join,
    offsets_of,
    part_of,
    take,
    take_parts,
)

type Decide = Callable[[set[tuple[int, ...]]], Layout]


class SequenceSet(PackedSet):
    """Series of any lengths, copied and packed once.

    It indexes like `GraphSet`, and an item has the shape (length,) or (length, channels). NaN at
    the end of a series is padding, and is stripped. Elsewhere it marks a missing value, which
    measures refuse.

    Parameters
    ----------
    sequences : array, list of arrays or of data frames, or a panel
        A data frame has a row per step and a column per channel. A panel is one data frame that
        is indexed by series and time, or has a series in each cell.
    layout : "channels_last" or "channels_first", optional
        Whether 2-D arrays have the shape (length, channels) or (channels, length). It is needed
        only if they all have one shape (a, b) with 1 < a ≤ b.

    Examples
    --------
    >>> SequenceSet(np.zeros((40, 6, 100)), layout="channels_first")
    <SequenceSet: 40 series of length 100 to 100, 6 channels>
    """

    _state = saved(elements="_elements", offsets="_offsets", names="_names", layout="_layout")
    _caches = ("_borrowed",)
    kind = "sequences"
    _elements: Any
    """All elements in a row: an array for numbers, and any form of samples otherwise."""
    _offsets: Integers

    _names: list[str] | None = None
    _layout: Layout | None = None
    """How the arrays were laid out that the set was read from."""
    _borrowed = False
    """Whether the elements may be the caller's own, which a model must copy before keeping."""

    def __init__(self, sequences: Any = (), layout: Layout | None = None) -> None:
        given = None if layout is None else option("layout", layout, LAYOUTS)
        read = read_series(sequences, layout=given, forced=True)
        self._elements = read._elements.copy() if read._borrowed else read._elements
        self._offsets, self._names, self._layout = read._offsets, read._names, read._layout

    @classmethod
    def from_frame(
        cls, table: Any, id: str = "id", time: str = "time", columns: Sequence[str] | None = None
    ) -> SequenceSet:
        """Read a table in long format, which has a row for each step of each series.

        The series come in the order in which their ids first appear, and steps by their time.

        Parameters
        ----------
        table : data frame
        id, time : str
            The columns that name the series, and that hold numbers or dates to order steps by.
        columns : sequence of str, optional
            The channels; all other columns by default.
        """
        return _from_panel(*long_format(table, id, time, columns))

    @classmethod
    def _of(cls, elements: Any, offsets: Integers) -> SequenceSet:
        sequences = cls.__new__(cls)
        sequences._elements, sequences._offsets = elements, offsets
        sequences._borrowed = not isinstance(elements, np.ndarray | PackedSet)
        return sequences

    def _like(self, elements: Any, offsets: Integers | None = None) -> SequenceSet:
        """Return a set of new elements that has the same channels."""
        sequences = self._of(elements, self._offsets if offsets is None else offsets)
        sequences._names, sequences._layout = self._names, self._layout
        return sequences

    def _select(self, names: list[str]) -> SequenceSet:
        """Return the named channels, in this order."""
        require_columns(names, self._names or [], "A series")
        places = [(self._names or []).index(name) for name in names]
        chosen = self._like(np.ascontiguousarray(self._rows()[:, places]))
        chosen._names = names
        return chosen

    def _numeric(self) -> bool:
        return isinstance(self._elements, np.ndarray)

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def _item(self, position: int) -> Any:
        series = self._elements[self._offsets[position] : self._offsets[position + 1]]
        if not self._numeric():
            return series
        if series.ndim == 1 or (len(series) > self.channels and self._names is None):
            return series.copy()
        steps = series.copy().view(Steps)
        steps.known, steps.names = True, self._names
        return steps

    def _take(self, positions: Integers) -> SequenceSet:
        offsets, elements = take_parts(self._offsets, positions)
        return self._like(take(self._elements, elements), offsets)

    @classmethod
    def _join(cls, sets: Sequence[SequenceSet]) -> SequenceSet:
        first = next((part for part in sets if part._names), sets[0])
        names = first._names
        for part in sets:
            if part._names and names and sorted(part._names) != sorted(names):
                raise ValueError(f"The channels differ: {names} and {part._names}")
        parts = [
            (part._select(names) if names and part._names not in (names, None) else part)._elements
            for part in sets
        ]
        elements = _joined(parts) if first._numeric() else join(parts)
        return first._like(elements, offsets_of(np.concatenate([part.lengths for part in sets])))

    @property
    def channel_names(self) -> list[str] | None:
        """The channels' names, if the series came from data frames."""
        return self._names and list(self._names)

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
        return self._elements.reshape(len(self), self._elements.size // max(len(self), 1)).copy()

    def __repr__(self) -> str:
        lengths = self.lengths if len(self) else [0]
        return (
            f"<SequenceSet: {len(self)} series of length {min(lengths)} to {max(lengths)}, "
            f"{self.channels} channel{'s' * (self.channels != 1)}>"
        )


def _channels(array: Any) -> int:
    return array.shape[1] if getattr(array, "ndim", 1) == 2 else 1


def _as_series(i: int, sample: Any) -> Floats:
    if hasattr(sample, "tocoo"):
        raise ValueError(f"Sample {i} is a sparse matrix. {ADJACENCY}")
    try:
        array = as_floats(sample)
    except TypeError, ValueError:
        array = None
    if array is None or array.ndim not in (1, 2):
        raise ValueError(
            f"Sample {i} is not a series of shape (length,) or (length, channels): {sample!r:.60}"
            + "; pass one series as [series]" * (array is not None and array.ndim == 0)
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


def without_padding(series: SequenceSet) -> SequenceSet:
    """Strip the steps at the end of each series in which every channel is NaN."""
    rows, offsets = series._rows(), series._offsets
    if not rows.size or not np.isnan(rows[offsets[1:] - 1]).all(axis=1).any():
        return series
    blank = np.flatnonzero(np.isnan(rows[:, 0]))
    blank = blank[np.isnan(rows[blank]).all(axis=1)]
    owner = np.searchsorted(offsets, blank, side="right") - 1
    # A blank step is padding if as many blank ones follow it in its series as steps do.
    following = np.searchsorted(blank, offsets[1:])[owner] - np.arange(len(blank))
    padding = following == offsets[owner + 1] - blank
    kept = np.ones(len(rows), bool)
    kept[blank[padding]] = False
    lengths = series.lengths - np.bincount(owner[padding], minlength=len(series))
    return series._like(series._elements.compress(kept, axis=0), offsets_of(lengths))


def _from_panel(steps: Floats, offsets: Integers, names: list[str] | None) -> SequenceSet:
    series = SequenceSet._of(steps, offsets)
    series._names = names
    return without_padding(series)


def _from_block(block: Floats, decide: Decide) -> SequenceSet:
    layout = decide({block.shape[1:]}) if block.ndim == 3 and len(block) else None
    steps = np.ascontiguousarray(block.swapaxes(1, 2)) if layout == "channels_first" else block
    count, length = steps.shape[:2]
    elements = steps.reshape(count * length, *steps.shape[2:])
    series = SequenceSet._of(elements, np.arange(count + 1) * length)
    series._layout, series._borrowed = layout, True
    return series


def _from_list(samples: list[Any], decide: Decide) -> SequenceSet:
    names, settled = None, set()
    if set(map(type, samples)) != {np.ndarray}:
        for i, sample in enumerate(samples):
            if is_frame(sample):
                names = names or names_of(sample)
                samples[i] = recording(i, sample, names)
            elif isinstance(sample, Steps) and sample.known:
                names = names or sample.names
                if names and sample.names not in (names, None):
                    one = _from_panel(as_floats(sample), offsets_of([len(sample)]), sample.names)
                    samples[i] = one._select(names)._elements
            else:
                continue
            settled.add(i)
    arrays = [_as_series(i, sample) for i, sample in enumerate(samples)]
    unsettled = [a for i, a in enumerate(arrays) if i not in settled] if settled else arrays
    shapes = {array.shape for array in unsettled if array.ndim == 2 and array.size}
    layout = decide(shapes) if shapes else None
    if layout == "channels_first":
        arrays = [array if i in settled else array.T for i, array in enumerate(arrays)]
    series = SequenceSet._of(_joined(arrays), offsets_of(list(map(len, arrays))))
    series._names, series._layout = names, layout
    series._elements = np.ascontiguousarray(series._elements)
    return series


def read_series(
    X: Any, channels: int | None = None, layout: Layout | None = None, forced: bool = False
) -> SequenceSet:
    """Return numeric series, given in any form, as a set that may borrow their memory.

    `channels` and `layout` settle what the shapes leave open; a `forced` layout overrules them.
    """

    def decide(shapes: set[tuple[int, ...]]) -> Layout:
        return layout if forced and layout else layout_of(shapes, channels, layout)

    if isinstance(X, SequenceSet):
        return X
    if is_frame(X) and is_panel(X):
        return _from_panel(*panel(X))
    if is_frame(X) or isinstance(X, Labels):
        return without_padding(_from_block(_rows_as_series(table_of(X)), decide))
    if hasattr(X, "__array__") and np.ndim(X) in (2, 3):
        return without_padding(_from_block(as_floats(X), decide))
    return without_padding(_from_list(as_objects(X), decide))


def _rows_as_series(table: Labels) -> Floats:
    long = {"id", "time"} <= set(map(str.casefold, table.columns))
    if long or any(column.unread().any() for column in table.columns.values()):
        raise ValueError(
            f"A table of series has one in each row, and only its values, not the columns "
            f"{list(table.columns)!r:.100}. For a row per step, use SequenceSet.from_frame"
        )
    return table.numbers()


def as_sequences(X: Any) -> SequenceSet:
    """Return any list of numeric series as a `SequenceSet`, which may borrow their memory."""
    return read_series(X)
