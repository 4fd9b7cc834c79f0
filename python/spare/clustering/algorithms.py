"""Clustering with any representative, on samples of any kind."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from .._parameters import option, real, seed_of, whole
from .._saved import Saved, saved
from ..data.estimators import checked_samples
from ..data.samples import Floats, Integers
from .representatives import Representative, Workspace, as_representative
from .seeding import FirstK, KmeansPlusPlus, RandomK, Seeding

SCHEMES = {"basic": "Basic", "modified": "Modified"}


class ModelLearner(Saved, BaseEstimator):
    """An estimator whose result is a list of representatives."""

    _state = saved("representatives_")
    representative: Any
    n_jobs: int | None
    representatives_: list[Any]

    def _start(self, X: Any) -> tuple[Representative, Any, Workspace]:
        """Return the prototype, the checked samples, and both as the core takes them."""
        prototype = as_representative(self.representative, X)
        samples = checked_samples(self, prototype._measure(X), X, fitting=True)
        return prototype, samples, Workspace(prototype, samples)

    def _against(self, X: Any) -> Workspace:
        if "representatives_" not in vars(self):  # the check itself is slow
            check_is_fitted(self)
        models = self.representatives_
        samples = checked_samples(self, models[0]._resolved, X, fitting=False)
        return Workspace(models[0], samples, models, light=True, checked=True)

    def _nearest(self, X: Any, clearness: bool = False) -> tuple[Integers, Floats, Floats]:
        return self._against(X).run("nearest", self.n_jobs, clearness)


class Clusterer(ClusterMixin, TransformerMixin, ModelLearner):
    """A clustering that assigns new samples to its nearest model."""

    _state = saved("labels_")
    labels_: Integers

    def predict(self, X: Any) -> Integers:
        """Return the nearest cluster of each sample of X."""
        return self._nearest(X)[0]

    def transform(self, X: Any) -> Floats:
        """Return the dissimilarity of each sample of X to each cluster."""
        return self._against(X).run("distances", self.n_jobs)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64"]
        return tags


class Kmeans(Clusterer):
    """k-means with any representative, and so on graphs, sequences, strings or vectors.

    An empty cluster is reseeded, so there are fewer than `k` only if too few samples differ. A
    run that does not converge ends with its cheapest partition.

    Parameters
    ----------
    k : int
    representative : Representative, Dissimilarity or callable, optional
        The model of a cluster; a measure stands for its `MinSod`. By default `Centroid` for
        vectors, and `MinSod` for other samples.
    init : "k-means++", "random", "first" or an initialiser such as `SamplingSeeding`
    n_init : int
        The number of runs, of which the cheapest is kept.
    max_iter : int
    tol : float
        End a run when the models' mean shift is at most this; 0 is off.
    patience : int
        End a run after this many rounds without a cheaper partition; 0 is off.
    random_state : int, optional
    n_jobs : int, optional

    Attributes
    ----------
    labels_ : ndarray
        Each sample's nearest representative.
    representatives_ : list
    inertia_ : float
        The sum of the samples' distances from their models: squared for Euclidean centroids,
        `Mahalanobis` and `Rlse`, and to its `power` for `MinSod`.
    n_iter_ : int

    Examples
    --------
    >>> Kmeans(2, init="first").fit(["cat", "horse", "cart", "house"]).labels_
    array([0, 1, 0, 1])
    """

    _state = saved("inertia_", "n_iter_")

    def __init__(
        self,
        k: int = 2,
        representative: Any = None,
        init: Any = "k-means++",
        n_init: int = 1,
        max_iter: int = 100,
        tol: float = 0,
        patience: int = 8,
        random_state: Any = None,
        n_jobs: int | None = None,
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

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the samples X; return self."""
        prototype, samples, space = self._start(X)
        k = whole("k", self.k)
        if k > space.size:
            raise ValueError(f"k={k} clusters need as many samples, but n_samples={space.size}")
        named = {"k-means++": KmeansPlusPlus(), "random": RandomK(), "first": FirstK()}
        init = self.init if isinstance(self.init, Seeding) else option("init", self.init, named)
        limits = whole("max_iter", self.max_iter), real("tol", self.tol)
        # Sorted data would bias a model that keeps only some of its members.
        options = *limits, whole("patience", self.patience, 0), prototype._keeps_samples
        seed = seed_of(self.random_state)
        seedings = (
            init._native(samples, k, space.measure, seed + 2 * run, self.n_jobs)
            for run in range(whole("n_init", self.n_init))
        )
        runs = (space.run("kmeans", self.n_jobs, k, seeding, *options) for seeding in seedings)
        best = min(runs, key=lambda run: (-len(run[1]), run[2]))
        self.labels_, states, self.inertia_, self.n_iter_ = best
        self.representatives_ = space.models(states)
        if len(states) < k:
            warnings.warn(
                f"Only {len(states)} samples differ enough to lead a cluster, fewer than k={k}",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self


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
        space = self._start(X)[2]
        options = whole("max_clusters", self.max_clusters), option("scheme", self.scheme, SCHEMES)
        theta = real("theta", self.theta)
        self.labels_, states, forced = space.run("bsas", self.n_jobs, theta, *options)
        self.representatives_ = space.models(states)
        if forced:
            warnings.warn(
                f"max_clusters={self.max_clusters} forced {forced} samples into clusters that are "
                f"farther than theta={theta}",
                stacklevel=2,
            )
        return self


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
        space = self._start(X)[2]
        thresholds = (real(name, getattr(self, name)) for name in ("lower", "upper", "step"))
        options = whole("max_clusters", self.max_clusters), option("scheme", self.scheme, SCHEMES)
        runs = space.run("partitions", self.n_jobs, *thresholds, *options)
        thetas, labels, states = zip(*runs, strict=True)
        self.thetas_, self.labels_ = np.array(thetas), np.array(labels)
        self.partitions_ = list(map(space.models, states))
        return self
