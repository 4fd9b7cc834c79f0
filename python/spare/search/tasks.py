"""The parts of an automatic search that a checkpoint remembers and a cluster runs."""

import contextlib
import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..execution.cluster import Cluster
from ..execution.fingerprint import fingerprint
from .budget import Allowance, OutOfTime, check_time
from .cached_learners import knn_trials
from .evaluations import Checkpoint
from .final_estimators import Candidate, Family
from .problem import Problem
from .trials import Params, Trials, with_params

CANNOT_RUN = ValueError, ArithmeticError, MemoryError, RuntimeError
"""What a candidate raises on data that it does not suit; NumPy's LinAlgError is a ValueError."""
NO_TIME, CLOCK = "over the budget", "out of processor time"


def validate(problem: Problem, family: Family, count: int, seconds: float) -> dict[str, Any]:
    """Return, as plain values, a family's validated and skipped models and what they cost."""
    allowance = Allowance(seconds)
    result: dict[str, Any] = {"validated": [], "skipped": []}
    try:
        check_time()
        for recipe, said in family.trials(problem, count, allowance):
            if said is None:
                result["skipped"].append([*family.names(recipe), recipe.get("reason", NO_TIME)])
            else:
                result["validated"].append([recipe, said.score, said.packed()])
    except OutOfTime:
        result["skipped"].append([*family.names(None), CLOCK])
        result["unfinished"] = True
    except CANNOT_RUN as error:
        result["skipped"].append([*family.names(None), str(error) or type(error).__name__])
    return result | {"spent": allowance.spent}


def score_setting(
    problem: Problem, candidate: Candidate, count: int, params: Params, sweep: list[Params]
) -> dict[str, Any]:
    """Return the score and the margin of k-NN with each setting, or why it cannot run."""
    check_time()
    try:
        knn = with_params(problem.knn(candidate.measure), params)
        part = problem.part(count, candidate.steps)
        samples = knn.measure._samples(part.samples)
        cache = Trials(None, samples, part.y, part.folds, None).cache(knn)
        tried = knn_trials(problem, count, part, cache, sweep)
        return {"results": [[said.score, margin] for said, margin in tried]}
    except CANNOT_RUN as error:
        return {"results": [[np.nan, 0]] * len(sweep), "error": str(error) or type(error).__name__}


class Tasks:
    """Runs `function(problem, *arguments)` here or on a cluster, unless a checkpoint has it."""

    def __init__(
        self, problem: Problem, checkpoint: Checkpoint | None, cluster: Cluster | None
    ) -> None:
        self._problem, self._checkpoint, self._cluster = problem, checkpoint, cluster
        self._known = {} if checkpoint is None else checkpoint.results
        self._started: dict[str, Any] = {}

    def announce(self, function: Callable[..., Any], *arguments: Any) -> None:
        """Start a task on the cluster, ahead of the call that asks for its result."""
        if self._cluster is not None:
            key = fingerprint([function.__name__, arguments])
            if key not in self._known and key not in self._started:
                self._started[key] = self._cluster.submit(function, *arguments)

    def run(self, function: Callable[..., Any], *arguments: Any) -> dict[str, Any]:
        """Return a task's result."""
        if self._checkpoint is None and self._cluster is None:
            return function(self._problem, *arguments)
        key = fingerprint([function.__name__, arguments])
        if key in self._known:
            return self._known[key]
        if self._cluster is None:
            result = function(self._problem, *arguments)
        else:
            self.announce(function, *arguments)
            result = self._cluster.result(self._started.pop(key))
        if self._checkpoint is not None and "unfinished" not in result:
            self._checkpoint.add(key, result)
        return result


@dataclass
class SettingScorer:
    """Scores a candidate's settings for an `Evolution`, and keeps the latest error."""

    tasks: Tasks
    candidate: Candidate
    count: int
    error: str = "no setting has a score"

    def announce(self, params: Params, sweep: list[Params]) -> None:
        """Start a setting on the cluster."""
        self.tasks.announce(score_setting, self.candidate, self.count, params, sweep)

    def run(self, params: Params, sweep: list[Params]) -> list[list[float]]:
        """Return the score and the margin of `params` with each setting in `sweep`."""
        result = self.tasks.run(score_setting, self.candidate, self.count, params, sweep)
        self.error = result.get("error", self.error)
        return result["results"]


@contextlib.contextmanager
def running(problem: Problem, checkpoint: Checkpoint | None, client: Any) -> Iterator[Tasks]:
    """Give the tasks of a search; however it ends, the checkpoint has all that finished."""
    with contextlib.ExitStack() as stack:
        cluster = None
        if client is not None:
            shared = copy.copy(problem)
            shared.n_jobs = problem.n_jobs or 1  # Dask runs a task on each thread of a worker
            cluster = stack.enter_context(Cluster(client, shared))
        if checkpoint is not None:
            stack.callback(checkpoint.write)
        yield Tasks(problem, checkpoint, cluster)
