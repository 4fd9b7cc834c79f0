"""Tuning any nested parameters with the genetic algorithm."""

import copy
import numbers
import os
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils import get_tags

from .._parameters import flag, seed_of, whole
from .._saved import Fields, saved
from ..data.samples import take
from ..execution.jobs import ProgressBar
from .delegating import Delegating
from .evaluations import Checkpoint, evaluating
from .evolution import Evolution
from .planning import make_trials, plan
from .trials import make_folds, with_params

DEFAULT_SECONDS = 150
"""The estimated work, on one thread, that a search with the default budget stays within."""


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

    _state = saved("best_params_")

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

    def _write_params(self, params: Fields) -> Fields:
        return params | {"client": None}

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
