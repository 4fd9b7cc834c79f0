"""The families of models that an automatic search validates, each on one representation."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from ..data.samples import Floats, take
from ..execution.jobs import thread_count
from ..features.embedding import DissimilarityRepr
from ..learners.knn import SEARCHED_K
from ..learners.svm import QUICK_SAMPLES
from ..learners.trees import Trees
from ..measures.base import Similarity
from ..measures.catalogue import declarations
from ..measures.index import Index
from ..measures.kernels import LaplacianKernel, RBFKernel
from ..measures.sum_kernel import SumKernel
from ..measures.values import DissimilarityMatrix
from ..measures.vectors import Euclidean
from . import costs
from .budget import Allowance, check_time
from .caches import FoldView, MeasureCache
from .costs import Sizes
from .problem import Problem
from .trials import Params, Trials, fit_weighted, with_params
from .validation import HeldOut

KNN, KERNEL_SVM, EMBEDDED_SVM = "k-NN", "SVM on a kernel", "SVM on dissimilarities"
MOST_PROTOTYPES = 1000
WIDTHS = (1, 0.5, 2)
"""A kernel's widths, as multiples of a typical distance."""

type Trial = tuple[Params, HeldOut | None]
"""A model's recipe, in plain values, and its predictions; None if there was no time for it."""


@dataclass
class Candidate:
    """A measure, and the transformers that come before it."""

    measure: Any
    steps: list[Any] = field(default_factory=list)
    as_series: bool = False
    """Whether it takes the rows of a matrix for series."""

    def __str__(self) -> str:
        return " > ".join(type(part).__name__ for part in [*self.steps, self.measure])


def most_iterations(samples: int) -> int:
    """Return where an SVM is stopped: one that needs more has too large a `C` for its data."""
    return 10_000 + 50 * samples


def measure_seconds(problem: Problem, measure: Any, count: int) -> float:
    """Estimate a measure's values from a part's samples to its training samples."""
    train, validation, _ = problem.shape(count)
    among = costs.matrix_seconds(measure, train)
    return among + costs.matrix_seconds(measure, train, validation) if len(validation) else among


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


class Family:
    """Models that share their costly part."""

    most = 3000
    """The most samples to validate on, which bounds the memory."""
    first_share: ClassVar[float] = 1
    """The share of the family's time that `seconds` may take, so that the rest get theirs."""

    def seconds(self, problem: Problem, count: int) -> float:
        """Estimate the validation of the first model on this many samples."""
        raise NotImplementedError

    def trials(self, problem: Problem, count: int, allowance: Allowance) -> Iterator[Trial]:
        """Validate the first model, and the others as far as the allowance goes."""
        raise NotImplementedError

    def names(self, recipe: Params | None) -> tuple[str, str]:
        """Name a model's learner and measure; those of the first if the recipe is None."""
        raise NotImplementedError

    def steps(self, problem: Problem, recipe: Params) -> list[Any]:
        """Return a model's transformers and its learner."""
        raise NotImplementedError

    def as_series(self, recipe: Params) -> bool:
        """Tell whether a model takes the rows of a matrix for series."""
        return False


def _best(trials: Iterator[Trial]) -> Trial | None:
    found = ((recipe, said) for recipe, said in trials if said is not None)
    return max(found, key=lambda trial: (trial[1].score, trial[1].margin), default=None)


def _svm_trials(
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


def _square(part: Trials, measure: Any, role: Any, n_jobs: int | None) -> Floats:
    """Return a measure's values from all of a part's samples to its training samples."""
    samples = measure._samples(part.samples)
    resolved = measure._resolve(take(samples, part.trained_on))
    return MeasureCache(Index(resolved, samples, role, n_jobs)).square(part.trained_on)


@dataclass
class OnMeasures(Family):
    """k-NN, an SVM on a kernel, and an SVM on the dissimilarities to the training samples.

    `learners` names those to try, and `done` the pairs of a learner and a candidate to leave out.
    """

    candidates: list[Candidate]
    learners: Sequence[str] = (KNN, KERNEL_SVM, EMBEDDED_SVM)
    done: Sequence[tuple[str, str]] = ()
    first_share = 0.15

    def seconds(self, problem: Problem, count: int) -> float:
        """Estimate the first measure, and its first learner."""
        learner = knn_seconds if self.learners[0] == KNN else svm_seconds
        return measure_seconds(problem, self.candidates[0].measure, count) + learner(problem, count)

    def names(self, recipe: Params | None) -> tuple[str, str]:
        """Name a model's learner and measures."""
        recipe = recipe or {"learner": self.learners[0], "used": [0]}
        return recipe["learner"], " + ".join(str(self.candidates[i]) for i in recipe["used"])

    def as_series(self, recipe: Params) -> bool:
        """Tell whether a model takes the rows of a matrix for series."""
        return self.candidates[recipe["used"][0]].as_series

    def steps(self, problem: Problem, recipe: Params) -> list[Any]:
        """Return a model's transformers and its learner."""
        used = [self.candidates[i] for i in recipe["used"]]
        steps, measure = list(used[0].steps), used[0].measure
        if recipe["learner"] == KNN:
            learner = problem.knn(measure)
        elif recipe["learner"] == KERNEL_SVM:
            sigma = recipe["sigma"]
            learner = problem.svm(measure if sigma is None else _kernel_on(measure)(measure, sigma))
        else:
            steps.append(_embedding(problem, [candidate.measure for candidate in used]))
            learner = problem.svm(RBFKernel(sigma=recipe["sigma"]))
        return [*steps, with_params(learner, recipe["setting"])]

    def trials(self, problem: Problem, count: int, allowance: Allowance) -> Iterator[Trial]:
        """Validate each learner on each measure, and then on the measures together."""
        part, tables = problem.part(count), {}
        for i, candidate in enumerate(self.candidates):
            # A further measure must leave as much time as it takes for the learners.
            seconds = measure_seconds(problem, candidate.measure, count)
            if (i > 0 and 2 * seconds > allowance.left) or not allowance.pays(seconds):
                yield {"learner": self.learners[0], "used": [i]}, None
                continue
            seen = problem.part(count, candidate.steps)
            tables[i] = _square(seen, candidate.measure, "diss", problem.n_jobs)
            if KNN in self.learners:
                allowance.spent += knn_seconds(problem, count)
                sweep = problem.knn_settings(part.y[part.trained_on])
                tried = knn_trials(problem, count, part, MeasureCache(tables[i]), sweep)
                pairs = zip(sweep, (said for said, _ in tried), strict=True)
                setting, said = max(pairs, key=lambda pair: pair[1].score)
                yield {"learner": KNN, "used": [i], "setting": setting}, said
        jobs = [(learner, [i]) for i in tables for learner in (KERNEL_SVM, EMBEDDED_SVM)]
        first = self.candidates[next(iter(tables), 0)]
        alike = [i for i in tables if repr(self.candidates[i].steps) == repr(first.steps)]
        jobs += [(EMBEDDED_SVM, alike[:size]) for size in range(2, len(alike) + 1)]
        for learner, used in jobs:
            recipe = {"learner": learner, "used": used}
            vectors = self.candidates[used[0]].measure._kind in ("vectors", "labels")
            if learner not in self.learners or self.names(recipe) in self.done:
                continue
            if learner == EMBEDDED_SVM and vectors:
                continue
            kernels = self._kernels if learner == KERNEL_SVM else self._embedded_kernels
            found = _best(
                (recipe | {"sigma": sigma, "setting": setting}, said)
                for sigma, cache in kernels(problem, count, used, tables, allowance)
                for setting, said in _svm_trials(problem, count, part, cache, allowance)
            )
            yield found or (recipe, None)

    def _kernels(
        self, problem: Problem, count: int, used: list[int], tables: Any, allowance: Allowance
    ) -> Iterator[tuple[float | None, MeasureCache]]:
        candidate, distances = self.candidates[used[0]], tables[used[0]]
        columns = problem.part(count).trained_on
        among = distances[np.ix_(*[columns[:: 1 + len(columns) // 500]] * 2)]
        typical = float(np.median(among[among > 0])) if among.any() else 1.0
        for width in WIDTHS:
            sigma = typical * width / 2
            yield sigma, _kernel_cache(_kernel_on(candidate.measure), distances, sigma, problem)
        if not isinstance(candidate.measure, Similarity):
            return
        seconds = measure_seconds(problem, candidate.measure, count)
        if 4 * seconds < allowance.left and allowance.pays(seconds):
            seen = problem.part(count, candidate.steps)
            gram = _square(seen, candidate.measure, "sim", problem.n_jobs)
            # An unnormalised kernel's scale would put every useful C out of range.
            if np.abs(gram).max() <= 1 + 1e-9:
                yield None, MeasureCache(gram)

    def _embedded_kernels(
        self, problem: Problem, count: int, used: list[int], tables: Any, allowance: Allowance
    ) -> Iterator[tuple[float | None, MeasureCache]]:
        columns = problem.part(count).trained_on
        sizes = Sizes.of_vectors(count, len(used) * min(len(columns), MOST_PROTOTYPES))
        seconds = costs.matrix_seconds(Euclidean(), sizes)
        if seconds + svm_seconds(problem, count) > allowance.left or not allowance.pays(seconds):
            return
        embedding = _embedding(problem, [DissimilarityMatrix(tables[i]) for i in used])
        features = embedding.fit(columns).transform(np.arange(count))
        distances = MeasureCache(Index(Euclidean(), features, "diss", problem.n_jobs)).square(
            columns
        )
        for sigma in (width * len(used) ** 0.5 for width in WIDTHS):
            yield sigma, _kernel_cache(RBFKernel, distances, sigma, problem)


def _kernel_on(measure: Any) -> Any:
    """The Gaussian kernel is valid on a distance between feature vectors; others get exp(-d/σ)."""
    declared = declarations()[costs.name_of(measure) or ""]
    usual_on_vectors = declared.kind in ("vectors", "labels") and declared.rank == 0
    return RBFKernel if declared.kernel or usual_on_vectors else LaplacianKernel


def _kernel_cache(kernel: Any, distances: Floats, sigma: float, problem: Problem) -> MeasureCache:
    on_table = kernel(DissimilarityMatrix(distances), sigma)
    return MeasureCache(Index(on_table, list(range(len(distances))), "sim", problem.n_jobs))


def _embedding(problem: Problem, measures: list[Any]) -> DissimilarityRepr:
    return DissimilarityRepr(
        measures, "random", MOST_PROTOTYPES, True, problem.seed, problem.n_jobs
    )


@dataclass
class OnKernels(Family):
    """An SVM on the mean of some normalised kernels, and on each of them."""

    kernels: list[Any]
    first_share = 0.7

    def seconds(self, problem: Problem, count: int) -> float:
        """Estimate all the kernels, and two settings of an SVM on their mean."""
        grams = sum(measure_seconds(problem, kernel, count) for kernel in self.kernels)
        return grams + 2 * svm_seconds(problem, count)

    def _used(self, recipe: Params | None) -> list[Any]:
        return [self.kernels[i] for i in recipe["used"]] if recipe else self.kernels

    def names(self, recipe: Params | None) -> tuple[str, str]:
        """Name a model's learner and kernels."""
        return KERNEL_SVM, " + ".join(type(kernel).__name__ for kernel in self._used(recipe))

    def steps(self, problem: Problem, recipe: Params) -> list[Any]:
        """Return the SVM."""
        used = self._used(recipe)
        kernel = used[0] if len(used) == 1 else SumKernel(used, [1 / len(used)] * len(used))
        return [with_params(problem.svm(kernel), recipe["setting"])]

    def trials(self, problem: Problem, count: int, allowance: Allowance) -> Iterator[Trial]:
        """Validate the mean of the kernels that can run, and then each."""
        part, grams = problem.part(count), {}
        for i, kernel in enumerate(self.kernels):
            allowance.spent += measure_seconds(problem, kernel, count)
            try:
                grams[i] = _square(part, kernel, "sim", problem.n_jobs)
            except ValueError as error:
                yield {"used": [i], "reason": str(error)}, None
        for used in [list(grams)] * bool(grams) + [[i] for i in grams if len(grams) > 1]:
            cache = MeasureCache(sum(grams[i] for i in used) / len(used))
            found = _best(
                ({"used": used, "setting": setting}, said)
                for setting, said in _svm_trials(problem, count, part, cache, allowance)
            )
            yield found or ({"used": used}, None)


@dataclass
class OnFeatures(Family):
    """One learner on vectors or tables, after transformers that see no targets."""

    name: str
    transformers: list[Any]
    learner: Any
    from_series: bool = False
    most: int = 2000

    def seconds(self, problem: Problem, count: int) -> float:
        """Estimate the features once, and the learner in each fold."""
        total, sizes = scoring_seconds(problem, count), problem.sizes[problem.some(count)]
        for step in self.transformers:
            seconds, sizes = costs.step_seconds(step, sizes, problem.class_count)
            total += seconds
        if self._reduces(count, sizes.n[0]):
            total += costs.step_seconds(self.learner, sizes, 0)[0]
            sizes = Sizes.of_vectors(count, count)
        folds = (sizes[:train] for train in problem.shape(count)[2])
        return total + sum(costs.fit_seconds(self.learner, s, problem.class_count) for s in folds)

    def _reduces(self, count: int, columns: float) -> bool:
        return not isinstance(self.learner, Trees) and columns > count

    def names(self, recipe: Params | None) -> tuple[str, str]:
        """Name the learner and its features."""
        return self.name, " > ".join(type(step).__name__ for step in self.transformers) or "-"

    def as_series(self, recipe: Params) -> bool:
        """Tell whether the model takes the rows of a matrix for series."""
        return self.from_series

    def steps(self, problem: Problem, recipe: Params) -> list[Any]:
        """Return the transformers and the learner."""
        return [*self.transformers, self.learner]

    def trials(self, problem: Problem, count: int, allowance: Allowance) -> Iterator[Trial]:
        """Validate the one model."""
        allowance.spent += self.seconds(problem, count)
        part, rows = problem.part(count, self.transformers), problem.some(count)
        X = part.samples
        if isinstance(X, np.ndarray) and self._reduces(count, X.shape[1]):
            # Ridge regression sees only inner products, and a square matrix has the same ones.
            values, vectors = np.linalg.eigh((X @ X.T).astype(np.float64))
            X = vectors * np.sqrt(values.clip(0))

        def fits() -> Iterator[tuple[Any, ...]]:
            for train, held_out in part.folds:
                check_time()
                fitted, weights = clone(self.learner), part.weights_of(train)
                fit_weighted(fitted, take(X, train), part.y[train], weights)
                yield fitted, take(X, held_out), rows[held_out]

        yield {}, HeldOut.of(problem, fits())
