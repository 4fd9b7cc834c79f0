"""Pictures of graphs."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection

from .._samples import Floats
from ..graphs.graph import Graph, as_graphs
from .canvas import axes_or_new


def layout(g: Graph) -> Floats:
    """Place the vertices by their `x` and `y`, or a 2-D vector attribute, or else by springs."""
    attrs = {n.lower(): v for n, v in g.vertex_attrs.items() if isinstance(v, np.ndarray)}
    if all(name in attrs and attrs[name].ndim == 1 for name in "xy"):
        return np.column_stack([attrs["x"], attrs["y"]])
    for values in attrs.values():
        if values.shape[1:] == (2,):
            return values
    import networkx as nx

    skeleton = nx.empty_graph(g.order)
    skeleton.add_edges_from(g._packed.ends.tolist())
    return np.reshape(list(nx.spring_layout(skeleton, seed=0).values()), (-1, 2))


def graph(g: Any, label: str | None = None, color: str = "C0", ax: Any = None) -> Any:
    """Draw a graph. `label` names a vertex attribute to write on the vertices, or is "id"."""
    g = as_graphs([g])[0]
    ax = axes_or_new(ax, (4, 4))
    points, ends = layout(g), g._packed.ends
    ax.add_collection(LineCollection(list(points[ends]), colors=color))
    ax.scatter(*points.T, s=20, c=color, zorder=2)
    ax.set_aspect("equal", adjustable="datalim")
    ax.set_axis_off()
    return ax
