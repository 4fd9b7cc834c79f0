"""Data frames, from pandas, polars or anything else that Narwhals reads."""

from typing import Any

import numpy as np
lazy import narwhals as nw

from .columns import Column, column_of
from .labels import Labels
from .samples import is_frame


def frame_of(X: Any) -> Any:
    """Return a data frame in Narwhals' form."""
    try:
        return nw.from_native(X, eager_only=True)
    except TypeError:
        raise ValueError(
            f"Cannot read a {type(X).__name__}; if it is lazy, collect or compute it first"
        ) from None


def names_of(X: Any) -> list[str] | None:
    """Return the names of a table's columns, or None if it is no table or they are not text."""
    if isinstance(X, Labels):
        return list(X.columns)
    names: list[Any] = frame_of(X).columns if is_frame(X) else []
    return list(names) if names and all(isinstance(name, str) for name in names) else None


def is_smiles_name(name: str) -> bool:
    """Tell whether a column is called like SMILES, canonical_smiles or IsomericSMILES."""
    return name.lower().endswith("smiles")


def is_numeric(frame: Any) -> bool:
    """Tell whether every column of a Narwhals frame has a type of number."""
    return all(dtype.is_numeric() for dtype in frame.schema.values())


def table_of(X: Any) -> Labels:
    """Return a copy of a data frame's columns, each with its kind; `Labels` stay as they are."""
    if isinstance(X, Labels):
        return X
    if not is_frame(X):
        raise ValueError(f"Expected a data frame, not a {type(X).__name__}")
    frame = frame_of(X)
    columns = {str(series.name): _column(series) for series in frame.iter_columns()}
    coded = (str(name) for name, dtype in frame.schema.items() if _is_coded(dtype))
    return Labels(len(frame), columns, frozenset(coded))


def _is_coded(dtype: Any) -> bool:
    return dtype == nw.Categorical or dtype == nw.Enum


def _column(series: Any) -> Column:
    """Times and durations become seconds."""
    dtype, missing = series.dtype, series.is_null().to_numpy()
    if dtype == nw.Datetime or dtype == nw.Date:
        values = series.dt.timestamp("us").cast(nw.Float64).to_numpy() / 1e6
    elif dtype == nw.Duration:
        values = series.to_numpy() / np.timedelta64(1, "s")
    elif dtype.is_float() or (dtype.is_integer() and not missing.any()):
        values = series.to_numpy()
    else:  # Whole numbers with gaps come here too, since NumPy would round them.
        values = [None if gap else v for v, gap in zip(series.to_list(), missing, strict=True)]
    return column_of(str(series.name), values, "Sample {}".format)


def require_columns(names: list[str], given: list[str], what: str = "The table") -> None:
    """Refuse a table that lacks one of the named columns."""
    if lacking := sorted(set(names) - set(given)):
        raise ValueError(f"{what} has no column {lacking[0]!r}; it has {given!r:.200}")


def with_columns(X: Any, names: list[str]) -> Any:
    """Return these columns of a table, in this order."""
    given = names_of(X) or []
    require_columns(names, given)
    if given == names:
        return X
    return X.select(names) if isinstance(X, Labels) else frame_of(X).select(names).to_native()


def column_named(table: Labels, name: str, role: str) -> str:
    """Return the one column that has this name, in any letter case if none has it exactly."""
    alike = [given for given in table.columns if given.strip().casefold() == name.casefold()]
    if name not in table.columns and len(alike) != 1:
        raise ValueError(
            f"The table has no column {name!r}; name one of {list(table.columns)!r:.200} in {role}="
        )
    found = name if name in table.columns else alike[0]
    if not (present := table.columns[found].present).all():
        raise ValueError(f"Row {np.argmin(present)} has no value in the column {found!r}")
    return found
