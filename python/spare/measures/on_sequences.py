"""What the measures on sequences share."""

import math
import numbers
from dataclasses import dataclass
from typing import Any, ClassVar, NoReturn, Self

import numpy as np

from .. import _core
from .._parameters import flag, prefixed, real, whole
from .._ranges import Choice, Space
from .._saved import Saved
from ..data.samples import Floats, Integers, Vocabulary, as_objects, offsets_of
from ..data.schema import Schema
from ..data.sequences import SequenceSet, as_sequences
from ..execution.jobs import Running
from .base import Dissimilarity, Measure, Role, as_dissimilarity
from .vectors import Euclidean, Minkowski, ModuleDistance, SquaredEuclidean, Weighted

type Options = tuple[int | None, float, bool, float]
"""For the core: the window in steps and as a share, `independent`, and `max_slope`."""

_PLAIN_SUMS = {
    Euclidean: (True, True),
    SquaredEuclidean: (True, False),
    ModuleDistance: (False, False),
}
_SEARCHED_SHARES = 0, 0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.25


@dataclass(frozen=True)
class Warping(Saved):
    """The `path` of matched positions (i, j), from first to last, and its `cost`."""

    cost: float
    path: list[tuple[int, int]]


@dataclass(frozen=True)
class ChannelWarpings(Saved):
    """A `Warping` for each of the independent `channels`, and the sum of their costs."""

    cost: float
    channels: list[Warping]

    @property
    def path(self) -> NoReturn:
        """Raise, since there is no single path."""
        raise AttributeError(
            "Each channel has a path of its own: use .channels[0].path, or independent=False"
        )


class OnSequences(Measure):
    """A measure on sequences whose elements the measure `element` compares.

    A subclass without that parameter takes series of numbers.
    """

    element: Any = None
    _kind = "sequences"
    _usual_element: ClassVar[type[Weighted]] = Euclidean

    def _element(self) -> Dissimilarity:
        given = self.element
        return self._usual_element() if given is None else as_dissimilarity(given, "element")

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
        if "element" not in self._defaults():
            return self.__sklearn_clone__()
        return self._replace(element=self._element()._resolve(self._elements(samples)))

    def _encode(self, samples: SequenceSet, vocabulary: Vocabulary) -> _core.Dataset:
        elements = self._element()._encode(self._elements(samples), vocabulary)
        return _core.sequences(samples._offsets, elements)

    def _typical_cost(self, samples: SequenceSet) -> float:
        """Return the median dissimilarity of two elements, which sets the scale of parameters."""
        return self._element()._typical(self._elements(samples))

    def _search_space(self, samples: SequenceSet) -> Space:
        if "element" not in self._defaults():
            return {}
        return prefixed("element", self._element()._search_space(self._elements(samples)))


class Windowed(OnSequences):
    """A measure that aligns sequences within a window, with channels together or each alone.

    A subclass supplies `_rule`, the core's object for its own parameters.
    """

    window: int | float | None
    independent: bool
    max_slope: float | None = None

    def _rule(self, options: Options) -> Any:
        raise NotImplementedError

    def _samples(self, X: Any) -> SequenceSet:
        samples = super()._samples(X)
        self._check_lengths(samples.lengths)
        return samples

    def _check_lengths(self, lengths: Integers) -> None:
        if not lengths.all():
            raise ValueError(f"Sample {lengths.argmin()} is empty, so it cannot be aligned")

    def _options(self) -> Options:
        window, steps, share = self.window, None, 1.0
        if isinstance(window, numbers.Integral):
            steps = min(whole("window", window, 0), 2**32 - 1)
        elif isinstance(window, numbers.Real) and 0 <= float(window) <= 1:
            share = float(window)
        elif window is not None:
            raise ValueError(
                "window must be None, a whole number of steps, or a share of the length from 0.0 "
                f"to 1.0, not {window!r}"
            )
        slope = math.inf if self.max_slope is None else real("max_slope", self.max_slope)
        if not slope >= 1:
            raise ValueError(f"max_slope must be None or at least 1, such as 2, not {slope!r}")
        return steps, share, flag("independent", self.independent), slope

    def _plain_sum(self) -> tuple[bool, bool] | None:
        """If the core computes `element` itself: whether it squares, and whether it roots."""
        element = self._element()
        if vars(element).get("weights") is not None:
            return None
        if type(element) is Minkowski:
            return {1.0: (False, False), 2.0: (True, True)}.get(real("p", element.p))
        return _PLAIN_SUMS.get(type(element))

    def _engine(self, vocabulary: Vocabulary) -> tuple[Any, _core.Measure | None]:
        """Return the core's object, and its measure on elements unless it computes that itself."""
        engine = self._rule(self._options())
        if self.element is None:
            return engine, None
        if plain := self._plain_sum():
            engine.set_sum(*plain)
            return engine, None
        return engine, self._element()._native("diss", vocabulary)

    def _series_engine(self, caller: str) -> Any:
        """Return the core's object for work that makes new series."""
        if not self._plain_sum():
            raise ValueError(
                f"{caller} needs an unweighted Euclidean, SquaredEuclidean or Minkowski(1) as the "
                f"element, not {self.element!r}. To weigh channels, scale them"
            )
        return self._engine(Vocabulary())[0]

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        engine, element = self._engine(vocabulary)
        return engine.erased(element)

    def _windows(self, samples: SequenceSet) -> Space:
        """Return the windows that a search tries."""
        length = np.median(samples.lengths)
        windows = dict.fromkeys(round(share * length) for share in _SEARCHED_SHARES)
        return {"window": Choice([*windows, None])}

    def _channel_choice(self, samples: SequenceSet) -> Space:
        """Return both ways to treat channels, for a search, if there are several."""
        several = self._plain_sum() and samples.channels > 1
        return {"independent": Choice([False, True])} if several else {}


class SeriesDistance(Windowed, Dissimilarity):
    """A dissimilarity of series, which can also search a long one."""

    def find(
        self,
        query: Any,
        signal: Any,
        k: int = 1,
        z_normalize: bool = True,
        n_jobs: int | None = None,
    ) -> tuple[Floats, Integers]:
        """Return the distances and the starts of the best matches of a query in a long signal.

        A match is a stretch of the signal as long as the query. They are taken nearest first, and
        one that overlaps an earlier match is passed over, so there may be fewer than `k`. The
        search is exact.

        Parameters
        ----------
        query, signal : array of shape (length,) or (length, channels), or data frame
        k : int
        z_normalize : bool
            Give each channel of the query and of each stretch mean 0 and deviation 1, so that only
            shapes count. A flat one becomes 0.
        n_jobs : int, optional

        Examples
        --------
        >>> import spare
        >>> spare.Dtw().find([0, 1, 0], [5, 5, 9, 5, 5, 4, 1, 3, 2], k=2)[1]
        array([1, 6])
        """
        fitted = self._fit_in_effect()
        measure, schema = (fitted, vars(self).get("_schema")) if fitted else (self, None)
        engine = measure._series_engine("find")
        both = as_sequences((schema or Schema()).conform([query, signal], pair=True))
        first, second = (
            _core.sequences(offsets_of([len(rows)]), _core.vectors(rows))
            for rows in np.split(both._rows(), both._offsets[1:2])
        )
        count = min(whole("k", k), 2**62)
        with Running(type(self).__name__, n_jobs) as job:
            return engine.find(first, second, count, flag("z_normalize", z_normalize), job)


class ElasticDistance(SeriesDistance):
    """A dissimilarity that is the cost of a cheapest path through the pairs of elements."""

    def align(self, a: Any, b: Any) -> Any:
        """Return a cheapest path between two sequences, as a `Warping`.

        Several `independent` channels give a `ChannelWarpings`, which has one for each.
        """
        measure, vocabulary, first, second = self._for_pair(a, b)
        engine, element = measure._engine(vocabulary)
        with Running(type(self).__name__, 1) as job:
            found = [Warping(*one) for one in engine.align(element, first, second, job)]
        if len(found) == 1:
            return found[0]
        return ChannelWarpings(sum(warping.cost for warping in found), found)
