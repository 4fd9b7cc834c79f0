"""The vertices and edges of a graph that comes as an adjacency matrix or as an edge list."""

from typing import Any

import numpy as np
lazy import scipy.sparse

from .columns import Numbers, column_of
from .frames import column_named, frame_of, table_of
from .labels import Labels
from .samples import Integers, as_floats, is_frame

type Parts = tuple[Any, Integers, Labels, bool]
"""The vertices' ids or number, the positions at each edge's ends, its labels, and directedness."""


def adjacency_parts(matrix: Any, directed: bool | None) -> Parts:
    """Read a dense, sparse or labelled square matrix."""
    ids = None
    if is_frame(matrix):
        ids, matrix = _labelled(matrix)
    if not hasattr(matrix, "tocoo"):
        matrix = as_floats(matrix)
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"An adjacency matrix is square, not of shape {matrix.shape}. For a list of edges "
            "use Graph.from_edges"
        )
    arcs = scipy.sparse.csr_array(matrix, dtype=np.float64, copy=True)
    arcs.sum_duplicates()
    arcs.eliminate_zeros()
    (tails, heads), weights = arcs.tocoo().coords, arcs.data
    if not (finite := np.isfinite(weights)).all():
        at = np.argmin(finite)
        raise ValueError(f"Entry ({tails[at]}, {heads[at]}) is {weights[at]}; 0 stands for no edge")
    gap = abs(arcs - arcs.T).max() if arcs.nnz else 0
    if gap and directed is False:
        raise ValueError("The matrix is not symmetric: pass directed=True, or (A + A.T) / 2")
    if directed is None and 0 < gap <= 1e-6 * abs(weights).min():
        raise ValueError(
            "The matrix is symmetric only up to rounding: pass (A + A.T) / 2, or directed=True"
        )
    directed = bool(directed or gap)
    kept = directed | (tails <= heads)
    weights = weights[kept, None]
    columns = {} if (weights == 1).all() else {"weight": Numbers(weights, True)}
    ends = np.column_stack([tails, heads])[kept]
    return matrix.shape[0] if ids is None else ids, ends, Labels(len(ends), {**columns}), directed


def _labelled(given: Any) -> tuple[list[Any], Any]:
    """Rows are named by an index, or by a first column of text, or else follow the columns."""
    frame = frame_of(given)
    rows = list(getattr(given, "index", range(len(frame))))
    if frame.shape[1] == len(frame) + 1 and not frame[:, 0].dtype.is_numeric():
        rows, frame = frame[:, 0].to_list(), frame[:, 1:]
    ids, matrix = list(frame.columns), frame.to_numpy()
    position = {str(name): i for i, name in enumerate(rows)}
    if position.keys() == set(map(str, ids)):
        return ids, matrix[[position[str(name)] for name in ids]]
    if rows != list(range(len(rows))) and len(rows) == len(ids):
        raise ValueError("The rows and the columns of the matrix name different vertices")
    return ids, matrix


def edge_list_parts(given: Any, source: str, target: str, directed: bool | None) -> Parts:
    """Read a table of edges, or rows of two ids and optionally a weight."""
    table = _edge_table(given, source, target)
    source, target = column_named(table, source, "source"), column_named(table, target, "target")
    sides = [table.columns[source], table.columns[target]]
    if not all(isinstance(side, Numbers) for side in sides):
        sides = [side.as_spelled() for side in sides]
    named = [v for pair in zip(*(s.categories.tolist() for s in sides), strict=True) for v in pair]
    position = {vertex: i for i, vertex in enumerate(dict.fromkeys(named))}
    ends = np.array([position[vertex] for vertex in named], np.int64).reshape(-1, 2)
    labels = table.select(name for name in table.columns if name not in (source, target))
    labels.categorical &= labels.columns.keys()
    kept = np.arange(len(ends))
    for name, column in list(labels.columns.items()):
        if name.casefold() == "weight" and np.isin(column.numbers.rows, (0, 1)).all():
            kept = np.flatnonzero(labels.columns.pop(name).numbers.rows[:, 0])
    if not directed:
        kept = kept[_once_each(ends[kept], labels._take(kept), directed is None)]
    return list(position), ends[kept], labels._take(kept), bool(directed)


def _edge_table(given: Any, source: str, target: str) -> Labels:
    if is_frame(given) or isinstance(given, Labels):
        table = table_of(given)
        if len(table.columns) != 2 or {source, target} & set(map(str.casefold, table.columns)):
            return table
        return Labels(len(table), dict(zip((source, target), table.columns.values(), strict=True)))
    rows = given.tolist() if isinstance(given, np.ndarray) else list(given)
    widths = {len(row) if isinstance(row, list | tuple) else 0 for row in rows} or {2}
    if widths not in ({2}, {3}):
        raise ValueError("Each edge is (source, target), or each is (source, target, weight)")
    columns = {
        name: column_of(name, [row[i] for row in rows], "Edge {}".format)
        for i, name in enumerate((source, target, "weight")[: widths.pop()])
    }
    if isinstance(given, np.ndarray) and given.shape == (2, 3):
        raise ValueError(
            "An array of shape (2, 3) is two weighted edges or three plain ones: pass "
            "array.tolist() for the first, and array.T for the second"
        )
    if "weight" in columns and not isinstance(columns["weight"], Numbers):
        raise ValueError("The third item of an edge is its weight; other labels need a data frame")
    return Labels(len(rows), columns)


def _once_each(ends: Integers, labels: Labels, undecided: bool) -> Integers:
    """Return the rows that are left once an edge that is listed both ways counts once."""
    pairs = list(map(tuple, ends.tolist()))
    row_of = {pair: row for row, pair in enumerate(pairs)}
    reverse = np.array([row_of.get((b, a), -1) for a, b in pairs], np.int64)
    loops = ends[:, 0] == ends[:, 1]
    twice = (reverse >= 0) & ~loops
    if len(row_of) < len(pairs) or not twice.any():  # a repeated row is the caller's to refuse
        return np.arange(len(pairs))
    for codes in (column.categories.codes for column in labels.columns.values()):
        if (unlike := twice & (codes != codes[reverse])).any():
            raise ValueError(
                f"Edge {np.argmax(unlike)} is listed both ways with different labels: "
                "pass directed=True"
            )
    if undecided and not (twice | loops).all():
        raise ValueError(
            "Some edges are listed both ways, and others one way: pass directed=True or "
            "directed=False"
        )
    return np.flatnonzero(~twice | (reverse > np.arange(len(pairs))))
