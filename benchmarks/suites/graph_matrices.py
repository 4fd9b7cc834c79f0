"""Matrix representations and seriation against networkx and SciPy."""

import functools

import networkx as nx
import numpy as np
from harness import close, dump_graphs
from scipy import linalg
from scipy.sparse.linalg import eigsh

import spare
from spare import EigenSeriation, Eigenvectors, GraphSet, HeatMatrix, NormalizedLaplacian


def adjacency(graph):
    return nx.to_numpy_array(graph, weight=None)


def normalized_laplacian(graph):
    """Faster on small graphs than networkx's own, which is sparse."""
    a = adjacency(graph)
    degrees = a.sum(axis=1)
    roots = np.divide(1, np.sqrt(degrees), out=np.zeros(len(a)), where=degrees > 0)
    return roots[:, None] * (np.diag(degrees) - a) * roots


def leading(graph):
    last = len(graph) - 1
    return np.abs(linalg.eigh(adjacency(graph), subset_by_index=(last, last))[1])


def sparse_leading(graph):
    return np.abs(eigsh(nx.to_scipy_sparse_array(graph, dtype=float), k=1, which="LA")[1])


def walk(graph, leading):
    heights = dict(zip(graph, leading(graph).ravel().tolist(), strict=True))
    order, choices = [], []
    while heights:
        choices = choices or list(heights)
        top = max(map(heights.get, choices))
        order.append(min(v for v in choices if heights[v] >= top - 1e-9))
        del heights[order[-1]]
        choices = [v for v in graph[order[-1]] if v in heights]
    return order


def all_close(ours, theirs):
    close(*(np.concatenate([np.ravel(part) for part in parts]) for parts in (ours, theirs)))


def compare(bench, name, graphs):
    """The graphs are connected, so that the leading eigenvector is unique."""
    for graph in graphs:
        nx.set_node_attributes(graph, {v: v for v in graph}, "position")
    packed = GraphSet(graphs)

    def versus(work, representation, peers):
        ours = functools.partial(representation.matrices, packed, n_jobs=1)
        mapped = {peer: lambda f=f: list(map(f, graphs)) for peer, f in peers.items()}
        bench.versus(f"{work}, {name}", ours, mapped, same=all_close)

    laplacians = {
        "networkx": lambda g: nx.normalized_laplacian_matrix(g, weight=None).toarray(),
        "networkx and NumPy": normalized_laplacian,
    }
    versus("NormalizedLaplacian", NormalizedLaplacian(), laplacians)
    peer = "networkx and SciPy"
    versus("HeatMatrix", HeatMatrix(), {peer: lambda g: linalg.expm(-normalized_laplacian(g))})
    solvers = {"networkx and eigh": leading, "networkx and eigsh": sparse_leading}
    versus("Leading eigenvector", Eigenvectors(), solvers)

    seriation = EigenSeriation(attributes="position", n_jobs=1)
    work = f"EigenSeriation, {name}"
    peers = {peer: lambda f=f: [walk(g, f) for g in graphs] for peer, f in solvers.items()}
    *rival, walks = bench.versus(
        work, lambda: seriation.fit_transform(packed), peers, same=all_close
    )
    seconds, values = bench.cpp("graph_representations", dump_graphs(packed, [], []), "seriation")
    all_close([values], walks)
    bench.add(work, "C++", seconds, *rival)


def run(bench):
    molecules = spare.read(bench.data / "tu" / "MUTAG")[0].to_networkx()
    compare(bench, "MUTAG", list(map(nx.convert_node_labels_to_integers, molecules)))
    for count, order, degree in (20, 200, 50), (1, 1000, 6):
        graphs = [
            nx.connected_watts_strogatz_graph(order, degree, 0.5, seed=i) for i in range(count)
        ]
        compare(bench, f"{count} of order {order} and degree {degree}", graphs)
