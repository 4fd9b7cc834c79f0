"""The measure that a learner takes when it is given none."""

from typing import Any

from ..data.intake import kind_of
from .attributes import Attributes
from .base import Dissimilarity, Similarity
from .coverage import GraphCoverage
from .kernels import RBFKernel
from .sequences import Dtw
from .strings import Levenshtein
from .vectors import Euclidean, SquaredEuclidean


def default_dissimilarity(X: Any) -> Dissimilarity:
    """Choose a dissimilarity by the kind of the samples."""
    defaults: dict[str, Dissimilarity] = {
        "graphs": GraphCoverage(),
        "sequences": Dtw(SquaredEuclidean()),
        "strings": Levenshtein(),
        "vectors": Euclidean(),
        "labels": Attributes._usual(),
    }
    return defaults[kind_of(X)]


def default_similarity(X: Any) -> Similarity:
    """Choose a kernel by the kind of the samples."""
    measure = default_dissimilarity(X)
    return measure if isinstance(measure, Similarity) else RBFKernel(measure, sigma="auto")
