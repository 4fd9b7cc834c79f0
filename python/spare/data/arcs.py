"""Sets of graphs from formats that list arcs, and write an undirected edge as two."""

from collections.abc import Callable

import numpy as np

from .. import _core
from .columns import Numbers
from .labels import Labels
from .packing import Packed, pack_arrays
from .samples import Integers, offsets_of


def merge_arcs(
    arcs: Integers, labels: Labels, directed: bool, where: Callable[[int], str], advice: str = ""
) -> tuple[Integers, bool]:
    """Return the positions of the arcs that stand for edges, and whether those are directed.

    Identical repeats are one arc. Unless `directed`, the edges are undirected if every arc has an
    identically labelled reverse.
    """
    blocks = [
        np.nan_to_num(c.rows, nan=np.inf) if isinstance(c, Numbers) else c.codes[:, None]
        for c in labels.columns.values()
    ]
    codes = np.hstack([np.empty((len(arcs), 0)), *blocks])
    kept, directed, parallel = _core.merge_arcs(arcs.max(initial=0) + 1, arcs, codes, directed)
    if parallel is not None:
        raise ValueError(
            f"{where(parallel)}: the edge appears twice, with different labels; parallel edges are "
            f"not allowed{advice}"
        )
    return kept, directed


def pack_arcs(
    orders: Integers,
    arcs: Integers,
    vertex_labels: Labels,
    arc_labels: Labels,
    where: Callable[[int], str],
) -> Packed:
    """Pack graphs whose arcs number the vertices of all graphs in a row."""
    offsets = offsets_of(orders)
    kept, directed = merge_arcs(arcs, arc_labels, False, where)
    graph_of = np.repeat(np.arange(len(orders)), orders)[arcs[kept, 0]]
    order = np.argsort(graph_of, kind="stable")
    kept, graph_of = kept[order], graph_of[order]
    return pack_arrays(
        orders,
        np.bincount(graph_of, minlength=len(orders)),
        arcs.take(kept, axis=0) - offsets[graph_of, None],
        directed,
        vertex_labels,
        arc_labels._take(kept),
    )
