"""The SPARE paper's section 3.3: four ways to compare graphs, on problems from hard to easy."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..datasets.synthetic import make_markov_graphs
from ..features.seriation import EigenSeriation
from ..learners.knn import KnnClass
from ..measures.coverage import GraphCoverage
from ..measures.edit_distances import BMF, TWEC
from ..measures.kernels import RBFKernel
from ..measures.sequences import Dtw
from ..measures.vectors import Euclidean
from ..search.genetic_search import GeneticSearch
from ..search.planning import plan

KS = [1, 3, 5]


def _systems() -> dict[str, Any]:
    return {
        "coverage": GraphCoverage(RBFKernel(sigma="auto"), RBFKernel(sigma="auto")),
        "TWEC": TWEC(Euclidean(), Euclidean()),
        "PD6W": BMF(Euclidean(), Euclidean()),
        "seriation": Dtw(),
    }


def _accuracies(measure: Any, splits: list[Any], evaluations: int, seed: int) -> list[float]:
    """Tune the measure on the validation set, for all k at once, and test it with each k."""
    if isinstance(measure, Dtw):
        seriation = EigenSeriation().fit(splits[0][0])
        splits = [(seriation.transform(X), y) for X, y in splits]
    train, valid, test = splits
    fixed, space = plan(KnnClass(measure), None, *train)
    space.pop("measure__vertex_weight", None)  # the paper's coverage has none
    search = GeneticSearch(
        KnnClass().set_params(**fixed),
        {**space, "k": KS},
        max_evaluations=evaluations,
        pop_size=8,
        random_state=seed,
    )
    knn = search.fit(train[0], train[1], valid).best_estimator_
    return [knn.set_params(k=k).score(*test) for k in KS]


def run(figure: Any, report: Callable[[float], None], quick: bool, seed: int) -> dict[str, Any]:
    """Classify each problem with each system."""
    problems, count, evaluations = (2, 30, 3) if quick else (15, 300, 24)
    separations = np.linspace(0.003, 0.06, problems)
    scores: dict[str, list[list[float]]] = {name: [] for name in _systems()}
    for i, separation in enumerate(separations):
        splits = [make_markov_graphs(count, separation, seed=seed + i, split=s) for s in range(3)]
        for name, measure in _systems().items():
            scores[name].append(_accuracies(measure, splits, evaluations, seed))
        report((i + 1) / problems)
    figure.set_size_inches(12, 3.8)
    axes = figure.subplots(1, len(KS), sharey=True)
    for column, ax in enumerate(axes):
        for (name, values), marker in zip(scores.items(), "os^d", strict=True):
            curve = np.array(values)[:, column]
            ax.plot(range(1, problems + 1), curve, marker=marker, markersize=4, label=name)
        ax.set(title=f"k = {KS[column]}", xlabel="problem, from hard to easy")
    axes[0].set(ylabel="test accuracy")
    axes[0].legend(loc="lower right")
    means = {name: np.mean(values, axis=0) for name, values in scores.items()}
    rows = [{"k": k} | {name: means[name][i] for name in means} for i, k in enumerate(KS)]
    return {"mean_test_accuracy": rows}
