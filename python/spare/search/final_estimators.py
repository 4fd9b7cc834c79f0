"""The families of models that an automatic search validates, each on one representation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from sklearn.base import clone

from ..data.samples import Floats, take
from ..features.embedding import DissimilarityRepr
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
from .cached_learners import (
    Trial,
    best_knn,
    best_trial,
    knn_seconds,
    measure_seconds,
    scoring_seconds,
    square_matrix,
    svm_seconds,
    svm_trials,
)
from .caches import MeasureCache
from .costs import Sizes
from .problem import Problem
from .trials import Params, fit_weighted, with_params
from .validation import HeldOut

KNN, KERNEL_SVM, EMBEDDED_SVM = "k-NN", "SVM on a kernel", "SVM on dissimilarities"
MOST_PROTOTYPES = 1000
WIDTHS = (1, 0.5, 2)
"""A kernel's widths, as multiples of a typical distance."""


@dataclass
class Candidate:
    """A measure, and the transformers that come before it."""

    measure: Any
    steps: list[Any] = field(default_factory=list)
    as_series: bool = False
    """Whether it takes the rows of a matrix for series."""

    def __str__(self) -> str:
        return " > ".join(type(part).__name__ for part in [*self.steps, self.measure])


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
            tables[i] = square_matrix(seen, candidate.measure, "diss", problem.n_jobs)
            if KNN in self.learners:
                allowance.spent += knn_seconds(problem, count)
                setting, said = best_knn(problem, count, part, tables[i])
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
            found = best_trial(
                (recipe | {"sigma": sigma, "setting": setting}, said)
                for sigma, cache in kernels(problem, count, used, tables, allowance)
                for setting, said in svm_trials(problem, count, part, cache, allowance)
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
            gram = square_matrix(seen, candidate.measure, "sim", problem.n_jobs)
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
    """An SVM on the mean of some normalised kernels, k-NN on that mean, and an SVM on each."""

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
        learner = recipe.get("learner", KERNEL_SVM) if recipe else KERNEL_SVM
        return learner, " + ".join(type(kernel).__name__ for kernel in self._used(recipe))

    def steps(self, problem: Problem, recipe: Params) -> list[Any]:
        """Return the learner."""
        used = self._used(recipe)
        kernel = used[0] if len(used) == 1 else SumKernel(used, [1 / len(used)] * len(used))
        learner = problem.knn if recipe.get("learner") == KNN else problem.svm
        return [with_params(learner(kernel), recipe["setting"])]

    def trials(self, problem: Problem, count: int, allowance: Allowance) -> Iterator[Trial]:
        """Validate the mean of the kernels that can run, and then each."""
        part, grams = problem.part(count), {}
        for i, kernel in enumerate(self.kernels):
            allowance.spent += measure_seconds(problem, kernel, count)
            try:
                grams[i] = square_matrix(part, kernel, "sim", problem.n_jobs)
            except ValueError as error:
                yield {"used": [i], "reason": str(error)}, None
        for used in [list(grams)] * bool(grams) + [[i] for i in grams if len(grams) > 1]:
            gram: Any = sum(grams[i] for i in used) / len(used)
            cache = MeasureCache(gram)
            found = best_trial(
                ({"used": used, "setting": setting}, said)
                for setting, said in svm_trials(problem, count, part, cache, allowance)
            )
            yield found or ({"used": used}, None)
            if len(used) == len(grams) and allowance.pays(knn_seconds(problem, count)):
                setting, said = best_knn(problem, count, part, np.sqrt((2 - 2 * gram).clip(0)))
                yield {"learner": KNN, "used": used, "setting": setting}, said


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
