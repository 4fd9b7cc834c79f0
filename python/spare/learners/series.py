"""Transformers of series of any lengths. Each takes and gives what `SequenceSet` holds."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from .._samples import Floats, offsets_of, part_of
from ..sequences import SequenceSet, as_sequences


def _series(X: Any) -> SequenceSet:
    """Missing values pass, and infinite ones do not."""
    series = as_sequences(X)
    if (infinite := np.isinf(series._rows()).any(axis=1)).any():
        sample, position = part_of(series._offsets, int(infinite.argmax()))
        raise ValueError(f"Sample {sample} has infinity at position {position}")
    return series


def _with_rows(series: SequenceSet, rows: Floats) -> SequenceSet:
    return SequenceSet._of(rows.reshape(series._elements.shape), series._offsets)


def _moments(rows: Floats, groups: Any, count: int) -> tuple[Floats, Floats]:
    """Return the mean and deviation of each group and channel; 1 stands in for no deviation."""
    known = ~np.isnan(rows)

    def totals(values: Any) -> Any:
        return np.array([np.bincount(groups, c, count) for c in np.where(known, values, 0).T]).T

    sizes = totals(1).clip(1)
    means = totals(rows) / sizes
    means += totals(rows - means[groups]) / sizes  # exact for a constant series
    deviations = np.sqrt(totals((rows - means[groups]) ** 2) / sizes)
    return means, np.where(deviations > 1e-15 * np.abs(means), deviations, 1)


class SeriesTransformer(TransformerMixin, BaseEstimator):
    """A transformer of series that learns nothing."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the series X; return self."""
        _series(X)
        return self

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

    def fit(self, X: Any, y: Any = None) -> Self:
        """Measure the channels of the series X; return self."""
        rows = _series(X)._rows()
        (self.mean_,), (self.scale_,) = _moments(rows, np.zeros(len(rows), int), 1)
        return self

    def transform(self, X: Any) -> SequenceSet:
        """Return the standardised series."""
        check_is_fitted(self)
        series = _series(X)
        if series.channels != len(self.mean_) and len(series._elements):
            raise ValueError(f"Expected {len(self.mean_)} channels, not {series.channels}")
        rows = series._rows()
        return _with_rows(series, (rows - self.mean_) / self.scale_ if len(rows) else rows)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = True
        return tags


class ZNormalize(SeriesTransformer):
    """Give each channel of each series mean 0 and deviation 1; a constant one becomes 0."""

    def transform(self, X: Any) -> SequenceSet:
        """Return the normalised series."""
        series = _series(X)
        owners = np.repeat(np.arange(len(series)), series.lengths)
        means, deviations = _moments(series._rows(), owners, len(series))
        return _with_rows(series, (series._rows() - means[owners]) / deviations[owners])


class FillGaps(SeriesTransformer):
    """Fill each NaN on the line between its neighbours, or with the nearest value at an end.

    Examples
    --------
    >>> FillGaps().fit_transform([[1, float("nan"), 3]])[0]
    array([1., 2., 3.])
    """

    def transform(self, X: Any) -> SequenceSet:
        """Return the series without gaps."""
        series = _series(X)
        rows, offsets = series._rows().copy(), series._offsets
        for channel, values in enumerate(rows.T):
            for i in np.unique(np.searchsorted(offsets, np.flatnonzero(np.isnan(values)), "right")):
                one = values[offsets[i - 1] : offsets[i]]
                gaps = np.isnan(one)
                if gaps.all():
                    raise ValueError(f"Sample {i - 1} has no value at all in channel {channel}")
                one[gaps] = np.interp(np.flatnonzero(gaps), np.flatnonzero(~gaps), one[~gaps])
        return _with_rows(series, rows)


class Differences(SeriesTransformer):
    """Replace a series by the changes from step to step, so that DTW compares shapes.

    A series of one step becomes a single 0.
    """

    def transform(self, X: Any) -> SequenceSet:
        """Return the differences."""
        series = _series(X)
        lengths, values = series.lengths, series._elements
        changes = np.diff(values, axis=0, prepend=values[:1])
        changes[series._offsets[:-1][lengths > 0]] = 0
        kept = np.delete(changes, series._offsets[:-1][lengths > 1], axis=0)
        return SequenceSet._of(kept, offsets_of(lengths - (lengths > 1)))
