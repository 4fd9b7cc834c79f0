"""Reads pickles, of this version or of the first release, whose modules have since moved."""

import copyreg
import pkgutil
from typing import IO, Any

from joblib.numpy_pickle import NumpyUnpickler

from ..._saved import Saved, blank, pickles_itself
from ..._saved_classes import class_of
from .classes import IDS, PARTS
from .migration import migrated
from .node import Node


def read_pickle(stream: IO[bytes]) -> Any:
    """Unpickle an object, and migrate those of the first release wherever they are within it."""
    unpickler = _Unpickler(stream)
    tree = unpickler.load()
    return migrated(tree, unpickler.nodes, unpickler.classes) if unpickler.classes else tree


class _Method:
    """A bound method of an object that is not built yet."""

    def __init__(self, node: Node, name: str) -> None:
        self._arguments = node, name

    def __reduce_ex__(self, protocol: Any) -> Any:
        return getattr, self._arguments


def _getattr(owner: Any, name: str) -> Any:
    return _Method(owner, name) if isinstance(owner, Node) else getattr(owner, name)


def _reconstructor(cls: Any, base: Any, state: Any) -> Any:
    """Make an object as protocols 0 and 1 do, which would not call a node's `__new__`."""
    return cls.__new__(cls) if issubclass(cls, Node) else _RECONSTRUCTOR(cls, base, state)


_RECONSTRUCTOR = vars(copyreg)["_reconstructor"]


class _Unpickler(NumpyUnpickler):
    """Makes a `Node` wherever the pickle has an object of the first release.

    Its base reads plain pickles, and also the arrays within those of `joblib.dump`.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__("", stream, ensure_native_byte_order=False)
        self.nodes: list[Node] = []
        self.classes: dict[int, Any] = {}
        """Today's classes by the `id` of their stand-ins, for pickles that hold a class itself."""
        self._current = False

    def find_class(self, module: str, name: str) -> Any:
        if self._current or module == blank.__module__:
            self._current = True
            return super().find_class(module, name)
        if module.partition(".")[0] == "spare":
            if name in IDS or name in PARTS:
                return self._stand_in(name, None)
            if name in ("EditOperation", "Leaderboard"):
                return class_of(name)
            if name in pkgutil.resolve_name("spare:__all__"):
                return pkgutil.resolve_name(f"spare:{name}")
        found = super().find_class(module, name)
        if isinstance(found, type) and issubclass(found, Saved) and not pickles_itself(found):
            ours = (base.__name__ for base in found.__mro__ if base.__module__.startswith("spare."))
            if base := next((base for base in ours if base in IDS), None):
                return self._stand_in(base, found)
        if found is _RECONSTRUCTOR:
            return _reconstructor
        return _getattr if found is getattr else found

    def _stand_in(self, name: str, subclass: type | None) -> type:
        def new(cls: type[Node]) -> Node:
            node = object.__new__(cls)
            Node.__init__(node)
            self.nodes.append(node)
            return node

        cls = type(name, (Node,), {"__new__": new, "name": name, "subclass": subclass})
        self.classes[id(cls)] = subclass or (class_of(IDS[name]) if name in IDS else cls)
        return cls
