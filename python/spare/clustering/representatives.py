"""Models of a cluster, each of which absorbs samples one at a time."""

from typing import Any, ClassVar, Self

import numpy as np

from .. import _core
from .._parameters import Parameters, cloned, option, real, whole
from .._saved import Fields, saved
from ..data.estimators import owned
from ..data.intake import kind_of
from ..data.samples import Floats, Integers
from ..data.schema import Schema
from ..measures.base import Dissimilarity, Function, as_dissimilarity
from ..measures.defaults import default_dissimilarity
from ..measures.vectors import Euclidean, Minkowski
from .workspace import SamplePool, Workspace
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
    _schema = Schema()

    def _measure(self, X: Any) -> Dissimilarity:
        """Return the measure that says what the samples are."""
        return Euclidean()

    def _native(self, pool: SamplePool) -> Any:
        raise NotImplementedError

    def _centers(self) -> Any:
        """Return the sample that stands for the cluster, as a set of one."""
        self._learnt()
        return self._kept[self._medoid : self._medoid + 1]

    def _holding(self, measure: Dissimilarity, numbers: Floats, kept: Any, medoid: int) -> Self:
        """Return a copy that has this state, and reads samples as this one does."""
        model = self._replace()
        model._numbers, model._resolved, model._schema = numbers, measure, self._schema
        if self._keeps_samples:
            model._kept, model._medoid = owned(kept), medoid
        return model

    def _changed(self) -> None:
        for name in ("_numbers", "_kept", "_medoid", "_resolved", "_schema"):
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
        measure = self._measure(X)
        samples = measure._samples(X)
        self._absorb(samples, measure._resolve(samples), [], n_jobs)
        self._schema = Schema.of(X, samples, measure._kind)
        return self

    def partial_fit(self, X: Any, n_jobs: int | None = None) -> Self:
        """Absorb the samples X in order; return self."""
        if not self.count:
            return self.fit(X, n_jobs)
        return self._absorb(self._read(X), self._resolved, [self], n_jobs)

    def update(self, sample: Any) -> Self:
        """Absorb one sample; return self."""
        return self.partial_fit([sample], 1)

    def _read(self, X: Any) -> Any:
        return self._resolved._samples(self._schema.conform(X))

    def _absorb(
        self, samples: Any, measure: Dissimilarity, models: list[Self], n_jobs: int | None
    ) -> Self:
        if len(samples) == 0:
            raise ValueError("There are no samples to absorb")
        space = Workspace(self, measure, samples, models)
        vars(self).update(vars(space.models(space.run("feed", n_jobs))[0]))
        return self

    def distances(self, X: Any, n_jobs: int | None = None) -> Floats:
        """Return the dissimilarity of each sample of X to the model."""
        self._learnt()
        space = Workspace(self, self._resolved, self._read(X), [self], compare_only=True)
        return space.run("distances", n_jobs)[:, 0]

    def diss(self, sample: Any) -> float:
        """Return the dissimilarity of one sample to the model."""
        return float(self.distances([sample], 1)[0])


class OfVectors(Representative):
    """A representative whose state is a count, a dimension, a vector, and the rest."""

    _part_keys: ClassVar[tuple[str, str]]
    """The keys under which the two arrays are saved; a "factor" is a matrix."""

    def _parts(self) -> list[Floats]:
        numbers = self._learnt()
        return np.split(numbers[2:].copy(), [int(numbers[1])])

    def _centers(self) -> Floats:
        return self._parts()[0][None]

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

    def _native(self, pool: SamplePool) -> Any:
        measure, given = pool.measure, self.measure and as_dissimilarity(self.measure)
        if isinstance(given, Function):
            return _core.centroid_by_function(given.function)
        root = isinstance(measure, Euclidean) or (isinstance(measure, Minkowski) and measure.p == 2)
        return _core.centroid(measure._native("diss", pool.vocabulary), root)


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

    def _native(self, pool: SamplePool) -> Any:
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

    def _centers(self) -> Floats:
        raise AttributeError("A hyperplane has no centre: see hyperplane_ of representatives_")

    def _native(self, pool: SamplePool) -> Any:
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

    def _centers(self) -> Floats:
        return self.corners_.mean(axis=0, keepdims=True)

    def eval(self, sample: Any) -> float:
        """Return a sample's membership."""
        return 1 - self.diss(sample)

    def _native(self, pool: SamplePool) -> Any:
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

    def _native(self, pool: SamplePool) -> Any:
        return _core.min_sod(
            pool.measure._native("diss", pool.vocabulary),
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


class Center(Representative):
    """A representative that is a newly made sample, such as a barycentre or a median graph.

    A subclass has a `measure` parameter, and supplies `_improve`. The model keeps no members: in a
    later update the centre stands for all the earlier ones, with their total weight.
    """

    _state = saved(center="_kept")
    _keeps_samples = True
    _medoid = 0
    measure: Any

    @property
    def center_(self) -> Any:
        """The centre."""
        return owned(self._centers()[0])

    def _improve(
        self, measure: Any, members: Any, weights: Floats, start: Any, job: _core.Job
    ) -> Any:
        """Return a centre whose weighted cost over the members is no higher than that of `start`.

        Both are sets of one sample. `measure` is resolved, and the arguments are in its checked
        form. Several threads may call this at once.
        """
        raise NotImplementedError

    def _cost_power(self, measure: Any) -> float:
        """Return the power of the dissimilarity that is a member's cost."""
        return 1

    def _descends(self, measure: Any) -> bool:
        """Tell whether the measure is a metric, which lets `Kmeans` skip distances."""
        return False

    def _measure(self, X: Any) -> Dissimilarity:
        return default_dissimilarity(X) if self.measure is None else as_dissimilarity(self.measure)

    def _native(self, pool: SamplePool) -> Any:
        measure = pool.measure

        def improve(members: Integers, weights: Floats, start: int, job: _core.Job) -> Any:
            present = pool.take(np.array([start]))
            return pool.add(self._improve(measure, pool.take(members), weights, present, job))

        native = measure._native("diss", pool.vocabulary)
        return _core.center(native, improve, self._cost_power(measure), self._descends(measure))

    def _write_state(self, attributes: Fields) -> Fields:
        state = super()._write_state(attributes)
        attributes.pop("_medoid", None)
        if attributes.pop("_numbers", None) is not None:
            state |= {"count": self.count, "weight": float(self._numbers[1])}
        return state

    def _read_state(self, state: Fields) -> None:
        super()._read_state(state)
        if "count" in state:
            self._numbers = np.array([state.pop("count"), state.pop("weight")], float)


def as_representative(given: Any, X: Any) -> Representative:
    """Return a clusterer's prototype; a measure stands for its `MinSod`."""
    if given is None:
        return Centroid() if kind_of(X) == "vectors" else MinSod()
    if isinstance(given, Representative):
        return given.__sklearn_clone__()
    return MinSod(cloned(as_dissimilarity(given, "representative")))
