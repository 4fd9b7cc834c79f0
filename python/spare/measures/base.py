"""What all measures share."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any, Literal, Self

import numpy as np
lazy from scipy.sparse import csr_array

from .. import _core
from .._parameters import Parameters, flag, is_auto, real, whole
from .._ranges import Space
from .._saved import saved
from ..data.samples import Floats, Integers, Vocabulary, as_objects, spread
from ..execution.jobs import Running, memory_limit
from .catalogue import declare
from .index import Index

type Role = Literal["diss", "sim"]


class Measure(Parameters):
    """A function of two samples, with nested parameters in scikit-learn's manner.

    A subclass says which samples it takes (`_samples`), fills in what depends on the data
    (`_resolve`), and hands samples and itself to the core (`_encode`, `_native`).
    """

    _state = saved(fitted="_fitted")
    _kind = "objects"

    @classmethod
    def _usual(cls) -> Self:
        """Return the measure that its declared name stands for in commands and searches."""
        return cls()

    def _samples(self, X: Any) -> Any:
        """Check samples, and return them in this measure's form; that form is accepted again."""
        raise NotImplementedError

    def _resolve(self, samples: Any) -> Self:
        """Return a copy in which nothing is left to depend on the data."""
        return self.__sklearn_clone__()

    def _encode(self, samples: Any, vocabulary: Vocabulary) -> _core.Dataset:
        raise NotImplementedError

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        raise NotImplementedError

    def _search_space(self, samples: Any) -> Space:
        """Return the ranges in which to search a resolved measure's parameters."""
        return {}

    def _automatic(self, samples: Any = None) -> bool:
        """Tell whether a value is left to choose from these samples, or if None from any."""
        values = self._own_params().values()
        return any(v._automatic() if isinstance(v, Measure) else is_auto(v) for v in values)

    def _threads(self, n_jobs: int | None) -> int | None:
        """Threads only fight over the interpreter where a Python function does the work."""
        return 1 if n_jobs is None and self._calls_python() else n_jobs

    def _calls_python(self) -> bool:
        values = self._own_params().values()
        return any(v._calls_python() if isinstance(v, Measure) else callable(v) for v in values)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fix the automatic values, and the attributes in use, from the samples X.

        Afterwards each parameter is also an attribute with a trailing underscore, such as
        `sigma_`, that holds the value in effect. Returns self.
        """
        self.__dict__["_fitted"] = self._resolve(self._samples(X))
        return self

    def _in_effect(self, samples: Any) -> Self:
        """Return the resolved measure for one call; unlike a fitted one, it need not be a copy."""
        if "_fitted" in self.__dict__:
            return self.__dict__["_fitted"]
        return self if type(self)._resolve is Measure._resolve else self._resolve(samples)

    def _changed(self) -> None:
        self.__dict__.pop("_fitted", None)

    def __setattr__(self, name: str, value: Any) -> None:
        if "_fitted" in self.__dict__:
            self._changed()
        object.__setattr__(self, name, value)

    def __init_subclass__(cls) -> None:
        for name in cls._defaults():
            value_in_effect = functools.partial(Measure._fitted_value, name=name)
            setattr(cls, f"{name}_", property(value_in_effect, doc=f"`{name}` as `fit` fixed it."))

    def _fitted_value(self, name: str) -> Any:
        if "_fitted" not in self.__dict__:
            raise AttributeError(f"{name}_ is set by fit")
        return getattr(self.__dict__["_fitted"], name)

    def _for_pair(self, a: Any, b: Any) -> tuple[Self, Vocabulary, _core.Dataset, _core.Dataset]:
        """Return the measure in effect for two samples, and each as a data set of its own."""
        measure, halves = self.__dict__.get("_fitted"), self._apart(a, b)
        if measure is None or halves is None:
            both = self._samples([a, b])
            if measure is None and self._automatic(both):
                raise ValueError(
                    f"{type(self).__name__} has automatic values, which one pair cannot fix: "
                    "call fit(X) first, or give every parameter"
                )
            measure, halves = self._in_effect(both), halves or (both[:1], both[1:])
        vocabulary = Vocabulary()
        first, second = (measure._encode(half, vocabulary) for half in halves)
        return measure, vocabulary, first, second

    def _apart(self, a: Any, b: Any) -> tuple[Any, Any] | None:
        """Return two graphs that are packed already as a set each, which spares joining them."""
        if hasattr(a, "_origin") and hasattr(b, "_origin") and self._kind == "graphs":
            with contextlib.suppress(ValueError):  # checked together, they get the right number
                return self._samples([a]), self._samples([b])
        return None

    def _pair(self, role: Role, a: Any, b: Any) -> float:
        measure, vocabulary, first, second = self._for_pair(a, b)
        with Running(type(self).__name__, self._pair_threads()) as job:
            return measure._native(role, vocabulary).pair(first, second, job)

    def _pair_threads(self) -> int | None:
        return 1

    def _reference(self, role: Role, X: Any, n_jobs: int | None) -> Index:
        samples = self._samples(X)
        return Index(self._in_effect(samples), samples, role, n_jobs)

    def _matrix(
        self, role: Role, X: Any, Y: Any, n_jobs: int | None, out: Any, client: Any
    ) -> Floats:
        alone = Y is None or Y is X
        reference = self._reference(role, X if alone else Y, n_jobs)
        return reference.matrix(None if alone else X, out, client)


class Dissimilarity(Measure):
    """A measure that is 0 or more, and larger the more two samples differ."""

    def diss(self, a: Any, b: Any) -> float:
        """Return the dissimilarity from sample `a` to sample `b`."""
        return self._pair("diss", a, b)

    def pairwise(
        self,
        X: Any,
        Y: Any = None,
        n_jobs: int | None = None,
        out: Floats | None = None,
        client: Any = None,
    ) -> Floats:
        """Return the matrix of dissimilarities from each sample of X to each of Y, or of X.

        `n_jobs=None` uses every core. `out` is a C-ordered float64 array to write into, which
        may be memory-mapped. An unfitted measure takes its automatic values from Y, or else X.
        With a `dask.distributed` `client`, its cluster computes the same values.
        """
        return self._matrix("diss", X, Y, n_jobs, out, client)

    def nearest(
        self, queries: Any, X: Any, k: int = 1, n_jobs: int | None = None, client: Any = None
    ) -> tuple[Floats, Integers]:
        """Return the distances and the indices of each query's `k` nearest samples of X.

        Each row is ordered by distance, then by index, and has at most `len(X)` entries. The
        full matrix is never held. `n_jobs` and `client` are as for `pairwise`.
        """
        return self._reference("diss", X, n_jobs).nearest(queries, whole("k", k), client)

    def within(
        self, X: Any, Y: Any = None, radius: float = 1, n_jobs: int | None = None
    ) -> csr_array:
        """Return the pairs that are at most `radius` apart, as a sparse matrix of distances.

        A distance of 0 is kept as an explicit entry. The full matrix is never held.
        """
        reference = self._reference("diss", X if Y is None else Y, n_jobs)
        with reference.running() as job:
            rows, columns = reference.sides(None if Y is None else X, job)
            arrays = rows.within(columns, real("radius", radius), memory_limit() // 100, job)
        return csr_array(arrays, shape=(len(rows), len(columns)))

    def components(self, X: Any, radius: float, n_jobs: int | None = None) -> Integers:
        """Return a group number per sample; steps of at most `radius` link a group's members."""
        reference = self._reference("diss", X, n_jobs)
        with reference.running() as job:
            return reference.sides(None, job)[0].components(real("radius", radius), job)

    def _typical(self, samples: Any) -> float:
        """Return a resolved measure's median non-zero value on some of the samples, or 1."""
        values = Index(self, spread(samples, 96), "diss", None).matrix()
        values = values[(values > 0) & np.isfinite(values)]
        return float(np.median(values)) if values.size else 1.0


class Similarity(Measure):
    """A measure that is larger the more alike two samples are; a kernel."""

    def sim(self, a: Any, b: Any) -> float:
        """Return the similarity of sample `a` to sample `b`."""
        return self._pair("sim", a, b)

    def gram(
        self,
        X: Any,
        Y: Any = None,
        n_jobs: int | None = None,
        out: Floats | None = None,
        client: Any = None,
    ) -> Floats:
        """Return the matrix of similarities of each sample of X to each of Y, or of X.

        The arguments are those of `Dissimilarity.pairwise`.
        """
        return self._matrix("sim", X, Y, n_jobs, out, client)


@declare("function")
class Function(Dissimilarity, Similarity):
    """A Python function of two samples as a dissimilarity or a similarity.

    A bare function works wherever a measure does. Wrap it to call `pairwise`, `nearest` or
    `gram` on it, or to declare it `symmetric`, which halves the calls on one data set.

    Examples
    --------
    >>> Function(lambda a, b: len(a ^ b), symmetric=True).pairwise([{1, 2}, {2, 3}])
    array([[0., 2.],
           [2., 0.]])
    """

    def __init__(self, function: Callable[[Any, Any], float], symmetric: bool = False) -> None:
        self.function = function
        self.symmetric = symmetric

    def _samples(self, X: Any) -> list[Any]:
        return as_objects(X)

    def _encode(self, samples: list[Any], vocabulary: Vocabulary) -> _core.Dataset:
        return _core.objects(tuple(samples))

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        symmetric = flag("symmetric", self.symmetric)
        return _core.python_measure(self.function, role == "diss", symmetric)


def as_dissimilarity(given: Any, name: str = "measure") -> Dissimilarity:
    """Return a parameter that must be a dissimilarity or a function."""
    if isinstance(given, Similarity) and not isinstance(given, Dissimilarity):
        raise ValueError(f"{name} must be a dissimilarity: try Complement({given!r})")
    return given if isinstance(given, Dissimilarity) else _as_function(given, name)


def as_similarity(given: Any, name: str = "kernel") -> Similarity:
    """Return a parameter that must be a similarity or a function."""
    if isinstance(given, Dissimilarity) and not isinstance(given, Similarity):
        raise ValueError(f"{name} must be a similarity: try RBFKernel({given!r}, sigma='auto')")
    return given if isinstance(given, Similarity) else _as_function(given, name)


def _as_function(given: Any, name: str) -> Function:
    if isinstance(given, type) or not callable(given):
        raise ValueError(f"{name} must be a measure object or a function, not {given!r}")
    return Function(given)
