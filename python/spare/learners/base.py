"""What the estimators that take a measure share."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    assert_all_finite,
    check_is_fitted,
    column_or_1d,
)

from .._ranges import Space
from .._saved import Saved, saved
from ..data.estimators import checked_samples
from ..measures.base import Measure, Role, as_dissimilarity, as_similarity
from ..measures.defaults import default_dissimilarity, default_similarity
from ..measures.index import Index


def checked_targets(estimator: Any, y: Any, count: int) -> Any:
    """Return one class or one number per sample."""
    if y is None:
        name = type(estimator).__name__
        raise ValueError(f"{name} requires y to be passed, but the target y is None")
    if type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biufU":
        y = np.ascontiguousarray(y)  # all that scikit-learn's slow check would do
    else:
        y = column_or_1d(y, warn=True)
    if len(y) != count:
        raise ValueError(f"There are {count} samples but {len(y)} targets")
    if not (classifier := is_classifier(estimator)):
        y = y.astype(np.float64)
    if y.dtype.kind not in "biuU":  # those are always finite, and classes
        assert_all_finite(y, input_name="y")
        if classifier:
            check_classification_targets(y)
    return y


class MeasureLearner(Saved, BaseEstimator):
    """A supervised learner that sees its samples only through a `Index`.

    That lets a search hand it remembered values in place of samples.
    """

    _state = saved("measure_", "kernel_", index="_reference")
    n_jobs: int | None
    _reference: Any

    _measure_parameter: ClassVar[str] = "measure"
    _role: ClassVar[Role] = "diss"

    def _given_measure(self, X: Any) -> Measure:
        name = self._measure_parameter
        given = getattr(self, name)
        if self._role == "diss":
            return default_dissimilarity(X) if given is None else as_dissimilarity(given, name)
        return default_similarity(X) if given is None else as_similarity(given, name)

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the samples X and their targets y; return self."""
        measure = self._given_measure(X)
        samples = checked_samples(self, measure, X, fitting=True)
        y = checked_targets(self, y, len(samples))
        reference = Index(measure._resolve(samples), samples, self._role, self.n_jobs)
        reference.require_valid()
        self._learn(reference, y)
        setattr(self, self._measure_parameter + "_", reference.measure)
        return self

    def _learn(self, reference: Any, y: Any) -> None:
        """Fit on checked targets, and keep as `_reference` what predictions compare with."""
        raise NotImplementedError

    def _own_space(self, y: Any) -> Space:
        """Return the search ranges of the parameters that are not the measure's."""
        return {}

    def _queries(self, X: Any) -> Any:
        if not isinstance(vars(self).get("_reference"), Index | None):
            return X
        if "_reference" not in vars(self):
            check_is_fitted(self)
        self._reference.n_jobs = self.n_jobs
        return checked_samples(self, self._reference.measure, X, fitting=False)

    def _margin(self, X: Any, y: Any) -> float:
        """Say from 0 to 1 how clearly the predictions are right, to break a search's ties."""
        return 0.0
