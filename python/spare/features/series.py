"""Transformers of series of any lengths. Each takes and gives what `SequenceSet` holds."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._saved import Saved, saved
from ..data.estimators import checked_series
from ..data.sequences import SequenceSet


class SeriesTransformer(TransformerMixin, Saved, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """A transformer from series to series, which keeps the channels' names.

    It refuses infinity, but not NaN. After `fit`, it reads series as `fit` read its own.
    """

    def __init_subclass__(cls, **options: Any) -> None:
        # Series never become a data frame, so the slow wrappers for `set_output` are left off.
        super().__init_subclass__(**{"auto_wrap_output_keys": None} | options)

    def _learn(self, series: SequenceSet) -> None:
        """Learn from series that may yet be refused for an infinite value."""

    def _apply(self, elements: Any, offsets: Any) -> tuple[Any, Any]:
        """Return the new elements and offsets."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the series X, and learn what is needed from them; return self."""
        series = checked_series(self, X, fitting=True)
        _core.check_series(series._elements, series._offsets)
        self._learn(series)
        return self

    def transform(self, X: Any) -> SequenceSet:
        """Return the transformed series."""
        series = checked_series(self, X, fitting=False)
        return series._like(*self._apply(series._elements, series._offsets))

    def fit_transform(self, X: Any, y: Any = None) -> SequenceSet:
        """Fit on the series X, and return them transformed."""
        series = checked_series(self, X, fitting=True)
        self._learn(series)
        return series._like(*self._apply(series._elements, series._offsets))

    def set_output(self, *, transform: str | None = None) -> Self:
        """Return self: whatever a pipeline's other steps give, series stay a `SequenceSet`."""
        return self

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """Return the names of the channels: those that `fit` saw, or x0, x1 and so on."""
        check_is_fitted(self)
        schema = vars(self).get("_schema")
        if input_features is None and schema:
            input_features = schema.names or [f"x{i}" for i in range(schema.channels or 1)]
        return np.array(["x0"] if input_features is None else input_features, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.allow_nan = tags.input_tags.three_d_array = True
        tags.input_tags.two_d_array = False  # a row is a series, and the output is not a matrix
        return tags


class StandardizeChannels(SeriesTransformer):
    """Give each channel mean 0 and deviation 1 over all steps of the training series.

    Attributes
    ----------
    mean_, scale_ : ndarray
        One per channel.
    """

    _state = saved("mean_", "scale_")

    def _learn(self, series: SequenceSet) -> None:
        mean, scale = _core.channel_moments(series._elements)
        if not np.isfinite(mean).all():
            _core.check_series(series._elements, series._offsets)
        self.mean_, self.scale_ = mean, scale

    def _apply(self, elements: Any, offsets: Any) -> tuple[Any, Any]:
        check_is_fitted(self, "mean_")
        return _core.standardize(elements, offsets, self.mean_, self.scale_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = True
        return tags


class ZNormalize(SeriesTransformer):
    """Give each channel of each series mean 0 and deviation 1; a constant one becomes 0.

    Examples
    --------
    >>> ZNormalize().fit_transform([[10, 30]])[0]
    array([-1.,  1.])
    """

    def _apply(self, elements: Any, offsets: Any) -> tuple[Any, Any]:
        return _core.z_normalize(elements, offsets)


class FillGaps(SeriesTransformer):
    """Fill each NaN on the line between its neighbours, or with the nearest value at an end.

    Steps at the end of a series that are NaN in every channel are padding, and no part of it.

    Examples
    --------
    >>> FillGaps().fit_transform([[1, np.nan, 3, np.nan]])[0]
    array([1., 2., 3.])
    """

    def _apply(self, elements: Any, offsets: Any) -> tuple[Any, Any]:
        return _core.fill_gaps(elements, offsets)


class Differences(SeriesTransformer):
    """Replace a series by the changes from step to step, so that DTW compares shapes.

    A series of one step becomes a single 0.

    Examples
    --------
    >>> Differences().fit_transform([[1, 4, 2]])[0]
    array([ 3., -2.])
    """

    def _apply(self, elements: Any, offsets: Any) -> tuple[Any, Any]:
        return _core.differences(elements, offsets)
