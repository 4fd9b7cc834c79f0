"""Matrix representations and seriation against NumPy and SciPy on ready arrays of arcs."""

from functools import partial
from typing import NamedTuple

import networkx as nx
import numpy as np
from harness import close, dump_graphs
from scipy import linalg, sparse
from scipy.sparse.linalg import eigsh

import spare


class Arcs(NamedTuple):
    graph: nx.Graph
    i: np.ndarray
    j: np.ndarray
    weights: np.ndarray

    def degrees(self, weights=None):
        return np.bincount(self.i, weights, len(self.graph))

    def dense(self, values, diagonal=None):
        matrix = np.zeros((len(self.graph),) * 2)
        matrix[self.i, self.j] = values
        if diagonal is not None:
            np.fill_diagonal(matrix, diagonal)
        return matrix


def arcs_of(graph):
    return Arcs(graph, *map(np.array, zip(*graph.to_directed().edges(data="weight"), strict=True)))


def symmetric_steps(a):
    roots = a.degrees() ** -0.5
    return roots[a.i] * roots[a.j]


def weighted_walk(a):
    return a.dense(a.weights / a.degrees(a.weights)[a.i])


def heat(a):
    values, vectors = np.linalg.eigh(a.dense(-symmetric_steps(a), 1))
    vectors *= np.exp(-values / 2)
    return vectors @ vectors.T


def leading(a):
    last = len(a.graph) - 1
    return np.abs(linalg.eigh(a.dense(1), subset_by_index=(last, last))[1])


def sparse_leading(a):
    return np.abs(eigsh(sparse.csr_array((np.ones(len(a.i)), (a.i, a.j))), k=1, which="LA")[1])


def walk(leading, a):
    graph = a.graph
    heights = dict(zip(graph, leading(a).ravel().tolist(), strict=True))
    order, choices = [], []
    while heights:
        choices = choices or list(heights)
        top = max(map(heights.get, choices))
        order.append(min(v for v in choices if heights[v] >= top - 1e-9))
        del heights[order[-1]]
        choices = [v for v in graph[order[-1]] if v in heights]
    return order


SOLVERS = {"eigh": leading, "eigsh": sparse_leading}
PEERS = {
    "Adjacency": {"NumPy": lambda a: a.dense(1)},
    "Laplacian": {"NumPy": lambda a: a.dense(-1, a.degrees())},
    "NormalizedLaplacian": {"NumPy": lambda a: a.dense(-symmetric_steps(a), 1)},
    "Transition": {"NumPy": lambda a: a.dense(1 / a.degrees()[a.i])},
    "SymTransition": {"NumPy": lambda a: a.dense(symmetric_steps(a))},
    "WTransition": {"NumPy": weighted_walk},
    "InducedTransition": {"NumPy": weighted_walk},
    "HeatMatrix": {"eigh": heat, "expm": lambda a: linalg.expm(a.dense(symmetric_steps(a), -1))},
    "Eigenvectors": SOLVERS,
    "EigenSeriation": {name: partial(walk, solver) for name, solver in SOLVERS.items()},
}


def compare(bench, size, graphs):
    """The graphs are connected, so that the leading eigenvector is unique."""
    for graph in graphs:
        nx.set_node_attributes(graph, {v: v for v in graph}, "position")
        for u, v, label in graph.edges(data=True):
            label.clear()
            label["weight"] = 0.5 + (u + v) % 7
    packed, arcs = spare.GraphSet(graphs), list(map(arcs_of, graphs))
    dump = dump_graphs(packed, [], ["weight"])
    for name, peers in PEERS.items():
        if name == "EigenSeriation":
            seriation = spare.EigenSeriation(attributes="position", n_jobs=1)
            ours = partial(seriation.fit_transform, packed)
        else:
            ours = partial(getattr(spare, name)().matrices, packed, n_jobs=1)
        mapped = {peer: lambda f=f: list(map(f, arcs)) for peer, f in peers.items()}
        cpp = "graph_representations", dump, name
        bench.versus(f"{name}, {size}", ours, mapped, same=close, cpp=cpp)


def run(bench):
    molecules = spare.read(bench.data / "tu" / "MUTAG")[0].to_networkx()
    compare(bench, "MUTAG", list(map(nx.convert_node_labels_to_integers, molecules)))
    for count, order, degree in (20, 200, 50), (1, 1000, 6):
        graphs = [
            nx.connected_watts_strogatz_graph(order, degree, 0.5, seed=i) for i in range(count)
        ]
        compare(bench, f"{count} of order {order} and degree {degree}", graphs)
