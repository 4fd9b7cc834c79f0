"""Synthetic classification problems. A seed gives the same samples on every platform."""

from typing import Any

import numpy as np

from .. import _core
from .._parameters import real, whole
from ..data.columns import Column, Numbers
from ..data.graph import GraphSet
from ..data.labels import Labels
from ..data.packing import pack_arrays
from ..execution.jobs import SERIAL


def make_letters(
    count: int = 750, distortion: float = 1, seed: int = 0, split: int = 0
) -> tuple[GraphSet, Any]:
    """Draw distorted capitals of straight strokes, 15 classes in turn, as graphs.

    A vertex is the end of a stroke, with the attributes `x` and `y`. Each `split` gives other
    drawings. Returns the graphs and their letters.
    """
    orders, sizes, ends, points, _, letters = _core.letter_drawings(
        whole("count", count, 0), real("distortion", distortion), *_seeds(seed, split), SERIAL
    )
    x, y = (Numbers(points[i::2, None].copy(), True) for i in range(2))
    labels = Labels(len(x), {"x": x, "y": y}), Labels(int(sizes.sum()))
    return GraphSet._of(pack_arrays(orders, sizes, ends, False, *labels)), np.array(letters)


def make_markov_graphs(
    count: int = 300,
    separation: float = 0.02,
    order: int = 30,
    sizes: tuple[int, int] = (40, 75),
    dimensions: tuple[int, int] = (5, 5),
    deviation: float = 0.15,
    seed: int = 0,
    split: int = 0,
) -> tuple[GraphSet, Any]:
    """Generate a two-class problem of graphs from random walks.

    Each class has a transition matrix on `order` states, fixed by `seed`. A walk on it adds edges
    until the graph has a size drawn from `sizes`. Vertices and edges have the vector attribute
    `label`, of the two `dimensions`: normal with class means 0.5 ± `separation`, clipped to
    [0, 1]. Each `split` gives other graphs of the same problem. Returns the graphs and classes.
    """
    orders, edge_counts, ends, *values, classes = _core.markov_graphs(
        whole("count", count, 0),
        whole("order", order),
        sizes,
        dimensions,
        real("separation", separation),
        real("deviation", deviation),
        *_seeds(seed, split),
        SERIAL,
    )
    labels = []
    for counts, flat, width in zip((orders, edge_counts), values, dimensions, strict=True):
        columns: dict[str, Column] = {}
        if width:
            columns["label"] = Numbers(flat.reshape(-1, width), False)
        labels.append(Labels(int(counts.sum()), columns))
    graphs = GraphSet._of(pack_arrays(orders, edge_counts, ends, False, *labels))
    return graphs, np.array(classes, dtype=np.int64)


def _seeds(seed: int, split: int) -> tuple[int, int]:
    return whole("seed", seed, 0), whole("split", split, 0)
