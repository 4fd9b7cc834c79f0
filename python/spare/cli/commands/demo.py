"""Tune and test a classifier on generated drawings of letters; needs no files."""

import argparse
import time
from typing import Any

lazy import numpy as np
lazy from matplotlib.figure import Figure

import spare

lazy from ...execution.outputs import require_new_outputs
lazy from ...plot.canvas import write_picture

QUERIES, NEIGHBOURS = 6, 4


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    parser.add_argument("--picture", default="spare-demo.png", metavar="PATH", help="where to draw")
    parser.add_argument("--count", type=int, default=750, help="drawings per split")
    parser.add_argument("--distortion", type=float, default=1.5, help="0 draws clean letters")
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same result")


def run(arguments: argparse.Namespace) -> dict[str, Any]:
    """Run the command."""
    require_new_outputs([arguments.picture])
    if arguments.count < 15:
        raise ValueError("--count must be at least 15, one drawing of each letter")
    train, valid, (X, y) = (
        spare.datasets.make_letters(arguments.count, arguments.distortion, arguments.seed, split)
        for split in range(3)
    )
    search = spare.GeneticSearch(spare.KnnClass(spare.GraphCoverage()), random_state=arguments.seed)
    start = time.perf_counter()
    knn = search.fit(*train, validation=valid).best_estimator_
    seconds = time.perf_counter() - start
    predicted = knn.predict(X)
    _draw(arguments.picture, knn, train, (X, y), predicted)
    return {
        "graphs_per_split": arguments.count,
        "settings_tried": len(search.history_),
        "tuning_seconds": round(seconds, 1),
        "pairs_per_second": len(search.history_) * arguments.count**2 / seconds,
        "k": knn.k,
        "tuned_on_validation_accuracy": search.best_score_,
        "test_accuracy": float((predicted == y).mean()),
        "picture": arguments.picture,
    }


def _draw(path: str, knn: Any, train: Any, test: Any, predicted: Any) -> None:
    X, y = test
    # Mostly successes, and one mistake if there is any.
    shown = [*np.flatnonzero(predicted == y)[::2][: QUERIES - 1], np.argmax(predicted != y)]
    distances, neighbours = knn.kneighbors(X[shown], NEIGHBOURS)
    figure = Figure(figsize=(12, 6.4), layout="constrained")
    left, right = figure.subfigures(1, 2, squeeze=False, width_ratios=(1, 1.1))[0]
    left.suptitle("Test drawings, and their nearest training drawings by coverage")
    grid = left.subplots(len(shown), 1 + NEIGHBOURS, squeeze=False)
    for axes, query, near, distance in zip(grid, shown, neighbours, distances, strict=True):
        spare.plot.graph(X[query], color="black", ax=axes[0])
        axes[0].set_title(f"{y[query]}, read as {predicted[query]}", size=9, weight="bold")
        for ax, i, d in zip(axes[1:], near, distance, strict=True):
            spare.plot.graph(train[0][i], color="C0" if train[1][i] == y[query] else "C3", ax=ax)
            ax.set_title(f"{train[1][i]}  {1 - d:.2f}", size=9)
    spare.plot.confusion(y, predicted, ax=right.subplots())
    write_picture(figure, path)
