"""Files that appear whole or not at all, and CSV that a spreadsheet shows as it is."""

import contextlib
import csv
import io
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from typing import IO, Any

_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """Write beside a file, and take its place only if the block ends well."""
    given = os.path.expanduser(path)
    if os.path.exists(given) and not os.path.isfile(given):  # a pipe or a device
        with open(given, "wb") as device:
            yield device
        return
    target = os.path.realpath(given)
    draft = os.path.join(os.path.dirname(target), f".spare-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as stream:
            if os.path.exists(target):
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.filename == draft:
            raise OSError(error.errno, error.strerror, given) from None
        raise
    finally:
        with contextlib.suppress(OSError):
            os.remove(draft)


def require_new_output(out: str, inputs: Iterable[str | None]) -> None:
    """Refuse, before any work, a result that cannot be written or would replace an input."""
    if os.path.isdir(out) or not os.path.isdir(os.path.dirname(out) or "."):
        raise ValueError(f"{out}: not a file in a folder that exists")
    for given in inputs:
        if given and os.path.exists(out) and os.path.exists(given) and os.path.samefile(out, given):
            raise ValueError(f"{out} is an input; write the result to another file")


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
