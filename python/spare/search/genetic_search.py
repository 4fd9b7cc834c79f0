"""Tuning any nested parameters with the genetic algorithm."""

from __future__ import annotations

import copy
import itertools
import math
import numbers
import os
from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone, is_classifier
from sklearn.metrics import check_scoring
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from .._jobs import ProgressBar
from .._parameters import flag, prefixed, seed_of, whole
from .._ranges import Space, as_range
from .._samples import as_objects, join, take
from ..learners.base import MeasureLearner, checked_samples, checked_targets
from ..long_jobs.evaluations import Checkpoint, evaluating
from .optimizers import GeneticAlgorithm, RealCode
from .trials import Trials, make_folds, with_params

DEFAULT_SECONDS = 150
"""The estimated work, on one thread, that a search with the default budget stays within."""

TIE_BREAK = 1e-7
"""The weight of the margin beside the score: too small to outweigh one sample in a million."""


def _has(method: str) -> Callable[[Any], bool]:
    return lambda search: hasattr(
        getattr(search, "best_estimator_", None) or search._model(), method
    )


class Delegating(MetaEstimatorMixin, BaseEstimator):
    """A search that predicts with its `best_estimator_`."""

    best_estimator_: Any
    scoring: Any

    def _model(self) -> Any:
        """Return an estimator with the methods that the best one will have."""
        raise NotImplementedError

    def _best(self) -> Any:
        check_is_fitted(self)
        return self.best_estimator_

    @property
    def classes_(self) -> Any:
        """The classes that the best estimator knows."""
        return self.best_estimator_.classes_

    @property
    def n_features_in_(self) -> int:
        """The length of the vectors that the best estimator takes."""
        return self.best_estimator_.n_features_in_

    @property
    def feature_names_in_(self) -> Any:
        """The names of the columns that the best estimator was fitted on."""
        return self.best_estimator_.feature_names_in_

    def predict(self, X: Any) -> Any:
        """Predict with the best estimator."""
        return self._best().predict(X)

    @available_if(_has("predict_proba"))
    def predict_proba(self, X: Any) -> Any:
        """Return the best estimator's class probabilities."""
        return self._best().predict_proba(X)

    @available_if(_has("decision_function"))
    def decision_function(self, X: Any) -> Any:
        """Return the best estimator's decision values."""
        return self._best().decision_function(X)

    def score(self, X: Any, y: Any) -> float:
        """Score the best estimator as the search did."""
        return float(check_scoring(self._best(), self.scoring)(self._best(), X, y))


class GeneticSearch(Delegating):
    """Tune an estimator's parameters, nested ones included, with the genetic algorithm.

    For this library's learners, only the measure's parameters are genes. The learner's own, such
    as `k` or `C`, are all tried on each matrix: every value of a list, or a grid over a range.

    Parameters
    ----------
    estimator : estimator
        Any supervised estimator in scikit-learn's manner. Its given parameters are tried first.
    space : dict, optional
        For each parameter, `(low, high)`, `(low, high, "log")`, a list of values, or a `Real`,
        `Integer` or `Choice`. By default the measure and the learner supply their own ranges,
        scaled to the data.
    scoring : str or callable, optional
        As in scikit-learn; by default the estimator's own score.
    cv : int or splitter
        The folds to use if `fit` gets no validation set.
    max_evaluations : int, optional
        The most settings of the genes to try. By default 200, or as few as 32 where the samples'
        number and sizes make that minutes of work; the clock plays no part.
    pop_size : int
    stall : int
        End after this many generations without a better result.
    refit_on_validation : bool
        Fit the best estimator on the validation samples as well as the training samples.
    random_state : int, optional
    checkpoint : path, optional
        A file that keeps the scores so far. Fitting again on the same data and settings resumes
        from it, and gives the result of an unbroken run.
    client : dask.distributed.Client, optional
        Evaluate each generation's settings on its cluster. The result is the same.

    Attributes
    ----------
    best_params_ : dict
        For `set_params`. If the search fixed automatic values, it has the whole measure too.
    best_score_ : float
        It was tuned on, so it is optimistic: judge the result on a separate test set.
    best_estimator_ : estimator
    history_ : list of dict
        The `generation`, `params` and `score` of each evaluation.

    Examples
    --------
    >>> from spare import KnnClass, datasets
    >>> train, valid, test = (datasets.make_letters(150, split=i) for i in range(3))
    >>> search = GeneticSearch(KnnClass(), max_evaluations=30, random_state=0)
    >>> search.fit(*train, validation=valid).score(*test) > 0.8
    True
    """

    def __init__(
        self,
        estimator: Any,
        space: Mapping[str, Any] | None = None,
        scoring: Any = None,
        cv: Any = 5,
        max_evaluations: int | None = None,
        pop_size: int = 16,
        stall: int = 8,
        refit_on_validation: bool = False,
        random_state: Any = None,
        checkpoint: str | os.PathLike[str] | None = None,
        client: Any = None,
    ) -> None:
        self.estimator = estimator
        self.space = space
        self.scoring = scoring
        self.cv = cv
        self.max_evaluations = max_evaluations
        self.pop_size = pop_size
        self.stall = stall
        self.refit_on_validation = refit_on_validation
        self.random_state = random_state
        self.checkpoint = checkpoint
        self.client = client

    def __sklearn_clone__(self) -> Self:
        """Share the client, which is a connection and cannot be copied."""
        twin: Self = BaseEstimator.__sklearn_clone__(copy.copy(self))
        twin.client = self.client
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"client": None}

    def __sklearn_tags__(self) -> Any:
        tags, inner = super().__sklearn_tags__(), get_tags(self.estimator)
        for name in ("estimator_type", "classifier_tags", "regressor_tags"):
            setattr(tags, name, getattr(inner, name))
        tags.target_tags.required = True
        return tags

    def _model(self) -> Any:
        return self.estimator

    def fit(
        self, X: Any, y: Any, validation: tuple[Any, Any] | None = None, groups: Any = None
    ) -> Self:
        """Search on the `validation` pair (X, y), or else by cross-validation; return self.

        `groups` goes to a splitter given as `cv`.
        """
        seed, checkpoint = seed_of(self.random_state), None
        if self.checkpoint is not None:
            any_seed = not isinstance(self.random_state, numbers.Integral)
            checkpoint = Checkpoint(self.checkpoint, seed, any_seed)
            seed = checkpoint.seed
        trials = make_trials(self.estimator, (X, y), validation, self.scoring)
        if validation is None:
            classify = is_classifier(self.estimator)
            trials.folds = make_folds(self.cv, trials.y, classify, seed, groups)
        train = trials.folds[0][0] if validation is not None else np.arange(len(trials.y))
        fixed, space = plan(
            self.estimator, self.space, take(trials.samples, train), trials.y[train]
        )
        trials.estimator = with_params(self.estimator, fixed)
        evolution = Evolution(trials, space, whole("pop_size", self.pop_size, 2), seed)
        if self.max_evaluations is None:
            budget = int(np.clip(DEFAULT_SECONDS / (trials.seconds() + 1e-3), 32, 200))
        else:
            budget = whole("max_evaluations", self.max_evaluations)
        if checkpoint is not None:
            checkpoint.claim(trials, [space, self.pop_size])
        with ProgressBar("Tuning") as report, evaluating(trials, checkpoint, self.client) as tried:
            if checkpoint is not None or self.client is not None:
                evolution.evaluate = tried.run
                evolution.announce = None if self.client is None else tried.announce
            evolution.advance(budget, whole("stall", self.stall), lambda n: report(n / budget))
        best = evolution.best()
        params = fixed | best["params"]
        if validation is not None and flag("refit_on_validation", self.refit_on_validation):
            X, y = trials.samples, trials.y
        else:
            y = trials.y[train]
        self.best_estimator_ = with_params(self.estimator, params).fit(X, y)
        self.best_params_ = params
        self.best_score_ = best["score"]
        self.history_ = evolution.history()
        return self


def make_trials(estimator: Any, train: Any, validation: Any, scoring: Any) -> Trials:
    """Check and pool the training and the validation samples, which make the one fold."""
    if validation is not None and not (
        isinstance(validation, tuple | list) and len(validation) == 2
    ):
        raise ValueError("validation must be a pair (X, y)")
    scratch = clone(estimator)
    measure = scratch._given_measure(train[0]) if isinstance(scratch, MeasureLearner) else None
    parts: list[Any] = []
    targets = []
    for X, y in [train] if validation is None else [train, validation]:
        if measure is not None:
            X = checked_samples(scratch, measure, X, fitting=not parts)
        elif not hasattr(X, "shape"):
            X = as_objects(X)
        parts.append(X)
        targets.append(checked_targets(scratch, y, X.shape[0] if hasattr(X, "shape") else len(X)))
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
        space = prefixed(name, resolved._space(samples)) | estimator._own_space(y)
    elif all(key in estimator.get_params() for key in space):
        return {}, space
    return {name: resolved}, space


class Evolution:
    """A genetic search that can be advanced in stages."""

    def __init__(self, trials: Trials, space: Space, pop_size: int, seed: int) -> None:
        self.trials = trials
        self.evaluate = trials.run
        self.announce: Callable[..., None] | None = None
        """If set, it gets the arguments of a generation's `evaluate` calls before the first."""
        estimator = trials.estimator
        swept: Space = {}
        if isinstance(estimator, MeasureLearner):
            own = set(estimator.get_params(deep=False)) - {estimator._measure_parameter}
            swept = {name: values for name, values in space.items() if name in own}
        self._genes = {name: values for name, values in space.items() if name not in swept}
        points = max(2, round((8 if self._genes else 64) ** (1 / max(len(swept), 1))))
        grids = itertools.product(*(values.grid(points) for values in swept.values()))
        self._sweep = [dict(zip(swept, values, strict=True)) for values in grids]
        self._records: dict[str, dict[str, Any]] = {}
        self._start: list[float] = []
        self._merits: list[float] = []
        self._generation = self._improved = self._budget = 0
        self._report: Callable[[int], None] = lambda count: None
        self._bounds = [(0, 1)] * max(len(self._genes), 1)
        code = RealCode(self._fitness, self._bounds)
        self.algorithm = GeneticAlgorithm(code, pop_size, 0.13, 0.8, 0.6, random_state=seed)

    def __len__(self) -> int:
        return len(self._records)

    def _setting(self, code: Any) -> tuple[str, dict[str, Any]]:
        """Return a code's key among the records, and its parameters."""
        ranges = self._genes.items()
        params = {name: values.at(at) for (name, values), at in zip(ranges, code, strict=False)}
        return repr(
            [(value, getattr(value, "get_params", dict)()) for value in params.values()]
        ), params

    def _fitness(self, code: Any) -> float:
        self._merits.append(self._merit(*self._setting(code)))
        return self._merits[-1]

    def _look_ahead(self) -> None:
        """Announce the coming generation, which a twin that replays the merits so far reveals."""
        if self.announce is None:
            return
        past, codes = iter(self._merits), []

        def replay(code: Any) -> float:
            merit = next(past, None)
            if merit is None:
                codes.append(code)
            return merit or 0.0

        twin = self.algorithm._replace(environment=RealCode(replay, self._bounds))
        twin.initialize([self._start])
        for _ in range(self._generation):
            twin.step_up()
        new = {key: params for key, params in map(self._setting, codes) if key not in self._records}
        for params in list(new.values())[: max(self._budget - len(self), 0)]:
            self.announce(params, self._sweep)

    def _merit(self, key: str, params: dict[str, Any]) -> float:
        if key not in self._records:
            if len(self._records) >= self._budget:
                return -1e300
            results = np.array(self.evaluate(params, self._sweep))
            merits = np.nan_to_num(results[:, 0] + TIE_BREAK * results[:, 1], nan=-1e300)
            best = int(merits.argmax())
            self._records[key] = {
                "generation": self._generation,
                "params": params | self._sweep[best],
                "score": float(results[best, 0]),
                "merit": max(float(merits[best]), -1e300),
            }
            self._report(len(self._records))
        return self._records[key]["merit"]

    def advance(self, budget: int, stall: int, report: Callable[[int], None]) -> None:
        """Evolve until `budget` settings have been tried in all, or the search has stalled."""
        self._budget, self._report = budget, report
        if not self._records:
            given = self.trials.estimator.get_params()
            start = [values.fraction_of(given.get(name)) for name, values in self._genes.items()]
            self._start = start or [0.5]
            self._look_ahead()
            self.algorithm.initialize([self._start])
        while self._genes and len(self) < budget and self._generation - self._improved < stall:
            before = self.algorithm.performance()
            self._generation += 1
            self._look_ahead()
            if self.algorithm.step_up().performance() > before:
                self._improved = self._generation

    def best(self) -> dict[str, Any]:
        """Return the best record; the earliest wins a tie."""
        best = max(self._records.values(), key=lambda record: record["merit"])
        if math.isnan(best["score"]):
            raise ValueError("Every setting scored NaN")
        return best

    def history(self) -> list[dict[str, Any]]:
        """Return the generation, the parameters and the score of each evaluation."""
        shown = "generation", "params", "score"
        return [{name: record[name] for name in shown} for record in self._records.values()]
