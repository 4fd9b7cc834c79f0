"""Pictures of matrices, classifications and searches."""

from typing import Any

import numpy as np
lazy from scipy.linalg import eigh

from ..data.samples import Floats, as_floats
from .canvas import axes_or_new, plain
from .colors import number_colors

MOST_NAMED_CLASSES = 30


def confusion(y: Any, predicted: Any, ax: Any = None) -> Any:
    """Draw how often each true class was predicted as each class."""
    classes, codes = np.unique(np.concatenate([y, predicted]), return_inverse=True)
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    np.add.at(counts, tuple(codes.reshape(2, -1)), 1)
    ax = axes_or_new(ax, (6, 6))
    ax.imshow(counts, cmap="Blues")
    if len(classes) <= MOST_NAMED_CLASSES:
        ax.set_xticks(range(len(classes)), list(map(plain, classes)))
        ax.set_yticks(range(len(classes)), list(map(plain, classes)))
        for row, column in np.argwhere(counts):
            color = "white" if 2 * counts[row, column] > counts.max() else "black"
            ax.text(column, row, counts[row, column], ha="center", va="center", size=8, c=color)
    accuracy = np.trace(counts) / counts.sum()
    ax.set(xlabel="predicted", ylabel="true", title=f"Accuracy {accuracy:.1%}")
    return ax


def _square(matrix: Any, groups: Any) -> Floats:
    values = as_floats(matrix)
    if values.ndim != 2 or values.shape[0] != values.shape[1]:
        raise ValueError(f"Expected a square matrix, not one of shape {values.shape}")
    if groups is not None and len(groups) != len(values):
        raise ValueError(f"There are {len(groups)} groups for {len(values)} samples")
    return values


def heat_map(matrix: Any, groups: Any = None, ax: Any = None) -> Any:
    """Draw a dissimilarity matrix; given a class or cluster per sample, sorted by that."""
    values = as_floats(matrix) if groups is None else _square(matrix, groups)
    ax = axes_or_new(ax, (6, 5))
    if groups is not None:
        order = np.argsort(groups, kind="stable")
        values = values[np.ix_(order, order)]
        names, counts = np.unique(groups, return_counts=True)
        if len(names) <= MOST_NAMED_CLASSES:
            middles = np.cumsum(counts) - (counts + 1) / 2
            ax.set_xticks(middles, list(map(plain, names)))
            ax.set_yticks(middles, list(map(plain, names)))
    ax.figure.colorbar(ax.imshow(values, aspect="auto"), ax=ax, label="dissimilarity")
    return ax


def embedding(
    matrix: Any,
    groups: Any = None,
    ax: Any = None,
    *,
    color: Any = None,
    cmap: Any = None,
    colorbar: bool | str = True,
) -> Any:
    """Draw samples as points whose distances follow a dissimilarity matrix (classical scaling).

    `groups` gives each sample a class or cluster, which colours it. `color` gives each a number
    instead, with `cmap` and `colorbar` as in `graph`; real numbers as `groups` do the same.
    """
    values = _square(matrix, groups)
    if len(values) < 2:
        raise ValueError("An embedding needs at least two samples")
    squares = ((values + values.T) / 2) ** 2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    sizes, axes = eigh(-centred / 2, subset_by_index=(len(values) - 2, len(values) - 1))
    points = (axes * np.sqrt(sizes.clip(0)))[:, ::-1]
    given = np.asarray(groups)
    if color is None and given.dtype.kind == "f" and (given % 1).any():
        color, groups = groups, None
    shades = None if color is None else as_floats(color)
    if shades is not None and (groups is not None or shades.shape != (len(points),)):
        raise ValueError(f"color takes a number for each of {len(points)} samples, and no groups")
    ax = axes_or_new(ax, (6, 5))
    ax.set_aspect("equal", adjustable="datalim")
    if shades is not None:
        ax.scatter(*points.T, s=16, c=number_colors(ax, shades, cmap, colorbar), linewidths=0)
        return ax
    names, codes = np.unique(np.zeros(len(points)) if groups is None else groups, False, True)
    handles = [
        ax.scatter(*points[codes == i].T, s=14, c=f"C{i % 10}", marker="o^sD"[i // 10 % 4])
        for i in range(len(names))
    ]
    if groups is not None and len(names) <= MOST_NAMED_CLASSES:
        # A leading blank keeps matplotlib from hiding names that start with an underscore.
        labels = [f" {plain(name)}" for name in names]
        ax.legend(handles, labels, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    return ax


def search_history(search: Any, ax: Any = None) -> Any:
    """Draw the score of each setting that a fitted search tried, and the best so far."""
    scores = [record["score"] for record in search.history_]
    steps = np.arange(1, len(scores) + 1)
    ax = axes_or_new(ax)
    ax.plot(steps, scores, ".", alpha=0.5, label="each setting")
    ax.step(steps, np.fmax.accumulate(scores), where="post", label="best so far")
    ax.set(xlabel="evaluation", ylabel="score (tuned on)")
    ax.legend(loc="lower right")
    return ax
