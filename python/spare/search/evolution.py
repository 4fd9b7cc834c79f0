"""The genetic algorithm over the settings of an estimator."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .._ranges import Space, settings_in
from ..learners.base import MeasureLearner
from .optimizers import GeneticAlgorithm, RealCode
from .trials import Trials

TIE_BREAK = 1e-7
"""The weight of the margin beside the score: too small to outweigh one sample in a million."""


class Evolution:
    """A genetic search that can be advanced in stages."""

    def __init__(self, trials: Trials, space: Space, pop_size: int, seed: int) -> None:
        self.trials = trials
        self.evaluate = trials.run
        self.announce: Callable[..., None] | None = None
        """If set, it gets the arguments of a generation's `evaluate` calls before the first."""
        estimator = trials.estimator
        swept: Space = {}
        if isinstance(estimator, MeasureLearner):
            own = set(estimator.get_params(deep=False)) - {estimator._measure_parameter}
            swept = {name: values for name, values in space.items() if name in own}
        self._genes = {name: values for name, values in space.items() if name not in swept}
        points = max(2, round((8 if self._genes else 64) ** (1 / max(len(swept), 1))))
        self._sweep = settings_in(swept, points)
        self._records: dict[str, dict[str, Any]] = {}
        self._start: list[float] = []
        self._merits: list[float] = []
        self._generation = self._improved = self._budget = 0
        self._report: Callable[[int], None] = lambda count: None
        self._bounds = [(0, 1)] * max(len(self._genes), 1)
        code = RealCode(self._fitness, self._bounds)
        self.algorithm = GeneticAlgorithm(code, pop_size, 0.13, 0.8, 0.6, random_state=seed)

    def __len__(self) -> int:
        return len(self._records)

    def _setting(self, code: Any) -> tuple[str, dict[str, Any]]:
        """Return a code's key among the records, and its parameters."""
        ranges = self._genes.items()
        params = {name: values.at(at) for (name, values), at in zip(ranges, code, strict=False)}
        return repr(
            [(value, getattr(value, "get_params", dict)()) for value in params.values()]
        ), params

    def _fitness(self, code: Any) -> float:
        self._merits.append(self._merit(*self._setting(code)))
        return self._merits[-1]

    def _look_ahead(self) -> None:
        """Announce the coming generation, which a twin that replays the merits so far reveals."""
        if self.announce is None:
            return
        past, codes = iter(self._merits), []

        def replay(code: Any) -> float:
            merit = next(past, None)
            if merit is None:
                codes.append(code)
            return merit or 0.0

        twin = self.algorithm._replace(environment=RealCode(replay, self._bounds))
        twin.initialize([self._start])
        for _ in range(self._generation):
            twin.step_up()
        new = {key: params for key, params in map(self._setting, codes) if key not in self._records}
        for params in list(new.values())[: max(self._budget - len(self), 0)]:
            self.announce(params, self._sweep)

    def _merit(self, key: str, params: dict[str, Any]) -> float:
        if key not in self._records:
            if len(self._records) >= self._budget:
                return -1e300
            results = np.array(self.evaluate(params, self._sweep))
            merits = np.nan_to_num(results[:, 0] + TIE_BREAK * results[:, 1], nan=-1e300)
            best = int(merits.argmax())
            self._records[key] = {
                "generation": self._generation,
                "params": params | self._sweep[best],
                "score": float(results[best, 0]),
                "merit": max(float(merits[best]), -1e300),
            }
            self._report(len(self._records))
        return self._records[key]["merit"]

    def advance(self, budget: int, stall: int, report: Callable[[int], None]) -> None:
        """Evolve until `budget` settings have been tried in all, or the search has stalled."""
        self._budget, self._report = budget, report
        if not self._records:
            given = self.trials.estimator.get_params()
            start = [values.fraction_of(given.get(name)) for name, values in self._genes.items()]
            self._start = start or [0.5]
            self._look_ahead()
            self.algorithm.initialize([self._start])
        while self._genes and len(self) < budget and self._generation - self._improved < stall:
            before = self.algorithm.performance()
            self._generation += 1
            self._look_ahead()
            if self.algorithm.step_up().performance() > before:
                self._improved = self._generation

    def best(self) -> dict[str, Any]:
        """Return the best record; the earliest wins a tie."""
        best = max(self._records.values(), key=lambda record: record["merit"])
        if math.isnan(best["score"]):
            raise ValueError("Every setting scored NaN")
        return best

    def history(self) -> list[dict[str, Any]]:
        """Return the generation, the parameters and the score of each evaluation."""
        shown = "generation", "params", "score"
        return [{name: record[name] for name in shown} for record in self._records.values()]
