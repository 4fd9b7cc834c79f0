"""Clusterings that link samples to each other, and have no model of a cluster."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted
lazy from scipy.cluster import hierarchy
lazy from scipy.sparse import csr_array, eye_array
lazy from scipy.spatial.distance import squareform
lazy from sklearn.cluster import DBSCAN

from .. import _core
from .._parameters import is_auto, option, real, whole
from .._saved import Saved, saved
from ..data.estimators import checked_samples
from ..data.samples import Floats, Integers
from ..execution.jobs import ProgressBar, require_memory, thread_count
from ..measures.base import as_dissimilarity
from ..measures.defaults import default_dissimilarity
from ..measures.index import Index
from .checks import given_matrix, is_precomputed, warn_if_fewer, weights_of
from .silhouette import ChoosesK

STRIP_ROWS = 64
LINKAGES = {name: name for name in ("average", "complete", "single", "ward", "weighted")}


class Linker(ClusterMixin, Saved, BaseEstimator):
    """A clustering that labels a new sample by the nearest of some training samples."""

    _state = saved("labels_", index="_index")
    measure: Any
    n_jobs: int | None
    labels_: Integers
    _index: Index | None

    def _read(self, X: Any) -> Index | Floats:
        """Return the training samples bound to the measure, or their given matrix."""
        if is_precomputed(self.measure):
            return given_matrix(self, X, fitting=True)
        given = self.measure
        measure = default_dissimilarity(X) if given is None else as_dissimilarity(given)
        samples = checked_samples(self, measure, X, fitting=True)
        return Index(measure._resolve(samples), samples, "diss", self.n_jobs)

    def _nearest(self, X: Any, kept: Any) -> tuple[Floats, Integers]:
        """Return the distance and label of the nearest kept training sample to each of X."""
        labels = self.labels_[kept]
        if self._index is None:
            queries = given_matrix(self, X, fitting=False)[:, kept]
        else:
            queries = checked_samples(self, self._index.measure, X, fitting=False)
        if not len(labels):
            return np.full(len(queries), np.inf), np.full(len(queries), -1)
        if self._index is None:
            return queries.min(axis=1), labels[queries.argmin(axis=1)]
        self._index.n_jobs = self.n_jobs
        distances, positions = self._index.nearest(queries, 1)
        return distances[:, 0], labels[positions[:, 0]]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = is_precomputed(self.measure)
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags


class Agglomerative(Linker, ChoosesK):
    """Hierarchical clustering: the two nearest clusters merge, again and again.

    It holds the distances of all pairs. An asymmetric measure is averaged over its two directions.

    Parameters
    ----------
    k : int or "auto", optional
        Where to cut the tree. "auto", the default without a `threshold`, takes the number from 2
        to `max_k` with the best silhouette. Samples at distance 0 are never parted.
    measure : Dissimilarity, callable or "precomputed", optional
        As in `Kmedoids`.
    linkage : "average", "complete", "single", "ward" or "weighted"
        The distance between two clusters, as in SciPy. "ward" treats distances as Euclidean.
    threshold : float, optional
        In place of `k`: clusters that are at most this far apart merge.
    max_k : int
    n_jobs : int, optional

    Attributes
    ----------
    labels_ : ndarray
        Clusters are numbered in the order of their first samples.
    linkage_ : ndarray
        The whole tree, as SciPy's linkage matrix.
    k_ : int
    silhouettes_ : dict
        Under "auto", the silhouette of each k tried.

    Examples
    --------
    >>> Agglomerative(2).fit(["cat", "horse", "cart", "house"]).labels_
    array([0, 1, 0, 1])
    """

    _state = saved("linkage_")

    def __init__(
        self,
        k: int | str | None = None,
        measure: Any = None,
        linkage: str = "average",
        threshold: float | None = None,
        max_k: int = 20,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.measure = measure
        self.linkage = linkage
        self.threshold = threshold
        self.max_k = max_k
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the samples X; return self."""
        method = option("linkage", self.linkage, LINKAGES)
        if self.threshold is not None and self.k is not None:
            raise ValueError("Give k or threshold, not both")
        if self.threshold is not None and not real("threshold", self.threshold) >= 0:
            raise ValueError(f"threshold must be at least 0, not {self.threshold}")
        source = self._read(X)
        count = len(source)
        k = self._given_k("auto" if self.k is None else self.k, count)
        # Half of the matrix, and beside it SciPy's copy of that or the silhouette's whole matrix.
        itemsize = 12 if k is None and self.threshold is None else 8
        require_memory(count, count, "Kmedoids and Dbscan need no whole matrix.", itemsize)
        distances = _condensed(source)
        tree = hierarchy.linkage(distances, method) if count > 1 else np.empty((0, 4))
        distinct = count - int(np.count_nonzero(tree[:, 2] <= 0))
        if self.threshold is not None:
            k = count - int(np.count_nonzero(tree[:, 2] <= self.threshold))
        elif k is None:
            matrix = squareform(distances)
            k = self._best_k(matrix, None, lambda k: _cut(tree, k) if k <= distinct else None)
        self.linkage_, self.labels_ = tree, _cut(tree, min(k, distinct))
        self._index = source if isinstance(source, Index) else None
        warn_if_fewer(distinct, k)
        return self

    def predict(self, X: Any) -> Integers:
        """Return the cluster of the nearest training sample to each sample of X."""
        check_is_fitted(self)
        return self._nearest(X, slice(None))[1]


def _strips(source: Index | Floats) -> Iterator[tuple[int, Floats]]:
    """Yield a matrix's symmetric part in strips of rows, each from its first row's diagonal on."""
    count = len(source)
    tops = range(0, count, STRIP_ROWS)
    if not isinstance(source, Index):
        for top in tops:
            rows = slice(top, top + STRIP_ROWS)
            yield top, (source[rows, top:] + source[top:, rows].T) / 2
        return
    job = _core.Job(thread_count(source.measure._threads(source.n_jobs)), None)
    native, _, prepared = source.bind(job)
    with ProgressBar("Agglomerative") as report:
        for top in tops:
            later = np.arange(top, count)
            some, others = prepared.take(later[:STRIP_ROWS]), prepared.take(later)
            some.matrix(others, strip := np.empty((len(some), len(others))), job)
            if not native.symmetric():
                others.matrix(some, back := np.empty(strip.shape[::-1]), job)
                strip = (strip + back.T) / 2
            yield top, strip
            report(1 - (1 - (top + len(some)) / count) ** 2)


def _condensed(source: Index | Floats) -> Floats:
    """Return the distances above the diagonal, row after row, as SciPy takes them."""
    values, start = np.empty(len(source) * (len(source) - 1) // 2), 0
    for top, strip in _strips(source):
        if not _core.all_finite(strip):
            i, j = np.argwhere(~np.isfinite(strip))[0] + top
            raise ValueError(f"Samples {i} and {j} are infinitely far apart; Dbscan allows that")
        for skipped, row in enumerate(strip, 1):
            end = start + len(row) - skipped
            values[start:end], start = row[skipped:], end
    return values


def _cut(tree: Floats, k: int) -> Integers:
    """Return the labels before a tree's last k - 1 merges, even where their heights tie."""
    if not len(tree):
        return np.zeros(1, np.int64)
    order = np.arange(1.0, len(tree) + 1)
    labels = hierarchy.fcluster(tree, len(tree) + 1 - k, "monocrit", monocrit=order)
    _, firsts, codes = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[codes]


class Dbscan(Linker):
    """Density-based clustering: dense samples link their neighbours, and the rest is noise.

    It holds only the pairs within the radius.

    Parameters
    ----------
    radius : float or "auto"
        The distance up to which samples are neighbours. "auto" sorts the radii at which the samples
        become core samples, and takes the one at the knee of that curve.
    measure : Dissimilarity, callable or "precomputed", optional
        As in `Kmedoids`.
    min_samples : int
        A core sample has this many neighbours, or this much weight in them, itself included.
    n_jobs : int, optional

    Attributes
    ----------
    labels_ : ndarray
        -1 marks noise.
    core_sample_indices_ : ndarray
    radius_ : float

    References
    ----------
    Ester, Kriegel, Sander and Xu, "A density-based algorithm for discovering clusters in large
    spatial databases with noise", 1996.

    Examples
    --------
    >>> Dbscan(1, min_samples=2).fit(["cat", "horse", "cart", "house", "zebra"]).labels_
    array([ 0,  1,  0,  1, -1])
    """

    _state = saved("core_sample_indices_", "radius_")

    def __init__(
        self,
        radius: float | str = "auto",
        measure: Any = None,
        min_samples: int = 5,
        n_jobs: int | None = None,
    ) -> None:
        self.radius = radius
        self.measure = measure
        self.min_samples = min_samples
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster the samples X; return self."""
        least, source = whole("min_samples", self.min_samples), self._read(X)
        weights = weights_of(sample_weight, len(source))
        radius = _knee(source, least) if is_auto(self.radius) else real("radius", self.radius)
        if not radius >= 0:
            raise ValueError(f"radius must be at least 0, not {radius}")
        pairs = (
            source.within(None, radius)
            if isinstance(source, Index)
            else csr_array(source <= radius)
        )
        # scikit-learn is told only who is a neighbour, since it refuses a radius of 0.
        pairs.data = np.ones(pairs.nnz)
        pairs = pairs.maximum(eye_array(len(source), format="csr"))
        found = DBSCAN(1, min_samples=least, metric="precomputed").fit(pairs, None, weights)
        self.labels_, self.radius_ = found.labels_.astype(np.int64), radius
        self.core_sample_indices_ = found.core_sample_indices_.astype(np.int64)
        self._index = (
            source.select(self.core_sample_indices_) if isinstance(source, Index) else None
        )
        return self

    def predict(self, X: Any) -> Integers:
        """Return the cluster of each sample's nearest core sample, or -1 beyond the radius."""
        check_is_fitted(self)
        distances, labels = self._nearest(X, self.core_sample_indices_)
        return np.where(distances <= self.radius_, labels, -1)


def _knee(source: Index | Floats, min_samples: int) -> float:
    """Return the radius that lies farthest below the chord of the samples' sorted core radii."""
    rank = min(max(min_samples, 2), len(source)) - 1
    if isinstance(source, Index):
        radii = source.nearest(None, rank + 1)[0][:, -1]
    else:
        radii = np.array([np.partition(row, rank)[rank] for row in source])
    radii = np.sort(radii[np.isfinite(radii)])
    if not len(radii):
        return 0.0
    return float(radii[np.argmax(np.linspace(radii[0], radii[-1], len(radii)) - radii)])
