"""Kernels made of any dissimilarity, and a dissimilarity made of any kernel."""

from typing import Any, ClassVar, Self

from .. import _core
from .._parameters import flag, is_auto, prefixed, real
from .._ranges import Real, Space, around
from ..data.samples import Vocabulary
from .attributes import Attributes
from .base import Dissimilarity, Measure, Role, Similarity, as_dissimilarity, as_similarity
from .catalogue import declare
from .vectors import Cosine, Euclidean


class Derived(Measure):
    """A function of the values of another measure, which the first parameter holds."""

    def _inner(self) -> Measure:
        raise NotImplementedError

    @property
    def _kind(self) -> str:  # type: ignore[override]
        return self._inner()._kind

    def _automatic(self, samples: Any = None) -> bool:
        return any(map(is_auto, self._own_params().values())) or self._inner()._automatic(samples)

    def _samples(self, X: Any) -> Any:
        return self._inner()._samples(X)

    def _encode(self, samples: Any, vocabulary: Vocabulary) -> _core.Dataset:
        return self._inner()._encode(samples, vocabulary)

    def _resolve(self, samples: Any) -> Self:
        return self._replace(**{next(iter(self._defaults())): self._inner()._resolve(samples)})

    def _search_space(self, samples: Any) -> Space:
        return prefixed(next(iter(self._defaults())), self._inner()._search_space(samples))


@declare("complement")
class Complement(Derived, Dissimilarity):
    """A similarity turned into a dissimilarity: `max_value` minus the similarity.

    Parameters
    ----------
    kernel : Similarity or callable, optional
        `Cosine` by default.
    max_value : float
        A similarity above it is an error.
    """

    def __init__(self, kernel: Any = None, max_value: float = 1) -> None:
        self.kernel = kernel
        self.max_value = max_value

    def _inner(self) -> Similarity:
        return Cosine() if self.kernel is None else as_similarity(self.kernel)

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        inner = self._inner()._native("sim", vocabulary)
        return _core.complement(inner, real("max_value", self.max_value))


class DistanceKernel(Derived, Similarity):
    """A function of the distance d that `measure` gives, with one parameter."""

    measure: Any
    _factory: ClassVar[str]
    _parameter: ClassVar[str] = "sigma"

    def _inner(self) -> Dissimilarity:
        return Euclidean() if self.measure is None else as_dissimilarity(self.measure)

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        inner: Any = self._inner()
        typed = isinstance(inner, Attributes) and flag("zero_kernel", inner.zero_kernel)
        native = inner._typed(vocabulary) if typed else inner._native("diss", vocabulary)
        parameter = real(self._parameter, getattr(self, self._parameter))
        return getattr(_core, self._factory)(native, parameter)


class SigmaKernel(DistanceKernel):
    """A distance kernel with a width."""

    _sigma_power: ClassVar[float] = 1
    """Sigma grows with this power of the distances."""

    def __init__(self, measure: Any = None, sigma: float | str = 1) -> None:
        self.measure = measure
        self.sigma = sigma

    def _resolve(self, samples: Any, reach: float = 1) -> Self:
        """An automatic width is `reach` times the median non-zero distance."""
        kernel = super()._resolve(samples)
        if is_auto(self.sigma):
            kernel.sigma = (reach * kernel._inner()._typical(samples)) ** self._sigma_power
        return kernel

    def _search_space(self, samples: Any, reach: float = 1) -> Space:
        centre = (reach * self._inner()._typical(samples)) ** self._sigma_power
        return super()._search_space(samples) | {"sigma": around(centre, 8**self._sigma_power)}


@declare("rbf", kernel=True, normalised=True)
class RBFKernel(SigmaKernel):
    """The Gaussian kernel exp(-d²/(2σ²)) of any dissimilarity d.

    It is positive definite for Euclidean distances, but not in general.

    Parameters
    ----------
    measure : Dissimilarity or callable, optional
        Gives d; `Euclidean` by default.
    sigma : float or "auto"
        The width. "auto" takes the median non-zero distance among the fitted samples, or a third
        of it on the labels of graphs.

    Examples
    --------
    >>> round(RBFKernel(sigma=5).sim([0, 0], [3, 4]), 4)
    0.6065
    """

    _factory = "rbf_kernel"


@declare("exponential", kernel=True, normalised=True)
class ExponentialKernel(SigmaKernel):
    """exp(-d/(2σ²)), with the parameters of `RBFKernel`."""

    _factory = "exponential_kernel"
    _sigma_power = 0.5


@declare("laplacian", kernel=True, normalised=True)
class LaplacianKernel(SigmaKernel):
    """exp(-d/σ), with the parameters of `RBFKernel`."""

    _factory = "laplacian_kernel"


@declare("rational-quadratic", kernel=True, normalised=True)
class RationalQuadraticKernel(SigmaKernel):
    """σ/(d² + σ), with the parameters of `RBFKernel`."""

    _factory = "rational_quadratic_kernel"
    _sigma_power = 2


@declare("gts", kernel=True, normalised=True)
class GTSKernel(DistanceKernel):
    """The generalised t-Student kernel 1/(1 + d^degree) of the distance that `measure` gives."""

    _factory = "gts_kernel"
    _parameter = "degree"

    def __init__(self, measure: Any = None, degree: float = 1) -> None:
        self.measure = measure
        self.degree = degree

    def _search_space(self, samples: Any) -> Space:
        return super()._search_space(samples) | {"degree": Real(0.25, 2, log=True)}
