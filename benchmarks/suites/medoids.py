"""Kmedoids against the kmedoids package, and Agglomerative and Dbscan against scikit-learn."""

from functools import partial

import kmedoids
import numpy as np
from baselines import blobs
from harness import close, dump_arrays
from sklearn.cluster import DBSCAN, AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

import spare

SEEDS = range(5)


def our_runs(D, k):
    return [spare.Kmedoids(k, "precomputed", random_state=s, n_jobs=1).fit(D) for s in SEEDS]


def their_runs(D, k):
    return [kmedoids.fasterpam(D, k, random_state=seed, n_cpu=1) for seed in SEEDS]


def on_matrix(bench, name, D, k):
    """A run ends in a local optimum, so costs are means over a few seeds."""
    bench.versus(
        f"Kmedoids, {len(SEEDS)} runs on the matrix of {len(D):,} {name}, k = {k}",
        lambda: np.mean([run.inertia_ for run in our_runs(D, k)]),
        {"kmedoids": lambda: np.mean([run.loss for run in their_runs(D, k)])},
        same=partial(close, rtol=0.005),
        cpp=("kmedoids", dump_arrays([D]), len(D), k, len(SEEDS)),
    )


def letters(bench):
    splits = spare.datasets.load_iam("letter-low", bench.data / "iam")
    X, y = splits[0][0] + splits[1][0] + splits[2][0], np.concatenate([y for _, y in splits])
    D = spare.GraphCoverage().pairwise(X, n_jobs=1)
    on_matrix(bench, "Letter LOW graphs", D, 15)
    means = [spare.Kmeans(15, random_state=seed, n_jobs=1).fit(X) for seed in SEEDS]
    for name, runs in {
        "Kmedoids": [(run.inertia_, run.labels_) for run in our_runs(D, 15)],
        "kmedoids": [(run.loss, run.labels) for run in their_runs(D, 15)],
        "Kmeans": [(run.inertia_, run.labels_) for run in means],
    }.items():
        cost, rand = np.mean([(c, adjusted_rand_score(y, labels)) for c, labels in runs], axis=0)
        print(f"Letter LOW, {name}: cost {cost:.1f}, adjusted Rand index {rand:.2f}")


def same_partition(ours, theirs):
    assert adjusted_rand_score(ours, theirs) == 1


def run(bench):
    rng = np.random.default_rng(16)
    X = blobs(rng, 5000, 8, 20, spread=3)[0]
    for count, k in (500, 5), (2000, 2), (2000, 20), (2000, 100):
        on_matrix(bench, "vectors", spare.Euclidean().pairwise(X[:count], n_jobs=1), k)
    letters(bench)
    for ours, theirs in [
        (spare.Agglomerative(20, n_jobs=1), AgglomerativeClustering(20, linkage="average")),
        (spare.Dbscan(2.5, n_jobs=1), DBSCAN(2.5)),
    ]:
        bench.versus(
            f"{type(ours).__name__}, {len(X):,} × 8",
            partial(ours.fit_predict, X),
            {"scikit-learn": partial(theirs.fit_predict, X)},
            same=same_partition,
        )
