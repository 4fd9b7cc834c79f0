"""GXL 1.0 graphs, and the CXL lists that give their classes."""

import functools
import os
from typing import Any
from xml.etree.ElementTree import Element

from .file_graph import FileGraph
from .files import File
from .xml_files import TRUTH, graphs_in, line_of, parse_xml, place_in_graph, tag_of

MOST_NESTING = 16

_DIRECTED = {"directed": True, "undirected": False}
_PLAIN_VALUES = {"float", "int", "string", "double", "Float", "Integer", "String", "Double"}


class _Fault(Exception):
    """An element and what is wrong with it."""


def read_gxl(file: File) -> list[FileGraph]:
    """Return each graph of a file."""
    root = parse_xml(file)
    graphs = graphs_in(root)
    if not graphs or tag_of(root) == "graphml":
        raise file.error(None, f"holds no GXL <graph>; its root is <{tag_of(root)}>")
    try:
        return [_graph(graph, file, number) for number, graph in enumerate(graphs)]
    except _Fault as fault:
        raise file.error(line_of(file, root, fault.args[0]), fault.args[1]) from None


def _graph(element: Element, file: File, number: int) -> FileGraph:
    ids: list[str] = []
    ends: list[str] = []
    edge_labels: list[dict[str, Any]] = []
    vertex_labels, marked, own = [], {}, {}
    for child in element:
        tag = child.tag
        if tag != "edge" and tag != "node":
            tag = tag_of(child)
        try:
            if tag == "edge":
                given = child.attrib
                ends += given["from"], given["to"]
                if "isdirected" in given:
                    marked[len(edge_labels)] = child
                edge_labels.append(_label(child))
            elif tag == "node":
                ids.append(child.attrib["id"])
                vertex_labels.append(_label(child))
            elif tag == "rel":
                raise _Fault(child, "hyperedges (<rel>) are not supported")
            elif tag not in ("attr", "type"):
                raise _Fault(child, f"a graph holds <node> and <edge>, not <{tag}>")
            elif tag == "attr":
                own[child.get("name")] = "".join(child.itertext())
        except KeyError as name:
            raise _Fault(child, f"<{tag}> lacks {name}") from None
    mode = element.get("edgemode", "directed").strip().lower()
    directed = _DIRECTED.get(mode.removeprefix("default"))
    if directed is None:
        raise _Fault(element, f"edgemode {mode!r} is not [default]directed or [default]undirected")
    locate = functools.partial(place_in_graph, file, number)
    graph = FileGraph(
        ids, vertex_labels, ends, edge_labels, directed, locate, file.source, None, own
    )
    if marked:
        arcs = [directed] * len(edge_labels)
        fixed = mode in _DIRECTED and "edgemode" in element.attrib
        for edge, child in marked.items():
            text = child.attrib["isdirected"]
            arc = TRUTH.get(text.strip().lower())
            if arc is None or (fixed and arc != directed):
                raise _Fault(child, f"isdirected={text!r} does not go with edgemode {mode!r}")
            arcs[edge] = arc
        graph.set_directions(arcs)
    return graph


def _label(element: Element) -> dict[str, Any]:
    label: dict[str, Any] = {}
    kind = None
    for child in element:
        name = child.get("name")
        # Nearly every child is one plain value, and this is where reading spends its time.
        if child.tag == "attr" and len(child) == 1 and name and name not in label:
            value = child[0]
            if value.tag in _PLAIN_VALUES and not len(value):
                label[name] = value.text
                continue
        tag = tag_of(child)
        if tag == "type":
            kind = _link(child)
        elif tag != "attr":
            what = "nested graphs are not supported" if tag == "graph" else f"unexpected <{tag}>"
            raise _Fault(child, what)
        elif name is None or name in label:
            raise _Fault(child, f"{name!r} is given twice" if name else "<attr> lacks 'name'")
        else:
            values = [value for value in child if tag_of(value) not in ("attr", "type")]
            if len(values) > 1:
                raise _Fault(child, f"{name!r} has several values; put them in a <seq>")
            label[name] = _value(values[0], 0) if values else child.get("value", child.text)
    return label if kind is None else {"type": kind} | label


def _link(element: Element) -> str | None:
    return next((text for name, text in element.items() if name.endswith("href")), None)


def _value(element: Element, depth: int) -> Any:
    tag = tag_of(element)
    if depth > MOST_NESTING:
        raise _Fault(element, f"values are nested more than {MOST_NESTING} deep")
    if tag == "locator":
        return _link(element)
    if not len(element):
        text = (element.text or "").strip()
        return text.lower() if tag == "bool" else text
    items = [_value(item, depth + 1) for item in element]
    if tag in ("set", "bag"):
        items = sorted(dict.fromkeys(items) if tag == "set" else items, key=repr)
    return tuple(items)


def read_cxl(file: File) -> list[tuple[File, str | None]]:
    """Return the files that a list names, each with its class."""
    root = parse_xml(file)
    folder = os.path.dirname(file.path)
    entries: list[tuple[File, str | None]] = []
    for element in root.iter():
        name, given = element.get("file"), element.get("class", "").strip() or None
        if name is None and tag_of(element) != "print":
            continue
        if not name or (entries and (given is None) != (entries[0][1] is None)):
            cause = "some entries have a class and some have none" if name else "no file is named"
            raise file.error(line_of(file, root, element), cause)
        path = os.path.join(folder, name.strip().replace("\\", "/"))
        entries.append((File(path, file.disk), given))
    if not entries:
        raise file.error(None, 'lists no graphs; expected entries like <print file="a.gxl"/>')
    return entries


def place_in_cxl(file: File, entry: int) -> str:
    """Name the line of a list's entry."""
    root = parse_xml(file)
    return file.place(line_of(file, root, [e for e in root.iter() if e.get("file")][entry]))
