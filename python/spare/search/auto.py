"""Searches over representations and learners, for a strong model in one line."""

import contextvars
import functools
import math
import os
import time
import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone, is_classifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils.class_weight import compute_class_weight
from threadpoolctl import ThreadpoolController

from .._parameters import flag, real
from .._report import table
from .._saved import Fields, Saved, saved
from ..data.estimators import checked_samples, checked_series
from ..data.intake import kind_of
from ..data.samples import Floats, Integers, count_of, take
from ..execution.jobs import ProgressBar
from ..learners.calibration import class_scores, probabilities
from ..learners.svm import SOLVE_IN_FOREGROUND, Svm
from ..learners.targets import checked_groups
from ..measures.defaults import default_dissimilarity
from . import costs
from .budget import most_affordable
from .cached_learners import most_iterations
from .candidates import MOST_SVM_SAMPLES
from .columns import Columns
from .delegating import Delegating
from .planning import make_trials
from .problem import Problem
from .stages import Entry, Stages
from .tasks import CLOCK, running
from .trials import Trials, fit_weighted
from .validation import HeldOut

LEAST_FIT_SHARE = 0.35
"""The share of the budget that fitting the winner may take, even if the search left less."""
STRIPE = 1000
"""Series become up to 50,000 features each, so they are predicted this many at a time."""


class Leaderboard(Saved, list[dict[str, Any]]):
    """The `learner`, `measure` and `score` of each kind of model: the winner, then by score."""

    def __repr__(self) -> str:
        return table({"rows": list(self)}).lstrip("\n") if self else "[]"

    @classmethod
    def _saved_params(cls) -> None:
        return None

    def _write_state(self, attributes: Fields) -> Fields:
        return {"rows": list(self)}

    def _read_state(self, state: Fields) -> None:
        self[:] = state.pop("rows")


@functools.cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


class AutoSearch(Delegating):
    """What `AutoClass` and `AutoApprox` share."""

    _state = saved("leaderboard_", "skipped_", slope="_slope")
    _caches = ("_held_out",)

    def __init__(
        self,
        budget: float = 150,
        scoring: Any = None,
        cv: Any = 5,
        refit_on_validation: bool = False,
        random_state: Any = None,
        n_jobs: int | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        client: Any = None,
    ) -> None:
        self.budget = budget
        self.scoring = scoring
        self.cv = cv
        self.refit_on_validation = refit_on_validation
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.checkpoint = checkpoint
        self.client = client

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _model(self) -> Any:
        return None  # which methods the winner has is not known beforehand

    def _scored(self) -> Any:
        self._best()
        return self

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
            Relative weights in the scores, and in the fit of every learner but k-NN.
        """
        if not 0 < (budget := real("budget", self.budget)) < math.inf:
            raise ValueError(f"budget must be a positive number of seconds, not {self.budget}")
        refit = flag("refit_on_validation", self.refit_on_validation)
        start = time.process_time()
        seed, checkpoint = self._seed_and_checkpoint()
        problem, names = self._problem(X, y, validation, groups, sample_weight, seed)
        if checkpoint is not None:
            data = Trials(None, problem.samples, problem.y, problem.folds, self.scoring)
            checkpoint.claim(data, [budget, problem.classes, problem.weights, problem.groups])
        context = contextvars.copy_context()
        context.run(SOLVE_IN_FOREGROUND.set, True)
        # Idle threads of BLAS and OpenMP spin, which would spend the budget on nothing.
        with ProgressBar("Searching") as report, _thread_pools().limit(limits=1):
            with running(problem, checkpoint, self.client) as tasks:
                stages = Stages(problem, budget, tasks, report)
                winner = context.run(stages.winner)
            seconds = max(budget - stages.allowance.spent, LEAST_FIT_SHARE * budget)
            if timed_out := CLOCK in stages.skipped.values():
                # The estimates were too low, by about the ratio of the time used to that planned.
                used = time.process_time() - start
                seconds = LEAST_FIT_SHARE * budget * min(1, stages.allowance.spent / used)
            rows = problem.order if refit else problem.order[problem.order < problem.training]
            model = _built(problem, winner, names)
            count = _affordable(problem, model, rows, seconds)
            self.best_estimator_ = context.run(_fitted, problem, model, np.sort(rows[:count]))
        self._record(stages, winner)
        _warn_of_limits((winner.count, len(problem.order)), (count, len(rows)), timed_out)
        return self

    def _problem(
        self, X: Any, y: Any, validation: Any, groups: Any, sample_weight: Any, seed: int
    ) -> tuple[Problem, list[str] | None]:
        """Check the data; also return the names of the columns, if it is a table of numbers."""
        kind, reader = kind_of(X), BaseEstimator()
        measure = default_dissimilarity(X)

        def read(X: Any, fitting: bool) -> Any:
            if kind == "sequences":  # which may have gaps, unlike a measure's
                return checked_series(reader, X, fitting)
            return checked_samples(reader, measure, X, fitting)

        train = X, y, sample_weight
        trials, count = make_trials(self, self, read, train, validation, groups, seed)
        y, classes, weights = trials.y, None, trials.weights
        if is_classifier(self):
            classes, y = np.unique(y, return_inverse=True)
            weights = self._with_class_weights(classes, y, count, weights)
        if weights is not None:
            weights = None if np.ptp(weights) == 0 else weights / weights[weights > 0].mean()
        data = trials.samples, y, classes, weights, checked_groups(groups, count), trials.folds
        problem = Problem(kind, *data, count, self.scoring, seed, self.n_jobs)
        # A scorer that does not suit the targets is the user's mistake, and no candidate's.
        rows = problem.some(5 * problem.least)
        with warnings.catch_warnings(action="ignore"):
            HeldOut(problem, rows, None, None).perfect().score_at(np.arange(len(rows)))
        names = getattr(reader, "feature_names_in_", None) if kind == "vectors" else None
        return problem, None if names is None else names.tolist()

    def _with_class_weights(self, classes: Any, y: Any, training: int, weights: Any) -> Any:
        return weights

    def _record(self, stages: Stages, winner: Entry) -> None:
        self.best_score_, self.history_ = winner.score, stages.history
        scores: dict[tuple[str, str], float] = {}
        for entry in sorted(stages.entries, key=lambda entry: (entry is not winner, -entry.score)):
            scores.setdefault(entry.names, entry.score)
        self.leaderboard_ = Leaderboard(
            {"learner": learner, "measure": measure, "score": score}
            for (learner, measure), score in scores.items()
        )
        self.skipped_ = Leaderboard(
            {"learner": learner, "measure": measure, "reason": reason}
            for (learner, measure), reason in stages.skipped.items()
            if (learner, measure) not in scores
        )
        said = winner.said
        self._held_out = said.rows, said.predicted  # for the commands' reports
        if is_classifier(self):
            self._held_out = said.rows, said.problem.classes[said.predicted]
            self._slope = said.slope

    def _stripes(self, X: Any) -> list[tuple[Any, Any]]:
        """Return the queries in parts, each with the model that takes them."""
        model = self._best()
        if not isinstance(model, Pipeline) or not hasattr(X, "__len__") or count_of(X) <= STRIPE:
            return [(model, X)]
        if isinstance(model[0], Columns):
            model, X = model[1:], model[0].transform(X)
        elif getattr(vars(model[0]).get("_schema"), "form", "") == "series":
            X = checked_series(model[0], X, fitting=False)
        else:
            return [(model, X)]
        return [(model, X[top : top + STRIPE]) for top in range(0, len(X), STRIPE)]

    def predict(self, X: Any) -> Any:
        """Predict with the best estimator."""
        return np.concatenate([model.predict(part) for model, part in self._stripes(X)])


def _built(problem: Problem, winner: Entry, names: list[str] | None) -> Any:
    steps = winner.family.steps(problem, winner.recipe)
    if problem.kind == "vectors" and (
        names or len(steps) > 1 or winner.family.as_series(winner.recipe)
    ):
        steps = [Columns(names), *steps]
    return clone(steps[0] if len(steps) == 1 else make_pipeline(*steps))


def _affordable(problem: Problem, model: Any, rows: Integers, seconds: float) -> int:
    """Return on how many of the rows the model can be fitted, in time and in memory."""

    def cost(count: int) -> float:
        return costs.fit_seconds(model, problem.sizes[rows[:count]], problem.class_count)

    last = model[-1] if isinstance(model, Pipeline) else model
    most = min(len(rows), MOST_SVM_SAMPLES if isinstance(last, Svm) else len(rows))
    least = min(len(rows), problem.least)
    # The last second is free: it would be a pity to lose samples for less.
    return most_affordable(cost, max(seconds, 1), least, most) or least


def _fitted(problem: Problem, model: Any, rows: Integers) -> Any:
    last = model[-1] if isinstance(model, Pipeline) else model
    if isinstance(last, Svm):
        last.max_iter = 4 * most_iterations(len(rows))
    X = problem.samples if len(rows) == len(problem.y) else take(problem.samples, rows)
    y = problem.classes[problem.y[rows]] if problem.class_count else problem.y[rows]
    return fit_weighted(model, X, y, None if problem.weights is None else problem.weights[rows])


def _warn_of_limits(validated: tuple[int, int], fitted: tuple[int, int], timed_out: bool) -> None:
    """Each pair is the samples used, and those given."""
    steps = {"validated": validated, "fitted": fitted}
    cuts = [f"{step} on {n:,} of {total:,}" for step, (n, total) in steps.items() if n < total]
    if cuts:
        message = f"To keep to its time and memory, the model was {' and '.join(cuts)} samples"
        warnings.warn(f"{message}; a larger budget may use more", stacklevel=3)
    if timed_out:
        warnings.warn(
            "The search ran out of processor time before its estimates said, so another run may "
            "find another model; skipped_ lists what was cut short",
            stacklevel=3,
        )


class AutoClass(ClassifierMixin, AutoSearch):
    """A strong classifier of graphs, series, strings, vectors or tables, with nothing to set.

    It starts from a model that is strong for the kind of sample without tuning. It then tunes the
    measures that suit the samples, and tries k-NN and SVMs on them. Another model takes over only
    if its lead on the held-out samples is more than luck would give.

    Parameters
    ----------
    budget : float
        The seconds of one core to spend, the final fit included. The search plans by estimates
        from the number and sizes of the samples, so results repeat on any machine. It warns if it
        subsamples large data, or if the clock had to stop it.
    scoring : str or callable, optional
        As in scikit-learn; accuracy by default. It scores all held-out predictions together.
    cv : int, splitter or list of folds
        The folds to use if `fit` gets no validation set.
    refit_on_validation : bool
        Fit the winner on the validation samples as well as the training samples.
    random_state : int, optional
    n_jobs : int, optional
    checkpoint : path, optional
        A file that keeps the results so far. Fitting again on the same data and settings resumes
        from it, and gives the result of an unbroken run.
    client : dask.distributed.Client, optional
        Validate the models on its cluster. The result is the same.
    class_weight : dict or "balanced", optional
        Multiplies the weight of each sample of a class.

    Attributes
    ----------
    best_estimator_ : estimator
    best_score_ : float
        It was tuned on, so it is optimistic: judge the result on a separate test set.
    leaderboard_ : list of dict
        The `learner`, `measure` and `score` of each kind of model: the winner, and then the others
        by score. It prints as a table.
    skipped_ : list of dict
        The `learner`, `measure` and `reason` of each that could not run, or did not fit the budget.
    history_ : list of dict
        Each evaluation of a measure's parameters.

    Examples
    --------
    >>> from spare import datasets
    >>> train, valid, test = (datasets.make_letters(90, split=i) for i in range(3))
    >>> AutoClass(budget=5, random_state=0).fit(*train, validation=valid).score(*test) > 0.8
    True
    """

    score = AutoSearch.score

    def __init__(
        self,
        budget: float = 150,
        scoring: Any = None,
        cv: Any = 5,
        refit_on_validation: bool = False,
        random_state: Any = None,
        n_jobs: int | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        client: Any = None,
        class_weight: Any = None,
    ) -> None:
        super().__init__(
            budget, scoring, cv, refit_on_validation, random_state, n_jobs, checkpoint, client
        )
        self.class_weight = class_weight

    def _with_class_weights(self, classes: Any, y: Any, training: int, weights: Any) -> Any:
        if self.class_weight is None:
            return weights
        weights = np.ones(len(y)) if weights is None else weights
        rows = np.flatnonzero(weights[:training])
        seen, prices = np.unique(y[rows]), np.ones(len(classes))
        prices[seen] = compute_class_weight(
            self.class_weight,
            classes=classes[seen],
            y=classes[y[rows]],
            sample_weight=weights[rows],
        )
        if not (np.isfinite(prices) & (prices > 0)).all():
            raise ValueError("class_weight must give each class a finite weight above 0")
        return weights * prices[y]

    def _class_scores(self, X: Any) -> tuple[Integers, Floats]:
        winners, scores = zip(*(class_scores(*stripe) for stripe in self._stripes(X)), strict=True)
        return np.concatenate(winners), np.concatenate(scores)

    def predict_proba(self, X: Any) -> Floats:
        """Return each class's probability, calibrated on the search's held-out predictions."""
        best = self._best()
        if "_slope" not in vars(self):  # a model from a format 1 file
            return best.predict_proba(X)
        winners, scores = self._class_scores(X)
        return probabilities(scores, winners, self._slope)

    def decision_function(self, X: Any) -> Floats:
        """Return how far the second class is ahead, or for more classes a score for each."""
        if hasattr(self._best(), "decision_function"):
            parts = [model.decision_function(part) for model, part in self._stripes(X)]
            return np.concatenate(parts)
        logits = np.log(self.predict_proba(X) + 1e-300)
        return logits[:, 1] - logits[:, 0] if logits.shape[1] == 2 else logits


class AutoApprox(RegressorMixin, AutoSearch):
    """The search of `AutoClass` for regression; the default score is R².

    It has the same parameters, except `class_weight`, and the same attributes.

    Examples
    --------
    >>> words = ["a" * n for n in range(1, 30)]
    >>> model = AutoApprox(budget=1, random_state=0).fit(words, range(1, 30))
    >>> round(float(model.predict(["a" * 12])[0]))
    12
    """

    score = AutoSearch.score
