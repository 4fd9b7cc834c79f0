"""`Graph` and `GraphSet`."""

import functools
import itertools
import json
import numbers
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
lazy import networkx as nx

from .._parameters import flag, option, whole
from .._saved import Fields, Saved
from .columns import Numbers
from .graph_arguments import labels_of, require_vertex_ids
from .intake import as_values
from .labels import Labels
from .layouts import ADJACENCY
from .matrices import adjacency_parts, edge_list_parts
from .molecules import pack_molecules
from .packing import Packed, pack_arrays, pack_networkx, positions_of
from .samples import Integers, PackedSet, as_objects, is_frame, is_molecule, is_networkx


class Graph(Saved):
    """A labelled graph that does not change. Loops are allowed, and parallel edges are not.

    Parameters
    ----------
    vertices : int or sequence
        The number of vertices, which are then 0, 1, ..., or their ids.
    edges : sequence of pairs of vertex ids
    vertex_attrs, edge_attrs : dict
        For each attribute, one value per vertex or edge: a number, a vector, text, a boolean,
        or None or NaN where it is missing. A data frame with a row for each does as well.
    directed : bool
    categorical : sequence of str
        Attributes whose numbers are codes rather than quantities.

    Examples
    --------
    >>> g = Graph(3, [(0, 1), (1, 2)], vertex_attrs={"symbol": ["C", "C", "O"]})
    >>> g.order, g.size
    (3, 2)
    """

    _caches = ("_packed",)
    _local_state = ("sources",)
    _origin: tuple[Packed, int]

    def __init__(
        self,
        vertices: int | Iterable[Hashable] = 0,
        edges: Iterable[Sequence[Any]] | None = None,
        vertex_attrs: Mapping[str, Any] | None = None,
        edge_attrs: Mapping[str, Any] | None = None,
        directed: bool = False,
        categorical: Iterable[str] = (),
    ) -> None:
        require_vertex_ids(vertices, edges)
        counted = isinstance(vertices, numbers.Number)
        ids: Any = range(whole("vertices", vertices, 0)) if counted else vertices
        ids = list(ids)
        pairs = as_values(edges) if is_frame(edges) else () if edges is None else edges
        pairs = pairs.tolist() if isinstance(pairs, np.ndarray) else list(pairs)
        if any(not hasattr(pair, "__len__") or len(pair) != 2 for pair in pairs):
            raise ValueError("An edge is a pair of vertex ids; labels go in edge_attrs")
        ends = positions_of(ids, itertools.chain(*pairs), lambda kind, i: f"{kind.title()} {i}")
        names = frozenset([categorical] if isinstance(categorical, str) else categorical)
        vertex_labels = labels_of("Vertex", ids, vertex_attrs, names)
        edge_labels = labels_of("Edge", pairs, edge_attrs, names)
        if unknown := names - {*vertex_labels.columns, *edge_labels.columns}:
            raise ValueError(f"categorical names no attribute of the graph: {sorted(unknown)}")
        packed = pack_arrays(
            [len(ids)],
            [len(pairs)],
            ends,
            flag("directed", directed),
            vertex_labels,
            edge_labels,
        )
        packed.ids = [None if counted else ids]
        packed.require_no_parallel_edges(lambda edge: f"Edge {edge}")
        self._origin = packed, 0

    @classmethod
    def from_adjacency(
        cls, matrix: Any, directed: bool | None = None, vertex_attrs: Any = None
    ) -> Graph:
        """Build a graph with an edge for each entry of a square matrix that is not 0.

        The entries are the attribute `weight`, unless all are 0 or 1.

        Parameters
        ----------
        matrix : array-like, sparse matrix or data frame
            A data frame's columns name the vertices, and its rows are matched to them by name.
        directed : bool, optional
            By default, whether the matrix is not symmetric.
        vertex_attrs : dict or data frame, optional
            As in `Graph`.

        Examples
        --------
        >>> Graph.from_adjacency([[0, 2], [2, 0]])
        <Graph: order 2, size 1; edge attributes weight>
        """
        given = None if directed is None else flag("directed", directed)
        return cls._from_parts(*adjacency_parts(matrix, given), vertex_attrs)

    @classmethod
    def from_edges(
        cls,
        table: Any,
        source: str = "source",
        target: str = "target",
        directed: bool | None = None,
    ) -> Graph:
        """Build a graph from a table with a row per edge. Vertices come in order of appearance.

        Parameters
        ----------
        table : data frame, or rows of (source, target) or of (source, target, weight)
            Other columns are the edges' attributes. A `weight` that is always 0 or 1 only says
            whether the edge is there.
        source, target : str
            The columns that hold the vertex ids.
        directed : bool, optional
            In an undirected graph, an edge that is listed both ways counts once. That is the
            default, unless only some edges are, which is an error.

        Examples
        --------
        >>> Graph.from_edges([("a", "b"), ("b", "c")]).vertices
        ['a', 'b', 'c']
        """
        given = None if directed is None else flag("directed", directed)
        return cls._from_parts(*edge_list_parts(table, source, target, given))

    @classmethod
    def _from_parts(
        cls, vertices: Any, ends: Integers, labels: Labels, directed: bool, attrs: Any = None
    ) -> Graph:
        counted = isinstance(vertices, int)
        vertex_labels = labels_of("Vertex", range(vertices) if counted else vertices, attrs)
        packed = pack_arrays(
            [len(vertex_labels)], [len(ends)], ends, directed, vertex_labels, labels
        )
        packed.ids = [None if counted else vertices]
        packed.require_no_parallel_edges(lambda edge: f"Edge {edge}")
        return cls._within(packed, 0)

    @classmethod
    def _within(cls, packed: Packed, position: int) -> Graph:
        graph = cls.__new__(cls)
        graph._origin = packed, position
        return graph

    @functools.cached_property
    def _packed(self) -> Packed:
        packed, position = self._origin
        return packed if len(packed.ids) == 1 else packed.take(np.array([position]))

    @property
    def order(self) -> int:
        """The number of vertices."""
        packed, i = self._origin
        return int(packed.vertex_offsets[i + 1] - packed.vertex_offsets[i])

    @property
    def size(self) -> int:
        """The number of edges."""
        packed, i = self._origin
        return int(packed.edge_offsets[i + 1] - packed.edge_offsets[i])

    @property
    def directed(self) -> bool:
        """Whether edges have a direction."""
        packed, i = self._origin
        return bool(packed.directed[i])

    @property
    def source(self) -> str | None:
        """The file that the graph was read from, if any."""
        packed, i = self._origin
        return packed.sources[i]

    @property
    def vertices(self) -> list[Any]:
        """The vertex ids."""
        packed, i = self._origin
        return list(range(self.order) if packed.ids[i] is None else packed.ids[i])

    @property
    def edges(self) -> list[tuple[Any, Any]]:
        """The edges, as pairs of vertex ids."""
        ids = self.vertices
        return [(ids[a], ids[b]) for a, b in self._packed.ends.tolist()]

    @property
    def vertex_attrs(self) -> dict[str, Any]:
        """Each attribute's values: an array if all are numbers, and otherwise a list."""
        return _attrs(self._packed.vertex_labels)

    @property
    def edge_attrs(self) -> dict[str, Any]:
        """Each attribute's values: an array if all are numbers, and otherwise a list."""
        return _attrs(self._packed.edge_labels)

    def to_networkx(self, vectors: Literal["list", "text"] = "list") -> Any:
        """Return a networkx `Graph` or `DiGraph` with the same ids, and attributes of plain types.

        networkx writes lists as GML and JSON. For GraphML and GEXF, which have none, pass
        `vectors="text"`. The graph's attribute `categorical` names the codes, as a JSON list.
        """
        spelled = option("vectors", vectors, {"list": False, "text": True})

        def plain(label: dict[str, Any]) -> dict[str, Any]:
            for name, value in label.items():
                if isinstance(value, np.ndarray | tuple):
                    items = value.tolist() if isinstance(value, np.ndarray) else list(value)
                    label[name] = str(items) if spelled else items
            return label

        vertex_labels, edge_labels = self._packed.vertex_labels, self._packed.edge_labels
        graph = nx.DiGraph() if self.directed else nx.Graph()
        graph.add_nodes_from(zip(self.vertices, map(plain, vertex_labels), strict=True))
        edges = zip(self.edges, map(plain, edge_labels), strict=True)
        graph.add_edges_from((*ends, label) for ends, label in edges)
        if categorical := vertex_labels.categorical | edge_labels.categorical:
            graph.graph["categorical"] = json.dumps(sorted(categorical))
        return graph

    def __repr__(self) -> str:
        direction = "directed, " if self.directed else ""
        return f"<Graph: {direction}order {self.order}, size {self.size}{_named(self._packed)}>"

    @classmethod
    def _saved_params(cls) -> None:
        return None

    def _write_state(self, attributes: Fields) -> Fields:
        del attributes["_origin"]  # it holds the whole set that the graph is part of
        return self._packed.state()

    def _read_state(self, state: Fields) -> None:
        self._origin = Packed.from_state(state), 0


def _attrs(labels: Labels) -> dict[str, Any]:
    attrs: dict[str, Any] = labels.select(labels.names()).lists()
    for name in attrs.keys() - labels.categorical:
        column = labels.columns[name]
        if isinstance(column, Numbers) and column.present.all():
            attrs[name] = np.array(attrs[name])
    return attrs


def _named(packed: Packed) -> str:
    sides = ("vertex", packed.vertex_labels.names()), ("edge", packed.edge_labels.names())
    return "".join(f"; {side} attributes {', '.join(names)}" for side, names in sides if names)


class GraphSet(PackedSet):
    """Graphs packed once, so that measures use them without conversion.

    An integer index gives a `Graph`; a slice, an index array or a mask gives a `GraphSet`; and
    `+` joins two sets.

    Parameters
    ----------
    graphs : iterable of Graph, networkx graphs or RDKit molecules
    categorical : sequence of str
        Attributes whose numbers are codes rather than quantities.
    """

    _local_state = ("sources",)
    kind = "graphs"
    _arrays: Packed

    def __init__(self, graphs: Iterable[Any] = (), categorical: Iterable[str] = ()) -> None:
        packed = graphs._arrays if isinstance(graphs, GraphSet) else _pack(as_objects(graphs))
        if names := frozenset([categorical] if isinstance(categorical, str) else categorical):
            packed = packed.take(np.arange(len(packed.ids)))
            if unknown := names - {*packed.vertex_labels.columns, *packed.edge_labels.columns}:
                raise ValueError(f"categorical names no attribute of any graph: {sorted(unknown)}")
            packed.vertex_labels.categorical |= names
            packed.edge_labels.categorical |= names
        self._arrays = packed

    @classmethod
    def _of(cls, packed: Packed) -> GraphSet:
        graphs = cls.__new__(cls)
        graphs._arrays = packed
        return graphs

    def __len__(self) -> int:
        return len(self._arrays.ids)

    def _item(self, position: int) -> Graph:
        return Graph._within(self._arrays, position)

    def _take(self, positions: Integers) -> GraphSet:
        return self._of(self._arrays.take(positions))

    @classmethod
    def _join(cls, sets: Sequence[GraphSet]) -> GraphSet:
        return cls._of(Packed.join([graphs._arrays for graphs in sets]))

    @property
    def orders(self) -> Integers:
        """The number of vertices of each graph."""
        return np.diff(self._arrays.vertex_offsets)

    @property
    def sizes(self) -> Integers:
        """The number of edges of each graph."""
        return np.diff(self._arrays.edge_offsets)

    @property
    def sources(self) -> list[str | None]:
        """The file that each graph was read from, or None."""
        return list(self._arrays.sources)

    def to_networkx(self, vectors: Literal["list", "text"] = "list") -> list[Any]:
        """Return a networkx graph for each graph."""
        return [graph.to_networkx(vectors) for graph in self]

    def __repr__(self) -> str:
        return f"<GraphSet: {len(self)} graphs{_named(self._arrays)}>"

    def _write_state(self, attributes: Fields) -> Fields:
        return attributes.pop("_arrays").state()

    def _read_state(self, state: Fields) -> None:
        self._arrays = Packed.from_state(state)


def _pack(graphs: list[Any]) -> Packed:
    """Pack the graphs from each set, those from networkx, and molecules, in one go each."""
    homes: dict[Packed | str, list[int]] = {}
    for i, graph in enumerate(graphs):
        if isinstance(graph, Graph):
            homes.setdefault(graph._origin[0], []).append(i)
        elif is_networkx(graph) or is_molecule(graph):
            homes.setdefault("networkx" if is_networkx(graph) else "RDKit", []).append(i)
        else:
            matrix = isinstance(graph, list) or len(getattr(graph, "shape", ())) == 2
            hint = f". {ADJACENCY}" * matrix + ". from_rdkit reads SMILES" * isinstance(graph, str)
            hint += ". RDKit gives None for what it cannot parse" * (graph is None)
            raise ValueError(f"Sample {i} is not a graph: {graph!r:.60}{hint}")
    parts = []
    for home, members in (homes or {"networkx": []}).items():
        if home == "RDKit":
            parts.append(pack_molecules(graphs[i] for i in members))
        elif isinstance(home, str):
            parts.append(pack_networkx((f"Sample {i}", graphs[i]) for i in members))
        elif len(members) == 1:
            parts.append(graphs[members[0]]._packed)
        else:
            parts.append(home.take(np.array([graphs[i]._origin[1] for i in members])))
    if len(parts) == 1:
        return parts[0]
    order = np.array([i for members in homes.values() for i in members])
    joined = Packed.join(parts)
    return joined if (order[1:] > order[:-1]).all() else joined.take(np.argsort(order))


def as_graphs(X: Any) -> GraphSet:
    """Return any list of graphs as a `GraphSet`."""
    return X if isinstance(X, GraphSet) else GraphSet(X)


def from_networkx(graph: Any, categorical: Iterable[str] = ()) -> Graph:
    """Convert a networkx graph, keeping its vertex ids and attributes.

    `categorical` names the attributes whose numbers are codes rather than quantities.
    """
    return GraphSet([graph], categorical)[0]
