"""A typical graph of a set."""

from typing import Any

import numpy as np

from .. import _core
from .._parameters import whole
from ..data.graph import GraphSet
from ..data.packing import pack_arrays
from ..data.samples import Floats, Vocabulary
from ..measures.edit_distances import BipartiteGED, EditDistance
from .representatives import Center


class MedianGraph(Center):
    """A new graph with a low sum of edit distances to its members.

    It starts from a central member. Each round matches the graph to every member, and then keeps,
    adds or drops each vertex and edge, and chooses its label from the members' labels, by what is
    cheapest under those matches. It ends when the sum no longer falls.

    Parameters
    ----------
    measure : BipartiteGED, PGED or another edit distance, optional
        `BipartiteGED()` by default.
    max_iter : int, default=20
        The most rounds in one update.

    Attributes
    ----------
    center_ : Graph

    Examples
    --------
    >>> from spare import Graph
    >>> path = [(0, 1), (1, 2), (2, 3)]
    >>> chains = [Graph(4, path, {"symbol": list(s)}) for s in ("SCCO", "NSCO", "NCCF")]
    >>> MedianGraph().fit(chains).center_.vertex_attrs
    {'symbol': ['N', 'C', 'C', 'O']}
    """

    def __init__(self, measure: EditDistance | None = None, max_iter: int = 20) -> None:
        self.measure = measure
        self.max_iter = max_iter

    def _measure(self, X: Any) -> EditDistance:
        if not isinstance(self.measure, EditDistance | None):
            raise ValueError(
                f"MedianGraph needs a graph edit distance, such as BipartiteGED(), "
                f"not {self.measure!r}; MinSod takes any measure"
            )
        whole("max_iter", self.max_iter)
        return BipartiteGED() if self.measure is None else self.measure

    def _improve(
        self, measure: Any, members: GraphSet, weights: Floats, start: GraphSet, job: _core.Job
    ) -> GraphSet:
        graphs, vocabulary = members + start, Vocabulary()
        encoded, packed = measure._encode(graphs, vocabulary), graphs._arrays
        edits = measure._typed(vocabulary)
        vertices, edges, ends = edits.median(encoded, weights, self.max_iter, job)
        labels = packed.vertex_labels._take(vertices), packed.edge_labels._take(edges)
        orders, sizes = np.array([len(vertices)]), np.array([len(edges)])
        return GraphSet._of(pack_arrays(orders, sizes, ends, packed.directed[-1], *labels))
