"""Graph kernels on paths and walks."""

from typing import Any, Self

from .. import _core
from .._parameters import is_auto, option, real, whole
from .._ranges import Real, Space
from ..data.graph import GraphSet
from ..data.samples import Vocabulary
from ..execution.jobs import Running
from .catalogue import declare
from .graph_kernel import GraphFeatureKernel, GraphKernel, Names, Unit

USUAL_DECAY = 0.1


@declare("shortest-path", kernel=True, metric=True, rank=3)
class ShortestPathKernel(GraphFeatureKernel):
    """The shortest-path kernel.

    It counts (label, label, length of a shortest path) over the ordered pairs of distinct vertices
    that a path joins.

    Parameters
    ----------
    vertex, normalize, degrees
        As in `WLOptimalAssignment`.
    edge : None
        The definition has no edge labels.
    weight : str, optional
        The edge attribute with the lengths, which must not be negative. By default each is 1.
    resolution : float, default=0
        If above 0, the lengths of paths are compared as the nearest multiples of it.
    attributes : None, "auto", str or sequence of str
        Real attributes, by which the ends of two paths are also compared. The kernel then has no
        explicit features, and is much slower.
    sigma
        As in `GraphHopper`.

    References
    ----------
    Borgwardt and Kriegel, "Shortest-path kernels on graphs", 2005.

    Examples
    --------
    >>> from spare import Graph
    >>> path, triangle = Graph(3, [(0, 1), (1, 2)]), Graph(3, [(0, 1), (1, 2), (2, 0)])
    >>> ShortestPathKernel(vertex=None, normalize=False).sim(path, triangle)
    24.0
    """

    _edge_labels = False

    def __init__(
        self,
        vertex: Names = "auto",
        edge: None = None,
        weight: str | None = None,
        resolution: float = 0,
        normalize: bool | str = True,
        degrees: bool | str = "auto",
        attributes: Names = None,
        sigma: Unit = "auto",
    ) -> None:
        self.vertex = vertex
        self.edge = edge
        self.weight = weight
        self.resolution = resolution
        self.normalize = normalize
        self.degrees = degrees
        self.attributes = attributes
        self.sigma = sigma

    def _has_features(self) -> bool:
        return not self.attributes

    def _typed(self) -> Any:
        resolution = real("resolution", self.resolution)
        if self.attributes:
            return _core.attributed_shortest_paths(self._options(), resolution, self.sigma is None)
        return _core.shortest_path_kernel(self._options(), resolution)

    def _search_space(self, samples: GraphSet) -> Space:
        space = super()._search_space(samples)
        if self.weight is not None:
            lengths = self._weights(samples._arrays.edge_labels)
            if lengths.size and (mean := float(lengths.mean())) > 0:
                space["resolution"] = Real(mean / 10, mean * 3, log=True, zero=True)
        return space


@declare("graph-hopper", kernel=True, metric=True, rank=5)
class GraphHopper(GraphKernel):
    """The GraphHopper kernel, for graphs with real attributes on their vertices.

    Over all pairs of shortest paths with the same number of edges, it sums a kernel between the
    vertices at each position. That is 0 where their labels differ, and otherwise
    exp(-|a - b|²/(2σ²)) of their real attributes.

    Parameters
    ----------
    vertex, degrees
        As in `WLOptimalAssignment`.
    edge : None
        The definition has no edge labels.
    attributes : "auto", None, str or sequence of str
        The real attributes of the vertices. "auto" takes all the measurements.
    sigma : "auto", float, sequence of float or None
        One width, or one for each number of the attributes. "auto" is each one's standard
        deviation times the root of their number. None takes the dot product instead.
    weight : str, optional
        The edge attribute with the lengths, which must be above 0. By default each is 1.
    normalize : bool, default=True
        Divide by sqrt(k(G,G)·k(H,H)).

    References
    ----------
    Feragen, Kasenburg, Petersen, de Bruijne and Borgwardt, "Scalable kernels for graphs with
    continuous attributes", 2013.

    Examples
    --------
    >>> from spare import Graph
    >>> a, b = Graph(2, [(0, 1)], {"x": [1, 2]}), Graph(1, [], {"x": [10]})
    >>> GraphHopper(None, attributes="x", sigma=None, normalize=False).sim(a, b)
    30.0
    """

    _edge_labels = False

    def __init__(
        self,
        vertex: Names = "auto",
        edge: None = None,
        attributes: Names = "auto",
        sigma: Unit = "auto",
        weight: str | None = None,
        normalize: bool = True,
        degrees: bool | str = "auto",
    ) -> None:
        self.vertex = vertex
        self.edge = edge
        self.attributes = attributes
        self.sigma = sigma
        self.weight = weight
        self.normalize = normalize
        self.degrees = degrees

    def _typed(self) -> Any:
        return _core.graph_hopper(self._options(), self.sigma is None)


@declare("random-walk", kernel=True, metric=True)
class RandomWalkKernel(GraphKernel):
    """The random walk kernel.

    It counts the pairs of walks, one in each graph, that have the same labels. A pair of length l
    counts `decay` to the power l.

    Parameters
    ----------
    decay : float or "auto"
        "auto" is 0.1, or 1/(2ρ²) if that is less, with ρ the largest spectral radius of the fitted
        graphs. One for which the series would diverge is an error that names the limit.
    vertex, edge, degrees
        As in `WLOptimalAssignment`.
    normalize : bool, default=True
        Divide by sqrt(k(G,G)·k(H,H)).
    series : {"geometric", "exponential"}
        The exponential series also divides by l!, and always converges.
    steps : int, optional
        The length of the longest walks.
    attributes : None, "auto", str or sequence of str
        Real attributes, whose Gaussian kernel at each position multiplies a pair of walks.
    sigma : "auto", float or sequence of float
        As in `GraphHopper`.
    weight : str, optional
        The edge attribute that multiplies the walks along the edge. It must not be negative.

    References
    ----------
    Gärtner, Flach and Wrobel, "On graph kernels: hardness results and efficient alternatives",
    2003.

    Examples
    --------
    >>> from spare import Graph
    >>> edge = Graph(2, [(0, 1)])
    >>> round(RandomWalkKernel(0.5, normalize=False).sim(edge, edge), 9)
    8.0
    """

    def __init__(
        self,
        decay: float | str = "auto",
        vertex: Names = "auto",
        edge: Names = "auto",
        normalize: bool = True,
        degrees: bool | str = "auto",
        series: str = "geometric",
        steps: int | None = None,
        attributes: Names = None,
        sigma: Unit = "auto",
        weight: str | None = None,
    ) -> None:
        self.decay = decay
        self.vertex = vertex
        self.edge = edge
        self.normalize = normalize
        self.degrees = degrees
        self.series = series
        self.steps = steps
        self.attributes = attributes
        self.sigma = sigma
        self.weight = weight

    def _automatic(self, samples: GraphSet | None = None) -> bool:
        return is_auto(self.decay) or super()._automatic(samples)

    def _resolve(self, samples: GraphSet) -> Self:
        kernel = super()._resolve(samples)
        if is_auto(self.decay):
            return kernel._replace(decay=min(USUAL_DECAY, kernel._safe_limit(samples) / 2))
        return kernel

    def _safe_limit(self, samples: GraphSet) -> float:
        with Running(type(self).__name__, 1) as job:
            return _core.safe_decay_limit(self._encode(samples, Vocabulary()), job)

    def _typed(self) -> Any:
        if self.attributes and self.sigma is None:
            raise ValueError("RandomWalkKernel has no linear form: give sigma a width")
        series = {"geometric": "Geometric", "exponential": "Exponential"}
        return _core.random_walk_kernel(
            self._options(),
            real("decay", self.decay),
            option("series", self.series, series),
            None if self.steps is None else whole("steps", self.steps, 0),
        )

    def _search_space(self, samples: GraphSet) -> Space:
        most = min(0.6 * self._safe_limit(samples), 10)
        return {"decay": Real(most / 100, most, log=True)} | super()._search_space(samples)
