"""What comes with the samples: classes, numbers to predict, weights and groups."""

import numbers
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, column_or_1d

from ..data.samples import Floats, Integers


def exact_array(values: Any) -> Any:
    """Return labels as an array that rounds no whole number.

    NumPy takes floats for whole numbers that no one integer type holds.
    """
    array = np.asarray(values)
    if (
        array.dtype.kind not in "fO"
        or not array.size
        or (array is values and array.dtype != object)
    ):
        return array
    items = np.asarray(values, object).ravel().tolist()
    if not all(isinstance(item, numbers.Integral) for item in items):
        return array
    if all(isinstance(item, bool | np.bool_) for item in items):
        return array.astype(bool)
    items = list(map(int, items))
    limits = (np.iinfo(dtype) for dtype in (np.int64, np.uint64))
    dtype = next(
        (at.dtype for at in limits if at.min <= min(items) <= max(items) <= at.max), object
    )
    return np.array(items, dtype).reshape(array.shape)


def checked_targets(estimator: Any, y: Any, count: int, several: bool = False) -> Any:
    """Return a copy of one class or one number per sample; with `several`, a row will do."""
    if y is None:
        name = type(estimator).__name__
        raise ValueError(f"{name} requires y to be passed, but the target y is None")
    if hasattr(y, "toarray"):
        raise ValueError("y must be dense, not a sparse matrix: pass y.toarray()")
    y = exact_array(y)
    if y.dtype.kind == "c" or not (y.ndim == 1 or (several and y.ndim == 2)):
        y = column_or_1d(y, warn=True)
    if len(y) != count:
        raise ValueError(f"There are {count} samples but {len(y)} targets")
    classifier = is_classifier(estimator)
    y = np.array(y, None if classifier else np.float64, order="C")
    # scikit-learn's checks are slow, and these are always finite, and classes.
    if y.dtype.kind not in "biuUT" and not (y.dtype == object and set(map(type, y.flat)) == {int}):
        assert_all_finite(y, input_name="y")
        if classifier:
            check_classification_targets(y)
    return y


def joined_targets(first: Any, second: Any) -> Any:
    """Return the training targets and then the validation targets."""
    texts = [isinstance(part.flat[0], str | bytes) for part in (first, second)]
    if texts[0] != texts[1]:
        raise ValueError("The training and the validation classes mix text with numbers")
    if {first.dtype.kind, second.dtype.kind} == {"i", "u"}:
        return exact_array([*first.tolist(), *second.tolist()])
    return np.concatenate([first, second])


def checked_weights(sample_weight: Any, count: int) -> Floats | None:
    """Return a weight per sample, or None if none are given."""
    if sample_weight is None:
        return None
    weights = np.array(sample_weight, np.float64)
    weights = np.full(count, weights) if weights.ndim == 0 else weights
    if weights.shape != (count,):
        raise ValueError(f"There are {count} samples, but sample_weight has shape {weights.shape}")
    if (bad := ~(np.isfinite(weights) & (weights >= 0))).any():
        raise ValueError(
            f"Sample {bad.argmax()} has the weight {weights[bad.argmax()]}; "
            "sample_weight must be finite, and not negative"
        )
    if not weights.any():
        raise ValueError("Every sample_weight is zero: at least one must be positive")
    return weights


def checked_groups(groups: Any, count: int) -> Integers | None:
    """Number the samples' groups in sorted order, or return None if none are given."""
    if groups is None:
        return None
    values = exact_array(groups)
    if values.shape not in ((count,), (count, 1)):
        raise ValueError(f"There are {count} samples, but groups has shape {values.shape}")
    try:
        distinct, codes = np.unique(values.ravel(), return_inverse=True)
        if all(group is not None and group == group for group in distinct.tolist()):
            return codes
    except TypeError:
        pass
    raise ValueError("groups must be all numbers or all text, with none missing")
