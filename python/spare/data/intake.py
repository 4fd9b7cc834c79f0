"""What a collection of samples is, and its one checked form for each kind."""

import numbers
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import numpy as np

from ..execution.jobs import require_memory
from .columns import Numbers, is_missing
from .frames import frame_of, is_numeric, table_of
from .labels import Labels
from .panels import is_panel
from .samples import (
    Floats,
    PackedSet,
    as_floats,
    as_objects,
    first_not_finite,
    hashable,
    is_frame,
    is_graph,
)


def kind_of(X: Any) -> str:
    """Tell whether X holds "graphs", "sequences", "strings", "vectors" or records ("labels")."""
    if isinstance(X, Labels):
        return _kind_of_table(X)
    if isinstance(X, PackedSet):
        return X.kind
    if isinstance(X, Iterator):
        raise ValueError("Expected a list of samples, not an iterator: pass list(X)")
    if hasattr(X, "toarray"):
        return "vectors"
    if is_frame(X):
        if is_panel(X):
            return "sequences"
        if is_numeric(frame_of(X)) and np.isfinite(_frame_numbers(X)).all():
            return "vectors"
        return _kind_of_table(table_of(X))
    if not isinstance(X, list | tuple | Mapping | str) and len(getattr(X, "shape", (0, 0))) == 2:
        return "strings" if _is_text_column(X) else "vectors"
    return _kind_of_list(as_objects(X))


def _kind_of_table(table: Labels) -> str:
    columns = list(table.columns.values())
    if table.categorical:
        return "labels"
    if all(isinstance(column, Numbers) and column.present.all() for column in columns):
        return "vectors"
    values = columns[0].categories.values if len(columns) == 1 else [None]
    return "strings" if values and all(map(_is_string, values)) else "labels"


def _is_string(value: Any) -> bool:
    tokens = value if isinstance(value, tuple) else [value]
    return all(isinstance(token, str | bytes) for token in tokens)


def _kind_of_list(samples: list[Any]) -> str:
    first = next((sample for sample in samples if not is_missing(sample)), 0)
    if isinstance(first, numbers.Number | np.bool_):
        return "vectors"
    if is_graph(first):
        return "graphs"
    if isinstance(first, str | bytes):
        return "strings"
    if isinstance(first, Mapping):
        return "labels"
    if is_frame(first) or len(getattr(first, "shape", ())) > 1:
        return "sequences"
    for i, sample in enumerate(samples):
        if not hasattr(sample, "__len__") or hasattr(sample, "edge_index"):
            hint = "; from_pyg converts them" * hasattr(sample, "edge_index")
            raise ValueError(
                f"Sample {i}: there is no default measure for {type(sample).__name__} samples{hint}"
            )
    element = next((next(iter(sample)) for sample in samples if len(sample)), 0)
    if isinstance(element, str):
        return "strings"
    ragged = len(set(map(len, samples))) > 1
    return "sequences" if ragged or np.ndim(element) > 0 else "vectors"


def _is_text_column(X: Any) -> bool:
    if not isinstance(X, np.ndarray) or X.shape[1:] != (1,) or X.dtype.kind not in "OSTU":
        return False
    return any(isinstance(value, str | bytes) for value in X.flat)


def _frame_numbers(X: Any) -> Floats:
    array = frame_of(X).to_numpy()
    return as_floats(array) if array.dtype.kind in "biuf" else table_of(X).numbers()


def as_vectors(X: Any) -> Floats:
    """Return finite vectors as the rows of a matrix; plain numbers have one coordinate."""
    if type(X) is not np.ndarray:
        X = _dense(X)
    try:
        matrix = as_floats(X)
    except TypeError, ValueError:
        matrix = _stacked(as_objects(X))
    if matrix.ndim == 1:
        matrix = matrix[:, None]
    if matrix.ndim != 2:
        raise ValueError(f"Expected vectors, one a row, not an array of shape {matrix.shape}")
    if bad := first_not_finite(matrix):
        advice = (
            ". For padded series use SequenceSet(X); for a table with missing values, a data "
            "frame and the measure Attributes"
        )
        raise ValueError(
            f"Sample {bad[0]} has {bad[2]} at position {bad[1]}{advice * (bad[2] == 'NaN')}"
        )
    return matrix


def _dense(X: Any) -> Any:
    if is_frame(X):
        return _frame_numbers(X) if is_numeric(frame_of(X)) else _table_numbers(table_of(X))
    if isinstance(X, Labels):
        return _table_numbers(X)
    if hasattr(X, "toarray"):
        require_memory(X.shape[0], X.shape[-1], "Measures need it dense: use fewer columns.")
        return X.toarray()
    return X.as_matrix() if isinstance(X, PackedSet) and hasattr(X, "as_matrix") else X


def _table_numbers(table: Labels) -> Floats:
    for name, column in table.columns.items():
        if (unread := column.unread()).any():
            row = int(np.argmax(unread))
            raise ValueError(
                f"Sample {row} has {column.tolist()[row]!r:.60} for {name!r}, where a number "
                "is needed. The measure Attributes compares tables with text"
            )
    return table.numbers()


def _stacked(samples: list[Any]) -> Floats:
    rows = []
    for i, sample in enumerate(samples):
        try:
            rows.append(np.atleast_1d(as_floats(sample)))
        except TypeError, ValueError:
            raise ValueError(
                f"Sample {i} is not a vector of numbers: {sample!r:.60}. A table with text goes "
                "in as a data frame"
            ) from None
        if rows[i].shape != rows[0].shape:
            raise ValueError(f"Sample {i} has length {len(rows[i])}, but sample 0 {len(rows[0])}")
    return np.array(rows)


def _rows_or_values(X: Any) -> list[Any]:
    """Return the samples as a list: a table's rows as tuples, or its one column's values."""
    if is_frame(X) or isinstance(X, Labels):
        lists = [column.categories.tolist() for column in table_of(X).columns.values()]
        return lists[0] if len(lists) == 1 else list(zip(*lists, strict=True))
    return X[:, 0].tolist() if _is_text_column(X) else as_objects(X)


def as_values(X: Any) -> list[Any]:
    """Return samples that are only ever tested for equality."""
    listed = type(X) is np.ndarray and X.ndim == 1 and X.dtype.kind in "biuSU"
    values = X.tolist() if listed else _rows_or_values(X)
    if set(map(type, values)) <= {str, bytes, int, bool}:
        return values
    values = list(map(hashable, values))
    for i, value in enumerate(values):
        if not isinstance(value, Hashable):
            raise ValueError(f"Sample {i} cannot be compared by value: {value!r:.60}")
        items = value if isinstance(value, tuple) else [value]
        if any(item is not None and is_missing(item) for item in items):
            raise ValueError(f"Sample {i} has NaN")
    return values


def as_strings(X: Any) -> list[Any]:
    """Return a list of `str`, of `bytes`, or of tuples of tokens."""
    samples = _rows_or_values(X)
    if set(map(type, samples)) in ({str}, {bytes}):
        return samples
    for i, sample in enumerate(samples):
        if is_missing(sample):
            raise ValueError(f"Sample {i} is missing: leave it out, or give an empty string")
        if not isinstance(sample, str | bytes | list | tuple | np.ndarray):
            raise ValueError(f"Sample {i} is not a string or a list of tokens: {sample!r:.60}")
        if isinstance(sample, bytes) != isinstance(samples[0], bytes):
            raise ValueError(f"Samples 0 and {i} mix bytes with text")
    return as_values(samples)


def as_records(X: Any, names: list[str]) -> Labels:
    """Return a table, or a list of dictionaries, as columns. A table must have all of `names`."""
    if is_frame(X) or isinstance(X, Labels):
        table = table_of(X)
        if len(table) and (lacking := [name for name in names if name not in table.columns]):
            raise ValueError(
                f"No label has the attribute {lacking[0]!r}; there are {list(table.columns)}"
            )
        return table
    rows = as_objects(X)
    for i, row in enumerate(rows):
        if not isinstance(row, (dict, Mapping)):
            raise ValueError(
                f"Sample {i} is not a dictionary of attributes: {row!r:.60}. Columns are matched "
                "by name, so give dictionaries or a data frame"
            )
    return Labels.from_rows(rows, "Sample {}".format).including(names)
