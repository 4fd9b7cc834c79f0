"""Choosing the number of clusters by the silhouette (Rousseeuw, 1987)."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from .._parameters import is_auto, whole
from .._saved import Saved, saved
from ..data.samples import Floats, Integers

MOST_JUDGED = 5000
"""Where no whole matrix is at hand, silhouettes are those of at most this many samples."""


def silhouette(matrix: Floats, labels: Integers, weights: Floats | None = None) -> float:
    """Return the mean silhouette of a partition; that of a sample alone in its cluster is 0."""
    weights = np.ones(len(labels)) if weights is None else weights
    shares = np.zeros((len(labels), labels.max() + 1))
    own = np.arange(len(labels)), labels
    shares[own] = weights
    sums, sizes = matrix @ shares, shares.sum(axis=0)
    others = sizes[labels] - weights
    with np.errstate(divide="ignore", invalid="ignore"):
        inside = (sums[own] - weights * matrix.diagonal()) / others
        means = np.where(sizes > 0, sums / sizes, np.inf)
        means[own] = np.inf
        outside = means.min(axis=1)
        values = (outside - inside) / np.maximum(inside, outside)
    return float(np.average(np.where((others > 0) & np.isfinite(values), values, 0), 0, weights))


def judged(count: int, weights: Floats | None, seed: int, most: int = MOST_JUDGED) -> Integers:
    """Return the positions of the samples whose silhouettes choose k."""
    positions = np.arange(count) if weights is None else np.flatnonzero(weights)
    if len(positions) <= most:
        return positions
    warnings.warn(
        f"k is chosen by the silhouette of {most:,} random samples of the {len(positions):,}",
        stacklevel=3,
    )
    return np.sort(np.random.default_rng(seed).choice(positions, most, replace=False))


class ChoosesK(Saved, BaseEstimator):
    """A clustering whose `k` may be "auto"."""

    _state = saved("silhouettes_")
    labels_: Integers
    k: Any
    max_k: int

    @property
    def k_(self) -> int:
        """The number of clusters found."""
        return int(self.labels_.max()) + 1

    def _given_k(self, k: Any, count: int, weights: Floats | None = None) -> int | None:
        """Return a checked k, or None if it is left to choose."""
        self.__dict__.pop("silhouettes_", None)
        if is_auto(k):
            return None
        if isinstance(k, str):
            raise ValueError(f"k must be a whole number or 'auto', not {k!r}")
        if whole("k", k) > count:
            raise ValueError(f"k={k} clusters need as many samples, but n_samples={count}")
        if weights is not None and k > (weighed := np.count_nonzero(weights)):
            raise ValueError(f"k={k} clusters need as many samples, but {weighed} have any weight")
        return int(k)

    def _best_k(
        self, matrix: Floats, weights: Floats | None, labels_for: Callable[[int], Integers | None]
    ) -> int:
        """Try each k from 2 up, until `labels_for(k)` finds too few distinct samples."""
        most, scores = whole("max_k", self.max_k, 2), {}
        if not np.isfinite(matrix.sum()):
            raise ValueError("k='auto' needs finite distances between all the samples")
        for k in range(2, min(most, len(matrix)) + 1):
            if (labels := labels_for(k)) is None:
                break
            scores[k] = silhouette(matrix, labels, weights)
        self.silhouettes_ = scores
        best = max(scores, key=scores.__getitem__, default=1)
        if best == most < len(matrix) - 1 and scores[best] < 1:
            warnings.warn(
                f"The silhouette is best at max_k={most}; more clusters may be better still",
                stacklevel=3,
            )
        return best
