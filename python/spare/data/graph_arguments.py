"""Checks and conversions of what `Graph` is given."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .columns import column_of
from .frames import table_of
from .labels import Labels
from .samples import hashable, is_frame, is_networkx


def require_vertex_ids(vertices: Any, edges: Any) -> None:
    """Refuse a whole graph in the place of its vertices, which would lose the edges."""
    if isinstance(vertices, int | range):
        return
    if is_networkx(vertices) and edges is None:
        raise ValueError("Graph takes vertices and edges; from_networkx converts a networkx graph")
    listed = isinstance(vertices, list | tuple) and len(vertices) > 0
    table = len(getattr(vertices, "shape", ())) > 1 or (
        listed and isinstance(vertices[0], list | np.ndarray)
    )
    pairs = listed and all(isinstance(v, tuple) and len(v) in (2, 3) for v in vertices)
    if table or (edges is None and (pairs or isinstance(vertices, dict))):
        raise ValueError(
            "Graph takes the vertices first, and then the edges. Use Graph.from_adjacency for a "
            "matrix and Graph.from_edges for a list of edges, or pass edges=[] if there are none"
        )


def labels_of(
    kind: str, items: Sequence[Any], attrs: Any, categorical: frozenset[str] = frozenset()
) -> Labels:
    """Return the attributes of the vertices or edges `items`; `kind` is "Vertex" or "Edge"."""
    count = len(items)
    if is_frame(attrs):
        _require_same_order(attrs, items, "The attributes")
        table = table_of(attrs)
        if len(table) != count:
            raise ValueError(f"The attributes need {count} rows, one per {kind.lower()}")
        return Labels(count, table.columns, categorical | table.categorical)
    columns = {}
    for name, values in ({} if attrs is None else attrs).items():
        if isinstance(values, Mapping):
            keys = list(map(hashable, items))
            if unknown := values.keys() - set(keys):
                raise ValueError(
                    f"Attribute {name!r} names the unknown {kind.lower()} {unknown.pop()!r}"
                )
            values = list(map(values.get, keys))
        if isinstance(values, str | set) or not hasattr(values, "__len__") or len(values) != count:
            raise ValueError(f"Attribute {name!r} needs {count} values, one per {kind.lower()}")
        if kind == "Vertex":
            _require_same_order(values, items, f"Attribute {name!r}")
        columns[name] = column_of(name, values, lambda i: f"{kind} {i}")
    return Labels(count, columns, categorical)


def _require_same_order(values: Any, ids: Sequence[Any], what: str) -> None:
    index = list(values.index) if hasattr(values, "iloc") else []
    if index and index != list(ids) and set(index) == set(map(hashable, ids)):
        raise ValueError(
            f"{what}: the index has the ids in another order. Use .loc[ids] to match by id, "
            "or .to_numpy() to match by position"
        )
