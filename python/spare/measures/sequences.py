"""Measures on sequences of any elements."""

from typing import Any, Self

from .. import _core
from .._parameters import flag, real
from .._ranges import Choice, Space, around
from ..data.samples import Integers, Vocabulary
from ..data.sequences import SequenceSet
from .base import Dissimilarity, Role
from .catalogue import declare
from .on_sequences import ElasticDistance, OnSequences, Options
from .vectors import SquaredEuclidean


@declare("dtw", rank=0)
class Dtw(ElasticDistance):
    """Dynamic time warping: the least total cost of a monotone matching of two sequences.

    Samples are arrays of shape (length,) or (length, channels), or lists of whatever `element`
    compares. Costs are summed as they are: `Dtw(SquaredEuclidean())` is aeon's DTW, and the square
    of what dtaidistance and tslearn give.

    Parameters
    ----------
    element : Dissimilarity or callable, optional
        The cost of matching two elements; `Euclidean` by default.
    window : int or float, optional
        How far from the diagonal a match may lie: a number of steps, or if a float, a share of the
        shorter length. The band grows on one side by the difference in length. 0 is the narrowest
        band, and None is no band.
    normalize : bool
        Divide by `max_diss` times the greater length.
    max_diss : float
        An upper bound on the cost of one match.
    max_slope : float, optional
        Itakura's window: how many times faster, counted from either end, one sequence may have
        advanced than the other. 2 is usual.
    independent : bool
        Warp each channel alone, and sum the distances.

    References
    ----------
    Sakoe and Chiba, "Dynamic programming algorithm optimization for spoken word recognition", 1978.

    Examples
    --------
    >>> Dtw().diss([1, 2, 3], [1, 3])
    1.0
    """

    def __init__(
        self,
        element: Any = None,
        window: int | float | None = None,
        normalize: bool = False,
        max_diss: float = 1,
        max_slope: float | None = None,
        independent: bool = False,
    ) -> None:
        self.element = element
        self.window = window
        self.normalize = normalize
        self.max_diss = max_diss
        self.max_slope = max_slope
        self.independent = independent

    @classmethod
    def _usual(cls) -> Self:
        return cls(SquaredEuclidean())  # as the time series archives use it

    def _check_lengths(self, lengths: Integers) -> None:
        if lengths.any():  # two empty sequences are equal
            super()._check_lengths(lengths)

    def _rule(self, options: Options) -> Any:
        normalize = flag("normalize", self.normalize)
        return _core.dtw(options, normalize, real("max_diss", self.max_diss))

    def _search_space(self, samples: SequenceSet) -> Space:
        space = super()._search_space(samples) | self._windows(samples)
        if samples.lengths.min() < samples.lengths.max():
            space["normalize"] = Choice([False, True])
        return space


@declare("cbmf")
class CBMF(OnSequences, Dissimilarity):
    """Greedy matching of two collections of elements.

    The elements of the first, in order, each take the nearest unmatched element of the second.
    So the value depends on their order, and is asymmetric.

    Parameters
    ----------
    element : Dissimilarity or callable, optional
        `Euclidean` by default.
    substitution : float
        The weight of the matched elements' total dissimilarity.
    insertion, insertion_cost : float
        Their product is charged for each surplus element of the first sample.
    deletion, deletion_cost : float
        The same for the second sample.

    Examples
    --------
    >>> CBMF().diss([1, 0], [0, 3])
    3.2
    """

    def __init__(
        self,
        element: Any = None,
        substitution: float = 0.8,
        insertion: float = 0.1,
        deletion: float = 0.1,
        insertion_cost: float = 1,
        deletion_cost: float = 1,
    ) -> None:
        self.element = element
        self.substitution = substitution
        self.insertion = insertion
        self.deletion = deletion
        self.insertion_cost = insertion_cost
        self.deletion_cost = deletion_cost

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        numbers = (real(name, getattr(self, name)) for name in list(self._defaults())[1:])
        return _core.cbmf(self._element()._native("diss", vocabulary), *numbers)

    def _search_space(self, samples: SequenceSet) -> Space:
        cost = around(4 * self._typical_cost(samples), 10)
        return super()._search_space(samples) | {"insertion_cost": cost, "deletion_cost": cost}
