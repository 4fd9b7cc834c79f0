"""Edit distances between graphs."""

from typing import Any

from .. import _core
from .._parameters import flag, is_auto, real, whole
from .._ranges import Choice, Real, Space, around
from ..data.edit_path import EditPath, path_between
from ..data.graph import GraphSet
from ..data.samples import Vocabulary
from ..execution.jobs import Running
from .attributes import Attributes
from .base import Dissimilarity, Role, as_dissimilarity
from .catalogue import declare
from .on_graphs import OnGraphs
from .values import Constant

SIDES = ("vertex", "edge")


class EditDistance(OnGraphs, Dissimilarity):
    """A distance that finds a map between the vertices of two graphs, and prices its edits."""

    def _edits(self) -> Any:
        """Return the core's distance, as yet without measures on labels."""
        raise NotImplementedError

    def _label_measure(self, name: str) -> Dissimilarity:
        given = getattr(self, name)
        if given is None:
            return Constant()
        return Attributes() if is_auto(given) else as_dissimilarity(given, name)

    def _label_space(self, measure: Any, samples: Any) -> Space:
        space: Space = measure._search_space(samples)
        if isinstance(measure, Attributes) and len(measure._named()) == 1:
            ((name, (_, _, weight)),) = measure._named().items()
            space[f"weight_{name}"] = self._lone_weight_range(weight or 1.0)
        return space

    def _lone_weight_range(self, weight: float) -> Real:
        """Return the range for the weight of a label's only attribute."""
        return Real(weight, weight, zero=True)

    def _typed(self, vocabulary: Vocabulary) -> Any:
        vertex, edge = (self._label_measure(side)._native("diss", vocabulary) for side in SIDES)
        return self._edits().on_labels(vertex, edge)

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return self._typed(vocabulary).erased()

    def match(self, a: Any, b: Any) -> EditPath:
        """Return the edits that turn graph `a` into graph `b`, in their own vertex ids.

        The result has the `cost`, which is `diss(a, b)`, a `lower_bound` on any path's cost,
        whether it is proven `exact`, the `mapping` of the vertices, and the `operations`.
        """
        both = self._samples([a, b])
        measure, vocabulary, first, second = self._for_pair(both[0], both[1])
        with Running(type(self).__name__, 1) as job:
            found = measure._typed(vocabulary).match(first, second, job)
        return path_between(both[0], both[1], *found)


class PathCost(EditDistance):
    """An edit distance that is the weighted cost of its path."""

    def __init__(
        self,
        vertex: Any = "auto",
        edge: Any = "auto",
        vertex_sub: float = 1,
        vertex_ins: float = 1,
        vertex_del: float | None = 1,
        edge_sub: float = 1,
        edge_ins: float = 1,
        edge_del: float | None = 1,
        normalize: bool = False,
    ) -> None:
        self.vertex = vertex
        self.edge = edge
        self.vertex_sub = vertex_sub
        self.vertex_ins = vertex_ins
        self.vertex_del = vertex_del
        self.edge_sub = edge_sub
        self.edge_ins = edge_ins
        self.edge_del = edge_del
        self.normalize = normalize

    def _weights(self, side: str) -> list[float]:
        deletion = "ins" if getattr(self, f"{side}_del") is None else "del"
        names = (f"{side}_{edit}" for edit in ("sub", "ins", deletion))
        return [real(name, getattr(self, name)) for name in names]

    def _tariff(self) -> tuple[list[float], bool]:
        return self._weights("vertex") + self._weights("edge"), flag("normalize", self.normalize)

    def _typical_label_distance(self, side: str, samples: GraphSet) -> float | None:
        """Return how far labels usually are from each other, or None if they are not compared."""
        applied = self._applied(side)
        measure: Any = applied.measure
        labels = self._labels(samples)[side]
        ignored = getattr(self, side) is None or getattr(measure, "parts", None) == {}
        return None if ignored or not len(labels) else measure._typical(applied.samples(labels))

    def _search_space(self, samples: GraphSet) -> Space:
        """Only ratios of weights matter, so a typical vertex substitution stays as the unit."""
        vertex, edge = (self._typical_label_distance(side, samples) for side in SIDES)
        unit = (vertex or 0) * self.vertex_sub or self.vertex_ins or 1.0
        space = super()._search_space(samples) | {"normalize": Choice([False, True])}
        indels = Real(unit / 16, unit * 4, log=True), Real(unit / 32, unit * 4, log=True, zero=True)
        for side, values in zip(SIDES, indels, strict=True):
            _, insertion, deletion = self._weights(side)
            space[f"{side}_ins"] = values
            space[f"{side}_del"] = Choice([None]) if insertion == deletion else values
        if edge is not None:
            space["edge_sub"] = around(unit / edge / 2, 8, zero=True)
        return space


@declare("bipartite", rank=1)
class BipartiteGED(PathCost):
    """A fast upper bound on the graph edit distance, with a lower bound from `match`.

    It maps the vertices by an optimal assignment in which each also pays half the cost of matching
    its edges. Mapped vertices are substituted, and so is an edge whose image is an edge; all else
    is deleted or inserted.

    Parameters
    ----------
    vertex, edge : Dissimilarity, callable, "auto" or None
        The measure on those labels. A function gets two dictionaries of attributes, "auto" is the
        automatic `Attributes`, and None ignores the labels.
    vertex_sub, edge_sub : float
        A substitution costs this times the dissimilarity of the two labels.
    vertex_ins, edge_ins : float
        The cost of an insertion.
    vertex_del, edge_del : float or None
        The cost of a deletion; None keeps it equal to that of an insertion. Equal costs make the
        distance symmetric.
    normalize : bool
        Divide by the sum of the two graphs' orders.
    refine : bool
        Improve the map by local search: closer to the exact distance, and several times slower.

    References
    ----------
    Blumenthal and Gamper, "Improved lower bounds for graph edit distance", 2018.

    Examples
    --------
    >>> from spare import Graph
    >>> water = Graph(["o", "h1", "h2"], [("o", "h1"), ("o", "h2")], {"symbol": ["O", "H", "H"]})
    >>> hydroxyl = Graph(2, [(0, 1)], {"symbol": ["H", "O"]})
    >>> BipartiteGED().fit([water, hydroxyl]).match(water, hydroxyl)
    EditPath(cost=2.0, lower_bound=2.0, exact=True, mapping={'o': 1, 'h1': 0})
    """

    def __init__(
        self,
        vertex: Any = "auto",
        edge: Any = "auto",
        vertex_sub: float = 1,
        vertex_ins: float = 1,
        vertex_del: float | None = 1,
        edge_sub: float = 1,
        edge_ins: float = 1,
        edge_del: float | None = 1,
        normalize: bool = False,
        refine: bool = False,
    ) -> None:
        weights = vertex_sub, vertex_ins, vertex_del, edge_sub, edge_ins, edge_del
        super().__init__(vertex, edge, *weights, normalize)
        self.refine = refine

    def _edits(self) -> Any:
        return _core.bipartite_ged(*self._tariff(), flag("refine", self.refine))


@declare("pged", metric=True)
class PGED(PathCost):
    """The exact graph edit distance, by branch and bound.

    Parameters
    ----------
    vertex, edge, vertex_sub, vertex_ins, vertex_del, edge_sub, edge_ins, edge_del, normalize
        As in `BipartiteGED`.
    work_limit : float
        The most steps for one pair; the default takes some seconds, and `math.inf` sets no limit.
        Past it `match` returns the best path so far, and other calls raise a `RuntimeError` that
        gives both bounds.

    Examples
    --------
    >>> import networkx as nx
    >>> PGED().diss(nx.path_graph(3), nx.cycle_graph(4))
    3.0
    """

    def __init__(
        self,
        vertex: Any = "auto",
        edge: Any = "auto",
        vertex_sub: float = 1,
        vertex_ins: float = 1,
        vertex_del: float | None = 1,
        edge_sub: float = 1,
        edge_ins: float = 1,
        edge_del: float | None = 1,
        normalize: bool = False,
        work_limit: float = 5e8,
    ) -> None:
        weights = vertex_sub, vertex_ins, vertex_del, edge_sub, edge_ins, edge_del
        super().__init__(vertex, edge, *weights, normalize)
        self.work_limit = work_limit

    def _edits(self) -> Any:
        return _core.pged(*self._tariff(), real("work_limit", self.work_limit))


@declare("bmf")
class BMF(PathCost):
    """Best matching first: each vertex in turn takes the free vertex with the nearest label.

    The earliest wins a tie. The result depends on the order of the vertices, and is not
    symmetric. The parameters are those of `BipartiteGED`, but for `refine`.
    """

    def _edits(self) -> Any:
        return _core.bmf(*self._tariff())


@declare("sbmf")
class sBMF(PathCost):
    """The cheapest of several runs of `BMF`: in the given order, then in shuffled ones.

    Parameters
    ----------
    vertex, edge, vertex_sub, vertex_ins, vertex_del, edge_sub, edge_ins, edge_del, normalize
        As in `BipartiteGED`.
    n_shuffles : int
        The number of runs.
    random_state : int
        The shuffles depend only on this and on the number of vertices.
    """

    def __init__(
        self,
        vertex: Any = "auto",
        edge: Any = "auto",
        vertex_sub: float = 1,
        vertex_ins: float = 1,
        vertex_del: float | None = 1,
        edge_sub: float = 1,
        edge_ins: float = 1,
        edge_del: float | None = 1,
        normalize: bool = False,
        n_shuffles: int = 10,
        random_state: int = 1,
    ) -> None:
        weights = vertex_sub, vertex_ins, vertex_del, edge_sub, edge_ins, edge_del
        super().__init__(vertex, edge, *weights, normalize)
        self.n_shuffles = n_shuffles
        self.random_state = random_state

    def _edits(self) -> Any:
        seed = whole("random_state", self.random_state, 0) % 2**64
        return _core.sbmf(*self._tariff(), whole("n_shuffles", self.n_shuffles), seed)


class Blend(EditDistance):
    """An edit distance from 0 to 1 that blends the shares of what its path changes."""

    def __init__(
        self,
        vertex: Any = "auto",
        edge: Any = "auto",
        alpha: float = 0.5,
        beta: float = 0.5,
        gamma: float = 0.5,
    ) -> None:
        self.vertex = vertex
        self.edge = edge
        self.alpha = alpha
        self.beta = beta
        self.gamma = gamma

    def _fractions(self) -> list[float]:
        return [real(name, getattr(self, name)) for name in ("alpha", "beta", "gamma")]

    def _lone_weight_range(self, weight: float) -> Real:
        return around(weight, 16)  # it decides where the cap at 1 sets in

    def _search_space(self, samples: GraphSet) -> Space:
        return super()._search_space(samples) | {
            name: Real(0, 1) for name in ("alpha", "beta", "gamma")
        }


@declare("twec", normalised=True)
class TWEC(Blend):
    """The triple-weight edit cost: the map of `BMF`, valued from 0 to 1.

    The value is (1-α)·[(1-β)·Sv + β·((1-γ)·Se + γ·Re)] + α·Rv. Sv and Se are the mean
    dissimilarities, each capped at 1, of the substituted vertices and edges. Rv and Re are the
    shares of all vertices, and of all edges, that are deleted or inserted.

    Parameters
    ----------
    vertex, edge : Dissimilarity, callable, "auto" or None
        As in `BipartiteGED`.
    alpha, beta, gamma : float
        Each from 0 to 1.

    Examples
    --------
    >>> import networkx as nx
    >>> TWEC(alpha=1).diss(nx.path_graph(3), nx.path_graph(5))
    0.25
    """

    def _edits(self) -> Any:
        return _core.twec(self._fractions())


@declare("hged", normalised=True)
class HGED(Blend):
    """An optimal assignment of the vertices on their labels alone, valued from 0 to 1.

    Every vertex of the smaller graph is mapped. The value and the parameters are those of `TWEC`.
    """

    def _edits(self) -> Any:
        return _core.hged(self._fractions())
