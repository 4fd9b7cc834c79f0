"""A matrix that is computed into a file, and can be continued after a kill."""

import contextlib
import json
import os
import shutil
import time
from collections.abc import Iterator
from typing import Any
lazy import fcntl

import numpy as np

from ..execution.writing import replacing, write_csv
from ..measures.index import Index
lazy from ..execution.fingerprint import fingerprint

SAVE_SECONDS = 1.0
MOST_VALUES_AT_ONCE = 1 << 24


@contextlib.contextmanager
def _alone(partial: str) -> Iterator[None]:
    """Keep a second run off the file. The system frees the lock if this one is killed."""
    with open(partial, "rb") as stream:
        if os.name == "posix":
            try:
                fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise ValueError(f"{partial} is being written by another run") from None
            except OSError:  # a file system without locks
                pass
        yield


def _rows_done(path: str, identity: str, shape: tuple[int, int]) -> tuple[Any, int]:
    advice = f"delete {path}.partial and {path}.progress to start again"
    try:
        with open(f"{path}.progress", "rb") as stream:
            progress = json.load(stream)
        same, done = progress["job"] == identity, range(shape[0] + 1).index(progress["rows"])
        matrix = np.lib.format.open_memmap(f"{path}.partial", "r") if same else None
    except ValueError, LookupError, TypeError:
        same, matrix = True, None
    if not same:
        raise ValueError(f"{path} was begun with other samples or parameters; {advice}")
    if matrix is None or (matrix.shape, matrix.dtype) != (shape, np.dtype(np.float64)):
        raise ValueError(f"The unfinished work on {path} is damaged; {advice}")
    return np.lib.format.open_memmap(f"{path}.partial", "r+"), done


def _require_room(partial: str, shape: tuple[int, int]) -> None:
    """A full disk would end the process at a write to the map, so the room is checked first."""
    size, free = 8 * shape[0] * shape[1], shutil.disk_usage(os.path.dirname(partial) or ".").free
    if size > free:
        raise ValueError(
            f"A matrix of {shape[0]:,} by {shape[1]:,} takes {size / 1e9:.1f} GB, and the disk of "
            f"{partial} has {free / 1e9:.1f} GB free"
        )


def _write(path: str, matrix: Any) -> None:
    if path.lower().endswith(".npy"):
        with replacing(path) as stream:
            np.save(stream, matrix)
    else:
        write_csv(path, (row.tolist() for row in matrix))


def write_matrix(path: str, reference: Index, queries: Any, resume: bool, client: Any) -> int:
    """Write a .npy or a CSV file, which appears when complete; return the rows that were reused."""
    stripes = reference.stripes(queries, client)
    partial, progress = f"{path}.partial", f"{path}.progress"
    unfinished = os.path.exists(partial) and os.path.exists(progress)
    if unfinished and not resume:
        raise ValueError(f"{path} is unfinished; pass --resume, or delete {partial} to start again")
    if not unfinished:
        _require_room(partial, stripes.shape)
        for leftover in progress, partial:
            with contextlib.suppress(FileNotFoundError):
                os.remove(leftover)
        # What is done before the first record would be due needs no means to resume.
        small = client is None and stripes.shape[0] * stripes.shape[1] <= MOST_VALUES_AT_ONCE
        if small and (whole := stripes.at_once(SAVE_SECONDS)) is not None:
            _write(path, whole)
            return 0
    identity = fingerprint([reference, queries])

    def record(rows: int) -> None:
        matrix.flush()  # first, so that the count never runs ahead of the disk
        with replacing(progress) as stream:
            stream.write(json.dumps({"job": identity, "rows": rows}).encode())

    if unfinished:
        matrix, reused = _rows_done(path, identity, stripes.shape)
    else:
        matrix, reused = np.lib.format.open_memmap(partial, "w+", np.float64, stripes.shape), 0
        record(0)
    with _alone(partial):
        done, saved = reused, time.monotonic()
        try:
            for done in stripes.fill(np.asarray(matrix), reused):
                if time.monotonic() - saved >= SAVE_SECONDS:
                    record(done)
                    saved = time.monotonic()
        finally:
            if done:
                record(done)
            else:  # nothing worth keeping stands in the way of the next run
                os.remove(progress)
                os.remove(partial)
        if path.lower().endswith(".npy"):
            os.replace(partial, path)
        else:
            _write(path, matrix)
            os.remove(partial)
        os.remove(progress)
    return reused
