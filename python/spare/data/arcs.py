"""Sets of graphs from formats that write an undirected edge as two arcs."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .labels import Labels
from .packing import Packed, pack_arrays
from .samples import Integers, offsets_of


def pack_arcs(
    orders: Integers,
    arcs: Integers,
    vertex_labels: Labels,
    arc_labels: Labels,
    where: Callable[[int], str],
) -> Packed:
    """Pack graphs with numeric labels, whose arcs number the vertices of all graphs in a row.

    The set is undirected only if every arc has an identically labelled reverse.
    """
    offsets = offsets_of(orders)
    tails, heads = arcs.T
    keys = tails * offsets[-1] + heads
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    graph_of = np.repeat(np.arange(len(orders)), orders)[tails]
    if (repeats := order[1:][keys[1:] == keys[:-1]]).size:
        raise ValueError(
            f"{where(int(repeats.min()))}: the arc appears twice; parallel edges are not allowed"
        )
    reverse_keys = heads * offsets[-1] + tails
    reverse_order = np.argsort(reverse_keys, kind="stable")
    undirected = np.array_equal(keys, reverse_keys[reverse_order]) and all(
        np.array_equal(rows.take(order, axis=0), rows.take(reverse_order, axis=0), equal_nan=True)
        for rows in (column.numbers.rows for column in arc_labels.columns.values())
    )
    kept: Any = np.flatnonzero(tails <= heads) if undirected else np.arange(len(arcs))
    kept = kept[np.argsort(graph_of[kept], kind="stable")]
    graph_of = graph_of[kept]
    return pack_arrays(
        orders,
        np.bincount(graph_of, minlength=len(orders)),
        arcs.take(kept, axis=0) - offsets[graph_of, None],
        not undirected,
        vertex_labels,
        arc_labels._take(kept),
    )
