"""Matrix representations of graphs. A is the adjacency matrix, and D has its row sums."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from .. import _core
from .._parameters import Parameters, real, whole
from ..data.graph import GraphSet, as_graphs
from ..data.labels import Labels
from ..data.samples import Floats, Integers
from ..data.selection import chosen_names, numbers_in
from ..execution.jobs import Running, require_memory, thread_count
from ..measures.on_graphs import encode_graphs

TOO_LARGE = "Matrix representations are dense; use smaller or fewer graphs."


class MatrixRepresentation(Parameters):
    """A dense matrix with a row per vertex, in the order of the graph's vertices."""

    _factory: ClassVar[str]

    def __init__(self) -> None:
        pass

    def _native(self, eigenvectors: int = 0) -> Any:
        return getattr(_core, self._factory)(eigenvectors)

    def _edge_vectors(self, labels: Labels) -> Floats | None:
        return None

    def _result_cells(self, orders: Integers) -> int:
        return int(np.dot(orders, orders))

    def _run(self, method: str, graphs: GraphSet, n_jobs: int | None) -> Any:
        native, packed = self._native(), graphs._arrays
        largest = int(graphs.orders.max(initial=0))
        at_once = min(thread_count(n_jobs), int((graphs.orders > largest // 2).sum()))
        require_memory(largest, largest, TOO_LARGE, itemsize=24 * at_once)
        vertices = _core.records(len(packed.vertex_labels), [])
        rows = self._edge_vectors(packed.edge_labels)
        edges = _core.records(len(packed.edge_labels), []) if rows is None else _core.vectors(rows)
        with Running(type(self).__name__, n_jobs) as job:
            return getattr(native, method)(encode_graphs(graphs, vertices, edges), job)

    def matrix(self, graph: Any) -> Floats:
        """Return the matrix of one graph, a `Graph` or one of networkx."""
        return self.matrices([graph])[0]

    def matrices(self, X: Any, n_jobs: int | None = None) -> list[Floats]:
        """Return the matrix of each graph of X; `n_jobs=None` uses every core."""
        graphs = as_graphs(X)
        side = int(np.sqrt(self._result_cells(graphs.orders)))
        require_memory(side, side, TOO_LARGE)
        return self._run("matrices", graphs, n_jobs)


class WeightedIfAsked(MatrixRepresentation):
    """A matrix in which an edge counts 1, unless `weight` names one of its attributes."""

    def __init__(self, weight: str | None = None) -> None:
        self.weight = weight

    def _edge_vectors(self, labels: Labels) -> Floats | None:
        return None if self.weight is None else _numbers(labels, "weight", self.weight)


class Adjacency(WeightedIfAsked):
    """A: an entry for each arc, so also for a loop.

    Parameters
    ----------
    weight : str, optional
        The edge attribute with the entries, which may have either sign. By default each is 1.

    Examples
    --------
    >>> from spare import Graph
    >>> Adjacency().matrix(Graph(2, [(0, 1)], directed=True))
    array([[0., 1.],
           [0., 0.]])
    """

    _factory = "adjacency"


class Laplacian(WeightedIfAsked):
    """D - A, where D has the row sums of the adjacency matrix A.

    Parameters
    ----------
    weight : str, optional
        The edge attribute with the entries of A, which must not be negative. By default each is 1.
    """

    _factory = "laplacian"


class NormalizedLaplacian(WeightedIfAsked):
    """D^-½ (D - A) D^-½, with a zero row for degree 0; `weight` is as in `Laplacian`."""

    _factory = "normalized_laplacian"


class Transition(MatrixRepresentation):
    """D⁻¹A, the steps of a random walk, with a zero row for a vertex of degree 0."""

    _factory = "transition"


class SymTransition(MatrixRepresentation):
    """D^-½ A D^-½, with a zero row for a vertex of degree 0."""

    _factory = "sym_transition"


class WTransition(MatrixRepresentation):
    """Edge weights over their row sum: the steps of a weighted random walk.

    Parameters
    ----------
    weight : str, optional
        The edge attribute with the weights, which must not be negative. By default the only
        one, or else "weight".

    Examples
    --------
    >>> from spare import Graph
    >>> star = Graph(3, [(0, 1), (0, 2)], edge_attrs={"flow": [1, 3]})
    >>> WTransition().matrix(star)[0]
    array([0.  , 0.25, 0.75])
    """

    _factory = "w_transition"

    def __init__(self, weight: str | None = None) -> None:
        self.weight = weight

    def _edge_vectors(self, labels: Labels) -> Floats:
        names = labels.names()
        default = names if len(names) == 1 else "weight"
        return _numbers(labels, "weight", default if self.weight is None else self.weight)


class InducedTransition(MatrixRepresentation):
    """`WTransition` on the Euclidean norms of the edge labels.

    Parameters
    ----------
    attributes : str or sequence of str, optional
        The edge attributes that together make the vector; all by default.
    """

    _factory = "induced_transition"

    def __init__(self, attributes: str | Sequence[str] | None = None) -> None:
        self.attributes = attributes

    def _edge_vectors(self, labels: Labels) -> Floats:
        names = labels.names() if self.attributes is None else self.attributes
        vectors = _numbers(labels, "attributes", names)
        if len(labels) and not vectors.size:
            raise ValueError("InducedTransition needs edge attributes; Transition needs none")
        return vectors


def _numbers(labels: Labels, parameter: str, given: Any) -> Floats:
    return numbers_in(labels, chosen_names(labels, parameter, given), "edge")


class HeatMatrix(MatrixRepresentation):
    """exp(-t · NormalizedLaplacian), of a graph in which every arc has its reverse.

    Parameters
    ----------
    t : float, default=1
        The time for which heat has spread, at least 0.
    """

    def __init__(self, t: float = 1) -> None:
        self.t = t

    def _native(self, eigenvectors: int = 0) -> Any:
        return _core.heat_matrix(eigenvectors, real("t", self.t))


class Eigenvectors(MatrixRepresentation):
    """The eigenvectors of another representation's `k` largest eigenvalues, as columns.

    Each has length 1, and its entry of largest magnitude is positive. A transition matrix of an
    undirected graph gives its left eigenvectors, so the first is proportional to the stationary
    distribution. Any other matrix must be symmetric.

    Parameters
    ----------
    representation : matrix representation, optional
        `Adjacency()` by default.
    k : int, default=1
        The number of columns, or the graph's order if that is less.

    Examples
    --------
    >>> from spare import Graph
    >>> Eigenvectors(Transition()).matrix(Graph(3, [(0, 1), (1, 2)])).round(3)
    array([[0.408],
           [0.816],
           [0.408]])
    """

    def __init__(self, representation: MatrixRepresentation | None = None, k: int = 1) -> None:
        self.representation = representation
        self.k = k

    def _inner(self) -> MatrixRepresentation:
        inner = Adjacency() if self.representation is None else self.representation
        if not isinstance(inner, MatrixRepresentation) or isinstance(inner, Eigenvectors):
            raise ValueError(f"representation must be a matrix such as Laplacian(), not {inner!r}")
        return inner

    def _count(self) -> int:
        return min(whole("k", self.k), 2**31)

    def _native(self, eigenvectors: int = 0) -> Any:
        return self._inner()._native(self._count())

    def _edge_vectors(self, labels: Labels) -> Floats | None:
        return self._inner()._edge_vectors(labels)

    def _result_cells(self, orders: Integers) -> int:
        return int(np.dot(orders, np.minimum(orders, self._count())))
