"""Pictures of series."""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
lazy from matplotlib import pyplot

from ..data.schema import Schema
from ..data.sequences import SequenceSet, as_sequences
from ..measures.on_sequences import ChannelWarpings, Warping
from ..measures.sequences import Dtw
from .canvas import axes_or_new, plain
lazy from ..features.series import ZNormalize

MOST_LINKS = 150
MOST_MEMBERS = 100
MOST_POINTS = 4000
MOST_COLUMNS = 4


def _channel(series: SequenceSet, channel: int | str) -> tuple[int, list[Any]]:
    """Return the position of a channel given by number or name, and its values in each series."""
    names = list(series.channel_names or [])
    position = names.index(channel) if channel in names else channel
    if isinstance(position, str) or position not in range(series.channels):
        known = names or f"0 to {series.channels - 1}"
        raise ValueError(f"There is no channel {channel!r}; the channels are {known}")
    return position, np.split(series._rows()[:, position], series._offsets[1:-1])


def alignment(
    a: Any,
    b: Any,
    warping: Warping | ChannelWarpings | None = None,
    channel: int | str = 0,
    ax: Any = None,
) -> Any:
    """Draw one channel of two series, one above the other, with lines between matched steps.

    `warping` comes from an elastic measure's `align`; by default that of `Dtw()`.
    """
    position, (upper, lower) = _channel(as_sequences([a, b]), channel)
    found = warping or Dtw().align(a, b)
    warping = found.channels[position] if isinstance(found, ChannelWarpings) else found
    gap = 0.4 * max(np.ptp(upper), np.ptp(lower)) or 1
    upper = upper + (lower.max() - upper.min() + gap)
    shown = warping.path[:: max(1, len(warping.path) // MOST_LINKS)]
    ax = axes_or_new(ax, (8, 4))
    links = [[(i, upper[i]), (j, lower[j])] for i, j in shown]
    ax.add_collection(LineCollection(links, colors="0.7", linewidths=0.7))
    ax.plot(upper, label="a")
    ax.plot(lower, label="b")
    ax.set(xlabel="step", yticks=[], title=f"Warping cost {warping.cost:.4g}")
    ax.legend()
    return ax


def cluster_centers(X: Any, model: Any, channel: int | str = 0) -> Any:
    """Draw a panel for each cluster, with its series in grey and its centre in colour.

    `model` is a clustering that was fitted on the series X, and has `cluster_centers_`. At most 100
    members of a cluster are drawn. Returns the figure.
    """
    if getattr(model, "cluster_centers_", None) is None:
        raise ValueError("This needs a fitted clustering with cluster_centers_, such as Kmeans")
    schema, labels = vars(model).get("_schema") or Schema(), np.asarray(model.labels_)
    position, members = _channel(as_sequences(schema.conform(X)), channel)
    if len(members) != len(labels):
        raise ValueError(f"There are {len(members)} series, but the model had {len(labels)}")
    centers = list(model.cluster_centers_)
    columns = min(len(centers), MOST_COLUMNS)
    rows = -(-len(centers) // columns)
    size = 0.6 + 2.8 * columns, 0.5 + 2.2 * rows
    figure, grid = pyplot.subplots(
        rows, columns, figsize=size, sharex=True, sharey=True, squeeze=False, layout="constrained"
    )
    for cluster, (center, ax) in enumerate(zip(centers, grid.flat, strict=False)):
        inside = np.flatnonzero(labels == cluster)
        shown = [members[i] for i in inside[:: max(1, -(-len(inside) // MOST_MEMBERS))]]
        lines = [np.column_stack([np.arange(len(one)), one]) for one in shown]
        ax.add_collection(LineCollection(lines, colors="0.6", linewidths=0.5, alpha=0.5))
        ax.plot(np.reshape(center, (len(center), -1))[:, position], c=f"C{cluster % 10}", lw=2)
        ax.set_title(f"Cluster {cluster}: {len(inside):,} series", size=10)
        ax.tick_params(labelbottom=cluster + columns >= len(centers))
    for ax in grid.flat[len(centers) :]:
        ax.set_visible(False)
    figure.supxlabel("step", size=10)
    return figure


def matches(
    query: Any,
    signal: Any,
    found: tuple[Any, Any],
    channel: int | str = 0,
    z_normalize: bool = True,
    figure: Any = None,
) -> Any:
    """Draw where the matches of a query lie in a signal, and the best four over the query.

    `found` is what `find` returned, and `z_normalize` what it was given. Returns the empty
    `figure` that it drew on, by default a new one.
    """
    both = as_sequences([query, signal])
    position, (pattern, values) = _channel(both, channel)
    distances, starts = found
    columns = max(1, min(len(starts), MOST_COLUMNS))
    figure = figure or pyplot.figure(figsize=(9, 5), layout="constrained")
    grid = figure.add_gridspec(2, columns)
    whole = figure.add_subplot(grid[0, :])
    whole.plot(*_outline(values), c="0.55", lw=0.6)
    name = both.channel_names[position] if both.channel_names else ""
    whole.set(xlabel="step", ylabel=plain(name), xlim=(0, max(len(values) - 1, 1)))
    whole.set_title(f"{len(starts):,} match{'es' * (len(starts) != 1)} of {len(pattern):,} steps")
    for rank, (distance, start) in enumerate(zip(distances, starts, strict=True)):
        steps, color = np.arange(start, start + len(pattern)), f"C{rank % 10}"
        whole.axvspan(steps[0], steps[-1], color=color, alpha=0.35)
        if rank < columns:
            pair: Any = [pattern, values[steps]]
            pair = ZNormalize().transform(pair) if z_normalize else pair
            ax = figure.add_subplot(grid[1, rank])
            ax.plot(pair[0], c="black", lw=1, ls="--", label="query")
            ax.plot(pair[1], c=color)
            ax.set_title(f"{rank + 1}. At {start:,}: {distance:.3g}", size=10)
    if len(starts):
        figure.axes[1].legend(fontsize=8)
    return figure


def _outline(values: Any) -> tuple[Any, Any]:
    """Return a line that looks as a long signal does: the extremes of each of its stretches."""
    if len(values) <= MOST_POINTS:
        return np.arange(len(values)), values
    edges = np.linspace(0, len(values), MOST_POINTS // 2, endpoint=False).astype(int)
    extremes = np.minimum.reduceat(values, edges), np.maximum.reduceat(values, edges)
    return edges.repeat(2), np.column_stack(extremes).ravel()
