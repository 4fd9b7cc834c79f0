"""Measures on sequences of any elements."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from .. import _core
from .._parameters import flag, prefixed, real, whole
from .._ranges import Choice, Space, around
from .._saved import Saved
from ..data.samples import Vocabulary, as_objects, offsets_of
from ..data.sequences import SequenceSet, as_sequences
from ..execution.jobs import Running
from .base import Dissimilarity, Role, as_dissimilarity
from .catalogue import declare
from .vectors import Euclidean, Minkowski, ModuleDistance, SquaredEuclidean, Weighted

_PLAIN_SUMS: dict[type, tuple[bool, bool] | None] = {
    type(None): (True, True),
    Euclidean: (True, True),
    SquaredEuclidean: (True, False),
    ModuleDistance: (False, False),
    Minkowski: None,
}


class OnSequences(Dissimilarity):
    """A measure on sequences whose elements the measure `element` compares."""

    element: Any
    _kind = "sequences"

    def _element(self) -> Dissimilarity:
        return Euclidean() if self.element is None else as_dissimilarity(self.element, "element")

    def _samples(self, X: Any) -> SequenceSet:
        element = self._element()
        if element._kind == "vectors":
            series = as_sequences(X)
            series._require_finite()
            return series
        if isinstance(X, SequenceSet):
            return SequenceSet._of(element._samples(X._elements), X._offsets)
        sequences = as_objects(X)
        for i, sequence in enumerate(sequences):
            if not hasattr(sequence, "__len__"):
                raise ValueError(f"Sample {i} is not a sequence: {sequence!r:.60}")
        elements = element._samples([item for sequence in sequences for item in sequence])
        return SequenceSet._of(elements, offsets_of(list(map(len, sequences))))

    def _elements(self, samples: SequenceSet) -> Any:
        element = self._element()
        if isinstance(element, Weighted):
            return samples._rows()  # checked already
        return element._samples(samples._elements)

    def _resolve(self, samples: SequenceSet) -> Self:
        return self._replace(element=self._element()._resolve(self._elements(samples)))

    def _encode(self, samples: SequenceSet, vocabulary: Vocabulary) -> _core.Dataset:
        elements = self._element()._encode(self._elements(samples), vocabulary)
        return _core.sequences(samples._offsets, elements)

    def _search_space(self, samples: SequenceSet) -> Space:
        return prefixed("element", self._element()._search_space(self._elements(samples)))


@dataclass(frozen=True)
class Warping(Saved):
    """The `path` of matched positions (i, j), from first to last, and its `cost`."""

    cost: float
    path: list[tuple[int, int]]


@declare("dtw", rank=0)
class Dtw(OnSequences):
    """Dynamic time warping: the least total cost of a monotone matching of two sequences.

    Samples are arrays of shape (length,) or (length, channels), or lists of whatever `element`
    compares. Costs are summed as they are: `Dtw(SquaredEuclidean())` is the square of what
    dtaidistance and tslearn give.

    Parameters
    ----------
    element : Dissimilarity or callable, optional
        The cost of matching two elements; `Euclidean` by default.
    window : int, optional
        How far from the diagonal a match may lie; the band grows on one side by the difference
        in length. 0 is the narrowest band, and None is no band.
    normalize : bool
        Divide by `max_diss` times the greater length.
    max_diss : float
        An upper bound on the cost of one match.

    Examples
    --------
    >>> Dtw().diss([1, 2, 3], [1, 3])
    1.0
    """

    def __init__(
        self,
        element: Any = None,
        window: int | None = None,
        normalize: bool = False,
        max_diss: float = 1,
    ) -> None:
        self.element = element
        self.window = window
        self.normalize = normalize
        self.max_diss = max_diss

    @classmethod
    def _usual(cls) -> Self:
        return cls(SquaredEuclidean())  # as the time series archives use it

    def align(self, a: Any, b: Any) -> Warping:
        """Return a cheapest path between two sequences."""
        measure, vocabulary, first, second = self._for_pair(a, b)
        with Running("Dtw", 1) as job:
            return Warping(*measure._typed(vocabulary).align(first, second, job))

    def _samples(self, X: Any) -> SequenceSet:
        samples = super()._samples(X)
        lengths = samples.lengths
        if lengths.any() and not lengths.all():
            raise ValueError(f"Sample {lengths.argmin()} is empty, so it cannot be warped")
        return samples

    def _typed(self, vocabulary: Vocabulary) -> Any:
        return _core.Dtw(
            self._element()._native("diss", vocabulary),
            None if self.window is None else min(whole("window", self.window, 0), 2**32 - 1),
            flag("normalize", self.normalize),
            real("max_diss", self.max_diss),
        )

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        plain, dtw = self._plain_sum(), self._typed(vocabulary)
        return dtw.on_series(*plain) if plain else dtw.erased()

    def _plain_sum(self) -> tuple[bool, bool] | None:
        """If the core has a vectorised form for `element`: whether it squares, and roots."""
        element = self.element
        kind = type(element)
        if kind not in _PLAIN_SUMS or (
            element is not None and vars(element).get("weights") is not None
        ):
            return None
        return _PLAIN_SUMS[kind] or {1: (False, False), 2: (True, True)}.get(element.p)

    def _search_space(self, samples: SequenceSet) -> Space:
        lengths = samples.lengths
        shares = 0, 0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.25
        windows = dict.fromkeys(round(share * np.median(lengths)) for share in shares)
        space = super()._search_space(samples) | {"window": Choice([*windows, None])}
        if lengths.min() < lengths.max():
            space["normalize"] = Choice([False, True])
        return space


@declare("cbmf")
class CBMF(OnSequences):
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
        cost = around(4 * self._element()._typical(self._elements(samples)), 10)
        return super()._search_space(samples) | {"insertion_cost": cost, "deletion_cost": cost}
