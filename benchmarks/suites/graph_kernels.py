"""Graph kernels against GraKeL, and Wasserstein distances against a loop over POT.

Values are checked equal where the peer is deterministic and follows the definition;
docs/graph-kernels.md lists where it does not.
"""

from functools import partial

import numpy as np
from harness import close, dump_graphs
from isolated import Peer

import spare
from spare import Adjacency, Graph, GraphSet

SIGMA = 4


def sample(bench, name, count):
    """Evenly spaced graphs, with whole numbers as "code" and standardised attributes as "real"."""
    graphs = spare.read(bench.data / "tu" / name)[0]
    graphs = graphs[np.linspace(0, len(graphs) - 1, count).astype(int)]
    attrs = [graph.vertex_attrs for graph in graphs]
    names = [name for name in attrs[0] if name != "label_0"]
    reals = [np.column_stack([one[name] for name in names or ["label_0"]]) for one in attrs]
    joined = np.vstack(reals)
    mean, spread = joined.mean(axis=0), joined.std(axis=0)
    return GraphSet(
        Graph(g.vertices, g.edges, {"code": one["label_0"], "real": (real - mean) / spread})
        for g, one, real in zip(graphs, attrs, reals, strict=True)
    )


def plain(graphs, label):
    labels = (graph.vertex_attrs[label] for graph in graphs)
    lists = (values.astype(int if label == "code" else float).tolist() for values in labels)
    return list(zip(Adjacency().matrices(graphs), lists, strict=True))


def in_cpp(graphs, label, name):
    return "graph_kernels", dump_graphs(graphs, [label] if label else [], []), name


def against_grakel(bench, data, graphs, kernel, label, peer, params, floor, same=None):
    name = type(kernel).__name__ + ("" if label else " without labels")
    given = plain(graphs, label or "code")
    bench.versus(
        f"{name} Gram matrix, {len(graphs)} graphs of {data}",
        lambda: kernel.gram(graphs, n_jobs=1),
        {"GraKeL": Peer("grakel", "graph_kernels.gram", given, peer, {"normalize": True} | params)},
        floor,
        {30: 100, 10: 50}[floor],
        same,
        # The propagation kernel's random numbers come from the labels, whose type differs in C++.
        cpp=None if peer == "Propagation" else in_cpp(graphs, label, type(kernel).__name__),
    )


def against_pot(bench, data, graphs, label):
    labels = {"vertex": None, "attributes": "real"} if label == "real" else {"vertex": "code"}
    kernel = spare.WassersteinWL(3, scale=1, distance="wasserstein", attributes=None)
    kernel.set_params(**labels)
    metric, name = ("euclidean", "attributes") if label == "real" else ("hamming", "labels")
    bench.versus(
        f"WassersteinWL distances on {name}, {len(graphs)} graphs of {data}",
        lambda: kernel.pairwise(graphs, n_jobs=1),
        {"POT": Peer("grakel", "graph_kernels.wasserstein", plain(graphs, label), 3, metric)},
        10,
        50,
        close,
        cpp=in_cpp(graphs, label, f"Wasserstein-{name}"),
    )


def run(bench):
    molecules, enzymes = sample(bench, "NCI1", 200), sample(bench, "ENZYMES", 100)
    mutag = sample(bench, "MUTAG", 60)
    row = partial(against_grakel, bench, "NCI1", molecules)
    row(spare.ShortestPathKernel("code"), "code", "ShortestPath", {}, 30, close)
    peer = "WeisfeilerLehmanOptimalAssignment"
    row(spare.WLOptimalAssignment(vertex="code"), "code", peer, {}, 30, close)
    row(spare.NspdKernel(vertex="code"), "code", "NeighborhoodSubgraphPairwiseDistance", {}, 30)
    row(spare.PropagationKernel(vertex="code", attributes=None), "code", "Propagation", {}, 30)
    row(spare.PyramidMatch(vertex="code"), "code", "PyramidMatch", {}, 30)
    row = partial(against_grakel, bench, "MUTAG", mutag)
    row(spare.GraphletKernel(vertex=None), None, "GraphletSampling", {}, 10)
    row(spare.RandomWalkKernel(0.1, None), None, "RandomWalk", {}, 10, partial(close, rtol=1e-6))
    row(spare.RandomWalkKernel(0.1, "code"), "code", "RandomWalkLabeled", {}, 10)
    hopper = spare.GraphHopper(None, attributes="real", sigma=SIGMA)
    gaussian = {"kernel_type": ("gaussian", 0.5 / SIGMA**2)}
    against_grakel(
        bench, "ENZYMES", enzymes[::3], hopper, "real", "GraphHopper", gaussian, 10, close
    )
    against_pot(bench, "NCI1", molecules[::2], "code")
    against_pot(bench, "ENZYMES", enzymes, "real")
