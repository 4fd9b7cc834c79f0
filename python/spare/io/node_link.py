"""Node-link JSON."""

import json
from typing import Any

from ..data.samples import hashable
from .file_graph import FileGraph, flat_label
from .files import File


def read_node_link(file: File) -> list[FileGraph]:
    """Return the graph, or the list of graphs, of a file.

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
    graphs = []
    for number, graph in enumerate(document if several else [document]):
        name = f"{file.path}, graph {number}" if several else file.path
        try:
            graphs.append(_graph(graph, name, file.source))
        except (TypeError, RecursionError) as error:
            raise ValueError(f"{name}: bad node-link JSON: {error}") from None
    return graphs


def _graph(graph: Any, name: str, source: str) -> FileGraph:
    graph = graph if isinstance(graph, dict) else {}
    nodes, edges = graph.get("nodes"), graph.get("edges", graph.get("links"))
    if not all(isinstance(p, list) and set(map(type, p)) <= {dict} for p in (nodes, edges)):
        raise TypeError('expected an object with lists of objects "nodes" and "edges" or "links"')
    assert nodes is not None
    directed = graph.get("directed", False)
    if directed not in (True, False):
        raise TypeError(f'"directed" is true or false, not {directed!r:.20}')
    named = not any("id" in node for node in nodes)  # as in D3, whose edges give positions
    ids = [hashable(node.pop("id", i)) for i, node in enumerate(nodes)]
    ends = [hashable(edge.pop(end, None)) for edge in edges for end in ("source", "target")]
    hash((*ids, *ends))  # an object is no id
    for edge in edges if graph.get("multigraph") else ():
        edge.pop("key", None)
    return FileGraph(
        ids,
        list(map(flat_label, nodes)),
        ends,
        list(map(flat_label, edges)),
        bool(directed),
        lambda kind, position: f"{name}, {kind} {position}",
        source,
        "name" if named else None,
        graph["graph"] if isinstance(graph.get("graph"), dict) else None,
    )
