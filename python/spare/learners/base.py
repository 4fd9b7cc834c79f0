"""What the estimators that take a measure share."""

import copy
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .._ranges import Space
from .._saved import Saved, saved
from ..data.estimators import checked_samples
from ..data.samples import Floats, take
from ..measures.base import Measure, Role, as_dissimilarity, as_similarity
from ..measures.defaults import default_dissimilarity, default_similarity
from ..measures.index import Index
from .targets import checked_targets, checked_weights


class MeasureLearner(Saved, BaseEstimator):
    """A supervised learner that sees its samples only through an `Index`.

    That lets a search hand it cached values in place of samples.
    """

    _state = saved("measure_", "kernel_", index="_index")
    n_jobs: int | None
    _index: Any

    _measure_parameter: ClassVar[str] = "measure"
    _role: ClassVar[Role] = "diss"
    _several_outputs: ClassVar[bool] = False

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.multi_output = self._several_outputs
        return tags

    def _given_measure(self, X: Any) -> Measure:
        name = self._measure_parameter
        given = getattr(self, name)
        if self._role == "diss":
            return default_dissimilarity(X) if given is None else as_dissimilarity(given, name)
        return default_similarity(X) if given is None else as_similarity(given, name)

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the samples X and their targets y; return self."""
        self._fit(X, y, None)
        return self

    def _fit(self, X: Any, y: Any, sample_weight: Any) -> Floats | None:
        """Learn from the samples of a weight above 0; return the checked weights of all."""
        measure = self._given_measure(X)
        samples = checked_samples(self, measure, X, fitting=True)
        y = checked_targets(self, y, len(samples), self._several_outputs)
        given = weights = checked_weights(sample_weight, len(samples))
        if weights is not None and not weights.all():
            kept = np.flatnonzero(weights)
            samples, y, weights = take(samples, kept), y[kept], weights[kept]
        index = Index(measure._resolve(samples), samples, self._role, self.n_jobs)
        index.require_valid()
        self._learn(index, y, weights)
        # A copy, so that changing `measure_` cannot change the model.
        setattr(self, self._measure_parameter + "_", copy.deepcopy(index.measure))
        return given

    def _learn(self, index: Any, y: Any, weights: Floats | None) -> None:
        """Fit on checked targets, and keep as `_index` what predictions compare with."""
        raise NotImplementedError

    def _own_space(self, y: Any) -> Space:
        """Return the search ranges of the parameters that are not the measure's."""
        return {}

    def _queries(self, X: Any) -> Any:
        if not isinstance(vars(self).get("_index"), Index | None):
            return X
        if "_index" not in vars(self):
            check_is_fitted(self)
        self._index.n_jobs = self.n_jobs
        return checked_samples(self, self._index.measure, X, fitting=False)

    def _margin(self, X: Any, y: Any) -> float:
        """Say from 0 to 1 how clearly the predictions are right, to break a search's ties."""
        return 0.0
