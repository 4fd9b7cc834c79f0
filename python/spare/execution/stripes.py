"""Matrices and nearest neighbours, a stripe of rows at a time, here or on a cluster."""

import collections
import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .cluster import Cluster
from .jobs import ProgressBar, thread_count

type Floats = NDArray[np.float64]
type Integers = NDArray[np.int64]

STRIPE_SECONDS = 1.0
MOST_STRIPE_VALUES = 1 << 22

WINDOW = 1024
"""As in the core's `Tiling`: a symmetric matrix takes the pairs within each run of this many
samples with the lighter sample first, and all others with the earlier first. The two directions of
a pair can differ in the last bit, so stripes take the same one."""

_preparing = threading.Lock()


class Index(Protocol):
    """What stripes need of a measure's index."""

    measure: Any
    n_jobs: int | None

    def __len__(self) -> int: ...

    def bind(self, job: _core.Job) -> tuple[_core.Measure, Any, _core.Prepared]:
        """Return the core's measure, its vocabulary, and the prepared samples."""

    def read(self, queries: Any) -> Any:
        """Return checked queries."""

    def require_valid(self) -> None:
        """Raise for a bad parameter or sample."""

    def sides(self, queries: Any, job: _core.Job) -> tuple[_core.Prepared, _core.Prepared]:
        """Return the queries and the samples, prepared."""


class _Sides:
    """The queries and the reference, prepared once in each process that computes stripes."""

    def __init__(self, reference: Index, queries: Any, threads: int | None) -> None:
        self.reference, self.queries, self.threads = reference, queries, threads
        self._prepared: tuple[_core.Prepared, _core.Prepared] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Sides, (self.reference, self.queries, self.threads)

    def job(self) -> _core.Job:
        return _core.Job(thread_count(self.threads), None)

    def prepared(self) -> tuple[_core.Prepared, _core.Prepared]:
        if self._prepared is None:
            with _preparing:
                self._prepared = self._prepared or self.reference.sides(self.queries, self.job())
        return self._prepared

    def block(self, rows: Integers, columns: Integers) -> Floats:
        values = np.empty((len(rows), len(columns)))
        queries, samples = self.prepared()
        queries.take(rows).matrix(samples.take(columns), values, self.job())
        return values


def _timed(sides: _Sides, function: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    sides.prepared()
    start = time.perf_counter()
    value = function(sides, *arguments)
    return time.perf_counter() - start, value


def _rectangle(sides: _Sides, rows: Integers) -> Floats:
    return sides.block(rows, np.arange(len(sides.reference)))


def _triangle(sides: _Sides, rows: Integers, near: Integers, far: int) -> list[Floats]:
    """Return the rows against themselves, the rest of their window, and the later windows."""
    return [sides.block(rows, c) for c in (rows, near, np.arange(far, len(sides.reference)))]


def _neighbours(sides: _Sides, rows: Integers, k: int) -> tuple[Floats, Integers]:
    queries, samples = sides.prepared()
    return queries.take(rows).nearest(samples, k, sides.job())


class _Here:
    """Has the methods of `Cluster`, and runs each task when its result is wanted."""

    slots = 0

    def __init__(self, shared: Any) -> None:
        self._shared = shared

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return function, arguments

    def result(self, task: Any) -> Any:
        return task[0](self._shared, *task[1])


class Stripes:
    """The comparison of queries, which are the reference's samples if None, with a reference."""

    def __init__(self, reference: Index, queries: Any, client: Any) -> None:
        n_jobs = reference.n_jobs
        # Dask already runs a task on each thread of a worker.
        threads = reference.measure._threads(n_jobs) if client is None else n_jobs or 1
        checked = None if queries is None else reference.read(queries)
        self._sides = _Sides(reference, checked, threads)
        self._client = client
        self.shape = len(reference if checked is None else checked), len(reference)
        reference.require_valid()
        native, _, self._samples = reference.bind(self._sides.job())
        self._symmetric = queries is None and native.symmetric()

    def _run(
        self, done: int, width: int, task: Callable[[int, int], tuple[Any, ...]]
    ) -> Iterator[tuple[int, int, Any]]:
        """Yield each stripe's bounds and result in order; stripes grow to about a second."""
        count, sides = self.shape[0], self._sides
        here = contextlib.nullcontext(_Here(sides))
        name = type(sides.reference.measure).__name__
        with (
            here if self._client is None else Cluster(self._client, sides) as runner,
            ProgressBar(name) as report,
        ):
            running: collections.deque[tuple[int, int, Any]] = collections.deque()
            height, start = 1, done
            while running or start < count:
                while start < count and len(running) <= 2 * runner.slots:
                    stop = min(start + height, count, (start // WINDOW + 1) * WINDOW)
                    running.append((start, stop, runner.submit(_timed, *task(start, stop))))
                    start = stop
                first, last, future = running.popleft()
                seconds, value = runner.result(future)
                growth = min(8.0, STRIPE_SECONDS / max(seconds, 1e-9))
                # On a cluster, the last stripes must not keep most workers waiting.
                fair = count // (4 * runner.slots) if runner.slots else count
                tallest = min(fair, MOST_STRIPE_VALUES // max(width, 1))
                height = max(1, min(int((last - first) * growth), tallest))
                yield first, last, value
                report(1 - (1 - last / count) ** (1 + self._symmetric))

    def nearest(self, k: int) -> tuple[Floats, Integers]:
        """Return the distances and the indices of each query's nearest samples."""
        distances, indices = (np.empty((self.shape[0], k), kind) for kind in (float, np.int64))
        for start, stop, found in self._run(0, k, lambda a, b: (_neighbours, np.arange(a, b), k)):
            distances[start:stop], indices[start:stop] = found
        return distances, indices

    def at_once(self, seconds: float) -> Floats | None:
        """Return the whole matrix, or None as soon as it falls behind the pace for that time."""
        rows, columns = self._sides.prepared()
        values, start = np.empty(self.shape), time.monotonic()

        def watch(fraction: float) -> None:
            if time.monotonic() - start > fraction * seconds:
                raise TimeoutError

        try:
            rows.matrix(columns, values, _core.Job(thread_count(self._sides.threads), watch))
        except TimeoutError:
            return None
        return values

    def fill(self, out: Floats, done: int = 0) -> Iterator[int]:
        """Write the matrix, yielding how far it has come; `done` goes on from such a number."""
        count, width = self.shape
        if not self._symmetric:
            for start, stop, block in self._run(
                done, width, lambda a, b: (_rectangle, np.arange(a, b))
            ):
                out[start:stop] = block
                yield stop
            return
        work = [self._samples.take(sample).work() for sample in np.arange(count)[:, None]]
        order = np.lexsort((np.array(work), np.arange(count) // WINDOW))

        def task(start: int, stop: int) -> tuple[Any, ...]:
            far = (start // WINDOW + 1) * WINDOW
            return _triangle, order[start:stop], order[stop:far], far

        for start, stop, (own, beside, later) in self._run(done, width, task):
            _, rows, near, far = task(start, stop)
            out[np.ix_(rows, rows)] = own
            out[np.ix_(rows, near)], out[np.ix_(near, rows)] = beside, beside.T
            out[rows, far:] = later
            if not len(near):  # The window is complete, so it is mirrored in whole blocks.
                window = slice(far - WINDOW, far)
                for part in (slice(i, i + 256) for i in range(far, count, 256)):
                    out[part, window] = out[window, part].T
            yield stop
