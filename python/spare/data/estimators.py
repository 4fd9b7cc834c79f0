"""The intake for estimators, which remember what `fit` saw and own what they keep."""

from typing import Any

import numpy as np
lazy from sklearn.utils.validation import validate_data

from .frames import names_of
from .samples import PackedSet, is_frame, is_networkx
from .schema import Schema
from .sequences import SequenceSet, as_sequences


def checked_samples(estimator: Any, measure: Any, X: Any, fitting: bool, copy: bool = True) -> Any:
    """Read samples for a measure, and check vectors also as scikit-learn does.

    When `fitting`, the result shares no memory with X, unless `copy` is off.
    """
    state = vars(estimator)
    if fitting:
        for stale in ("n_features_in_", "feature_names_in_"):
            state.pop(stale, None)
    else:
        X = state.get("_schema", Schema()).conform(X)
    if measure._kind == "vectors":
        samples = _checked_vectors(estimator, measure, X, fitting)
    else:
        samples = measure._samples(X)
    if not fitting:
        return samples
    if len(samples) == 0:
        raise ValueError(f"{type(estimator).__name__} needs at least one sample")
    estimator._schema = Schema.of(X, samples, measure._kind)
    if names := names_of(X):
        estimator.feature_names_in_ = np.array(names, object)
        estimator.n_features_in_ = len(names) if measure._kind != "vectors" else samples.shape[1]
    return owned(samples, X) if copy else samples


def _checked_vectors(estimator: Any, measure: Any, X: Any, fitting: bool) -> Any:
    state = vars(estimator)
    plain = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0
    listed = isinstance(X, list | tuple) and len(X) and np.ndim(X[0])
    # scikit-learn's check is slow, and ours names the sample; it is asked about all other input.
    if plain or listed or isinstance(X, PackedSet) or is_frame(X) or hasattr(X, "toarray"):
        samples = measure._samples(X)
        if fitting and samples.size:
            estimator.n_features_in_ = samples.shape[1]
        named = "feature_names_in_" not in state or names_of(X)
        if samples.size and state.get("n_features_in_") == samples.shape[1] and named:
            return samples
        X = samples
    return measure._samples(validate_data(estimator, X, reset=fitting, ensure_all_finite=False))


def checked_series(estimator: Any, X: Any, fitting: bool) -> SequenceSet:
    """Read series for a transformer. They may have gaps, and may share memory with X."""
    if not fitting:
        return as_sequences(vars(estimator).get("_schema", Schema()).conform(X))
    series = as_sequences(X)
    estimator._schema = Schema.of(X, series)
    return series


def owned(samples: Any, given: Any = None) -> Any:
    """Return checked samples that stay as they are whatever becomes of what was `given`.

    Arrays, containers, data frames and networkx graphs are copied, and other objects shared.
    """
    if isinstance(samples, np.ndarray):
        converted = isinstance(given, np.ndarray) and not np.may_share_memory(samples, given)
        return samples if converted and samples.dtype != object else samples.copy()
    if isinstance(samples, SequenceSet):
        return samples._like(owned(samples._elements)) if samples._borrowed else samples
    if type(samples) in (list, tuple):
        fixed = set(map(type, samples)) <= {str, bytes, int, float}
        return type(samples)(samples if fixed else map(owned, samples))
    if type(samples) is dict:
        return {key: owned(value) for key, value in samples.items()}
    changeable = isinstance(samples, set | bytearray) or hasattr(samples, "iloc")
    return samples.copy() if changeable or is_networkx(samples) else samples
