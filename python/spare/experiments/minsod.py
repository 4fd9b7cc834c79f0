"""The SPARE paper's section 3.2: how small a MinSod cache k-means on sequences can do with."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..clustering.algorithms import Kmeans
from ..clustering.representatives import MinSod
from ..data.sequences import SequenceSet
from ..measures.sequences import Dtw

DEVIATIONS = {"easier": 0.2, "harder": 0.3}
SEEDS = 5


def make_sequences(count: int, deviation: float, seed: int) -> tuple[SequenceSet, Any]:
    """Draw sequences of 20 Gaussian 5-vectors, around 0.4 or 0.6 by class, in random order."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(count) % 2
    return SequenceSet(rng.normal(0.4 + 0.2 * y[:, None, None], deviation, (count, 20, 5))), y


def quality(labels: Any, y: Any) -> float:
    """Return the worst cluster's share of samples from its most frequent class."""
    parts = (y[labels == cluster] for cluster in np.unique(labels))
    return float(min(np.bincount(part).max() / len(part) for part in parts))


def run(figure: Any, report: Callable[[float], None], quick: bool, seed: int) -> dict[str, Any]:
    """Cluster both problems at each cache size, with five seeds."""
    sizes = [20, 5, 1] if quick else list(range(50, 0, -1))
    rows: list[dict[str, Any]] = [{"cache_size": size} for size in sizes]
    figure.set_size_inches(10, 3.8)
    axes = figure.subplots(1, 2, sharey=True)
    for problem, (ax, (name, deviation)) in enumerate(zip(axes, DEVIATIONS.items(), strict=True)):
        X, y = make_sequences(60 if quick else 300, deviation, seed)
        scores = np.empty((len(sizes), SEEDS))
        for i, trial in np.ndindex(scores.shape):
            model = MinSod(Dtw(), sizes[i], seed=seed + trial)
            labels = Kmeans(2, model, init="first", random_state=seed + trial).fit(X).labels_
            scores[i, trial] = quality(labels, y)
            report((problem + i / len(sizes)) / 2)
        for row, values in zip(rows, scores, strict=True):
            row |= {f"{name}_mean": values.mean(), f"{name}_worst": values.min()}
        ax.fill_between(sizes, scores.min(axis=1), scores.max(axis=1), alpha=0.2, label="range")
        ax.errorbar(sizes, scores.mean(axis=1), scores.std(axis=1), label="mean and deviation")
        ax.set(title=f"The {name} problem (deviation {deviation})", xlabel="cache size")
        ax.invert_xaxis()
    axes[0].set(ylabel="purity of the worse cluster", ylim=(0.48, 1.02))
    axes[0].legend(loc="lower left")
    return {"quality": rows}
