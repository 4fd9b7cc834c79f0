"""Files on disk and in archives, and the limits on what is read."""

import builtins
import codecs
import contextlib
import errno
import io
import os
import re
import stat
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any
lazy import gzip
lazy import zipfile
lazy import zlib

import numpy as np

from ..execution.outputs import note_read

MOST_BYTES = 4 << 30
"""The largest file, and the most that an archive may unpack to."""
MOST_EXPANSION = 200
"""How many times its own size an archive may unpack to, beyond `FREE_BYTES`."""
FREE_BYTES = 32 << 20
LONGEST_CLASS = 1000


def _archive_errors(*more: type[Exception]) -> tuple[type[Exception], ...]:
    return zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError, *more


def unpacked_limit(packed_size: int) -> int:
    """Return the most bytes that an archive of this size may unpack to."""
    return min(MOST_BYTES, max(FREE_BYTES, MOST_EXPANSION * packed_size))


def natural_key(name: str) -> tuple[list[Any], str]:
    """Order names as people do: graph_2 before graph_10, whatever the letter case."""
    parts: list[Any] = re.split(r"([0-9]+)", name.casefold())
    parts[1::2] = map(int, parts[1::2])
    return parts, name


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


class Disk:
    """Where files come from."""

    def __init__(self, encoding: str = "utf-8") -> None:
        try:
            codec = codecs.lookup(encoding).name
            "".encode(codec)
        except LookupError:
            raise ValueError(f"{encoding!r} is not a text encoding") from None
        self.encoding = "utf-8-sig" if codec == "utf-8" else codec
        self._resolved: dict[str, str] = {}
        self._links: set[str] = set()

    def read(self, path: str) -> bytes:
        """Return a file's content."""
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            self._links.add(path)
            status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise ValueError(f"{path}: not a regular file")
        if status.st_size > MOST_BYTES:
            raise ValueError(f"{path}: {status.st_size:,} bytes, over the limit of {MOST_BYTES:,}")
        note_read(status)
        with open(path, "rb", buffering=0) as stream:
            data = stream.read(status.st_size + 1)  # one call to the system, where readall has four
            return data if len(data) == status.st_size else data + stream.readall()

    def names_below(self, folder: str) -> list[str]:
        """Return the files at any depth, relative to the folder; hidden ones are left out."""

        def fail(error: OSError) -> None:
            raise error

        names: list[str] = []
        above: dict[str, set[str]] = {}
        for parent, folders, files in os.walk(folder, onerror=fail, followlinks=True):
            real, chain = os.path.realpath(parent), above.get(parent, set())
            if real in chain:  # a link to a folder that holds it
                folders.clear()
                continue
            folders[:] = [name for name in folders if not _is_hidden(name)]
            above |= {os.path.join(parent, name): chain | {real} for name in folders}
            prefix = "" if parent == folder else os.path.relpath(parent, folder) + "/"
            names += [prefix.replace(os.sep, "/") + n for n in files if not _is_hidden(n)]
        return names

    def resolve(self, path: str) -> str:
        """Return the one name of a file that has been read, however it was reached."""
        if path in self._links:
            return os.path.realpath(path)
        folder, name = os.path.split(path)
        if folder not in self._resolved:
            self._resolved[folder] = os.path.join(os.path.realpath(folder), "")
        return self._resolved[folder] + name


class Zip(Disk):
    """A zip file, seen as a folder. Nothing is written to disk."""

    def __init__(self, path: str, archive: zipfile.ZipFile, encoding: str) -> None:
        super().__init__(encoding)
        self._archive = archive
        self._members = {
            os.path.normpath(f"{path}/{member.filename}"): member
            for member in archive.infolist()
            if member.filename.rpartition("/")[2]
            and not any(map(_is_hidden, os.path.normpath(member.filename).split(os.sep)))
        }

    def read(self, path: str) -> bytes:
        """Return a member's content."""
        member = self._members.get(os.path.normpath(path))
        if member is None:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        return read_member(self._archive, member)

    def names_below(self, folder: str) -> list[str]:
        """Return the members at any depth, relative to the folder."""
        prefix = os.path.join(os.path.normpath(folder), "")
        inside = (path for path in self._members if path.startswith(prefix))
        return [path.removeprefix(prefix).replace(os.sep, "/") for path in inside]


@contextlib.contextmanager
def open_zip(path: str, what: str = "a zip file") -> Iterator[zipfile.ZipFile]:
    """Open a zip file that is within the limits; damage found while it is open is a ValueError."""
    try:
        with zipfile.ZipFile(path) as archive:
            total = sum(member.file_size for member in archive.infolist())
            note_read(status := os.stat(path))
            size = status.st_size
            if total > (limit := max(size, unpacked_limit(size))):
                raise ValueError(f"{path}: unpacks to {total:,} bytes, over the limit of {limit:,}")
            if any(not 0 <= member.header_offset < size for member in archive.infolist()):
                raise zipfile.BadZipFile("a member lies outside the file")
            yield archive
    except _archive_errors(UnicodeDecodeError) as error:
        raise ValueError(f"{path}: damaged, cut short or not {what} ({error})") from None


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Return a member's content, never unpacking more than its declared size."""
    name = f"{archive.filename}/{member.filename}"
    if member.flag_bits & 1:
        raise ValueError(f"{name}: encrypted; unpack the archive first")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name}: not packed with deflate; unpack the archive first")
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


class File:
    """One file to read."""

    __slots__ = ("disk", "path")

    def __init__(self, path: str, disk: Disk) -> None:
        self.path, self.disk = path, disk

    @property
    def suffix(self) -> str:
        """The extension in lower case, without the dot and without ".gz"."""
        return suffix_of(self.path)

    @property
    def printable(self) -> str:
        """The path as valid Unicode, whatever bytes its name has."""
        return self.path.encode(errors="backslashreplace").decode()

    @property
    def source(self) -> str:
        """The resolved path, once the file has been read."""
        return self.disk.resolve(self.path)

    def bytes(self) -> bytes:
        """Return the content, unpacked if the name ends in ".gz"."""
        data = self.disk.read(self.path)
        if self.path[-3:].lower() != ".gz":
            return data
        limit = unpacked_limit(len(data))
        try:
            with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
                stream.seek(limit)  # measures it without holding it
                if stream.read(1):
                    raise self.error(None, f"unpacks to more than the limit of {limit:,} bytes")
                stream.seek(0)
                return stream.read()
        except _archive_errors() as error:
            raise self.error(None, f"damaged, cut short or not a gzip file ({error})") from None

    def text(self, data: builtins.bytes | None = None, declared: str | None = None) -> str:
        """Return the content, which may be given, as text whose lines end in a line feed.

        An encoding that the file has `declared` takes the place of the default one.
        """
        encoding = declared if declared and self.disk.encoding == "utf-8-sig" else None
        try:
            text = (self.bytes() if data is None else data).decode(encoding or self.disk.encoding)
        except UnicodeDecodeError as error:
            raise self.error(
                error.object.count(b"\n", 0, error.start) + 1,
                f"not {error.encoding} text; save it as UTF-8, or give its encoding, such as "
                "encoding='cp1252' or encoding='utf-16'",
            ) from None
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise self.error(line, "a zero byte; this is binary data, or needs encoding='utf-16'")
        return text

    def place(self, line: int | None) -> str:
        """Name a line for a message."""
        return self.path if line is None else f"{self.path}, line {line}"

    def error(self, line: int | None, cause: str) -> ValueError:
        """Return the error for a fault of this file."""
        return ValueError(f"{self.place(line)}: {cause}")


def class_array(classes: Sequence[Any], path: str) -> Any:
    """Return classes as an array, in which each takes the room of the longest."""
    if len(longest := max(dict.fromkeys(classes), key=len)) > LONGEST_CLASS:
        cause = f"the class {longest[:20]!r}... has more than {LONGEST_CLASS:,} characters"
        raise ValueError(f"{path}: {cause}")
    return np.array(composed(classes), f"U{len(longest) or 1}")


def composed(names: Sequence[str]) -> Sequence[str]:
    """Spell accents one way, since macOS writes é as two characters and others as one."""
    plain = "".join(names).isascii()
    return names if plain else [unicodedata.normalize("NFC", name) for name in names]


def suffix_of(path: str) -> str:
    """Return a name's extension in lower case, without the dot and without ".gz"."""
    _, dot, suffix = path.lower().removesuffix(".gz").rpartition(".")
    return suffix if dot and "/" not in suffix else ""
