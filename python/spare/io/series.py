"""Time series in the formats of the UCR and UEA archives."""

import contextlib
import re
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _core
from ..data.samples import Floats, offsets_of, part_of
from ..data.sequences import SequenceSet, without_padding
from .cells import Cells
from .files import File, class_array
from .numbers import Fault, is_comment, number_in, numbers_in, plain_rows
from .table_columns import classes_in

_STAMPED = re.compile(r"\(([^()]*),([^(),]*)\)")
_CHANNEL_END = re.compile(r"(?<=[)?])\s*:")
_BLOCK = 1 << 15


def _packed(steps: Floats, lengths: Any, file: File, lines: Sequence[int]) -> SequenceSet:
    """Drop each series' last steps where all channels are missing; `steps` has a row a step."""
    elements = steps[:, 0] if steps.shape[1] == 1 else steps
    series = without_padding(SequenceSet._of(elements, offsets_of(lengths)))
    if not series.lengths.all():
        raise file.error(lines[int(np.argmin(series.lengths))], "the series has no values")
    return series


def _respelled(cells: Cells, decimal: str | None) -> str:
    """Return the rows on their own lines as the C++ reader takes them, with 0 for each class."""
    rows = [(row.line, row.cells[1 : row.filled]) for row in cells.rows]
    mark = decimal or cells.decimal_mark(((line, cell) for cell in row) for line, row in rows)
    lines = [""] * rows[-1][0]
    for line, row in rows:
        values = numbers_in(row, lambda _, cause, at=line: cells.file.error(at, cause), mark)  # type: ignore[misc]
        lines[line - 1] = "\t".join(["0", *map(repr, values.tolist())])
    return "\n".join(lines)


def read_ucr(cells: Cells, decimal: str | None) -> tuple[SequenceSet, Any]:
    """Read rows of a class and then a series."""
    file, separator, first = cells.file, cells.text.separator, cells.head[0].line
    text, found = "\n" * (first - 1) + "\n".join(cells.text.lines[first - 1 :]), None
    if decimal != "," and separator in "\t, " and not any(mark in text for mark in '"#%'):
        with contextlib.suppress(ValueError):  # a fault, or numbers as some country writes them
            *found, classes, lines = _core.parse_ucr(file.printable, text, separator)
            cells.lines = lines.tolist()
    if found is None:
        classes = [row.cells[0] for row in cells.rows]
        for given in dict.fromkeys(classes):
            if (number_in(given, ".") or number_in(given, ",") or 0) % 1 > 0:
                cause = f"{given!r} is no class; for a table without one first, pass format='csv'"
                raise file.error(cells.lines[classes.index(given)], cause)
        found = _core.parse_ucr(file.printable, _respelled(cells, decimal), "\t")[:2]
    return SequenceSet._of(*found), classes_in(cells, classes)


class _Header:
    """The @tags of a .ts file, by their names in lower case."""

    def __init__(self, file: File) -> None:
        self.file = file
        self.tags: dict[str, tuple[int, list[str]]] = {}

    def words(self, tag: str) -> list[str]:
        return self.tags.get(tag, (0, []))[1]

    def flag(self, tag: str) -> bool:
        if tag not in self.tags:
            return False
        word = "".join(self.words(tag)[:1]).lower()
        if word not in ("true", "false"):
            raise self.file.error(self.tags[tag][0], f"@{tag} takes true or false")
        return word == "true"


def _sections(file: File) -> tuple[_Header, list[int], list[str]]:
    header, lines, rows = _Header(file), [], []
    in_data = False
    for number, line in enumerate(map(str.strip, file.text().split("\n")), 1):
        if is_comment(line):
            continue
        if in_data:
            lines.append(number)
            rows.append(line)
        elif line[0] == "@":
            tag, *words = line.split()
            header.tags[tag[1:].lower()] = number, words
            in_data = tag.lower() == "@data"
        elif header.tags or line[0] in "-+.?(0123456789":
            raise file.error(number, f"expected a tag such as @data, not {line[:20]!r}")
    if not rows:
        raise file.error(None, "no series follow @data" if in_data else "has no @data line")
    if "classlabel" not in header.tags and "targetlabel" not in header.tags:
        raise file.error(lines[0], "no @classLabel line says whether the last field is a class")
    return header, lines, rows


def _unstamped(file: File, lines: list[int], rows: list[str]) -> list[str]:
    """Turn each (time,value) into its value. The times of a series' channels must agree."""
    for line, row in zip(lines, rows, strict=True):
        if not row.startswith(("(", "?")):
            raise file.error(line, "@timeStamps is true, so values are written (time,value)")
        channels = [[t.strip() for t, _ in _STAMPED.findall(c)] for c in _CHANNEL_END.split(row)]
        stamps = {tuple(times) for times in channels if times}
        if len(stamps) > 1:
            raise file.error(line, "the channels have different time stamps; resample them alike")
    warnings.warn(f"{file.path}: time stamps are ignored; values keep their order", stacklevel=2)
    return [_STAMPED.sub(r"\2", row) for row in rows]


def _classes(header: _Header, lines: list[int], given: list[str]) -> Any:
    declared = header.words("classlabel")[1:] if header.flag("classlabel") else []
    # Some writers lower the case of the header alone, so a row's own spelling stands.
    known = set(map(str.lower, declared))
    for line, name in zip(lines, given, strict=True):
        if not name or "," in name:
            raise header.file.error(line, "the class or target is missing; is the line cut short?")
        if known and not known.issuperset(name.lower().split()):
            raise header.file.error(line, f"the class {name[:20]!r} is not listed in @classLabel")
    return class_array(given, header.file.path)


def _values(channels: list[str], fault: Fault) -> Floats:
    """Read all values in a row, a block of text at a time to bound the memory."""
    blocks: list[Floats] = []
    step = 1 + _BLOCK * len(channels) // (1 + sum(map(len, channels)))
    for start in range(0, len(channels), step):
        text = ",".join(channels[start : start + step])
        rows = plain_rows([text.replace("?", "nan") if "?" in text else text], ",")
        if rows is None:
            rows = numbers_in(text.split(","), lambda i, why: fault(sum(map(len, blocks)) + i, why))
        blocks.append(rows.ravel())
    return np.concatenate(blocks)


def read_ts(file: File) -> tuple[SequenceSet, Any]:
    """Read a .ts file: channels with colons between them, and then perhaps a class."""
    header, lines, rows = _sections(file)
    if header.flag("timestamps"):
        rows = _unstamped(file, lines, rows)
    fields = [row.split(":") for row in rows]
    y = None
    if header.flag("classlabel") or header.flag("targetlabel"):
        y = _classes(header, lines, [row.pop().strip() for row in fields])
    elif all(len(row) > 1 and not row[-1] for row in fields):  # as aeon writes them
        fields = [row[:-1] for row in fields]
    width = len(fields[0])
    for line, row in zip(lines, fields, strict=True):
        if len(row) != width or not row:
            other = f"line {lines[0]} has {width}" if width else "a series needs at least one"
            raise file.error(line, f"{len(row)} channels, but {other}")
    channels = [channel.rstrip(", \t") for row in fields for channel in row]
    table = plain_rows(channels, ",") if all(channels) else None  # if all are equally long
    counts = [c.count(",") + 1 for c in channels] if table is None else list(map(len, table))
    sizes = np.reshape(counts, (-1, width))
    lengths = sizes.max(axis=1)
    for i, j in np.argwhere(sizes != lengths[:, None]).tolist():
        if channels[i * width + j].strip() != "?":  # which stands for a whole missing channel
            raise file.error(lines[i], f"channels of {sizes[i, j]} and of {lengths[i]} values")
    if header.flag("equallength") and (lengths != lengths[0]).any():
        i = int(np.argmax(lengths != lengths[0]))
        cause = f"{lengths[i]} values, but line {lines[0]} has {lengths[0]}"
        raise file.error(lines[i], cause + " and @equalLength is true")
    if int(lengths.sum()) * width > 100 * sum(counts):
        raise file.error(None, "more than 99% of its values are in missing channels")
    offsets = offsets_of(counts)

    def fault(value: int, cause: str) -> ValueError:
        return file.error(lines[part_of(offsets, value)[0] // width], cause)

    values = _values(channels, fault) if table is None else table.ravel()
    if width == 1:
        return _packed(values[:, None], lengths, file, lines), y
    starts = offsets_of(lengths)
    firsts = (starts[:-1, None] * width + np.arange(width)).ravel() - offsets[:-1] * width
    steps = np.full((starts[-1], width), np.nan)
    steps.ravel()[np.repeat(firsts, counts) + np.arange(len(values)) * width] = values
    return _packed(steps, lengths, file, lines), y
