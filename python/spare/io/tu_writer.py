"""The files of a TU set. They hold only numbers, so a JSON file beside them has the names."""

import json
from typing import Any

import numpy as np

from ..data.columns import Numbers
from ..data.graph import GraphSet
from ..data.labels import Labels
from .numbers import is_number, number_text


def _rows(matrix: Any) -> str:
    return "".join(", ".join(map(number_text, row)) + "\n" for row in matrix.tolist())


def _side(labels: Labels) -> tuple[dict[str, list[Any]], list[dict[str, Any]]]:
    """Return the columns of the files of labels and of attributes, and what each stands for."""
    blocks: dict[str, list[Any]] = {"labels": [], "attributes": []}
    described = []
    for name, column in labels.columns.items():
        if not column.present.any():
            continue
        coded = name in labels.categorical
        entry: dict[str, Any] = {"name": name, "categorical": coded, "role": "labels"}
        if isinstance(column, Numbers) and not coded:
            if not column.present.all():
                raise ValueError(f"TU has no missing numbers, and {name!r} has some; use GraphML")
            entry |= {
                "role": "attributes",
                "width": None if column.scalar else column.rows.shape[1],
            }
            rows: Any = column.rows
        elif isinstance(column, Numbers) and column.scalar and not (column.rows % 1).any():
            rows = column.rows
        else:
            categories = column.categories
            missing = not categories.present.all()
            entry["values"] = categories.values + [None] * missing
            rows = categories.codes[:, None] % len(entry["values"])
        blocks[entry["role"]].append(rows)
        described.append(entry)
    return blocks, described


def tu_texts(graphs: GraphSet, classes: list[str] | None, name: str) -> dict[str, str]:
    """Return the text of each file, by its name."""
    packed = graphs._arrays
    directed = bool(packed.directed.all())
    if packed.directed.any() and not directed:
        raise ValueError("A TU set cannot mix directed and undirected graphs; use GraphML")
    arcs = packed.ends + np.repeat(packed.vertex_offsets[:-1], graphs.sizes)[:, None] + 1
    edge_of = np.arange(len(arcs))
    if not directed:
        proper = arcs[:, 0] != arcs[:, 1]
        edge_of = np.repeat(edge_of, 1 + proper)
        second = np.flatnonzero(np.diff(edge_of) == 0) + 1
        arcs = arcs[edge_of]
        arcs[second] = arcs[second, ::-1]
    owners = np.repeat(np.arange(1, len(graphs) + 1), graphs.orders)
    texts = {"A.txt": _rows(arcs), "graph_indicator.txt": _rows(owners[:, None])}
    legend: dict[str, Any] = {"graphs": len(graphs), "directed": directed}
    for side, labels in ("node", packed.vertex_labels), ("edge", packed.edge_labels._take(edge_of)):
        blocks, legend[side] = _side(labels)
        texts |= {f"{side}_{role}.txt": _rows(np.hstack(b)) for role, b in blocks.items() if b}
    if classes is not None:
        role = "labels"
        if not all(is_number(given) and "," not in given for given in set(classes)):
            legend["classes"], codes = (a.tolist() for a in np.unique(classes, return_inverse=True))
            classes = list(map(str, codes))
        elif not all(given.removeprefix("-").isdigit() for given in classes):
            role = "attributes"
        texts[f"graph_{role}.txt"] = "".join(f"{given}\n" for given in classes)
    texts["names.json"] = json.dumps(legend, indent=1, default=str) + "\n"
    return {f"{name}_{role}": text for role, text in texts.items()}
