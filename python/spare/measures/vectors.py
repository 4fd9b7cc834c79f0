"""Measures on vectors."""

from __future__ import annotations

from typing import Any

from .. import _core
from .._samples import Floats, Vocabulary, as_floats, as_vectors
from .base import Dissimilarity, Measure, Role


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


class Euclidean(Weighted):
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

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.euclidean(self._weights())


class SquaredEuclidean(Weighted):
    """Σ wᵢ(aᵢ - bᵢ)², with `weights` as in `Euclidean`."""

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.squared_euclidean(self._weights())
