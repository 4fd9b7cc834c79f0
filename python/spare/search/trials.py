"""Scores one setting of an estimator on held-out data, computing no value of a measure twice."""

import copy
import functools
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.metrics import check_scoring, r2_score
from sklearn.model_selection import KFold, StratifiedKFold, check_cv

from .._parameters import whole
from ..data.samples import Floats, Integers, take
from ..learners.base import MeasureLearner
from ..learners.knn import SEARCHED_K
from ..measures.index import Index, matrix_for

type Fold = tuple[Integers, Integers]

MOST_SHARED_SAMPLES = 4000
"""Up to this many samples, the folds of a cross-validation share one full matrix."""


def make_folds(cv: Any, y: Any, classify: bool, seed: int, groups: Any = None) -> list[Fold]:
    """Split for cross-validation: shuffled, and stratified as far as the class sizes allow."""
    places = np.zeros(len(y))
    if not isinstance(cv, int | np.integer):
        return list(check_cv(cv, y, classifier=classify).split(places, y, groups))
    count = min(whole("cv", cv, 2), len(y))
    if count < 2:
        raise ValueError("Cross-validation needs more than 1 sample")
    largest = np.unique(y, return_counts=True)[1].max() if classify else 0
    if largest < 2:
        return list(KFold(count, shuffle=True, random_state=seed % 2**32).split(places))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        splitter = StratifiedKFold(min(count, largest), shuffle=True, random_state=seed % 2**32)
        return list(splitter.split(places, y))


class Pool:
    """One measure's values among a search's samples: the `whole` matrix, or else on request."""

    def __init__(self, reference: Any = None, whole: Floats | None = None) -> None:
        self._reference = reference
        self._whole = whole

    def block(self, rows: Integers, columns: Integers) -> Floats:
        """Return the values between some samples and some others."""
        if self._whole is not None:
            return self._whole[np.ix_(rows, columns)]
        out = matrix_for(len(rows), len(columns))
        with self._reference.running() as job:
            prepared = self._reference.bind(job)[2]
            prepared.take(rows).matrix(prepared.take(columns), out, job)
        return out

    def nearest(self, rows: Integers, columns: Integers, k: int) -> tuple[Floats, Integers]:
        """Return the nearest of `columns`, by position there, for each of `rows`."""
        if self._whole is not None:
            block = self.block(rows, columns)
            order = np.argsort(block, axis=1, kind="stable")[:, :k]
            return np.take_along_axis(block, order, axis=1), order
        with self._reference.running() as job:
            prepared = self._reference.bind(job)[2]
            return prepared.take(rows).nearest(prepared.take(columns), k, job)


class Remembered:
    """Stands in for the `Index` of a fold's training part; the queries are the rest."""

    def __init__(self, pool: Pool, fold: Fold, most_k: int) -> None:
        self._pool = pool
        self._train, self._held_out = fold
        self._most_k = most_k
        self._kept: Any = None
        self._memo: dict[str, Any] = {}

    def __len__(self) -> int:
        return len(self._train)

    def _once(self, name: str, compute: Any) -> Any:
        if name not in self._memo:
            self._memo[name] = compute()
        return self._memo[name]

    def matrix(self, queries: Any = None) -> Floats:
        """Return the values from the held-out samples, or if None the training ones."""
        name, rows = ("train", self._train) if queries is None else ("held out", self._held_out)
        values = self._once(name, lambda: self._pool.block(rows, self._train))
        return values if self._kept is None else values[:, self._kept]

    def nearest(self, queries: Any, k: int) -> tuple[Floats, Integers]:
        """Return the held-out samples' nearest training samples."""
        search = functools.partial(self._pool.nearest, self._held_out, self._train, self._most_k)
        distances, indices = self._once("nearest", search)
        return distances[:, :k], indices[:, :k]

    def select(self, positions: Integers) -> Remembered:
        """Return the same with only some of the training samples as columns."""
        some = copy.copy(self)
        some._kept = positions
        return some


@dataclass
class Trials:
    """The data of a search. `samples` are in the measure's form if the estimator has one."""

    estimator: Any
    samples: Any
    y: Any
    folds: list[Fold]
    scoring: Any

    def run(self, params: dict[str, Any], sweep: list[dict[str, Any]]) -> list[list[float]]:
        """Return the score and the margin of `params` with each setting in `sweep`."""
        estimator = with_params(self.estimator, params)
        if not isinstance(estimator, MeasureLearner):
            return self._mean_results(self._refitting(estimator, sweep))
        reference = self.reference(estimator)
        pool = Pool(reference, reference.matrix() if self._shared() else None)
        return self.run_on(pool, estimator, sweep)

    def run_on(
        self, pool: Pool, estimator: MeasureLearner, sweep: list[dict[str, Any]]
    ) -> list[list[float]]:
        """Do the same for a learner whose measure's values are given."""
        return self._mean_results(self._remembering(pool, estimator, sweep))

    def _mean_results(self, fits: Iterator[tuple[Any, ...]]) -> list[list[float]]:
        results = [
            (self._score(fitted, X, y), fitted._margin(X, y) if hasattr(fitted, "_margin") else 0)
            for fitted, X, y in fits
        ]
        return np.reshape(results, (len(self.folds), -1, 2)).mean(axis=0).tolist()

    def seconds(self) -> float:
        """Estimate one thread's time for a run from the samples' sizes, the same on any machine."""
        if not isinstance(self.estimator, MeasureLearner):
            return 0
        reference = self.reference(self.estimator)
        with reference.running() as job:
            prepared = reference.bind(job)[2]
        if self._shared():
            return prepared.work() ** 2 / 2e9
        total = 0.0
        for fold in self.folds:
            train, held_out = (prepared.take(part).work() for part in fold)
            total += train * (held_out + train / 2 * (self.estimator._role == "sim"))
        return total / 1e9

    def _shared(self) -> bool:
        return len(self.folds) > 1 and len(self.y) <= MOST_SHARED_SAMPLES

    def reference(self, estimator: MeasureLearner) -> Index:
        """Return the learner's measure, resolved on the training samples, bound to them all."""
        training = self.samples if len(self.folds) > 1 else self._training
        measure = estimator._given_measure(training)._resolve(training)
        return Index(measure, self.samples, estimator._role, estimator.n_jobs)

    @functools.cached_property
    def _training(self) -> Any:
        return take(self.samples, self.folds[0][0])

    def _score(self, fitted: Any, X: Any, y: Any) -> float:
        if self.scoring is not None:
            return check_scoring(fitted, self.scoring)(fitted, X, y)
        if not isinstance(fitted, MeasureLearner):
            return fitted.score(X, y)
        predicted = fitted.predict(X)
        if is_classifier(fitted):
            return np.mean(predicted == y)
        return r2_score(y, predicted) if len(y) > 1 else -abs(y - predicted)[0]

    def _refitting(self, estimator: Any, sweep: list[dict[str, Any]]) -> Iterator[tuple[Any, ...]]:
        for train, held_out in self.folds:
            for setting in sweep:
                fitted = with_params(estimator, setting)
                fitted.fit(take(self.samples, train), self.y[train])
                yield fitted, take(self.samples, held_out), self.y[held_out]

    def _remembering(
        self, pool: Pool, estimator: MeasureLearner, sweep: list[dict[str, Any]]
    ) -> Iterator[tuple[Any, ...]]:
        most_k = max(SEARCHED_K[-1], *(s.get("k", getattr(estimator, "k", 1)) for s in sweep))
        for train, held_out in self.folds:
            remembered = Remembered(pool, (train, held_out), whole("k", most_k))
            for setting in sweep:
                fitted = copy.copy(estimator)
                fitted.__dict__.update(setting)
                fitted._learn(remembered, self.y[train])
                yield fitted, held_out[:, None], self.y[held_out]


def with_params(estimator: Any, params: dict[str, Any]) -> Any:
    """Return an unfitted copy with other parameters; neither argument is changed or shared."""
    return clone(estimator).set_params(**clone(params, safe=False))
