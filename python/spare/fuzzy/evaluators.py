"""Real functions that serve as membership functions."""

import abc
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._parameters import Parameters, real
from ..data.samples import Floats, as_floats
from ..execution.jobs import Running


def numbers_of(name: str, values: Any) -> Floats:
    """Return an argument that must be an array of real numbers."""
    try:
        return as_floats(values)
    except TypeError, ValueError:
        raise ValueError(f"{name} must be an array of real numbers, not {values!r:.60}") from None


def vectors_of(name: str, values: Any, length: int) -> Floats:
    """Return an argument that must have vectors of this length along its last axis."""
    array = numbers_of(name, values)
    if array.shape[-1:] != (length,):
        raise ValueError(f"{name} must be vectors of length {length}, not of shape {array.shape}")
    return array


class Evaluator(Parameters, abc.ABC):
    """A real function, evaluated on whole arrays."""

    @abc.abstractmethod
    def _native(self) -> Any: ...

    def _points(self, x: ArrayLike) -> Floats:
        """Return the points with their coordinates along the last axis."""
        return numbers_of("x", x)[..., None]

    def eval(self, x: ArrayLike, n_jobs: int | None = None) -> Any:
        """Return the function's value at each point of `x`; NaN gives NaN.

        Parameters
        ----------
        x : array-like
            One point, which gives a float, or an array of points.
        n_jobs : int, optional
            Number of threads; None means every usable core.
        """
        native = self._native()
        points = self._points(x)
        with Running(type(self).__name__, n_jobs) as job:
            values = native.eval(points.reshape(-1, points.shape[-1]), job)
        return values.reshape(points.shape[:-1]) if points.ndim > 1 else values.item()

    __call__ = eval


class PiecewiseLinear(Evaluator):
    """The function through a list of nodes, constant beyond both ends.

    Parameters
    ----------
    nodes : array-like of shape (n_nodes, 2) or (2 * n_nodes,)
        The points (x, y), with x never falling. Two nodes with one x make a jump, at which the
        later node counts.

    Examples
    --------
    >>> triangle = PiecewiseLinear([(0, 0), (2, 1), (4, 0)])
    >>> triangle([-1, 1, 2, 3.5])
    array([0.  , 0.5 , 1.  , 0.25])
    """

    def __init__(self, nodes: ArrayLike) -> None:
        self.nodes = nodes

    def _native(self) -> Any:
        nodes = numbers_of("nodes", self.nodes)
        if nodes.ndim != 1 and nodes.shape[1:] != (2,):
            raise ValueError(f"nodes must be pairs (x, y), not an array of shape {nodes.shape}")
        return _core.piecewise_linear(nodes)

    def _outline(self) -> Floats:
        """Return rising abscissae that cover the function, and are enough to draw it."""
        self._native()
        x = numbers_of("nodes", self.nodes).ravel()[::2]
        return np.unique(np.concatenate([x, np.nextafter(x[x > x[0]], -np.inf)]))


class Gaussian(Evaluator):
    """exp(-(x - mean)² / (2 std²)): a bell of height 1, not a density.

    Parameters
    ----------
    mean : float, default=0
        Where the peak is.
    std : float, default=1
        The standard deviation, at least 2⁻⁵².

    Examples
    --------
    >>> round(Gaussian(mean=5, std=2)(7), 4)
    0.6065
    """

    def __init__(self, mean: float = 0, std: float = 1) -> None:
        self.mean = mean
        self.std = std

    def _native(self) -> Any:
        return _core.gaussian(real("mean", self.mean), real("std", self.std))

    def _outline(self) -> Floats:
        self._native()
        return self.mean + self.std * np.linspace(-4, 4, 161)


class MultiGaussian(Evaluator):
    """exp(-½ (x - mean)ᵀ A (x - mean)), on vectors along the last axis of `x`.

    Parameters
    ----------
    mean : array-like of shape (n,)
        Where the peak is.
    inverse_covariance : array-like of shape (n, n)
        A, symmetric and positive semidefinite.

    Examples
    --------
    >>> bell = MultiGaussian([2, 1], [[2, 0.5], [0.5, 1]])
    >>> bell([[2, 1], [1, 0.5]]).round(4)
    array([1.    , 0.2528])
    """

    def __init__(self, mean: ArrayLike, inverse_covariance: ArrayLike) -> None:
        self.mean = mean
        self.inverse_covariance = inverse_covariance

    def _arrays(self) -> tuple[list[float], list[list[float]]]:
        mean = numbers_of("mean", self.mean)
        matrix = numbers_of("inverse_covariance", self.inverse_covariance)
        if mean.ndim != 1 or matrix.shape != 2 * mean.shape:
            raise ValueError(
                "mean and inverse_covariance must have shapes (n,) and (n, n), "
                f"not {mean.shape} and {matrix.shape}"
            )
        return mean.tolist(), matrix.tolist()

    def _native(self) -> Any:
        mean, matrix = self._arrays()
        return _core.MultiGaussianAntecedent(len(mean), [(mean, matrix)])

    def _points(self, x: ArrayLike) -> Floats:
        return vectors_of("x", x, len(numbers_of("mean", self.mean)))
