"""The data of an automatic search, and the samples of it that its budget pays for."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from ..data.samples import Floats, Integers, take
from ..learners.knn import SEARCHED_K, KnnApprox, KnnClass
from ..learners.svm import SvmApprox, SvmClass
from .costs import Sizes
from .folds import Fold, restricted, sampling_order
from .trials import Params, Trials

LEAST_SAMPLES = 40


@dataclass
class Problem:
    """Checked samples and their folds; it is what a cluster's workers are sent.

    Attributes
    ----------
    y : ndarray
        Numbers to predict, or positions in `classes`.
    classes : ndarray or None
        None for regression.
    training : int
        The number of training samples; any after them are the validation set.
    """

    kind: str
    samples: Any
    y: Any
    classes: Any
    weights: Floats | None
    groups: Integers | None
    folds: list[Fold]
    training: int
    scoring: Any
    seed: int
    n_jobs: int | None
    _parts: dict[str, Trials] = field(default_factory=dict, init=False)

    @property
    def class_count(self) -> int:
        """The number of classes, or 0 for regression."""
        return 0 if self.classes is None else len(self.classes)

    @functools.cached_property
    def sizes(self) -> Sizes:
        """The sizes of all samples."""
        return Sizes.of(self.samples)

    @functools.cached_property
    def order(self) -> Integers:
        """The samples that have any weight, so that the first so many are a fair sample."""
        strata = 2 * self.y if self.class_count else np.zeros(len(self.y), np.int64)
        strata = strata + (np.arange(len(strata)) >= self.training)
        weighed = np.arange(len(strata)) if self.weights is None else np.flatnonzero(self.weights)
        return weighed[sampling_order(strata[weighed], self.seed)]

    @functools.cached_property
    def least(self) -> int:
        """The fewest samples that say anything about a model, and that leave some fold whole."""
        count = max(LEAST_SAMPLES, 2 * self.class_count)
        while count < len(self.order) and not restricted(self.folds, self.some(count), len(self.y)):
            count *= 2
        return min(count, len(self.order))

    def some(self, count: int) -> Integers:
        """Return the sorted positions of this many samples."""
        return np.sort(self.order[:count])

    def part(self, count: int, steps: Sequence[Any] = ()) -> Trials:
        """Return this many samples with their folds, after some transformers."""
        key = repr([count, steps])
        if (part := self._parts.get(key)) is None:
            rows = self.some(count)
            folds = restricted(self.folds, rows, len(self.y))
            weights = None if self.weights is None else self.weights[rows]
            part = Trials(None, take(self.samples, rows), self.y[rows], folds, None, weights)
            if steps:
                pipeline = clone(make_pipeline(*steps))
                if len(part.trained_on) == count:
                    samples = pipeline.fit_transform(part.samples)
                else:
                    samples = pipeline.fit(part.training).transform(part.samples)
                part = Trials(None, samples, part.y, folds, None, weights)
            self._parts = {key: part}  # one at a time, as each is a copy of the data
        return part

    def shape(self, count: int) -> tuple[Sizes, Sizes, list[int]]:
        """Return the sizes of a part's training and validation samples, and each fold's count."""
        rows = self.some(count)
        share = len(rows) / len(self.order)
        trains = [round(len(train) * share) for train, _ in self.folds]
        validates = rows >= self.training
        return self.sizes[rows[~validates]], self.sizes[rows[validates]], trains

    def knn(self, measure: Any) -> Any:
        """Return the nearest-neighbour learner for this problem."""
        return (KnnClass if self.class_count else KnnApprox)(measure, n_jobs=self.n_jobs)

    def svm(self, kernel: Any) -> Any:
        """Return the support vector machine for this problem."""
        return (SvmClass if self.class_count else SvmApprox)(kernel, n_jobs=self.n_jobs)

    def knn_settings(self, y: Any) -> list[Params]:
        """Return the settings of k-NN to try: never so large a k that a rare class is outvoted."""
        ks = [k for k in SEARCHED_K if k == 1 or 4 * k <= len(y)]
        if not self.class_count:
            return [{"k": k, "weights": how} for k in ks for how in ("uniform", "distance")]
        counts = np.bincount(self.y[self.order[self.order < self.training]])
        rarest = counts[counts >= 3].min(initial=len(self.y))
        return [{"k": k} for k in ks if k < 2 * rarest]

    def svm_settings(self, y: Any) -> list[Params]:
        """Return the settings of an SVM to try, by rising `C`."""
        if self.class_count:
            return [{"C": price} for price in (1, 10, 100, 1000)]
        scale = float(np.std(y)) or 1.0
        fixed = {"epsilon": 0.05 * scale, "tol": 1e-3 * scale}
        return [{"C": price * scale} | fixed for price in (1, 10, 100)]
