"""The flat arrays that hold a set of graphs, and the checks on the way in."""

import json
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._saved import Fields, saved
from .labels import Labels
from .samples import Integers, offsets_of, part_of, take, take_parts

type Locate = Callable[[str, int], str]
"""Names the place of a graph's i-th "vertex" or "edge" for a message."""

_STATE = saved("vertex_offsets", "edge_offsets", "directed", "vertex_labels", "edge_labels")
_STATE |= saved("sources", edges="ends", vertex_ids="ids")


@dataclass(eq=False)
class Packed:
    """Graphs one after another. The ends of an edge are positions within its own graph."""

    vertex_offsets: Integers
    edge_offsets: Integers
    ends: Any
    directed: Any
    vertex_labels: Labels
    edge_labels: Labels
    ids: list[Any]
    """Per graph, the list of its vertex ids, or None where they are 0, 1, ..."""
    sources: list[Any]
    """Per graph, the file that it was read from, or None."""

    def take(self, positions: Integers) -> Packed:
        """Return some of the graphs."""
        vertex_offsets, vertices = take_parts(self.vertex_offsets, positions)
        edge_offsets, edges = take_parts(self.edge_offsets, positions)
        return Packed(
            vertex_offsets,
            edge_offsets,
            self.ends[edges],
            self.directed[positions],
            self.vertex_labels._take(vertices),
            self.edge_labels._take(edges),
            take(self.ids, positions),
            take(self.sources, positions),
        )

    @staticmethod
    def join(parts: Sequence[Packed]) -> Packed:
        """Return the graphs of at least one part, one part after another."""
        return Packed(
            _joined_offsets([part.vertex_offsets for part in parts]),
            _joined_offsets([part.edge_offsets for part in parts]),
            np.concatenate([part.ends for part in parts]),
            np.concatenate([part.directed for part in parts]),
            Labels._join([part.vertex_labels for part in parts]),
            Labels._join([part.edge_labels for part in parts]),
            [ids for part in parts for ids in part.ids],
            [source for part in parts for source in part.sources],
        )

    def require_no_parallel_edges(self, where: Callable[[int], str]) -> None:
        """Raise an error that names the first edge to repeat an earlier one of its graph."""
        sizes = self.edge_offsets[1:] - self.edge_offsets[:-1]
        tails, heads = self.ends.T.astype(np.int64)
        first = np.where(self.directed.repeat(sizes), tails, np.minimum(tails, heads))
        rows = first + self.vertex_offsets[:-1].repeat(sizes)
        keys = rows * self.vertex_offsets[-1] + (tails + heads - first)
        order = np.argsort(keys, kind="stable")
        repeats = order[1:][keys[order[1:]] == keys[order[:-1]]]
        if repeats.size:
            edge = int(repeats.min())
            ids = self.ids[part_of(self.edge_offsets, edge)[0]]
            a, b = (end if ids is None else ids[end] for end in self.ends[edge].tolist())
            raise ValueError(
                f"{where(edge)}: the edge {a!r}-{b!r} appears twice; parallel edges are not allowed"
            )

    def state(self) -> Fields:
        """Return the graphs as they are saved."""
        return {key: getattr(self, name) for key, name in _STATE.items()}

    @staticmethod
    def from_state(state: Fields) -> Packed:
        """Return the graphs that `state` describes, and remove their keys from it."""
        state.setdefault("sources", [None] * len(state["vertex_ids"]))
        return Packed(**{name: state.pop(key) for key, name in _STATE.items()})


def _joined_offsets(parts: list[Integers]) -> Integers:
    joined = np.concatenate(parts)
    within = np.ones(len(joined) - 1, bool)
    within[offsets_of(list(map(len, parts)))[1:-1] - 1] = False
    return offsets_of((joined[1:] - joined[:-1])[within])


def pack_arrays(
    orders: Any, sizes: Any, ends: Any, directed: Any, vertex_labels: Labels, edge_labels: Labels
) -> Packed:
    """Pack graphs whose vertices are 0, 1, ... and whose edges are known to be in range."""
    count = len(orders)
    return Packed(
        offsets_of(orders),
        offsets_of(sizes),
        np.asarray(ends, dtype=np.uint32).reshape(-1, 2),
        np.broadcast_to(directed, count).astype(bool),
        vertex_labels,
        edge_labels,
        [None] * count,
        [None] * count,
    )


def positions_of(ids: Sequence[Hashable], ends: Iterable[Hashable], locate: Locate) -> list[int]:
    """Turn the ids at the ends of edges, two per edge, into positions."""
    position_of = dict(zip(ids, range(len(ids)), strict=True))
    if len(position_of) < len(ids):
        repeat = next(position_of[v] for i, v in enumerate(ids) if position_of[v] != i)
        raise ValueError(f"{locate('vertex', repeat)}: the vertex {ids[repeat]!r} appears twice")
    positions: list[int] = []
    try:
        positions.extend(map(position_of.__getitem__, ends))
    except KeyError as unknown:
        place = locate("edge", len(positions) // 2)
        raise ValueError(f"{place}: an edge names the unknown vertex {unknown}") from None
    return positions


class Packer:
    """Collects graphs whose labels come as a dictionary each.

    With `parse`, the values are text from a file.
    """

    def __init__(self, parse: bool = False) -> None:
        self.categorical: set[str] = set()
        self._parse = parse
        self._graphs: list[tuple[Any, ...]] = []
        self._ends: list[int] = []
        self._vertex_rows: list[Mapping[str, Any]] = []
        self._edge_rows: list[Mapping[str, Any]] = []

    def __len__(self) -> int:
        return len(self._graphs)

    def add(
        self,
        vertices: tuple[list[Any], Iterable[Mapping[str, Any]]],
        edges: tuple[Iterable[Any], Sequence[Mapping[str, Any]]],
        directed: bool,
        locate: Locate,
        source: str | None = None,
    ) -> None:
        """Add one graph: its vertex ids and labels, and its edges' ends (flat) and labels."""
        self._ends += positions_of(vertices[0], edges[0], locate)
        self._vertex_rows += vertices[1]
        self._edge_rows += edges[1]
        self._graphs.append((vertices[0], len(edges[1]), directed, source, locate))

    def finish(self) -> Packed:
        """Check and pack the graphs."""
        ids, sizes, directed, sources, locates = ([g[i] for g in self._graphs] for i in range(5))
        orders = list(map(len, ids))

        def labels(kind: str, counts: Any, rows: Any) -> tuple[Labels, Callable[[int], str]]:
            def where(label: int) -> str:
                graph, position = part_of(offsets_of(counts), label)
                return locates[graph](kind, position)

            return Labels.from_rows(rows, where, self.categorical, self._parse), where

        vertex_labels, _ = labels("vertex", orders, self._vertex_rows)
        edge_labels, where_edge = labels("edge", sizes, self._edge_rows)
        packed = pack_arrays(orders, sizes, self._ends, directed, vertex_labels, edge_labels)
        packed.ids, packed.sources = ids, sources
        packed.require_no_parallel_edges(where_edge)
        return packed


def pack_networkx(graphs: Iterable[tuple[str, Any]]) -> Packed:
    """Pack networkx graphs, each given with its name for messages."""
    packer = Packer()
    for name, graph in graphs:
        add_networkx(packer, graph, name)
    return packer.finish()


def _edges_of(graph: Any) -> tuple[list[Any], list[Any]]:
    """Return the ends and the labels of `graph.edges`, in its order and in half its time."""
    ends: list[Any] = []
    rows: list[Any] = []
    passed, undirected, multiple = set(), not graph.is_directed(), graph.is_multigraph()
    for a, neighbours in graph.adjacency():
        for b, row in neighbours.items():
            if b in passed:
                continue
            if multiple:
                ends += (a, b) * len(row)
                rows += row.values()
            else:
                ends += a, b
                rows.append(row)
        if undirected:
            passed.add(a)
    return ends, rows


def declared_names(given: Any) -> list[str]:
    """Read a graph's attribute `categorical`: a list of names, that list as JSON, or one name."""
    if isinstance(given, str):
        try:
            given = json.loads(given)
        except ValueError, RecursionError:
            given = [given]
    return [name for name in given if isinstance(name, str)] if isinstance(given, list) else []


def add_networkx(packer: Packer, graph: Any, name: str, source: str | None = None) -> None:
    """Add one networkx graph to a packer."""
    vertices = dict(graph.nodes(data=True))
    packer.categorical.update(declared_names(graph.graph.get("categorical")))
    packer.add(
        (list(vertices), vertices.values()),
        _edges_of(graph),
        graph.is_directed(),
        lambda kind, position: f"{name}, {kind} {position}",
        source,
    )
