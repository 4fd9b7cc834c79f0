"""Initialisers of `Kmeans`, each of which picks k distinct samples."""

from typing import Any, ClassVar

import numpy as np

from .. import _core
from .._parameters import Parameters, real, whole
from ..data.samples import Integers, Vocabulary
from ..execution.jobs import Running
from ..measures.base import as_dissimilarity
from ..measures.defaults import default_dissimilarity


class Seeding(Parameters):
    """An initialiser that the core knows by name."""

    _name: ClassVar[str]

    def _native(self, X: Any, k: int, measure: Any, seed: int, n_jobs: int | None) -> Any:
        return _core.Seeding(self._name, seed, [])


class FirstK(Seeding):
    """The first k samples."""

    _name = "first"


class RandomK(Seeding):
    """Uniform draws without replacement."""

    _name = "random"


class KmeansPlusPlus(Seeding):
    """Greedy k-means++: each seed is the best of a few drawn in proportion to their cost."""

    _name = "k-means++"


class MeasuredSeeding(Seeding):
    """An initialiser that compares all pairs of samples."""

    measure: Any

    def _rule(self, seed: int) -> Any:
        raise NotImplementedError

    def pick(self, X: Any, k: int, seed: int = 0, n_jobs: int | None = None) -> Integers:
        """Return the positions of k seeds among the samples X."""
        given = self.measure
        measure = default_dissimilarity(X) if given is None else as_dissimilarity(given)
        samples, vocabulary = measure._samples(X), Vocabulary()
        measure = measure._resolve(samples)
        encoded = measure._encode(samples, vocabulary)
        native = measure._native("diss", vocabulary)
        with Running(type(self).__name__, measure._threads(n_jobs)) as job:
            return np.array(self._rule(seed).choose(native, encoded, whole("k", k), job))

    def _native(self, X: Any, k: int, measure: Any, seed: int, n_jobs: int | None) -> Any:
        seeding = self._replace(measure=self.measure or measure)
        return _core.Seeding("", seed, seeding.pick(X, k, seed, n_jobs).tolist())


class ProbabilisticDiss(MeasuredSeeding):
    """Draws samples in inverse proportion to their sum of distances, so mostly central ones.

    `measure` is by default the representative's.
    """

    def __init__(self, measure: Any = None) -> None:
        self.measure = measure

    def _rule(self, seed: int) -> Any:
        return _core.CentralRule(seed)


class SamplingSeeding(MeasuredSeeding):
    """Picks anchors that are far apart, and takes the medoid of the samples around each.

    Parameters
    ----------
    measure : Dissimilarity or callable, optional
        By default the representative's.
    alpha : float
        The weight of the noise in an anchor's score; 0 is a farthest-first traversal.
    cache_size : int
        Of the `MinSod` that finds each medoid.
    """

    def __init__(self, measure: Any = None, alpha: float = 0.1, cache_size: int = 100) -> None:
        self.measure = measure
        self.alpha = alpha
        self.cache_size = cache_size

    def _rule(self, seed: int) -> Any:
        cache_size = whole("cache_size", self.cache_size)
        return _core.AnchorRule(real("alpha", self.alpha), cache_size, seed)


class Dbcrimes2Init(MeasuredSeeding):
    """Picks the samples with the most neighbours nearer than the first denser one.

    Parameters
    ----------
    measure : Dissimilarity or callable, optional
        By default the representative's.
    radius : float
        Of a sample's neighbourhood.
    stop : float
        It is an error if a seed scores less than this share of the first.
    sigma : float
        The width of the density. 0 is automatic, and suits distances from 0 to 1.
    """

    def __init__(
        self, measure: Any = None, radius: float = 1, stop: float = 0, sigma: float = 0
    ) -> None:
        self.measure = measure
        self.radius = radius
        self.stop = stop
        self.sigma = sigma

    def _numbers(self) -> list[float]:
        return [real(name, getattr(self, name)) for name in list(self._defaults())[1:]]

    def _rule(self, seed: int) -> Any:
        return _core.PeakRule(*self._numbers())


class DbcrimesInit(Dbcrimes2Init):
    """Picks the densest sample, lowers the density around it, and repeats.

    `psi` is how far that reaches, 0 being automatic; the others are as in `Dbcrimes2Init`.
    """

    def __init__(
        self,
        measure: Any = None,
        radius: float = 1,
        stop: float = 0,
        sigma: float = 0,
        psi: float = 0,
    ) -> None:
        super().__init__(measure, radius, stop, sigma)
        self.psi = psi

    def _rule(self, seed: int) -> Any:
        return _core.SubtractiveRule(*self._numbers())
