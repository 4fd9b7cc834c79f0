"""The first step of a found model that must remember the columns it was given."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from .._saved import Saved
from ..data.estimators import checked_samples
from ..data.samples import Floats
from ..data.schema import Schema
from ..measures.vectors import Euclidean


class Columns(TransformerMixin, Saved, BaseEstimator):
    """Turn a table of numbers into a matrix, with its columns in the order of `names`, if given.

    scikit-learn's scalers do not match columns by name, and steps on series take any width.
    """

    def __init__(self, names: list[str] | None = None) -> None:
        self.names = names

    def fit(self, X: Any, y: Any = None) -> Self:
        """Note the width of the matrix X, whose columns are in order; return self."""
        self.n_features_in_ = X.shape[1]
        self._schema = Schema("vectors", tuple(self.names or ()))
        if self.names:
            self.feature_names_in_ = np.array(self.names, object)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        """Fit, and return X."""
        self.fit(X)
        return X

    def transform(self, X: Any) -> Floats:
        """Return X as a matrix."""
        return checked_samples(self, Euclidean(), X, fitting=False)
