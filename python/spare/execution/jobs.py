"""Threads, progress bars and memory limits of long calls."""

import contextlib
import functools
import numbers
import os
import sys
import time
from collections.abc import Callable
from typing import Any

lazy from tqdm.auto import tqdm

from .. import _core

QUIET_SECONDS = 1.0
SERIAL = _core.Job(1, None)


def thread_count(n_jobs: int | None) -> int:
    """Resolve `n_jobs`: None is every usable core, and -1, -2, ... count back from that."""
    if n_jobs is None:
        return _share_of_cores()
    if not isinstance(n_jobs, (int, numbers.Integral)) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or a non-zero integer, not {n_jobs!r}")
    return int(n_jobs) if n_jobs > 0 else max(1, _core.usable_cores() + 1 + int(n_jobs))


def _share_of_cores() -> int:
    joblib = sys.modules.get("joblib")
    if joblib is None or not joblib.parallel.get_active_backend()[0].nesting_level:
        return _core.usable_cores()
    # joblib tells its worker processes their share through this variable.
    share = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(share)) if share.isdecimal() else 1


class ProgressBar:
    """Takes the fraction done; appears on a terminal or in a notebook once a second has passed."""

    _bar: Any = None

    def __init__(self, description: str) -> None:
        self._description = description
        self._start = time.monotonic()

    def __call__(self, fraction: float) -> None:
        """Show that this fraction of the work is done."""
        if self._bar is None:
            if time.monotonic() - self._start < QUIET_SECONDS or not _watched():
                return
            layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
            self._bar = tqdm(total=1000, desc=self._description, bar_format=layout, leave=False)
        self._bar.update(int(1000 * min(fraction, 1)) - self._bar.n)

    def __enter__(self) -> Callable[[float], None]:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.close()


def _watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Running(ProgressBar):
    """A context that gives the job for calls into the core."""

    def __init__(self, description: str, n_jobs: int | None) -> None:
        super().__init__(description)
        self._threads = thread_count(n_jobs)

    def __enter__(self) -> _core.Job:  # type: ignore[override]
        return _core.Job(self._threads, self)


@functools.cache
def memory_limit() -> int:
    """Return the bytes that this process can hope to get: the machine's, or its container's."""
    limits = [sys.maxsize]
    with contextlib.suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with contextlib.suppress(ValueError, OSError), open("/sys/fs/cgroup/memory.max") as limit:
        limits.append(int(limit.read()))
    return min(limits)


def require_memory(rows: int, columns: int, advice: str, itemsize: int = 8) -> None:
    """Refuse a matrix that cannot fit, before any work is done."""
    size = rows * columns * itemsize
    if size > 0.9 * memory_limit():
        raise MemoryError(
            f"A matrix of {rows:,} by {columns:,} takes {size / 1e9:.1f} GB, and this machine has "
            f"{memory_limit() / 1e9:.1f} GB. {advice}"
        )
