"""The Weisfeiler-Lehman kernel against GraKeL, which uses vertex labels only."""

import numpy as np
from harness import close, dump_graphs
from isolated import Peer

import spare
from spare import Graph, GraphSet, WeisfeilerLehman


def for_grakel(graphs):
    """Each graph as its lists of neighbours and its labels."""
    made = []
    for graph in graphs:
        neighbours = {v: [] for v in graph.vertices}
        for a, b in graph.edges:
            neighbours[a].append(b)
            neighbours[b].append(a)
        labels = dict(zip(graph.vertices, graph.vertex_attrs["code"].tolist(), strict=True))
        made.append((neighbours, labels))
    return made


def coded(graphs, name):
    """Both sides and the dump get the same whole numbers as labels."""
    codes, made = {}, []
    for graph in graphs:
        labels = [codes.setdefault(value, len(codes)) for value in graph.vertex_attrs[name]]
        made.append(Graph(graph.vertices, graph.edges, {"code": labels}))
    return GraphSet(made)


def compare(bench, name, graphs):
    wl, theirs = WeisfeilerLehman(vertex="code", edge=None), for_grakel(graphs)
    work = f"Weisfeiler-Lehman Gram matrix, {name}"
    peers = {"GraKeL": Peer("grakel", "subtrees.gram", theirs)}
    cpp = "graph_representations", dump_graphs(graphs, ["code"], []), "WeisfeilerLehman"
    bench.versus(work, lambda: wl.gram(graphs, n_jobs=1), peers, 5, 20, close, cpp=cpp)

    knn = spare.KnnClass(wl, k=1, n_jobs=1).fit(graphs, np.arange(len(graphs)) % 2)
    query = graphs[:1]
    peers = {"GraKeL": Peer("grakel", "subtrees.one_query", theirs)}
    bench.versus(f"Weisfeiler-Lehman, one query, {name}", lambda: knn.kneighbors(query), peers)


def run(bench):
    train, valid, test = (X for X, _ in spare.datasets.load_iam("aids", bench.data / "iam"))
    compare(bench, "AIDS", coded(train + valid + test, "symbol"))
    compare(bench, "MUTAG", coded(spare.read(bench.data / "tu" / "MUTAG")[0], "label_0"))
