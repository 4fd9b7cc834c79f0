"""Tasks on a Dask cluster. This module alone knows Dask."""

import contextlib
import importlib
import logging
import pickle
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import Any, Self
lazy import asyncio

lazy import cloudpickle

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 0.5
"""How often a job looks for workers that have joined."""

_opening = threading.Lock()


def _distributed() -> Any:
    try:
        return importlib.import_module("distributed")
    except ModuleNotFoundError:
        raise ModuleNotFoundError(
            "Work on a cluster needs Dask: pip install 'dask[distributed]'"
        ) from None


@contextlib.contextmanager
def connect(address: str) -> Iterator[Any]:
    """Give a client of the scheduler at an address, with Dask's log of tracebacks silenced."""
    dask = _distributed()
    logging.disable(logging.CRITICAL)
    try:
        with dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False) as client:
            yield client
    finally:
        logging.disable(logging.NOTSET)


class _Parcel:
    """What all tasks of a job need. It travels as bytes, and each worker opens it once."""

    def __init__(self, packed: bytes) -> None:
        self._packed = packed
        self._content: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Parcel, (self._packed,)

    def content(self) -> Any:
        with _opening:
            if self._content is None:
                self._content = pickle.loads(self._packed)
        return self._content


def _open(parcel: _Parcel) -> None:
    parcel.content()


def _packed(value: Any) -> bytes:
    return cloudpickle.dumps(value)


def _call(parcel: _Parcel, task: bytes) -> Any:
    function, arguments = pickle.loads(task)
    return function(parcel.content(), *arguments)


class Cluster:
    """A context that runs `function(shared, *arguments)` on workers, sending `shared` once.

    Losing the scheduler, or closing the client, raises a `ConnectionError`.
    """

    def __init__(self, client: Any, shared: Any) -> None:
        if not isinstance(client, _distributed().Client):
            raise ValueError(f"client must be a dask.distributed.Client, not {client!r:.60}")
        self._client, self._shared = client, shared
        self._pending: set[Any] = set()
        self._threads: dict[str, int] = {}
        self._counted = 0.0

    def __enter__(self) -> Self:
        # A task's result, unlike scattered data, is made again if all workers that hold it die.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            self._parcel = self._submit(_Parcel, _packed(self._shared))
        try:
            for future in self._greet_workers():
                self.result(future)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        if self._client.status == "running":
            with contextlib.suppress(ConnectionError), self._connected():
                self._client.cancel(list(self._pending))
        self._pending.clear()

    @contextlib.contextmanager
    def _connected(self) -> Iterator[None]:
        """Turn Dask's many ways to report a lost cluster into one; a task's own error passes."""
        dask = _distributed()
        try:
            yield
        except dask.KilledWorker:
            raise RuntimeError(
                "Each Dask worker that ran a task of this job died, perhaps for lack of memory; "
                "see the workers' logs"
            ) from None
        except (Exception, asyncio.CancelledError) as error:
            cancelled = isinstance(error, CancelledError | asyncio.CancelledError)
            lost = isinstance(error, dask.comm.CommClosedError) or self._client.status != "running"
            if not (cancelled or lost):
                raise
            raise ConnectionError(
                "The Dask cluster dropped the job: its scheduler has gone, or the client was "
                "closed. Connect again, and repeat or resume the job"
            ) from error

    def _greet_workers(self) -> list[Any]:
        """Send `shared` to the workers that are new: the scheduler puts tasks where it is."""
        with self._connected():
            known, self._threads = self._threads, self._client.nthreads()
        self._counted = time.monotonic()
        return [
            self._submit(_open, self._parcel, workers=[worker], allow_other_workers=True)
            for worker in self._threads.keys() - known.keys()
        ]

    @property
    def slots(self) -> int:
        """How many tasks run at once, which changes as workers come and go."""
        return max(1, sum(self._threads.values()))

    def _submit(self, *call: Any, **options: Any) -> Any:
        with self._connected():
            future = self._client.submit(*call, key=f"spare-{uuid.uuid4().hex}", **options)
        self._pending.add(future)
        return future

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Start a task; return what `result` takes."""
        if time.monotonic() - self._counted > RECOUNT_SECONDS:
            self._greet_workers()
        # As bytes, because Dask would look for keys and tasks within lists and dictionaries.
        return self._submit(_call, self._parcel, _packed((function, arguments)))

    def result(self, future: Any) -> Any:
        """Wait for a task, and free its result on the cluster."""
        with self._connected():
            value = future.result()
        self._pending.discard(future)
        future.release()
        return value
