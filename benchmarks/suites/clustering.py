"""MinSod k-means against k-medoids, and the learners without a peer against plain NumPy."""

import kmedoids
import numpy as np
from aeon.clustering import TimeSeriesKMedoids
from dtaidistance import dtw
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances

import spare


def shapes(rng, count, length, classes):
    """Random walks, each copied with a random warp and noise."""
    models = rng.normal(size=(classes, length)).cumsum(axis=1)
    steps = rng.gamma(2, size=(count, length)).cumsum(axis=1)
    times = steps / steps[:, -1:] * (length - 1)
    warped = [np.interp(t, range(length), models[i % classes]) for i, t in enumerate(times)]
    return np.array(warped) + rng.normal(0, 0.5, (count, length))


def min_sod(bench, X, k):
    measure = spare.Dtw(spare.SquaredEuclidean())
    ours = spare.Kmeans(k, spare.MinSod(measure), random_state=0, n_jobs=1)
    aeon = TimeSeriesKMedoids(k, distance="dtw", method="alternate", n_init=1, random_state=0)
    aeon.fit(X[:30])

    def by_matrix():
        matrix = dtw.distance_matrix_fast(X, parallel=False) ** 2
        return kmedoids.fasterpam(matrix, k, random_state=0, n_cpu=1).loss

    seconds, cost = bench.time(lambda: ours.fit(X).inertia_)
    peers = {"aeon": lambda: aeon.fit(X).inertia_, "dtaidistance, kmedoids": by_matrix}
    for name, peer in peers.items():
        peer_seconds, peer_cost = bench.time(peer)
        work = f"MinSod k-means, 2,000 series, cost {cost / peer_cost:.2f} of the peer's"
        bench.add(work, "Python", seconds, name, peer_seconds, 10, 30)


def numpy_bsas(X, theta):
    sums, counts, labels = np.zeros_like(X), np.zeros((len(X), 1)), []
    clusters = 0
    for x in X:
        distances = np.linalg.norm(sums[:clusters] / counts[:clusters] - x, axis=1)
        labels.append(distances.argmin() if (distances <= theta).any() else clusters)
        clusters = max(clusters, labels[-1] + 1)
        sums[labels[-1]] += x
        counts[labels[-1]] += 1
    return labels


def numpy_updates(X):
    mean, scatter = np.zeros(X.shape[1]), np.eye(X.shape[1])
    for count, x in enumerate(X, 1):
        gap = x - mean
        mean += gap / count
        scatter += np.outer(gap, x - mean)


def run(bench):
    rng = np.random.default_rng(14)
    min_sod(bench, shapes(rng, 2000, 64, 8), 8)

    X = 3 * rng.normal(size=(30, 8))[rng.integers(30, size=10_000)] + rng.normal(size=(10_000, 8))
    baseline = {"a NumPy loop": lambda: numpy_bsas(X, 6)}
    bsas = spare.Bsas(6, scheme="basic", n_jobs=1)
    same = np.testing.assert_array_equal
    bench.versus("Bsas, 10,000 × 8", lambda: bsas.fit(X).labels_, baseline, same=same)
    for model in spare.Mahalanobis(), spare.Rlse():
        peers = {"a NumPy update per sample": lambda: numpy_updates(X[:2000])}
        work = f"{type(model).__name__}, absorb and compare 2,000 × 8"
        bench.versus(work, lambda m=model: m.fit(X[:2000], 1).distances(X[:2000], 1), peers)
    y = X[:, 0] > 0
    sklearn = lambda: KMeans(8, tol=0, random_state=0).fit(X).predict(X)
    for kind in spare.Scbc, spare.Ucbc:
        model = kind(spare.Kmeans(8, n_jobs=1), random_state=0)
        peers = {"scikit-learn's k-means": sklearn}
        bench.versus(
            f"{kind.__name__}, fit and predict", lambda m=model: m.fit(X, y).predict(X), peers
        )
    embedding = spare.DissimilarityRepr(n_jobs=1).fit(X[:500])
    peers = {"scikit-learn": lambda: pairwise_distances(X, X[:500])}
    bench.versus("DissimilarityRepr, transform", lambda: embedding.transform(X), peers)
    bench.versus("Rlrpa, 10,000 × 8", lambda: spare.Rlrpa(6, n_jobs=1).fit(X), baseline)
