"""Models of a cluster, each of which absorbs samples one at a time."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np

from .. import _core
from .._parameters import Parameters, option, real, whole
from .._saved import Fields, saved
from ..data.intake import kind_of
from ..data.samples import Floats, Vocabulary, join, take
from ..execution.jobs import Running
from ..measures.base import Dissimilarity, Function, as_dissimilarity
from ..measures.defaults import default_dissimilarity
from ..measures.vectors import Euclidean, Minkowski
lazy from ..fuzzy.evaluators import Gaussian


class Representative(Parameters):
    """A model of the samples that it has absorbed. Nothing can be removed from it."""

    _state = saved(fitted_measure="_resolved")
    _keeps_samples: ClassVar[bool] = False
    _numbers: Floats
    """The core's state, which starts with the count."""
    _kept: Any
    _medoid: int
    _resolved: Dissimilarity

    def _measure(self, X: Any) -> Dissimilarity:
        """Return the measure that says what the samples are."""
        return Euclidean()

    def _native(self, measure: Dissimilarity, vocabulary: Vocabulary) -> Any:
        raise NotImplementedError

    def _changed(self) -> None:
        for name in ("_numbers", "_kept", "_medoid", "_resolved"):
            vars(self).pop(name, None)

    def _learnt(self) -> Floats:
        if not self.count:
            raise ValueError(f"This {type(self).__name__} is empty: call update or fit first")
        return self._numbers

    @property
    def count(self) -> int:
        """The number of samples absorbed."""
        return int(self._numbers[0]) if "_numbers" in vars(self) else 0

    def fit(self, X: Any, n_jobs: int | None = None) -> Self:
        """Start afresh, and absorb the samples X in order; return self."""
        return self._absorb([], X, n_jobs)

    def partial_fit(self, X: Any, n_jobs: int | None = None) -> Self:
        """Absorb the samples X in order; return self."""
        return self._absorb([self] if self.count else [], X, n_jobs)

    def update(self, sample: Any) -> Self:
        """Absorb one sample; return self."""
        return self.partial_fit([sample], 1)

    def _absorb(self, models: Sequence[Representative], X: Any, n_jobs: int | None) -> Self:
        space = Workspace(self, X, models)
        if space.size == 0:
            raise ValueError("There are no samples to absorb")
        vars(self).update(vars(space.models(space.run("feed", n_jobs))[0]))
        return self

    def distances(self, X: Any, n_jobs: int | None = None) -> Floats:
        """Return the dissimilarity of each sample of X to the model."""
        self._learnt()
        return Workspace(self, X, [self], light=True).run("distances", n_jobs)[:, 0]

    def diss(self, sample: Any) -> float:
        """Return the dissimilarity of one sample to the model."""
        return float(self.distances([sample], 1)[0])


class Workspace:
    """Some models and some new samples, handed to the core together.

    A `light` one has only what comparing needs, so it cannot go on learning. Samples that are
    `checked` have the measure's form already.
    """

    def __init__(
        self,
        prototype: Representative,
        X: Any,
        models: Sequence[Representative] = (),
        light: bool = False,
        checked: bool = False,
    ) -> None:
        measure = models[0]._resolved if models else prototype._measure(X)
        self._samples = X if checked else measure._samples(X)
        self.size = len(self._samples)
        self.measure = measure if models else measure._resolve(self._samples)
        self._prototype = prototype = models[0] if models else prototype
        states: list[tuple[Any, Any]] = [(model._numbers, ()) for model in models]
        if prototype._keeps_samples and models:
            kept = [m._kept[m._medoid : m._medoid + 1] if light else m._kept for m in models]
            ends = np.cumsum([len(part) for part in kept]).tolist()
            states = [
                (np.array([1.0, 0]) if light else model._numbers, range(end - len(part), end))
                for model, part, end in zip(models, kept, ends, strict=True)
            ]
            self._samples = join([*kept, self._samples])
        vocabulary = Vocabulary()
        encoded = self.measure._encode(self._samples, vocabulary)
        self._native = _core.Workspace(prototype._native(self.measure, vocabulary), encoded, states)

    def run(self, method: str, n_jobs: int | None, *arguments: Any) -> Any:
        """Call one of the core's learners."""
        with Running(type(self._prototype).__name__, self.measure._threads(n_jobs)) as job:
            return getattr(self._native, method)(*arguments, job)

    def models(self, states: Sequence[tuple[Floats, Any, int]]) -> list[Any]:
        """Return a representative for each state that the core gave."""
        models = []
        for numbers, kept, medoid in states:
            model = self._prototype._replace()
            model._numbers, model._resolved = numbers, self.measure
            if model._keeps_samples:
                model._kept, model._medoid = take(self._samples, kept), medoid
            models.append(model)
        return models


class OfVectors(Representative):
    """A representative whose state is a count, a dimension, a vector, and the rest."""

    _part_keys: ClassVar[tuple[str, str]]
    """The keys under which the two arrays are saved; a "factor" is a matrix."""

    def _parts(self) -> list[Floats]:
        numbers = self._learnt()
        return np.split(numbers[2:].copy(), [int(numbers[1])])

    def _write_state(self, attributes: Fields) -> Fields:
        state = super()._write_state(attributes)
        if attributes.pop("_numbers", None) is not None:
            first, second = self._parts()
            second = second.reshape(len(first), -1) if self._part_keys[1] == "factor" else second
            state |= {"count": self.count, self._part_keys[0]: first, self._part_keys[1]: second}
        return state

    def _read_state(self, state: Fields) -> None:
        super()._read_state(state)
        if "count" in state:
            first, second = (np.ravel(state.pop(key)) for key in self._part_keys)
            self._numbers = np.concatenate([[state.pop("count"), len(first)], first, second])


class Centroid(OfVectors):
    """The mean of vectors. A sample's dissimilarity is that of `measure` from the mean.

    Parameters
    ----------
    measure : Dissimilarity on vectors or callable, optional
        `Euclidean` by default.

    Examples
    --------
    >>> Centroid().fit([[0, 0], [6, 8]]).diss([0, 0])
    5.0
    """

    _part_keys = "mean", "sum"

    def __init__(self, measure: Any = None) -> None:
        self.measure = measure

    @property
    def mean_(self) -> Floats:
        """The mean."""
        return self._parts()[0]

    def _measure(self, X: Any) -> Dissimilarity:
        measure = Euclidean() if self.measure is None else as_dissimilarity(self.measure)
        if measure._kind != "vectors" and not isinstance(measure, Function):
            raise ValueError(f"Only vectors have a mean: use MinSod with {measure!r}")
        return Euclidean() if isinstance(measure, Function) else measure

    def _native(self, measure: Dissimilarity, vocabulary: Vocabulary) -> Any:
        given = self.measure and as_dissimilarity(self.measure)
        if isinstance(given, Function):
            return _core.centroid_by_function(given.function)
        root = isinstance(measure, Euclidean) or (isinstance(measure, Minkowski) and measure.p == 2)
        return _core.centroid(measure._native("diss", vocabulary), root)


class Mahalanobis(OfVectors):
    """The mean and spread of n vectors: the distance is under n(λI + S)⁻¹, S being their scatter.

    Parameters
    ----------
    regularization : float
        λ, which dominates on data of a small scale.
    """

    _part_keys = "mean", "factor"

    def __init__(self, regularization: float = 1) -> None:
        self.regularization = regularization

    @property
    def mean_(self) -> Floats:
        """The mean."""
        return self._parts()[0]

    @property
    def inverse_covariance_(self) -> Floats:
        """n(λI + S)⁻¹."""
        mean, factor = self._parts()
        inverse = np.linalg.inv(factor.reshape(len(mean), -1))
        return self.count * inverse @ inverse.T

    def _native(self, measure: Dissimilarity, vocabulary: Vocabulary) -> Any:
        return _core.mahalanobis(real("regularization", self.regularization))


class Rlse(OfVectors):
    """The least-squares hyperplane through vectors whose last coordinate is the output.

    A sample's dissimilarity is its absolute residual.
    """

    _part_keys = "hyperplane", "factor"

    @property
    def hyperplane_(self) -> Floats:
        """The slopes, and then the intercept."""
        return self._parts()[0]

    def _native(self, measure: Dissimilarity, vocabulary: Vocabulary) -> Any:
        return _core.rlse()


class FuzzyHyperbox(OfVectors):
    """The bounding box of vectors in the unit cube; the dissimilarity is 1 minus the membership.

    Parameters
    ----------
    gamma : float
        How fast the membership falls outside the box.
    membership : "simpson" or "trapezoidal"
        The mean over the coordinates, or the least.
    """

    _part_keys = "lower", "upper"

    def __init__(self, gamma: float = 1, membership: str = "simpson") -> None:
        self.gamma = gamma
        self.membership = membership

    @property
    def corners_(self) -> Floats:
        """The lower and the upper corner."""
        return np.array(self._parts())

    def eval(self, sample: Any) -> float:
        """Return a sample's membership."""
        return 1 - self.diss(sample)

    def _native(self, measure: Dissimilarity, vocabulary: Vocabulary) -> Any:
        shape = option("membership", self.membership, {"simpson": 0, "trapezoidal": 1})
        return _core.hyperbox(real("gamma", self.gamma), shape)


class MinSod(Representative):
    """The medoid of a bounded cache: the sample with the least sum of distances to the others.

    It models samples of any kind. Once the cache is full, a new sample replaces the farther from
    the medoid of two random ones. Each pair is measured once, as if the measure were symmetric.

    Parameters
    ----------
    measure : Dissimilarity or callable, optional
        By default one that suits the samples.
    cache_size : int
        With at most this many samples the medoid is exact.
    power : float
        The exponent of the distances in the sums.
    seed : int

    Examples
    --------
    >>> MinSod().fit(["cat", "cart", "card", "art"]).medoid_
    'cart'
    """

    _state = saved(samples="_kept", medoid="_medoid")
    _keeps_samples = True
    _proportional: ClassVar[bool] = False

    def __init__(
        self, measure: Any = None, cache_size: int = 20, power: float = 1, seed: int = 1
    ) -> None:
        self.measure = measure
        self.cache_size = cache_size
        self.power = power
        self.seed = seed

    @property
    def samples_(self) -> Any:
        """The cached samples."""
        self._learnt()
        return self._kept

    @property
    def medoid_(self) -> Any:
        """The cached sample with the least sum of distances."""
        return self.samples_[self._medoid]

    @property
    def distances_(self) -> Floats:
        """The matrix of distances among the cached samples."""
        return self._learnt()[1:].reshape(len(self._kept), -1).copy()

    @property
    def sods_(self) -> Floats:
        """Each cached sample's sum of distances, to the `power`."""
        return (self.distances_**self.power).sum(axis=0)

    def _measure(self, X: Any) -> Dissimilarity:
        return default_dissimilarity(X) if self.measure is None else as_dissimilarity(self.measure)

    def _native(self, measure: Dissimilarity, vocabulary: Vocabulary) -> Any:
        return _core.min_sod(
            measure._native("diss", vocabulary),
            whole("cache_size", self.cache_size),
            real("power", self.power),
            self._proportional,
            whole("seed", self.seed, 0),
        )

    def _write_state(self, attributes: Fields) -> Fields:
        state = super()._write_state(attributes)
        if attributes.pop("_numbers", None) is not None:
            state |= {"count": self.count, "distances": self.distances_}
        return state

    def _read_state(self, state: Fields) -> None:
        super()._read_state(state)
        if "count" in state:
            self._numbers = np.append(float(state.pop("count")), state.pop("distances"))


class FuzzyMinSod(MinSod):
    """A `MinSod` with a `membership` function of the distance from the medoid.

    That is any function of a number, such as `PiecewiseLinear`; `Gaussian()` by default.
    """

    def __init__(
        self,
        measure: Any = None,
        cache_size: int = 20,
        power: float = 1,
        seed: int = 1,
        membership: Any = None,
    ) -> None:
        super().__init__(measure, cache_size, power, seed)
        self.membership = membership

    def _membership_at(self, distance: float) -> float:
        return float((self.membership or Gaussian())(distance))

    @property
    def memberships_(self) -> Floats:
        """The membership of each cached sample."""
        return np.array([self._membership_at(d) for d in self.distances_[self._medoid]])

    def eval(self, sample: Any) -> float:
        """Return a sample's membership."""
        return self._membership_at(self.diss(sample))


class PFuzzyMinSod(FuzzyMinSod):
    """A `FuzzyMinSod` that evicts with a chance in proportion to the distance from the medoid."""

    _proportional = True


def as_representative(given: Any, X: Any) -> Representative:
    """Return a clusterer's prototype; a measure stands for its `MinSod`."""
    if given is None:
        return Centroid() if kind_of(X) == "vectors" else MinSod()
    if isinstance(given, Representative):
        return given.__sklearn_clone__()
    return MinSod(as_dissimilarity(given, "representative"))
