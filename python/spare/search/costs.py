"""Estimates of the seconds that one core takes, from the number and sizes of the samples alone.

Searches plan by these, so a change here can change which model wins, and a change to the engines
cannot. The constants were measured on a slow core with AVX2, and rounded up;
`benchmarks/search_costs.py` compares them with the clock.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.linear_model import RidgeClassifierCV, RidgeCV
from sklearn.pipeline import Pipeline

from ..data.graph import GraphSet
from ..data.labels import Labels
from ..data.samples import Floats, Integers
from ..data.sequences import SequenceSet
from ..features.embedding import DissimilarityRepr
from ..features.series_vectors import IntervalQuantiles, RandomConvolutions
from ..learners.knn import NeighbourLearner
from ..learners.svm import Svm
from ..learners.trees import Trees
from ..measures.base import Measure
from ..measures.catalogue import declarations

NANOSECOND = 1e-9
CALL_SECONDS = 0.002
"""A call of a scikit-learn estimator or scorer, however small its data."""
MOST_RIDGE_CELLS = 3e7
"""Features and the copies that scaling and solving make of them then take under a gigabyte."""


@dataclass(frozen=True)
class Sizes:
    """What costs depend on.

    Attributes
    ----------
    n : ndarray
        Each sample's vertices, steps, characters or columns.
    m : ndarray
        Each graph's edges.
    width : float
        The numbers in one step of a series, or in the labels of a vertex and an edge.
    labelled : bool
        Whether vertices have labels.
    """

    n: Floats
    m: Floats
    width: float = 1
    labelled: bool = False

    @classmethod
    def of(cls, samples: Any) -> Sizes:
        """Measure checked samples."""
        ones = np.ones(len(samples))
        if isinstance(samples, GraphSet):
            vertices, edges = samples._arrays.vertex_labels, samples._arrays.edge_labels
            width = _width(vertices) + _width(edges)
            return cls(ones * samples.orders, ones * samples.sizes, width, _width(vertices) > 0)
        if isinstance(samples, SequenceSet):
            return cls(ones * samples.lengths, ones, samples.channels)
        if isinstance(samples, Labels):
            return cls(ones * _width(samples), ones)
        if isinstance(samples, np.ndarray):
            return cls(ones * samples[:1].size, ones)
        return cls(ones * [len(s) if hasattr(s, "__len__") else 1 for s in samples], ones)

    @classmethod
    def of_vectors(cls, count: int, columns: float) -> Sizes:
        """Describe a matrix."""
        return cls(np.full(count, float(columns)), np.ones(count))

    def __len__(self) -> int:
        return len(self.n)

    def __getitem__(self, positions: Integers | slice) -> Sizes:
        return replace(self, n=self.n[positions], m=self.m[positions])


def _width(labels: Labels) -> int:
    return sum(getattr(c, "rows", np.ones((1, 1))).shape[1] for c in labels.columns.values())


type Rule = Callable[[Sizes], tuple[Any, Any]]
"""Gives the nanoseconds to prepare each sample, and factors whose product is those of a pair."""


def _table_of_cells(cell: float) -> Rule:
    return lambda s: (300 + 10 * s.n * s.width, (s.n + 4) * (cell * (0.2 + 0.8 * s.width)) ** 0.5)


def _bit_parallel(factor: float) -> Rule:
    return lambda s: (300 + 10 * s.n, (3 + 0.15 * s.n) * factor**0.5)


def _vertex_features(s: Sizes) -> tuple[Any, Any]:
    """A few features for each vertex, and their sparse dot product."""
    return 3000 + 200 * (s.n + s.m), (10 + 0.6 * s.n) ** 0.5


def _pair_features(s: Sizes) -> tuple[Any, Any]:
    """A feature for each pair of vertices; without labels, most pairs have the same few."""
    counting, product = (8, 10) if s.labelled else (1.5, 0.5)
    return 3000 + 200 * (s.n + s.m) + counting * s.n**2, (20 + product * s.n) ** 0.5


def _assignment(s: Sizes) -> tuple[Any, Any]:
    """An assignment of vertices."""
    cell = 4 + 0.3 * s.width + 0.05 * s.n
    return 3000 + (200 + 20 * s.width) * (s.n + s.m), 14 + s.n * cell**0.5


_BY_KIND: dict[str, Rule] = {
    "vectors": lambda s: (20 + 5 * s.n, (5 + 0.1 * s.n) ** 0.5),
    "labels": lambda s: (200 * s.n, (5 + 4 * s.n) ** 0.5),
    "strings": lambda s: (300 + 20 * s.n, 4 + 0.7 * s.n),
    "sequences": _table_of_cells(0.8),
    "graphs": lambda s: (
        3000 + (200 + 20 * s.width) * (s.n + s.m),
        8 + s.n * (6 + 0.5 * s.width + 0.9 * s.n) ** 0.5 + 0.5 * s.m,
    ),
}
"""For a measure that is not named below: a table of cells, or an assignment of vertices."""

_BY_NAME: dict[str, Rule] = {
    "dtw": _table_of_cells(0.3),
    "adtw": _table_of_cells(0.4),
    "sbd": _table_of_cells(0.1),
    "soft-dtw": _table_of_cells(5),
    "gak": _table_of_cells(10),
    "levenshtein": _bit_parallel(1),
    **dict.fromkeys(["osa", "indel", "damerau-levenshtein", "jaro-winkler"], _bit_parallel(2)),
    "hamming": lambda s: (300 + 10 * s.n, (5 + 0.2 * s.n) ** 0.5),
    "spectrum": lambda s: (500 + 60 * s.n, (10 + s.n) ** 0.5),
    "bipartite": _assignment,
    "coverage": lambda s: (
        3000 + (100 + 20 * s.width) * (s.n + s.m) + (s.n + s.m) ** 2,
        5 + (s.n + s.m) * (0.2 + 0.04 * s.width) ** 0.5,
    ),
    **dict.fromkeys(["wl", "wl-oa", "propagation", "pyramid-match", "graphlet"], _vertex_features),
    **dict.fromkeys(["shortest-path", "nspd"], _pair_features),
    "graph-hopper": lambda s: (3000 + 50 * s.n * (s.n + s.m), 5 + s.n * (1 + 0.1 * s.n) ** 0.5),
}


def _unknown(sizes: Sizes) -> tuple[Any, Any]:
    """A Python function, or a look-up."""
    return 0 * sizes.n, np.full(len(sizes), 50.0)


def name_of(measure: Measure) -> str | None:
    """Return the declared name of a measure's class, or of its nearest base that has one."""
    names = {declared.cls: name for name, declared in declarations().items()}
    return next((names[cls] for cls in type(measure).__mro__ if cls in names), None)


def _parts(measure: Measure) -> list[Measure]:
    """Return the measures that do the work: itself, or those that it is a function of."""
    if isinstance(type(measure)._kind, str):
        return [measure]
    if hasattr(measure, "_inner"):
        return _parts(measure._inner())
    held = (v if isinstance(v, list | tuple) else [v] for v in measure.get_params(False).values())
    inner = [item for items in held for item in items if isinstance(item, Measure)]
    return [part for item in inner for part in _parts(item)] or [measure]


def matrix_seconds(measure: Measure, columns: Sizes, rows: Sizes | None = None) -> float:
    """Estimate the values from `rows` to `columns`, or half of those among `columns`."""
    total = 0.0
    for part in _parts(measure):
        rule = _BY_NAME.get(name_of(part) or "") or _BY_KIND.get(part._kind, _unknown)
        prepare, factors = rule(columns)
        others = factors.sum() / 2 if rows is None else rule(rows)[1].sum()
        total += prepare.sum() + (0 if rows is None else rule(rows)[0].sum())
        total += factors.sum() * others * _band(part, columns) * _refinement(part)
    return 0.001 + total * NANOSECOND


def _refinement(measure: Measure) -> float:
    """Return how many times the work a measure does that may go on to improve its match."""
    refine, vertex = getattr(measure, "refine", False), getattr(measure, "vertex", None)
    if refine == "auto" and isinstance(vertex, Measure):  # it refines where labels tie
        refine = all(part._kind != "vectors" for part in (vertex, *vertex._nested()))
    return 10 if refine else 1


def _band(measure: Measure, sizes: Sizes) -> float:
    """Return the share of its table that a measure with a window fills."""
    window = getattr(measure, "window", None)
    if not isinstance(window, int | float) or not len(sizes):
        return 1
    length = max(sizes.n.mean(), 1)
    steps = window * length if isinstance(window, float) else window
    return min(1, (2.5 * steps + 8 + 2 * sizes.n.std()) / length)


def svm_seconds(count: int, classes: int) -> float:
    """Estimate one fit on a Gram matrix, and its predictions; `classes` is 0 for regression."""
    pairs = classes * (classes - 1) / 2
    cells = count**2 * (35 if classes else 90)
    return CALL_SECONDS + 5e-5 * classes + (cells + pairs * (20_000 + 8 * count)) * NANOSECOND


def neighbour_seconds(count: int, folds: int, classes: int) -> float:
    """Estimate the votes for each k in all folds, on given distances."""
    return 0.002 + folds * 0.0012 + count * (8000 + 100 * classes + 4 * count) * NANOSECOND


def fit_seconds(model: Any, sizes: Sizes, classes: int) -> float:
    """Estimate the fit of a model or pipeline that an automatic search can return."""
    total = 0.0
    for step in model if isinstance(model, Pipeline) else [model]:
        seconds, sizes = step_seconds(step, sizes, classes)
        total += seconds
    return total


def step_seconds(step: Any, sizes: Sizes, classes: int) -> tuple[float, Sizes]:
    """Estimate the fit, and the transform, of one step; and return the sizes of what it gives.

    What would not fit in memory takes infinitely long.
    """
    count, numbers = len(sizes), sizes.n.sum() * sizes.width
    columns = numbers / max(count, 1)
    if isinstance(step, Svm):
        return matrix_seconds(step.kernel, sizes) + svm_seconds(count, classes), sizes
    if isinstance(step, NeighbourLearner):
        return matrix_seconds(step.measure, sizes, sizes[:0]), sizes
    if isinstance(step, DissimilarityRepr):
        prototypes = min(count, step.n_prototypes)
        # The prototypes are drawn at random, and some rows are computed twice, for the scale.
        share = (1 + min(1, step._SCALING_SAMPLES / count)) * prototypes / count
        seconds = share * sum(matrix_seconds(measure, sizes, sizes) for measure in step.measure)
        return seconds, Sizes.of_vectors(count, prototypes * len(step.measure))
    if isinstance(step, RandomConvolutions):
        steps = (sizes.n.sum() + 120 * count) * (1 + 0.1 * min(sizes.width, 8))
        seconds = step.n_features * (0.09 * steps + 2 * sizes.n.mean() + 100) * NANOSECOND
        fits = count * step.n_features <= 1.001 * MOST_RIDGE_CELLS
        return CALL_SECONDS + seconds if fits else math.inf, Sizes.of_vectors(
            count, step.n_features
        )
    if isinstance(step, IntervalQuantiles):
        features = 10 * sizes.n.max() * sizes.width
        seconds = CALL_SECONDS + count * features * 1.2 * np.log2(features + 2) * NANOSECOND
        fits = bool(count * features <= 2 * MOST_RIDGE_CELLS)
        return seconds if fits else math.inf, Sizes.of_vectors(count, features)
    if isinstance(step, RidgeClassifierCV | RidgeCV):
        side = min(count, columns)
        work = numbers * (20 + 0.1 * side + 0.3 * classes) + side**2 * (0.3 * side + 2 * classes)
        return 2 * CALL_SECONDS + work * NANOSECOND, sizes
    if isinstance(step, Trees):
        # A tree that is grown in full has two nodes a sample, each with a number for every class.
        if step.method == "extra" and step.n_estimators * count * (16 * classes + 250) > 1e9:
            return math.inf, sizes
        return step.n_estimators * _tree_seconds(step, count, columns, classes), sizes
    return CALL_SECONDS + 30 * numbers * NANOSECOND, sizes


def _tree_seconds(trees: Trees, count: int, columns: float, classes: int) -> float:
    if trees.method == "boosting":
        outputs = classes if is_classifier(trees) and classes > 2 else 1
        leaves = min(31, count / 8)
        return outputs * (
            4e-4 + leaves * (4e-5 + 4e-6 * columns) + count * (1.5e-7 + 3e-8 * columns)
        )
    tried = max(0.1 * columns, columns**0.5)
    return 1.2e-3 + count * np.log2(count + 1) * (tried * 12 + 20 * classes + 100) * NANOSECOND
