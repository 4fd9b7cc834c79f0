"""Learners that recognise a sample by its nearest representative."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._parameters import real, whole
from .._saved import Saved, saved
from ..data.samples import Floats, Integers, count_of
from ..learners.targets import checked_targets
from .algorithms import Kmeans
from .base import Clusterer, ModelLearner
from .workspace import Workspace


class OnClusters(Saved, BaseEstimator):
    """An estimator that first fits a clustering."""

    _state = saved("clustering_")
    clustering_: Clusterer

    def __init__(self, clustering: Any = None, random_state: Any = None) -> None:
        self.clustering = clustering
        self.random_state = random_state

    def _cluster(self, X: Any, default_k: int) -> Clusterer:
        clustering = Kmeans(default_k) if self.clustering is None else clone(self.clustering)
        if not isinstance(clustering, Clusterer):
            raise ValueError(f"clustering must be a Kmeans, Kmedoids or Bsas, not {clustering!r}")
        if self.random_state is not None and hasattr(clustering, "random_state"):
            clustering.random_state = self.random_state
        return clustering.fit(X)

    def _nearest(self, X: Any, clearness: bool = False) -> tuple[Integers, Floats, Floats]:
        check_is_fitted(self)
        return self.clustering_._nearest(X, clearness)

    @property
    def n_features_in_(self) -> int:
        """The length of the vectors that the clustering takes."""
        return self.clustering_.n_features_in_

    @property
    def feature_names_in_(self) -> Any:
        """The names of the columns that the clustering was fitted on."""
        return self.clustering_.feature_names_in_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class Scbc(ClassifierMixin, OnClusters):
    """Cluster regardless of class, and answer with the nearest cluster's most frequent class.

    Parameters
    ----------
    clustering : Kmeans, Kmedoids or Bsas, optional
        By default `Kmeans` with four clusters per class.
    random_state : int, optional
        If given, it replaces the clustering's.

    Attributes
    ----------
    clustering_ : estimator
    cluster_classes_ : ndarray
        The class of each cluster; the smallest on ties.
    purities_ : ndarray
        1 - n₂/n₁ for each cluster's two largest class counts.
    """

    _state = saved("classes_", "cluster_classes_", "purities_")

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the samples X and their classes y; return self."""
        y = checked_targets(self, y, count_of(X))
        classes, codes = np.unique(y, return_inverse=True)
        clustering = self._cluster(X, max(1, min(4 * len(classes), len(y) // 2)))
        count = int(clustering.labels_.max()) + 1
        memberships = clustering.labels_.tolist()
        winners, self.purities_ = _core.cluster_classes(count, memberships, codes.tolist())
        self.classes_, self.cluster_classes_ = classes, classes[winners]
        self.clustering_ = clustering
        return self

    def predict(self, X: Any) -> Any:
        """Return the class of each sample of X."""
        clusters = self._nearest(X)[0]
        return self.cluster_classes_[clusters]

    def reliability(self, X: Any) -> Floats:
        """Return the purity of each sample's cluster."""
        clusters = self._nearest(X)[0]
        return self.purities_[clusters]


class Ucbc(OnClusters):
    """Cluster, and answer with the nearest cluster and how clearly it is the nearest.

    The parameters are those of `Scbc`; the default clustering is `Kmeans()`.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the samples X; return self."""
        self.clustering_ = self._cluster(X, Kmeans().k)
        return self

    def predict(self, X: Any) -> Integers:
        """Return the nearest cluster of each sample of X."""
        return self._nearest(X)[0]

    def reliability(self, X: Any) -> Floats:
        """Return 1 - d₁/d₂ for each sample's two nearest clusters."""
        return self._nearest(X, clearness=True)[2]


class Rlrpa(ModelLearner):
    """Find the recurring patterns of a stream.

    Each pattern has a receptor: a model whose strength grows with every match and otherwise
    decays. A label is a position in the list of receptors, newest first, so it changes with every
    birth, death or sort.

    Parameters
    ----------
    theta : float
        The radius of a match.
    representative : optional
        As in `Kmeans`.
    alpha, beta : float
        The rates of reinforcement and of decay.
    sigma, epsilon : float
        The strength at birth, and that below which a receptor dies.
    max_receptors : int
        Past it a sample that matches no receptor is not learnt, with a warning.
    n_jobs : int, optional

    Attributes
    ----------
    representatives_ : list
    strengths_ : ndarray
    """

    _state = saved("strengths_")
    strengths_: Floats

    def __init__(
        self,
        theta: float = 0.1,
        representative: Any = None,
        alpha: float = 0.01,
        beta: float = 0.001,
        sigma: float = 0.1,
        epsilon: float = 0.001,
        max_receptors: int = 100,
        n_jobs: int | None = None,
    ) -> None:
        self.theta = theta
        self.representative = representative
        self.alpha = alpha
        self.beta = beta
        self.sigma = sigma
        self.epsilon = epsilon
        self.max_receptors = max_receptors
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Start a new stream with the samples X; return self."""
        return self._learn(self._start(X)[1], [])

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Continue the stream with the samples X; return self."""
        if not vars(self).get("representatives_"):
            return self.fit(X)
        return self._learn(self._against(X, compare_only=False), self.strengths_)

    def _learn(self, space: Workspace, strengths: Any) -> Self:
        rates = (real(n, getattr(self, n)) for n in ("theta", "alpha", "beta", "sigma", "epsilon"))
        most = whole("max_receptors", self.max_receptors)
        self.strengths_, states, refused = space.run("rlrpa", self.n_jobs, strengths, *rates, most)
        self.representatives_ = space.models(states)
        if refused:
            warnings.warn(
                f"max_receptors={most} left no room for {refused} samples that match no receptor",
                stacklevel=3,
            )
        return self

    def predict(self, X: Any) -> Integers:
        """Return each sample's nearest receptor within `theta`, or else the number of receptors."""
        check_is_fitted(self)
        if not self.representatives_:
            return np.zeros(count_of(X), dtype=np.int64)
        receptors, distances, _ = self._nearest(X)
        return np.where(distances <= self.theta, receptors, len(self.representatives_))

    def _keep(self, positions: Any) -> Self:
        self.representatives_ = [self.representatives_[i] for i in positions]
        self.strengths_ = self.strengths_[positions]
        return self

    def filter_receptors(self, count: int) -> Self:
        """Remove the receptors that have absorbed fewer than `count` samples; return self."""
        return self._keep(np.flatnonzero([m.count >= count for m in self.representatives_]))

    def sort_receptors(self) -> Self:
        """Put the strongest receptors first; return self."""
        return self._keep(np.argsort(-self.strengths_, kind="stable"))
