"""What the searches share once they are fitted."""

from collections.abc import Callable
from typing import Any

from sklearn.base import BaseEstimator, MetaEstimatorMixin
from sklearn.metrics import check_scoring
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from .._saved import Saved, saved


def _has(method: str) -> Callable[[Any], bool]:
    return lambda search: hasattr(
        getattr(search, "best_estimator_", None) or search._model(), method
    )


class Delegating(MetaEstimatorMixin, Saved, BaseEstimator):
    """A search that predicts with its `best_estimator_`."""

    _state = saved("best_estimator_", "best_score_", "history_")
    best_estimator_: Any
    scoring: Any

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

    def score(self, X: Any, y: Any) -> float:
        """Score the best estimator as the search did."""
        return float(check_scoring(self._best(), self.scoring)(self._best(), X, y))
