"""k-NN and SVMs in all folds of a given matrix, and the seconds that they take."""

import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from ..data.samples import Floats, take
from ..execution.jobs import thread_count
from ..learners.knn import SEARCHED_K
from ..learners.svm import QUICK_SAMPLES
from ..measures.index import Index
from . import costs
from .budget import Allowance, check_time
from .caches import FoldView, MeasureCache
from .problem import Problem
from .trials import Params, Trials
from .validation import HeldOut

type Trial = tuple[Params, HeldOut | None]
"""A model's recipe, in plain values, and its predictions; None if there was no time for it."""


def most_iterations(samples: int) -> int:
    """Return where an SVM is stopped: one that needs more has too large a `C` for its data."""
    return 10_000 + 50 * samples


def measure_seconds(problem: Problem, measure: Any, count: int) -> float:
    """Estimate a measure's values from a part's samples to its training samples."""
    train, validation, _ = problem.shape(count)
    among = costs.matrix_seconds(measure, train)
    return among + costs.matrix_seconds(measure, train, validation) if len(validation) else among


def neighbours_seconds(problem: Problem, measure: Any, count: int) -> float:
    """Estimate the values that k-NN needs: with a validation set, none among training samples."""
    train, validation, _ = problem.shape(count)
    if len(validation):
        return costs.matrix_seconds(measure, train, validation)
    return costs.matrix_seconds(measure, train)


def scoring_seconds(problem: Problem, count: int) -> float:
    """Estimate one score of a part's held-out predictions."""
    if problem.scoring is None:
        return 0
    classes = problem.class_count
    return (2 + classes * (classes > 2)) * costs.CALL_SECONDS + 5e-7 * count * (classes + 1)


def knn_seconds(problem: Problem, count: int) -> float:
    """Estimate k-NN with all its settings, on given distances."""
    votes = costs.neighbour_seconds(count, len(problem.folds), problem.class_count)
    settings = len(SEARCHED_K) * (1 if problem.class_count else 2)
    return votes * settings / len(SEARCHED_K) + settings * scoring_seconds(problem, count)


def svm_seconds(problem: Problem, count: int) -> float:
    """Estimate one setting of an SVM in all folds, on a given kernel."""
    fits = sum(costs.svm_seconds(train, problem.class_count) for train in problem.shape(count)[2])
    return fits + scoring_seconds(problem, count)


def knn_trials(
    problem: Problem, count: int, part: Trials, cache: MeasureCache, sweep: list[Params]
) -> Iterator[tuple[HeldOut, float]]:
    """Yield the predictions of k-NN with each setting, and how near the right neighbours are."""
    knn, rows = problem.knn(None), problem.some(count)
    views = [FoldView(cache, fold, SEARCHED_K[-1]) for fold in part.folds]
    margin = None
    for setting in sweep:
        fits = [
            (part.fitted_on(view, fold, knn, setting), view.held_out, rows[fold[1]])
            for view, fold in zip(views, part.folds, strict=True)
        ]
        if margin is None:
            margin = float(np.mean([fit._margin(X, problem.y[held]) for fit, X, held in fits]))
        yield HeldOut.of(problem, fits), margin


def best_trial(trials: Iterator[Trial]) -> Trial | None:
    """Return the validated trial with the highest score, and then the widest margin."""
    found = ((recipe, said) for recipe, said in trials if said is not None)
    return max(found, key=lambda trial: (trial[1].score, trial[1].margin), default=None)


def best_knn(
    problem: Problem, count: int, part: Trials, distances: Floats
) -> tuple[Params, HeldOut]:
    """Return the best setting of k-NN on given distances, and its predictions."""
    sweep = problem.knn_settings(part.y[part.trained_on])
    tried = (said for said, _ in knn_trials(problem, count, part, MeasureCache(distances), sweep))
    return max(zip(sweep, tried, strict=True), key=lambda pair: pair[1].score)


def svm_trials(
    problem: Problem, count: int, part: Trials, cache: MeasureCache, allowance: Allowance
) -> Iterator[Trial]:
    """Raise `C` while that changes the machines and, unless they are quick, helps."""
    svm, rows = problem.svm(None), problem.some(count)
    svm.max_iter = most_iterations(count)
    views = [FoldView(cache, fold, 1) for fold in part.folds]
    threads = thread_count(problem.n_jobs) if count > QUICK_SAMPLES else 1
    seconds, before = svm_seconds(problem, count), None
    for setting in problem.svm_settings(part.y[part.trained_on]):
        if not allowance.pays(seconds):
            return

        def fit(i: int, setting: Params = setting) -> tuple[Any, ...]:
            check_time()
            fitted = part.fitted_on(views[i], part.folds[i], svm, setting)
            return fitted, views[i].held_out, rows[part.folds[i][1]]

        for view in views:  # on this thread, where Ctrl-C and the time limit reach the core
            view.matrix()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            fits = _mapped(fit, len(views), threads)
        if before is not None and any(fitted.n_iter_ >= svm.max_iter for fitted, _, _ in fits):
            return
        said = HeldOut.of(problem, fits)
        yield setting, said
        largest = max(np.abs(fitted.dual_coef_).max(initial=0) for fitted, _, _ in fits)
        unbounded = problem.weights is None and largest < setting["C"]
        if unbounded or (before is not None and said.score < before and count > QUICK_SAMPLES):
            return
        before = said.score


def _mapped(function: Callable[[int], Any], count: int, threads: int) -> list[Any]:
    """Call a function on threads; an error or Ctrl-C waits for the calls that have begun."""
    if min(threads, count) == 1:
        return list(map(function, range(count)))
    pool = ThreadPoolExecutor(threads)
    try:
        return list(pool.map(function, range(count)))
    finally:
        pool.shutdown(cancel_futures=True)


def square_matrix(part: Trials, measure: Any, role: Any, n_jobs: int | None) -> Floats:
    """Return a measure's values from all of a part's samples to its training samples."""
    samples = measure._samples(part.samples)
    resolved = measure._resolve(take(samples, part.trained_on))
    return MeasureCache(Index(resolved, samples, role, n_jobs)).square(part.trained_on)
