"""A matrix that is computed into a file, and can be continued after a kill."""

import contextlib
import errno
import io
import json
import mmap
import os
import shutil
import time
from collections.abc import Iterator
from typing import IO, Any

import numpy as np

from ..execution.writing import replacing, try_lock, write_csv
from ..measures.index import Index
lazy from ..execution.fingerprint import fingerprint
lazy from ..execution.stripes import Stripes

SAVE_SECONDS = 1.0
MOST_VALUES_AT_ONCE = 1 << 24
PROGRESS_VERSION = 2
"""Work that was recorded under another version may have other values, so it is not continued."""

type Shape = tuple[int, int]


def files_of(path: str) -> tuple[str, str, str]:
    """Return the files that a matrix takes: itself, the unfinished values, and their record."""
    path = os.path.expanduser(path)
    path = os.path.realpath(path) if os.path.islink(path) and os.path.isfile(path) else path
    return path, f"{path}.partial", f"{path}.progress"


def write_matrix(out: str, index: Index, queries: Any, resume: bool, client: Any) -> int:
    """Write a .npy or a CSV file, which appears when complete; return the rows that were reused."""
    path, partial, progress = files_of(out)
    binary, stripes = out.lower().endswith(".npy"), index.stripes(queries, client)
    shape = stripes.shape
    unfinished = os.path.exists(partial) and os.path.exists(progress)
    if unfinished and not resume:
        raise ValueError(f"{path} is unfinished; pass --resume, or delete {partial} to start again")
    if not unfinished:
        _remove_leftovers(partial, progress)
        _require_room(partial, shape)
        # What is done before the first record would be due needs no means to resume.
        small = client is None and shape[0] * shape[1] <= MOST_VALUES_AT_ONCE
        if small and (whole := stripes.at_once(SAVE_SECONDS)) is not None:
            _write(out, whole, binary)
            return 0
    job = fingerprint([index, queries])
    with open(partial, "r+b" if unfinished else "x+b", buffering=0) as stream:
        _lock(stream)
        reused = _rows_done(stream, path, job, shape) if unfinished else 0
        try:
            _reserve(stream, shape)
            _fill(stream, stripes, progress, job, reused)
        except BaseException:
            if not _record(progress).get("rows"):  # nothing worth keeping may block the next run
                stream.close()
                for file in progress, partial:
                    with contextlib.suppress(OSError):
                        os.remove(file)
            raise
        # A pipe or a device is written to, and not replaced.
        rename = binary and (os.path.isfile(path) or not os.path.lexists(path))
        if not rename:
            with _mapped(stream, shape) as (_, matrix):
                _write(out, matrix, binary)
                del matrix
    # The file is closed and no longer mapped, or Windows could neither rename nor remove it.
    if rename:
        if os.path.exists(path):
            shutil.copymode(path, partial)
        os.replace(partial, path)
    else:
        os.remove(partial)
    os.remove(progress)
    return reused


def _write(path: str, matrix: Any, binary: bool) -> None:
    if binary:
        with replacing(path) as stream:
            stream.write(_header(matrix.shape))
            stream.write(matrix.reshape(-1).view(np.uint8))
    else:
        write_csv(path, (row.tolist() for row in matrix))


def _header(shape: Shape) -> bytes:
    header = io.BytesIO()
    layout = {"descr": np.dtype(np.float64).str, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(header, layout)
    return header.getvalue()


def _size(shape: Shape) -> int:
    return len(_header(shape)) + 8 * shape[0] * shape[1]


def _lock(stream: IO[bytes]) -> None:
    if try_lock(stream) is False:
        raise ValueError(f"{stream.name} is being written by another run")


def _record(progress: str) -> dict[str, Any]:
    """Return the record of the progress; an empty one if the file is missing or holds none."""
    with contextlib.suppress(FileNotFoundError, ValueError), open(progress, "rb") as stream:
        match json.load(stream):
            case {"job": str(), "rows": int()} as record:
                return record
    return {}


def _remove_leftovers(partial: str, progress: str) -> None:
    """Remove either of a pair that has lost the other, if it is ours and no run is using it."""
    in_the_way = "is in the way of the unfinished matrix; move it, or write to another file"
    if os.path.exists(progress):
        if not _record(progress):
            raise ValueError(f"{progress} {in_the_way}")
        os.remove(progress)
    if os.path.exists(partial):
        with open(partial, "r+b") as stream:
            _lock(stream)
            if not np.lib.format.MAGIC_PREFIX.startswith(stream.read(6)):
                raise ValueError(f"{partial} {in_the_way}")
        os.remove(partial)


def _rows_done(stream: IO[bytes], path: str, job: str, shape: Shape) -> int:
    advice = f"delete {path}.partial and {path}.progress to start again"
    record, header = _record(f"{path}.progress"), _header(shape)
    if record and record.get("version") != PROGRESS_VERSION:
        raise ValueError(
            f"{path} was begun by another version of SPARE; finish it with that one, or {advice}"
        )
    if record and record["job"] != job:
        raise ValueError(f"{path} was begun with other samples or parameters; {advice}")
    whole = stream.read(len(header)) == header and stream.seek(0, os.SEEK_END) == _size(shape)
    if not (whole and record and 0 <= record["rows"] <= shape[0]):
        raise ValueError(f"The unfinished work on {path} is damaged; {advice}")
    return record["rows"]


def _no_room(partial: str, shape: Shape) -> ValueError:
    return ValueError(
        f"A matrix of {shape[0]:,} by {shape[1]:,} takes {_size(shape) / 1e6:,.1f} MB, and the "
        f"disk of {partial} has no room for it; free some, or write to another disk"
    )


def _require_room(partial: str, shape: Shape) -> None:
    if _size(shape) > shutil.disk_usage(os.path.dirname(partial) or ".").free:
        raise _no_room(partial, shape)


def _reserve(stream: IO[bytes], shape: Shape) -> None:
    """Take the file's whole space: a write to a mapped file on a full disk ends the process."""
    size = _size(shape)
    try:
        if stream.seek(0, os.SEEK_END) == 0:
            stream.write(_header(shape))
        if not _allocated(stream, size):
            while (left := size - stream.tell()) > 0:
                stream.write(bytes(min(left, 1 << 20)))
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise _no_room(stream.name, shape) from None
        raise


def _allocated(stream: IO[bytes], size: int) -> bool:
    """Reserve space without writing to it; return False where the system cannot."""
    if not hasattr(os, "posix_fallocate"):
        return False
    try:
        os.posix_fallocate(stream.fileno(), 0, size)
    except OSError as error:
        if error.errno in (errno.EINVAL, errno.EOPNOTSUPP):
            return False
        raise
    return True


@contextlib.contextmanager
def _mapped(stream: IO[bytes], shape: Shape) -> Iterator[tuple[mmap.mmap, Any]]:
    """Map the values. The block must drop its arrays, as a mapping in use cannot be closed."""
    mapping = mmap.mmap(stream.fileno(), 0)
    yield mapping, np.frombuffer(mapping, np.float64, offset=len(_header(shape))).reshape(shape)
    mapping.close()


def _fill(stream: IO[bytes], stripes: Stripes, progress: str, job: str, done: int) -> None:
    def record() -> None:
        mapping.flush()  # first, so that the count never runs ahead of the disk
        with replacing(progress) as file:
            file.write(json.dumps({"version": PROGRESS_VERSION, "job": job, "rows": done}).encode())

    with _mapped(stream, stripes.shape) as (mapping, matrix):
        record()
        saved = time.monotonic()
        try:
            for rows in stripes.fill(matrix, done):
                done = rows
                if time.monotonic() - saved >= SAVE_SECONDS:
                    record()
                    saved = time.monotonic()
        finally:
            record()
        del matrix
