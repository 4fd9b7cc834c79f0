"""Tensor products of graphs, and graph coverage."""

from typing import Any, ClassVar, Self

lazy from scipy.sparse import csr_array

from .. import _core
from .._parameters import is_auto, prefixed, real
from .._ranges import Real, Space
from .._saved import saved
from ..data.graph import GraphSet
from ..data.labels import Labels
from ..data.samples import Vocabulary
from ..execution.jobs import Running, require_memory
from .attributes import Attributes
from .base import Dissimilarity, Measure, Role, Similarity, as_similarity
from .catalogue import declare
from .kernels import RBFKernel, SigmaKernel
from .on_graphs import OnGraphs
from .values import Constant

LABEL_REACH = 1 / 3
"""A graph has many labels, so a label should be similar only to its closer neighbours."""


class ArcKernel(OnGraphs):
    """A kernel on pairs of arcs, made of one kernel each for sources, targets and edges."""

    _combination: ClassVar[str]

    def __init__(self, vertex: Any = "auto", edge: Any = "auto", target: Any = None) -> None:
        self.vertex = vertex
        self.edge = edge
        self.target = target

    def _labels(self, graphs: GraphSet) -> dict[str, Labels]:
        labels = super()._labels(graphs)
        return labels if self.target is None else labels | {"target": labels["vertex"]}

    def _label_measure(self, name: str) -> Measure:
        given = self._given(name)
        if given is None:
            return RBFKernel(Constant())
        if is_auto(given):
            return RBFKernel(Attributes(), sigma="auto")
        if isinstance(given, Dissimilarity) and not isinstance(given, Similarity):
            return RBFKernel(given, sigma="auto")
        return as_similarity(given, name)

    def _resolve_label_measure(self, measure: Any, samples: Any) -> Measure:
        reach = [LABEL_REACH] if isinstance(measure, SigmaKernel) else []
        return measure._resolve(samples, *reach)

    def _label_space(self, measure: Any, samples: Any) -> Space:
        if isinstance(getattr(measure, "measure", None), Attributes) and not measure.measure.parts:
            return {}
        reach = [LABEL_REACH] if isinstance(measure, SigmaKernel) else []
        return measure._search_space(samples, *reach)

    def _encode_labels(self, graphs: GraphSet, vocabulary: Vocabulary) -> list[_core.Dataset]:
        vertices, edges, *targets = super()._encode_labels(graphs, vocabulary)
        if targets:
            vertices = _core.records(len(vertices), [(vertices, None), (targets[0], None)])
        return [vertices, edges]

    def _typed(self, vocabulary: Vocabulary) -> Any:
        source, edge, target = (
            self._label_measure(name)._native("sim", vocabulary) for name in self._defaults()
        )
        if self.target is None:
            return _core.ArcKernel(self._combination, source, source, edge)
        ends = _core.on_column(source, 0), _core.on_column(target, 1)
        return _core.ArcKernel(self._combination, *ends, edge)


@declare("product-kernel")
class ProductKernel(ArcKernel):
    """The product of the kernels on two arcs' sources, targets and edge labels.

    Parameters
    ----------
    vertex, edge : Similarity, callable, Dissimilarity, str, "auto" or None
        The kernel on those labels. A function gets two dictionaries of attributes. A
        dissimilarity stands for its `RBFKernel` with an automatic width, "auto" for that of the
        automatic `Attributes`, and None ignores the labels. An attribute's name, or a list of
        names, stands for `Delta` on those.
    target : optional
        The kernel on targets, if it is not `vertex`.
    """

    _combination = "product"


@declare("min-kernel")
class MinKernel(ArcKernel):
    """The least of the three kernels; the parameters are those of `ProductKernel`."""

    _combination = "min"


@declare("avg-kernel")
class AvgKernel(ArcKernel):
    """The mean of the three kernels; the parameters are those of `ProductKernel`."""

    _combination = "avg"


@declare("tensor-product")
class TensorProduct(Measure):
    """The tensor product of two graphs, weighted by a kernel on pairs of arcs.

    An undirected edge between two vertices is an arc in each direction.

    Parameters
    ----------
    kernel : ProductKernel, MinKernel or AvgKernel, optional
        `ProductKernel()` by default.

    Examples
    --------
    >>> from spare import Graph
    >>> path, triangle = Graph(3, [(0, 1), (1, 2)]), Graph(3, [(0, 1), (1, 2), (2, 0)])
    >>> TensorProduct(ProductKernel(vertex=None, edge=None)).product(path, triangle)
    24.0
    """

    _kind = "graphs"

    def __init__(self, kernel: ArcKernel | None = None) -> None:
        self.kernel = kernel

    def _arcs(self) -> ArcKernel:
        if not isinstance(self.kernel, ArcKernel | None):
            raise ValueError(
                f"kernel must be a ProductKernel, MinKernel or AvgKernel, not {self.kernel!r}"
            )
        return self.kernel or ProductKernel()

    def _automatic(self, samples: GraphSet | None = None) -> bool:
        return self._arcs()._automatic(samples)

    def _samples(self, X: Any) -> GraphSet:
        return self._arcs()._samples(X)

    def _resolve(self, samples: GraphSet) -> Self:
        return self._replace(kernel=self._arcs()._resolve(samples))

    def _encode(self, samples: GraphSet, vocabulary: Vocabulary) -> _core.Dataset:
        return self._arcs()._encode(samples, vocabulary)

    def _search_space(self, samples: GraphSet) -> Space:
        return prefixed("kernel", self._arcs()._search_space(samples))

    def _run(self, method: str, g: Any, h: Any) -> Any:
        product, vocabulary, first, second = self._for_pair(g, h)
        with Running(type(self).__name__, self._pair_threads()) as job:
            return getattr(product._arcs()._typed(vocabulary), method)(first, second, job)

    def product(self, g: Any, h: Any) -> float:
        """Return the product's weight: the kernel summed over all pairs of arcs."""
        return self._run("weight", g, h)

    def matrix(self, g: Any, h: Any) -> csr_array:
        """Return the product's weighted adjacency matrix.

        For arcs (i, j) of g and (k, l) of h, by the vertices' positions, and with m the order of
        h, the term is at row i·m + k and column j·m + l.
        """
        graphs = self._samples([g, h])
        arcs, other_arcs = (2 * graphs.sizes).tolist()
        require_memory(arcs, other_arcs, "Use product for its sum.", itemsize=64)
        terms, rows, columns = self._run("terms", g, h)
        order = int(graphs.orders.prod())
        return csr_array((terms, (rows, columns)), shape=(order, order))


@declare("sym-tensor-product")
class SymTensorProduct(TensorProduct):
    """A `TensorProduct` that refuses directed graphs."""

    def _samples(self, X: Any) -> GraphSet:
        graphs = super()._samples(X)
        if (directed := graphs._arrays.directed).any():
            raise ValueError(f"Sample {directed.argmax()} is directed, so use TensorProduct")
        return graphs


@declare("mc-tensor-product")
class MCTensorProduct(TensorProduct):
    """A `TensorProduct` that spreads one large pair over `n_jobs` threads; None is every core."""

    def __init__(self, kernel: ArcKernel | None = None, n_jobs: int | None = None) -> None:
        self.kernel = kernel
        self.n_jobs = n_jobs

    def _pair_threads(self) -> int | None:
        return self._threads(self.n_jobs)


@declare("coverage", normalised=True, rank=0)
class GraphCoverage(Dissimilarity, Similarity):
    """Graph coverage: W(G,H) / max(W(G,G), W(H,H)), with W the weight of the tensor product.

    `sim` and `gram` give the coverage, from 0 to 1; `diss` and `pairwise` give 1 minus it.

    Parameters
    ----------
    vertex, edge : Similarity, callable, Dissimilarity, "auto" or None
        The kernels on labels, as in `ProductKernel`.
    vertex_weight : float
        Adds this much of the vertex kernel, summed over all pairs of vertices, to W, so that
        isolated vertices count. 0 is the measure as published.
    product : TensorProduct, optional
        Replaces `vertex` and `edge`, for another kernel on arcs than their product.

    References
    ----------
    Livi, Del Vescovo and Rizzi, "Inexact graph matching through graph coverage", 2012.

    Examples
    --------
    >>> from spare import Graph
    >>> edge, path = Graph(2, [(0, 1)]), Graph(3, [(0, 1), (1, 2)])
    >>> GraphCoverage(vertex=None, edge=None).sim(edge, path)
    0.5
    """

    _state = saved(attribute_names="_names")
    _kind = "graphs"
    _names: dict[str, list[str]]

    def __init__(
        self,
        vertex: Any = "auto",
        edge: Any = "auto",
        vertex_weight: float = 0,
        product: TensorProduct | None = None,
    ) -> None:
        self.vertex = vertex
        self.edge = edge
        self.vertex_weight = vertex_weight
        self.product = product

    def _product(self) -> TensorProduct:
        if self.product is None:
            kernel = ProductKernel(self.vertex, self.edge)
            kernel._names = vars(self).get("_names", {})
            return TensorProduct(kernel)
        if not isinstance(self.product, TensorProduct):
            raise ValueError(f"product must be a TensorProduct, not {self.product!r}")
        if not (is_auto(self.vertex) and is_auto(self.edge)):
            raise ValueError("Give either product, or vertex and edge")
        return self.product

    def _automatic(self, samples: GraphSet | None = None) -> bool:
        return self._product()._automatic(samples)

    def _pair_threads(self) -> int | None:
        return self._product()._pair_threads()

    def _samples(self, X: Any) -> GraphSet:
        return self._product()._samples(X)

    def _resolve(self, samples: GraphSet) -> Self:
        product = self._product()._resolve(samples)
        if self.product is not None:
            return self._replace(product=product)
        kernel = product._arcs()
        resolved = self._replace(vertex=kernel.vertex, edge=kernel.edge)
        resolved._names = kernel._names
        return resolved

    def _encode(self, samples: GraphSet, vocabulary: Vocabulary) -> _core.Dataset:
        return self._product()._encode(samples, vocabulary)

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        weight = real("vertex_weight", self.vertex_weight)
        return self._product()._arcs()._typed(vocabulary).coverage(weight, role == "diss")

    def _search_space(self, samples: GraphSet) -> Space:
        space: Space = {"vertex_weight": Real(0.01, 30, log=True, zero=True)}
        if self.product is None:
            return space | self._product()._arcs()._search_space(samples)
        return space | prefixed("product", self.product._search_space(samples))
