"""Pictures of graphs, and of the edits between two."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import is_color_like
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from ..data.adapters import from_rdkit
from ..data.columns import Numbers
from ..data.edit_path import EditPath
from ..data.graph import Graph, as_graphs
from ..data.samples import Floats, as_floats, is_molecule
from .canvas import axes_or_new
from .colors import category_colors, number_colors
from .layouts import bond_orders, coordinates, flattened, free_layout, layout
from .strokes import DOT, INK, draw, edge_length, figure_size, finish, frame

COLORS = {"kept": "0.35", "relabelled": "#0072b2", "deleted": "#d55e00", "inserted": "#009e73"}


def _per_vertex(g: Graph, given: Any, what: str, shapes: Sequence[tuple[int, ...]]) -> Floats:
    if isinstance(given, Mapping):
        given = [given.get(vertex, np.full(shapes[0], np.nan)) for vertex in g.vertices]
    values = as_floats(given)
    if len(values.shape) == 0 or len(values) != g.order or values.shape[1:] not in shapes:
        raise ValueError(
            f"Expected {what} for each of {g.order} vertices, not the shape {values.shape}"
        )
    return values


def _vertex_colors(ax: Any, g: Graph, color: Any, cmap: Any, colorbar: bool | str) -> Any:
    labels = g._packed.vertex_labels
    if not isinstance(color, str):
        return number_colors(ax, _per_vertex(g, color, "a number", [()]), cmap, colorbar)
    if color not in labels.columns:
        raise ValueError(f"color is no colour, and no attribute among {labels.names()}: {color!r}")
    column, title = labels.columns[color], color if colorbar is True else colorbar
    if isinstance(column, Numbers) and column.scalar and color not in labels.categorical:
        return number_colors(ax, column.rows[:, 0], cmap, title)
    return category_colors(ax, column.categories.tolist(), title)


def graph(
    g: Any,
    label: str | None = None,
    color: Any = None,
    ax: Any = None,
    *,
    positions: Any = None,
    cmap: Any = None,
    colorbar: bool | str = True,
) -> Any:
    """Draw a graph, and return the axes.

    A molecule is drawn as a structural formula, with its bond orders and without plain carbons.

    Parameters
    ----------
    g : Graph, networkx graph, RDKit molecule or SMILES
    label : str, optional
        A vertex attribute to write on the vertices, or "id".
    color : matplotlib colour, str, or a number for each vertex, optional
        A vertex attribute's name colours by its values. Numbers come as an array, or as a
        dictionary by vertex; if they have both signs, the scale is centred on 0.
    ax : matplotlib axes, optional
        By default a new figure, as large as the graph needs.
    positions : array of shape (order, 2) or (order, 3), or dict, optional
        By default `x` and `y`, `pos` or another 2-D vector attribute, or else a computed layout.
    cmap : matplotlib colour map or its name, optional
    colorbar : bool or str
        Whether to show the scale of the colours, or its title.
    """
    g = as_drawn(g)
    if positions is None:
        points = layout(g)
    else:
        points = _per_vertex(g, positions, "two or three coordinates", [(2,), (3,)])
        if not np.isfinite(points).all():
            raise ValueError("positions must give every vertex finite coordinates")
        points = flattened(points)
    edge = edge_length(g, points)
    named = isinstance(color, str) and color in g._packed.vertex_labels.columns
    # Three numbers are a colour only as a tuple.
    single = color is None or (
        isinstance(color, str | tuple) and not named and is_color_like(color)
    )
    width, height = figure_size(points, edge, (3.5, 2.8))
    ax = axes_or_new(ax, (width + (not single and colorbar is not False), height))
    if single:
        ink = color or ("C0" if bond_orders(g) is None else INK)
        colors = [[ink] * g.order, [ink] * g.size]
    else:
        colors = [_vertex_colors(ax, g, color, cmap, colorbar), [INK] * g.size]
    draw(ax, g, points, label, colors, edge, frame(ax, points, edge), filled=not single)
    if not g.order:
        ax.text(0.5, 0.5, "empty", color=INK, ha="center", va="center", transform=ax.transAxes)
    return finish(ax)


def as_drawn(g: Any) -> Graph:
    """Return one graph of any type; a molecule keeps a flat drawing that it comes with."""
    if is_molecule(g) and g.GetNumConformers() and not g.GetConformer().Is3D():
        return from_rdkit(g, positions=True)
    return from_rdkit(g) if isinstance(g, str) else as_graphs([g])[0]


def _side_by_side(g: Graph, h: Graph, pairs: Any) -> tuple[Floats, Floats]:
    """Place two graphs on one scale. Without coordinates, mapped vertices get the same place."""
    left, right = coordinates(g), coordinates(h)
    if (left is None or right is None) and bond_orders(g) and bond_orders(h):
        left, right = layout(g), layout(h)
        if len(pairs) > 1:  # turned so that mapped atoms lie alike
            a, b = (p - p.mean(axis=0) for p in (left[pairs[:, 0]], right[pairs[:, 1]]))
            u, _, v = np.linalg.svd(b.T @ a)
            right = right @ u @ v
    if left is None or right is None:
        places = np.full(h.order, -1)
        places[pairs[:, 1]] = pairs[:, 0]
        inserted = np.flatnonzero(places < 0)
        places[inserted] = g.order + np.arange(len(inserted))
        ends = np.vstack([g._packed.ends, places[h._packed.ends]])
        union = free_layout(g.order + len(inserted), ends)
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
    g, h = as_drawn(a), as_drawn(b)
    colors = _colors(path, g, "source"), _colors(path, h, "target")
    sources, targets = ({v: i for i, v in enumerate(side.vertices)} for side in (g, h))
    pairs = np.array([(sources[u], targets[v]) for u, v in path.mapping.items()], int).reshape(
        -1, 2
    )
    left, right = _side_by_side(g, h, pairs)
    points = np.vstack([left, right])
    edge = max(
        edge_length(side, at)
        for side, at in ((g, left), (h, right))
        if side.order or not len(points)
    )
    ax = axes_or_new(ax, figure_size(points, edge, (8, 4.5)))
    room = frame(ax, points, edge)
    dotted: Any = {"color": "0.6", "linestyle": ":", "linewidth": 0.8}
    for i, k in pairs:
        bow: Any = {"arrowstyle": "-", "connectionstyle": "arc3,rad=-0.12", "zorder": 0}
        ax.add_patch(FancyArrowPatch(left[i], right[k], **bow, **dotted))
    draw(ax, g, left, label, colors[0], edge, room)
    draw(ax, h, right, label, colors[1], edge, room)
    keys = [Line2D([], [], color=color, marker="o", ms=DOT) for color in COLORS.values()]
    place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "frameon": False, "ncols": 5}
    tight = {"fontsize": "small", "columnspacing": 1, "handlelength": 1.5, "handletextpad": 0.4}
    ax.legend([*keys, Line2D([], [], **dotted)], [*COLORS, "image"], **place, **tight)
    proof = "exact" if path.exact else f"no path costs less than {path.lower_bound:.4g}"
    ax.set_title(f"Cost {path.cost:.4g} ({proof})")
    return finish(ax)
