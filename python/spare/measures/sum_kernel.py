"""Weighted sums of kernels."""

import math
from collections.abc import Sequence
from typing import Any, Self

from .. import _core
from .._parameters import flag, prefixed, real
from .._ranges import Space, around
from ..data.samples import Vocabulary
from .base import Dissimilarity, Role, Similarity, as_similarity
from .catalogue import declare
from .kernels import RBFKernel
from .vectors import Cosine


@declare("sum", kernel=True, metric=True)
class SumKernel(Dissimilarity, Similarity):
    """A weighted sum of kernels on the same samples, of any kind.

    `a + b` and `0.5 * a` make one. `diss` and `pairwise` give the distance that the sum induces.
    In `set_params` and searches the terms are `kernel_0`, `weight_0`, `kernel_1` and so on.

    Parameters
    ----------
    kernels : sequence of Similarity or callable, optional
        By default `Cosine()` and `RBFKernel()`.
    weights : sequence of float, optional
        At least 0, and 1 each by default. A kernel of weight 0 is not computed.
    normalize : bool, default=False
        Divide the sum by sqrt(k(a,a)·k(b,b)).

    Examples
    --------
    >>> from spare import Cosine
    >>> (0.5 * Cosine() + 2 * Cosine()).sim([1, 0], [3, 0])
    2.5
    """

    def __init__(
        self,
        kernels: Sequence[Any] | None = None,
        weights: Sequence[float] | None = None,
        normalize: bool = False,
    ) -> None:
        self.kernels = kernels
        self.weights = weights
        self.normalize = normalize

    def _given(self) -> tuple[list[Any], list[Any]]:
        """Return the kernels and their weights, unchecked but for their numbers."""
        kernels = [Cosine(), RBFKernel()] if self.kernels is None else self.kernels
        if not isinstance(kernels, list | tuple) or not kernels:
            raise ValueError(f"kernels must be a list of at least one kernel, not {kernels!r}")
        weights = [1.0] * len(kernels) if self.weights is None else self.weights
        if not hasattr(weights, "__len__") or len(weights) != len(kernels):
            raise ValueError(f"weights must be a list of {len(kernels)} numbers, not {weights!r}")
        return list(kernels), list(weights)

    def _terms(self) -> list[tuple[Similarity, float]]:
        terms = [
            (as_similarity(kernel, "Each of kernels"), real("A weight", weight))
            for kernel, weight in zip(*self._given(), strict=True)
        ]
        if not all(0 <= weight < math.inf for _, weight in terms):
            raise ValueError(f"weights must be finite and not negative, not {self.weights!r}")
        return terms

    def _in_use(self) -> list[tuple[Similarity, float]]:
        return [(kernel, weight) for kernel, weight in self._terms() if weight > 0]

    def _own_params(self) -> dict[str, Any]:
        params = super()._own_params()
        for i, (kernel, weight) in enumerate(zip(*self._given(), strict=True)):
            params |= {f"kernel_{i}": kernel, f"weight_{i}": weight}
        return params

    def _set_own(self, name: str, value: Any) -> None:
        if name in self._defaults():
            return super()._set_own(name, value)
        what, _, position = name.partition("_")
        values = self._given()[what == "weight"]
        values[int(position)] = value
        return super()._set_own(f"{what}s", values)

    def set_params(self, **params: Any) -> Self:
        """Set parameters by the names that `get_params` gives, and return self."""
        if self.kernels is None and any(name.startswith("kernel_") for name in params):
            self.kernels = self._given()[0]
        return super().set_params(**params)

    def _reader(self) -> Similarity:
        """Return the kernel whose form of the samples the others can take too."""
        kernels = [kernel for kernel, _ in self._terms()]
        return min(kernels, key=lambda k: (k._kind != "vectors", k._kind == "objects"))

    @property
    def _kind(self) -> str:  # type: ignore[override]
        return self._reader()._kind

    def _automatic(self, samples: Any = None) -> bool:
        return any(
            kernel._automatic(None if samples is None else kernel._samples(samples))
            for kernel, _ in self._terms()
        )

    def _samples(self, X: Any) -> Any:
        samples = self._reader()._samples(X)
        for kernel, _ in self._terms():
            kernel._samples(samples)
        return samples

    def _resolve(self, samples: Any) -> Self:
        kernels, weights = zip(*self._terms(), strict=True)
        resolved = [kernel._resolve(kernel._samples(samples)) for kernel in kernels]
        return self._replace(kernels=resolved, weights=list(weights))

    def _encode(self, samples: Any, vocabulary: Vocabulary) -> _core.Dataset:
        parts = (k._encode(k._samples(samples), vocabulary) for k, _ in self._in_use())
        return _core.records(len(samples), [(part, None) for part in parts])

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        terms = [(kernel._native("sim", vocabulary), weight) for kernel, weight in self._in_use()]
        return _core.sum_kernel(terms, flag("normalize", self.normalize)).erased(role == "diss")

    def _search_space(self, samples: Any) -> Space:
        space: Space = {}
        for i, (kernel, weight) in enumerate(terms := self._terms()):
            if len(terms) > 1:
                space[f"weight_{i}"] = around(weight or 1, 10, zero=True)
            space |= prefixed(f"kernel_{i}", kernel._search_space(kernel._samples(samples)))
        return space


def weighted_sum(*terms: tuple[Any, float]) -> SumKernel:
    """Return the sum of copies of some kernels, in which sums are opened up."""
    kernels, weights = [], []
    for given, factor in terms:
        kernel = given._fit_in_effect() or given
        inner = [(kernel, 1.0)]
        if type(kernel) is SumKernel and not kernel.normalize:
            inner = kernel._terms()
        kernels += [part.__sklearn_clone__() for part, _ in inner]
        weights += [float(factor * weight) for _, weight in inner]
    total = SumKernel(kernels, weights)
    total._terms()
    return total
