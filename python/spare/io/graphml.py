"""GraphML."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element

from .file_graph import FileGraph
from .files import File
from .numbers import number_in
from .xml_files import TRUTH, graphs_in, line_of, parse_xml, place_in_graph, tag_of

_NUMERIC = ("int", "integer", "long", "float", "double", "")


@dataclass
class _Key:
    name: str
    type: str
    side: str
    default: str | None

    def value(self, text: str) -> Any:
        """Read text as the declared type; what is not of that type stays text."""
        if self.type == "boolean":
            truth = TRUTH.get(text.strip().lower())
            return text if truth is None else str(truth).lower()
        if self.type not in _NUMERIC:
            return text
        if text.strip().lstrip("+-").isdecimal():
            with contextlib.suppress(ValueError):
                return int(text)
        number = number_in(text) if "," not in text else None
        return text if number is None or (number != number and not self.type) else number


def _keys(root: Element) -> dict[str | None, _Key]:
    """Return the declared attributes, which some tools put inside the graph."""
    keys = {}
    for parent in root, *graphs_in(root):
        for key in (child for child in parent if tag_of(child) == "key"):
            keys[key.get("id")] = _Key(
                key.get("attr.name", key.get("id", "")),
                key.get("attr.type", "").strip().lower(),
                key.get("for", "all").strip().lower(),
                next((child.text for child in key if tag_of(child) == "default"), None),
            )
    return keys


def _drawing(data: Element) -> dict[str, Any]:
    """Take the text, the place and the shape from what yEd writes."""
    label: dict[str, Any] = {}
    for element in data.iter():
        tag = tag_of(element)
        if tag in ("nodelabel", "edgelabel"):
            label.setdefault("label", element.text)
        elif tag == "geometry":
            label |= {axis: number_in(element.get(axis, "")) for axis in "xy"}
        elif tag == "shape":
            label["shape_type"] = element.get("type")
    return label


class _Reader:
    def __init__(self, file: File, root: Element) -> None:
        self.file, self.root, self.keys = file, root, _keys(root)
        self.defaults = {
            side: {
                key.name: key.value(key.default)
                for key in self.keys.values()
                if key.default and key.side in (side, "all")
            }
            for side in ("node", "edge")
        }

    def error(self, element: Element, cause: str) -> ValueError:
        return self.file.error(line_of(self.file, self.root, element), cause)

    def label(self, element: Element, side: str) -> dict[str, Any]:
        label = dict(self.defaults[side])
        for child in element:
            tag = tag_of(child)
            if tag == "graph":
                raise self.error(child, "nested graphs are not supported")
            if tag != "data":
                continue
            key = self.keys.get(child.get("key"))
            if key is None:
                raise self.error(child, f"no <key> declares {child.get('key')!r}")
            label |= _drawing(child) if len(child) else {key.name: key.value(child.text or "")}
        if "v_id" in self.keys:  # igraph's copy of the ids in the file that it read
            label.pop("id", None)
        return label

    def attribute(self, element: Element, name: str) -> str:
        if name not in element.attrib:
            raise self.error(element, f"<{tag_of(element)}> lacks {name!r}")
        return element.attrib[name]

    def is_arc(self, edge: Element, default: bool) -> bool:
        given = edge.get("directed")
        arc = default if given is None else TRUTH.get(given.strip().lower())
        if arc is None:
            raise self.error(edge, f"directed is true or false, not {given!r}")
        return arc

    def graph(self, element: Element, number: int) -> FileGraph:
        parts: dict[str, list[Element]] = {"node": [], "edge": [], "data": []}
        for child in element:
            tag = tag_of(child)
            if tag in parts:
                parts[tag].append(child)
            elif tag not in ("key", "desc"):
                what = "hyperedges are" if tag == "hyperedge" else f"<{tag}> in a graph is"
                raise self.error(child, f"{what} not supported")
        nodes, edges = parts["node"], parts["edge"]
        mode = element.get("edgedefault", "undirected").strip().lower()
        if mode not in ("directed", "undirected"):
            raise self.error(element, f"unknown edgedefault {mode!r}")
        own = {k.name: d.text for d in parts["data"] if (k := self.keys.get(d.get("key")))}
        graph = FileGraph(
            [self.attribute(node, "id") for node in nodes],
            [self.label(node, "node") for node in nodes],
            [self.attribute(edge, end) for edge in edges for end in ("source", "target")],
            [self.label(edge, "edge") for edge in edges],
            mode == "directed",
            functools.partial(place_in_graph, self.file, number),
            self.file.source,
            "name" if "v_name" in self.keys else None,  # as igraph writes it
            own,
        )
        if edges:
            graph.set_directions([self.is_arc(edge, graph.directed) for edge in edges])
        return graph


def read_graphml(file: File) -> Iterator[FileGraph]:
    """Yield each graph of a file, whatever its XML namespace."""
    root = parse_xml(file)
    graphs = graphs_in(root)
    if tag_of(root) != "graphml" or not graphs:
        raise file.error(None, f"holds no GraphML <graph>; its root is <{tag_of(root)}>")
    return map(_Reader(file, root).graph, graphs, range(len(graphs)), strict=True)
