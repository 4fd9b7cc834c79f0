"""The genetic algorithm on any Python fitness function."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

import numpy as np

from .. import _core
from .._parameters import Parameters, flag, option, real, seed_of, whole
from .._saved import saved
from ..execution.jobs import Running


class DiscreteCode(Parameters):
    """Codes of `length` integers from `low` to `high` inclusive.

    Parameters
    ----------
    fitness : callable or None
        Takes a code as an integer array, and returns a finite number; higher is better.
        `ask` and `tell` need none.
    length, low, high : int
    uniform_rate, two_point_rate : float
        The chance of a uniform crossover, and otherwise of one at two points rather than one.
    """

    def __init__(
        self,
        fitness: Callable[[Any], float] | None,
        length: int = 16,
        low: int = 0,
        high: int = 1,
        uniform_rate: float = 0.33,
        two_point_rate: float = 0.5,
    ) -> None:
        self.fitness = fitness
        self.length = length
        self.low = low
        self.high = high
        self.uniform_rate = uniform_rate
        self.two_point_rate = two_point_rate

    def _native(self, seed: int) -> Any:
        ends = (whole(name, getattr(self, name), -(2**63)) for name in ("low", "high"))
        rates = (real(name, getattr(self, name)) for name in ("uniform_rate", "two_point_rate"))
        return _core.DiscreteCode(self.fitness, whole("length", self.length), *ends, *rates, seed)


class RealCode(Parameters):
    """Codes of bounded real numbers.

    Parameters
    ----------
    fitness : callable or None
        Takes a code as an array, and returns a finite number; higher is better.
        `ask` and `tell` need none.
    bounds : sequence
        Per gene `(low, high)`, or `(low, high, "log")` to search in equal ratios.
    """

    def __init__(
        self, fitness: Callable[[Any], float] | None, bounds: Sequence[Sequence[Any]]
    ) -> None:
        self.fitness = fitness
        self.bounds = bounds

    def _native(self, seed: int) -> Any:
        bounds = []
        for bound in self.bounds:
            if not hasattr(bound, "__len__") or len(bound) < 2 or [*bound[2:]] not in ([], ["log"]):
                raise ValueError(f"A bound is (low, high) or (low, high, 'log'), not {bound!r}")
            bounds.append((real("low", bound[0]), real("high", bound[1]), len(bound) == 3))
        return _core.RealCode(self.fitness, bounds, seed)


class GeneticAlgorithm(Parameters):
    """Maximise an environment's fitness over a population of distinct codes.

    Call `run`, or call `initialize` and then `step_up` once per generation. To evaluate the codes
    yourself, say on a cluster, alternate `ask` and `tell` instead; the results are the same.

    Parameters
    ----------
    environment : DiscreteCode or RealCode
    pop_size : int
    elitism : float
        The share of the population that passes unchanged to the next generation.
    cross_rate, mute_rate : float
        The chance that two parents are crossed, and that a child is mutated.
    selection : "tournament" or "roulette"
        Roulette needs a fitness of at least 0.
    tournament_size : int
    max_evolutions, stall_evolutions, target
        `run` ends after this many generations, after this many in a row with the same best
        fitness (0: never), or when the best fitness reaches the target.
    registry : bool
        Remember each code's fitness, so that no code is evaluated twice.
    random_state : int, optional
    n_jobs : int, optional
        Threads that call the fitness function at once. They gain only if it releases the
        interpreter lock, as NumPy and this library do. Results are the same for any number.

    Attributes
    ----------
    history_ : ndarray
        The best fitness after each generation.

    Examples
    --------
    >>> ones = DiscreteCode(sum, length=12)
    >>> GeneticAlgorithm(ones, target=12, random_state=0).run().performance()
    12.0
    """

    _state = saved("history_")
    _caches = ("_first",)

    def __init__(
        self,
        environment: DiscreteCode | RealCode,
        pop_size: int = 20,
        elitism: float = 0.1,
        cross_rate: float = 0.8,
        mute_rate: float = 0.3,
        selection: str = "tournament",
        tournament_size: int = 3,
        max_evolutions: int = 100,
        stall_evolutions: int = 0,
        target: float | None = None,
        registry: bool = False,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.environment = environment
        self.pop_size = pop_size
        self.elitism = elitism
        self.cross_rate = cross_rate
        self.mute_rate = mute_rate
        self.selection = selection
        self.tournament_size = tournament_size
        self.max_evolutions = max_evolutions
        self.stall_evolutions = stall_evolutions
        self.target = target
        self.registry = registry
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _running(self) -> Running:
        return Running("Evolving", 1 if self.n_jobs is None else self.n_jobs)

    def _started(self) -> Any:
        if "_optimizer" not in vars(self):
            raise ValueError(
                "The genetic algorithm has not been initialised: call run or ask first"
            )
        return self._optimizer

    def _native(self) -> Any:
        if not isinstance(self.environment, DiscreteCode | RealCode):
            raise ValueError("environment must be a DiscreteCode or a RealCode")
        counts = "pop_size", "tournament_size", "max_evolutions", "stall_evolutions"
        settings: dict[str, Any] = {name: whole(name, getattr(self, name), 0) for name in counts}
        settings |= {n: real(n, getattr(self, n)) for n in ("elitism", "cross_rate", "mute_rate")}
        selections = {"tournament": "Tournament", "roulette": "Roulette"}
        settings["selection"] = option("selection", self.selection, selections)
        settings["target"] = None if self.target is None else real("target", self.target)
        settings["registry"] = flag("registry", self.registry)
        seed = seed_of(self.random_state)
        return _core.optimizer(self.environment._native(seed), settings, seed)

    def _evaluating(self) -> Running:
        if getattr(self.environment, "fitness", True) is None:
            raise ValueError(
                "The environment has no fitness function: give one, or use ask and tell"
            )
        return self._running()

    def initialize(self, codes: Any = ()) -> Self:
        """Start from the fittest of the given codes, filled up with random ones; return self."""
        optimizer = self._native()
        with self._evaluating() as job:
            optimizer.initialize(_listed(codes), job)
        self._optimizer, self._first = optimizer, False
        self.history_ = np.empty(0)
        return self

    def ask(self, codes: Any = None) -> list[Any]:
        """Return the next generation's codes whose fitness is not known; there may be none.

        The same codes come again until `tell` is called. With `codes`, or at the first call, the
        algorithm starts anew, as in `initialize`.
        """
        if codes is None and "_optimizer" in vars(self):
            return list(map(np.array, self._optimizer.ask(None)))
        optimizer = self._native()
        asked = optimizer.ask([] if codes is None else _listed(codes))
        self._optimizer, self._first = optimizer, True
        self.history_ = np.empty(0)
        return list(map(np.array, asked))

    def tell(self, fitnesses: Iterable[float]) -> Self:
        """Complete the generation with a fitness for each code that `ask` gave; return self."""
        self._started().tell([real("A fitness", fitness) for fitness in fitnesses])
        if not self._first:
            self.history_ = np.append(self.history_, self.performance())
        self._first = False
        return self

    def step_up(self) -> Self:
        """Run one generation; return self."""
        with self._evaluating() as job:
            self._started().step_up(job)
        self.history_ = np.append(self.history_, self.performance())
        return self

    def run(self, codes: Any = ()) -> Self:
        """Initialise, and run generations until a limit is met; return self."""
        self.initialize(codes)
        with self._running() as job:
            self.history_ = np.array(self._optimizer.execute(job))
        return self

    def solution(self, rank: int = 0) -> Any:
        """Return the code of a rank; rank 0 is the best ever evaluated."""
        return self._started().solution(whole("rank", rank, 0))

    def performance(self, rank: int = 0) -> float:
        """Return the fitness of a rank."""
        return self._started().performance(whole("rank", rank, 0))


def _listed(codes: Any) -> list[Any]:
    return [np.asarray(code).tolist() for code in codes]


class PGeneticAlgorithm(GeneticAlgorithm):
    """A `GeneticAlgorithm` for which `n_jobs=None` means every core rather than one."""

    def _running(self) -> Running:
        return Running("Evolving", self.n_jobs)
