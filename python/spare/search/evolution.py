"""The genetic algorithm over the settings of an estimator."""

import math
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from .._ranges import Space, settings_in
from ..learners.base import MeasureLearner
from .optimizers import GeneticAlgorithm, RealCode
from .trials import Params

TIE_BREAK = 1e-7
"""The weight of the margin beside the score: too small to outweigh one sample in a million."""
WORST = -1e300
"""The fitness of a setting that scored NaN, or that there was no budget to try."""


class Evaluator(Protocol):
    """Scores settings, perhaps on a cluster."""

    def announce(self, params: Params, sweep: list[Params]) -> None:
        """Take note of a call of `run` that is to come."""

    def run(self, params: Params, sweep: list[Params]) -> list[list[float]]:
        """Return the score and the margin of `params` with each setting in `sweep`."""


class Evolution:
    """A genetic search that can be advanced in stages."""

    def __init__(self, estimator: Any, space: Space, pop_size: int, seed: int) -> None:
        swept: Space = {}
        if isinstance(estimator, MeasureLearner):
            own = set(estimator.get_params(deep=False)) - {estimator._measure_parameter}
            swept = {name: values for name, values in space.items() if name in own}
        self.genes = {name: values for name, values in space.items() if name not in swept}
        points = max(2, round((8 if self.genes else 64) ** (1 / max(len(swept), 1))))
        self.sweep = settings_in(swept, points)
        self._records: dict[str, dict[str, Any]] = {}
        self._generation = self._improved = 0
        given = estimator.get_params()
        start = [values.fraction_of(given.get(name)) for name, values in self.genes.items()]
        self._start = start or [0.5]
        code = RealCode(None, [(0, 1)] * len(self._start))
        self._algorithm = GeneticAlgorithm(code, pop_size, 0.13, 0.8, 0.6, random_state=seed)

    def __len__(self) -> int:
        return len(self._records)

    def _setting(self, code: Any) -> tuple[str, dict[str, Any]]:
        """Return a code's key among the records, and its parameters."""
        ranges = self.genes.items()
        params = {name: values.at(at) for (name, values), at in zip(ranges, code, strict=False)}
        return repr(
            [(value, getattr(value, "get_params", dict)()) for value in params.values()]
        ), params

    def advance(
        self, evaluator: Evaluator, budget: int, stall: int, report: Callable[[int], None]
    ) -> None:
        """Evolve until `budget` settings have been tried in all, or the search has stalled."""
        if not self._records:
            self._evaluate(self._algorithm.ask([self._start]), evaluator, budget, report)
        while len(self) < budget and not self.stalled(stall):
            before = self._algorithm.performance()
            self._generation += 1
            self._evaluate(self._algorithm.ask(), evaluator, budget, report)
            if self._algorithm.performance() > before:
                self._improved = self._generation

    def stalled(self, stall: int) -> bool:
        """Tell whether nothing varies, or this many generations have brought no gain."""
        return not self.genes or self._generation - self._improved >= stall

    def _evaluate(
        self, codes: list[Any], evaluator: Evaluator, budget: int, report: Callable[[int], None]
    ) -> None:
        """Score the new settings of one generation, and tell the algorithm."""
        settings = list(map(self._setting, codes))
        new = {key: params for key, params in settings if key not in self._records}
        affordable = list(new.items())[: max(budget - len(self), 0)]
        for _, params in affordable:
            evaluator.announce(params, self.sweep)
        for key, params in affordable:
            results = np.array(evaluator.run(params, self.sweep))
            merits = np.nan_to_num(results[:, 0] + TIE_BREAK * results[:, 1], nan=WORST)
            best = int(merits.argmax())
            self._records[key] = {
                "generation": self._generation,
                "params": params | self.sweep[best],
                "score": float(results[best, 0]),
                "merit": max(float(merits[best]), WORST),
            }
            report(len(self))
        self._algorithm.tell(self._records.get(key, {}).get("merit", WORST) for key, _ in settings)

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
