"""What is easily forgotten: odd graphs, single products, nested measures."""

import itertools
import math
from functools import partial

import numpy as np
from harness import close, dump_arrays
from rapidfuzz.distance import Levenshtein as PeerLevenshtein
from scipy.spatial.distance import cdist

import spare


def numpy_coverage(X, kernel):
    """Coverage without edge labels as matrix products, which is the best that NumPy allows."""
    import networkx as nx

    parts = [(nx.to_numpy_array(g.to_networkx()), g.vertex_attrs) for g in X]

    def weight(g, h):
        K = kernel(g[1], h[1])
        return np.vdot(g[0] @ K, K @ h[0])

    def gram():
        W = np.array([[weight(g, h) for h in parts] for g in parts])
        return W / np.maximum.outer(W.diagonal(), W.diagonal())

    return gram


def ring(rng, order):
    attrs = {"p": rng.normal(size=(order, 2)), "symbol": rng.choice(list("CNOS"), order)}
    return spare.Graph(order, [(i, (i + 1) % order) for i in range(order)], attrs)


def near(a, b):
    return np.exp(-cdist(a["p"], b["p"], "sqeuclidean") / 2)


def products(bench, g, h):
    attrs = g.vertex_attrs, h.vertex_attrs
    (i, j), (k, m) = (np.transpose([*x.edges, *np.flip(x.edges)]) for x in (g, h))

    def ends():
        K = near(*attrs)
        return K[i].take(k, axis=1), K[j].take(m, axis=1)

    def mean():
        K = near(*attrs)
        return (2 * np.bincount(i) @ K @ np.bincount(k) + len(i) * len(k)) / 3

    vertex = spare.RBFKernel(spare.Attributes({"p": spare.Euclidean()}))
    for product, kernel, peer in [
        (spare.TensorProduct, spare.ProductKernel, lambda: np.vdot(*ends())),
        (spare.SymTensorProduct, spare.ProductKernel, lambda: np.vdot(*ends())),
        (spare.TensorProduct, spare.MinKernel, lambda: np.minimum(*ends()).sum()),
        (spare.TensorProduct, spare.AvgKernel, mean),
    ]:
        work = f"{product.__name__}, {kernel.__name__}, one pair of order {g.order}"
        ours = partial(product(kernel(vertex, None)).product, g, h)
        bench.versus(work, ours, {"NumPy": peer}, 0.5 if g.order < 10 else 1, 2, close)


def odd_graphs(bench):
    rng = np.random.default_rng(16)

    def mixed(a, b):
        return near(a, b) * np.exp(np.not_equal.outer(a["symbol"], b["symbol"]) / -2)

    position = {"p": spare.Euclidean()}
    for work, orders, parts, kernel in [
        ("orders from 3 to 600", np.geomspace(3, 600, 60).astype(int), position, near),
        ("mixed attributes", [20] * 100, position | {"symbol": spare.Delta()}, mixed),
        ("one pair of order 5", [5], position, near),
    ]:
        X = spare.GraphSet(map(partial(ring, rng), rng.permutation(orders).tolist()))
        coverage = spare.GraphCoverage(spare.RBFKernel(spare.Attributes(parts)), None).fit(X)
        if len(X) == 1:
            g = X[0]
            networkx = g.to_networkx()
            ours, peers = lambda c=coverage, g=g: c.sim(g, g), python_coverage(networkx)
        else:
            ours = lambda c=coverage, X=X: c.gram(X, n_jobs=1)
            peers = {"NumPy products": numpy_coverage(X, kernel)}
        bench.versus(f"Coverage, {work}", ours, peers, 0.5 if len(X) == 1 else 1, 2, close)
    for order in 5, 500:
        products(bench, ring(rng, order), ring(rng, order))


def python_coverage(g):
    arcs = [(g.nodes[i]["p"], g.nodes[j]["p"]) for i, j in g.to_directed().edges]

    def weight():
        pairs = itertools.product(arcs, arcs)
        return sum(
            math.exp(-(math.dist(a, c) ** 2 + math.dist(b, d) ** 2) / 2) for (a, b), (c, d) in pairs
        )

    return {"a Python loop": lambda: weight() / max(weight(), weight())}


def nested(bench):
    rng = np.random.default_rng(17)
    words = ["".join(rng.choice(list("abcdef"), n)) for n in rng.integers(3, 9, 300)]
    texts = [rng.choice(words, 12).tolist() for _ in range(30)]

    def warp(a, b):
        row = [0, *[math.inf] * len(b)]
        for word in a:
            new = [math.inf]
            for j, other in enumerate(b):
                new.append(PeerLevenshtein.distance(word, other) + min(row[j], row[j + 1], new[j]))
            row = new
        return row[-1]

    def greedy(a, b):
        costs, total = cdist(a, b), 0
        for row in costs:
            total += row.min()
            costs[:, row.argmin()] = np.inf
        return 0.8 * total

    sets = list(rng.normal(size=(40, 15, 3)))
    for name, measure, X, function in [
        ("DTW over Levenshtein", spare.Dtw(spare.Levenshtein()), texts, warp),
        ("CBMF", spare.CBMF(), sets, greedy),
    ]:
        for some in X[:2], X:
            work = f"{name}, {len(some)} by {len(some)}"
            peers = {"a Python loop": lambda X=some, f=function: [[f(a, b) for b in X] for a in X]}
            cpp = name == "CBMF" and ("sequences", dump_arrays(some, some), name, 3)
            ours = partial(measure.pairwise, some, n_jobs=1)
            bench.versus(work, ours, peers, same=close, cpp=cpp)


def run(bench):
    odd_graphs(bench)
    nested(bench)
