"""Tasks on a Dask cluster. This module alone knows Dask."""

import contextlib
import importlib
import pickle
import threading
import uuid
import warnings
from collections.abc import Callable, Iterator
from typing import Any, Self

lazy import cloudpickle

CONNECT_SECONDS = 10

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
    """Give a client of the scheduler at an address."""
    with _distributed().Client(address, timeout=CONNECT_SECONDS, set_as_default=False) as client:
        yield client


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
    """A context that runs `function(shared, *arguments)` on workers, sending `shared` once."""

    def __init__(self, client: Any, shared: Any) -> None:
        if not isinstance(client, _distributed().Client):
            raise ValueError(f"client must be a dask.distributed.Client, not {client!r:.60}")
        self._client, self._shared = client, shared
        self._pending: set[Any] = set()

    def __enter__(self) -> Self:
        # A task's result, unlike scattered data, is made again if all workers that hold it die.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            self._parcel = self._submit(_Parcel, _packed(self._shared))
        # The scheduler puts tasks where their input is, so every worker gets it first.
        try:
            threads = self._client.nthreads()
            where = ({"workers": [worker], "allow_other_workers": True} for worker in threads)
            for future in [self._submit(_open, self._parcel, **place) for place in where]:
                self.result(future)
        except BaseException:
            self.__exit__()
            raise
        self.slots: int = max(1, sum(threads.values()))
        """How many tasks run at once."""
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.cancel(list(self._pending))
        self._pending.clear()

    def _submit(self, *call: Any, **options: Any) -> Any:
        future = self._client.submit(*call, key=f"spare-{uuid.uuid4().hex}", **options)
        self._pending.add(future)
        return future

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Start a task; return what `result` takes."""
        # As bytes, because Dask would look for keys and tasks within lists and dictionaries.
        return self._submit(_call, self._parcel, _packed((function, arguments)))

    def result(self, future: Any) -> Any:
        """Wait for a task, and free its result on the cluster."""
        value = future.result()
        self._pending.discard(future)
        future.release()
        return value
