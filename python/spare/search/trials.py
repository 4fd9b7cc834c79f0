"""Scores one setting of an estimator on held-out data, computing no value of a measure twice."""

import copy
import functools
import inspect
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.metrics import check_scoring, r2_score
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from .._parameters import whole
from ..data.samples import Floats, Integers, take
from ..learners.base import MeasureLearner
from ..learners.knn import SEARCHED_K
from ..measures.index import Index
from .caches import FoldView, MeasureCache
from .costs import Sizes, matrix_seconds
from .folds import Fold

type Params = dict[str, Any]

MOST_SHARED_SAMPLES = 4000
"""Up to this many samples, the folds of a cross-validation share one full matrix."""


@dataclass
class Trials:
    """The data of a search. `samples` are in the measure's form if the estimator has one."""

    estimator: Any
    samples: Any
    y: Any
    folds: list[Fold]
    scoring: Any
    weights: Floats | None = None

    def run(self, params: Params, sweep: list[Params]) -> list[list[float]]:
        """Return the score and the margin of `params` with each setting in `sweep`."""
        estimator = with_params(self.estimator, params)
        cached = isinstance(estimator, MeasureLearner)
        fits = self._cached_fits(estimator, sweep) if cached else self._plain_fits(estimator, sweep)
        results = [
            (self._score(fitted, X, rows), fitted._margin(X, self.y[rows]) if cached else 0)
            for fitted, X, rows in fits
        ]
        return np.reshape(results, (len(self.folds), -1, 2)).mean(axis=0).tolist()

    def seconds(self) -> float:
        """Estimate one thread's time for the measure's part of a run."""
        if not isinstance(self.estimator, MeasureLearner):
            return 0
        measure, sizes = self.estimator._given_measure(self.samples), Sizes.of(self.samples)
        if self._shared():
            return matrix_seconds(measure, sizes)
        return sum(
            matrix_seconds(measure, sizes[train], sizes[held_out])
            + (matrix_seconds(measure, sizes[train]) if self.estimator._role == "sim" else 0)
            for train, held_out in self.folds
        )

    def _shared(self) -> bool:
        return len(self.folds) > 1 and len(self.y) <= MOST_SHARED_SAMPLES

    def index(self, estimator: MeasureLearner) -> Index:
        """Return the learner's measure, resolved on the training samples, bound to them all."""
        measure = estimator._given_measure(self.training)._resolve(self.training)
        return Index(measure, self.samples, estimator._role, estimator.n_jobs)

    def cache(self, estimator: MeasureLearner) -> MeasureCache:
        """Return the values of the learner's measure."""
        cache = MeasureCache(self.index(estimator))
        return MeasureCache(cache.square(self.trained_on)) if self._shared() else cache

    @functools.cached_property
    def trained_on(self) -> Integers:
        """The positions of the samples that some fold trains on."""
        return np.unique(np.concatenate([train for train, _ in self.folds]))

    @functools.cached_property
    def training(self) -> Any:
        """Those samples."""
        everything = len(self.trained_on) == len(self.y)
        return self.samples if everything else take(self.samples, self.trained_on)

    def weights_of(self, rows: Integers) -> Floats | None:
        """Return the weights of some samples, if samples have any."""
        return None if self.weights is None else self.weights[rows]

    def _score(self, fitted: Any, X: Any, rows: Integers) -> float:
        y, weights = self.y[rows], self.weights_of(rows)
        if self.scoring is not None or not isinstance(fitted, MeasureLearner):
            return weighted_score(self.scoring, fitted, X, y, weights)
        return default_score(is_classifier(fitted), y, fitted.predict(X), weights)

    def _plain_fits(self, estimator: Any, sweep: list[Params]) -> Iterator[tuple[Any, ...]]:
        pairwise = get_tags(estimator).input_tags.pairwise
        for train, held_out in self.folds:
            X, queries = (take(self.samples, rows) for rows in (train, held_out))
            if pairwise:  # a precomputed matrix has a column for each training sample
                X, queries = (getattr(part, "iloc", part)[:, train] for part in (X, queries))
            for setting in sweep:
                fitted = with_params(estimator, setting)
                fit_weighted(fitted, X, self.y[train], self.weights_of(train))
                yield fitted, queries, held_out

    def _cached_fits(
        self, estimator: MeasureLearner, sweep: list[Params]
    ) -> Iterator[tuple[Any, ...]]:
        cache = self.cache(estimator)
        most_k = max(SEARCHED_K[-1], *(s.get("k", getattr(estimator, "k", 1)) for s in sweep))
        for fold in self.folds:
            view = FoldView(cache, fold, whole("k", most_k))
            for setting in sweep:
                yield self.fitted_on(view, fold, estimator, setting), view.held_out, fold[1]

    def fitted_on(self, view: FoldView, fold: Fold, estimator: Any, setting: Params) -> Any:
        """Return a learner with some of its own parameters replaced, fitted on one fold."""
        fitted = copy.copy(estimator)
        vars(fitted).update(setting)
        fitted._learn(view, self.y[fold[0]], self.weights_of(fold[0]))
        return fitted


def with_params(estimator: Any, params: Params) -> Any:
    """Return an unfitted copy with other parameters; neither argument is changed or shared."""
    return clone(estimator).set_params(**clone(params, safe=False))


def fit_weighted(model: Any, X: Any, y: Any, weights: Floats | None) -> Any:
    """Fit a model or a pipeline. One that takes no weights gets the samples that have any."""
    if weights is None:
        return model.fit(X, y)
    last, name = model, "sample_weight"
    path = []
    while isinstance(last, Pipeline):
        step, last = last.steps[-1]
        path.append(step)
    if has_fit_parameter(last, name):
        with config_context(enable_metadata_routing=False):
            return model.fit(X, y, **{"__".join([*path, name]): weights})
    kept = np.flatnonzero(weights)
    if len(kept) == len(y) or get_tags(model).input_tags.pairwise:
        return model.fit(X, y)
    return model.fit(take(X, kept), y[kept])


def default_score(classify: bool, y: Any, predicted: Any, weights: Floats | None) -> float:
    """Return the accuracy, or R²; for a single number, which has no R², minus the error."""
    if classify:
        return float(np.average(predicted == y, weights=weights))
    if len(y) == 1:
        return -float(np.abs(y - predicted).mean())
    variance = np.average((y - np.average(y, 0, weights)) ** 2, 0, weights)
    if y.ndim > 1 or variance == 0:
        return float(r2_score(y, predicted, sample_weight=weights))
    return float(1 - np.average((y - predicted) ** 2, weights=weights) / variance)


def weighted_score(scoring: Any, fitted: Any, X: Any, y: Any, weights: Floats | None) -> float:
    """Score as `scoring` says, or if None as the estimator does; weighted if that can be."""
    if isinstance(scoring, list | tuple | set | dict):
        raise ValueError("scoring must be one name or function, since one score picks the best")
    scorer = check_scoring(fitted, scoring)
    if weights is None:
        return scorer(fitted, X, y)
    metric = fitted.score if scoring is None else getattr(scorer, "_score_func", scorer)
    arguments = inspect.signature(metric).parameters
    if "sample_weight" in arguments or any(a.kind is a.VAR_KEYWORD for a in arguments.values()):
        with config_context(enable_metadata_routing=False):
            return scorer(fitted, X, y, sample_weight=weights)
    warnings.warn("The scorer takes no sample_weight, so scores are not weighted", stacklevel=2)
    return scorer(fitted, X, y)
