"""What all measures share."""

import contextlib
import functools
import numbers
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, ClassVar, Literal, Self

import numpy as np
lazy from scipy.sparse import csr_array

from .. import _core
from .._parameters import Parameters, cloned, flag, is_auto, real
from .._ranges import Space
from .._saved import Fields, saved
from ..data.estimators import owned
from ..data.samples import Floats, Integers, Vocabulary, as_objects, spread
from ..data.schema import Schema
from ..execution.jobs import Running
from .catalogue import declare
from .index import Index, require_apart
lazy from .sum_kernel import SumKernel, weighted_sum

type Role = Literal["diss", "sim"]


class Measure(Parameters):
    """A function of two samples, with nested parameters in scikit-learn's manner.

    A subclass says which samples it takes (`_samples`), fills in what depends on the data
    (`_resolve`), and hands samples and itself to the core (`_encode`, `_native`).
    """

    _state = saved(fitted="_fitted")
    _caches = ("_edited",)
    _kind = "objects"
    _index_of: ClassVar[type[Index]] = Index

    def _write_state(self, attributes: Fields) -> Fields:
        if self._fit_in_effect() is None:
            attributes.pop("_fitted", None)
            attributes.pop("_schema", None)
        return super()._write_state(attributes)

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
        samples = self._samples(X)
        fitted, own = self._resolve(samples), self._unshared()
        vars(self).update(own, _fitted=fitted, _schema=Schema.of(X, samples, self._kind))
        for inner in self._nested():
            vars(inner).pop("_edited", None)
        return self

    def _unshared(self) -> dict[str, Any]:
        """Return copies of the parameters, which the caller's objects no longer reach."""
        return {name: cloned(getattr(self, name)) for name in self._defaults()}

    def _nested(self) -> Iterator[Measure]:
        """Yield the measures that this one holds, at any depth."""
        for name in self._defaults():
            value = vars(self).get(name)
            values = (
                value.values() if type(value) is dict else value if type(value) is list else [value]
            )
            for inner in values:
                if isinstance(inner, Measure):
                    yield inner
                    yield from inner._nested()

    def _fit_in_effect(self) -> Self | None:
        """Return what `fit` resolved, unless a measure inside has been changed since."""
        if "_fitted" in vars(self) and any("_edited" in vars(inner) for inner in self._nested()):
            self._changed()
        return vars(self).get("_fitted")

    def _read(self, X: Any, pair: bool = False) -> Any:
        """Check samples, reading them as `fit` read its own."""
        if self._fit_in_effect() is not None and (schema := vars(self).get("_schema")):
            X = schema.conform(X, pair)
        return self._samples(X)

    def _in_effect(self, samples: Any) -> Self:
        """Return the resolved measure for one call; unlike a fitted one, it need not be a copy."""
        if "_fitted" in self.__dict__:
            return self.__dict__["_fitted"]
        return self if type(self)._resolve is Measure._resolve else self._resolve(samples)

    def _changed(self) -> None:
        vars(self).pop("_fitted", None)
        vars(self).pop("_schema", None)
        vars(self)["_edited"] = True

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.__dict__ and name in self._defaults():
            self._changed()
        object.__setattr__(self, name, value)

    def __init_subclass__(cls) -> None:
        for name in cls._defaults():
            value_in_effect = functools.partial(Measure._fitted_value, name=name)
            setattr(cls, f"{name}_", property(value_in_effect, doc=f"`{name}` as `fit` fixed it."))

    def _fitted_value(self, name: str) -> Any:
        if self._fit_in_effect() is None:
            raise AttributeError(f"{name}_ is set by fit")
        return getattr(self.__dict__["_fitted"], name)

    def _for_pair(self, a: Any, b: Any) -> tuple[Self, Vocabulary, _core.Dataset, _core.Dataset]:
        """Return the measure in effect for two samples, and each as a data set of its own."""
        measure, halves = self._fit_in_effect(), self._apart(a, b)
        if measure is None or halves is None:
            both = self._read([a, b], pair=True)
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
        samples = self._read(X)
        schema = vars(self).get("_schema") or Schema()
        own = Schema.of(X, samples, self._kind)
        if schema.form:  # its names and layout may be what the samples were read by
            own = replace(schema, names=schema.names or own.names)
        index = self._index_of(self._in_effect(samples), samples, role, n_jobs)
        index._schema = own
        return index

    def _matrix(
        self, role: Role, X: Any, Y: Any, n_jobs: int | None, out: Any, client: Any
    ) -> Floats:
        if out is not None:
            held = (vars(m)[name] for m in (self, *self._nested()) for name in m._defaults())
            require_apart(out, [X, Y, *held])
        alone = Y is None or Y is X
        index = self._reference(role, X if alone else Y, n_jobs)
        return index.matrix(None if alone else X, out, client)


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
        return self._reference("diss", X, n_jobs).nearest(queries, k, client)

    def within(
        self, X: Any, Y: Any = None, radius: float = 1, n_jobs: int | None = None
    ) -> csr_array:
        """Return the pairs that are at most `radius` apart, as a sparse matrix of distances.

        A distance of 0 is kept as an explicit entry. The full matrix is never held.
        """
        index = self._reference("diss", X if Y is None else Y, n_jobs)
        return index.within(None if Y is None else X, radius)

    def index(self, X: Any, n_jobs: int | None = None) -> Index:
        """Copy and prepare the samples X once, for any number of later searches.

        An unfitted measure takes its automatic values from X.

        Examples
        --------
        >>> import spare
        >>> trees = spare.Levenshtein().index(["birch", "larch", "willow"])
        >>> trees.nearest(["wilow"], k=1)
        (array([[1.]]), array([[2]]))
        """
        index = self._reference("diss", X, n_jobs)
        index.samples = owned(index.samples, X)
        if index.measure is self:
            index.measure = cloned(self)
        index.require_valid()
        return index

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

    def __add__(self, other: Similarity) -> SumKernel:
        if not isinstance(other, Similarity):
            return NotImplemented
        return weighted_sum((self, 1), (other, 1))

    def __radd__(self, zero: int) -> SumKernel:
        """Let the built-in `sum` add up kernels."""
        return weighted_sum((self, 1)) if type(zero) is int and zero == 0 else NotImplemented

    def __mul__(self, weight: float) -> SumKernel:
        if not isinstance(weight, numbers.Real):
            return NotImplemented
        return weighted_sum((self, weight))

    __rmul__ = __mul__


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
