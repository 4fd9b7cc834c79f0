"""Measures on vectors."""

from typing import Any, ClassVar

import numpy as np

from .. import _core
from .._parameters import real
from .._ranges import Choice, Real, Space, around
from ..data.intake import as_vectors
from ..data.samples import Floats, Vocabulary, as_floats
from .base import Dissimilarity, Measure, Role, Similarity
from .catalogue import declare


class OnVectors(Measure):
    """A measure whose samples are the rows of a matrix."""

    _kind = "vectors"

    def _samples(self, X: Any) -> Floats:
        return as_vectors(X)

    def _encode(self, samples: Floats, vocabulary: Vocabulary) -> _core.Dataset:
        return _core.vectors(samples)


class Weighted(OnVectors, Dissimilarity):
    """A sum over the coordinates with a weight for each."""

    def __init__(self, weights: Any = None) -> None:
        self.weights = weights

    def _weights(self) -> list[float]:
        return [] if self.weights is None else as_floats(self.weights).ravel().tolist()


class SumOfSquares(Weighted):
    """A weighted sum of squared differences, or its root."""

    _root: ClassVar[bool]

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return (_core.euclidean if self._root else _core.squared_euclidean)(self._weights())


@declare("euclidean", metric=True, rank=0)
class Euclidean(SumOfSquares):
    """The distance sqrt(Σ wᵢ(aᵢ - bᵢ)²) between vectors.

    Parameters
    ----------
    weights : array-like, optional
        One non-negative weight per coordinate; all 1 by default.

    Examples
    --------
    >>> Euclidean().diss([0, 0], [3, 4])
    5.0
    """

    _root = True


@declare("squared-euclidean")
class SquaredEuclidean(SumOfSquares):
    """Σ wᵢ(aᵢ - bᵢ)², with `weights` as in `Euclidean`."""

    _root = False


@declare("minkowski", metric=True, rank=1)
class Minkowski(Weighted):
    """The distance (Σ wᵢ|aᵢ - bᵢ|^p)^(1/p) between vectors.

    Parameters
    ----------
    p : float
        At least 1. Infinity gives the largest difference among the positive weights.
    weights : array-like, optional
        As in `Euclidean`.
    """

    def __init__(self, p: float = 2, weights: Any = None) -> None:
        self.p = p
        self.weights = weights

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.minkowski(real("p", self.p), self._weights())

    def _search_space(self, samples: Floats) -> Space:
        return {"p": Choice([2, 1, np.inf])}


@declare("module", metric=True)
class ModuleDistance(OnVectors, Dissimilarity):
    """|a - b| for two numbers."""

    def _samples(self, X: Any) -> Floats:
        numbers = as_vectors(X)
        if numbers.shape[1] != 1:
            raise ValueError("ModuleDistance compares single numbers; Minkowski(1) takes vectors")
        return numbers

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.minkowski(1, [])


@declare("cosine", kernel=True, normalised=True, rank=2)
class Cosine(OnVectors, Similarity):
    """The cosine of the angle between two vectors; 0 if either is zero."""

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.cosine()


def _typical_product(samples: Floats) -> float:
    return float(np.mean(samples**2) * samples.shape[1]) or 1.0


@declare("polynomial", kernel=True)
class PolynomialKernel(OnVectors, Similarity):
    """(⟨a, b⟩ + offset)^degree on vectors.

    A fractional degree is not positive definite, and a negative base is an error for it.
    """

    def __init__(self, degree: float = 2, offset: float = 0) -> None:
        self.degree = degree
        self.offset = offset

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.polynomial_kernel(real("degree", self.degree), real("offset", self.offset))

    def _search_space(self, samples: Floats) -> Space:
        return {"degree": Choice([1, 2, 3]), "offset": around(_typical_product(samples), 10, True)}


@declare("tanh", normalised=True)
class HyperbolicTangentKernel(OnVectors, Similarity):
    """tanh(alpha·⟨a, b⟩ + beta) on vectors, which is not positive definite."""

    def __init__(self, alpha: float = 2, beta: float = 1) -> None:
        self.alpha = alpha
        self.beta = beta

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.tanh_kernel(real("alpha", self.alpha), real("beta", self.beta))

    def _search_space(self, samples: Floats) -> Space:
        return {"alpha": around(0.3 / _typical_product(samples), 30), "beta": Real(-2, 1)}
