"""Transformers of series of any lengths. Each takes and gives what `SequenceSet` holds."""

from collections.abc import Callable
from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._saved import Saved, saved
from ..data.sequences import SequenceSet, as_sequences


def _mapped(function: Callable[..., Any], X: Any, *arguments: Any) -> SequenceSet:
    """Apply a function of the core that keeps the lengths. Each refuses infinity, but not NaN."""
    series = as_sequences(X)
    return SequenceSet._of(function(series._elements, series._offsets, *arguments), series._offsets)


class SeriesTransformer(TransformerMixin, Saved, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """A transformer of series that learns nothing."""

    def __init_subclass__(cls, **options: Any) -> None:
        # Series never become a data frame, so the slow wrappers for `set_output` are left off.
        super().__init_subclass__(**{"auto_wrap_output_keys": None} | options)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the series X; return self."""
        series = as_sequences(X)
        _core.check_series(series._elements, series._offsets)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> SequenceSet:
        """Return the transformed series."""
        return self.transform(X)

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

    def fit(self, X: Any, y: Any = None) -> Self:
        """Measure the channels of the series X; return self."""
        series = as_sequences(X)
        super().fit(series)
        self.mean_, self.scale_ = _core.channel_moments(series._elements, series._offsets)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> SequenceSet:
        """Measure the channels of the series X, and return them standardised."""
        series = as_sequences(X)
        return self.fit(series).transform(series)

    def transform(self, X: Any) -> SequenceSet:
        """Return the standardised series."""
        check_is_fitted(self, "mean_")
        series = as_sequences(X)
        if series.channels != len(self.mean_) and len(series._elements):
            raise ValueError(f"Expected {len(self.mean_)} channels, not {series.channels}")
        return _mapped(_core.standardize, series, self.mean_, self.scale_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = True
        return tags


class ZNormalize(SeriesTransformer):
    """Give each channel of each series mean 0 and deviation 1; a constant one becomes 0."""

    def transform(self, X: Any) -> SequenceSet:
        """Return the normalised series."""
        return _mapped(_core.z_normalize, X)


class FillGaps(SeriesTransformer):
    """Fill each NaN on the line between its neighbours, or with the nearest value at an end.

    Examples
    --------
    >>> FillGaps().fit_transform([[1, float("nan"), 3]])[0]
    array([1., 2., 3.])
    """

    def transform(self, X: Any) -> SequenceSet:
        """Return the series without gaps."""
        return _mapped(_core.fill_gaps, X)


class Differences(SeriesTransformer):
    """Replace a series by the changes from step to step, so that DTW compares shapes.

    A series of one step becomes a single 0.
    """

    def transform(self, X: Any) -> SequenceSet:
        """Return the differences."""
        series = as_sequences(X)
        return SequenceSet._of(*_core.differences(series._elements, series._offsets))
