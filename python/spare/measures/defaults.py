"""The measure that a learner takes when it is given none."""

from typing import Any

from ..data.graph import as_graphs
from ..data.intake import kind_of
from .attributes import Attributes
from .base import Dissimilarity, Similarity
from .coverage import GraphCoverage
from .kernel_labels import varies
from .kernels import RBFKernel
from .sequences import Dtw
from .strings import Levenshtein
from .vectors import Euclidean, SquaredEuclidean
from .weisfeiler_lehman import WLOptimalAssignment


def default_dissimilarity(X: Any) -> Dissimilarity:
    """Choose a dissimilarity by the kind of the samples."""
    defaults: dict[str, Dissimilarity] = {
        "graphs": GraphCoverage(),
        "sequences": Dtw(SquaredEuclidean()),
        "strings": Levenshtein(),
        "vectors": Euclidean(),
        "labels": Attributes._usual(),
    }
    kind = kind_of(X)
    if kind == "graphs" and not _labelled(X):
        # Without labels, coverage sees only the number of edges.
        return WLOptimalAssignment(iterations=2, degrees=False)
    return defaults[kind]


def _labelled(X: Any) -> bool:
    """Tell whether any two vertices or edges of some graphs differ in an attribute."""
    if isinstance(X, list | tuple) and len(X) > 8 and _labelled(X[:8]):  # spares packing them all
        return True
    packed = as_graphs(X)._arrays
    sides = packed.vertex_labels, packed.edge_labels
    return any(varies(labels, name) for labels in sides for name in labels.names())


def default_similarity(X: Any) -> Similarity:
    """Choose a kernel by the kind of the samples."""
    measure = default_dissimilarity(X)
    return measure if isinstance(measure, Similarity) else RBFKernel(measure, sigma="auto")
