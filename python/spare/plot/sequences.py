"""Pictures of series."""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection

from ..data.sequences import SequenceSet
from ..measures.sequences import Dtw, Warping
from .canvas import axes_or_new

MOST_LINKS = 150


def alignment(
    a: Any, b: Any, warping: Warping | None = None, channel: int = 0, ax: Any = None
) -> Any:
    """Draw one channel of two series, one above the other, with lines between matched steps.

    `warping` comes from `Dtw.align`; by default that of `Dtw()`.
    """
    warping = warping or Dtw().align(a, b)
    upper, lower = (series.reshape(len(series), -1)[:, channel] for series in SequenceSet([a, b]))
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
