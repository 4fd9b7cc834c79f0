"""What a search runs on: its data, and the ranges of its parameters."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from .._parameters import prefixed
from .._ranges import Space, as_range
from ..data.estimators import checked_samples
from ..data.samples import as_objects, count_of, join
from ..data.sequences import as_sequences
from ..learners.base import MeasureLearner, checked_targets
from .trials import Trials


def checked_parts(estimator: Any, train: Any, validation: Any, gaps: bool = False) -> list[Any]:
    """Return the training pair (X, y), and the validation pair if there is one, packed once.

    With `gaps` the samples are series that may lack values, which the measure would refuse.
    """
    if validation is not None and not (
        isinstance(validation, tuple | list) and len(validation) == 2
    ):
        raise ValueError("validation must be a pair (X, y)")
    scratch = clone(estimator)
    measure = scratch._given_measure(train[0]) if isinstance(scratch, MeasureLearner) else None
    parts: list[Any] = []
    for X, y in [train] if validation is None else [train, validation]:
        if gaps:
            X = as_sequences(X)
        elif measure is not None:
            X = checked_samples(scratch, measure, X, fitting=not parts)
        elif not hasattr(X, "shape"):
            X = as_objects(X)
        parts.append((X, checked_targets(scratch, y, count_of(X))))
    return parts


def make_trials(estimator: Any, train: Any, validation: Any, scoring: Any) -> Trials:
    """Check and pool the training and the validation samples, which make the one fold."""
    parts, targets = zip(*checked_parts(estimator, train, validation), strict=True)
    if validation is None:
        return Trials(estimator, parts[0], targets[0], [], scoring)
    if len(targets[1]) == 0:
        raise ValueError("The validation set is empty")
    if (targets[0].dtype.kind in "US") != (targets[1].dtype.kind in "US") and all(
        target.dtype != object for target in targets
    ):
        raise ValueError("The training and the validation classes mix text with numbers")
    y = np.concatenate(targets)
    train_places, held_out = np.split(np.arange(len(y)), [len(targets[0])])
    return Trials(estimator, join(parts), y, [(train_places, held_out)], scoring)


def plan(estimator: Any, given: Any, X: Any, y: Any) -> tuple[dict[str, Any], Space]:
    """Return the parameters to fix before a search, and the ranges of those to vary."""
    if isinstance(estimator, Pipeline) and isinstance(estimator[-1], MeasureLearner):
        if len(estimator) > 1 and given is None:
            X = clone(estimator[:-1]).fit_transform(X, y)
        if given is None:
            name, last = estimator.steps[-1]
            fixed, space = plan(last, None, X, y)
            return prefixed(name, fixed), prefixed(name, space)
    space = {name: as_range(name, values) for name, values in (given or {}).items()}
    if not isinstance(estimator, MeasureLearner):
        if given is None:
            raise ValueError(f"{type(estimator).__name__} has no ranges of its own: give space=")
        return {}, space
    name = estimator._measure_parameter
    nested = any(key.startswith(f"{name}__") for key in space)
    if given is not None and (name in space or not nested):
        return {}, space
    measure = estimator._given_measure(X)
    samples = measure._samples(X)
    resolved = measure._resolve(samples)
    if given is None:
        space = prefixed(name, resolved._search_space(samples)) | estimator._own_space(y)
    elif all(key in estimator.get_params() for key in space):
        return {}, space
    return {name: resolved}, space
