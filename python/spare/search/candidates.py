"""What an automatic search tries on each kind of sample. Measures come from their declarations."""

from typing import Any

import numpy as np
from sklearn.linear_model import RidgeClassifierCV, RidgeCV
from sklearn.preprocessing import StandardScaler

from ..data.samples import spread
from ..features.series import Differences, FillGaps, StandardizeChannels, ZNormalize
from ..features.series_vectors import IntervalQuantiles, RandomConvolutions
from ..learners.trees import TreesApprox, TreesClass
from ..measures.base import Dissimilarity
from ..measures.catalogue import declarations, ranked
from ..measures.kernels import Complement
from . import costs
from .final_estimators import KERNEL_SVM, Candidate, Family, OnFeatures, OnKernels, OnMeasures
from .problem import Problem

MOST_SVM_SAMPLES = 8000
"""An SVM holds its Gram matrix, which for this many samples takes half a gigabyte."""
MOST_KERNELS = 3
PLENTY = 500
"""A model is made smaller, rather than validated on fewer samples than this."""
LEAST_STEPS, LEAST_ROUGH_STEPS = 8, 24
"""The columns from which a matrix is tried as series: if neighbours go together, and if not."""


def _usual(kind: str) -> list[Any]:
    """Refining a match is ten times the work, and tuning would switch it on and off unseen."""
    measures = [cls._usual() for cls in ranked(kind)]
    return [m.set_params(refine=False) if "refine" in m.get_params() else m for m in measures]


def _dissimilarities(kind: str) -> list[Dissimilarity]:
    return [m if isinstance(m, Dissimilarity) else Complement(m) for m in _usual(kind)]


def _is_smooth(matrix: Any) -> bool:
    """Tell whether neighbouring columns go together, and more than distant ones, as steps do."""
    rows = spread(matrix, 500)
    rows = (rows - rows.mean(axis=0)) / (rows.std(axis=0) + 1e-300)
    near, far = (np.mean(rows[:, lag:] * rows[:, :-lag]) for lag in (1, rows.shape[1] // 3))
    return bool(near > 0.6 and near > far + 0.2)


def _may_be_series(problem: Problem) -> bool:
    if problem.kind != "vectors":
        return problem.kind == "sequences"
    steps = problem.samples.shape[1]
    return steps >= LEAST_ROUGH_STEPS or (steps >= LEAST_STEPS and _is_smooth(problem.samples))


def _filling(problem: Problem) -> list[Any]:
    gaps = problem.kind == "sequences" and np.isnan(problem.samples._elements).any()
    return [FillGaps()] if gaps else []


def standard_families(problem: Problem, budget: float) -> list[Family]:
    """Return the models that are strong without tuning; the first is the default."""
    kind = problem.kind
    if kind == "graphs":
        return _on_kernels(problem, budget)
    if kind == "sequences":
        return _on_series(problem, budget)
    steps = [StandardScaler()] if kind == "vectors" else []
    usual: list[Family] = [OnMeasures([Candidate(_dissimilarities(kind)[0], steps)], [KERNEL_SVM])]
    if kind == "strings":
        return usual + _on_kernels(problem, budget)
    if kind == "labels":
        return [_boosting(problem, budget), *usual]
    if not _may_be_series(problem):
        return usual
    if _is_smooth(problem.samples):
        return _on_series(problem, budget) + usual
    # Columns in no evident order are seldom a series, so they get a small trial.
    return usual + _on_series(problem, budget, 5000)[:1]


def _trees(problem: Problem, method: str, count: int) -> Any:
    kind = TreesClass if problem.class_count else TreesApprox
    return kind(method, count, problem.seed, problem.n_jobs)


def _richest(problem: Problem, families: list[OnFeatures], seconds: float) -> Family:
    """Return the first that can be validated on plenty of samples in time, or else the last."""
    count = min(len(problem.order), PLENTY)
    return next((f for f in families if f.seconds(problem, count) <= seconds), families[-1])


def _boosting(problem: Problem, budget: float) -> Family:
    learners = [_trees(problem, "boosting", rounds) for rounds in (100, 50, 30, 15)]
    families = [OnFeatures("Gradient boosting", [], trees, most=20_000) for trees in learners]
    return _richest(problem, families, 0.3 * budget)


def _on_kernels(problem: Problem, budget: float) -> list[Family]:
    """Take the best-ranked kernels whose matrices leave time to be computed again for the fit."""
    sizes, left = problem.sizes[problem.some(MOST_SVM_SAMPLES)], 0.25 * budget
    usual = [m for m in _usual(problem.kind) if declarations()[costs.name_of(m) or ""].kernel]
    seconds = [costs.matrix_seconds(kernel, sizes) for kernel in usual]
    kernels: list[Any] = []
    for kernel, needed in zip(usual, seconds, strict=True):
        if needed <= left and len(kernels) < MOST_KERNELS:
            kernels.append(kernel)
            left -= needed
    return [OnKernels(kernels or [usual[int(np.argmin(seconds))]])] if usual else []


def _on_series(problem: Problem, budget: float, most_features: int = 50_000) -> list[Family]:
    """Ridge regression on convolutions, as in MultiRocket, and trees on quantiles, as in QUANT."""
    sizes, filling = problem.sizes[problem.order], _filling(problem)
    # Short series have little for more features to find; many series fill the memory with them.
    numbers = sizes.n.mean() * sizes.width
    most = min(most_features, max(2000, min(500 * numbers, costs.MOST_RIDGE_CELLS / len(sizes))))
    ridge = (RidgeClassifierCV if problem.class_count else RidgeCV)(np.logspace(-1, 6, 8).tolist())
    convolutions, quantiles = [], []
    for count in (int(most / 2**halvings) for halvings in range(7)):
        features = RandomConvolutions(count, random_state=problem.seed, n_jobs=problem.n_jobs)
        steps = [*filling, features, StandardScaler()]
        convolutions.append(OnFeatures("Ridge regression", steps, ridge, from_series=True))
    for count in 200, 100, 50, 25:
        steps = [*filling, IntervalQuantiles(n_jobs=problem.n_jobs)]
        trees = _trees(problem, "extra", count)
        quantiles.append(OnFeatures("Extra trees", steps, trees, from_series=True))
    # Below a tenth of the features, fewer samples lose less, unless they are few already.
    few = len(sizes) <= 2 * problem.least
    return [
        _richest(problem, convolutions if few else convolutions[:4], 0.3 * budget),
        _richest(problem, quantiles, 0.17 * budget),
    ]


def measure_candidates(problem: Problem) -> list[Candidate]:
    """Return the measures to tune, those that deserve the most time first."""
    candidates = []
    if problem.kind == "vectors":
        measures = _usual("vectors")
        distances = [measure for measure in measures if isinstance(measure, Dissimilarity)]
        candidates += [Candidate(measure, [StandardScaler()]) for measure in distances]
        candidates += [Candidate(distances[0])]
        candidates += [Candidate(Complement(m)) for m in measures if m not in distances]
        if not (_may_be_series(problem) and _is_smooth(problem.samples)):
            return candidates
    elif problem.kind != "sequences":
        return [Candidate(measure) for measure in _dissimilarities(problem.kind)]
    first, *others = _dissimilarities("sequences")
    balanced = [StandardizeChannels()] if problem.sizes.width > 1 else []
    views = [[], [ZNormalize()], [Differences(), *balanced], *([balanced] if balanced else [])]
    pairs = [(first, view) for view in views] + [(measure, balanced) for measure in others]
    return [Candidate(m, _filling(problem) + view, True) for m, view in pairs] + candidates
