"""The elastic distances beside DTW. Defaults and values are aeon's."""

import sys
from typing import Any

import numpy as np

from .. import _core
from .._parameters import real
from .._ranges import Real, Space
from ..data.sequences import SequenceSet
from .catalogue import declare
from .on_sequences import ElasticDistance, Options
from .vectors import SquaredEuclidean


@declare("wdtw")
class Wdtw(ElasticDistance):
    """Weighted DTW: a match costs more the further it lies from the diagonal.

    Matching steps i and j counts 1 / (1 + exp(-g(|i - j| - L / 2))) times, where L is the greater
    length.

    Parameters
    ----------
    g : float, default=0.05
        How steeply the weight rises; 0 gives half of DTW.
    window, max_slope, independent
        As for `Dtw`.
    element : Dissimilarity or callable, optional
        Compares two elements; `SquaredEuclidean` by default.

    References
    ----------
    Jeong, Jeong and Omitaomu, "Weighted dynamic time warping for time series classification", 2011.

    Examples
    --------
    >>> Wdtw(g=0).diss([1, 2, 3], [1, 3])
    0.5
    """

    _usual_element = SquaredEuclidean

    def __init__(
        self,
        g: float = 0.05,
        window: int | float | None = None,
        max_slope: float | None = None,
        independent: bool = False,
        element: Any = None,
    ) -> None:
        self.g = g
        self.window = window
        self.max_slope = max_slope
        self.independent = independent
        self.element = element

    def _rule(self, options: Options) -> Any:
        return _core.wdtw(options, real("g", self.g))

    def _search_space(self, samples: SequenceSet) -> Space:
        length = float(samples.lengths.max())
        space = super()._search_space(samples) | self._channel_choice(samples)
        return space | {"g": Real(1 / length, 60 / length, log=True)}


@declare("adtw", rank=2)
class Adtw(ElasticDistance):
    """Amerced DTW: each step that advances in one sequence alone pays a penalty.

    Parameters
    ----------
    warp_penalty : float, default=1
        0 gives DTW, and a large one the lock-step distance.
    window, max_slope, independent
        As for `Dtw`.
    element : Dissimilarity or callable, optional
        Compares two elements; `SquaredEuclidean` by default.

    References
    ----------
    Herrmann and Webb, "Amercing: an intuitive and effective constraint for dynamic time warping",
    2023.

    Examples
    --------
    >>> Adtw(warp_penalty=0.5).diss([1, 2], [1, 2, 2])
    0.5
    """

    _usual_element = SquaredEuclidean

    def __init__(
        self,
        warp_penalty: float = 1,
        window: int | float | None = None,
        max_slope: float | None = None,
        independent: bool = False,
        element: Any = None,
    ) -> None:
        self.warp_penalty = warp_penalty
        self.window = window
        self.max_slope = max_slope
        self.independent = independent
        self.element = element

    def _rule(self, options: Options) -> Any:
        return _core.adtw(options, real("warp_penalty", self.warp_penalty))

    def _search_space(self, samples: SequenceSet) -> Space:
        cost = self._typical_cost(samples)
        space = super()._search_space(samples) | self._channel_choice(samples)
        return space | {"warp_penalty": Real(cost / 10_000, 10 * cost, log=True)}


@declare("msm", metric=True, rank=1)
class Msm(ElasticDistance):
    """Move-split-merge distance: a metric on series that charges for warping.

    Parameters
    ----------
    c : float, default=1
        The cost of splitting a value in two, or of merging two into one.
    window, max_slope
        As for `Dtw`.
    independent : bool, default=True
        Warp each channel alone, and sum the distances. Together, distances are squared, as in aeon.

    References
    ----------
    Stefan, Athitsos and Das, "The move-split-merge metric for time series", 2013.

    Examples
    --------
    >>> Msm(c=0.5).diss([1, 2], [1, 2, 2])
    0.5
    """

    def __init__(
        self,
        c: float = 1,
        window: int | float | None = None,
        max_slope: float | None = None,
        independent: bool = True,
    ) -> None:
        self.c = c
        self.window = window
        self.max_slope = max_slope
        self.independent = independent

    def _rule(self, options: Options) -> Any:
        return _core.msm(options, real("c", self.c))

    def _search_space(self, samples: SequenceSet) -> Space:
        cost = self._typical_cost(samples)
        return self._channel_choice(samples) | {"c": Real(cost / 200, 5 * cost, log=True)}


@declare("twe", metric=True)
class Twe(ElasticDistance):
    """Time warp edit distance: a metric that charges for deleted steps, and for shifts in time.

    Parameters
    ----------
    nu : float, default=0.001
        The stiffness: the cost of each unit of time between matched steps.
    lmbda : float, default=1
        The cost of deleting a step, beyond its distance from the step before it.
    window, max_slope, independent
        As for `Dtw`.
    element : Dissimilarity or callable, optional
        Compares two elements; `Euclidean` by default.

    References
    ----------
    Marteau, "Time warp edit distance with stiffness adjustment for time series matching", 2009.

    Examples
    --------
    >>> Twe(nu=0.25).diss([1, 2], [1, 2, 2])
    1.25
    """

    def __init__(
        self,
        nu: float = 0.001,
        lmbda: float = 1,
        window: int | float | None = None,
        max_slope: float | None = None,
        independent: bool = False,
        element: Any = None,
    ) -> None:
        self.nu = nu
        self.lmbda = lmbda
        self.window = window
        self.max_slope = max_slope
        self.independent = independent
        self.element = element

    def _rule(self, options: Options) -> Any:
        return _core.twe(options, real("nu", self.nu), real("lmbda", self.lmbda))

    def _search_space(self, samples: SequenceSet) -> Space:
        cost = self._typical_cost(samples)
        space = super()._search_space(samples) | self._channel_choice(samples)
        space["nu"] = Real(cost / 100_000, cost, log=True)
        space["lmbda"] = Real(cost / 100, 2 * cost, log=True, zero=True)
        return space


@declare("erp", metric=True)
class Erp(ElasticDistance):
    """Edit distance with real penalty: skipping a step costs its distance from a gap value.

    Parameters
    ----------
    g : float or sequence of float, default=0
        The gap value, or one for each channel.
    window, max_slope, independent
        As for `Dtw`.

    References
    ----------
    Chen and Ng, "On the marriage of Lp-norms and edit distance", 2004.

    Examples
    --------
    >>> Erp().diss([1, 2], [1, 0.5, 2])
    0.5
    """

    def __init__(
        self,
        g: Any = 0,
        window: int | float | None = None,
        max_slope: float | None = None,
        independent: bool = False,
    ) -> None:
        self.g = g
        self.window = window
        self.max_slope = max_slope
        self.independent = independent

    def _rule(self, options: Options) -> Any:
        gap = list(self.g) if np.ndim(self.g) == 1 else [self.g]
        return _core.erp(options, [real("g", value) for value in gap])

    def _search_space(self, samples: SequenceSet) -> Space:
        low, high = np.quantile(samples._elements, [0.1, 0.9]).tolist()
        return self._windows(samples) | self._channel_choice(samples) | {"g": Real(low, high)}


@declare("edr", normalised=True)
class Edr(ElasticDistance):
    """Edit distance on real sequences: the fewest edits, over the greater length.

    Parameters
    ----------
    epsilon : float, optional
        Steps nearer than this, or equal, need no edit. By default a quarter of the greater
        standard deviation of each two series.
    window, max_slope, independent
        As for `Dtw`.
    element : Dissimilarity or callable, optional
        Compares two elements; `Euclidean` by default.

    References
    ----------
    Chen, Özsu and Oria, "Robust and fast similarity search for moving object trajectories", 2005.

    Examples
    --------
    >>> Edr(epsilon=0.5).diss([1, 2, 3, 4], [1.1, 2.1, 4.1])
    0.25
    """

    def __init__(
        self,
        epsilon: float | None = None,
        window: int | float | None = None,
        max_slope: float | None = None,
        independent: bool = False,
        element: Any = None,
    ) -> None:
        self.epsilon = epsilon
        self.window = window
        self.max_slope = max_slope
        self.independent = independent
        self.element = element

    def _rule(self, options: Options) -> Any:
        if self.epsilon is not None:
            # The core takes 0 for the default.
            return _core.edr(options, real("epsilon", self.epsilon) or sys.float_info.min)
        if self._plain_sum() not in ((True, True), (False, False)):
            raise ValueError(f"Edr needs an epsilon on the scale of element={self.element!r}")
        return _core.edr(options, 0)

    def _search_space(self, samples: SequenceSet) -> Space:
        cost = self._typical_cost(samples)
        space = (
            super()._search_space(samples) | self._windows(samples) | self._channel_choice(samples)
        )
        return space | {"epsilon": Real(cost / 30, cost, log=True)}


@declare("lcss", normalised=True)
class Lcss(ElasticDistance):
    """The share of the shorter sequence that a longest common subsequence leaves out.

    Parameters
    ----------
    epsilon : float, default=1
        Steps at most this far apart match.
    window, max_slope, independent
        As for `Dtw`.
    element : Dissimilarity or callable, optional
        Compares two elements; `Euclidean` by default.

    References
    ----------
    Vlachos, Kollios and Gunopulos, "Discovering similar multidimensional trajectories", 2002.

    Examples
    --------
    >>> Lcss(epsilon=0.5).diss([1, 2, 3, 4], [1, 9, 2, 9, 4])
    0.25
    """

    def __init__(
        self,
        epsilon: float = 1,
        window: int | float | None = None,
        max_slope: float | None = None,
        independent: bool = False,
        element: Any = None,
    ) -> None:
        self.epsilon = epsilon
        self.window = window
        self.max_slope = max_slope
        self.independent = independent
        self.element = element

    def _rule(self, options: Options) -> Any:
        return _core.lcss(options, real("epsilon", self.epsilon))

    def _search_space(self, samples: SequenceSet) -> Space:
        cost = self._typical_cost(samples)
        space = (
            super()._search_space(samples) | self._windows(samples) | self._channel_choice(samples)
        )
        return space | {"epsilon": Real(cost / 30, cost, log=True)}


@declare("frechet", metric=True)
class Frechet(ElasticDistance):
    """Discrete Fréchet distance: the greatest cost on a warping path, made as small as it can be.

    Parameters
    ----------
    window, max_slope, independent
        As for `Dtw`.
    element : Dissimilarity or callable, optional
        Compares two elements; `Euclidean` by default.

    References
    ----------
    Eiter and Mannila, "Computing discrete Fréchet distance", 1994.

    Examples
    --------
    >>> Frechet().diss([0, 1, 5], [0, 0, 1, 3])
    2.0
    """

    def __init__(
        self,
        window: int | float | None = None,
        max_slope: float | None = None,
        independent: bool = False,
        element: Any = None,
    ) -> None:
        self.window = window
        self.max_slope = max_slope
        self.independent = independent
        self.element = element

    def _rule(self, options: Options) -> Any:
        return _core.frechet(options)

    def _search_space(self, samples: SequenceSet) -> Space:
        return (
            super()._search_space(samples) | self._windows(samples) | self._channel_choice(samples)
        )
