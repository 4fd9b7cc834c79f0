"""Edit distances between graphs."""

import functools
from typing import Any, Literal, Self

from .. import _core
from .._parameters import flag, is_auto, real, whole
from .._ranges import Choice, Real, Space, around
from ..data.edit_path import EditPath, path_between
from ..data.graph import GraphSet
from ..data.samples import Floats, Vocabulary
from ..execution.jobs import Running, require_memory
from .attributes import Attributes
from .base import Dissimilarity, Role, as_dissimilarity
from .catalogue import declare
from .edit_labels import Cost, EditSide, chemical_names, depends_on_label
from .exact_index import ExactIndex
from .on_graphs import OnGraphs, encode_graphs
from .values import Constant

SIDES = ("vertex", "edge")


class EditDistance(OnGraphs, Dissimilarity):
    """A distance that finds a map between the vertices of two graphs, and prices its edits."""

    _caches = ("_sides", "_settings")  # type: ignore[assignment]
    canonical: bool

    def _changed(self) -> None:
        super()._changed()
        for name in EditDistance._caches:
            vars(self).pop(name, None)

    def _rule(self) -> Any:
        """Return the core's distance, as yet without measures on labels."""
        raise NotImplementedError

    def _indels(self, side: str) -> tuple[Any, Any]:
        """Return the costs of an insertion and of a deletion, as they were given."""
        return 1, 1

    def _on_molecules(self, samples: GraphSet | None) -> Self:
        """Return the measure with "auto" spelled out, as far as the samples are molecules."""
        if samples is None:
            return self
        found = {s: chemical_names(samples, s) for s in SIDES if is_auto(getattr(self, s))}
        chosen = {side: names for side, names in found.items() if names}
        return self._replace(**chosen) if chosen else self

    def _automatic(self, samples: GraphSet | None = None) -> bool:
        return OnGraphs._automatic(self._on_molecules(samples), samples)

    def _resolve(self, samples: GraphSet) -> Self:
        return OnGraphs._resolve(self._on_molecules(samples), samples)

    def _calls_python(self) -> bool:
        return any(self._label_measure(side)._calls_python() for side in SIDES)

    def _label_measure(self, name: str) -> Dissimilarity:
        given = self._given(name)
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

    @functools.cached_property
    def _sides(self) -> list[EditSide]:
        """On a resolved measure. This and the next would otherwise be most of one pair's time."""
        return [EditSide(side, self._applied(side), *self._indels(side)) for side in SIDES]

    @functools.cached_property
    def _settings(self) -> tuple[Any, bool, bool, bool]:
        varying = [side for side in self._sides if side.by_label]
        equal = all(side.insertion == side.deletion for side in varying)
        return self._rule(), flag("canonical", self.canonical), bool(varying), equal

    def _encode(self, samples: GraphSet, vocabulary: Vocabulary) -> _core.Dataset:
        (vertex, edge), packed = self._sides, samples._arrays
        vertices = vertex.applied.encode(packed.vertex_labels, vocabulary)
        graphs = encode_graphs(
            samples, vertices, edge.applied.encode(packed.edge_labels, vocabulary)
        )
        traits = vertex.traits(packed.vertex_labels), edge.traits(packed.edge_labels)
        return _core.editable_graphs(graphs, *traits)

    def _typed(self, vocabulary: Vocabulary) -> Any:
        vertex, edge = (side.applied.measure._native("diss", vocabulary) for side in self._sides)
        rule, *settings = self._settings
        return rule.on_labels(vertex, edge, *settings)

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

    def bounds(self, X: Any, Y: Any = None, n_jobs: int | None = None) -> tuple[Floats, Floats]:
        """Return a lower and an upper bound on the cheapest path from each graph of X to each of Y.

        The upper bound is the cost of this measure's path, and the two are equal where that is
        proven to be a cheapest one. No pair is too hard. The arguments are those of `pairwise`.

        Examples
        --------
        >>> import networkx as nx
        >>> PGED().bounds([nx.path_graph(3)], [nx.cycle_graph(4), nx.path_graph(3)])
        (array([[3., 0.]]), array([[3., 0.]]))
        """
        alone = Y is None or Y is X
        index, vocabulary = self._reference("diss", X if alone else Y, n_jobs), Vocabulary()
        measure: Any = index.measure
        rows = columns = measure._encode(index.samples, vocabulary)
        if not alone:
            rows = measure._encode(index.read(X), vocabulary)
        require_memory(len(rows), len(columns), "Ask for fewer rows at a time.", itemsize=32)
        with index.running() as job:
            lower, upper = measure._typed(vocabulary).bounds(rows, columns, job)
        return lower.reshape(len(rows), len(columns)), upper.reshape(len(rows), len(columns))


class PathCost(EditDistance):
    """An edit distance that is the weighted cost of its path."""

    def __init__(
        self,
        vertex: Any = "auto",
        edge: Any = "auto",
        vertex_sub: float = 1,
        vertex_ins: Cost = 1,
        vertex_del: Cost | None = 1,
        edge_sub: float = 1,
        edge_ins: Cost = 1,
        edge_del: Cost | None = 1,
        normalize: bool = False,
        canonical: bool = True,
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
        self.canonical = canonical

    def _indels(self, side: str) -> tuple[Any, Any]:
        insertion, deletion = getattr(self, f"{side}_ins"), getattr(self, f"{side}_del")
        return insertion, insertion if deletion is None else deletion

    def _weights(self, side: str) -> list[float]:
        """A cost that depends on the label comes with the labels, and has the weight 1."""
        costs = zip((f"{side}_ins", f"{side}_del"), self._indels(side), strict=True)
        indels = [1.0 if depends_on_label(cost) else real(name, cost) for name, cost in costs]
        return [real(f"{side}_sub", getattr(self, f"{side}_sub")), *indels]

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
        unit = (vertex or 0) * self.vertex_sub or self._weights("vertex")[1] or 1.0
        space = super()._search_space(samples) | {"normalize": Choice([False, True])}
        indels = Real(unit / 16, unit * 4, log=True), Real(unit / 32, unit * 4, log=True, zero=True)
        for side, values in zip(SIDES, indels, strict=True):
            insertion, deletion = self._indels(side)
            if depends_on_label(insertion) or depends_on_label(deletion):
                continue
            space[f"{side}_ins"] = values
            space[f"{side}_del"] = Choice([None]) if insertion == deletion else values
        if edge is not None:
            space["edge_sub"] = around(unit / edge / 2, 8, zero=True)
        return space


@declare("bipartite", rank=1)
class BipartiteGED(PathCost):
    """A fast upper bound on the graph edit distance, with a lower bound from `match` or `bounds`.

    It maps the vertices by an optimal assignment in which each also pays half the cost of matching
    its edges, and then searches for a better map. Mapped vertices are substituted, and so is an
    edge whose image is an edge; all else is deleted or inserted.

    Parameters
    ----------
    vertex, edge : Dissimilarity, callable, str, list of str, "auto" or None
        The measure on those labels. A function gets two dictionaries of attributes. Names, such as
        "symbol", stand for 0 where those attributes are equal and otherwise 1. "auto" is that on
        the atoms and bonds of molecules, and otherwise the automatic `Attributes`. None ignores
        the labels.
    vertex_sub, edge_sub : float
        A substitution costs this times the dissimilarity of the two labels.
    vertex_ins, edge_ins : float, dict or callable
        The cost of an insertion. A dictionary gives it by the value of the compared attribute, such
        as `{"H": 0.25}`, with 1 for any other value. A function gets the label's attributes.
    vertex_del, edge_del : float, dict, callable or None
        The cost of a deletion; None keeps it equal to that of an insertion. Equal costs make the
        distance symmetric.
    normalize : bool
        Divide by the sum of the two graphs' orders.
    refine : bool or "auto"
        Whether to search for a better map. "auto" does so briefly, where two vertices of a graph
        have equal labels.
    effort : float, optional
        How long to search; a number turns the search on. 1, the default under `refine=True`, is a
        few milliseconds for molecules, and 50 mostly finds a cheapest path. 0 only exchanges
        vertices. It counts steps, so the result does not depend on the machine's speed.
    canonical : bool
        Take the vertices in a canonical order, so that their numbering does not matter.

    References
    ----------
    Blumenthal and Gamper, "Improved lower bounds for graph edit distance", 2018.

    Examples
    --------
    >>> from spare import Graph
    >>> water = Graph(["o", "h1", "h2"], [("o", "h1"), ("o", "h2")], {"symbol": ["O", "H", "H"]})
    >>> hydroxyl = Graph(2, [(0, 1)], {"symbol": ["H", "O"]})
    >>> BipartiteGED().match(water, hydroxyl)
    EditPath(cost=2.0, lower_bound=2.0, exact=True, mapping={'o': 1, 'h1': 0})
    """

    def __init__(
        self,
        vertex: Any = "auto",
        edge: Any = "auto",
        vertex_sub: float = 1,
        vertex_ins: Cost = 1,
        vertex_del: Cost | None = 1,
        edge_sub: float = 1,
        edge_ins: Cost = 1,
        edge_del: Cost | None = 1,
        normalize: bool = False,
        refine: bool | Literal["auto"] = "auto",
        effort: float | None = None,
        canonical: bool = True,
    ) -> None:
        weights = vertex_sub, vertex_ins, vertex_del, edge_sub, edge_ins, edge_del
        super().__init__(vertex, edge, *weights, normalize, canonical)
        self.refine = refine
        self.effort = effort

    def _rule(self) -> Any:
        refine = None if is_auto(self.refine) else flag("refine", self.refine)
        if self.effort is None:
            return _core.bipartite_ged(*self._tariff(), refine, 1)
        if real("effort", self.effort) and refine is False:
            raise ValueError("effort is that of the search which refine=False turns off; drop one")
        return _core.bipartite_ged(*self._tariff(), refine is not False, self.effort)


@declare("pged", metric=True)
class PGED(PathCost):
    """The exact graph edit distance, by branch and bound.

    Parameters
    ----------
    vertex, edge, vertex_sub, vertex_ins, vertex_del, edge_sub, edge_ins, edge_del, normalize
        As in `BipartiteGED`.
    work_limit : float
        The most steps for one pair; the default takes up to a minute, and `math.inf` sets no
        limit. Past it `match` and `bounds` return what is known. Other calls raise a
        `WorkLimitError`, which names the pair and holds the results for all the others.
    canonical : bool
        As in `BipartiteGED`. It can change the path and the time, but not the distance.

    Examples
    --------
    >>> import networkx as nx
    >>> PGED().diss(nx.path_graph(3), nx.cycle_graph(4))
    3.0
    """

    _index_of = ExactIndex

    def __init__(
        self,
        vertex: Any = "auto",
        edge: Any = "auto",
        vertex_sub: float = 1,
        vertex_ins: Cost = 1,
        vertex_del: Cost | None = 1,
        edge_sub: float = 1,
        edge_ins: Cost = 1,
        edge_del: Cost | None = 1,
        normalize: bool = False,
        work_limit: float = 1e10,
        canonical: bool = True,
    ) -> None:
        weights = vertex_sub, vertex_ins, vertex_del, edge_sub, edge_ins, edge_del
        super().__init__(vertex, edge, *weights, normalize, canonical)
        self.work_limit = work_limit

    def _rule(self) -> Any:
        return _core.pged(*self._tariff(), real("work_limit", self.work_limit))


@declare("bmf")
class BMF(PathCost):
    """Best matching first: each vertex in turn takes the free vertex with the nearest label.

    Exact matches go first, then vertices of high degree, then near matches, and ties go by the
    canonical order; with `canonical=False` all go by their numbers. The result is not symmetric.
    The parameters are those of `BipartiteGED`, but for `refine` and `effort`.
    """

    def _rule(self) -> Any:
        return _core.bmf(*self._tariff())


@declare("sbmf")
class sBMF(PathCost):
    """The cheapest of several runs of `BMF`: first `BMF` itself, then in shuffled orders.

    Parameters
    ----------
    vertex, edge, vertex_sub, vertex_ins, vertex_del, edge_sub, edge_ins, edge_del, normalize
        As in `BipartiteGED`.
    n_shuffles : int
        The number of runs.
    random_state : int
        The shuffles depend only on this and on the number of vertices.
    canonical : bool
        As in `BipartiteGED`.
    """

    def __init__(
        self,
        vertex: Any = "auto",
        edge: Any = "auto",
        vertex_sub: float = 1,
        vertex_ins: Cost = 1,
        vertex_del: Cost | None = 1,
        edge_sub: float = 1,
        edge_ins: Cost = 1,
        edge_del: Cost | None = 1,
        normalize: bool = False,
        n_shuffles: int = 10,
        random_state: int = 1,
        canonical: bool = True,
    ) -> None:
        weights = vertex_sub, vertex_ins, vertex_del, edge_sub, edge_ins, edge_del
        super().__init__(vertex, edge, *weights, normalize, canonical)
        self.n_shuffles = n_shuffles
        self.random_state = random_state

    def _rule(self) -> Any:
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
        canonical: bool = True,
    ) -> None:
        self.vertex = vertex
        self.edge = edge
        self.alpha = alpha
        self.beta = beta
        self.gamma = gamma
        self.canonical = canonical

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
    vertex, edge, canonical
        As in `BipartiteGED`.
    alpha, beta, gamma : float
        Each from 0 to 1.

    Examples
    --------
    >>> import networkx as nx
    >>> TWEC(alpha=1).diss(nx.path_graph(3), nx.path_graph(5))
    0.25
    """

    def _rule(self) -> Any:
        return _core.twec(self._fractions())


@declare("hged", normalised=True)
class HGED(Blend):
    """An optimal assignment of the vertices on their labels alone, valued from 0 to 1.

    Every vertex of the smaller graph is mapped. The value and the parameters are those of `TWEC`.
    """

    def _rule(self) -> Any:
        return _core.hged(self._fractions())
