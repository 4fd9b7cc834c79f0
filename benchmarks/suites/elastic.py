"""Matrices and nearest neighbours under the elastic measures, against aeon and tslearn."""

from functools import partial

import numpy as np
from baselines import walks
from harness import close, dump_arrays
from isolated import Peer

import spare

# Each measure, and the floor and goal of its matrix.
MEASURES = {
    "wdtw": (spare.Wdtw(), 4, 8),
    "adtw": (spare.Adtw(), 4, 8),
    "msm": (spare.Msm(), 4, 8),
    "twe": (spare.Twe(), 4, 8),
    "erp": (spare.Erp(), 4, 8),
    "edr": (spare.Edr(), 10, 40),
    "lcss": (spare.Lcss(), 10, 40),
    "soft-dtw": (spare.SoftDtw(normalize=False), 8, 20),
    "gak": (spare.GlobalAlignmentKernel(10), 8, 20),
    "sbd": (spare.Sbd(), 1, 8),
}


def same_size(actual, expected):
    """aeon drops the sign of soft DTW."""
    close(abs(actual), abs(expected), rtol=1e-7)


def matrix(bench, name, X, Y):
    measure, floor, goal = MEASURES[name]
    libraries = {"soft-dtw": ["aeon", "tslearn"], "gak": ["tslearn"]}.get(name, ["aeon"])
    peers = {peer: Peer("aeon", f"series.{peer}_matrix", name, X, Y) for peer in libraries}
    ours = partial(measure.gram if name == "gak" else measure.pairwise, X, Y, n_jobs=1)
    work = f"{type(measure).__name__} matrix, length {X.shape[1]}"
    cpp = "series", dump_arrays(X, Y), "matrix", name
    bench.versus(work, ours, peers, floor, goal, same_size, cpp=cpp)


def nearest(bench, name, dataset, count):
    (X, y), (queries, _) = (
        spare.read(bench.data / "ucr" / dataset / f"{dataset}_{part}.ts")
        for part in ("TRAIN", "TEST")
    )
    X, queries = X.as_matrix(), queries.as_matrix()[:count]
    measure = MEASURES[name][0]
    bench.versus(
        f"{type(measure).__name__} 1-NN, {count} of {dataset}",
        lambda: measure.nearest(queries, X, n_jobs=1)[0],
        {"aeon": Peer("aeon", "series.aeon_nearest", name, queries, X, np.asarray(y).astype(int))},
        8,
        30,
        # Without its sign, soft DTW has other neighbours in aeon.
        None if name == "soft-dtw" else close,
        cpp=("series", dump_arrays(queries, X), "nearest", name),
    )


def run(bench):
    rng = np.random.default_rng(15)
    X, Y = (spare.ZNormalize().transform(walks(rng, 32, 200, 200, 1)).as_matrix() for _ in "XY")
    for name in MEASURES:
        matrix(bench, name, X, Y)
    for name in list(MEASURES)[:-2]:
        slow = name in ("edr", "lcss", "soft-dtw")
        nearest(bench, name, "GunPoint", 30 if slow else 150)
        nearest(bench, name, "OSULeaf", 2 if slow else 10)
