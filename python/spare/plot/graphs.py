"""Pictures of graphs, and of the edits between two."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path
lazy import networkx as nx

from ..data.edit_path import EditPath
from ..data.graph import Graph, as_graphs
from ..data.samples import Floats
from .canvas import axes_or_new, plain

COLORS = {"kept": "0.35", "relabelled": "#0072b2", "deleted": "#d55e00", "inserted": "#009e73"}
MOST_LETTERS = 12
DOT, DISC = 5, 17
"""The diameter in points of a vertex without and with a label."""


def layout(g: Graph) -> Floats:
    """Place the vertices by their `x` and `y`, or a 2-D vector attribute, or else by springs."""
    given = _coordinates(g)
    return _springs(g.order, g._packed.ends) if given is None else given


def _coordinates(g: Graph) -> Floats | None:
    attrs = {n.lower(): v for n, v in g.vertex_attrs.items() if isinstance(v, np.ndarray)}
    if all(name in attrs and attrs[name].ndim == 1 for name in "xy"):
        return np.column_stack([attrs["x"], attrs["y"]]).astype(float)
    return next((v.astype(float) for v in attrs.values() if v.shape[1:] == (2,)), None)


def _springs(order: int, ends: Any) -> Floats:
    skeleton = nx.empty_graph(order)
    skeleton.add_edges_from((a, b) for a, b in ends.tolist() if a != b)
    if 2 < order <= 150 and nx.is_connected(skeleton):
        places = nx.kamada_kawai_layout(skeleton, pos=nx.spring_layout(skeleton, seed=0))
    else:
        places = nx.spring_layout(skeleton, seed=0)
    return np.reshape([places[vertex] for vertex in range(order)], (-1, 2))


def _texts(g: Graph, label: str | None) -> list[str] | None:
    if label is None or not g.order:
        return None
    attrs = g._packed.vertex_labels.lists()
    if label not in attrs and label != "id":
        raise ValueError(f"label must be 'id' or one of {sorted(attrs)}, not {label!r}")
    texts = [
        "" if value is None else f"{value:.3g}" if isinstance(value, float) else str(value).strip()
        for value in attrs.get(label, g.vertices)
    ]
    short = (text[: MOST_LETTERS - 1] + "…" if len(text) > MOST_LETTERS else text for text in texts)
    return ["".join(c if c.isprintable() else " " for c in plain(text)) for text in short]


def _draw(
    ax: Any,
    g: Graph,
    points: Floats,
    label: str | None,
    vertex_colors: Sequence[Any],
    edge_colors: Sequence[Any],
) -> None:
    texts = _texts(g, label)
    diameter = DOT if texts is None else DISC
    lines, line_colors = [], []
    for (a, b), color in zip(g._packed.ends.tolist(), edge_colors, strict=True):
        if a == b:
            ring = MarkerStyle(Path.circle((0, 1), 1))
            size = 1.2 * diameter + 16
            ax.plot(*points[a], marker=ring, ms=size, mfc="none", color=color, mew=1.3, zorder=1)
        elif g.directed:
            gaps: Any = {"shrinkA": diameter / 2, "shrinkB": diameter / 2}
            style = {"arrowstyle": "-|>", "mutation_scale": 9, "lw": 1.2, "color": color}
            ax.add_patch(FancyArrowPatch(points[a], points[b], **gaps, **style))
        else:
            lines.append(points[[a, b]])
            line_colors.append(color)
    ax.add_collection(LineCollection(lines, colors=line_colors, linewidths=1.5))
    if g.order:
        faces = vertex_colors if texts is None else "white"
        ax.scatter(*points.T, diameter**2, facecolors=faces, edgecolors=vertex_colors, zorder=3)
    for (x, y), text in zip(points, texts or (), strict=False):
        ax.text(x, y, text, ha="center", va="center_baseline", fontsize=8, zorder=4)


def _finish(ax: Any) -> Any:
    for artist in (*ax.collections, *ax.lines, *ax.patches):
        artist.set_clip_on(False)
    ax.margins(0.1)
    ax.set_aspect("equal", adjustable="datalim")
    ax.set_axis_off()
    return ax


def graph(g: Any, label: str | None = None, color: str = "C0", ax: Any = None) -> Any:
    """Draw a graph, and return the axes.

    Vertices stand at their `x` and `y`, or at a 2-D vector attribute, if they have one.

    Parameters
    ----------
    g : Graph or networkx graph
    label : str, optional
        A vertex attribute to write on the vertices, or "id".
    color : matplotlib colour
    ax : matplotlib axes, optional
    """
    g = as_graphs([g])[0]
    ax = axes_or_new(ax, (4, 4))
    _draw(ax, g, layout(g), label, [color] * g.order, [color] * g.size)
    if not g.order:
        ax.text(0.5, 0.5, "empty", color=color, ha="center", va="center", transform=ax.transAxes)
    return _finish(ax)


def _side_by_side(g: Graph, h: Graph, pairs: Any) -> tuple[Floats, Floats]:
    """Place two graphs on one scale. Without coordinates, mapped vertices get the same place."""
    left, right = _coordinates(g), _coordinates(h)
    if left is None or right is None:
        places = np.full(h.order, -1)
        places[pairs[:, 1]] = pairs[:, 0]
        inserted = np.flatnonzero(places < 0)
        places[inserted] = g.order + np.arange(len(inserted))
        union = _springs(
            g.order + len(inserted), np.vstack([g._packed.ends, places[h._packed.ends]])
        )
        left, right = union[: g.order], union[places]
    elif g.order and h.order:
        left, right = left - left.mean(axis=0), right - right.mean(axis=0)
    if not (g.order and h.order):
        return left, right
    extent = np.ptp(np.vstack([left, right]), axis=0).max() or 1.0
    shift = left[:, 0].max() - right[:, 0].min() + 0.35 * extent
    return left, right + np.array([shift, 0])


def _colors(path: EditPath, g: Graph, end: str) -> list[list[str]]:
    """Return the colours of the vertices and of the edges of the "source" or "target" graph."""

    def key(item: str, name: Any) -> Any:
        return item, frozenset(name) if item == "edge" and not g.directed else name

    states = {}
    for edit in path.operations:
        if edit.kind == "substitute":
            states[key(edit.item, getattr(edit, end))] = "relabelled" if edit.cost else "kept"
        elif (edit.kind == "delete") == (end == "source"):
            state = "deleted" if edit.kind == "delete" else "inserted"
            states[key(edit.item, getattr(edit, end))] = state
    keys = [key("vertex", v) for v in g.vertices], [key("edge", e) for e in g.edges]
    if set(states) != {*keys[0], *keys[1]}:
        raise ValueError("The path was not found between these two graphs, in this order")
    return [[COLORS[states[item]] for item in items] for items in keys]


def edit_path(a: Any, b: Any, path: EditPath, label: str | None = None, ax: Any = None) -> Any:
    """Draw two graphs side by side with the edits between them, and return the axes.

    Colours tell what is kept, relabelled, deleted and inserted, and dotted lines join each vertex
    to its image.

    Parameters
    ----------
    a, b : Graph or networkx graph
    path : EditPath
        What an edit distance's `match(a, b)` returned.
    label : str, optional
        A vertex attribute to write on the vertices, or "id".
    ax : matplotlib axes, optional
    """
    g, h = as_graphs([a, b])
    colors = _colors(path, g, "source"), _colors(path, h, "target")
    ax = axes_or_new(ax, (8, 4.5))
    sources, targets = ({v: i for i, v in enumerate(side.vertices)} for side in (g, h))
    pairs = np.array([(sources[u], targets[v]) for u, v in path.mapping.items()], int).reshape(
        -1, 2
    )
    left, right = _side_by_side(g, h, pairs)
    dotted: Any = {"color": "0.6", "linestyle": ":", "linewidth": 0.8}
    for i, k in pairs:
        bow: Any = {"arrowstyle": "-", "connectionstyle": "arc3,rad=-0.12", "zorder": 0}
        ax.add_patch(FancyArrowPatch(left[i], right[k], **bow, **dotted))
    _draw(ax, g, left, label, *colors[0])
    _draw(ax, h, right, label, *colors[1])
    keys = [Line2D([], [], color=color, marker="o", ms=DOT) for color in COLORS.values()]
    place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "frameon": False, "ncols": 5}
    tight = {"fontsize": "small", "columnspacing": 1, "handlelength": 1.5, "handletextpad": 0.4}
    ax.legend([*keys, Line2D([], [], **dotted)], [*COLORS, "image"], **place, **tight)
    proof = "exact" if path.exact else f"no path costs less than {path.lower_bound:.4g}"
    ax.set_title(f"Cost {path.cost:.4g} ({proof})")
    return _finish(ax)
