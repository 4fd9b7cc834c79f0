"""The distance between series by their cross-correlation."""

from typing import Any

from .. import _core
from .._parameters import flag
from .._ranges import Space
from ..data.samples import Vocabulary
from ..data.sequences import SequenceSet
from .base import Role
from .catalogue import declare
from .on_sequences import Options, SeriesDistance


@declare("sbd")
class Sbd(SeriesDistance):
    """Shape-based distance: 1 minus the greatest normalised cross-correlation over all shifts.

    It lies from 0 to 2. A flat series is at 0 from another, and at 1 from any other series.

    Parameters
    ----------
    standardize : bool, default=True
        Z-normalise each channel first.
    window : int or float, optional
        The greatest shift, given as `Dtw`'s window is.
    independent : bool, default=True
        Shift each channel alone, and average the distances.

    References
    ----------
    Paparrizos and Gravano, "k-Shape: efficient and accurate clustering of time series", 2015.

    Examples
    --------
    >>> round(Sbd(standardize=False).diss([0, 1, 2, 0, 0], [0, 0, 0, 3, 6]), 9)
    0.0
    """

    def __init__(
        self, standardize: bool = True, window: int | float | None = None, independent: bool = True
    ) -> None:
        self.standardize = standardize
        self.window = window
        self.independent = independent

    def _rule(self, options: Options) -> Any:
        return _core.Sbd(options, flag("standardize", self.standardize))

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return self._rule(self._options()).erased()

    def _search_space(self, samples: SequenceSet) -> Space:
        return self._windows(samples) | self._channel_choice(samples)
