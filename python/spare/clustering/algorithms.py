"""Clustering with any representative, on samples of any kind."""

import warnings
from typing import Any, Self

import numpy as np

from .._parameters import option, real, seed_of, whole
from .._saved import saved
from ..data.samples import Floats, Integers, take
from ..measures.index import Index
from .base import Clusterer, ModelLearner
from .checks import warn_if_fewer, warn_unless_converged, weights_of
from .seeding import FirstK, KmeansPlusPlus, RandomK, Seeding
from .silhouette import ChoosesK, judged
from .workspace import Workspace

SCHEMES = {"basic": "Basic", "modified": "Modified"}


class Kmeans(Clusterer, ChoosesK):
    """k-means with any representative, and so on graphs, sequences, strings or vectors.

    An empty cluster is reseeded, so there are fewer than `k` only if too few samples differ. A
    run that does not converge ends with its cheapest partition.

    Parameters
    ----------
    k : int or "auto"
        "auto" takes the number from 2 to `max_k` with the best silhouette.
    representative : Representative, Dissimilarity or callable, optional
        The model of a cluster; a measure stands for its `MinSod`. By default `Centroid` for
        vectors, and `MinSod` for other samples.
    init : "k-means++", "random", "first" or an initialiser such as `SamplingSeeding`
    n_init : int
        The number of runs, of which the cheapest is kept.
    max_iter : int
        The most rounds in a run; reaching it gives a warning.
    tol : float
        End a run when the models' mean shift is at most this; 0 is off.
    patience : int
        End a run after this many rounds without a cheaper partition; 0 is off.
    random_state : int, optional
    n_jobs : int, optional
    max_k : int

    Attributes
    ----------
    labels_ : ndarray
        Each sample's nearest representative.
    representatives_ : list
    cluster_centers_ : samples
        Each cluster's mean, medoid or made centre.
    medoid_indices_ : ndarray
        The position in X of each cluster's member that is nearest to its model.
    inertia_ : float
        The weighted sum of the samples' distances from their models: squared for Euclidean
        centroids, `Mahalanobis` and `Rlse`, and to its `power` for `MinSod`.
    k_, n_iter_ : int
    silhouettes_ : dict
        Under "auto", the silhouette of each k tried.

    Examples
    --------
    >>> Kmeans(2, init="first").fit(["cat", "horse", "cart", "house"]).labels_
    array([0, 1, 0, 1])
    """

    _state = saved("inertia_", "n_iter_", "medoid_indices_")

    def __init__(
        self,
        k: int | str = 2,
        representative: Any = None,
        init: Any = "k-means++",
        n_init: int = 1,
        max_iter: int = 100,
        tol: float = 0,
        patience: int = 8,
        random_state: Any = None,
        n_jobs: int | None = None,
        max_k: int = 20,
    ) -> None:
        self.k = k
        self.representative = representative
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.patience = patience
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.max_k = max_k

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Cluster the samples X; return self. A sample of weight 0 affects no model."""
        samples, space = self._start(X)
        weights, seed = weights_of(sample_weight, len(samples)), seed_of(self.random_state)
        k, runs = self._given_k(self.k, len(samples), weights), {}
        if k is None:
            some = judged(len(samples), weights, seed)

            def labels_for(k: int) -> Integers | None:
                labels, states, *_ = runs[k] = self._cheapest(samples, space, weights, k, seed)
                return labels[some] if len(states) == k else None

            matrix = Index(space.measure, take(samples, some), "diss", self.n_jobs).matrix()
            k = self._best_k(matrix, None if weights is None else weights[some], labels_for)
        best = runs.get(k) or self._cheapest(samples, space, weights, k, seed)
        self.labels_, states, self.inertia_, self.n_iter_, converged, self.medoid_indices_ = best
        self.representatives_ = space.models(states)
        warn_if_fewer(len(states), k)
        warn_unless_converged(converged, self.max_iter)
        return self

    def _cheapest(
        self, samples: Any, space: Workspace, weights: Floats | None, k: int, seed: int
    ) -> Any:
        """Return the core's result for the best of `n_init` runs."""
        named = {"k-means++": KmeansPlusPlus(), "random": RandomK(), "first": FirstK()}
        init = self.init if isinstance(self.init, Seeding) else option("init", self.init, named)
        limits = whole("max_iter", self.max_iter), real("tol", self.tol)
        # Sorted data would bias a model that keeps only some of its members.
        shuffle = space.prototype._keeps_samples
        options = *limits, whole("patience", self.patience, 0), shuffle, weights
        if weights is not None and not weights.all():  # the core counts seeds among the others
            samples = take(samples, np.flatnonzero(weights))
        seedings = (
            init._native(samples, k, space.measure, seed + 2 * run, self.n_jobs)
            for run in range(whole("n_init", self.n_init))
        )
        runs = (space.run("kmeans", self.n_jobs, k, seeding, *options) for seeding in seedings)
        return min(runs, key=lambda run: (-len(run[1]), run[2]))


class Bsas(Clusterer):
    """Sequential clustering: a sample farther than `theta` from every model founds a cluster.

    Parameters
    ----------
    theta : float
    representative : optional
        As in `Kmeans`.
    max_clusters : int
        Past it a sample joins its nearest cluster however far that is, with a warning.
    scheme : "modified" or "basic"
        Whether the other samples wait until all clusters are founded, or join theirs at once.
    n_jobs : int, optional

    Attributes
    ----------
    labels_ : ndarray
        The cluster that each sample joined.
    representatives_ : list

    Examples
    --------
    >>> Bsas(theta=1).fit([[0], [1], [1.5]]).labels_
    array([0, 1, 1])
    """

    def __init__(
        self,
        theta: float = 0.5,
        representative: Any = None,
        max_clusters: int = 100,
        scheme: str = "modified",
        n_jobs: int | None = None,
    ) -> None:
        self.theta = theta
        self.representative = representative
        self.max_clusters = max_clusters
        self.scheme = scheme
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the samples X in order; return self."""
        space = self._start(X)[1]
        options = whole("max_clusters", self.max_clusters), option("scheme", self.scheme, SCHEMES)
        theta = real("theta", self.theta)
        self.labels_, states, forced = space.run("bsas", self.n_jobs, theta, *options)
        self.representatives_ = space.models(states)
        _warn_if_forced(forced, self.max_clusters, theta)
        return self


def _warn_if_forced(forced: int, max_clusters: int, theta: float) -> None:
    if forced:
        warnings.warn(
            f"max_clusters={max_clusters} forced {forced} samples into clusters that are farther "
            f"than theta={theta}",
            stacklevel=3,
        )


class MTBsas(Bsas):
    """The C++ library's threaded twin of `Bsas`. In Python both use every core by default."""


class BsasPartitions(ModelLearner):
    """`Bsas` at both ends of a range of thresholds, bisected wherever the cluster counts differ.

    Parameters
    ----------
    lower, upper : float
        The range of `theta`.
    step : float
        The least distance between two thresholds tried.
    representative, max_clusters, scheme, n_jobs
        As in `Bsas`.

    Attributes
    ----------
    thetas_ : ndarray
        The thresholds in run order.
    labels_ : ndarray
        A row of labels per run.
    partitions_ : list
        The representatives of each run.
    """

    _state = saved("thetas_", "labels_", "partitions_")

    def __init__(
        self,
        lower: float = 0,
        upper: float = 1,
        step: float = 0.1,
        representative: Any = None,
        max_clusters: int = 100,
        scheme: str = "modified",
        n_jobs: int | None = None,
    ) -> None:
        self.lower = lower
        self.upper = upper
        self.step = step
        self.representative = representative
        self.max_clusters = max_clusters
        self.scheme = scheme
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the samples X at each threshold; return self."""
        space = self._start(X)[1]
        thresholds = (real(name, getattr(self, name)) for name in ("lower", "upper", "step"))
        options = whole("max_clusters", self.max_clusters), option("scheme", self.scheme, SCHEMES)
        runs = space.run("partitions", self.n_jobs, *thresholds, *options)
        thetas, labels, states, forced = zip(*runs, strict=True)
        self.thetas_, self.labels_ = np.array(thetas), np.array(labels)
        self.partitions_ = list(map(space.models, states))
        _warn_if_forced(max(forced), self.max_clusters, thetas[np.argmax(forced)])
        return self
