"""Graph edit distances: speed beside SciPy's assignment solver and networkx, and path quality."""

import math
import sys
from dataclasses import dataclass

import networkx as nx
import numpy as np
from harness import close, dump_graphs
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import spare
from spare import PGED, Attributes, BipartiteGED, Delta, Euclidean

SCIPY = "SciPy's assignment alone"
PEER_PAIRS = 1500


@dataclass
class Problem:
    """A data set with its customary costs, and GEDLIB's mean path costs on some of its pairs."""

    name: str
    vertex: tuple
    edge: tuple
    discrete: bool
    costs: tuple  # substitution and insertion of a vertex, then of an edge
    sample: slice = None
    branch: float = None
    ipfp: float = None

    def measure(self, kind, **options):
        labels = Delta if self.discrete else Euclidean
        edge = Attributes({self.edge: labels()}) if self.edge else None
        vertex_sub, vertex_ins, edge_sub, edge_ins = self.costs
        weights = vertex_sub, vertex_ins, None, edge_sub, edge_ins, None
        return kind(Attributes({self.vertex: labels()}), edge, *weights, **options)

    def in_cpp(self, bench, method, rows, columns):
        dump = [part for X in (rows, columns) for part in dump_graphs(X, self.vertex, self.edge)]
        labels = "delta" if self.discrete else "euclidean"
        return bench.cpp("edit_distances", dump, labels, method, *self.costs)

    def square_matrix(self, g, h):
        """The classic (n+m)² assignment problem, with degrees standing for the edges."""
        vertex_sub, vertex_ins, _, edge_ins = self.costs
        n, m = g.order, h.order
        a, b = (np.column_stack([x.vertex_attrs[name] for name in self.vertex]) for x in (g, h))
        d, e = (np.array([degree for _, degree in x.to_networkx().degree]) / 2 for x in (g, h))
        costs = np.full((n + m, n + m), np.inf)
        costs[:n, :m] = vertex_sub * cdist(a, b, "hamming" if self.discrete else "euclidean")
        costs[:n, :m] += edge_ins * np.abs(d[:, None] - e)
        costs[range(n), range(m, m + n)] = vertex_ins + edge_ins * d
        costs[range(n, n + m), range(m)] = vertex_ins + edge_ins * e
        costs[n:, m:] = 0
        return costs


LETTER = Problem(
    "letter-high", ("x", "y"), (), False, (0.75, 0.675, 0, 0.425), slice(0, 700, 7), 5.120, 4.840
)
AIDS = Problem(
    "aids", ("chem",), ("valence",), True, (5.5, 2.75, 0.825, 0.825), slice(0, 240, 6), 68.69, 62.02
)
COIL = Problem("coil-del", ("x", "y"), ("valence",), False, (0.05, 1, 0.5, 0.5))


def scipy_seconds(bench, problem, rows, columns):
    """Estimate the time for all pairs from a random sample of them."""
    rng = np.random.default_rng(0)
    pairs = rng.integers([len(rows), len(columns)], size=(PEER_PAIRS, 2))
    matrices = [problem.square_matrix(rows[i], columns[j]) for i, j in pairs]
    seconds = bench.time(lambda: list(map(linear_sum_assignment, matrices)))[0]
    return seconds / PEER_PAIRS * len(rows) * len(columns)


def bipartite(bench, problem, rows, columns, floor, goal):
    peer = SCIPY, scipy_seconds(bench, problem, rows, columns)
    measure = problem.measure(BipartiteGED)
    seconds, values = bench.time(lambda: measure.pairwise(rows, columns, n_jobs=1))
    work = f"BipartiteGED, {problem.name}"
    bench.add(work, "Python", seconds, *peer, floor, goal)
    cpp_seconds, cpp_values = problem.in_cpp(bench, "bipartite", rows, columns)
    close(cpp_values, values)
    bench.add(work, "C++", cpp_seconds, *peer, floor, goal)
    pruned, (nearest, _) = bench.time(lambda: measure.nearest(rows, columns, 3, n_jobs=1))
    close(nearest, np.sort(values)[:, :3])
    bench.add(f"{work}, 3 nearest", "Python", pruned, *peer, floor, goal)
    return peer


def quality(bench, problem, rows, columns):
    rows, columns = rows[problem.sample], columns[problem.sample]
    (seconds, plain), (refined_seconds, refined) = (
        bench.time(lambda measure=measure: measure.pairwise(rows, columns, n_jobs=1))
        for measure in (problem.measure(BipartiteGED, refine=refine) for refine in (False, True))
    )
    work = f"BipartiteGED with refine, {problem.name}"
    bench.add(work, "Python", refined_seconds, "15 unrefined runs", 15 * seconds, 1, 1)
    rivals = (plain, "BRANCH", problem.branch, 1.02), (refined, "IPFP", problem.ipfp, 1.01)
    for values, peer, reference, slack in rivals:
        verdict = "meets the floor" if values.mean() <= slack * reference else "MISS"
        mean = f"{values.mean():.4g} against GEDLIB {peer}'s {reference:.4g}"
        print(f"Mean path cost, {problem.name}: {mean}; {verdict}", file=sys.stderr)


def no_dearer(values, by_networkx):
    """With these costs networkx misses the cheapest path of about one pair in eight."""
    excess = np.ravel(by_networkx) - np.ravel(values)
    assert excess.min() > -1e-9
    assert np.median(excess) < 1e-9


def exact(bench, rows, columns):
    vertex_sub, vertex_ins, _, edge_ins = LETTER.costs

    def by_networkx(g, h):
        return nx.graph_edit_distance(
            g,
            h,
            node_subst_cost=lambda a, b: vertex_sub * math.hypot(a["x"] - b["x"], a["y"] - b["y"]),
            node_del_cost=lambda _: vertex_ins,
            node_ins_cost=lambda _: vertex_ins,
            edge_del_cost=lambda _: edge_ins,
            edge_ins_cost=lambda _: edge_ins,
        )

    rows, columns = rows[::30], columns[::30]
    measure = LETTER.measure(PGED)
    first, second = rows.to_networkx(), columns.to_networkx()
    peer, expected = bench.time(lambda: [[by_networkx(g, h) for h in second] for g in first])
    for interface, (seconds, values) in {
        "Python": bench.time(lambda: measure.pairwise(rows, columns, n_jobs=1)),
        "C++": LETTER.in_cpp(bench, "exact", rows, columns),
    }.items():
        no_dearer(values, expected)
        bench.add("PGED, letter-high", interface, seconds, "networkx", peer, 500, 3000)
    pairs = list(zip(first, second, strict=True))
    bench.versus(
        "PGED, single pairs of networkx graphs",
        lambda: [measure.diss(g, h) for g, h in pairs],
        {"networkx": lambda: [by_networkx(g, h) for g, h in pairs]},
        same=no_dearer,
    )


def others(bench, rows, columns, peer):
    for kind in spare.BMF, spare.sBMF, spare.TWEC, spare.HGED:
        measure = kind().fit(columns)
        seconds = bench.time(lambda m=measure: m.pairwise(rows, columns, n_jobs=1), 0.3)[0]
        bench.add(f"{kind.__name__}, aids, all attributes", "Python", seconds, *peer)


def run(bench):
    for problem in LETTER, AIDS, COIL:
        (train, _), (valid, _), _ = spare.datasets.load_iam(problem.name, bench.data / "iam")
        if problem is COIL:
            bipartite(bench, problem, valid[::10], train, 1, 2)
            continue
        peer = bipartite(bench, problem, valid, train, 4, 10)
        quality(bench, problem, valid, train)
        if problem is LETTER:
            exact(bench, valid, train)
        else:
            others(bench, valid, train, peer)
