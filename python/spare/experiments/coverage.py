"""The coverage paper's Figure 1, taken on to order 200, and its Tables 1 and 2."""

import time
from collections.abc import Callable
from typing import Any

from ..datasets import load_iam, make_markov_graphs
from ..learners.knn import KnnClass
from ..measures.coverage import GraphCoverage
from ..measures.kernels import RBFKernel
from ..search.genetic_search import GeneticSearch
from ..search.planning import plan

KS = [1, 3, 5, 7, 10]
PUBLISHED = {
    "letter-low": 98.9,
    "letter-med": 83.2,
    "letter-high": 78.4,
    "aids": 96.0,
    "fingerprint": 39.6,
    "coil-del": 37.5,
}
"""Coverage's accuracy in Table 2 of Livi, Del Vescovo and Rizzi (2012), in per cent."""


def _seconds_per_pair(order: int, size: int, seed: int) -> float:
    g, h = make_markov_graphs(2, 0.02, order, (size, size), (10, 20), seed=seed)[0]
    coverage = GraphCoverage(RBFKernel(), RBFKernel())
    times = []
    for _ in range(3):
        start = time.perf_counter()
        coverage.sim(g, h)
        times.append(time.perf_counter() - start)
    return min(times)


def _table_row(name: str, root: str, quick: bool, seed: int) -> dict[str, Any]:
    train, valid, test = load_iam(name, root)
    fixed, space = plan(KnnClass(GraphCoverage()), None, *train)
    del space["measure__vertex_weight"]  # the paper's coverage has none
    search = GeneticSearch(
        KnnClass().set_params(**fixed),
        {**space, "k": KS},
        max_evaluations=3 if quick else None,
        random_state=seed,
    )
    knn = search.fit(*train, validation=valid).best_estimator_
    chosen = knn.k
    start = time.perf_counter()
    scores = {f"k={k}": 100 * knn.set_params(k=k).score(*test) for k in KS}
    seconds = (time.perf_counter() - start) / (len(KS) * len(train[1]) * len(test[1]))
    extras = {"validated_k": scores[f"k={chosen}"], "paper": PUBLISHED[name]}
    return {"set": name} | scores | extras | {"ms_per_pair": 1000 * seconds}


def run(
    figure: Any, report: Callable[[float], None], quick: bool, seed: int, root: str | None = None
) -> dict[str, Any]:
    """Time one pair at each order; given the IAM folder, also classify its six sets."""
    orders = [10, 45] if quick else [5, 10, 15, 20, 30, 45, 60, 80, 100, 125, 150, 175, 200]
    # The paper's graphs of order 45 have about 256 edges: a quarter of those possible.
    sizes = [order * order // 8 for order in orders]
    seconds = [_seconds_per_pair(*shape, seed) for shape in zip(orders, sizes, strict=True)]
    figure.set_size_inches(6, 3.8)
    ax = figure.subplots()
    ax.loglog(orders, seconds, "o-", label="this library, one thread")
    ax.loglog([45], [1], "v", color="C3", label="the paper: under 1 s up to order 45")
    ax.set_xticks([5, 10, 20, 45, 100, 200], ["5", "10", "20", "45", "100", "200"])
    ax.set(xlabel="order (the size is order²/8)", ylabel="seconds for one coverage")
    ax.legend(loc="upper left")
    rows = zip(orders, sizes, seconds, strict=True)
    result: dict[str, Any] = {"times": [{"order": n, "size": m, "seconds": t} for n, m, t in rows]}
    for i, name in enumerate(PUBLISHED if root is not None else ()):
        result.setdefault("test_accuracy", []).append(_table_row(name, str(root), quick, seed))
        report((i + 1) / len(PUBLISHED))
    return result
