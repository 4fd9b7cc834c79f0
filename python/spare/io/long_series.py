"""Series as a table with a row a time step."""

import datetime
from typing import Any

import numpy as np

from ..data.columns import Column, Numbers
from ..data.labels import Labels
from ..data.sequences import SequenceSet
from .cells import Cells
from .numbers import is_number, numbers_in
from .options import Contents, Options
from .roles import first_named, key_columns
from .table_columns import (
    class_of_each_group,
    class_position,
    classes_in,
    keys_in,
    read_plain,
    typed_columns,
    value_columns,
)

_CHANNEL_NAMES = ("channel", "variable", "dimension", "dim")
_AS_TABLE = "for a sample a row, pass format='csv'"


def _instant(text: str) -> Any:
    try:
        return datetime.datetime.fromisoformat(text.replace("/", "-"))
    except ValueError:
        return datetime.time.fromisoformat(text if text[1:2] != ":" else f"0{text}")


def _time_ranks(cells: Cells, j: int, options: Options) -> Any:
    """Return the position of each row's time among all the times."""
    column = keys_in(cells, j)
    instants: dict[str, Any] = dict.fromkeys(column)
    if all(cell.isascii() and cell.isdigit() and len(cell) < 40 for cell in instants):
        instants = {cell: int(cell) for cell in instants}  # nanoseconds do not fit a float
    elif is_number(column[0]):
        mark = options.decimal or cells.decimal_mark([zip(cells.lines, column, strict=True)])
        values = numbers_in(column, lambda i, cause: cells.error(i, j, cause), mark)
        if np.isnan(values).any():
            raise cells.error(int(np.argmax(np.isnan(values))), j, "a value is missing")
        return np.unique(values, return_inverse=True)[1]
    else:
        for cell in instants:
            try:
                instants[cell] = _instant(cell)
            except ValueError:
                cause = f"{cell[:40]!r} is no number and no date like 2024-12-31 23:59; {_AS_TABLE}"
                raise cells.error(column.index(cell), j, cause) from None
    try:
        rank_of = {instant: i for i, instant in enumerate(sorted(set(instants.values())))}
    except TypeError:
        raise cells.error(0, j, "only some of the times have a date or a time zone") from None
    return np.array([rank_of[instants[cell]] for cell in column])


def _numbered(keys: list[str]) -> tuple[list[str], Any]:
    number_of = {key: i for i, key in enumerate(dict.fromkeys(keys))}
    return list(number_of), np.array([number_of[key] for key in keys])


def _require_distinct(cells: Cells, keys: Any) -> None:
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    if len(firsts) < len(keys):
        i = int(np.argmax(firsts[inverse] != np.arange(len(keys))))
        cause = f"the same id and time as line {cells.lines[firsts[inverse[i]]]}; {_AS_TABLE}"
        raise cells.file.error(cells.lines[i], cause)


def read_long(cells: Cells, options: Options) -> Contents:
    """Read a series for each id, in order of first appearance, with its rows sorted by time."""
    keys = key_columns(cells)
    if keys is None:
        raise cells.file.error(None, "series in long format need columns called id and time")
    channel, classes = first_named(cells, _CHANNEL_NAMES), class_position(cells, options)
    read_plain(cells, options, [*keys, channel, classes])
    chosen, _ = value_columns(cells, options, [*keys, channel, classes])
    channels = {}
    for j, column in typed_columns(cells, chosen, options).items():
        if not isinstance(column, Numbers):
            cause = "text is no channel; pass it as class_column=, or the channels as columns="
            raise cells.error(0, j, f"{cause}, or {_AS_TABLE}")
        channels[cells.name(j)] = column.rows[:, 0]
    ids, owners = _numbered(keys_in(cells, keys[0]))
    y = None if classes is None else classes_in(cells, cells.column(classes), options.decimal)
    y = class_of_each_group(cells, y, owners, "series", _AS_TABLE)
    times = _time_ranks(cells, keys[1], options)
    steps, names = owners * len(times) + times, list(channels)
    if channel is None:
        _require_distinct(cells, steps)
    else:  # a row a value: each channel becomes a column
        parts, part_of = _numbered(keys_in(cells, channel))
        _, firsts, step_of = np.unique(steps, return_index=True, return_inverse=True)
        _require_distinct(cells, step_of * len(parts) + part_of)
        if len(firsts) * len(parts) > 100 * len(steps):
            raise cells.file.error(None, "more than 99% of its values are in missing channels")
        wide: dict[str, Any] = {}
        for name, values in channels.items():
            table = np.full((len(parts), len(firsts)), np.nan)
            table[part_of, step_of] = values
            titles = parts if len(names) == 1 else [f"{part} {name}" for part in parts]
            wide |= dict(zip(titles, table, strict=True))
        channels, owners, times = wide, owners[firsts], times[firsts]
    # A header has no line breaks at its ends, so these two names are free.
    arrays = channels | {"id\n": owners, "time\n": times}
    columns: dict[str, Column] = {
        name: Numbers(values.astype(float)[:, None], True) for name, values in arrays.items()
    }
    X = SequenceSet.from_frame(Labels(len(owners), columns), id="id\n", time="time\n")
    return Contents(X, y, names, ids=ids)
