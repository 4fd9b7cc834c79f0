"""Dynamic time warping against dtaidistance, aeon and tslearn."""

from functools import partial

import numpy as np
from baselines import walks
from dtaidistance import dtw, dtw_ndim
from harness import close, dump_arrays, fit_predict
from isolated import Peer

import spare

UCR_COUNTS = {"GunPoint": 136, "OSULeaf": 143, "BasicMotions": 39, "JapaneseVowels": 351}


def matrix_peers(X, Y, window):
    """Each gives squared distances. aeon's band differs for unequal lengths, so it has none."""
    module = dtw if X[0].ndim == 1 else dtw_ndim
    block = (0, len(X)), (len(X), len(X) + len(Y))
    options = {"block": block, "compact": True, "parallel": False}
    band = {} if window is None else {"window": window + 1}
    return {
        "dtaidistance": lambda: np.square(module.distance_matrix_fast(X + Y, **options, **band)),
        "aeon": Peer("aeon", "warping.aeon_matrix", X, Y, window),
        "tslearn": Peer("aeon", "warping.tslearn_matrix", X, Y, window),
    }


def matrix(bench, work, X, Y, window, floor, goal, on_avx2):
    bench.versus(
        f"DTW matrix, {work}",
        partial(spare.Dtw(spare.SquaredEuclidean(), window).pairwise, X, Y, n_jobs=1),
        matrix_peers(X, Y, window),
        floor,
        goal,
        close,
        cpp=("sequences", dump_arrays(X, Y), "Dtw", X[0][0].size, -1 if window is None else window),
        on_avx2=on_avx2,
    )


def abandoning_search(queries, train):
    """dtaidistance's compiled distance, pruned and cut off at the best so far."""
    distance = (dtw if train[0].ndim == 1 else dtw_ndim).distance_fast
    nearest = []
    for query in queries:
        best, found = None, 0
        for i, series in enumerate(train):
            value = distance(query, series, max_dist=best)
            if best is None or value < best:
                best, found = value, i
        nearest.append(found)
    return nearest


def one_nearest(bench, name):
    (X, y), (queries, truth) = (
        spare.read(bench.data / "ucr" / name / f"{name}_{part}.ts") for part in ("TRAIN", "TEST")
    )
    classes, y = np.unique(y, return_inverse=True)
    knn = spare.KnnClass(spare.Dtw(spare.SquaredEuclidean()), k=1, n_jobs=1)
    ours = partial(fit_predict, knn, X, y, queries)
    assert (classes[ours()] == truth).sum() == UCR_COUNTS[name]
    train, test = ([series.copy() for series in part] for part in (X, queries))
    block = matrix_peers(test, train, None)["dtaidistance"]
    peers = {
        "dtaidistance, abandoning": lambda: y[abandoning_search(test, train)],
        "dtaidistance, matrix": lambda: y[block().reshape(len(test), -1).argmin(axis=1)],
        "aeon": Peer("aeon", "warping.aeon_nearest", train, y, test),
    }
    cpp = "sequences", dump_arrays(train, [y], test), "KnnClass", train[0][0].size
    bench.versus(f"DTW 1-NN, {name}", ours, peers, 10, 50, close, cpp=cpp, on_avx2=0.5)


def one_query(bench, query, X):
    knn = spare.KnnClass(spare.Dtw(spare.SquaredEuclidean()), k=1, n_jobs=1)
    knn.fit(X, np.arange(len(X)) % 2)
    peers = {"dtaidistance, abandoning": lambda: abandoning_search(query, X)}
    work = f"DTW, one query against {len(X):,}"
    bench.versus(work, lambda: knn.kneighbors(query)[1], peers, same=close)


def one_pair(bench, a, b, floor, goal, on_avx2=None):
    measure = spare.Dtw(spare.SquaredEuclidean())
    peers = {
        "dtaidistance": lambda: dtw.distance_fast(a, b) ** 2,
        "aeon": Peer("aeon", "warping.aeon_pair", a, b),
    }
    work = f"DTW, one pair of length {len(a):,}"
    ours, cpp = partial(measure.diss, a, b), ("sequences", dump_arrays([a], [b]), "Dtw", 1, -1)
    bench.versus(work, ours, peers, floor, goal, close, cpp=cpp, on_avx2=on_avx2)


def run(bench):
    rng = np.random.default_rng(11)
    for work, count, shape, window, *targets in [
        ("length 256", 48, (256, 256, 1), None, 25, 40, 0.5),
        ("5 channels, length 100", 96, (100, 100, 5), None, 8, 20, 0.5),
        ("ragged, 50 to 200", 96, (50, 200, 1), None, 8, 20, 0.5),
        ("length 256, window 12", 160, (256, 256, 1), 12, 8, 20, 0.5),
        ("4 by 4 of length 30", 4, (30, 30, 1), None, 1, 2, None),
    ]:
        X, Y = walks(rng, count, *shape), walks(rng, count, *shape)
        matrix(bench, work, X, Y, window, *targets)
    for name in UCR_COUNTS:
        one_nearest(bench, name)
    one_pair(bench, *walks(rng, 2, 10_000, 10_000, 1), 3, 8, on_avx2=1)
    one_pair(bench, *walks(rng, 2, 20, 20, 1), 0.5, 2)
    one_query(bench, walks(rng, 1, 100, 100, 1), walks(rng, 10_000, 100, 100, 1))
