"""Edit distances between molecules: excess over proven optima, proofs, and similarity search."""

import csv
import sys
import time
from functools import cache, partial

import numpy as np

import spare
from spare import PGED, BipartiteGED

COSTS = {"vertex": "chem", "edge": "valence", "vertex_sub": 5.5, "vertex_ins": 2.75}
COSTS |= {"vertex_del": None, "edge_sub": 0.825, "edge_ins": 0.825, "edge_del": None}

# A name, the measure, the seconds allowed for a pair, the step between the pairs that are taken,
# and by range of orders the most mean excess in percent.
SETTINGS = (
    ("BipartiteGED", BipartiteGED(**COSTS), 3e-4, 1, (20, 35, 45)),
    ("refine=True", BipartiteGED(**COSTS, refine=True), 5e-3, 1, (4, 11, 20)),
    ("effort=50", BipartiteGED(**COSTS, effort=50), 0.3, 1, (0.3, 1.5, 4)),
    ("PGED", PGED(**COSTS), 60, 5, (0.3, 1.5, 4)),
)
RANGES = ("21-30", "41-50", "61-70")
MATCHES = {1: 135, 3: 213, 5: 480, 7: 1852}


def optima(data):
    """Return the pairs and their distances, by range of orders."""
    read = cache(lambda name: spare.read(data / "iam" / "AIDS" / "data" / name)[0][0])
    ranges = {}
    with open(data / "ged" / "optima_aids.csv", newline="") as stream:
        for row in csv.DictReader(stream):
            pair = read(row["first"]), read(row["second"]), float(row["distance"])
            ranges.setdefault(row["orders"], []).append(pair)
    return ranges


def against_optima(bench, name, measure, allowed, orders, pairs, most):
    measure.fit([g for g, _, _ in pairs])
    sets = [(spare.GraphSet([g]), spare.GraphSet([h])) for g, h, _ in pairs]
    start = time.process_time()
    lower, upper = np.reshape([measure.bounds(g, h, n_jobs=1) for g, h in sets], (-1, 2)).T
    seconds = (time.process_time() - start) / len(pairs)
    if allowed < 1e-3:  # a call from Python would take as long as the pair does
        rows, columns = (spare.GraphSet(side) for side in list(zip(*pairs, strict=True))[:2])
        lists = [(rows[i : i + 1], columns[[i] * 20]) for i in range(len(pairs))]
        batches = bench.time(lambda: [measure.bounds(g, h, n_jobs=1) for g, h in lists])[0]
        seconds = batches / 20 / len(pairs)
    optimum = np.array([distance for _, _, distance in pairs])
    assert (lower <= optimum + 1e-6).all()
    assert (optimum <= upper + 1e-6).all()
    excess, below = 100 * np.mean(upper / optimum - 1), 100 * np.mean(1 - lower / optimum)
    line = f"{name}, {orders} atoms: {abs(excess):.2f}% over the optimum, bound {abs(below):.1f}% "
    line += f"under, {np.sum(lower == upper)} of {len(pairs)} proven, {1000 * seconds:.3g} ms"
    print(line, file=sys.stderr)
    if orders in RANGES:
        bench.add(
            f"{name}, a pair of {orders} atoms", "Python", seconds, "allowance", allowed, 1, 1
        )
        if excess > most[RANGES.index(orders)]:
            bench.other_misses.append(line)


def search(bench):
    queries, screen = (spare.read(bench.data / "ged" / name)[0] for name in ("QUERIES", "SCREEN"))
    share = 50
    assignments = BipartiteGED(refine=False).index(screen[::share], n_jobs=1)
    peer = (
        "an assignment for every pair",
        share * bench.time(partial(assignments.pairwise, queries))[0],
    )
    index = PGED().index(screen, n_jobs=1)
    for radius, matches in MATCHES.items():
        work = f"PGED, 100 queries in 42,689 molecules, radius {radius}"
        assert (
            bench.against(work, partial(index.within, queries, radius), peer, 0.25, 1).nnz
            == matches
        )


def run(bench):
    for orders, pairs in optima(bench.data).items():
        for name, measure, allowed, step, most in SETTINGS:
            against_optima(bench, name, measure, allowed, orders, pairs[::step], most)
    search(bench)
