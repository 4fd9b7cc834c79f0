"""The text format of the TU Dortmund collection."""

import json
import os
import re
from typing import Any

import numpy as np

from .. import _core
from ..data.columns import Column, Numbers, column_of
from ..data.graph import GraphSet
from ..data.labels import Labels
from ..data.packing import pack_arrays
from ..data.samples import Floats
from .files import Disk, File, class_array

MOST_NOTED_GRAPHS = 10_000_000

_PART = re.compile(
    r"(.*)_(?:(a|graph_indicator|(?:graph|node|edge)_(?:labels|attributes))\.txt|(names)\.json)"
    r"(?:\.gz)?",
    re.I,
)


def tu_sets(folder: str, disk: Disk, names: list[str]) -> dict[str, dict[str, File]]:
    """Find the sets among the names below a folder: for each, its files by their roles."""
    sets: dict[str, dict[str, File]] = {}
    for name in names:
        if match := _PART.fullmatch(name):
            file = File(os.path.join(folder, name), disk)
            sets.setdefault(match[1].lower(), {})[(match[2] or match[3]).lower()] = file
    return {name: parts for name, parts in sets.items() if parts.keys() - {"a", "names"}}


def tu_set_of(file: File) -> dict[str, File] | None:
    """Return the files of the set that this file is part of, if any."""
    folder, name = os.path.split(file.path)
    match = _PART.fullmatch(name)
    if match is None:
        return None
    return tu_sets(folder, file.disk, os.listdir(folder or ".")).get(match[1].lower())


def _numbered_columns(count: int, labels: Floats, attributes: Floats) -> Labels:
    columns: dict[str, Column] = {
        f"{prefix}_{j}": Numbers(column[:, None], True)
        for prefix, rows in (("label", labels), ("attr", attributes))
        for j, column in enumerate(rows.T.copy())
    }
    return Labels(count, columns, frozenset(name for name in columns if name.startswith("label")))


def _named_columns(count: int, labels: Floats, attributes: Floats, legend: Any) -> Labels:
    """Give the columns the names and values that `spare.write` has noted."""
    left = {"labels": labels, "attributes": attributes}
    columns: dict[str, Column] = {}
    for entry in legend:
        name, width = str(entry["name"]), entry.get("width")
        rows, left[entry["role"]] = np.hsplit(left[entry["role"]], [width or 1])
        if rows.shape != (count, width or 1):
            raise IndexError(name)
        if "values" in entry:
            value_of = dict(enumerate(entry["values"]))
            columns[name] = column_of(name, [value_of[c] for c in rows[:, 0].tolist()], str)
        else:
            columns[name] = Numbers(rows.copy(), width is None)
    if any(rows.size for rows in left.values()):
        raise IndexError("more columns")
    return Labels(count, columns, frozenset(e["name"] for e in legend if e["categorical"]))


def _legend(file: File) -> dict[str, Any] | None:
    """Return what `spare.write` has noted; another tool's file of that name is none of ours."""
    text = file.text()
    if not re.match(r'\s*\{\s*"graphs"', text):
        return None
    try:
        legend = json.loads(text)
        if type(legend["graphs"]) is not int or not 0 < legend["graphs"] <= MOST_NOTED_GRAPHS:
            raise ValueError("the number of graphs")
    except (ValueError, RecursionError) as error:
        raise file.error(None, f"damaged ({error}); delete it to read the numbers alone") from None
    return legend


def read_tu(parts: dict[str, File]) -> tuple[GraphSet, Any]:
    """Read one set, given its files by their roles."""
    legend = _legend(parts["names"]) if "names" in parts else None
    texts = {role: (file.printable, file.text()) for role, file in parts.items() if role != "names"}
    known = (legend["graphs"], bool(legend.get("directed"))) if legend else (0, False)
    orders, sizes, ends, directed, classes, *rows = _core.parse_tu(texts, *known)
    sides = (int(orders.sum()), rows[0], rows[1]), (len(ends) // 2, rows[2], rows[3])
    if legend is None:
        labels = [_numbered_columns(*side) for side in sides]
    else:
        try:
            labels = [
                _named_columns(*sides[0], legend["node"]),
                _named_columns(*sides[1], legend["edge"]),
            ]
            if "classes" in legend:
                name_of = {str(code): str(name) for code, name in enumerate(legend["classes"])}
                classes = [name_of[code] for code in classes]
        except LookupError, TypeError, ValueError, AttributeError:
            cause = "does not describe this set; delete it to read the numbers alone"
            raise parts["names"].error(None, cause) from None
    packed = pack_arrays(orders, sizes, ends, directed, *labels)
    packed.sources = [parts["a"].source] * len(orders)
    return GraphSet._of(packed), class_array(classes, parts["a"].path) if classes else None
