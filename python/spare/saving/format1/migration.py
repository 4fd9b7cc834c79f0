"""Rewrites a format 1 tree as format 2. It is frozen, and knows nothing of today's classes."""

import copy
from collections.abc import Sequence
from typing import Any

from ..._saved import EXTRA, Fields
from .classes import FITTED, IDS, KEYS, PARAMETERS, PARTS
from .node import Node
from .pins import PINS

# The two arrays of a representative of vectors, and whether the second is a matrix.
_VECTOR_MODELS = {
    "Centroid": ("mean", "sum", False),
    "FuzzyHyperbox": ("lower", "upper", False),
    "Mahalanobis": ("mean", "factor", True),
    "Rlse": ("hyperplane", "factor", True),
}


def migrated(tree: Any, nodes: Sequence[Node], memo: dict[int, Any]) -> Any:
    """Rewrite a tree's nodes, which are listed outermost first, and return the tree built.

    `memo` gives, by `id`, what stands for a value in the result, as for `copy.deepcopy`.
    """
    objects = [node for node in reversed(nodes) if node.name not in PARTS]
    for node in objects:
        _rewrite(node)
    for node in objects:
        for apply in PINS[node.name]:
            apply(node)
    return copy.deepcopy(tree, memo)


def _rewrite(node: Node) -> None:
    fields = dict(node.fields)
    node.type = IDS[node.name]
    node.params = {name: fields.pop(name) for name in PARAMETERS[node.name] if name in fields}
    node.state = _unpacked(node.name, fields)
    for name in [name for name in fields if name in KEYS or name in FITTED]:
        # A user's subclass may have used one of these names for itself.
        if node.subclass is None or name in KEYS:
            node.state[KEYS.get(name, name)] = fields.pop(name)
    if fields:
        node.state[EXTRA] = fields


def _unpacked(name: str, fields: Fields) -> Fields:
    """Return the state that was in internal classes or the core's layout, and remove its fields."""
    if name == "Graph":
        fields.pop("_packed", None)
        return _graphs(fields.pop("_origin")[0].fields)
    if name == "GraphSet":
        return _graphs(fields.pop("_arrays").fields)
    if name == "Labels":
        columns = {key: _column(column) for key, column in fields.pop("columns").items()}
        return {"columns": columns} | {key: fields.pop(key) for key in ("count", "categorical")}
    if name == "Integer":
        fields.pop("zero", None)  # its base class's parameter
    if name == "MMNet":
        fields.pop("_settings", None)  # see its pin
    if "_numbers" not in fields:
        return {}
    numbers = fields.pop("_numbers")
    if name not in _VECTOR_MODELS:
        size = round((len(numbers) - 1) ** 0.5)
        return {"count": int(numbers[0]), "distances": numbers[1:].reshape(size, size)}
    first, second, matrix = _VECTOR_MODELS[name]
    size = int(numbers[1])
    rest = numbers[2 + size :]
    return {
        "count": int(numbers[0]),
        first: numbers[2 : 2 + size],
        second: rest.reshape(size, -1) if matrix else rest,
    }


def _graphs(packed: Fields) -> Fields:
    same = "vertex_offsets", "edge_offsets", "directed", "vertex_labels", "edge_labels", "sources"
    return {key: packed[key] for key in same} | {
        "edges": packed["ends"],
        "vertex_ids": packed["ids"],
    }


def _column(column: Node) -> Fields:
    if column.name == "Numbers":
        return {"numbers": column.fields["rows"], "scalar": column.fields["scalar"]}
    return {"values": column.fields["values"], "codes": column.fields["codes"]}
