"""A search's evaluations, remembered in a file and computed on a cluster."""

import contextlib
import copy
import json
import os
import time
from collections.abc import Iterator
from typing import Any

from ..execution.cluster import Cluster
from ..execution.fingerprint import fingerprint
from ..execution.outputs import require_new_outputs
from ..execution.writing import replacing
from .trials import Trials, with_params

SAVE_SECONDS = 1.0

type Params = dict[str, Any]


class Checkpoint:
    """The seed of a search, and the results of the settings that it has evaluated."""

    def __init__(self, path: str | os.PathLike[str], seed: int, any_seed: bool) -> None:
        """With `any_seed`, the seed of an earlier run takes the place of `seed`."""
        self._path = os.path.expanduser(path)
        require_new_outputs([self._path])
        self._state: dict[str, Any] = {"search": None, "seed": int(seed), "results": {}}
        if os.path.exists(self._path):
            self._state = self._read()
        self.seed: int = self._state["seed"] if any_seed else seed
        self.results: dict[str, Any] = self._state["results"]
        self._saved = time.monotonic()

    def _read(self) -> dict[str, Any]:
        with open(self._path, "rb") as stream, contextlib.suppress(ValueError, RecursionError):
            found = json.load(stream) if stream.peek(1).startswith(b"{") else {}
            match found:
                case {"search": str(), "seed": int(), "results": dict()}:
                    return found
        raise ValueError(
            f"{self._path} is not the checkpoint of a search by this version of SPARE; "
            "delete it, or name another file"
        )

    def claim(self, trials: Trials, settings: Any) -> None:
        """Tie the file to the data and settings of a search; one of another search is refused."""
        data = trials.samples, trials.y, trials.folds
        identity = fingerprint([data, trials.estimator, trials.scoring, settings, self.seed])
        if self._state["search"] not in (None, identity) and self.results:
            raise ValueError(
                f"{self._path} is the checkpoint of a search with other data or settings; "
                "delete it, or name another file"
            )
        self._state |= {"search": identity, "seed": self.seed}
        self.write()

    def add(self, key: str, result: Any) -> None:
        """Remember one result; the file is written about once a second."""
        self.results[key] = result
        if time.monotonic() - self._saved >= SAVE_SECONDS:
            self.write()

    def write(self) -> None:
        """Bring the file up to date."""
        with replacing(self._path) as stream:
            stream.write(json.dumps(self._state).encode())
        self._saved = time.monotonic()


class Evaluations:
    """Stands in for `Trials.run`."""

    def __init__(
        self, trials: Trials, checkpoint: Checkpoint | None, cluster: Cluster | None
    ) -> None:
        self._trials, self._checkpoint, self._cluster = trials, checkpoint, cluster
        self._known = {} if checkpoint is None else checkpoint.results
        self._started: dict[str, Any] = {}

    def announce(self, params: Params, sweep: list[Params]) -> None:
        """Start a setting on the cluster, ahead of the call that asks for its result."""
        key = fingerprint([params, sweep])
        if self._cluster is not None and key not in self._known and key not in self._started:
            self._started[key] = self._cluster.submit(Trials.run, params, sweep)

    def run(self, params: Params, sweep: list[Params]) -> list[list[float]]:
        """Return the score and the margin of `params` with each setting in `sweep`."""
        key = fingerprint([params, sweep])
        if key in self._known:
            return self._known[key]
        if self._cluster is None:
            result = self._trials.run(params, sweep)
        else:
            self.announce(params, sweep)
            result = self._cluster.result(self._started.pop(key))
        if self._checkpoint is not None:
            self._checkpoint.add(key, result)
        return result


def _for_workers(trials: Trials) -> Trials:
    """Dask already runs a task on each thread of a worker, so each takes one thread."""
    given = trials.estimator.get_params()
    serial = {key: 1 for key, v in given.items() if key.split("__")[-1] == "n_jobs" and v is None}
    trials = copy.copy(trials)
    trials.estimator = with_params(trials.estimator, serial)
    return trials


@contextlib.contextmanager
def evaluating(trials: Trials, checkpoint: Checkpoint | None, client: Any) -> Iterator[Evaluations]:
    """Give the evaluations of a search; however it ends, the checkpoint has all that finished."""
    with contextlib.ExitStack() as stack:
        cluster = (
            None if client is None else stack.enter_context(Cluster(client, _for_workers(trials)))
        )
        if checkpoint is not None:
            stack.callback(checkpoint.write)
        yield Evaluations(trials, checkpoint, cluster)
