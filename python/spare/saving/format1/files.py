"""Reads the document of a format 1 file."""

from typing import Any

import numpy as np

from ..._saved import Fields
from ..._saved_classes import UnknownClass, class_of
from ..decoding import Decoder
from ..sklearn_objects import restore_sklearn, sklearn_class
from .classes import IDS, PARTS
from .migration import migrated
from .node import Node


def read_format1(model: Any, buffer: bytes) -> Any:
    """Return the object that a format 1 document describes."""
    decoder = _Decoder(buffer)
    tree = decoder.decode(model)
    return migrated(tree, decoder.nodes, {id(array): array for array in decoder.numeric_arrays()})


class _SklearnNode:
    """One of scikit-learn's objects, which a deep copy builds."""

    def __init__(self, name: str) -> None:
        self.cls = sklearn_class(name)
        self.fields: Fields = {}

    def __reduce_ex__(self, protocol: Any) -> Any:
        return restore_sklearn, (self.cls, self.fields)


class _Decoder(Decoder):
    """Values are written as in format 2, but an object is its class's name and its attributes."""

    def __init__(self, buffer: bytes) -> None:
        super().__init__(buffer)
        self.nodes: list[Node] = []

    def numeric_arrays(self) -> list[Any]:
        """Return the arrays read that hold no nodes, and so need no copy."""
        return [seen for seen in self._seen if type(seen) is np.ndarray and seen.dtype != object]

    def _other(self, kind: str, content: Any) -> Any:
        if kind not in ("object", "record"):
            return super()._other(kind, content)
        path, fields = content
        package, name = path.partition(".")[0], path.rpartition(".")[2]
        node: Any
        if kind == "record" and (package, name) == ("spare", "Leaderboard"):
            return class_of(name)(self.decode(fields))
        if kind == "record" and (package, name) == ("spare", "EditOperation"):
            return class_of(name)(*self.decode(fields))
        if package == "sklearn":
            node = _SklearnNode(path)
        elif package == "spare" and (name in IDS or name in PARTS):
            node = Node()
            node.name = name
            self.nodes.append(node)
        else:
            raise UnknownClass(path)
        self._seen.append(node)
        node.fields = self._fields(fields)
        return node
