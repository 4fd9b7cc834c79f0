"""What a search runs on: its data, and the ranges of its parameters."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from .._parameters import prefixed
from .._ranges import Space, as_range
from ..data.samples import count_of, join
from ..learners.base import MeasureLearner
from ..learners.targets import checked_targets, checked_weights, joined_targets
from .folds import make_folds, restricted
from .trials import Trials


def make_trials(
    search: Any,
    learner: Any,
    read: Callable[[Any, bool], Any],
    train: tuple[Any, Any, Any],
    validation: Any,
    groups: Any,
    seed: int,
) -> tuple[Trials, int]:
    """Check a search's data, and split it by its `cv`, or into training and validation samples.

    `train` is (X, y, sample_weight), and `read(X, fitting)` checks samples. Returns the trials,
    whose folds have no sample of weight 0, and the number of training samples, which come first.
    """
    if validation is not None:
        if not (isinstance(validation, tuple | list) and len(validation) in (2, 3)):
            raise ValueError("validation must be a pair (X, y), or (X, y, sample_weight)")
        if groups is not None:
            raise ValueError("groups is for cross-validation: give either groups or validation")
    several = get_tags(learner).target_tags.multi_output
    parts: list[tuple[Any, Any, Any]] = []
    for X, y, *rest in [train] if validation is None else [train, validation]:
        samples = read(X, not parts)
        count = count_of(samples)
        if count == 0 and parts:
            raise ValueError("The validation set is empty")
        y = checked_targets(learner, y, count, several and not is_classifier(learner))
        parts.append((samples, y, checked_weights(rest[0] if rest else None, count)))
    samples, y, weights = parts[0]
    count = len(y)
    if validation is None:
        folds = make_folds(search.cv, y, is_classifier(learner), seed, groups, samples)
    else:
        samples, y = join([samples, parts[1][0]]), joined_targets(y, parts[1][1])
        if any(part[2] is not None for part in parts):
            weights = np.concatenate([np.ones(len(t)) if w is None else w for _, t, w in parts])
        folds = [(np.arange(count), np.arange(count, len(y)))]
    if weights is not None and not weights.all():
        kept = np.flatnonzero(weights)
        folds = [(kept[a], kept[b]) for a, b in restricted(folds, kept, len(y))]
        if not folds:
            raise ValueError("No fold has samples of a weight above 0 on both of its sides")
    return Trials(learner, samples, y, folds, search.scoring, weights), count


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
