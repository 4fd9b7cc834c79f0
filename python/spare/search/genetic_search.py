"""Tuning any nested parameters with the genetic algorithm."""

import os
import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils import get_tags

from .._parameters import flag, whole
from .._saved import saved
from ..data.estimators import checked_samples
from ..data.samples import as_objects, take
from ..execution.jobs import ProgressBar
from ..learners.base import MeasureLearner
from .delegating import Delegating
from .evaluations import evaluating
from .evolution import Evolution
from .planning import make_trials, plan
from .trials import fit_weighted, with_params

USUAL_EVALUATIONS, LEAST_EVALUATIONS = 200, 32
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
    cv : int, splitter or list of folds
        The folds to use if `fit` gets no validation set.
    max_evaluations : int, optional
        The most settings of the genes to try. By default 200, or with a warning as few as 32,
        where the samples' number and sizes make that minutes of work; the clock plays no part.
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

    def __sklearn_tags__(self) -> Any:
        tags, inner = super().__sklearn_tags__(), get_tags(self.estimator)
        for name in ("estimator_type", "classifier_tags", "regressor_tags"):
            setattr(tags, name, getattr(inner, name))
        tags.target_tags.required = True
        tags.target_tags.multi_output = (
            inner.target_tags.multi_output and inner.regressor_tags is not None
        )
        tags.input_tags.pairwise = inner.input_tags.pairwise
        tags.input_tags.sparse = inner.input_tags.sparse
        return tags

    def _model(self) -> Any:
        return self.estimator

    def fit(
        self,
        X: Any,
        y: Any,
        validation: tuple[Any, ...] | None = None,
        groups: Any = None,
        sample_weight: Any = None,
    ) -> Self:
        """Search on the `validation` set, or else by cross-validation; return self.

        Parameters
        ----------
        X, y
            The samples and their targets.
        validation : (X, y) or (X, y, sample_weight), optional
        groups : array-like, optional
            Samples of one group, such as a patient, stay in one fold. A splitter is given them.
        sample_weight : array-like, optional
            Weighs the scores, and the fits if the estimator takes weights.
        """
        seed, checkpoint = self._seed_and_checkpoint()
        refit = flag("refit_on_validation", self.refit_on_validation) and validation is not None
        pairwise = get_tags(self.estimator).input_tags.pairwise
        if pairwise and refit:
            raise ValueError(
                "refit_on_validation needs the values among the validation samples, which a "
                "precomputed matrix lacks: pass the whole matrix, and a PredefinedSplit as cv"
            )
        reader = clone(self.estimator)

        def read(X: Any, fitting: bool) -> Any:
            if isinstance(reader, MeasureLearner):
                if fitting:
                    reader.set_params(**{reader._measure_parameter: reader._given_measure(X)})
                return checked_samples(reader, reader._given_measure(X), X, fitting)
            if hasattr(X, "tocsr"):  # the one sparse format that any rows can be taken from
                return X.tocsr()
            return X if hasattr(X, "shape") else np.asarray(X) if pairwise else as_objects(X)

        train = X, y, sample_weight
        trials, count = make_trials(self, self.estimator, read, train, validation, groups, seed)
        if pairwise and trials.samples.shape[1:] != (count,):
            raise ValueError(f"A precomputed matrix needs a column for each of {count} samples")
        rows = np.arange(count)
        training = trials.samples if validation is None else take(trials.samples, rows)
        fixed, space = plan(self.estimator, self.space, training, trials.y[rows])
        trials.estimator = with_params(self.estimator, fixed)
        evolution = Evolution(trials.estimator, space, whole("pop_size", self.pop_size, 2), seed)
        if self.max_evaluations is None:
            affordable = DEFAULT_SECONDS / (trials.seconds() + 1e-3)
            budget = int(np.clip(affordable, LEAST_EVALUATIONS, USUAL_EVALUATIONS))
        else:
            budget = whole("max_evaluations", self.max_evaluations)
        if checkpoint is not None:
            checkpoint.claim(trials, [space, self.pop_size, trials.weights])
        stall = whole("stall", self.stall)
        with ProgressBar("Tuning") as report, evaluating(trials, checkpoint, self.client) as tried:
            evolution.advance(tried, budget, stall, lambda done: report(done / budget))
        if self.max_evaluations is None and len(evolution) == budget < USUAL_EVALUATIONS:
            warnings.warn(
                f"The data is large, so the search ended after {budget} settings, not "
                f"{USUAL_EVALUATIONS}; max_evaluations sets that number",
                stacklevel=2,
            )
        best = evolution.best()
        self.best_params_ = fixed | best["params"]
        if refit:
            X, rows = trials.samples, np.arange(len(trials.y))
        model = with_params(self.estimator, self.best_params_)
        self.best_estimator_ = fit_weighted(model, X, trials.y[rows], trials.weights_of(rows))
        if refit and isinstance(reader, MeasureLearner):
            # The pooled samples are in the measure's form, which has lost the columns' names.
            seen = "_schema", "feature_names_in_", "n_features_in_"
            vars(model).update({name: vars(reader)[name] for name in seen if name in vars(reader)})
        self.best_score_ = best["score"]
        self.history_ = evolution.history()
        return self
