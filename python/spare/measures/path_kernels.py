"""Graph kernels on paths and walks."""

from typing import Any

from .. import _core
from .._parameters import real
from .catalogue import declare
from .graph_kernel import GraphFeatureKernel, Names


@declare("shortest-path", kernel=True, metric=True, rank=4)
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
    ) -> None:
        self.vertex = vertex
        self.edge = edge
        self.weight = weight
        self.resolution = resolution
        self.normalize = normalize
        self.degrees = degrees

    def _typed(self) -> Any:
        return _core.shortest_path_kernel(self._options(), real("resolution", self.resolution))
