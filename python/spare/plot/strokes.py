"""The lines, discs and letters of one graph, at a size that suits the room."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.markers import MarkerStyle
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path
lazy from scipy.spatial import KDTree

from ..data.graph import Graph
from ..data.samples import Floats
from .canvas import plain
from .colors import ink_on
from .layouts import bond_orders

ELEMENT_COLORS = {"N": "#2050d0", "O": "#d02020", "S": "#a07800", "P": "#d06000"}
ELEMENT_COLORS |= dict.fromkeys(["F", "Cl", "Br", "I"], "#108040")
INK = "0.2"
MOST_LETTERS = 12
DOT, DISC = 5, 17
"""The largest diameter in points of a vertex without and with a label."""
EDGE_INCHES = 0.42
"""How long an edge is in a new figure, unless that would be too small or too large."""


def edge_length(g: Graph, points: Floats) -> float:
    """Return the usual length of an edge, or less where vertices crowd, in the points' units."""
    distinct = np.unique(points, axis=0)
    if len(distinct) < 2:
        return 1.0
    spacing = 1.4 * np.quantile(KDTree(distinct).query(distinct, [2])[0], 0.2)
    lengths = np.linalg.norm(np.diff(points[g._packed.ends], axis=1)[:, 0], axis=1)
    return float(min(spacing, np.median(lengths[lengths > 0])) if lengths.any() else spacing)


def figure_size(points: Floats, edge: float, least: tuple[float, float]) -> tuple[float, float]:
    """Return the inches that keep these points legible."""
    extent = EDGE_INCHES * (np.ptp(points, axis=0) / edge + 2) if len(points) else np.zeros(2)
    extent *= min(1, 12 / max(extent.max(), 1))
    return max(extent[0], least[0]), max(extent[1], least[1])


def frame(ax: Any, points: Floats, edge: float) -> float:
    """Make room for the points, and return how many typographic points an edge then measures."""
    if not len(points):
        return np.inf
    low, high = points.min(axis=0) - 0.3 * edge, points.max(axis=0) + 0.3 * edge
    ax.update_datalim([low, high])
    room = ax.get_position(original=True).size * ax.figure.bbox.size * 72 / ax.figure.dpi
    return float(edge * (room / (high - low)).min())


def _formula(atom: Mapping[str, Any], bonded: bool) -> str:
    """Write an atom as chemists do; a plain carbon in a chain is left out."""
    symbol = str(atom.get("symbol", atom.get("element", ""))).strip()
    isotope, hydrogens, charge = (
        int(value) if isinstance(value := atom.get(name), int | float) else 0
        for name in ("isotope", "hydrogens", "charge")
    )
    if symbol == "C" and bonded and not isotope and not charge:
        return ""
    raised = str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻")
    lowered = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
    text = str(isotope or "").translate(raised) + plain(symbol[:MOST_LETTERS])
    if hydrogens:
        text += "H" + str(hydrogens if hydrogens > 1 else "").translate(lowered)
    if charge:
        text += f"{abs(charge) if abs(charge) > 1 else ''}{'+' if charge > 0 else '-'}".translate(
            raised
        )
    return text


def _formulas(g: Graph) -> list[str]:
    bonded = set(g._packed.ends.ravel().tolist())
    return [_formula(atom, i in bonded) for i, atom in enumerate(g._packed.vertex_labels)]


def _extra_strokes(g: Graph, points: Floats, edge: float) -> list[tuple[int, Floats, str]]:
    """Return the second and third lines of multiple bonds: the edge, the line and its style."""
    ends, strokes = g._packed.ends.tolist(), []
    orders = bond_orders(g) or [1] * g.size
    beside: list[dict[int, float]] = [{} for _ in range(g.order)]
    for (a, b), order in zip(ends, orders, strict=True):
        beside[a][b] = beside[b][a] = order
    for e, ((a, b), order) in enumerate(zip(ends, orders, strict=True)):
        along = points[b] - points[a]
        if order == 1 or not along.any():
            continue
        across = 0.15 * edge * np.array([-along[1], along[0]]) / np.linalg.norm(along)
        # The second line goes inside the ring: toward the neighbours, above all the aromatic ones.
        pull = sum(
            np.sign((points[v] - points[a]) @ across) * (3 if bond == 1.5 else 1)
            for end in (a, b)
            for v, bond in beside[end].items()
            if v not in (a, b)
        )
        line = points[[a, b]] + 0.14 * np.array([along, -along])
        for side in (1, -1) if order == 3 else (-1 if pull < 0 else 1,):
            strokes.append((e, line + side * across, "dashed" if order == 1.5 else "solid"))
    return strokes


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


def _draw_edges(
    ax: Any,
    g: Graph,
    points: Floats,
    colors: Sequence[Any],
    edge: float,
    diameter: float,
    width: float,
) -> None:
    lines: list[tuple[int, Floats, str]] = []
    for e, ((a, b), color) in enumerate(zip(g._packed.ends.tolist(), colors, strict=True)):
        if a == b:
            ring = MarkerStyle(Path.circle((0, 1), 1))
            size = 1.2 * diameter + 16
            ax.plot(*points[a], marker=ring, ms=size, mfc="none", color=color, mew=width, zorder=1)
        elif g.directed:
            gaps: Any = {"shrinkA": diameter / 2, "shrinkB": diameter / 2}
            style = {"arrowstyle": "-|>", "mutation_scale": 7 * width, "lw": width, "color": color}
            ax.add_patch(FancyArrowPatch(points[a], points[b], **gaps, **style))
        else:
            lines.append((e, points[[a, b]], "solid"))
    lines += _extra_strokes(g, points, edge)
    styles: Any = [(0, (1.6, 2)) if style == "dashed" else style for *_, style in lines] or "solid"
    strokes = LineCollection(
        [line for _, line, _ in lines],
        colors=[colors[e] for e, *_ in lines],
        linestyles=styles,
        linewidths=width,
        capstyle="round",
    )
    ax.add_collection(strokes)


def draw(
    ax: Any,
    g: Graph,
    points: Floats,
    label: str | None,
    colors: Sequence[Sequence[Any]],
    edge: float,
    room: float,
    filled: bool = False,
) -> None:
    """Draw with `colors` for the vertices and the edges; an `edge` is `room` points long."""
    chemical = label is None and bond_orders(g) is not None
    texts = _formulas(g) if chemical else _texts(g, label)
    wide = texts is not None or filled
    diameter = float(np.clip(0.62 * room, 4, DISC) if wide else np.clip(0.25 * room, 2, DOT))
    _draw_edges(ax, g, points, colors[1], edge, diameter, float(np.clip(room / 22, 0.4, 1.4)))
    if g.order and filled:
        ax.scatter(*points.T, diameter**2, colors[0], edgecolors=INK, linewidths=0.5, zorder=3)
    elif g.order and not chemical:
        faces = colors[0] if texts is None else "white"
        ax.scatter(*points.T, diameter**2, facecolors=faces, edgecolors=colors[0], zorder=3)
    elif texts and (bare := [i for i, t in enumerate(texts) if not t and colors[0][i] != INK]):
        ax.scatter(*points[bare].T, DOT**2, [colors[0][i] for i in bare], zorder=3)
    size = float(np.clip((0.62 if chemical and not filled else 0.5) * diameter, 4, 11))
    for point, text, color in zip(points, texts or (), colors[0], strict=False):
        style: Any = {"fontsize": size, "color": ink_on(color) if filled else "black"}
        if chemical and not filled:
            symbol = text.strip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻₀₁₂₃₄₅₆₇₈₉H")
            style["color"] = ELEMENT_COLORS.get(symbol, INK) if color == INK else color
            style["bbox"] = {"boxstyle": "round,pad=0.1", "fc": "white", "ec": "none"}
        elif len(text) > 2 and (chemical or len(text) <= 4):  # shrunk to stay inside the disc
            style["fontsize"] = size * 2.5 / len(text)
        elif len(text) > 4:
            style |= {
                "color": "black",
                "bbox": {"boxstyle": "round,pad=0.5", "fc": "white", "ec": color},
            }
        if text or not chemical:
            ax.text(*point, text, ha="center", va="center_baseline", zorder=4, **style)


def finish(ax: Any) -> Any:
    """Hide the axes, and give both the same scale."""
    for artist in (*ax.collections, *ax.lines, *ax.patches):
        artist.set_clip_on(False)
    ax.margins(0.04)
    ax.set_aspect("equal", adjustable="datalim")
    ax.set_axis_off()
    return ax
