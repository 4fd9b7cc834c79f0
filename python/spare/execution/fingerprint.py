"""Tells whether two runs were given the same data and settings."""

import functools
import hashlib
import pickle
import types
from typing import Any

import numpy as np
lazy import joblib

from .._saved import Saved, form_of
from .._saved_classes import id_of

_PLAIN = frozenset([type(None), bool, int, float, str, bytes, range])


class _Digest:
    """Hashes any value by its content, the same in every process."""

    def __init__(self) -> None:
        self.hash = hashlib.sha256()
        self._open: set[int] = set()

    def _text(self, value: Any) -> None:
        self.hash.update(ascii(value).encode() + b"\n")

    def add(self, value: Any) -> None:
        kind = type(value)
        if kind in _PLAIN or (kind in (list, tuple) and _PLAIN.issuperset(map(type, value))):
            self._text(value)
        elif kind in (np.ndarray, np.memmap) and value.dtype.kind in "biufcSUmM":
            self._text((value.dtype.str, value.shape))
            self.hash.update(value.ravel().view(np.uint8) if value.nbytes else b"")
        elif id(value) not in self._open:  # it is open if a function calls itself
            self._open.add(id(value))
            parts = _parts(value)
            self._text((id_of(kind) or kind.__name__, len(parts)))
            for part in parts:
                self.add(part)
            self._open.remove(id(value))


def _without(fields: dict[str, Any], *names: str) -> list[Any]:
    return [(name, value) for name, value in fields.items() if name not in names]


def _parts(value: Any) -> list[Any]:
    """Return the values that make up a value."""
    if id_of(type(value)) and isinstance(value, Saved):
        form = form_of(value)
        return [_without(form["params"], "n_jobs"), _without(form["state"], *value._local_state)]
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, np.generic):
        return [np.asarray(value)]
    if isinstance(value, np.ndarray):
        return [value.shape, value.tolist()]
    if isinstance(value, types.FunctionType):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, cells]
    if isinstance(value, types.CodeType):
        return [value.co_code, value.co_consts, value.co_names]
    if isinstance(value, types.MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, type | types.ModuleType):
        return [value.__name__]
    if hasattr(value, "__networkx_backend__"):
        return [list(value.nodes(data=True)), list(value.edges(data=True))]
    if hasattr(value, "get_params"):
        return _without(value.get_params(deep=False), "n_jobs")
    try:
        return [joblib.hash(value)]
    except pickle.PicklingError, TypeError, AttributeError:  # such as a lock or a file
        return []


def fingerprint(value: Any) -> str:
    """Return a digest of a value. Thread counts and the paths of files play no part."""
    digest = _Digest()
    digest.add(value)
    return digest.hash.hexdigest()
