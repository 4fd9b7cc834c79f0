"""Where the vertices of a graph are drawn."""

import importlib.util
from typing import Any

import numpy as np
lazy import networkx as nx
lazy from rdkit import Chem
lazy from rdkit.Chem import rdDepictor

from ..data.graph import Graph
from ..data.samples import Floats

MOST_FOR_STRESS = 150
"""Up to this order a layout that keeps path lengths takes under a second."""

_BOND_ORDERS: dict[Any, float] = {"single": 1, "double": 2, "triple": 3, "aromatic": 1.5}
_BOND_ORDERS |= {key: order for order in (1, 1.5, 2, 3) for key in (order, str(order))}


def bond_orders(g: Graph) -> list[float] | None:
    """Return each edge's order as a bond, if the graph has `bond` or `valence` on its edges."""
    lists = g._packed.edge_labels.lists()
    name = next((name for name in ("bond", "valence") if name in lists), None)
    if name is None or g.directed or not ({"symbol", "element"} & g.vertex_attrs.keys()):
        return None
    return [_BOND_ORDERS.get(v, 1) if np.ndim(v) == 0 else 1 for v in lists[name]]


def layout(g: Graph) -> Floats:
    """Place the vertices by their coordinates, or as a chemist would, or else by springs."""
    given = coordinates(g)
    return free_layout(g.order, g._packed.ends, bond_orders(g)) if given is None else given


def coordinates(g: Graph) -> Floats | None:
    """Return `x` and `y`, or `pos`, or any 2-D vector attribute, unless all vertices coincide."""
    attrs = {n.lower(): v for n, v in g.vertex_attrs.items() if isinstance(v, np.ndarray)}
    if all(name in attrs and attrs[name].ndim == 1 for name in "xy"):
        points = np.column_stack([attrs["x"], attrs["y"]])
    elif "pos" in attrs and attrs["pos"].shape[1:] in ((2,), (3,)):
        points = attrs["pos"]
    else:
        points = next((v for v in attrs.values() if v.shape[1:] == (2,)), np.zeros((0, 2)))
    if not len(points) or (len(points) > 1 and not np.ptp(points, axis=0).any()):
        return None
    return flattened(points.astype(float))


def flattened(points: Floats) -> Floats:
    """Return points in the plane; points in space are seen from their widest side."""
    if points.shape[1] == 2 or len(points) < 3 or not np.ptp(points[:, 2]):
        return points[:, :2]
    centred = points - points.mean(axis=0)
    return centred @ np.linalg.svd(centred, full_matrices=False)[2][:2].T


def free_layout(order: int, ends: Any, bonds: list[float] | None = None) -> Floats:
    """Lay out each component with edges about 1 long, and set the components in rows."""
    if bonds is not None and order and importlib.util.find_spec("rdkit"):
        return _depicted(order, ends, bonds)
    skeleton = nx.empty_graph(order)
    skeleton.add_edges_from((a, b) for a, b in ends.tolist() if a != b)
    components = sorted(map(sorted, nx.connected_components(skeleton)), key=len, reverse=True)
    parts = [_component(skeleton.subgraph(vertices), vertices) for vertices in components]
    boxes = [part.max(axis=0) + 1 for part in parts]
    width = max([np.sqrt(sum(box.prod() for box in boxes)), *(box[0] for box in boxes)])
    points, x, y, height = np.zeros((order, 2)), 0.0, 0.0, 0.0
    for vertices, part, box in zip(components, parts, boxes, strict=True):
        if x and x + box[0] > 1.2 * width:
            x, y, height = 0.0, y - height, 0.0
        points[vertices] = part + np.array([x, y - box[1]])
        x, height = x + box[0], max(height, box[1])
    return points


def _component(graph: Any, vertices: list[int]) -> Floats:
    if len(vertices) <= 2:
        return np.eye(len(vertices), 2, -1)
    places = nx.spring_layout(graph, seed=0)
    if len(vertices) <= MOST_FOR_STRESS:
        places = nx.kamada_kawai_layout(graph, pos=places)
    points = np.array([places[vertex] for vertex in vertices])
    points /= np.median([np.linalg.norm(places[a] - places[b]) for a, b in graph.edges]) or 1
    points -= points.mean(axis=0)
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T  # the long side lies level
    return points - points.min(axis=0)


def _depicted(order: int, ends: Any, bonds: list[float]) -> Floats:
    """Have RDKit draw the skeleton, with regular rings and zigzag chains."""
    molecule = Chem.RWMol()
    for _ in range(order):
        molecule.AddAtom(Chem.Atom(6))
    kinds = {2.0: Chem.BondType.DOUBLE, 3.0: Chem.BondType.TRIPLE}
    for (a, b), bond in zip(ends.tolist(), bonds, strict=True):
        if a != b:
            molecule.AddBond(a, b, kinds.get(bond, Chem.BondType.SINGLE))
    molecule.UpdatePropertyCache(strict=False)
    Chem.SetHybridization(molecule)
    rdDepictor.Compute2DCoords(molecule, useRingTemplates=True)
    return molecule.GetConformer().GetPositions()[:, :2] / 1.5
