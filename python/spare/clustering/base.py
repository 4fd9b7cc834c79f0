"""What the estimators whose result is a list of representatives share."""

from typing import Any

from sklearn.base import BaseEstimator, ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from .._saved import Saved, saved
from ..data.estimators import checked_samples
from ..data.samples import Floats, Integers, join
from ..data.schema import Schema
from ..measures.base import Dissimilarity
from .representatives import Representative, as_representative
from .workspace import Workspace


class ModelLearner(Saved, BaseEstimator):
    """An estimator whose result is a list of representatives."""

    _state = saved("representatives_")
    representative: Any
    n_jobs: int | None
    representatives_: list[Any]
    _schema: Schema

    def _read(self, X: Any, prototype: Representative) -> tuple[Any, Dissimilarity]:
        """Return the checked training samples, and the prototype's measure resolved on them."""
        measure = prototype._measure(X)
        # The models copy the few samples that they keep.
        samples = checked_samples(self, measure, X, fitting=True, copy=False)
        prototype._schema = self._schema
        return samples, measure._resolve(samples)

    def _start(self, X: Any) -> tuple[Any, Workspace]:
        """Return the checked samples, and those with an empty model as the core takes them."""
        prototype = as_representative(self.representative, X)
        samples, measure = self._read(X, prototype)
        return samples, Workspace(prototype, measure, samples)

    def _against(self, X: Any, compare_only: bool = True) -> Workspace:
        """Return new samples with the fitted models, as the core takes them."""
        if "representatives_" not in vars(self):  # the check itself is slow
            check_is_fitted(self)
        models = self.representatives_
        measure = models[0]._resolved
        samples = checked_samples(self, measure, X, fitting=False)
        return Workspace(models[0], measure, samples, models, compare_only)

    def _nearest(self, X: Any, clearness: bool = False) -> tuple[Integers, Floats, Floats]:
        return self._against(X).run("nearest", self.n_jobs, clearness)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class Clusterer(ClusterMixin, TransformerMixin, ModelLearner):
    """A clustering that assigns new samples to its nearest model."""

    _state = saved("labels_")
    labels_: Integers

    @property
    def cluster_centers_(self) -> Any:
        """A sample that stands for each cluster: its mean, its medoid or its made centre."""
        return join([model._centers() for model in self.representatives_])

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
