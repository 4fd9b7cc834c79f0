"""The text format of the TU Dortmund collection."""

import os
import re
from typing import Any

import numpy as np

from ..data.arcs import pack_arcs
from ..data.columns import Column, Numbers
from ..data.graph import GraphSet
from ..data.labels import Labels
from ..data.samples import Integers
from .files import Disk, File, class_array
from .numbers import is_comment, numbers_in, plain_rows

_PART = re.compile(
    r"(.*)_(a|graph_indicator|(?:graph|node|edge)_(?:labels|attributes))\.txt(?:\.gz)?", re.I
)


def tu_sets(folder: str, disk: Disk, names: list[str]) -> dict[str, dict[str, File]]:
    """Find the sets among the names below a folder: for each, its files by their roles."""
    sets: dict[str, dict[str, File]] = {}
    for name in names:
        if match := _PART.fullmatch(name):
            file = File(os.path.join(folder, name), disk)
            sets.setdefault(match[1].lower(), {})[match[2].lower()] = file
    return {name: parts for name, parts in sets.items() if parts.keys() != {"a"}}


def tu_set_of(file: File) -> dict[str, File] | None:
    """Return the files of the set that this file is part of, if any."""
    folder, name = os.path.split(file.path)
    match = _PART.fullmatch(name)
    if match is None:
        return None
    return tu_sets(folder, file.disk, os.listdir(folder or ".")).get(match[1].lower())


def _filled_lines(file: File) -> list[tuple[int, str]]:
    lines = enumerate(map(str.strip, file.text().split("\n")), 1)
    return [(number, line) for number, line in lines if not is_comment(line) and line.strip(",; ")]


def _cells(line: str) -> list[str]:
    separator = next((mark for mark in ";\t," if mark in line), None)
    return [cell.strip('", ') for cell in line.rstrip(",;").split(separator)]


def _error(file: File, row: int, cause: str) -> ValueError:
    return file.error(_filled_lines(file)[row][0], cause)


def _matrix(file: File, whole: bool, width: int | None = None) -> Any:
    text, dtype = file.text(), np.int64 if whole else float
    if "," in text:
        rows = plain_rows(text.split("\n"), ",", dtype)
    elif (rows := plain_rows([text.strip().replace("\n", ",")], ",", dtype)) is not None:
        rows = rows.T  # one column reads far faster as one line
    if rows is None:
        cells = [_cells(line) for _, line in _filled_lines(file)]
        count = width or (len(cells[0]) if cells else 1)
        for i, row in enumerate(cells):
            if len(row) != count:
                raise _error(file, i, f"expected {count} numbers, not {len(row)}")
        flat = [cell for row in cells for cell in row]
        rows = numbers_in(flat, lambda i, cause: _error(file, i // count, cause)).reshape(-1, count)
    if width not in (None, rows.shape[1]):
        raise _error(file, 0, f"expected {width} numbers, not {rows.shape[1]}")
    if rows.dtype.kind == "f":
        bad = (rows != np.trunc(rows)) | (np.abs(rows) > 2**53) if whole else np.isnan(rows)
        if bad.any():
            i, j = np.argwhere(bad)[0]
            raise _error(file, i, f"{rows[i, j]} is not a {'whole ' * whole}number")
    return rows.astype(np.int64, copy=False) if whole else rows


def _positions(file: File, rows: Integers, count: int, what: str) -> Integers:
    if rows.size and (rows.min() < 1 or rows.max() > count):
        i, j = np.argwhere((rows < 1) | (rows > count))[0]
        raise _error(file, i, f"there is no {what} {rows[i, j]}; they count from 1 to {count}")
    return rows - 1


def _labels(parts: dict[str, File], side: str, count: int) -> Labels:
    columns: dict[str, Column] = {}
    for role, prefix in ("labels", "label"), ("attributes", "attr"):
        if file := parts.get(f"{side}_{role}"):
            rows = _matrix(file, whole=False)
            if len(rows) != count:
                raise file.error(None, f"{len(rows):,} rows for {count:,} {side}s")
            for j, column in enumerate(rows.T.copy()):
                columns[f"{prefix}_{j}"] = Numbers(column[:, None], True)
    return Labels(count, columns, frozenset(n for n in columns if n.startswith("label")))


def read_tu(parts: dict[str, File]) -> tuple[GraphSet, Any]:
    """Read one set, given its files by their roles."""
    for role, name in ("a", "A"), ("graph_indicator", "graph_indicator"):
        if role not in parts:
            raise next(iter(parts.values())).error(None, f"its TU set has no file *_{name}.txt")
    indicator, arcs_file = parts["graph_indicator"], parts["a"]
    numbers = _matrix(indicator, whole=True, width=1)
    if not len(numbers):
        raise indicator.error(None, "lists no vertices")
    y, count = None, min(len(numbers), int(numbers.max()))
    if targets := parts.get("graph_labels") or parts.get("graph_attributes"):
        y = [line for _, line in _filled_lines(targets)]
        if len(y) != numbers.max():
            cause = f"{len(y):,} rows, but {indicator.path} ends at graph {numbers.max():,}"
            raise targets.error(None, cause)
        count, y = len(y), class_array(y, targets.path)
    graph_of = _positions(indicator, numbers, count, "graph")[:, 0]
    arcs = _positions(arcs_file, _matrix(arcs_file, whole=True, width=2), len(graph_of), "vertex")
    if (across := graph_of[arcs[:, 0]] != graph_of[arcs[:, 1]]).any():
        raise _error(arcs_file, int(np.argmax(across)), "the edge joins vertices of two graphs")
    vertex_labels = _labels(parts, "node", len(graph_of))
    if (np.diff(graph_of) < 0).any():
        order = np.argsort(graph_of, kind="stable")
        vertex_labels, arcs = vertex_labels._take(order), np.argsort(order)[arcs]
    packed = pack_arcs(
        np.bincount(graph_of, minlength=count),
        arcs,
        vertex_labels,
        _labels(parts, "edge", len(arcs)),
        lambda arc: arcs_file.place(_filled_lines(arcs_file)[arc][0]),
    )
    packed.sources = [arcs_file.source] * count
    return GraphSet._of(packed), y
