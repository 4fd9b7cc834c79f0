"""Series that come as data frames: one per recording, nested, multi-indexed or in long format."""

from collections.abc import Sequence
from typing import Any

import numpy as np
lazy import narwhals as nw

from .columns import Column, Numbers
from .frames import column_named, frame_of, names_of, table_of, with_columns
from .labels import Labels
from .layouts import ADJACENCY
from .samples import Floats, Integers, as_floats, offsets_of

type Panel = tuple[Floats, Integers, list[str] | None]
"""All steps in a row, where each series starts, and the channels' names."""


def recording(i: int, frame: Any, names: list[str] | None) -> Floats:
    """Return a data frame with a row per step; `names` are the channels of the other series."""
    given = names_of(frame)
    if list(getattr(frame, "index", ())[:2]) == given[:2] if given else False:
        raise ValueError(f"Sample {i} has the same names on rows and columns. {ADJACENCY}")
    if names is not None and given is not None and given != names:
        if sorted(given) != sorted(names):
            raise ValueError(f"Sample {i} has the channels {given}, but others have {names}")
        frame = with_columns(frame, names)
    columns = frame_of(frame)
    for name, dtype in columns.schema.items():
        if not (dtype.is_numeric() or dtype == nw.Boolean) and len(columns):
            raise ValueError(
                f"Sample {i}: the column {name!r} does not hold numbers, so it is not a channel. "
                "Keep only the channels' columns"
            )
    return as_floats(columns.select(nw.all().cast(nw.Float64)).to_numpy())


def is_panel(frame: Any) -> bool:
    """Tell whether a data frame is indexed by series and time, or has a series in each cell."""
    return _has_two_levels(frame) or _is_nested(frame_of(frame))


def _has_two_levels(frame: Any) -> bool:
    return getattr(getattr(frame, "index", None), "nlevels", 1) == 2


def _is_nested(frame: Any) -> bool:
    if not all(d == nw.Object or d.is_nested() for d in frame.schema.values()) or not len(frame):
        return False
    cells = [np.asarray(cell) for cell in frame.row(0)]
    return bool(cells) and all(cell.ndim == 1 and cell.dtype.kind in "biuf" for cell in cells)


def panel(frame: Any) -> Panel:
    """Read what `is_panel` accepts."""
    names = names_of(frame)
    if not _is_nested(frame_of(frame)):
        table, keys = table_of(frame), table_of(frame.index.to_frame(name=["id", "time"]))
        for key in keys.columns:
            column_named(keys, key, key)
        return *_gathered(table, keys.columns["id"], keys.columns["time"]), names
    series = []
    for i, cells in enumerate(frame_of(frame).iter_rows()):
        channels = [as_floats(cell) for cell in cells]
        if len({channel.shape for channel in channels}) > 1 or channels[0].ndim != 1:
            raise ValueError(f"Sample {i} needs a series of one length in each column")
        series.append(np.stack(channels, axis=1))
    return np.concatenate(series), offsets_of(list(map(len, series))), names


def long_format(given: Any, id: str, time: str, columns: Sequence[str] | str | None) -> Panel:
    """Read a table that has a row for each step of each series."""
    table = table_of(given)
    id, time = column_named(table, id, "id"), column_named(table, time, "time")
    if columns is None:
        names = [name for name in table.columns if name not in (id, time)]
    else:
        names = [columns] if isinstance(columns, str) else list(columns)
    steps, offsets = _gathered(with_columns(table, names), table.columns[id], table.columns[time])
    if columns is None and len(steps) > len(offsets):
        firsts = steps[offsets[:-1]]
        constant = (steps == firsts.repeat(np.diff(offsets), axis=0)).all(axis=0)
        if (marks := constant & (firsts != firsts[0]).any(axis=0)).any():
            raise ValueError(
                f"The column {names[np.argmax(marks)]!r} has one value for each series, as a "
                "class does. Name the channels in columns="
            )
    return steps, offsets, names


def _gathered(channels: Labels, ids: Column, times: Column) -> tuple[Floats, Integers]:
    """Sort the rows by the first appearance of their id, and then by time."""
    if not channels.columns:
        raise ValueError("The table has no column of values beside the id and the time")
    for name, column in channels.columns.items():
        if column.unread().any() or column.numbers.rows.shape[1] != 1:
            raise ValueError(
                f"The column {name!r} does not hold numbers. Name the channels in columns="
            )
    ids = ids.categories
    _, firsts, codes = np.unique(ids.codes, return_index=True, return_inverse=True)
    series, ranks = firsts[codes], _ranks(times)
    order = np.lexsort((ranks, series))
    if (repeats := (np.diff(series[order]) == 0) & (np.diff(ranks[order]) == 0)).any():
        row = int(order[1:][np.argmax(repeats)])
        raise ValueError(
            f"Row {row}: the series {ids.values[ids.codes[row]]!r} has this time twice. "
            "Give each channel a column of its own"
        )
    lengths = np.unique(series, return_counts=True)[1]
    return channels.numbers()[order], offsets_of(lengths)


def _ranks(times: Column) -> Any:
    if not isinstance(times, Numbers) and all(type(value) is int for value in times.values):
        return np.argsort(np.argsort(np.array(times.values, object)))[times.codes]
    if not (present := times.numbers.present).all():
        row = int(np.argmin(present))
        raise ValueError(
            f"Row {row}: the time {times.tolist()[row]!r:.60} is neither a number nor a date "
            "such as 2024-12-31 23:59"
        )
    return times.numbers.rows[:, 0]
