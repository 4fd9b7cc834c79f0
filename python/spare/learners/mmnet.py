"""The fuzzy min-max classifier."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._parameters import flag, option, real
from .._saved import Saved, saved
from ..data.estimators import checked_samples
from ..data.samples import Floats, Integers
from ..execution.jobs import Running
from ..measures.vectors import Euclidean
from .targets import checked_targets


class MMNet(ClassifierMixin, Saved, BaseEstimator):
    """Classify vectors by their membership in labelled boxes: Simpson's min-max network.

    Training cuts the data into boxes of one class each and merges them where it can. Of the
    networks on the way, it keeps the one with the least (1 - penalty)·errors + penalty·boxes. It
    is deterministic. A class scores the highest membership in its boxes, and a tie goes to the
    tied class with the nearest box.

    Parameters
    ----------
    algorithm : {"arc", "parc"}, default="arc"
        ARC looks at the network after each cut. PARC finishes cutting, and then prunes.
    penalty : float, default=0.5
        The paper's λ, from 0 to 1: more favours fewer boxes.
    gamma : float, default=1
        The slope at which membership falls outside a box.
    membership : {"simpson", "trapezoidal"}, default="simpson"
        Whether it falls with the mean, or with the largest, of the gaps along the features.
    pruning : {"single", "block"}, default="single"
        Whether a step of PARC removes one box, or all that own the fewest samples.
    normalize : bool, default=True
        Map each feature's training range onto [0, 1], which the memberships assume.
    n_jobs : int, optional
        The number of threads for prediction; every core by default.

    Attributes
    ----------
    classes_ : ndarray
    box_min_, box_max_ : ndarray of shape (n_boxes, n_features)
        The corners of the boxes, in the coordinates (x - offset_) / range_.
    box_classes_ : ndarray of shape (n_boxes,)
    offset_, range_ : ndarray of shape (n_features,)
        A feature with range 0 is ignored.

    References
    ----------
    Rizzi, Panella and Frattale Mascioli, "Adaptive resolution min-max classifiers", 2002.

    Examples
    --------
    >>> net = MMNet().fit([[0], [1], [2], [8], [9], [10]], list("aaabbb"))
    >>> net.predict([[3], [7]]).tolist(), net.box_max_.ravel()
    (['a', 'b'], array([0.2, 1. ]))
    """

    _state = saved(
        "classes_",
        "box_classes_",
        "box_min_",
        "box_max_",
        "offset_",
        "range_",
        settings="_settings",
    )

    def __init__(
        self,
        algorithm: str = "arc",
        penalty: float = 0.5,
        gamma: float = 1,
        membership: str = "simpson",
        pruning: str = "single",
        normalize: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        self.algorithm = algorithm
        self.penalty = penalty
        self.gamma = gamma
        self.membership = membership
        self.pruning = pruning
        self.normalize = normalize
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the vectors X and their classes y; return self."""
        names = "algorithm", "pruning", "membership", "penalty", "gamma"
        settings = {name: getattr(self, name) for name in names}
        native, normalize = _network(**settings), flag("normalize", self.normalize)
        points = checked_samples(self, Euclidean(), X, fitting=True)
        classes, codes = np.unique(checked_targets(self, y, len(points)), return_inverse=True)
        with Running("MMNet", 1) as job:
            *arrays, labels = native.train(points, codes.tolist(), normalize, job)
        self.offset_, self.range_, self.box_min_, self.box_max_ = map(np.array, arrays)
        self.classes_, self.box_classes_, self._settings = classes, classes[labels], settings
        return self

    def _classify(self, X: Any) -> tuple[Integers, Floats]:
        check_is_fitted(self, "classes_")
        points = checked_samples(self, Euclidean(), X, fitting=False)
        labels = np.searchsorted(self.classes_, self.box_classes_)
        arrays = self.offset_, self.range_, self.box_min_, self.box_max_, labels
        parts = tuple(array.tolist() for array in arrays)
        with Running("MMNet", self.n_jobs) as job:
            return _network(**self._settings).classify(parts, len(self.classes_), points, job)

    def predict(self, X: Any) -> Any:
        """Return the class of each vector of X."""
        winners = self._classify(X)[0]
        return self.classes_[winners]

    def class_scores(self, X: Any) -> Floats:
        """Return each vector's highest membership, from 0 to 1, in the boxes of each class."""
        return self._classify(X)[1]


def _network(algorithm: str, pruning: str, membership: str, penalty: float, gamma: float) -> Any:
    return _core.MinMax(
        option("algorithm", algorithm, {"arc": True, "parc": False}),
        option("pruning", pruning, {"single": False, "block": True}),
        option("membership", membership, {"simpson": False, "trapezoidal": True}),
        real("penalty", penalty),
        real("gamma", gamma),
    )
