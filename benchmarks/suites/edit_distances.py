"""Graph edit distances: speed beside SciPy's assignment solver and networkx, and path quality."""

import math
import sys
from dataclasses import dataclass
from functools import partial

import networkx as nx
import numpy as np
from harness import close, dump_graphs
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import spare
from spare import PGED, Attributes, BipartiteGED, Delta, Euclidean

SCIPY = "SciPy's assignment alone"
PEER_PAIRS = 1500
HEURISTICS = spare.BMF, spare.sBMF, spare.TWEC, spare.HGED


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
        if kind in (spare.TWEC, spare.HGED):
            weights = ()
        return kind(Attributes({self.vertex: labels()}), edge, *weights, **options)

    def in_cpp(self, name, rows, columns):
        dump = [part for X in (rows, columns) for part in dump_graphs(X, self.vertex, self.edge)]
        labels = "delta" if self.discrete else "euclidean"
        return "edit_distances", dump, labels, name, *self.costs

    def arrays(self, graph):
        """The vertices' labels, and half their degrees."""
        labels = np.column_stack([graph.vertex_attrs[name] for name in self.vertex])
        return labels, np.array([degree for _, degree in graph.to_networkx().degree]) / 2

    def square_matrix(self, first, second):
        """The classic (n+m)² assignment problem on two `arrays`; degrees stand for the edges."""
        vertex_sub, vertex_ins, _, edge_ins = self.costs
        (a, d), (b, e) = first, second
        n, m = len(a), len(b)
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
    matrices = [
        problem.square_matrix(*map(problem.arrays, (rows[i], columns[j]))) for i, j in pairs
    ]
    seconds = bench.time(lambda: list(map(linear_sum_assignment, matrices)))[0]
    return seconds / PEER_PAIRS * len(rows) * len(columns)


def matrix(bench, problem, kind, rows, columns, peer, *limits):
    ours = partial(problem.measure(kind).pairwise, rows, columns, n_jobs=1)
    cpp = problem.in_cpp(kind.__name__, rows, columns)
    return bench.against(f"{kind.__name__}, {problem.name}", ours, peer, *limits, cpp=cpp)


def bipartite(bench, problem, rows, columns, *limits):
    """The assignment alone, which is the default where no labels tie."""
    peer = SCIPY, scipy_seconds(bench, problem, rows, columns)
    measure, work = problem.measure(BipartiteGED, refine=False), f"unrefined, {problem.name}"
    ours = partial(measure.pairwise, rows, columns, n_jobs=1)
    cpp = problem.in_cpp("unrefined", rows, columns)
    values = bench.against(f"BipartiteGED {work}", ours, peer, *limits, cpp=cpp)
    ours = partial(measure.nearest, rows, columns, 3, n_jobs=1)
    nearest, _ = bench.against(f"BipartiteGED {work}, 3 nearest", ours, peer, *limits)
    close(nearest, np.sort(values)[:, :3])
    matrix(bench, problem, BipartiteGED, rows, columns, peer)
    return peer


def quality(bench, problem, rows, columns):
    rows, columns = rows[problem.sample], columns[problem.sample]
    (seconds, plain), (refined_seconds, refined) = (
        bench.time(partial(problem.measure(BipartiteGED, **s).pairwise, rows, columns, n_jobs=1))
        for s in ({"refine": False}, {"effort": 0})
    )
    work = f"BipartiteGED with effort 0, {problem.name}"
    bench.add(work, "Python", refined_seconds, "15 unrefined runs", 15 * seconds, 1, 1)
    rivals = (plain, "BRANCH", problem.branch, 1.02), (refined, "IPFP", problem.ipfp, 1.01)
    for values, peer, reference, slack in rivals:
        mean = f"{values.mean():.4g} against GEDLIB {peer}'s {reference:.4g}"
        print(line := f"Mean path cost, {problem.name}: {mean}", file=sys.stderr)
        if values.mean() > slack * reference:
            bench.other_misses.append(line)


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
    no_dearer(matrix(bench, LETTER, PGED, rows, columns, ("networkx", peer), 500, 3000), expected)
    pairs = list(zip(first, second, strict=True))
    bench.versus(
        "PGED, single pairs of networkx graphs",
        lambda: [measure.diss(g, h) for g, h in pairs],
        {"networkx": lambda: [by_networkx(g, h) for g, h in pairs]},
        same=no_dearer,
    )


def others(bench, problem, rows, columns, peer):
    for kind in HEURISTICS:
        matrix(bench, problem, kind, rows, columns, peer)
        ours = partial(kind().fit(columns).pairwise, rows, columns, n_jobs=1)
        bench.against(f"{kind.__name__}, {problem.name}, all attributes", ours, peer)


def one_pair(bench, problem, g, h):
    arrays = problem.arrays(g), problem.arrays(h)
    seconds = bench.time(lambda: linear_sum_assignment(problem.square_matrix(*arrays)))[0]
    for kind in BipartiteGED, *HEURISTICS:
        work, ours = (
            f"{kind.__name__}, one pair of {problem.name}",
            partial(problem.measure(kind).diss, g, h),
        )
        cpp = problem.in_cpp(kind.__name__, [g], [h])
        bench.against(work, ours, ("NumPy's costs, SciPy's assignment", seconds), 0.5, cpp=cpp)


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
            one_pair(bench, problem, valid[0], train[0])
        else:
            others(bench, problem, valid, train, peer)
