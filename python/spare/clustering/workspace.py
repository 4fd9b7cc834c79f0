"""How representatives and samples cross to the core and back."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _core
from ..data.samples import Floats, Integers, Vocabulary, join, take
from ..execution.jobs import Running
from ..measures.base import Dissimilarity
lazy from .representatives import Representative

type State = tuple[Floats, Any, int]
"""A model's numbers, the positions of the samples that it keeps, and which one is its centre."""

ONE_SAMPLE = np.array([1.0, 0])
"""The numbers of a model that keeps samples and has absorbed only one."""


class SamplePool:
    """The samples that the core knows by position: the given ones, and then the centres made."""

    def __init__(self, measure: Dissimilarity, samples: Any) -> None:
        self.measure = measure
        self.vocabulary = Vocabulary()
        self.encoded = measure._encode(samples, self.vocabulary)
        self._given = samples
        self._made: list[Any] = []
        self._lock = threading.Lock()

    def take(self, positions: Integers) -> Any:
        """Return some samples; made ones must come after the given ones."""
        count = len(self._given)
        if not self._made or positions[-1] < count:
            return take(self._given, positions)
        made = [self._made[i - count] for i in positions[positions >= count]]
        given = positions[positions < count]
        return join([take(self._given, given), *made]) if len(given) else join(made)

    def add(self, sample: Any) -> tuple[_core.Dataset, int]:
        """Add a set of one sample; return it as the core takes it, and its position."""
        sample = self.measure._samples(sample)
        if len(sample) != 1:
            raise ValueError(f"A centre is one sample, not {len(sample)}")
        with self._lock:
            self._made.append(sample)
            position = len(self._given) + len(self._made) - 1
            return self.measure._encode(sample, self.vocabulary), position


class Workspace:
    """Some models and some new samples, handed to the core together.

    With `compare_only`, a model brings only its centre, so it cannot go on learning. The samples
    are in the checked form of `measure`, which is resolved.
    """

    def __init__(
        self,
        prototype: Representative,
        measure: Dissimilarity,
        samples: Any,
        models: Sequence[Representative] = (),
        compare_only: bool = False,
    ) -> None:
        self.prototype, self.measure = prototype, measure
        states: list[tuple[Any, Any]] = [(model._numbers, ()) for model in models]
        if prototype._keeps_samples and models:
            kept = [model._centers() if compare_only else model._kept for model in models]
            ends = np.cumsum([len(part) for part in kept]).tolist()
            states = [
                (ONE_SAMPLE if compare_only else model._numbers, range(end - len(part), end))
                for model, part, end in zip(models, kept, ends, strict=True)
            ]
            samples = join([*kept, samples])
        self._pool = SamplePool(measure, samples)
        self._native = _core.Workspace(prototype._native(self._pool), self._pool.encoded, states)

    def run(self, method: str, n_jobs: int | None, *arguments: Any) -> Any:
        """Call one of the core's learners."""
        with Running(type(self.prototype).__name__, self.measure._threads(n_jobs)) as job:
            return getattr(self._native, method)(*arguments, job)

    def models(self, states: Sequence[State]) -> list[Any]:
        """Return a representative for each state that the core gave."""
        keeps = self.prototype._keeps_samples
        return [
            self.prototype._holding(
                self.measure, numbers, self._pool.take(kept) if keeps else None, i
            )
            for numbers, kept, i in states
        ]
