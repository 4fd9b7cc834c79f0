"""The spectrum kernel on strings."""

from typing import Any, Literal

from .. import _core
from .._parameters import whole
from .._ranges import Integer, Space
from .catalogue import declare
from .feature_kernels import FeatureKernel
from .strings import OnStrings


@declare("spectrum", kernel=True, metric=True, rank=1)
class SpectrumKernel(OnStrings, FeatureKernel):
    """The dot product of two strings' counts of k-mers, the runs of k consecutive symbols.

    Its time is linear in the lengths. `diss` is the distance that it induces.

    Parameters
    ----------
    k : int, default=3
        The length of a k-mer. A shorter string counts as one feature, itself.
    normalize : bool or "tanimoto", default=True
        True gives the cosine of the counts, and "tanimoto" Σ min / Σ max. Under either, an empty
        string has 1 against another, and 0 against the rest.

    References
    ----------
    Leslie, Eskin and Noble, "The spectrum kernel: a string kernel for SVM protein classification",
    2002.

    Examples
    --------
    >>> SpectrumKernel(k=2, normalize=False).sim("banana", "ananas")
    8.0
    """

    def __init__(self, k: int = 3, normalize: bool | Literal["tanimoto"] = True) -> None:
        self.k = k
        self.normalize = normalize

    def _typed(self) -> Any:
        return _core.spectrum(whole("k", self.k), self._normalization())

    def _search_space(self, samples: Any) -> Space:
        return {"k": Integer(1, 8)}
