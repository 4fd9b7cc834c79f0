"""What the searches share once they are fitted."""

import copy
import numbers
from collections.abc import Callable, Iterator
from typing import Any, Self

from sklearn.base import BaseEstimator, MetaEstimatorMixin, is_classifier
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from .._parameters import seed_of
from .._saved import Fields, Saved, saved
from ..data.samples import count_of
from ..learners.targets import checked_targets, checked_weights
from .evaluations import Checkpoint
from .trials import default_score, weighted_score


def _has(method: str) -> Callable[[Any], bool]:
    return lambda search: hasattr(
        getattr(search, "best_estimator_", None) or search._model(), method
    )


class Delegating(MetaEstimatorMixin, Saved, BaseEstimator):
    """A search that predicts with its `best_estimator_`."""

    _state = saved("best_estimator_", "best_score_", "history_")
    best_estimator_: Any
    scoring: Any
    random_state: Any
    checkpoint: Any
    client: Any

    def __sklearn_clone__(self) -> Self:
        """Share the client, which is a connection and cannot be copied."""
        twin: Self = BaseEstimator.__sklearn_clone__(copy.copy(self))
        twin.client = self.client
        return twin

    def _write_params(self, params: Fields) -> Fields:
        spent = isinstance(params["cv"], Iterator)  # such as splitter.split(X), which `fit` used up
        return params | {"client": None} | ({"cv": []} if spent else {})

    def _seed_and_checkpoint(self) -> tuple[int, Checkpoint | None]:
        """Without a fixed `random_state`, a search that resumes takes the seed that it had."""
        seed = seed_of(self.random_state)
        if self.checkpoint is None:
            return seed, None
        any_seed = not isinstance(self.random_state, numbers.Integral)
        checkpoint = Checkpoint(self.checkpoint, seed, any_seed)
        return checkpoint.seed, checkpoint

    def _model(self) -> Any:
        """Return an estimator with the methods that the best one will have."""
        raise NotImplementedError

    def _best(self) -> Any:
        check_is_fitted(self)
        return self.best_estimator_

    @property
    def classes_(self) -> Any:
        """The classes that the best estimator knows."""
        return self.best_estimator_.classes_

    @property
    def n_features_in_(self) -> int:
        """The length of the vectors that the best estimator takes."""
        return self.best_estimator_.n_features_in_

    @property
    def feature_names_in_(self) -> Any:
        """The names of the columns that the best estimator was fitted on."""
        return self.best_estimator_.feature_names_in_

    def predict(self, X: Any) -> Any:
        """Predict with the best estimator."""
        return self._best().predict(X)

    @available_if(_has("predict_proba"))
    def predict_proba(self, X: Any) -> Any:
        """Return the best estimator's class probabilities."""
        return self._best().predict_proba(X)

    @available_if(_has("decision_function"))
    def decision_function(self, X: Any) -> Any:
        """Return the best estimator's decision values."""
        return self._best().decision_function(X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Score the predictions as the search did."""
        scored = self._scored()
        weights = None if sample_weight is None else checked_weights(sample_weight, count_of(X))
        if self.scoring is not None or scored is not self:
            return float(weighted_score(self.scoring, scored, X, y, weights))
        predicted = self.predict(X)
        y = checked_targets(self, y, len(predicted))
        return default_score(is_classifier(self), y, predicted, weights)

    def _scored(self) -> Any:
        """Return the estimator that a scorer is given."""
        return self._best()
