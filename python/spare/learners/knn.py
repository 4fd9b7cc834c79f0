"""Learners that ask the nearest neighbours."""

from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._parameters import option, whole
from .._ranges import Choice, Space
from .._saved import saved
from ..data.samples import Floats, Integers
from .base import MeasureLearner
from .calibration import LEAST_PROBABILITY

SEARCHED_K = (1, 3, 5, 7, 9, 13, 19)


class NeighbourLearner(MeasureLearner):
    """Stores the samples, and finds a query's `k` nearest."""

    k: int

    def kneighbors(
        self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> tuple[Floats, Integers] | Integers:
        """Return the distances and the indices of each query's nearest training samples.

        Without X the queries are the training samples, and none is its own neighbour.
        """
        k = whole("k", self.k if n_neighbors is None else n_neighbors)
        if X is not None:
            distances, indices = self._neighbours(X, k)
        else:
            check_is_fitted(self)
            distances, indices = self._index.nearest(None, k + 1)
            others = indices != np.arange(len(indices))[:, None]
            others[others.all(axis=1), -1] = False
            distances, indices = (a[others].reshape(len(a), -1) for a in (distances, indices))
        return (distances, indices) if return_distance else indices

    def _neighbours(self, X: Any, k: int | None = None) -> tuple[Floats, Integers]:
        queries = self._queries(X)
        return self._index.nearest(queries, whole("k", k or self.k))

    def _own_space(self, y: Any) -> Space:
        return {"k": Choice([k for k in SEARCHED_K if k == 1 or 4 * k <= len(y)])}


class KnnClass(ClassifierMixin, NeighbourLearner):
    """Classify graphs, sequences, strings or vectors by a vote of their nearest neighbours.

    Equally distant neighbours count in training order. A tied vote goes to the tied class that
    owns the nearest neighbour.

    Parameters
    ----------
    measure : Dissimilarity or callable, optional
        Compares two samples. By default `GraphCoverage`, `Dtw`, `Levenshtein`, `Euclidean` or
        `Attributes`, by the kind of sample.
    k : int
        The number of neighbours that vote.
    n_jobs : int, optional
        The number of threads; every core by default.

    Attributes
    ----------
    classes_ : ndarray
    measure_ : Dissimilarity
        The measure with its automatic values fixed.

    Examples
    --------
    >>> KnnClass(k=1).fit(["cat", "horse"], [0, 1]).predict(["house"])
    array([1])
    """

    _state = saved("classes_", codes="_codes")

    def __init__(self, measure: Any = None, k: int = 5, n_jobs: int | None = None) -> None:
        self.measure = measure
        self.k = k
        self.n_jobs = n_jobs

    def _learn(self, index: Any, y: Any, weights: Floats | None) -> None:
        whole("k", self.k)
        self.classes_, self._codes = np.unique(y, return_inverse=True)
        self._index = index

    def _vote(self, X: Any, with_shares: bool = False) -> tuple[Integers, Floats, Floats]:
        """Return the winners, their reliabilities, and if asked each class's share of the votes."""
        indices = self._neighbours(X)[1]
        return _core.vote(self._codes[indices], len(self.classes_) if with_shares else 0)

    def predict(self, X: Any) -> Any:
        """Return the class of each sample of X."""
        winners = self._vote(X)[0]
        return self.classes_[winners]

    def predict_proba(self, X: Any) -> Floats:
        """Return each class's share of the votes; the winner of a tie gets 1e-12 more."""
        winners, reliabilities, shares = self._vote(X, with_shares=True)
        shares[np.arange(len(shares)), winners] += 1e-12 * (reliabilities == 0)
        return shares / shares.sum(axis=1, keepdims=True)

    def reliability(self, X: Any) -> Floats:
        """Return 1 - n₂/n₁ for each sample's two largest vote counts: 0 for a tie, at most 1."""
        return self._vote(X)[1]

    def _class_scores(self, X: Any) -> tuple[Integers, Floats]:
        winners, _, shares = self._vote(X, with_shares=True)
        return winners, np.log(shares + LEAST_PROBABILITY)

    def _margin(self, X: Any, y: Any) -> float:
        indices = self._neighbours(X, SEARCHED_K[-1])[1]
        right = self.classes_[self._codes[indices]] == y[:, None]
        weights = 1 / np.arange(1, indices.shape[1] + 1)
        return float(np.mean(right @ weights) / weights.sum())


class MTKnnClass(KnnClass):
    """The C++ library's threaded twin of `KnnClass`. In Python both use every core by default."""


class KnnApprox(RegressorMixin, NeighbourLearner):
    """Predict a number, or several, as the weighted mean over the nearest neighbours.

    Parameters
    ----------
    measure, k, n_jobs
        As in `KnnClass`.
    weights : "uniform", "distance" or callable
        "distance" weighs by the inverse, and lets neighbours at distance 0 decide alone. A
        function, such as `Gaussian`, maps an array of distances to weights; where all are 0,
        the plain mean is taken.

    Examples
    --------
    >>> KnnApprox(k=2).fit([[0], [1], [9]], [10, 20, 90]).predict([[0.4]])
    array([15.])
    """

    _state = saved(targets="_targets")
    _several_outputs = True

    def __init__(
        self, measure: Any = None, k: int = 5, weights: Any = "uniform", n_jobs: int | None = None
    ) -> None:
        self.measure = measure
        self.k = k
        self.weights = weights
        self.n_jobs = n_jobs

    def _weigh(self) -> Any:
        named = {"uniform": np.ones_like, "distance": _inverse}
        return self.weights if callable(self.weights) else option("weights", self.weights, named)

    def _learn(self, index: Any, y: Any, weights: Floats | None) -> None:
        whole("k", self.k)
        self._weigh()
        self._targets = y
        self._index = index

    def _own_space(self, y: Any) -> Space:
        return super()._own_space(y) | {"weights": Choice(["uniform", "distance"])}

    def predict(self, X: Any) -> Floats:
        """Return the prediction for each sample of X: a number, or a row if y had rows."""
        distances, indices = self._neighbours(X)
        weights = self._weigh()(distances)
        if self._targets.ndim == 1:
            return _core.weighted_means(weights, self._targets[indices])
        outputs = [_core.weighted_means(weights, output[indices]) for output in self._targets.T]
        return np.column_stack(outputs)


def _inverse(distances: Floats) -> Floats:
    """The weights relative to the nearest neighbour's, which cannot overflow."""
    nearest = distances[:, :1]
    return np.divide(nearest, distances, out=np.ones_like(distances), where=distances > nearest)
