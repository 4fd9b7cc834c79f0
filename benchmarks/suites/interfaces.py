"""What is easily forgotten: start-up, the command line, odd inputs, narrower vector targets."""

import itertools
import math
import os
import subprocess
import sys

import numpy as np
from harness import close
from rapidfuzz.distance import Levenshtein as PeerLevenshtein
from scipy.spatial.distance import cdist

import spare

TIMED = """
import spare, numpy as np, timeit
X = {data}
print(min(timeit.repeat(lambda: {measure}.pairwise(X, n_jobs=1), number=1, repeat=5)))
"""


def start_up(bench):
    ours = bench.process("-c", "import spare; spare.Dtw")
    bench.add(
        "Import, a measure",
        "Python",
        ours,
        "dtaidistance",
        bench.process("-c", "import dtaidistance"),
    )
    ours = bench.process("-c", "import spare; spare.KnnClass")
    peer = bench.process("-c", "import tslearn.neighbors")
    bench.add("Import, a learner", "Python", ours, "tslearn", peer)
    ours = bench.process("-m", "spare", "--help")
    bench.add(
        "Start a command", "command", ours, "importing NumPy", bench.process("-c", "import numpy")
    )


def commands(bench):
    """Each peer is a whole script that does the same job on the same file."""
    rng = np.random.default_rng(15)
    names, series, out = (bench.scratch / name for name in ("names.txt", "series.tsv", "out.npy"))
    letters = list("abcdefghijklmnopqrstuvwxyz")
    names.write_text(
        "\n".join("".join(rng.choice(letters, n)) for n in rng.integers(6, 18, 20_000))
    )
    np.savetxt(
        series, np.c_[np.arange(400) % 2, rng.normal(size=(400, 200)).cumsum(1)], delimiter="\t"
    )
    for work, arguments, peer, script in [
        (
            "spare cluster --radius, 20,000 names",
            ["cluster", names, "--radius", 2],
            "RapidFuzz, SciPy",
            "from rapidfuzz import process, distance; from scipy.sparse import csgraph, csr_array;"
            f"X = open({str(names)!r}).read().split();"
            "D = process.cdist(X, X, scorer=distance.Levenshtein.distance, score_cutoff=2, "
            "dtype='u1', workers=-1); csgraph.connected_components(csr_array(D <= 2))",
        ),
        (
            "spare pairwise, DTW of 400 series",
            ["pairwise", series, "--out", out],
            "dtaidistance",
            "import numpy as np; from dtaidistance import dtw;"
            f"X = np.loadtxt({str(series)!r})[:, 1:].copy();"
            f"np.save({str(out)!r}, dtw.distance_matrix_fast(X))",
        ),
    ]:
        threads = f"import os; os.environ['OMP_NUM_THREADS'] = '{os.cpu_count()}';"
        ours = bench.process("-m", "spare", *arguments)
        bench.add(
            f"{work}, every core", "command", ours, peer, bench.process("-c", threads + script)
        )


def narrower_targets(bench):
    """A vector of half the width should cost at most about twice the time."""
    works = {
        "Coverage": ("spare.GraphCoverage()", "spare.datasets.make_letters(2000)[0]"),
        "BipartiteGED": ("spare.BipartiteGED()", "spare.datasets.make_letters(600)[0]"),
        "DTW": ("spare.Dtw()", "np.random.default_rng(0).normal(size=(150, 200))"),
    }
    for work, (measure, data) in works.items():
        command = [sys.executable, "-c", TIMED.format(measure=measure, data=data)]
        seconds = {
            target: float(subprocess.check_output(command, env=os.environ | {"SPARE_SIMD": target}))
            for target in ("avx512", "avx2", "baseline")
        }
        for target, floor in ("avx2", 0.4), ("baseline", 0.1):
            row = seconds[target], "the widest target", seconds["avx512"], floor, 1.25 * floor
            bench.add(f"{work} on {target}", "Python", *row)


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


def odd_graphs(bench):
    rng = np.random.default_rng(16)

    def ring(order):
        attrs = {"p": rng.normal(size=(order, 2)), "symbol": rng.choice(list("CNOS"), order)}
        return spare.Graph(order, [(i, (i + 1) % order) for i in range(order)], attrs)

    def near(a, b):
        return np.exp(-cdist(a["p"], b["p"], "sqeuclidean") / 2)

    def mixed(a, b):
        return near(a, b) * np.exp(np.not_equal.outer(a["symbol"], b["symbol"]) / -2)

    position = {"p": spare.Euclidean()}
    for work, orders, parts, kernel in [
        ("orders from 3 to 600", np.geomspace(3, 600, 60).astype(int), position, near),
        ("mixed attributes", [20] * 100, position | {"symbol": spare.Delta()}, mixed),
        ("one pair of order 5", [5], position, near),
    ]:
        X = spare.GraphSet(map(ring, rng.permutation(orders).tolist()))
        coverage = spare.GraphCoverage(spare.RBFKernel(spare.Attributes(parts)), None).fit(X)
        if len(X) == 1:
            g = X[0]
            networkx = g.to_networkx()
            ours, peers = lambda c=coverage, g=g: c.sim(g, g), python_coverage(networkx)
        else:
            ours = lambda c=coverage, X=X: c.gram(X, n_jobs=1)
            peers = {"NumPy products": numpy_coverage(X, kernel)}
        bench.versus(f"Coverage, {work}", ours, peers, 0.5 if len(X) == 1 else 1, 2, close)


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
    for work, measure, X, function in [
        ("DTW over Levenshtein", spare.Dtw(spare.Levenshtein()), texts, warp),
        ("CBMF", spare.CBMF(), sets, greedy),
    ]:
        peers = {"a Python loop": lambda X=X, f=function: [[f(a, b) for b in X] for a in X]}
        bench.versus(work, lambda m=measure, X=X: m.pairwise(X, n_jobs=1), peers, same=close)


def run(bench):
    start_up(bench)
    commands(bench)
    narrower_targets(bench)
    odd_graphs(bench)
    nested(bench)
