"""Rebuilds what `Encoder` wrote. Only the constructors of listed classes are called."""

import math
from typing import Any

import numpy as np

from .._saved import EXTRA, FORM_KEYS, Fields, Saved, blank
from .._saved_classes import class_of
from .encoding import PLAIN, PLAIN_KINDS
from .sklearn_objects import restore_sklearn, sklearn_class
from .values import KINDS


class Decoder:
    """Turns JSON into values. A malformed form raises one of Python's common errors."""

    def __init__(self, buffer: bytes) -> None:
        self._buffer = buffer
        self._used = 0
        self._seen: list[Any] = []

    def decode(self, form: Any) -> Any:
        """Return the value of a JSON form."""
        if type(form) is list:
            return form if PLAIN.issuperset(map(type, form)) else list(map(self.decode, form))
        if type(form) is not dict:
            return form
        ((kind, content),) = form.items()
        if kind in KINDS:
            return KINDS[kind].read(self.decode(content))
        match kind:
            case "dict":
                return dict(zip(*self.decode(content), strict=True))
            case "dtype":
                return self._dtype(content)
            case "scalar":
                return self._array(*content)[()]
            case "same":
                return self._seen[content]
            case "array":
                place = len(self._seen)
                self._seen.append(None)
                self._seen[place] = self._array(*content)
                return self._seen[place]
        return self._other(kind, content)

    def _fields(self, forms: Fields) -> Fields:
        return {name: self.decode(form) for name, form in forms.items()}

    def _dtype(self, form: Any) -> Any:
        if type(form) is dict and "fields" in form:
            return np.dtype([(name, self._dtype(own)) for name, own in form["fields"]])
        if type(form) is dict:
            return np.dtypes.StringDType(**self._fields(form["strings"]))
        dtype = np.dtype(str(form))
        if form != "O" and (dtype.kind not in PLAIN_KINDS or not dtype.itemsize):
            raise ValueError(f"an array of {dtype}")
        return dtype

    def _array(self, form: Any, shape: list[int], content: Any, order: Any) -> Any:
        dtype = self._dtype(form)
        if dtype.names:
            columns = [self._array(*column) for column in content]
            expected = [(dtype[name], shape) for name in dtype.names]
            if [(column.dtype, list(column.shape)) for column in columns] != expected:
                raise ValueError("an array does not match its fields")
            return np.asarray(np.rec.fromarrays(columns, dtype)).view(dtype)
        if dtype.kind not in PLAIN_KINDS:
            values = np.fromiter(self.decode(content), object, len(content))
            return values.astype(dtype, copy=False).reshape(shape)
        # Each byte is used once, so that a small file cannot ask for much memory.
        size = math.prod(map(int, shape)) * dtype.itemsize
        if content != self._used or not 0 <= size <= len(self._buffer) - content:
            raise ValueError("an array does not lie within the file")
        self._used += size
        values = np.frombuffer(self._buffer, dtype, size // dtype.itemsize, content).copy()
        return values.reshape(shape, order=order)

    def _other(self, kind: str, content: Any) -> Any:
        if kind != "object":
            raise ValueError(f"unknown kind of value {kind!r:.40}")
        if content.keys() != FORM_KEYS:
            raise ValueError(f"an object has the keys {sorted(content)}")
        name, place = content["type"], len(self._seen)
        cls = sklearn_class(name) if name.startswith("sklearn.") else class_of(name)
        self._seen.append(blank(cls) if issubclass(cls, Saved) else None)
        params, state = self._fields(content["params"]), self._fields(content["state"])
        if issubclass(cls, Saved):
            if private := [key for key in state.get(EXTRA, ()) if key.startswith("_")]:
                raise ValueError(f"{name} has no state {private[0]!r}")
            self._seen[place].__setstate__(content | {"params": params, "state": state})
        elif issubclass(cls, tuple):
            self._seen[place] = cls(**params, **state)
        else:
            self._seen[place] = restore_sklearn(cls, params | state)
        return self._seen[place]
