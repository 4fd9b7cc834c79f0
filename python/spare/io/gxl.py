"""GXL 1.0 graphs, and the CXL lists that give their classes."""

import functools
import os
from typing import Any
from xml.etree.ElementTree import Element

from ..data.packing import Packer
from .files import File
from .plain_gxl import plain_gxl
from .xml_files import line_of, parse_xml, tag_of

MOST_NESTING = 16

_DIRECTED = {"directed": True, "undirected": False}
_TRUTH = {"true": True, "false": False}


class _Fault(Exception):
    """An element and what is wrong with it."""


def add_gxl(packer: Packer, file: File) -> None:
    """Add each graph of a file."""
    data = file.bytes()
    if plain := plain_gxl(data):
        packer.add(*plain, functools.partial(_locate, file, 0), file.source)
        return
    root = parse_xml(file, data)
    graphs = _graphs(root)
    if not graphs:
        raise file.error(None, f"holds no GXL <graph>; its root is <{tag_of(root)}>")
    for number, graph in enumerate(graphs):
        try:
            _add_graph(packer, graph, file, number)
        except _Fault as fault:
            raise file.error(line_of(file, root, fault.args[0]), fault.args[1]) from None


def _graphs(root: Element) -> list[Element]:
    if root.tag != "gxl" and tag_of(root) != "gxl":
        return [root] if tag_of(root) == "graph" else []
    return [child for child in root if child.tag == "graph" or tag_of(child) == "graph"]


def _locate(file: File, number: int, kind: str, position: int) -> str:
    root = parse_xml(file)
    tag = "node" if kind == "vertex" else "edge"
    elements = [child for child in _graphs(root)[number] if tag_of(child) == tag]
    if position >= len(elements):  # the added reverse of an undirected edge
        return file.path
    return file.place(line_of(file, root, elements[position]))


def _add_graph(packer: Packer, graph: Element, file: File, number: int) -> None:
    ids: list[Any] = []
    ends: list[Any] = []
    edge_rows: list[dict[str, Any]] = []
    vertex_rows, marked = [], {}
    for element in graph:
        tag = element.tag
        if tag != "edge" and tag != "node":
            tag = tag_of(element)
        try:
            if tag == "edge":
                given = element.attrib
                ends += given["from"], given["to"]
                if "isdirected" in given:
                    marked[len(edge_rows)] = element
                edge_rows.append(_label(element))
            elif tag == "node":
                ids.append(element.attrib["id"])
                vertex_rows.append(_label(element))
            elif tag == "rel":
                raise _Fault(element, "hyperedges (<rel>) are not supported")
            elif tag not in ("attr", "type"):
                raise _Fault(element, f"a graph holds <node> and <edge>, not <{tag}>")
        except KeyError as name:
            raise _Fault(element, f"<{tag}> lacks {name}") from None
    mode = graph.get("edgemode", "directed").strip().lower()
    directed = _DIRECTED.get(mode.removeprefix("default"))
    if directed is None:
        raise _Fault(graph, f"edgemode {mode!r} is not [default]directed or [default]undirected")
    if marked:
        arcs = [directed] * len(edge_rows)
        for edge, element in marked.items():
            arc = _TRUTH.get(element.attrib["isdirected"].strip().lower())
            if arc is None or (
                arc != directed and mode in _DIRECTED and "edgemode" in graph.attrib
            ):
                text = element.attrib["isdirected"]
                raise _Fault(element, f"isdirected={text!r} does not go with edgemode {mode!r}")
            arcs[edge] = arc
        directed = any(arcs)
        for edge, arc in enumerate(arcs):
            if directed and not arc and ends[2 * edge] != ends[2 * edge + 1]:
                ends += ends[2 * edge + 1], ends[2 * edge]
                edge_rows.append(edge_rows[edge])
    locate = functools.partial(_locate, file, number)
    packer.add((ids, vertex_rows), (ends, edge_rows), directed, locate, file.source)


def _label(element: Element) -> dict[str, Any]:
    label: dict[str, Any] = {}
    kind = None
    for child in element:
        tag, name = tag_of(child), child.get("name")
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
