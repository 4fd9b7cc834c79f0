"""Graphs as tables: a row an edge, or an adjacency matrix."""

import ast
import dataclasses
import re
import warnings
from typing import Any

import numpy as np

from ..data.arcs import merge_arcs
from ..data.columns import Numbers
from ..data.graph import Graph, GraphSet
from ..data.labels import Labels
from ..data.packing import Packed, pack_arrays
from ..data.samples import offsets_of
from .cells import Cells
from .files import File
from .numbers import is_comment, numbers_in
from .options import Contents, Options
from .roles import END_NAMES, end_columns, first_named
from .table_columns import (
    as_records,
    class_of_each_group,
    class_position,
    classes_in,
    keys_in,
    typed_columns,
    value_columns,
)

_TAIL_NAMES = [tail for tail, _ in END_NAMES]
_GRAPH_NAMES = ("graph", "graph_id", "graph id", "graphid")
_AS_TABLE = "for a sample a row, pass format='csv'"


def is_edge_list(file: File) -> bool:
    """Tell whether a file in a folder is a table whose header names the ends of edges."""
    try:
        return end_columns(Cells(file, Options(), names=_TAIL_NAMES)) is not None
    except ValueError:
        start = file.bytes()[:1000].lower().replace(b"\0", b"").decode("latin-1")
        return any(tail in start and head in start for tail, head in END_NAMES)


def read_edges(cells: Cells, options: Options) -> Contents:
    """Read a row an edge: one graph, or one for each value in a column called graph."""
    if cells.width < 2:
        raise cells.file.error(None, "an edge list needs two columns for the ends of each edge")
    ends = end_columns(cells) or (0, 1)
    owner = first_named(cells, _GRAPH_NAMES)
    classes = None
    if owner is not None or options.class_column is not None:
        classes = class_position(cells, options, ends)
    directed, stated = _stated_direction(cells, options)
    chosen, _ = value_columns(cells, options, [*ends, owner, classes, stated], may_be_none=True)
    labels = as_records(cells, typed_columns(cells, chosen, options), options)
    if cells.header is None and chosen == [2]:
        labels.columns = {"weight": labels.columns["2"]}
    names = keys_in(cells, owner) if owner is not None else [""] * len(cells.lines)
    number_of = {name: i for i, name in enumerate(dict.fromkeys(names))}
    graph_of = np.array([number_of[name] for name in names])
    y = None if classes is None else classes_in(cells, cells.column(classes), options.decimal)
    y = class_of_each_group(cells, y, graph_of, "graph", "name another class_column=")
    tails, heads = (keys_in(cells, j) for j in ends)
    X = _graphs(cells.file, cells.lines, graph_of, tails, heads, labels, directed)
    return Contents(X, y, ids=None if owner is None else list(number_of))


def _stated_direction(cells: Cells, options: Options) -> tuple[bool | None, int | None]:
    """Gephi writes Directed or Undirected in a column called Type."""
    for j in cells.find(["type"]):
        kinds = {cell.strip().lower() for cell in cells.column(j)}
        if kinds in ({"directed"}, {"undirected"}):
            return kinds == {"directed"} if options.directed is None else options.directed, j
    return options.directed, None


def _graphs(
    file: File,
    lines: Any,
    graph_of: Any,
    tails: list[str],
    heads: list[str],
    labels: Labels,
    directed: bool | None,
) -> GraphSet:
    """Build one graph of all the rows, so that all its parts are read alike, and split it."""
    rows = np.argsort(graph_of, kind="stable")
    number_of: dict[tuple[int, str], int] = {}
    keys = (
        (g, e)
        for g, i in zip(graph_of[rows].tolist(), rows.tolist(), strict=True)
        for e in (tails[i], heads[i])
    )
    arcs = np.reshape([number_of.setdefault(key, len(number_of)) for key in keys], (-1, 2))

    def where(row: int) -> str:
        return file.place(lines[rows[row]])

    labels = labels._take(rows)
    kept, _ = merge_arcs(arcs, labels, True, where, f"; {_AS_TABLE}")
    if len(kept) < len(arcs):
        row = int(np.setdiff1d(np.arange(len(arcs)), kept)[0])
        count = f"{len(arcs) - len(kept):,} rows repeat an earlier one"
        warnings.warn(f"{where(row)}: {count}, and are the same edge", stacklevel=2)
    table = labels._take(kept)
    # No name in a header ends in a line break, so these two are free.
    for name, side in zip(("tail\n", "head\n"), arcs[kept].T, strict=True):
        table.columns[name] = Numbers(side[:, None].astype(float), True)
    try:
        whole = Graph.from_edges(table, "tail\n", "head\n", directed)._packed
    except ValueError as error:
        if edge := re.match(r"Edge (\d+)", str(error)):
            raise ValueError(
                f"{where(kept[int(edge[1])])}: the edge{str(error)[edge.end() :]}"
            ) from None
        raise file.error(None, str(error)) from None
    ids: list[list[str]] = [[] for _ in range(graph_of.max() + 1)]
    for graph, name in number_of:
        ids[graph].append(name)
    orders = list(map(len, ids))
    owners = np.repeat(np.arange(len(ids)), orders)[whole.ends[:, 0]]
    packed = pack_arrays(
        orders,
        np.bincount(owners, minlength=len(ids)),
        whole.ends - offsets_of(orders)[owners, None],
        whole.directed[0],
        whole.vertex_labels,
        whole.edge_labels,
    )
    packed.ids, packed.sources = ids, [file.source] * len(ids)
    return GraphSet._of(packed)


def weigh_alike(parts: list[Packed]) -> None:
    """Weights that are all 1 are left out of a graph; put them back if another one has weights."""
    names = {
        name for part in parts for name in part.edge_labels.columns if name.lower() == "weight"
    }
    for labels in (part.edge_labels for part in parts):
        for name in names - labels.columns.keys():
            labels.columns[name] = Numbers(np.ones((len(labels), 1)), True)


def read_edge_file(file: File, options: Options) -> Contents:
    """Read an edge list as networkx and igraph write it: with blanks, and seldom a header."""
    text = file.text()
    if not re.search(r"[ \t,]\{[^\n]*\}[ \t]*$", text[:10_000], re.M):
        lines = [line for line in text[:10_000].split("\n") if not is_comment(line.strip())]
        if options.separator is None and not re.search("[\t,;|]", "".join(lines)):
            options = dataclasses.replace(options, separator=" ")
        words = set(re.findall(r"\w+", " ".join(lines[:5]).lower()))
        unnamed = not any(words.issuperset(pair) for pair in END_NAMES)
        if options.header is None and options.separator == " " and unnamed:
            options = dataclasses.replace(options, header=False)
        cells = Cells(file, options, names=_TAIL_NAMES)
        return read_edges(cells, options)
    return _read_edges_with_dictionaries(file, text, options)


def _read_edges_with_dictionaries(file: File, text: str, options: Options) -> Contents:
    """Read lines like "a b {'weight': 2}", the default of `networkx.write_edgelist`."""
    lines, tails, heads, rows = [], [], [], []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if is_comment(line):
            continue
        pair, brace, rest = line.partition("{")
        try:
            tail, head = pair.replace(options.separator or ",", " ").split()
            rows.append(dict(ast.literal_eval(brace + rest)) if brace else {})
        except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
            cause = "expected two vertices and a dictionary of plain values"
            raise file.error(number, cause) from None
        lines.append(number)
        tails.append(tail)
        heads.append(head)
    if not rows:
        raise file.error(None, "holds no rows")
    labels = Labels.from_rows(rows, lambda row: file.place(lines[row]))
    graph_of = np.zeros(len(rows), np.int64)
    return Contents(_graphs(file, lines, graph_of, tails, heads, labels, options.directed))


def _matrix(cells: Cells, options: Options) -> tuple[Any, list[str] | None]:
    """Return a table's numbers, and the names in its first column if it has one too many."""
    names = keys_in(cells, 0) if cells.width == len(cells.lines) + 1 else None
    columns = cells.columns[names is not None :]
    mark = options.decimal or cells.decimal_mark(zip(cells.lines, c, strict=True) for c in columns)
    numbers = [
        numbers_in(column, lambda i, why: cells.file.error(cells.lines[i], why), mark)
        for column in columns
    ]
    return np.column_stack(numbers), names


def may_be_adjacency(cells: Cells, options: Options) -> bool:
    """Tell whether rows and columns have the same names, and the values look like links."""
    names = (cells.header or [""])[1:]
    starts = [row.cells[0].strip() for row in cells.head]
    if len(names) < 2 or starts != names[: len(starts)] or len(cells.lines) != len(names):
        return False
    columns = typed_columns(cells, range(1, cells.width), options).values()
    if not all(isinstance(column, Numbers) for column in columns):
        return False
    matrix = np.concatenate([column.numbers.rows for column in columns], axis=1)
    return bool((matrix == matrix.T).all() or not matrix.diagonal().any())


def read_adjacency(cells: Cells, options: Options) -> Contents:
    """Read a square matrix, with or without the names of the vertices."""
    matrix, names = _matrix(cells, options)
    if matrix.shape[0] != matrix.shape[1]:
        raise cells.file.error(None, "{} rows of {} are no adjacency matrix".format(*matrix.shape))
    above = cells.header[-len(matrix) :] if cells.header else None
    if names and above:
        if sorted(names) != sorted(above):
            raise cells.file.error(None, "its rows and its columns name different vertices")
        matrix = matrix[:, list(map(above.index, names))]
    if len(set(names or above or ())) not in (0, len(matrix)):
        raise cells.file.error(None, "two vertices have the same name")
    try:
        packed = Graph.from_adjacency(np.nan_to_num(matrix), directed=options.directed)._packed
    except ValueError as error:
        raise cells.file.error(None, str(error)) from None
    packed.ids, packed.sources = [names or above], [cells.file.source]
    return Contents(GraphSet._of(packed))
