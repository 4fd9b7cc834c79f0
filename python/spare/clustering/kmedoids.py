"""k-medoids by FasterPAM."""

import math
import warnings
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._parameters import cloned, seed_of, whole
from .._saved import saved
from ..data.samples import Floats, Integers, Vocabulary, take
from ..execution.jobs import Running, memory_limit
from ..measures.index import Index
from .base import Clusterer
from .checks import (
    given_matrix,
    is_precomputed,
    warn_if_fewer,
    warn_unless_converged,
    weights_of,
)
from .representatives import MinSod
from .silhouette import MOST_JUDGED, ChoosesK, judged
from .workspace import ONE_SAMPLE

type Found = tuple[Integers, Integers, float, int, bool]
"""Labels, medoids, the cost, the passes made, and whether no swap is left."""


class Kmedoids(Clusterer, ChoosesK):
    """k-medoids by FasterPAM: the k samples to which the others are nearest in sum.

    It swaps a medoid for another sample until no swap lowers that sum. There are fewer than `k`
    clusters only if too few samples differ.

    Parameters
    ----------
    k : int or "auto"
        "auto" takes the number from 2 to `max_k` with the best silhouette.
    measure : Dissimilarity, callable or "precomputed", optional
        By default one that suits the samples; it is taken from the medoid to the sample. Under
        "precomputed", row i of X holds the distances of sample i to each training sample.
    n_init : int
        The number of runs, of which the cheapest is kept. They share one matrix.
    max_iter : int
        The most passes over the samples in a run.
    max_samples : int
        The most samples whose whole matrix is computed, and fewer if it would fill over half of the
        memory. More are clustered through random subsets, in linear memory, with a warning.
    max_k : int
    random_state : int, optional
    n_jobs : int, optional

    Attributes
    ----------
    labels_ : ndarray
    medoid_indices_ : ndarray
        The medoids' positions in X, in rising order.
    cluster_centers_ : samples
        The medoids themselves.
    inertia_ : float
        The weighted sum of the samples' distances from their medoids.
    k_, n_iter_ : int
    silhouettes_ : dict
        Under "auto", the silhouette of each k tried.

    References
    ----------
    Schubert and Rousseeuw, "Fast and eager k-medoids clustering", 2021.

    Examples
    --------
    >>> words = ["cat", "cart", "card", "house", "horse", "mouse"]
    >>> Kmedoids("auto", random_state=0).fit(words).cluster_centers_
    ['cart', 'house']
    """

    _state = saved("medoid_indices_", "inertia_", "n_iter_")

    def __init__(
        self,
        k: int | str = 2,
        measure: Any = None,
        n_init: int = 1,
        max_iter: int = 100,
        max_samples: int = 10_000,
        max_k: int = 20,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.measure = measure
        self.n_init = n_init
        self.max_iter = max_iter
        self.max_samples = max_samples
        self.max_k = max_k
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster the samples X; return self. A sample of weight 0 is never a medoid."""
        seed = seed_of(self.random_state)
        if is_precomputed(self.measure):
            self.__dict__.pop("representatives_", None)
            matrix = given_matrix(self, X, fitting=True, check_values=False)
            k, found = self._on_given(matrix, sample_weight, seed)
        else:
            prototype = MinSod(cloned(self.measure), cache_size=1)
            samples, measure = self._read(X, prototype)
            k, found = self._on_samples(
                Index(measure, samples, "diss", self.n_jobs), sample_weight, seed
            )
            self.representatives_ = [
                prototype._holding(measure, ONE_SAMPLE.copy(), take(samples, medoid), 0)
                for medoid in found[1][:, None]
            ]
        self.labels_, self.medoid_indices_, self.inertia_, self.n_iter_, converged = found
        warn_if_fewer(len(self.medoid_indices_), k)
        warn_unless_converged(converged, self.max_iter)
        return self

    def _most_samples(self) -> int:
        return min(whole("max_samples", self.max_samples, 2), math.isqrt(memory_limit() // 16))

    def _native(self, k: int, seed: int) -> Any:
        limits = whole("max_iter", self.max_iter), whole("n_init", self.n_init)
        return _core.FasterPam(k, *limits, self._most_samples(), seed)

    def _search(self, matrix: Floats, weights: Floats | None, k: int, seed: int) -> Found:
        with Running("Kmedoids", self.n_jobs) as job:
            return self._native(k, seed).on_matrix(matrix, () if weights is None else weights, job)

    def _choose(self, matrix: Floats, weights: Floats | None, seed: int) -> int:
        def labels_for(k: int) -> Integers | None:
            if weights is not None and k > np.count_nonzero(weights):
                return None
            labels, medoids, *_ = self._search(matrix, weights, k, seed)
            return labels if len(medoids) == k else None

        return self._best_k(matrix, weights, labels_for)

    def _on_given(self, matrix: Floats, sample_weight: Any, seed: int) -> tuple[int, Found]:
        weights = weights_of(sample_weight, len(matrix))
        given = self._given_k(self.k, len(matrix), weights)
        # The core reads a medoid's distances along its row, and here they are in its column.
        # Copying a symmetric matrix would take as long as the search, so that is done on evidence.
        for transposed in (False, True):
            rows = np.ascontiguousarray(matrix.T) if transposed else matrix
            k = given or self._choose(rows, weights, seed)
            found = self._search(rows, weights, k, seed)
            if np.allclose(matrix[found[1]], matrix[:, found[1]].T, rtol=1e-9, atol=0):
                break
        return k, found

    def _on_samples(self, index: Index, sample_weight: Any, seed: int) -> tuple[int, Found]:
        weights, most = weights_of(sample_weight, len(index)), self._most_samples()
        k = self._given_k(self.k, len(index), weights)
        if len(index) <= most:
            matrix = index.matrix()
            k = k or self._choose(matrix, weights, seed)
            return k, self._search(matrix, weights, k, seed)
        if k is None:
            some = judged(len(index), weights, seed, min(most, MOST_JUDGED))
            shares = None if weights is None else weights[some]
            k = self._choose(index.select(some).matrix(), shares, seed)
        warnings.warn(
            f"The matrix of {len(index):,} samples is not computed, as max_samples and the memory "
            f"allow {most:,}: the medoids come from random subsets, and may cost a little more",
            stacklevel=3,
        )
        vocabulary = Vocabulary()
        encoded = index.measure._encode(index.samples, vocabulary)
        native = index.measure._native("diss", vocabulary)
        with index.running() as job:
            shares = np.empty(0) if weights is None else weights
            return k, self._native(k, seed).on_samples(native, encoded, shares, job)

    def _nearest(self, X: Any, clearness: bool = False) -> tuple[Integers, Floats, Floats]:
        if "representatives_" in vars(self):
            return super()._nearest(X, clearness)
        distances = self.transform(X)
        first, second = np.sort(np.pad(distances, [(0, 0), (0, 1)], constant_values=np.inf)).T[:2]
        ratios = np.divide(first, second, out=np.ones(len(first)), where=first < second)
        return distances.argmin(axis=1), first, 1 - ratios

    def transform(self, X: Any) -> Floats:
        """Return the dissimilarity of each sample of X from each medoid."""
        if "representatives_" in vars(self):
            return super().transform(X)
        check_is_fitted(self)
        return given_matrix(self, X, fitting=False)[:, self.medoid_indices_]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = is_precomputed(self.measure)
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags
