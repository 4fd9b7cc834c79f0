"""Pictures of clusterings."""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator
lazy from scipy.cluster import hierarchy
lazy from sklearn.metrics import adjusted_rand_score

from .canvas import axes_or_new, plain

MOST_NAMED = 40
LONGEST_NAME = 30
COLORS = [f"C{i}" for i in range(10) if i != 7]  # C7 is grey, as the top of a tree is


def _name(value: Any) -> str:
    text = " ".join(str(value).split())
    return plain(text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…")


def dendrogram(model: Any, names: Any = None, leaves: int = MOST_NAMED, ax: Any = None) -> Any:
    """Draw the tree of a fitted `Agglomerative`, with its clusters in colour and its cut dashed.

    `names` has one per sample. Of a tree with more than `leaves` samples only the top is drawn, and
    a leaf that stands for several shows how many.
    """
    tree = getattr(model, "linkage_", None)
    if tree is None or not len(tree):
        raise ValueError("A dendrogram needs an Agglomerative fitted on at least two samples")
    count, k = len(tree) + 1, model.k_
    names = list(range(count) if names is None else names)
    if len(names) != count:
        raise ValueError(f"There are {len(names)} names for {count} samples")
    firsts = list(range(count))  # a sample below each node
    for left in tree[:, 0].astype(int):
        firsts.append(firsts[left])

    def color(node: int) -> str:
        above_cut = node >= 2 * count - k
        return "0.55" if above_cut else COLORS[model.labels_[firsts[node]] % len(COLORS)]

    def name(node: int) -> str:
        return _name(names[node]) if node < count else f"({tree[node - count, 3]:,.0f} samples)"

    drawn = hierarchy.dendrogram(
        tree, max(leaves, 2), "lastp", no_plot=True, link_color_func=color, leaf_label_func=name
    )
    shown = len(drawn["leaves"])
    ax = axes_or_new(ax, (7, 1.5 + 0.16 * min(shown, 100)))
    links = np.stack([drawn["dcoord"], np.array(drawn["icoord"]) / 10 - 0.5], axis=-1)
    ax.add_collection(LineCollection(list(links), colors=drawn["color_list"]))
    ax.scatter(np.zeros(shown), range(shown), 12, list(map(color, drawn["leaves"])), clip_on=False)
    if 1 < k < count:
        ax.axvline(tree[count - k - 1 : count - k + 1, 2].mean(), color="0.3", ls="--", lw=1)
    ax.set_yticks(range(shown), drawn["ivl"], size=8)
    ax.tick_params(axis="y", length=0, pad=6)
    ax.spines[["left", "top", "right"]].set_visible(False)
    ax.set(xlim=(0, 1.03 * tree[-1, 2] or 1), ylim=(shown - 0.5, -0.5))
    ax.set(xlabel=f"distance ({model.linkage} linkage)", title=f"{k} cluster{'s' * (k > 1)}")
    return ax


def silhouettes(model: Any, ax: Any = None) -> Any:
    """Draw the silhouette against k for a clustering fitted with `k="auto"`, and its choice."""
    scores = getattr(model, "silhouettes_", None)
    if not scores:
        raise ValueError("This needs a clustering fitted with k='auto' on samples that differ")
    best = max(scores, key=scores.get)
    ax = axes_or_new(ax)
    ax.plot(list(scores), list(scores.values()), ".-")
    ax.plot(best, scores[best], "o", c="C1", ms=9)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set(xlabel="clusters (k)", ylabel="mean silhouette")
    ax.set_title(f"Best at k = {best}: {scores[best]:.2f}")
    return ax


def contingency(y: Any, labels: Any, ax: Any = None) -> Any:
    """Draw how many samples of each class are in each cluster, sorted by its main class."""
    if len(y) != len(labels):
        raise ValueError(f"There are {len(y)} classes for {len(labels)} labels")
    classes, rows = np.unique(y, return_inverse=True)
    clusters, columns = np.unique(labels, return_inverse=True)
    counts = np.zeros((len(classes), len(clusters)), dtype=int)
    np.add.at(counts, (rows, columns), 1)
    noise = np.array([cluster == -1 for cluster in clusters.tolist()])
    order = np.lexsort([-counts.max(axis=0), counts.argmax(axis=0), noise])
    counts = counts[:, order]
    ax = axes_or_new(ax, (6, 6))
    ax.imshow(counts, cmap="Blues", aspect="auto", vmin=0)
    named = [size <= MOST_NAMED for size in counts.shape]
    ax.set_yticks(range(len(classes) * named[0]), list(map(_name, classes)) * named[0])
    titles = ["noise" if noise[i] else _name(clusters[i]) for i in order]
    ax.set_xticks(range(len(titles) * named[1]), titles * named[1])
    if len(titles) > 8 and max(map(len, titles)) > 2:
        ax.tick_params(axis="x", rotation=90)
    for row, column in np.argwhere(counts) if all(named) else ():
        color = "white" if 2 * counts[row, column] > counts.max() else "black"
        ax.text(column, row, counts[row, column], ha="center", va="center", size=8, c=color)
    title = f"Adjusted Rand index {adjusted_rand_score(rows, columns):.2f}"
    ax.set(xlabel="cluster", ylabel="class", title=title)
    return ax
