"""Graphs from RDKit and PyTorch Geometric."""

import types
from collections.abc import Iterable
from typing import Any

import numpy as np

from .._parameters import flag
from .arcs import pack_arcs
from .columns import Column, Where, column_of
from .graph import GraphSet
from .labels import Labels
from .molecules import molecule_column, pack_molecules
from .samples import offsets_of, part_of

_VERTEX_KEYS = ("x", "pos", "z", "node_type")


def from_rdkit(molecules: Any, positions: bool = False, stereo: bool = False) -> Any:
    """Convert an RDKit molecule or a SMILES to a `Graph`, or several to a `GraphSet`.

    Vertices are the atoms, by their indices, with the categorical attributes `symbol`, `charge`,
    `aromatic`, `hydrogens` and `isotope` (the mass number, or 0). Edges have `bond`: "single",
    "double", "aromatic" and so on.

    Parameters
    ----------
    molecules : rdkit.Chem.Mol or str, or an iterable of them
    positions : bool
        Also give each atom the vector `pos`, from the molecule's first conformer.
    stereo : bool
        Also give each atom `chirality` ("R", "S" or "none"), and each bond `geometry` ("E", "Z" or
        "none").

    Examples
    --------
    >>> from_rdkit("C[C@H](N)O", stereo=True).vertex_attrs["chirality"]
    ['none', 'R', 'none', 'none']
    """
    single = isinstance(molecules, str) or not isinstance(molecules, Iterable)
    given = [molecules] if single else molecule_column(molecules)
    graphs = GraphSet._of(
        pack_molecules(given, flag("stereo", stereo), flag("positions", positions))
    )
    return graphs[0] if single else graphs


def from_pyg(data: Any, one_hot: bool = True) -> Any:
    """Convert PyTorch Geometric's `Data` to a `Graph`, or a data set or batch to a `GraphSet`.

    The result is undirected if every arc has an identically labelled reverse. Integer columns of
    `x` and `edge_attr` become the categorical attributes `label_0`, `label_1`, ..., and real ones
    the vector `features`. `pos`, `z`, `node_type`, `edge_weight` and `edge_type` keep their names.
    The dense form, with `adj` and `mask`, is read too; weights other than 1 are `edge_weight`.
    Convert a whole data set in one call, so that all its graphs are treated alike.

    Parameters
    ----------
    data : Data, Batch, or an iterable of Data
    one_hot : bool
        If every row of `x`, or of `edge_attr`, is one-hot, give its position as `label_0`.
    """
    if hasattr(data, "to_data_list"):
        data = data.to_data_list()
    single = _is_data(data) and not hasattr(data, "__getitem__")
    single |= hasattr(data, "node_stores") or not isinstance(data, Iterable)
    items = [data] if single else list(data)
    orders, arcs = [], []
    for i, item in enumerate(items):
        if hasattr(item, "node_types") or not _is_data(item):
            raise ValueError(f"Sample {i} is not a homogeneous graph (Data): {item!r:.60}")
        items[i] = item = _with_edge_index(i, item)
        index = np.empty((2, 0), np.int64) if item.edge_index is None else _array(item.edge_index)
        index = index if index.size else np.empty((2, 0), np.int64)
        if index.ndim != 2 or len(index) != 2 or index.dtype.kind not in "iu":
            raise ValueError(f"Sample {i}: edge_index must be integers of shape (2, edges)")
        orders.append(int(item.num_nodes or 0))
        if index.size and not 0 <= index.min() <= index.max() < orders[-1]:
            raise ValueError(f"Sample {i}: edge_index names a vertex outside 0 to {orders[-1] - 1}")
        arcs.append(index.T.astype(np.int64))
    sizes = list(map(len, arcs))
    dense = [
        item for item in items if isinstance(item, _FromMatrix) and item.edge_weight is not None
    ]
    if all((item.edge_weight == 1).all() for item in dense):
        for item in dense:
            item.edge_weight = None
    shifts = np.repeat(offsets_of(orders)[:-1], sizes)[:, None]
    packed = pack_arcs(
        np.array(orders, np.int64),
        np.concatenate([np.empty((0, 2), np.int64), *arcs]) + shifts,
        _labels(items, orders, "vertex", _VERTEX_KEYS, one_hot),
        _labels(items, sizes, "edge", ("edge_attr", "edge_weight", "edge_type"), one_hot),
        _where(sizes, "edge"),
    )
    return GraphSet._of(packed)[0] if single else GraphSet._of(packed)


def _is_data(item: Any) -> bool:
    return any(hasattr(item, name) for name in ("edge_index", "adj", "adj_t"))


class _FromMatrix(types.SimpleNamespace):
    """A graph whose edges came as a matrix."""

    edge_weight: Any


def _with_edge_index(i: int, item: Any) -> Any:
    """Read `adj`, which ToDense pads beyond `mask`, or `adj_t`, which is transposed."""
    given = {name: getattr(item, name, None) for name in ("edge_index", "adj", "adj_t", "mask")}
    if given["edge_index"] is not None or (given["adj"] is None and given["adj_t"] is None):
        return item
    adj = _array(given["adj_t"]).swapaxes(0, 1) if given["adj"] is None else _array(given["adj"])
    if adj.ndim not in (2, 3) or adj.shape[0] != adj.shape[1]:
        raise ValueError(
            f"Sample {i}: adj must have the shape (vertices, vertices) or (vertices, vertices, "
            f"features), not {adj.shape}; pass the graphs of a dense batch one by one"
        )
    real = np.ones(len(adj), bool) if given["mask"] is None else _array(given["mask"]).astype(bool)
    if real.shape != (len(adj),):
        raise ValueError(f"Sample {i}: mask must have {len(adj)} entries, one a vertex")
    adj = adj[real][:, real]
    index = np.nonzero(adj if adj.ndim == 2 else adj.any(axis=2))
    graph = _FromMatrix(edge_index=np.array(index), num_nodes=len(adj), edge_weight=None)
    setattr(graph, "edge_weight" if adj.ndim == 2 else "edge_attr", adj[index])
    for key in _VERTEX_KEYS:
        if (tensor := getattr(item, key, None)) is not None:
            rows = _array(tensor)
            setattr(graph, key, rows[real] if rows.shape[:1] == real.shape else rows)
    return graph


def _array(tensor: Any) -> Any:
    if hasattr(tensor, "detach"):
        tensor = tensor.detach().cpu().to_dense()
        tensor = (tensor.double() if tensor.is_floating_point() else tensor).numpy()
    elif hasattr(tensor, "to_dense"):  # torch_sparse
        return _array(tensor.to_dense())
    return np.asarray(tensor)


def _where(counts: list[int], kind: str) -> Where:
    return lambda label: "Sample {1}, {0} {2}".format(kind, *part_of(offsets_of(counts), label))


def _stacked(items: list[Any], counts: list[int], key: str) -> Any:
    """Return one tensor of all graphs as a matrix, or None if none has it."""
    tensors = {i: getattr(item, key, None) for i, item in enumerate(items) if counts[i]}
    if all(tensor is None for tensor in tensors.values()):
        return None
    blocks: list[Any] = []
    for i, tensor in tensors.items():
        block = None if tensor is None else _array(tensor)
        if block is None or block.shape[:1] != (counts[i],) or block.dtype.kind not in "biuf":
            raise ValueError(f"Sample {i}: {key} must have {counts[i]} rows of numbers")
        blocks.append(block.reshape(counts[i], block.size // counts[i]))
        if blocks[-1].shape[1] != blocks[0].shape[1]:
            widths = f"{blocks[-1].shape[1]} columns, but earlier ones {blocks[0].shape[1]}"
            raise ValueError(f"Sample {i}: {key} has {widths}")
    return np.concatenate(blocks)


def _labels(
    items: list[Any], counts: list[int], kind: str, keys: tuple[str, ...], one_hot: bool
) -> Labels:
    columns: dict[str, Column] = {}
    categorical: set[str] = set()
    where = _where(counts, kind)
    for key in keys:
        rows = _stacked(items, counts, key)
        if rows is None or not rows.shape[1]:
            continue
        name, main = key, key == keys[0]
        if main and one_hot and rows.shape[1] > 1 and _is_one_hot(rows):
            rows = rows.argmax(axis=1)[:, None]
        codes = rows.dtype.kind != "f" and key not in ("pos", "edge_weight")
        if main and codes:
            named = {f"label_{j}": column for j, column in enumerate(rows.T.astype(np.int64))}
        else:
            named = {"features" if main else name: rows[:, 0] if rows.shape[1] == 1 else rows}
        columns |= {name: column_of(name, values, where) for name, values in named.items()}
        categorical |= named.keys() if codes else set()
    return Labels(sum(counts), columns, frozenset(categorical))


def _is_one_hot(rows: Any) -> bool:
    return bool(((rows == 0) | (rows == 1)).all() and (rows.sum(axis=1) == 1).all())
