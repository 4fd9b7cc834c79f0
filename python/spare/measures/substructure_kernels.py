"""Graph kernels that count neighbourhoods, small subgraphs, or vertices by where they lie."""

import numbers
from typing import Any, Self

from .. import _core
from .._parameters import flag, option, real, seed_of, whole
from .._ranges import Choice, Integer, Real, Space
from ..data.graph import GraphSet
from ..data.samples import Floats
from .catalogue import declare
from .graph_kernel import GraphFeatureKernel, Names, Unit, deviations


@declare("nspd", kernel=True, metric=True)
class NspdKernel(GraphFeatureKernel):
    """The neighbourhood subgraph pairwise distance kernel.

    For each r up to `radius` and d up to `distance`, it counts the ordered pairs of vertices that
    are d apart by the two rooted subgraphs within r of them. The kernel is the sum over r and d of
    the cosines of those counts.

    Parameters
    ----------
    radius : int, default=3
    distance : int, default=4
    vertex, edge, normalize, degrees
        As in `WLOptimalAssignment`.

    References
    ----------
    Costa and De Grave, "Fast neighborhood subgraph pairwise distance kernel", 2010.

    Examples
    --------
    >>> from spare import Graph
    >>> edge, triangle = Graph(2, [(0, 1)]), Graph(3, [(0, 1), (1, 2), (2, 0)])
    >>> NspdKernel(1, 1, vertex=None).sim(edge, triangle)
    0.5
    """

    def __init__(
        self,
        radius: int = 3,
        distance: int = 4,
        vertex: Names = "auto",
        edge: Names = "auto",
        normalize: bool | str = True,
        degrees: bool | str = "auto",
    ) -> None:
        self.radius = radius
        self.distance = distance
        self.vertex = vertex
        self.edge = edge
        self.normalize = normalize
        self.degrees = degrees

    def _typed(self) -> Any:
        reach = whole("radius", self.radius, 0), whole("distance", self.distance, 0)
        return _core.nspd_kernel(self._options(), *reach)

    def _search_space(self, samples: GraphSet) -> Space:
        return {"radius": Integer(0, 3), "distance": Integer(0, 7)} | super()._search_space(samples)


class RandomisedKernel(GraphFeatureKernel):
    """A kernel with random choices, which are the same for every graph."""

    random_state: Any

    def _automatic(self, samples: GraphSet | None = None) -> bool:
        return not isinstance(self.random_state, numbers.Integral) or super()._automatic(samples)

    def _resolve(self, samples: GraphSet) -> Self:
        return super()._resolve(samples)._replace(random_state=seed_of(self.random_state))


@declare("graphlet", kernel=True, metric=True)
class GraphletKernel(RandomisedKernel):
    """The graphlet kernel, with labels and directions.

    It counts the induced subgraphs of `size` vertices by their class under isomorphism.

    Parameters
    ----------
    size : int, default=5
        From 1 to 8.
    vertex, edge, normalize, degrees
        As in `WLOptimalAssignment`. `vertex=None, edge=None` gives the classical kernel.
    connected : bool, default=True
        Count connected subgraphs alone.
    samples : int, optional
        Estimate each graph's counts, without bias, from this many random draws.
    random_state : int, default=0

    References
    ----------
    Shervashidze, Vishwanathan, Petri, Mehlhorn and Borgwardt, "Efficient graphlet kernels for
    large graph comparison", 2009.

    Examples
    --------
    >>> from spare import Graph
    >>> path, star = Graph(4, [(0, 1), (1, 2), (2, 3)]), Graph(4, [(0, 1), (0, 2), (0, 3)])
    >>> GraphletKernel(3, vertex=None, normalize=False).sim(path, star)
    6.0
    """

    def __init__(
        self,
        size: int = 5,
        vertex: Names = "auto",
        edge: Names = "auto",
        normalize: bool | str = True,
        degrees: bool | str = "auto",
        connected: bool = True,
        samples: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.size = size
        self.vertex = vertex
        self.edge = edge
        self.normalize = normalize
        self.degrees = degrees
        self.connected = connected
        self.samples = samples
        self.random_state = random_state

    def _typed(self) -> Any:
        return _core.graphlet_kernel(
            self._options(),
            whole("size", self.size),
            flag("connected", self.connected),
            0 if self.samples is None else whole("samples", self.samples),
            self.random_state,
        )

    def _search_space(self, samples: GraphSet) -> Space:
        sizes = Integer(2, max(whole("size", self.size), 3))
        return {"size": sizes} | super()._search_space(samples)


@declare("propagation", kernel=True, metric=True)
class PropagationKernel(RandomisedKernel):
    """The propagation kernel.

    Each iteration replaces a vertex's distribution over labels, and its real attributes, by the
    mean of its out-neighbours'. Before the first and after each, vertices are counted by randomly
    placed bins.

    Parameters
    ----------
    iterations : int, default=4
    vertex, normalize, degrees
        As in `WLOptimalAssignment`.
    edge : None
        The definition has no edge labels.
    width : float, default=0.01
        Of the bins along a random projection of the distributions.
    metric : {"tv", "hellinger"}
        The distance that the projection follows: total variation, or Hellinger's.
    attributes : "auto", None, str or sequence of str
        The real attributes of the vertices. "auto" takes all the measurements.
    scale : "auto", float or sequence of float
        The width of the bins along each real attribute. "auto" is its standard deviation times
        half their number.
    weight : str, optional
        The edge attribute that weighs the mean. It must not be negative.
    random_state : int, default=0

    References
    ----------
    Neumann, Garnett, Bauckhage and Kersting, "Propagation kernels: efficient graph kernels from
    propagated information", 2016.

    Examples
    --------
    >>> from spare import Graph
    >>> co, cn = (Graph(2, [(0, 1)], {"atom": ["C", atom]}) for atom in "ON")
    >>> PropagationKernel(vertex="atom").sim(co, cn)
    0.5
    """

    _edge_labels = False
    _unit_name = "scale"

    def __init__(
        self,
        iterations: int = 4,
        vertex: Names = "auto",
        edge: None = None,
        normalize: bool | str = True,
        degrees: bool | str = "auto",
        width: float = 0.01,
        metric: str = "tv",
        attributes: Names = "auto",
        scale: Unit = "auto",
        weight: str | None = None,
        random_state: Any = 0,
    ) -> None:
        self.iterations = iterations
        self.vertex = vertex
        self.edge = edge
        self.normalize = normalize
        self.degrees = degrees
        self.width = width
        self.metric = metric
        self.attributes = attributes
        self.scale = scale
        self.weight = weight
        self.random_state = random_state

    def _usual_unit(self, numbers: Floats) -> float | list[float]:
        """Two vertices share a bin if they do on every axis, so more axes need wider bins."""
        return [spread * numbers.shape[1] / 2 for spread in deviations(numbers)] or 1.0

    def _typed(self) -> Any:
        return _core.propagation_kernel(
            self._options(),
            whole("iterations", self.iterations, 0),
            real("width", self.width),
            option("metric", self.metric, {"tv": "TotalVariation", "hellinger": "Hellinger"}),
            self.random_state,
        )

    def _search_space(self, samples: GraphSet) -> Space:
        space: Space = {
            "iterations": Integer(0, 10),
            "width": Real(1e-5, 0.1, log=True),
            "metric": Choice(["tv", "hellinger"]),
        }
        return space | super()._search_space(samples)


@declare("pyramid-match", kernel=True, metric=True)
class PyramidMatch(GraphFeatureKernel):
    """The pyramid match kernel.

    A vertex is a point in the unit cube, by its entries in some eigenvectors of the adjacency
    matrix. Level l cuts each axis into 2 to the power l cells, in which vertices of one label
    match. A match counts 1 at the finest level, and half as much at each coarser level at which it
    is first made.

    Parameters
    ----------
    dimensions : int, default=6
        The number of eigenvectors, which are those whose eigenvalues are largest in size.
    levels : int, default=4
        The number of levels, from 1 to 20.
    vertex, normalize, degrees
        As in `WLOptimalAssignment`.
    edge : None
        The definition has no edge labels.
    weight : str, optional
        The edge attribute with the entries of the matrix, which must not be negative.

    References
    ----------
    Nikolentzos, Meladianos and Vazirgiannis, "Matching node embeddings for graph similarity",
    2017.

    Examples
    --------
    >>> from spare import Graph
    >>> path = Graph(3, [(0, 1), (1, 2)])
    >>> PyramidMatch(dimensions=2, normalize=False).sim(path, path)
    6.0
    """

    _edge_labels = False

    def __init__(
        self,
        dimensions: int = 6,
        levels: int = 4,
        vertex: Names = "auto",
        edge: None = None,
        normalize: bool | str = True,
        degrees: bool | str = "auto",
        weight: str | None = None,
    ) -> None:
        self.dimensions = dimensions
        self.levels = levels
        self.vertex = vertex
        self.edge = edge
        self.normalize = normalize
        self.degrees = degrees
        self.weight = weight

    def _typed(self) -> Any:
        shape = whole("dimensions", self.dimensions), whole("levels", self.levels)
        return _core.pyramid_match(self._options(), *shape)

    def _search_space(self, samples: GraphSet) -> Space:
        space: Space = {"dimensions": Integer(2, 10), "levels": Integer(2, 7)}
        return space | super()._search_space(samples)
