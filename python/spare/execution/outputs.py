"""Keeps a command from writing over a file that it reads, or that it writes already."""

import contextlib
import contextvars
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

type PathLike = str | os.PathLike[str]
type FileId = tuple[int, int]


@dataclass
class _Command:
    """The files that a command has read, and the existing ones that it is going to replace."""

    read: set[FileId] = field(default_factory=set)
    outputs: dict[FileId, str] = field(default_factory=dict)


_command: contextvars.ContextVar[_Command | None] = contextvars.ContextVar("command", default=None)


@contextlib.contextmanager
def protecting_inputs() -> Iterator[None]:
    """Run a command, within which no file that is read can be replaced.

    Which files a folder or a list of files leads to is known only once they are read, so the
    readers report each file to `note_read`.
    """
    with _command.set(_Command()):
        yield


def _id_of(file: PathLike | int) -> FileId | None:
    """Return what all the names of a regular file share; None for anything else."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _is_input(out: PathLike) -> ValueError:
    return ValueError(f"{out} is an input; write the result to another file")


def note_read(status: os.stat_result) -> None:
    """Record that a file is being read, and refuse it if it is an output of the command."""
    if command := _command.get():
        file = status.st_dev, status.st_ino
        if file in command.outputs:
            raise _is_input(command.outputs[file])
        command.read.add(file)


def require_unread(path: PathLike) -> None:
    """Refuse to write a file that the command has read."""
    if (command := _command.get()) and _id_of(path) in command.read:
        raise _is_input(path)


def require_new_outputs(
    outputs: Iterable[PathLike | None], inputs: Iterable[PathLike | None] = ()
) -> None:
    """Refuse, before any work, outputs that cannot be written or would replace something in use.

    That is an input, another of the outputs, or the file that printing is redirected to, by any of
    its names. None stands for an option that was not given. Pipes and devices may be shared.
    """
    read = {_id_of(os.path.expanduser(path)) for path in inputs if path is not None}
    written: set[FileId | str | None] = set()
    for out in (os.path.expanduser(path) for path in outputs if path is not None):
        file, target = _id_of(out), os.path.realpath(out)
        folder = os.path.dirname(target)
        if os.path.isdir(target) or not os.path.basename(out):
            raise ValueError(f"{out or repr(out)}: not a file in a folder that exists")
        if file is None and os.path.exists(out):
            continue
        if not os.path.isdir(folder):
            raise ValueError(f"{out}: not a file in a folder that exists")
        if not os.access(folder, os.W_OK):
            raise ValueError(f"{out}: its folder cannot be written to")
        if file is not None:
            if file in read:
                raise _is_input(out)
            if file in (_id_of(1), _id_of(2)):
                raise ValueError(f"{out} also receives what is printed; name another file")
            require_unread(out)
            if command := _command.get():
                command.outputs[file] = out
        name = file or (target.casefold() if sys.platform in ("darwin", "win32") else target)
        if name in written:
            raise ValueError(f"{out} is given for two outputs; name another file for one")
        written.add(name)
