"""Colours for points, from a number or a category each."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import CenteredNorm, Normalize, to_rgba_array
from matplotlib.lines import Line2D

from ..data.samples import Floats
from .canvas import plain

MOST_IN_LEGEND = 20
NO_VALUE = "0.75"


def number_colors(ax: Any, values: Floats, cmap: Any, colorbar: bool | str) -> Floats:
    """Return a colour for each number, and add the scale. Both signs give one centred on 0."""
    if np.isinf(values).any():
        raise ValueError("color has infinite values; NaN stands for a missing one")
    known = values[~np.isnan(values)] if not np.isnan(values).all() else np.zeros(1)
    signed = known.min() < 0 < known.max()
    norm = CenteredNorm(0, np.abs(known).max()) if signed else Normalize(known.min(), known.max())
    if known.min() == known.max():
        norm = CenteredNorm(known[0], abs(known[0]) or 1)
    colors = colormaps.get_cmap(cmap or ("coolwarm" if signed else "viridis"))
    scale = ScalarMappable(norm, colors.with_extremes(bad=NO_VALUE))
    if colorbar is not False:
        label = plain(colorbar) if isinstance(colorbar, str) else None
        ax.figure.colorbar(scale, ax=ax, label=label, shrink=0.7, aspect=25).outline.set_linewidth(
            0.5
        )
    return scale.to_rgba(np.ma.masked_invalid(values))


def category_colors(ax: Any, values: list[Any], legend: bool | str) -> Floats:
    """Return a colour for each category, and add a legend if there are few."""
    names = sorted({str(value) for value in values if value is not None})
    palette = colormaps["tab10" if len(names) <= 10 else "tab20"]
    color_of = {name: palette(i % palette.N) for i, name in enumerate(names)}
    if legend is not False and 0 < len(names) <= MOST_IN_LEGEND:
        keys = [Line2D([], [], color=color, marker="o", ls="") for color in color_of.values()]
        title = plain(legend) if isinstance(legend, str) else None
        # A leading blank keeps matplotlib from hiding names that start with an underscore.
        labels = [f" {plain(name)}" for name in names]
        place = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "frameon": False}
        ax.legend(keys, labels, title=title, handletextpad=0, **place)
    return to_rgba_array([NO_VALUE if v is None else color_of[str(v)] for v in values])


def ink_on(face: Any) -> str:
    """Return the colour in which text can be read on this one."""
    return "black" if to_rgba_array(face)[0, :3] @ [0.299, 0.587, 0.114] > 0.5 else "white"
