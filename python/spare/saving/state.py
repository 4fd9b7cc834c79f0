"""Objects as JSON and one run of array bytes, and back. No function is stored or called."""

import inspect
import math
import os
from pathlib import Path
from typing import Any

import numpy as np

from ..data.packing import Packed
from .classes import saved_class, saved_name

_PLAIN = frozenset([type(None), bool, int, float, str])
_CONTAINERS = (tuple, list, dict)
_PLAIN_KINDS = "biufcSUmM"
_GENERATORS = ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")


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
        if kind in _PLAIN:
            return value
        if kind is list:
            return self._items(value)
        if kind is tuple:
            return {"tuple": self._items(value)}
        if kind in (set, frozenset):
            return {kind.__name__: self._items(sorted(value, key=repr))}
        if kind is dict:
            return {"dict": [self._items(value), self._fields(value)]}
        if isinstance(value, np.generic):
            return {"scalar": self._array(np.asarray(value))}
        if kind is bytes:
            return {"bytes": value.hex()}
        if kind is range:
            return {"range": [value.start, value.stop, value.step]}
        if isinstance(value, Path):
            return {"path": os.fspath(value)}
        if isinstance(value, np.dtype) and value.kind in _PLAIN_KINDS:
            return {"dtype": value.str}
        if kind is np.random.RandomState:
            return {"random_state": self.encode(value.get_state(legacy=False))}
        if kind is np.random.Generator:
            return {"generator": self.encode(value.bit_generator.state)}
        if kind in (np.ndarray, np.memmap):
            return self.earlier(value) or {"array": self._array(value)}
        name = saved_name(kind)
        if name is None:
            return self.foreign(value)
        if kind.__new__ is not object.__new__:
            return self._record(name, value)
        return self.earlier(value) or {"object": [name, self._state(value)]}

    def earlier(self, value: Any) -> Any:
        """Return a reference if this array or object was met before."""
        if id(value) in self._seen:
            return {"same": self._seen[id(value)][0]}
        self._seen[id(value)] = len(self._seen), value
        return None

    def foreign(self, value: Any) -> Any:
        """Deal with a value that is neither data nor of an allowed class."""
        if callable(value):
            name = getattr(value, "__qualname__", type(value).__qualname__)
            raise NotSavable(f"the Python callable {name}")
        raise NotSavable(f"a {type(value).__module__}.{type(value).__qualname__}")

    def state_of(self, value: Any) -> Any:
        """Return what pickle would store, less the paths of the files that graphs came from."""
        state = value.__getstate__() or {}
        if isinstance(value, Packed):
            return state | {"sources": [None] * len(value.sources)}
        return state

    def _record(self, name: str, value: Any) -> Any:
        """Encode a class that is built on a container, whose content is not in its state."""
        if not isinstance(value, _CONTAINERS) or getattr(value, "__dict__", None):
            return self.foreign(value)
        return {"record": [name, self._items(value.items() if isinstance(value, dict) else value)]}

    def _items(self, values: Any) -> list[Any]:
        if _PLAIN.issuperset(map(type, values)):
            return list(values)
        return [self.encode(value) for value in values]

    def _fields(self, values: dict[Any, Any]) -> list[Any]:
        encoded = []
        for name, value in values.items():
            try:
                encoded.append(self.encode(value))
            except NotSavable as error:
                error.path.append(str(name))
                raise
        return encoded

    def _state(self, value: Any) -> Any:
        state = self.state_of(value)
        if type(state) is not dict:
            raise NotSavable(f"a {type(value).__name__}, whose state is not a dictionary")
        return dict(zip(state, self._fields(state), strict=True))

    def _array(self, array: Any) -> list[Any]:
        if array.dtype == object:
            return ["O", array.shape, self._items(array.ravel().tolist()), "C"]
        if array.dtype.kind not in _PLAIN_KINDS:
            raise NotSavable(f"an array of {array.dtype}")
        order = "F" if array.flags.f_contiguous and not array.flags.c_contiguous else "C"
        self.buffers.append(np.ravel(array, order).view(np.uint8) if array.nbytes else b"")  # type: ignore[call-overload]
        self._size += array.nbytes
        return [array.dtype.str, array.shape, self._size - array.nbytes, order]


class UnknownClass(ValueError):
    """A saved class that is not on the allow-list."""


class Decoder:
    """Rebuilds what `Encoder` wrote. A malformed form raises one of Python's common errors."""

    def __init__(self, buffer: bytes) -> None:
        self._buffer = buffer
        self._used = 0
        self._seen: list[Any] = []

    def decode(self, form: Any) -> Any:
        """Return the value of a JSON form."""
        if type(form) is list:
            return form if _PLAIN.issuperset(map(type, form)) else list(map(self.decode, form))
        if type(form) is not dict:
            return form
        ((kind, content),) = form.items()
        match kind:
            case "tuple":
                return tuple(self.decode(content))
            case "set":
                return set(self.decode(content))
            case "frozenset":
                return frozenset(self.decode(content))
            case "dict":
                return dict(zip(*self.decode(content), strict=True))
            case "bytes":
                return bytes.fromhex(content)
            case "range":
                return range(*content)
            case "path":
                return Path(content)
            case "dtype":
                return _dtype(content)
            case "scalar":
                return self._array(*content)[()]
            case "random_state" | "generator":
                return _random(self.decode(content), legacy=kind == "random_state")
            case "same":
                return self._seen[content]
            case "array":
                place = len(self._seen)
                self._seen.append(None)
                self._seen[place] = self._array(*content)
                return self._seen[place]
            case "record":
                return _record(_class(content[0]), self.decode(content[1]))
            case "object":
                return self._object(*content)
        raise ValueError(f"unknown kind of value {kind!r:.40}")

    def _array(self, dtype: str, shape: list[int], content: Any, order: Any) -> Any:
        if dtype == "O":
            return np.fromiter(self.decode(content), object, len(content)).reshape(shape)
        kind = _dtype(dtype)
        # Each byte is used once, so that a small file cannot ask for much memory.
        size = math.prod(map(int, shape)) * kind.itemsize
        if content != self._used or not 0 <= size <= len(self._buffer) - content:
            raise ValueError("an array does not lie within the file")
        self._used += size
        values = np.frombuffer(self._buffer, kind, size // kind.itemsize, content).copy()
        return values.reshape(shape, order=order)

    def _object(self, name: str, fields: dict[str, Any]) -> Any:
        cls = _class(name)
        value: Any = object.__new__(cls)
        self._seen.append(value)
        state = {field: self.decode(form) for field, form in fields.items()}
        if hasattr(cls, "get_params"):  # a parameter that is newer than the file has its default
            given = inspect.signature(cls).parameters.values()
            state |= {
                p.name: p.default for p in given if p.name not in state and p.default is not p.empty
            }
        if name == "sklearn.Pipeline":
            state["memory"] = None  # it names a folder of pickles
        if hasattr(cls, "__setstate__"):
            value.__setstate__(state)
        else:
            vars(value).update(state)
        return value


def _class(name: str) -> Any:
    cls = saved_class(name)
    if cls is None:
        raise UnknownClass(name)
    return cls


def _record(cls: Any, items: list[Any]) -> Any:
    if issubclass(cls, tuple):
        return tuple.__new__(cls, items)
    base: Any = list if issubclass(cls, list) else dict
    value = base.__new__(cls)
    base.__init__(value, items)
    return value


def _dtype(text: str) -> Any:
    dtype = np.dtype(str(text))
    if dtype.kind not in _PLAIN_KINDS or not dtype.itemsize:
        raise ValueError(f"an array of {dtype}")
    return dtype


def _random(state: dict[str, Any], legacy: bool) -> Any:
    bits = getattr(np.random, _GENERATORS[_GENERATORS.index(state["bit_generator"])])()
    if not legacy:
        bits.state = state
        return np.random.Generator(bits)
    random = np.random.RandomState(bits)
    random.set_state(state)
    return random
