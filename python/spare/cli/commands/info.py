"""Describe a data set, or this installation."""

import argparse
from collections import Counter
from typing import Any

lazy import numpy as np

import spare

from ..reading import add_read_arguments, read_samples
lazy from ...data.intake import kind_of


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
    result: dict[str, Any] = {"kind": kind, "samples": len(X)}
    if y is not None:
        result["classes"] = dict(sorted(Counter(y.tolist()).items()))

    def extent(counts: Any) -> dict[str, Any]:
        return {"min": int(min(counts)), "mean": float(np.mean(counts)), "max": int(max(counts))}

    if kind == "vectors":
        return result | {"dimension": X.shape[1]}
    if kind != "graphs":
        channels = {"channels": X.channels} if kind == "sequences" else {}
        return result | channels | {"length": extent(list(map(len, X)))}
    packed = X._arrays
    result |= {"directed": int(packed.directed.sum())}
    result |= {"order": extent(X.orders), "size": extent(X.sizes), "attributes": []}
    for side, labels in ("vertex", packed.vertex_labels), ("edge", packed.edge_labels):
        parts = spare.Attributes()._resolve(labels).parts or {}
        for name in labels.names():
            column = labels.columns[name]
            result["attributes"].append(
                {
                    "of": side,
                    "name": name,
                    "distinct": len(column.categories.values),
                    "missing": int((~column.present).sum()),
                    "measure": type(parts[name]).__name__ if name in parts else "none: constant",
                }
            )
    return result
