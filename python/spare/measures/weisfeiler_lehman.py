"""The Weisfeiler-Lehman kernels."""

from typing import Any

from .. import _core
from .._parameters import option, real, whole
from .._ranges import Integer, Real, Space
from ..data.graph import GraphSet
from .catalogue import declare
from .graph_kernel import GraphFeatureKernel, GraphKernel, Names, Unit


@declare("wl", kernel=True, metric=True, rank=4)
class WeisfeilerLehman(GraphFeatureKernel):
    """The Weisfeiler-Lehman subtree kernel, on discrete vertex and edge labels.

    Each iteration relabels a vertex by its label and the multiset of (edge label, label at the
    other end) over its outgoing arcs. `sim` and `gram` give the dot product of the counts of all
    these labels; `diss` and `pairwise` give the Euclidean distance between the same vectors.

    Parameters
    ----------
    iterations : int, default=3
        From 0, which counts the vertex labels alone, to 1,000.
    vertex, edge : "auto", None, str or sequence of str
        The attributes that must all be equal for two labels to be. "auto" takes the discrete
        ones, and leaves out measurements and identifiers; None takes none. Without attributes,
        the structure alone is compared.
    normalize : bool or "tanimoto", default=True
        True scales each graph's vector to length 1. "tanimoto" makes the kernel Σ min / Σ max
        over the two graphs' counts.

    References
    ----------
    Shervashidze, Schweitzer, van Leeuwen, Mehlhorn and Borgwardt, "Weisfeiler-Lehman graph
    kernels", 2011.

    Examples
    --------
    >>> from spare import Graph
    >>> path, triangle = Graph(3, [(0, 1), (1, 2)]), Graph(3, [(0, 1), (1, 2), (2, 0)])
    >>> WeisfeilerLehman(iterations=1, normalize=False).gram([path, triangle])
    array([[14., 12.],
           [12., 18.]])
    """

    def __init__(
        self,
        iterations: int = 3,
        vertex: Names = "auto",
        edge: Names = "auto",
        normalize: bool | str = True,
    ) -> None:
        self.iterations = iterations
        self.vertex = vertex
        self.edge = edge
        self.normalize = normalize

    def _typed(self) -> Any:
        return _core.weisfeiler_lehman(self._options(), whole("iterations", self.iterations, 0))

    def _search_space(self, samples: GraphSet) -> Space:
        return {"iterations": Integer(0, 6)} | super()._search_space(samples)


@declare("wl-oa", kernel=True, metric=True, rank=2)
class WLOptimalAssignment(GraphFeatureKernel):
    """The Weisfeiler-Lehman optimal assignment kernel.

    Two vertices score the number of iterations in which they have the same label. The kernel is
    the best total of a one-to-one assignment of vertices.

    Parameters
    ----------
    iterations : int, default=5
    vertex, edge, normalize
        As in `WeisfeilerLehman`.
    degrees : bool or "auto"
        Whether a vertex's degree is part of its label. "auto" says so if `vertex="auto"` finds
        nothing that tells vertices apart.

    References
    ----------
    Kriege, Giscard and Wilson, "On valid optimal assignment kernels and applications to graph
    classification", 2016.

    Examples
    --------
    >>> from spare import Graph
    >>> path, triangle = Graph(3, [(0, 1), (1, 2)]), Graph(3, [(0, 1), (1, 2), (2, 0)])
    >>> WLOptimalAssignment(1, vertex=None, normalize=False).sim(path, triangle)
    4.0
    """

    def __init__(
        self,
        iterations: int = 5,
        vertex: Names = "auto",
        edge: Names = "auto",
        normalize: bool | str = True,
        degrees: bool | str = "auto",
    ) -> None:
        self.iterations = iterations
        self.vertex = vertex
        self.edge = edge
        self.normalize = normalize
        self.degrees = degrees

    def _typed(self) -> Any:
        iterations = whole("iterations", self.iterations, 0)
        return _core.wl_optimal_assignment(self._options(), iterations)

    def _search_space(self, samples: GraphSet) -> Space:
        return {"iterations": Integer(0, 7)} | super()._search_space(samples)


@declare("wasserstein-wl", kernel=True, metric=True)
class WassersteinWL(GraphKernel):
    """The Wasserstein Weisfeiler-Lehman kernel exp(-gamma·W).

    W is the cost of the best transport of one graph's vertices to the other's. Moving a vertex
    costs the share of the iterations in which the two have different labels, plus the Euclidean
    distance between their real attributes after all the iterations. With real attributes and no
    discrete ones, only the second part counts.

    Parameters
    ----------
    iterations : int, default=3
    vertex, edge, degrees
        As in `WLOptimalAssignment`.
    normalize : bool, default=True
        Either gives the same values, since a graph has 1 with itself.
    gamma : float, default=1
    attributes : "auto", None, str or sequence of str
        The real attributes of the vertices. "auto" takes all the measurements. Each iteration
        averages them with the mean of the out-neighbours'.
    scale : "auto", float or sequence of float
        What the real attributes are divided by. "auto" is each one's standard deviation times
        the root of their number.
    weight : str, optional
        The edge attribute that multiplies a neighbour's real attributes.
    distance : {"induced", "wasserstein"}
        Whether `diss` and `pairwise` give the distance that the kernel induces, or W.

    References
    ----------
    Togninalli, Ghisu, Llinares-López, Rieck and Borgwardt, "Wasserstein Weisfeiler-Lehman graph
    kernels", 2019.

    Examples
    --------
    >>> from spare import Graph
    >>> a, b = (Graph(2, [(0, 1)], {"x": [0, x]}) for x in (1, 5))
    >>> WassersteinWL(0, None, attributes="x", scale=1, distance="wasserstein").diss(a, b)
    2.0
    """

    _unit_name = "scale"

    def __init__(
        self,
        iterations: int = 3,
        vertex: Names = "auto",
        edge: Names = "auto",
        normalize: bool = True,
        degrees: bool | str = "auto",
        gamma: float = 1,
        attributes: Names = "auto",
        scale: Unit = "auto",
        weight: str | None = None,
        distance: str = "induced",
    ) -> None:
        self.iterations = iterations
        self.vertex = vertex
        self.edge = edge
        self.normalize = normalize
        self.degrees = degrees
        self.gamma = gamma
        self.attributes = attributes
        self.scale = scale
        self.weight = weight
        self.distance = distance

    def _typed(self) -> Any:
        if self.weight is not None and not self.attributes:
            raise ValueError(
                "WassersteinWL applies weight to real attributes, and has none; edge= compares "
                "edge labels"
            )
        forms = {"induced": "Induced", "wasserstein": "Wasserstein"}
        make = _core.wasserstein_on_attributes if self.attributes else _core.wasserstein_on_labels
        return make(
            self._options()[1],
            whole("iterations", self.iterations, 0),
            real("gamma", self.gamma),
            bool(self.vertex or self.edge or self.degrees or not self.attributes),
            option("distance", self.distance, forms),
        )

    def _search_space(self, samples: GraphSet) -> Space:
        space = super()._search_space(samples)
        del space["normalize"]
        return {"iterations": Integer(0, 7), "gamma": Real(0.03, 30, log=True)} | space
