"""The formats that networkx writes: GraphML, GML and node-link JSON."""

import collections
import json
import re
import warnings
from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element

lazy import networkx as nx

from ..data.packing import Packer, add_networkx, positions_of
from ..data.samples import hashable
from .files import File
from .xml_files import line_of, parse_xml, tag_of

_GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"
# networkx meets a malformed file with whatever its next statement raises.
_MALFORMED = (ValueError, KeyError, IndexError, TypeError, AttributeError, RecursionError)


def _flat(label: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Name nested values like "graphics.x", and spell booleans as the other formats do."""
    flat: dict[str, Any] = {}
    for name, value in label.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{name}.")
        elif isinstance(value, bool):
            flat[prefix + name] = str(value).lower()
        else:
            flat[prefix + name] = _frozen(value)
    return flat


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return json.dumps(value, sort_keys=True)
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def _add(packer: Packer, graph: Any, file: File, defaults: Mapping[str, dict[str, Any]]) -> None:
    for kind, items in ("node", graph.nodes(data=True)), ("edge", graph.edges(data=True)):
        for *_, label in items:
            flat = defaults.get(kind, {}) | _flat(label)
            label.clear()
            label.update(flat)
    add_networkx(packer, graph, file.path, file.source)


def add_graphml(packer: Packer, file: File) -> None:
    """Add each graph of a GraphML file."""
    root = parse_xml(file)
    graphs = [child for child in root if tag_of(child) == "graph"]
    if tag_of(root) != "graphml" or not graphs:
        raise file.error(None, f"holds no GraphML <graph>; its root is <{tag_of(root)}>")
    for element in root.iter():
        if "}" not in element.tag:
            element.tag = _GRAPHML + element.tag.lower()
    reader = nx.readwrite.graphml.GraphMLReader(force_multigraph=True)
    reader.python_type = collections.defaultdict(lambda: str)  # the values decide, not attr.type
    defaults = _normalise_keys(root)
    for element in graphs:
        _check_graphml(file, root, element)
        try:
            with warnings.catch_warnings(action="ignore"):
                graph = reader.make_graph(element, *reader.find_graphml_keys(root))
        except (nx.NetworkXError, *_MALFORMED) as error:
            raise file.error(line_of(file, root, element), f"bad GraphML: {error}") from None
        _add(packer, graph, file, defaults)


def _normalise_keys(root: Element) -> dict[str, dict[str, Any]]:
    """Name unnamed keys by their ids, lower booleans, and return the defaults of each side."""
    defaults: dict[str, dict[str, Any]] = {"node": {}, "edge": {}}
    booleans = set()
    for key in root.iterfind(_GRAPHML + "key"):
        name = key.attrib.setdefault("attr.name", key.get("id", ""))
        text = key.findtext(_GRAPHML + "default")
        if key.get("attr.type") == "boolean":
            booleans.add(key.get("id"))
            text = text and _boolean(text)
        for side, values in defaults.items():
            if text and key.get("for", "all") in (side, "all"):
                values[name] = text
    for data in root.iter(_GRAPHML + "data"):
        if data.get("key") in booleans:
            data.text = _boolean(data.text or "")
    return defaults


def _boolean(text: str) -> str:
    text = text.strip().lower()
    return {"0": "false", "1": "true"}.get(text, text)


def _check_graphml(file: File, root: Element, graph: Element) -> None:
    """Refuse what networkx would pass over: repeated or unknown vertices, and nested graphs."""
    parts = {"vertex": graph.findall(_GRAPHML + "node"), "edge": graph.findall(_GRAPHML + "edge")}

    def locate(kind: str, position: int) -> str:
        return file.place(line_of(file, root, parts[kind][position]))

    for inner in graph.iterfind(f".//{_GRAPHML}graph"):
        raise file.error(line_of(file, root, inner), "nested graphs are not supported")
    ids = [node.get("id") for node in parts["vertex"]]
    if None in ids:
        raise ValueError(f"{locate('vertex', ids.index(None))}: <node> lacks 'id'")
    ends = [edge.get(end) for edge in parts["edge"] for end in ("source", "target")]
    positions = positions_of(ids, ends, locate)
    mode = graph.get("edgedefault", "undirected").strip().lower()
    if mode not in ("directed", "undirected"):
        raise file.error(line_of(file, root, graph), f"unknown edgedefault {mode!r}")
    graph.set("edgedefault", mode)
    seen = set()
    for i, pair in enumerate(zip(positions[::2], positions[1::2], strict=True)):
        if (key := pair if mode == "directed" else frozenset(pair)) in seen:
            raise ValueError(
                f"{locate('edge', i)}: the edge {ends[2 * i]!r}-{ends[2 * i + 1]!r} appears "
                "twice; parallel edges are not allowed"
            )
        seen.add(key)


def add_gml(packer: Packer, file: File) -> None:
    """Add the graph of a GML file."""
    lines = file.text().split("\n")
    try:
        graph = nx.parse_gml(
            ["" if line.lstrip()[:1] == "#" else line for line in lines], label="id"
        )
        # networkx writes each vertex's own id as its label.
        if all(label.get("label") == str(vertex) for vertex, label in graph.nodes(data=True)):
            for _, label in graph.nodes(data=True):
                del label["label"]
        _add(packer, graph, file, {})
    except (nx.NetworkXError, *_MALFORMED) as error:
        cause, line = str(error).partition("\n")[0], None
        if place := re.search(r" at \((\d+), \d+\)$", cause):
            cause, line = cause[: place.start()], min(int(place[1]), len(lines))
        raise file.error(line, f"bad GML: {cause:.200}") from None


def add_node_link(packer: Packer, file: File) -> None:
    """Add the graph, or the list of graphs, of a JSON file.

    `networkx.node_link_graph` would merge parallel edges and invent unknown vertices.
    """
    text = file.text()
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise file.error(error.lineno, f"bad JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise file.error(None, f"bad JSON: {error}") from None
    several = isinstance(document, list) and len(document) > 0
    for number, graph in enumerate(document if several else [document]):
        name = f"{file.path}, graph {number}" if several else file.path
        try:
            _add_node_link(packer, graph, name, file.source)
        except (TypeError, RecursionError) as error:
            raise ValueError(f"{name}: bad node-link JSON: {error}") from None


def _add_node_link(packer: Packer, graph: Any, name: str, source: str) -> None:
    graph = graph if isinstance(graph, dict) else {}
    nodes, edges = graph.get("nodes"), graph.get("edges", graph.get("links"))
    if not all(isinstance(p, list) and set(map(type, p)) <= {dict} for p in (nodes, edges)):
        raise TypeError('expected an object with lists of objects "nodes" and "edges" or "links"')
    assert nodes is not None
    directed = graph.get("directed", False)
    if directed not in (True, False):
        raise TypeError(f'"directed" is true or false, not {directed!r:.20}')
    ids = [hashable(node.pop("id", i)) for i, node in enumerate(nodes)]
    ends = [hashable(edge.pop(end, None)) for edge in edges for end in ("source", "target")]
    for edge in edges if graph.get("multigraph") else ():
        edge.pop("key", None)
    declared = graph["graph"].get("categorical") if isinstance(graph.get("graph"), dict) else None
    packer.categorical.update(declared if isinstance(declared, list) else ())
    packer.add(
        (ids, map(_flat, nodes)),
        (ends, list(map(_flat, edges))),
        bool(directed),
        lambda kind, position: f"{name}, {kind} {position}",
        source,
    )
