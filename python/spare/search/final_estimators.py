"""The learners that an automatic search puts on top of its tuned measures."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from .._ranges import settings_in
from ..data.samples import Floats, Integers, spread
from ..features.embedding import DissimilarityRepr, random_prototypes, spread_of
from ..measures.base import Similarity
from ..measures.coverage import GraphCoverage
from ..measures.index import Index
from ..measures.kernels import LaplacianKernel, RBFKernel
from ..measures.vectors import Euclidean
from .candidates import Candidate
from .trials import Pool, Trials, with_params

MOST_PROTOTYPES = 1000
WIDTHS = (1, 0.5, 2)
"""A kernel's widths, as multiples of a typical distance."""


@dataclass
class Entry:
    """An unfitted model and how it validated."""

    learner: str
    measure: str
    model: Any
    score: float
    margin: float


@dataclass
class Finalist:
    """A tuned candidate, and its measure's values from all the samples to the training ones."""

    candidate: Candidate
    trials: Trials
    train: Integers

    def _values(self, role: Any) -> Floats:
        bound = self.trials.reference(self.trials.estimator)
        pool = Pool(Index(bound.measure, bound.samples, role, bound.n_jobs))
        rest = np.arange(len(self.train), len(bound))
        return np.vstack([pool.block(self.train, self.train), pool.block(rest, self.train)])

    @functools.cached_property
    def distances(self) -> Floats:
        """The dissimilarities."""
        return self._values("diss")

    def similarities(self) -> Floats:
        """Return the similarities of a measure that is a kernel too."""
        covers = isinstance(self.candidate.measure, GraphCoverage)
        return 1 - self.distances if covers else self._values("sim")


class Heads:
    """Makes a job for each way to learn from the finalists; a job returns its best `Entry`."""

    def __init__(self, knn: Any, svm: Any, seed: int) -> None:
        self._knn = knn
        self._svm = svm
        self._seed = seed

    def jobs(self, finalists: Sequence[Finalist], machines: bool) -> Iterator[Callable[[], Entry]]:
        """Yield the jobs, which may run on several threads; with SVMs only if `machines`."""
        yield from map(self._neighbours, finalists)
        if not machines:
            return
        for finalist in finalists:
            yield from self._kernel_machines(finalist)
        if finalists[0].candidate.measure._kind == "vectors":
            return
        for finalist in finalists:
            yield from self._embedded([finalist])
        steps = repr(finalists[0].candidate.steps)
        alike = [finalist for finalist in finalists if repr(finalist.candidate.steps) == steps]
        for count in range(2, len(alike) + 1):
            yield from self._embedded(alike[:count])

    def _job(
        self, name: str, used: Sequence[Finalist], values: Callable[[], Floats], *steps: Any
    ) -> Callable[[], Entry]:
        """The last of `steps` learns from `values`, with each setting of its own parameters."""
        trials, learner = used[0].trials, steps[-1]
        sweep = settings_in(learner._own_space(trials.y[used[0].train]), 2)

        def job() -> Entry:
            results = np.nan_to_num(
                trials.run_on(Pool(whole=values()), learner, sweep), nan=-np.inf
            )
            best = max(range(len(sweep)), key=lambda i: tuple(results[i]))
            parts = [*used[0].candidate.steps, *steps[:-1], with_params(learner, sweep[best])]
            model = clone(parts[0] if len(parts) == 1 else make_pipeline(*parts))
            measures = " + ".join(str(finalist.candidate) for finalist in used)
            return Entry(name, measures, model, *map(float, results[best]))

        return job

    def _neighbours(self, finalist: Finalist) -> Callable[[], Entry]:
        knn = with_params(self._knn, {"measure": finalist.candidate.measure})
        distances = finalist.distances
        return self._job("k-NN", [finalist], lambda: distances, knn)

    def _machine(self, kernel: Any) -> Any:
        return with_params(self._svm, {"kernel": kernel})

    def _kernel_machines(self, finalist: Finalist) -> Iterator[Callable[[], Entry]]:
        measure, distances = finalist.candidate.measure, finalist.distances
        name = "SVM on a kernel"
        if isinstance(measure, Similarity):
            gram = finalist.similarities()
            # An unnormalised kernel's scale would put every useful C out of range.
            if np.abs(gram).max() <= 1 + 1e-9:
                yield self._job(name, [finalist], lambda: gram, self._machine(measure))
            if isinstance(measure, GraphCoverage):
                return
        positive = distances[: len(finalist.train)]
        typical = float(np.median(positive[positive > 0])) if positive.any() else 1.0
        round_ = isinstance(measure, Euclidean | Similarity)
        for sigma in (typical * width / 2 for width in WIDTHS):
            kernel = (RBFKernel if round_ else LaplacianKernel)(measure, sigma)
            values = functools.partial(_bell if round_ else _decay, distances, sigma)
            yield self._job(name, [finalist], values, self._machine(kernel))

    def _embedded(self, used: Sequence[Finalist]) -> Iterator[Callable[[], Entry]]:
        train, n_jobs = used[0].train, self._svm.n_jobs
        chosen = random_prototypes(len(train), MOST_PROTOTYPES, self._seed)
        blocks = [finalist.distances[:, chosen] for finalist in used]
        scaling = spread(train, DissimilarityRepr._SCALING_SAMPLES)
        features = np.hstack([block / spread_of(block[scaling]) for block in blocks])
        own, rest = features[: len(train)], features[len(train) :]
        distances = np.vstack([Euclidean().pairwise(part, own, n_jobs) for part in (own, rest)])
        measures = [finalist.candidate.measure for finalist in used]
        embedding = DissimilarityRepr(measures, "random", MOST_PROTOTYPES, True, self._seed, n_jobs)
        for sigma in (width * len(used) ** 0.5 for width in WIDTHS):
            machine = self._machine(RBFKernel(sigma=sigma))
            values = functools.partial(_bell, distances, sigma)
            yield self._job("SVM on dissimilarities", used, values, embedding, machine)


def _bell(distances: Floats, sigma: float) -> Floats:
    return np.exp(-((distances / sigma) ** 2) / 2)


def _decay(distances: Floats, sigma: float) -> Floats:
    return np.exp(-distances / sigma)
