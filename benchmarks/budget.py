"""The processor time and the memory of AutoClass on data of extreme shapes, against its budget.

Usage: python benchmarks/budget.py [--budget SECONDS] [CASE ...]

Each case runs in a process of its own. The limit is 1.5 times the budget plus 2 seconds, and 2 GB
beyond the data.
"""

import argparse
import resource
import time
import warnings
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import spare

RNG = np.random.default_rng(0)


def graphs(count, order):
    """Random trees with coloured vertices."""
    children = np.arange(1, order)

    def tree():
        edges = np.column_stack([children, RNG.integers(0, children)])
        return spare.Graph(order, edges, {"colour": RNG.integers(0, 4, order)})

    distinct = spare.GraphSet([tree() for _ in range(min(count, 2000))])
    return distinct[np.arange(count) % len(distinct)]


def series(count, steps):
    return spare.SequenceSet(RNG.normal(size=(count, steps)).cumsum(axis=1))


def strings(count, length):
    return ["".join(row) for row in RNG.choice(list("acgt"), (count, length))]


def records(count):
    rows = zip(
        RNG.normal(size=count).tolist(), RNG.choice(list("xyz"), count).tolist(), strict=True
    )
    return [{"size": size, "kind": kind} for size, kind in rows]


# The classes are random, which is the most work for an SVM and gives a search no reason to stop.
CASES = {
    "graphs-20x10000": (lambda: graphs(20, 10_000), 2, None),
    "graphs-40x5000": (lambda: graphs(40, 5000), 2, None),
    "graphs-200000x10": (lambda: graphs(200_000, 10), 2, None),
    "series-20x10000": (lambda: series(20, 10_000), 2, None),
    "series-1000x1000": (lambda: series(1000, 1000), 2, None),
    "series-200000x10": (lambda: series(200_000, 10), 2, None),
    "strings-20000x50": (lambda: strings(20_000, 50), 2, None),
    "records-200000": (lambda: records(200_000), 3, None),
    "vectors-200000x5": (lambda: RNG.normal(size=(200_000, 5)), 2, None),
    "vectors-1000-classes": (lambda: RNG.normal(size=(5000, 10)), 1000, None),
    "vectors-roc-auc": (lambda: RNG.normal(size=(1000, 10)), 2, "roc_auc"),
}


def measure(name, budget):
    make, classes, scoring = CASES[name]
    X, model = make(), spare.AutoClass(budget, scoring, random_state=0)
    y = RNG.permutation(len(X)) % classes
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model.fit(X, y)
    seconds = time.process_time() - start
    megabytes = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
    stopped = any("processor time" in str(warning.message) for warning in caught)
    winner = model.leaderboard_[0]["learner"]
    return f"| {name} | {seconds:.1f} | {megabytes:.0f} | {'yes' if stopped else 'no'} | {winner} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), metavar="CASE")
    parser.add_argument("--budget", type=float, default=3)
    arguments = parser.parse_args()
    print("| Data | Seconds | More memory, MB | Stopped by the clock | Winner |")
    print("|---|---|---|---|---|")
    for name in arguments.cases:
        with ProcessPoolExecutor(1) as pool:
            print(pool.submit(measure, name, arguments.budget).result(), flush=True)


if __name__ == "__main__":
    main()
