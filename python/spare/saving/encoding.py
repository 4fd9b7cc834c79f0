"""Objects as JSON and one run of array bytes. No function is stored."""

from typing import Any

import numpy as np

from .._saved import EXTRA, Fields, Saved, form_of
from .._saved_classes import id_of
from ..data.layouts import Steps
from .sklearn_objects import sklearn_form
from .values import KINDS, kind_named

PLAIN = frozenset([type(None), bool, int, float, str])
PLAIN_KINDS = "biufcSUmM"


class NotSavable(ValueError):
    """A value that is not data; `path` leads to it, innermost name first."""

    def __init__(self, what: str) -> None:
        super().__init__(what)
        self.path: list[str] = []


class Encoder:
    """Turns a value into JSON. Anything but a list or a plain value becomes {kind: content}."""

    def __init__(self) -> None:
        self.buffers: list[Any] = []
        self._size = 0
        self._seen: dict[int, tuple[int, Any]] = {}

    def encode(self, value: Any) -> Any:
        """Return the JSON form; the bytes of arrays go to `buffers`."""
        kind: Any = type(value)
        if kind in PLAIN:
            return value
        if kind is list:
            return self._items(value)
        if kind is dict:
            return {"dict": [self._items(value), list(self._fields(value).values())]}
        if name := kind_named(kind):
            return {name: self.encode(KINDS[name].write(value))}
        if isinstance(value, np.generic):
            return {"scalar": self._array(np.asarray(value))}
        if isinstance(value, np.dtype):
            return {"dtype": self._dtype(value)}
        if id(value) in self._seen:
            return {"same": self._seen[id(value)][0]}
        self._seen[id(value)] = len(self._seen), value  # held, so that its id is not reused
        if kind in (np.ndarray, np.memmap, Steps):
            return {"array": self._array(value)}
        form = _form(value)
        return {"object": form | {key: self._fields(form[key]) for key in ("params", "state")}}

    def _items(self, values: Any) -> list[Any]:
        if PLAIN.issuperset(map(type, values)):
            return list(values)
        return [self.encode(value) for value in values]

    def _fields(self, values: dict[Any, Any]) -> dict[Any, Any]:
        encoded = {}
        for name, value in values.items():
            try:
                encoded[name] = self.encode(value)
            except NotSavable as error:
                error.path.append(str(name))
                raise
        return encoded

    def _dtype(self, dtype: Any) -> Any:
        if dtype.kind == "T":
            missing = {"na_object": dtype.na_object} if hasattr(dtype, "na_object") else {}
            return {"strings": self._fields({"coerce": dtype.coerce} | missing)}
        if dtype.names:
            return {"fields": [[name, self._dtype(dtype[name])] for name in dtype.names]}
        if dtype.kind not in PLAIN_KINDS + "O":
            raise NotSavable(f"an array of {dtype}")
        return "O" if dtype.kind == "O" else dtype.str

    def _array(self, array: Any) -> list[Any]:
        dtype = self._dtype(array.dtype)
        if names := array.dtype.names:
            return [dtype, array.shape, [self._array(array[name]) for name in names], "C"]
        if array.dtype.kind not in PLAIN_KINDS:
            return [dtype, array.shape, self._items(array.ravel().tolist()), "C"]
        order = "F" if array.flags.f_contiguous and not array.flags.c_contiguous else "C"
        self.buffers.append(np.ravel(array, order).view(np.uint8) if array.nbytes else b"")  # type: ignore[call-overload]
        self._size += array.nbytes
        return [dtype, array.shape, self._size - array.nbytes, order]


def _form(value: Any) -> Fields:
    """Return the form of an object of a listed class, and refuse any other."""
    kind = type(value)
    name = id_of(kind)
    if name and isinstance(value, Saved):
        form = form_of(value)
        for key in value._local_state:
            form["state"].pop(key, None)
        for attribute in form["state"].get(EXTRA, ()):
            if attribute.startswith("_"):
                raise NotSavable(f"{attribute}, which {kind.__name__} does not declare in _state")
        return form
    if name and hasattr(value, "_asdict"):  # a named tuple cannot derive from Saved
        return {"type": name, "version": 1, "params": value._asdict(), "state": {}}
    if found := sklearn_form(value):
        return found
    if callable(value) and not isinstance(value, Saved):
        raise NotSavable(f"the Python callable {getattr(value, '__qualname__', kind.__qualname__)}")
    raise NotSavable(f"a {kind.__module__}.{kind.__qualname__}")
