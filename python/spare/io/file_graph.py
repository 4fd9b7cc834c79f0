"""Graphs as a file lists them, and the step from there to a packed set."""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..data.columns import Categories, column_of
from ..data.labels import Labels
from ..data.packing import Locate, Packed, Packer, declared_names
from .numbers import is_missing, number_in

type Label = Mapping[str, Any]


@dataclass(slots=True)
class FileGraph:
    """One graph. Labels may be shared, so none is ever changed."""

    ids: list[Any]
    vertex_labels: list[Any]
    ends: list[Any]
    """The ids of the two ends of each edge, in a row."""
    edge_labels: list[Any]
    directed: bool
    locate: Locate
    source: str
    names: str | None = None
    """The vertex attribute in which the tool that wrote the file keeps the vertices' names."""
    own: Any = None
    """The attributes of the graph as a whole, of which `categorical` and `class` are used."""

    @property
    def stated_class(self) -> str | None:
        """The class that the graph itself gives."""
        given = self.own.get("class") if self.own else None
        return str(given).strip() or None if isinstance(given, str | int | float) else None

    def set_directions(self, arcs: Sequence[bool]) -> None:
        """Say which edges are directed. If only some are, each of the others becomes two arcs."""
        self.directed = any(arcs)
        for edge, arc in enumerate(arcs):
            tail, head = self.ends[2 * edge : 2 * edge + 2]
            if self.directed and not arc and tail != head:
                self.ends += head, tail
                self.edge_labels.append(self.edge_labels[edge])


def without(label: Label, name: str) -> Label:
    """Return a label that lacks one attribute."""
    return {key: value for key, value in label.items() if key != name} if name in label else label


def flat_label(label: Label, prefix: str = "") -> dict[str, Any]:
    """Name nested values like "graphics.x", and spell booleans as the other formats do."""
    flat: dict[str, Any] = {}
    for name, value in label.items():
        if isinstance(value, dict):
            flat |= flat_label(value, f"{prefix}{name}.")
        elif isinstance(value, bool):
            flat[prefix + name] = str(value).lower()
        else:
            flat[prefix + name] = _frozen(value)
    return flat


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return json.dumps(value, sort_keys=True)
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def _has_names(graph: FileGraph) -> bool:
    names = {label.get(graph.names) for label in graph.vertex_labels}
    return len(names) == len(graph.ids) and None not in names


def _renamed(graph: FileGraph, attribute: str) -> FileGraph:
    names = [label[attribute] for label in graph.vertex_labels]
    name_of = dict(zip(graph.ids, names, strict=True))
    if len(name_of) < len(names) or not name_of.keys() >= set(graph.ends):
        return graph  # for the packer to report
    return dataclasses.replace(
        graph,
        ids=names,
        vertex_labels=[without(label, attribute) for label in graph.vertex_labels],
        ends=[name_of[end] for end in graph.ends],
    )


def _settle_text(labels: Labels, path: str) -> None:
    """In a format with types, text stays text, except for what the format cannot say otherwise.

    That is a vector, written "[1, 2]", and a missing value, written "" or as "NA" among numbers.
    """
    for name, column in labels.columns.items():
        if not isinstance(column, Categories):
            continue
        values = [v.strip() or None if isinstance(v, str) else v for v in column.values]
        filled = [v for v in values if v is not None and not (isinstance(v, str) and is_missing(v))]
        if filled and all(not isinstance(v, str) or _vector_in(v) for v in filled):
            values = [_vector_in(v) if isinstance(v, str) else v for v in values]
        if values != column.values:
            listed = Categories(values, column.codes).tolist()
            labels.columns[name] = column_of(name, listed, lambda _: path)


def _vector_in(text: str) -> tuple[float, ...] | None:
    if text[:1] + text[-1:] not in ("[]", "()"):
        return None
    items: Any = tuple(map(number_in, text[1:-1].replace(",", " ").split()))
    return items if items and None not in items else None


def pack_file_graphs(graphs: Sequence[FileGraph], typed: bool) -> Packed:
    """Pack the graphs of files that state the types of their values, or of files that do not.

    An attribute gives the vertex ids only if it tells apart the vertices of every graph, since the
    same attribute holds labels in other files.
    """
    labelled = {graph.names for graph in graphs if graph.names and not _has_names(graph)}
    packer = Packer(parse=not typed)
    for graph in graphs:
        if graph.names and graph.names not in labelled:
            graph = _renamed(graph, graph.names)
        if graph.own:
            packer.categorical.update(declared_names(graph.own.get("categorical")))
        vertices, edges = (graph.ids, graph.vertex_labels), (graph.ends, graph.edge_labels)
        packer.add(vertices, edges, graph.directed, graph.locate, graph.source)
    packed = packer.finish()
    packed.edge_labels.columns.pop("id", None)  # an edge's name
    if typed:
        _settle_text(packed.vertex_labels, graphs[0].source)
        _settle_text(packed.edge_labels, graphs[0].source)
    return packed
