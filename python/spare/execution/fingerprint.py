"""Tells whether two runs were given the same data and settings."""

import functools
import hashlib
import json
import pickle
import types
from typing import Any

lazy import joblib

from ..data.samples import is_networkx
from ..saving.state import Encoder


class _Describer(Encoder):
    """Describes any value by its content, the same in every process."""

    def __init__(self) -> None:
        super().__init__()
        self._open: list[Any] = []

    def earlier(self, value: Any) -> None:
        return None

    def state_of(self, value: Any) -> Any:
        return {name: v for name, v in super().state_of(value).items() if name != "n_jobs"}

    def foreign(self, value: Any) -> Any:
        if any(value is other for other in self._open):  # a function that calls itself
            return None
        self._open.append(value)
        try:
            return self.encode([type(value).__name__, self._content(value)])
        finally:
            self._open.pop()

    def _content(self, value: Any) -> Any:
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
            return value.__name__
        if is_networkx(value):
            return [list(value.nodes(data=True)), list(value.edges(data=True))]
        if hasattr(value, "get_params"):
            return {k: v for k, v in value.get_params(deep=False).items() if k != "n_jobs"}
        try:
            return joblib.hash(value)
        except pickle.PicklingError, TypeError, AttributeError:  # such as a lock or a file
            return None


def fingerprint(value: Any) -> str:
    """Return a digest of a value. Thread counts and the paths of files play no part."""
    describer = _Describer()
    digest = hashlib.sha256(json.dumps(describer.encode(value)).encode())
    for buffer in describer.buffers:
        digest.update(buffer)
    return digest.hexdigest()
