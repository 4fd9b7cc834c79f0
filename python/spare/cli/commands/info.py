"""Describe a data set, or this installation."""

import argparse
import contextlib
from collections import Counter
from typing import Any

lazy import numpy as np

import spare

from ..reading import add_read_arguments, read_samples
lazy from ...data.intake import kind_of

MOST_LISTED_NUMBERS = 20
"""Beyond this many, numeric targets are summarised and not counted as classes."""


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    parser.add_argument("path", nargs="?", help="a file or folder of samples")
    add_read_arguments(parser)


def run(arguments: argparse.Namespace) -> dict[str, Any]:
    """Run the command."""
    if arguments.path is None:
        return spare.info()
    X, y = read_samples(arguments, arguments.path)
    kind = kind_of(X)
    result: dict[str, Any] = {"kind": "records" if kind == "labels" else kind, "samples": len(X)}
    if y is not None:
        result |= _targets(y)
    if kind == "vectors":
        names = {"columns": arguments.column_names} if arguments.column_names else {}
        return result | {"dimension": X.shape[1]} | names
    if kind == "labels":
        return result | {"attributes": _attributes(X)}
    if kind == "strings":
        return result | {"length": _extent(list(map(len, X)))}
    if kind == "sequences":
        names = {"columns": X.channel_names} if X.channel_names else {}
        return result | {"channels": X.channels} | names | {"length": _extent(X.lengths)}
    packed = X._arrays
    result |= {"directed": int(packed.directed.sum())}
    result |= {"order": _extent(X.orders), "size": _extent(X.sizes)}
    sides = ("vertex", packed.vertex_labels), ("edge", packed.edge_labels)
    rows = [{"of": side} | row for side, labels in sides for row in _attributes(labels)]
    return result | {"attributes": rows}


def _extent(values: Any) -> dict[str, Any]:
    values = np.asarray(values)
    return {"min": values.min().item(), "mean": float(values.mean()), "max": values.max().item()}


def _targets(y: Any) -> dict[str, Any]:
    counts = Counter(y.tolist())
    if len(counts) > MOST_LISTED_NUMBERS:
        with contextlib.suppress(ValueError):
            if not all(name.isdigit() for name in counts) or 2 * len(counts) > len(y):
                return {"targets": _extent(y.astype(float))}
    return {"classes": dict(sorted(counts.items()))}


def _attributes(labels: Any) -> list[dict[str, Any]]:
    rows = []
    for name in labels.names():
        column = labels.columns[name]
        try:
            part = (spare.Attributes()._resolve(labels.select([name])).parts or {}).get(name)
            measure = "none: constant" if part is None else type(part).__name__
        except ValueError:
            measure = "none: numbers mixed with text"
        distinct, missing = len(column.categories.values), int((~column.present).sum())
        rows.append({"name": name, "distinct": distinct, "missing": missing, "measure": measure})
    return rows
