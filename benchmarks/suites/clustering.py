"""MinSod k-means against k-medoids, and what no library has against NumPy and compiled loops."""

from functools import partial

import kmedoids
import numpy as np
from baselines import blobs, distances
from dtaidistance import dtw
from harness import close, dump_arrays
from isolated import Peer

import spare

THETA = 6.0


def shapes(rng, count, length, classes):
    """Random walks, each copied with a random warp and noise."""
    models = rng.normal(size=(classes, length)).cumsum(axis=1)
    steps = rng.gamma(2, size=(count, length)).cumsum(axis=1)
    times = steps / steps[:, -1:] * (length - 1)
    warped = [np.interp(t, range(length), models[i % classes]) for i, t in enumerate(times)]
    return np.array(warped) + rng.normal(0, 0.5, (count, length))


def min_sod(bench, X, k, floor, goal):
    measure = spare.Dtw(spare.SquaredEuclidean())
    kmeans = spare.Kmeans(k, spare.MinSod(measure), random_state=0, n_jobs=1)

    def by_matrix():
        matrix = dtw.distance_matrix_fast(X, parallel=False) ** 2
        return kmedoids.fasterpam(matrix, k, random_state=0, n_cpu=1).loss

    ours, cpp = lambda: kmeans.fit(X).inertia_, ("sequences", dump_arrays(X), "Kmeans", 1, k)
    peers = {
        "aeon": Peer("aeon", "warping.aeon_medoids", X, k),
        "dtaidistance, kmedoids": by_matrix,
    }
    for name, peer in peers.items():
        seconds, cost = bench.time(peer)
        work = f"MinSod k-means, {len(X):,} series, cost {ours() / cost:.2f} of the peer's"
        bench.against(work, ours, (name, seconds), floor, goal, cpp=cpp)


def sequential(bench, X, size):
    dump, loop = dump_arrays(X), {"BSAS as a Numba loop": Peer("aeon", "loops.bsas", X, THETA)}
    ours = partial(spare.Bsas(THETA, scheme="basic", n_jobs=1).fit_predict, X)
    bench.versus(f"Bsas, {size}", ours, loop, same=close, cpp=("vectors", dump, "Bsas", THETA))

    partitions = spare.BsasPartitions(THETA, 14, 1, scheme="basic", n_jobs=1).fit(X)
    bench.versus(
        f"BsasPartitions, {size}",
        lambda: partitions.fit(X).labels_,
        {"BSAS as a Numba loop": Peer("aeon", "loops.bsas_partitions", X, partitions.thetas_)},
        same=close,
        cpp=("vectors", dump, "BsasPartitions", THETA, 14, 1),
    )

    stream = spare.Rlrpa(THETA, n_jobs=1).fit(X)
    means = np.array([model.mean_ for model in stream.representatives_])

    def nearest():
        D = distances(X, means)
        labels = D.argmin(axis=1)
        return np.where(D[np.arange(len(X)), labels] <= THETA, labels, len(means))

    for step, peers, same in ("fit", loop, None), ("predict", {"NumPy": nearest}, close):
        cpp = "vectors", dump_arrays(X, [[]], X), "Rlrpa", step, THETA
        ours = partial(getattr(stream, step), X)
        bench.versus(f"Rlrpa, {step}, {size}", ours, peers, same=same, cpp=cpp)


def from_mean(X, queries):
    return distances(queries, X.mean(axis=0)[None])


def from_spread(X, queries):
    mean = X.mean(axis=0)
    centred, gaps = X - mean, queries - mean
    inverse = len(X) * np.linalg.inv(np.eye(X.shape[1]) + centred.T @ centred)
    return np.sqrt(np.vecdot(gaps @ inverse, gaps))


def from_plane(X, queries):
    inputs = np.column_stack([X[:, :-1], np.ones(len(X))])
    plane = np.linalg.solve(inputs.T @ inputs + 1e-6 * np.eye(X.shape[1]), inputs.T @ X[:, -1])
    return np.abs(queries[:, :-1] @ plane[:-1] + plane[-1] - queries[:, -1])


def from_box(X, queries):
    return np.maximum(X.min(axis=0) - queries, queries - X.max(axis=0)).clip(0, 1).mean(axis=1)


def from_medoid(X, queries):
    return distances(queries, X[distances(X, X).sum(axis=0).argmin()][None])


def absorb_and_compare(model, X, queries):
    return model.fit(X, 1).distances(queries, 1)


def representatives(bench, X, queries):
    """The medoids' caches hold all their samples, so that they are exact, as NumPy's is."""
    some = X[:500]
    for model, samples, peer, in_cpp in [
        (spare.Centroid(), X, from_mean, True),
        (spare.Mahalanobis(), X, from_spread, True),
        (spare.Rlse(), X, from_plane, True),
        (spare.FuzzyHyperbox(), X, from_box, True),
        (spare.MinSod(cache_size=len(some)), some, from_medoid, True),
        (spare.FuzzyMinSod(cache_size=len(some)), some, from_medoid, False),
        (spare.PFuzzyMinSod(cache_size=len(some)), some, from_medoid, False),
    ]:
        name = type(model).__name__
        bench.versus(
            f"{name}, absorb {len(samples):,} and compare {len(queries):,}",
            partial(absorb_and_compare, model, samples, queries),
            {"NumPy, all at once": partial(peer, samples, queries)},
            same=partial(close, atol=1e-8),
            cpp=in_cpp and ("vectors", dump_arrays(samples, queries), name, len(some)),
        )


def one_update(bench, x):
    model, mean = spare.Centroid().update(x), x.copy()
    peers = {"NumPy": lambda: np.add(mean, (x - mean) / 2, out=mean)}
    bench.versus("Centroid, update with one sample", lambda: model.update(x), peers, 0.5)


def seedings(bench, X, k):
    """The baselines are only the quadratic part, which any implementation has to do."""

    def densities():
        D = distances(X, X)
        near = D <= 1
        D *= -1 / D.mean()
        return np.vecdot(np.exp(D, out=D), near)

    sums = {"NumPy's sums of distances alone": lambda: distances(X, X).sum(axis=1)}
    for kind, peers in [
        (spare.ProbabilisticDiss, sums),
        (spare.SamplingSeeding, sums),
        (spare.DbcrimesInit, {"NumPy's densities alone": densities}),
        (spare.Dbcrimes2Init, {"NumPy's densities alone": densities}),
    ]:
        ours = partial(kind().pick, X, k, n_jobs=1)
        cpp = "vectors", dump_arrays(X), kind.__name__, k
        bench.versus(f"{kind.__name__}, {k} of {len(X):,}", ours, peers, cpp=cpp)


def run(bench):
    rng = np.random.default_rng(14)
    for count in 100, 10_000:
        X, queries = np.split(blobs(rng, 2 * count, 8, 30, spread=3)[0], 2)
        sequential(bench, X, f"{count:,} × 8")
        representatives(bench, X, queries)
        seedings(bench, X[:2000] / 6, 8)
    one_update(bench, X[0])
    min_sod(bench, shapes(np.random.default_rng(14), 60, 64, 3), 3, 1, 2)
    min_sod(bench, shapes(np.random.default_rng(14), 2000, 64, 8), 8, 10, 30)
