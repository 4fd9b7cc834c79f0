"""Sets of graphs from formats that list arcs, and write an undirected edge as two."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .columns import Numbers
from .labels import Labels
from .packing import Packed, pack_arrays
from .samples import Integers, offsets_of


def _alike(labels: Labels, some: Integers, others: Integers) -> Any:
    """Tell for pairs of labels whether they are equal, missing values included."""
    alike = np.ones(len(some), bool)
    for column in labels.columns.values():
        if isinstance(column, Numbers):
            a, b = column.rows[some], column.rows[others]
            alike &= ((a == b) | (np.isnan(a) & np.isnan(b))).all(axis=1)
        else:
            alike &= column.codes[some] == column.codes[others]
    return alike


def _keys(arcs: Integers) -> Integers:
    return arcs[:, 0] << 32 | arcs[:, 1]


def distinct_arcs(
    arcs: Integers, labels: Labels, where: Callable[[int], str], advice: str = ""
) -> Integers:
    """Return the positions of the arcs that repeat no earlier one; repeats must be identical."""
    keys = _keys(arcs)
    order = np.argsort(keys, kind="stable")
    again = np.flatnonzero(np.diff(keys[order]) == 0)
    repeats = order[again + 1]
    if (unlike := repeats[~_alike(labels, repeats, order[again])]).size:
        raise ValueError(
            f"{where(int(unlike.min()))}: the edge appears twice, with different labels; "
            f"parallel edges are not allowed{advice}"
        )
    return np.delete(np.arange(len(arcs)), repeats)


def _all_reversed(arcs: Integers, labels: Labels) -> bool:
    """Tell whether each of some distinct arcs has a reverse with the same label."""
    keys, reversed_keys = _keys(arcs), _keys(arcs[:, ::-1])
    order, reverse_order = np.argsort(keys, kind="stable"), np.argsort(reversed_keys, kind="stable")
    paired = np.array_equal(keys[order], reversed_keys[reverse_order])
    return paired and bool(_alike(labels, order, reverse_order).all())


def pack_arcs(
    orders: Integers,
    arcs: Integers,
    vertex_labels: Labels,
    arc_labels: Labels,
    where: Callable[[int], str],
) -> Packed:
    """Pack graphs whose arcs number the vertices of all graphs in a row.

    Identical repeats are one arc. The set is undirected only if every arc has an identically
    labelled reverse.
    """
    offsets = offsets_of(orders)
    kept = distinct_arcs(arcs, arc_labels, where)
    if len(kept) < len(arcs):
        arcs, arc_labels = arcs[kept], arc_labels._take(kept)
    undirected = _all_reversed(arcs, arc_labels)
    kept = np.flatnonzero(arcs[:, 0] <= arcs[:, 1]) if undirected else np.arange(len(arcs))
    graph_of = np.repeat(np.arange(len(orders)), orders)[arcs[kept, 0]]
    order = np.argsort(graph_of, kind="stable")
    kept, graph_of = kept[order], graph_of[order]
    return pack_arrays(
        orders,
        np.bincount(graph_of, minlength=len(orders)),
        arcs.take(kept, axis=0) - offsets[graph_of, None],
        not undirected,
        vertex_labels,
        arc_labels._take(kept),
    )
