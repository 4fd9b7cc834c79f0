"""The values, beside JSON's own and arrays, that classes, ids, labels and parameters can be."""

import collections
import os
import pathlib
import sys
from collections.abc import Callable
from typing import Any, NamedTuple
lazy import datetime
lazy import decimal
lazy import fractions
lazy import uuid

import numpy as np
lazy import pandas as pd
lazy from scipy import sparse

_GENERATORS = ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")
_SPARSE = "csr_array", "csr_matrix", "csc_array", "csc_matrix", "coo_array", "coo_matrix"


class Kind(NamedTuple):
    """How values of some exact classes, given as "module.Class", become simpler ones and back."""

    classes: str
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


def _bits(state: dict[str, Any]) -> Any:
    return getattr(np.random, _GENERATORS[_GENERATORS.index(state["bit_generator"])])()


def _generator(state: dict[str, Any]) -> Any:
    bits = _bits(state)
    bits.state = state
    return np.random.Generator(bits)


def _random_state(state: dict[str, Any]) -> Any:
    random = np.random.RandomState(_bits(state))
    random.set_state(state)
    return random


def _sparse_parts(matrix: Any) -> list[Any]:
    entries = matrix.tocoo()
    return [type(matrix).__name__, matrix.shape, entries.data, entries.coords]


def _sparse(parts: list[Any]) -> Any:
    name, shape, values, places = parts
    entries = sparse.coo_array((values, places), shape)  # which checks each place
    return getattr(sparse, _SPARSE[_SPARSE.index(name)])(entries)


def _frame(parts: list[Any]) -> Any:
    index, names, columns = parts
    return pd.DataFrame(dict(enumerate(columns)), index).set_axis(names, axis=1)


KINDS = {
    "tuple": Kind("builtins.tuple", list, tuple),
    "set": Kind("builtins.set", lambda v: sorted(v, key=repr), set),
    "frozenset": Kind("builtins.frozenset", lambda v: sorted(v, key=repr), frozenset),
    "bytes": Kind("builtins.bytes", bytes.hex, bytes.fromhex),
    "range": Kind("builtins.range", lambda v: [v.start, v.stop, v.step], lambda c: range(*c)),
    "complex": Kind("builtins.complex", lambda v: [v.real, v.imag], lambda c: complex(*c)),
    "counter": Kind("collections.Counter", dict, collections.Counter),
    "ordered_dict": Kind("collections.OrderedDict", dict, collections.OrderedDict),
    "path": Kind("pathlib.PosixPath pathlib.WindowsPath", os.fspath, pathlib.Path),
    "date": Kind("datetime.date", str, lambda c: datetime.date.fromisoformat(c)),
    "time": Kind("datetime.time", str, lambda c: datetime.time.fromisoformat(c)),
    "datetime": Kind("datetime.datetime", str, lambda c: datetime.datetime.fromisoformat(c)),
    "timedelta": Kind(
        "datetime.timedelta",
        lambda v: [v.days, v.seconds, v.microseconds],
        lambda c: datetime.timedelta(*c),
    ),
    "decimal": Kind("decimal.Decimal", str, lambda c: decimal.Decimal(c)),
    "fraction": Kind(
        "fractions.Fraction",
        lambda v: [v.numerator, v.denominator],
        lambda c: fractions.Fraction(*map(int, c)),
    ),
    "uuid": Kind("uuid.UUID", str, lambda c: uuid.UUID(c)),
    "generator": Kind("numpy.random.Generator", lambda v: v.bit_generator.state, _generator),
    "random_state": Kind(
        "numpy.random.RandomState", lambda v: v.get_state(legacy=False), _random_state
    ),
    "masked": Kind(
        "numpy.ma.MaskedArray", lambda v: [v.data, v.mask], lambda c: np.ma.array(c[0], mask=c[1])
    ),
    "sparse": Kind(" ".join(f"scipy.sparse.{name}" for name in _SPARSE), _sparse_parts, _sparse),
    "na": Kind("pandas.api.typing.NAType", lambda v: None, lambda c: pd.NA),
    "timestamp": Kind("pandas.Timestamp", str, lambda c: pd.Timestamp(c)),
    "index": Kind("pandas.Index pandas.RangeIndex", np.asarray, lambda c: pd.Index(c)),
    "series": Kind(
        "pandas.Series",
        lambda v: [np.asarray(v), v.index, v.name],
        lambda c: pd.Series(c[0], c[1], name=c[2]),
    ),
    "frame": Kind(
        "pandas.DataFrame",
        lambda v: [v.index, v.columns, [np.asarray(column) for _, column in v.items()]],
        _frame,
    ),
}

_BY_NAME = {
    path.rpartition(".")[2]: (path.rpartition(".")[0], name)
    for name, kind in KINDS.items()
    for path in kind.classes.split()
}


def kind_named(cls: type) -> str | None:
    """Return the key in `KINDS` of exactly this class, if any, and import nothing."""
    module, name = _BY_NAME.get(cls.__name__, ("", None))
    return name if getattr(sys.modules.get(module), cls.__name__, None) is cls else None
