"""Average shapes, subsequence search and features of series, against aeon and dtaidistance."""

import itertools
from functools import partial

import numpy as np
from baselines import walks
from dtaidistance.subsequence.dtw import subsequence_search
from harness import close, dump_arrays
from isolated import Peer
from numpy.lib.stride_tricks import sliding_window_view

import spare


def kmeans(bench, dataset, name, measure, peer):
    parts = [
        spare.read(bench.data / "ucr" / dataset / f"{dataset}_{part}.ts")
        for part in ("TRAIN", "TEST")
    ]
    X = np.concatenate([series.as_matrix() for series, _ in parts])[:200, :200]
    k = len(set(parts[0][1]))
    seconds, centers = bench.time(Peer("aeon", "series.aeon_centers", name, X, k))
    theirs = measure.nearest(X, centers)[0].sum()
    model = spare.Kmeans(k, spare.Barycenter(measure), n_init=1, random_state=0, n_jobs=1)
    cost = model.fit(X).inertia_
    work = f"Kmeans with Barycenter, {name.upper()}, {dataset}: {cost / theirs:.3f} of the cost"
    cpp = "series", dump_arrays(X), "kmeans", name, k
    same = partial(close, rtol=0.05)
    bench.against(work, lambda: model.fit(X).inertia_, (peer, seconds), 5, 20, same, cpp)
    if cost > theirs:
        bench.other_misses.append(work)


def dtaidistance_find(query, signal, window):
    """Its search with lower bounds, on normalised blocks of windows, cut off at the best so far."""
    query, best = (query - query.mean()) / query.std(), None
    windows = sliding_window_view(signal, len(query))
    for block in np.array_split(windows, len(windows) // 20_000):
        normal = (block - block.mean(axis=1, keepdims=True)) / block.std(axis=1, keepdims=True)
        options = {"window": None if window is None else window + 1}
        search = subsequence_search(query, normal, options, max_dist=best, use_c=True)
        for match in search.kbest_matches(1):
            best = min(match.distance, best or np.inf)
    return best**2


def find(bench, query, signal, window):
    dtw = spare.Dtw(spare.SquaredEuclidean(), window)
    bench.versus(
        f"find, {len(query)} steps in {len(signal):,}, window {window}",
        lambda: dtw.find(query, signal, n_jobs=1)[0],
        {"dtaidistance": partial(dtaidistance_find, query, signal, window)},
        2,
        10,
        close,
        cpp=("series", dump_arrays([query, signal]), "find", -1 if window is None else window),
    )


def convolutions(bench, X, pooling, peer):
    seconds, count = bench.time(Peer("aeon", "series.aeon_rocket", pooling, X))
    model = spare.RandomConvolutions(count, pooling, pooling == "all", 0, n_jobs=1).fit(X)
    work = f"RandomConvolutions, {count:,} features of {len(X)} series of {X.shape[1]} steps"
    cpp = "series", dump_arrays(X), "convolutions", count, pooling.title()
    bench.against(work, partial(model.transform, X), (peer, seconds), 2, 5, cpp=cpp)


def numpy_quantiles(X):
    """QUANT's features, with each interval of all the series sorted by one call."""
    changes = np.pad(np.diff(X), [(0, 0), (2, 2)], "edge")
    slopes = sum(changes[:, i : i + X.shape[1] - 1] for i in range(5)) / 5
    features = []
    for view in X, slopes, np.diff(X, 2), abs(np.fft.rfft(X)):
        view, length = view.astype(np.float32), view.shape[1]
        for parts in 2 ** np.arange(6):
            edges = np.arange(parts + 1) * length // parts
            shifted = edges[:-1] + -(-length // (2 * parts))
            for first, last in [*itertools.pairwise(edges), *itertools.pairwise(shifted)]:
                part = np.sort(view[:, first:last])
                at = np.linspace(0, last - first - 1, 1 + (last - first - 1) // 4)
                below, share = at.astype(int), (at % 1).astype(np.float32)
                found = part[:, below] * (1 - share) + part[:, np.ceil(at).astype(int)] * share
                found[:, 1::2] -= part.mean(axis=1, keepdims=True)
                features.append(found)
    return np.hstack(features)


def run(bench):
    rng = np.random.default_rng(16)
    # The DBA peer takes many minutes on any larger set.
    kmeans(bench, "GunPoint", "dtw", spare.Dtw(spare.SquaredEuclidean()), "aeon's DBA k-means")
    for dataset in "GunPoint", "OSULeaf":
        kmeans(bench, dataset, "msm", spare.Msm(), "aeon's KASBA")
    query, signal = (rng.normal(size=length).cumsum() for length in (128, 3_000_000))
    find(bench, query, signal, 12)
    find(bench, query, signal[:300_000], None)
    X = spare.ZNormalize().transform(walks(rng, 256, 500, 500, 1)).as_matrix()
    convolutions(bench, X[:48], "ppv", "aeon's MiniRocket")
    convolutions(bench, X[:48], "all", "aeon's MultiRocket")
    bench.versus(
        "IntervalQuantiles, 256 series of 500 steps",
        partial(spare.IntervalQuantiles(n_jobs=1).fit(X).transform, X),
        {"NumPy": partial(numpy_quantiles, X)},
        2,
        5,
        partial(close, rtol=1e-4, atol=1e-4),
        cpp=("series", dump_arrays(X), "quantiles"),
    )
