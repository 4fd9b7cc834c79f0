"""Measures that sum over all warping paths, where DTW takes the cheapest."""

import math
from typing import Any, Self

import numpy as np

from .. import _core
from .._parameters import flag, is_auto, real
from .._ranges import Real, Space, around
from ..data.sequences import SequenceSet
from .base import Similarity
from .catalogue import declare
from .on_sequences import Options, SeriesDistance, Windowed
from .vectors import SquaredEuclidean


@declare("soft-dtw")
class SoftDtw(SeriesDistance):
    """Soft DTW: -γ log Σ exp(-cost / γ) over all warping paths, as a divergence by default.

    Parameters
    ----------
    gamma : float, default=1
        How soft the minimum is; near 0 it gives DTW.
    normalize : bool, default=True
        Subtract the mean of the two series' values against themselves, so that equal series are at
        0. False gives the plain value, which can be negative, and so suits few learners.
    window, max_slope, independent
        As for `Dtw`.
    element : Dissimilarity or callable, optional
        Compares two elements; `SquaredEuclidean` by default.

    References
    ----------
    Cuturi and Blondel, "Soft-DTW: a differentiable loss function for time-series", 2017.
    Blondel, Mensch and Vert, "Differentiable divergences between time series", 2021.

    Examples
    --------
    >>> round(SoftDtw(gamma=0.01).diss([1, 2, 3], [1, 4]), 4)
    2.0
    """

    _usual_element = SquaredEuclidean

    def __init__(
        self,
        gamma: float = 1,
        normalize: bool = True,
        window: int | float | None = None,
        max_slope: float | None = None,
        independent: bool = False,
        element: Any = None,
    ) -> None:
        self.gamma = gamma
        self.normalize = normalize
        self.window = window
        self.max_slope = max_slope
        self.independent = independent
        self.element = element

    def _rule(self, options: Options) -> Any:
        gamma = real("gamma", self.gamma)
        return _core.soft_dtw(options, gamma, flag("normalize", self.normalize))

    def _search_space(self, samples: SequenceSet) -> Space:
        cost = self._typical_cost(samples)
        space = (
            super()._search_space(samples) | self._windows(samples) | self._channel_choice(samples)
        )
        return space | {"gamma": Real(cost / 1000, 3 * cost, log=True)}


@declare("gak", kernel=True, normalised=True)
class GlobalAlignmentKernel(Windowed, Similarity):
    """The global alignment kernel: a sum over all warping paths, scaled to 1 for equal series.

    Each path counts the product of e / (2 - e) over its matches, where e = exp(-d² / (2σ²)). It is
    positive definite without a window, and no length overflows. Independent channels multiply.

    Parameters
    ----------
    sigma : float or "auto", default=1
        The width. "auto" takes the median distance between steps times the root of the median
        length, which suits long series far better than 1.
    window, max_slope, independent
        As for `Dtw`.

    References
    ----------
    Cuturi, "Fast global alignment kernels", 2011.

    Examples
    --------
    >>> round(GlobalAlignmentKernel(sigma=2).sim([1, 2, 3], [1, 2, 2, 3]), 3)
    0.839
    """

    def __init__(
        self,
        sigma: float | str = 1,
        window: int | float | None = None,
        max_slope: float | None = None,
        independent: bool = False,
    ) -> None:
        self.sigma = sigma
        self.window = window
        self.max_slope = max_slope
        self.independent = independent

    def _rule(self, options: Options) -> Any:
        return _core.global_alignment_kernel(options, real("sigma", self.sigma))

    @classmethod
    def _usual(cls) -> Self:
        return cls("auto")

    def _usual_sigma(self, samples: SequenceSet) -> float:
        length = np.median(samples.lengths) if len(samples) else 1
        return self._typical_cost(samples) * math.sqrt(length)

    def _resolve(self, samples: SequenceSet) -> Self:
        return self._replace(
            sigma=self._usual_sigma(samples) if is_auto(self.sigma) else self.sigma
        )

    def _search_space(self, samples: SequenceSet) -> Space:
        return self._channel_choice(samples) | {"sigma": around(self._usual_sigma(samples), 8)}
