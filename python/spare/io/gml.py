"""GML, which networkx parses."""

import re

lazy import networkx as nx

from ..data.samples import hashable
from .file_graph import FileGraph, flat_label
from .files import File

# networkx meets a malformed file with whatever its next statement raises.
_MALFORMED = (ValueError, KeyError, IndexError, TypeError, AttributeError, RecursionError)
_TOKEN = re.compile(r'"[^"]*+"|#[^\n]*+|[^\s"#\[\]]++')
_NUMBER = re.compile(r"([-+]?[0-9]+(?=[0-9.eE]|$)|[-+]?(?=\.[0-9]))(\.[0-9]*)?([eE][-+]?[0-9]+)?")
_SPECIAL = {"NaN": "NAN", "nan": "NAN", "Inf": "INF", "+Inf": "INF", "-Inf": "-INF"}


def _respelled(file: File, text: str) -> str:
    """Rewrite what other tools write and networkx misreads, such as 1e-05 for 1 and e = -5."""

    def respell(match: re.Match[str]) -> str:
        token = match[0]
        if token[0] == "#":
            return ""
        if token[0] == '"':
            return token.replace("\n", "&#10;") + "\n" * token.count("\n")
        if token[0] not in "+-.0123456789" or token.isdigit() or token[1:] == "INF":
            return _SPECIAL.get(token, token)
        if token in _SPECIAL:
            return _SPECIAL[token]
        if not (number := _NUMBER.fullmatch(token)):
            line = text.count("\n", 0, match.start()) + 1
            raise file.error(line, f"bad GML: {token[:20]!r} is not a number")
        return f"{number[1]}.0{number[3]}" if number[3] and not number[2] else token

    return _TOKEN.sub(respell, text)


def read_gml(file: File) -> list[FileGraph]:
    """Return the graph of a file."""
    text = file.text()
    lines = _respelled(file, text).split("\n")
    try:
        graph = nx.parse_gml(lines, label="id")
        edges = list(graph.edges(data=True))
        found = FileGraph(
            list(map(hashable, graph)),
            [flat_label(label) for _, label in graph.nodes(data=True)],
            [hashable(end) for edge in edges for end in edge[:2]],
            [flat_label(edge[2]) for edge in edges],
            graph.is_directed(),
            lambda kind, position: f"{file.path}, {kind} {position}",
            file.source,
            "name" if re.match(r'\s*Creator\s+"igraph', text) else "label",
            graph.graph,
        )
    except (nx.NetworkXError, *_MALFORMED) as error:
        cause, line = str(error).partition("\n")[0], None
        if place := re.search(r" at \((\d+), \d+\)$", cause):
            cause, line = cause[: place.start()], min(int(place[1]), len(lines))
        raise file.error(line, f"bad GML: {cause:.200}") from None
    return [found]
