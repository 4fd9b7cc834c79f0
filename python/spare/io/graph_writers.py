"""The text of GraphML and GXL files."""

import json
import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from ..data.columns import Numbers, column_of, text_of
from ..data.graph import GraphSet
from ..data.labels import Labels

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

type Label = dict[str, Any]
type Parts = tuple[bool, list[tuple[str, Label]], list[tuple[str, str, Label]]]
"""Whether a graph is directed, its vertices, and its edges."""


def _parts(graphs: GraphSet) -> Iterator[Parts]:
    packed = graphs._arrays
    if "id" in packed.edge_labels.names():
        raise ValueError("An edge attribute called 'id' would be read as a name; rename it")
    vertex_labels, edge_labels = iter(packed.vertex_labels), iter(packed.edge_labels)
    for i, graph in enumerate(graphs):
        ids = list(map(str, graph.vertices))
        if len(set(ids)) < len(ids):
            raise ValueError(f"Sample {i} has two vertices whose ids are the same as text")
        ends = packed.ends[packed.edge_offsets[i] : packed.edge_offsets[i + 1]].tolist()
        vertices = [(vertex, next(vertex_labels)) for vertex in ids]
        yield graph.directed, vertices, [(ids[a], ids[b], next(edge_labels)) for a, b in ends]


def _own_attributes(graphs: GraphSet, classes: list[str] | None) -> Iterator[dict[str, str]]:
    packed = graphs._arrays
    coded = sorted(packed.vertex_labels.categorical | packed.edge_labels.categorical)
    shared = {"categorical": json.dumps(coded)} if coded else {}
    return (shared | ({"class": classes[i]} if classes else {}) for i in range(len(graphs)))


def _document(root: Element) -> str:
    ElementTree.indent(root, " ")
    text = ElementTree.tostring(root, "unicode")
    if odd := _NOT_IN_XML.search(text):
        raise ValueError(f"XML cannot hold the character {odd[0]!r}, which the graphs have")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text.replace("\r", "&#13;")}\n'


def _graphml_type(value: Any) -> str:
    kinds = {bool: "boolean", int: "long", float: "double"}
    return kinds.get(type(value), "string")


def _graphml_value(name: str, value: Any) -> str:
    if not isinstance(value, tuple | np.ndarray):
        return str(text_of(value))
    items = np.asarray(value)
    if items.dtype.kind not in "iuf" or items.ndim != 1 or not items.size:
        raise ValueError(f"GraphML cannot hold {value!r:.60}, a value of {name!r}; use GXL")
    return str(items.tolist())


def graphml_text(graphs: GraphSet, classes: list[str] | None) -> str:
    """Return GraphML with a graph element for each graph. A vector is text, like "[1, 2]"."""
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    keys: dict[tuple[str, str, str], str] = {}

    def add(element: Element, label: Label) -> None:
        for name, value in label.items():
            key = keys.setdefault((element.tag, name, _graphml_type(value)), f"d{len(keys)}")
            SubElement(element, "data", key=key).text = _graphml_value(name, value)

    for (directed, vertices, edges), own in zip(
        _parts(graphs), _own_attributes(graphs, classes), strict=True
    ):
        graph = SubElement(root, "graph", edgedefault="directed" if directed else "undirected")
        add(graph, own)
        for vertex, label in vertices:
            add(SubElement(graph, "node", id=vertex), label)
        for tail, head, label in edges:
            add(SubElement(graph, "edge", source=tail, target=head), label)
    root[:0] = [
        Element("key", {"id": key, "for": side, "attr.name": name, "attr.type": kind})
        for (side, name, kind), key in keys.items()
    ]
    return _document(root)


def _require_text_stays_text(labels: Labels) -> None:
    """GXL is read by its values, so it cannot tell "007" from 7."""
    for name, column in labels.columns.items():
        values = [] if isinstance(column, Numbers) else column.categories.values
        if values and all(isinstance(value, str) for value in values):
            read = column_of(name, values, lambda _: "GXL", parse=True)
            spelled = list(map(text_of, read.categories.tolist()))
            if isinstance(read, Numbers) and (spelled != values or name not in labels.categorical):
                raise ValueError(f"GXL would turn the text of {name!r} into numbers; use GraphML")


def _add_gxl_value(parent: Element, value: Any) -> None:
    if isinstance(value, tuple | np.ndarray):
        sequence = SubElement(parent, "seq")
        for item in value.tolist() if isinstance(value, np.ndarray) else value:
            _add_gxl_value(sequence, item)
    else:
        tag = {bool: "bool", int: "int", float: "float"}.get(type(value), "string")
        SubElement(parent, tag).text = str(text_of(value))


def gxl_text(graphs: GraphSet, classes: list[str] | None) -> str:
    """Return GXL with a graph element for each graph."""
    _require_text_stays_text(graphs._arrays.vertex_labels)
    _require_text_stays_text(graphs._arrays.edge_labels)
    root = Element("gxl")

    def add(element: Element, label: Label) -> None:
        for name, value in label.items():
            _add_gxl_value(SubElement(element, "attr", name=name), value)

    for (directed, vertices, edges), own in zip(
        _parts(graphs), _own_attributes(graphs, classes), strict=True
    ):
        mode = "directed" if directed else "undirected"
        graph = SubElement(root, "graph", id=f"g{len(root)}", edgeids="false", edgemode=mode)
        add(graph, own)
        for vertex, label in vertices:
            add(SubElement(graph, "node", id=vertex), label)
        for tail, head, label in edges:
            add(SubElement(graph, "edge", {"from": tail, "to": head}), label)
    return _document(root)
