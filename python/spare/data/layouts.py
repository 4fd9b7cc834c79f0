"""Which axis of an array of series is time."""

from collections.abc import Collection
from typing import Any, Literal

import numpy as np

type Layout = Literal["channels_last", "channels_first"]

LAYOUTS: dict[str, Layout] = {"channels_last": "channels_last", "channels_first": "channels_first"}

ADJACENCY = "For adjacency matrices, use [Graph.from_adjacency(A) for A in X]"


class Steps(np.ndarray):
    """A series taken out of a set, which remembers that its rows are steps, and their names.

    Arrays made from it, such as its transpose, remember nothing.
    """

    known = False
    names: list[str] | None = None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array.view(np.ndarray)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.view(np.ndarray).__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


def layout_of(
    shapes: Collection[tuple[int, ...]], channels: int | None = None, seen: Layout | None = None
) -> Layout:
    """Return the layout of 2-D arrays with these distinct shapes, or refuse to guess.

    `channels` and `seen` are what is known from other series.
    """
    heights, widths = ({shape[axis] for shape in shapes} for axis in (0, 1))
    if len(heights) > 1 and len(widths) > 1 and all(a == b for a, b in shapes):
        raise ValueError(f"The samples are square matrices of several sizes. {ADJACENCY}")
    if len(heights) != 1:
        return "channels_last"
    (height,), width = heights, max(widths)
    if channels is not None and (height == channels) != (widths == {channels}):
        return "channels_first" if height == channels else "channels_last"
    if len(widths) > 1:
        return "channels_first"
    if seen is not None:
        return seen
    if height > width or height == width == 1:
        return "channels_last"
    if height == 1:
        return "channels_first"
    raise ValueError(
        f"Samples of shape ({height}, {width}) can be read in more than one way. For {height} "
        f'steps of {width} channels, use SequenceSet(X, layout="channels_last"). For {height} '
        f'channels of {width} steps, use SequenceSet(X, layout="channels_first")'
        + f". {ADJACENCY}"
        * (height == width)
    )
