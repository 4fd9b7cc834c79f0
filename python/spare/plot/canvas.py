"""What all the pictures share."""

import io
import os
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
lazy from matplotlib import pyplot

from ..execution.writing import replacing


def axes_or_new(ax: Any, size: tuple[float, float] = (6, 4)) -> Any:
    """Return the given axes, or those of a new pyplot figure."""
    if ax is not None:
        return ax
    return pyplot.subplots(figsize=size, layout="constrained")[1]


def plain(text: Any) -> str:
    """Return users' text so that matplotlib shows it as typed, and not as mathematics."""
    return str(text).replace("$", r"\$")


def write_picture(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Write a figure in the format that the path's suffix names; PNG if it has none."""
    picture = io.BytesIO()
    figure.savefig(picture, format=Path(path).suffix[1:].lower() or "png", dpi=110)
    with replacing(path) as stream:
        stream.write(picture.getvalue())
