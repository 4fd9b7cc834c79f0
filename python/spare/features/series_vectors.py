"""Transformers from series of any lengths to vectors, for any learner on those."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._parameters import flag, option, seed_of, whole
from .._saved import Saved, saved
from ..data.estimators import checked_series
from ..data.sequences import SequenceSet
from ..execution.jobs import Running, require_memory

type Features = NDArray[np.float32]


class SeriesToVectors(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Saved, BaseEstimator):
    """A transformer that gives a row of single-precision features for each series."""

    _state = saved(n_features_out="_n_features_out")
    n_jobs: int | None
    _n_features_out: int

    def _learn(self, series: SequenceSet, job: _core.Job) -> None:
        raise NotImplementedError

    def _features(self, series: SequenceSet, job: _core.Job) -> Features:
        raise NotImplementedError

    def _checked(self, X: Any, fitting: bool) -> SequenceSet:
        series = checked_series(self, X, fitting)
        series._require_finite()
        if not series.lengths.all():
            raise ValueError(f"Sample {series.lengths.argmin()} is empty, so it has no features")
        return series

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose the features that suit the series X; return self."""
        series = self._checked(X, fitting=True)
        if len(series) == 0:
            raise ValueError(f"{type(self).__name__} needs at least one series")
        with Running(type(self).__name__, self.n_jobs) as job:
            self._learn(series, job)
        return self

    def transform(self, X: Any) -> Features:
        """Return a row of features for each series of X."""
        check_is_fitted(self)
        series = self._checked(X, fitting=False)
        advice = "Ask for fewer features, or transform the series in parts."
        require_memory(len(series), self._n_features_out, advice, itemsize=4)
        with Running(type(self).__name__, self.n_jobs) as job:
            return self._features(series, job)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        tags.input_tags.two_d_array = False  # a row is a series, of any length
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


class RandomConvolutions(SeriesToVectors):
    """Features from dilated random kernels on a series and its differences, as in MultiRocket.

    Each kernel has nine weights, of 2 or -1, and biases that are quantiles of its outputs on a
    training series. Follow it by `StandardScaler` and a linear model, such as `RidgeClassifierCV`.

    Parameters
    ----------
    n_features : int, default=50_000
    pooling : "all" or "ppv", default="all"
        "all" gives four features for each kernel and bias: the share of the outputs that exceed
        the bias, their mean excess, their mean position and their longest run. "ppv" gives the
        first alone, as MiniRocket does.
    differences : bool, default=True
        Whether half of the kernels see the changes from step to step.
    random_state : int, optional
    n_jobs : int, optional

    Attributes
    ----------
    mean_, scale_ : ndarray of shape (channels,)
        Each channel is standardised by these first.
    dilations_, differenced_, padded_ : ndarray of shape (groups,)
        Kernels come in groups of 16, which share these.
    channels_ : ndarray of shape (groups, channels)
        A group sees the sum of the channels that are True.
    weights_, biases_ : ndarray of shape (groups, 16, 9) and (groups, 16, biases)
        Features are ordered by group, bias, pooling and kernel.

    References
    ----------
    Dempster, Schmidt and Webb, "MiniRocket", 2021. Tan and others, "MultiRocket", 2022.

    Examples
    --------
    >>> X = [np.sin(np.arange(40) / 3), np.sin(np.arange(55) / 5)]
    >>> RandomConvolutions(n_features=1000, random_state=0).fit_transform(X).shape
    (2, 1000)
    """

    _ARRAYS = (
        "mean_",
        "scale_",
        "dilations_",
        "differenced_",
        "padded_",
        "channels_",
        "weights_",
        "biases_",
    )
    """In the core's order."""
    _state = saved(*_ARRAYS)

    def __init__(
        self,
        n_features: int = 50_000,
        pooling: str = "all",
        differences: bool = True,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_features = n_features
        self.pooling = pooling
        self.differences = differences
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _learn(self, series: SequenceSet, job: _core.Job) -> None:
        count = whole("n_features", self.n_features)
        require_memory(1, count, "Ask for fewer features.", itemsize=32)
        *plain, channels, weights, biases = _core.draw_kernels(
            series._elements,
            series._offsets,
            count,
            option("pooling", self.pooling, {"all": True, "ppv": False}),
            flag("differences", self.differences),
            seed_of(self.random_state),
            job,
        )
        self.mean_, self.scale_, self.dilations_, self.differenced_, self.padded_ = plain
        self.channels_ = channels.reshape(-1, series.channels)
        self.weights_ = weights.reshape(len(self.dilations_), -1, 9)
        self.biases_ = biases.reshape(*self.weights_.shape[:2], -1)
        self._n_features_out = count

    def _features(self, series: SequenceSet, job: _core.Job) -> Features:
        arrays = tuple(getattr(self, name) for name in self._ARRAYS)
        all_poolings = self.biases_.shape[-1] == 4  # "ppv" has eight biases
        count = self._n_features_out
        return _core.convolve(series._elements, series._offsets, count, all_poolings, arrays, job)


class IntervalQuantiles(SeriesToVectors):
    """Features that are quantiles over fixed intervals of a series, as in QUANT.

    Each channel has four views: its values, its smoothed differences, its second differences and
    its spectrum. Series are resampled linearly to the longest training length. Follow it by a
    forest, such as `ExtraTreesClassifier(200, max_features=0.1, criterion="entropy")`.

    Parameters
    ----------
    depth : int, default=6
        A view is cut into 1, 2, 4, ... intervals, this many times; each cut is also shifted by
        half an interval.
    divisor : int, default=4
        An interval has about one quantile for this many steps. Every second one is less the
        interval's mean.
    n_jobs : int, optional

    Attributes
    ----------
    length_ : int
        The length that series are resampled to. There are about 10 features for each step and
        channel.

    References
    ----------
    Dempster, Schmidt and Webb, "QUANT: a minimalist interval method for time series
    classification", 2024.

    Examples
    --------
    >>> IntervalQuantiles(depth=1).fit_transform([[5, 1, 4, 2, 3]])[0, :2]  # least; most less mean
    array([1., 2.], dtype=float32)
    """

    _state = saved("length_", depth="_depth", divisor="_divisor", channels="_channels")

    def __init__(self, depth: int = 6, divisor: int = 4, n_jobs: int | None = None) -> None:
        self.depth = depth
        self.divisor = divisor
        self.n_jobs = n_jobs

    def _native(self) -> Any:
        return _core.IntervalQuantiles(self._depth, self._divisor, self.length_, self._channels)

    def _learn(self, series: SequenceSet, job: _core.Job) -> None:
        self._depth, self._divisor = whole("depth", self.depth), whole("divisor", self.divisor)
        self.length_, self._channels = int(series.lengths.max()), series.channels
        self._n_features_out = self._native().features()

    def _features(self, series: SequenceSet, job: _core.Job) -> Features:
        return self._native().transform(series._elements, series._offsets, job)
