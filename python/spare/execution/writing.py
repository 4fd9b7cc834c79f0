"""Files that appear whole or not at all, and CSV that a spreadsheet shows as it is."""

import contextlib
import csv
import io
import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator
from typing import IO, Any
lazy import fcntl

from .outputs import require_unread

ABANDONED_SECONDS = 3600
"""Where there are no locks, a draft that has not changed for this long has lost its writer."""

_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_DRAFT = re.compile(r"\.spare-[0-9a-f]{16}\.tmp")

_next_sweep: dict[str, float] = {}


def try_lock(stream: IO[bytes]) -> bool | None:
    """Lock a file until it is closed or the process dies.

    Returns False if it is locked already, and None if the system has no such locks.
    """
    if os.name != "posix":
        return None
    try:
        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:
        return None
    return True


def _remove_draft(draft: str) -> None:
    shutil.rmtree(f"{draft}.d", ignore_errors=True)  # see `draft_folder`
    with contextlib.suppress(OSError):
        os.remove(draft)


def _remove_abandoned_drafts(folder: str) -> None:
    """Remove what killed writers have left in a folder; a living one holds its draft's lock."""
    start = time.monotonic()
    if start < _next_sweep.get(folder, 0):
        return
    with contextlib.suppress(OSError):
        for name in filter(_DRAFT.fullmatch, os.listdir(folder)):
            draft = os.path.join(folder, name)
            with contextlib.suppress(OSError), open(draft, "r+b") as stream:
                locked = try_lock(stream)
                if locked is None and time.time() - os.path.getmtime(draft) > ABANDONED_SECONDS:
                    stream.close()  # Windows removes no open file
                    _remove_draft(draft)
                elif locked:
                    _remove_draft(draft)
    # Writing many files into a large folder must not list it each time.
    _next_sweep.clear()
    if (spent := time.monotonic() - start) > 0.001:
        _next_sweep[folder] = start + 20 * spent


def _new_draft(folder: str) -> IO[bytes]:
    while True:
        stream = open(os.path.join(folder, f".spare-{os.urandom(8).hex()}.tmp"), "xb")  # noqa: SIM115
        # Until it is locked, another writer can take it for an abandoned one.
        if try_lock(stream) is not False and os.path.exists(stream.name):
            return stream
        stream.close()


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """Write beside a file, and take its place only if the block ends well."""
    given = os.path.expanduser(path)
    if os.path.exists(given) and not os.path.isfile(given):  # a pipe or a device
        with open(given, "wb") as device:
            yield device
        return
    require_unread(given)
    target = os.path.realpath(given)
    folder, draft = os.path.dirname(target), None
    _remove_abandoned_drafts(folder)
    try:
        with _new_draft(folder) as stream:
            draft = stream.name
            if os.path.exists(target):
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            if os.name != "posix":
                stream.close()  # Windows renames no open file; elsewhere the lock is still needed
            os.replace(draft, target)
    except OSError as error:
        # The user knows the file by the name that they gave.
        if error.errno and (draft is None or error.filename in (draft, None)):
            raise OSError(error.errno, error.strerror, given) from None
        raise
    finally:
        if draft is not None:
            _remove_draft(draft)


@contextlib.contextmanager
def draft_folder(parent: str) -> Iterator[str]:
    """Give a new hidden folder, which is removed afterwards unless it has been renamed."""
    _remove_abandoned_drafts(parent)
    stream = _new_draft(parent)  # an empty draft beside the folder holds the lock
    try:
        os.mkdir(folder := f"{stream.name}.d")
        yield folder
    finally:
        stream.close()
        _remove_draft(stream.name)


def as_text(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    if not isinstance(value, str) or _NUMBER.fullmatch(value):
        return value
    formula = value.startswith(("\t", "\r")) or value.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + value if formula else value


def write_csv(path: str, rows: Iterable[Iterable[Any]]) -> None:
    """Write rows as UTF-8 CSV. Text is quoted, so that no other separator can split it."""
    with replacing(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8", errors="backslashreplace", newline="")
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows(map(as_text, row) for row in rows)
        text.detach()
