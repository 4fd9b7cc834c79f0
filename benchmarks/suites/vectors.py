"""Measures on vectors and values against SciPy, scikit-learn, and NumPy working in place."""

import math
from functools import partial

import numpy as np
from baselines import blobs, distances, squares
from harness import close, dump_arrays, each
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise_distances, pairwise_kernels

import spare


def numpy(start, *steps):
    """A peer that applies ufuncs in place. A step is a ufunc, or one and its second operand."""

    def matrix(A, B):
        M = start(A, B)
        for step in steps:
            ufunc, *operand = step if isinstance(step, tuple) else (step,)
            ufunc(M, *operand, out=M)
        return M

    return {"NumPy": matrix}


def products(A, B):
    return A @ B.T


def cubes(A, B):
    M = A @ B.T
    M += 1
    M *= np.square(M)
    return M


def cosines(A, B):
    return products(*(M / np.sqrt(np.vecdot(M, M))[:, None] for M in (A, B)))


def scipy(metric, **options):
    return {"SciPy": partial(cdist, metric=metric, **options)}


def sklearn(function, metric, **options):
    return {"scikit-learn": partial(function, metric=metric, **options)}


# The measure, the parameters that C++ gets, and the peers.
MEASURES = [
    (spare.Euclidean(), [], numpy(distances) | sklearn(pairwise_distances, "euclidean")),
    (spare.SquaredEuclidean(), [], numpy(squares)),
    (spare.Minkowski(1), [1], scipy("cityblock") | sklearn(pairwise_distances, "cityblock")),
    (spare.Minkowski(3), [3], scipy("minkowski", p=3)),
    (spare.Minkowski(np.inf), ["inf"], scipy("chebyshev")),
    (spare.Cosine(), [], numpy(cosines)),
    (spare.Complement(), [], numpy(cosines, np.negative, (np.add, 1)) | scipy("cosine")),
    (spare.PolynomialKernel(3, 1), [3, 1], numpy(cubes)),
    (
        spare.HyperbolicTangentKernel(0.02, 1),
        [0.02, 1],
        numpy(lambda A, B: products(0.02 * A, B), (np.add, 1), np.tanh),
    ),
    (
        spare.RBFKernel(sigma=5),
        [5],
        numpy(squares, (np.multiply, -0.02), np.exp) | sklearn(pairwise_kernels, "rbf", gamma=0.02),
    ),
    (spare.ExponentialKernel(sigma=5), [5], numpy(distances, (np.multiply, -0.02), np.exp)),
    (spare.LaplacianKernel(sigma=5), [5], numpy(distances, (np.multiply, -0.2), np.exp)),
    (
        spare.RationalQuadraticKernel(sigma=5),
        [5],
        numpy(squares, (np.add, 5), partial(np.divide, 5)),
    ),
    (spare.GTSKernel(degree=1), [1], numpy(distances, (np.add, 1), np.reciprocal)),
]


def matrices(bench, size, A, B, measures=MEASURES, in_cpp=True):
    dump = in_cpp and dump_arrays(A, B)
    for measure, parameters, peers in measures:
        fill = measure.gram if isinstance(measure, spare.Similarity) else measure.pairwise
        cpp = in_cpp and ("vectors", dump, type(measure).__name__, *parameters)
        ours = partial(fill, A, B, n_jobs=1)
        bench.versus(f"{measure!r}, {size}", ours, each(peers, A, B), same=close, cpp=cpp)


def values(bench, rng, count):
    numbers = rng.normal(size=count)
    symbols = rng.choice(list("ABCDEFGH"), count).tolist()
    codes = rng.integers(4, size=(count, 32)).astype(float)
    table, ids = rng.uniform(size=(count, count)), rng.permutation(count)
    records = [{"x": x, "symbol": s} for x, s in zip(numbers.tolist(), symbols, strict=True)]

    def gaps(x):
        return np.subtract.outer(x, x)

    def unequal(symbols):
        coded = np.unique(symbols, return_inverse=True)[1].astype("u1")
        return np.not_equal.outer(coded, coded)

    def mixed(records, _):
        M = gaps(np.array([record["x"] for record in records]))
        M *= M
        M += unequal([record["symbol"] for record in records])
        return np.sqrt(M, out=M)

    first = lambda u, v: abs(u[0] - v[0])
    parts = {"x": spare.ModuleDistance(), "symbol": spare.Delta()}
    for measure, X, peers in [
        (
            spare.ModuleDistance(),
            numbers[:, None],
            scipy("cityblock") | numpy(lambda x, _: x - x.T, np.abs),
        ),
        (spare.Delta(), symbols, numpy(lambda x, _: unequal(x).astype(float))),
        (spare.Constant(1), numbers, numpy(lambda *_: np.ones((count, count)))),
        (spare.Hamming(), codes, numpy(scipy("hamming")["SciPy"], (np.multiply, 32))),
        (spare.DissimilarityMatrix(table), ids, numpy(lambda i, j: table.take(i, 0).take(j, 1))),
        (spare.Attributes(parts), records, numpy(mixed)),
        (spare.Function(first), codes[:200], scipy(first)),
    ]:
        work = f"{type(measure).__name__}, {len(X):,} by {len(X):,}"
        ours = partial(measure.pairwise, X, X.copy(), n_jobs=1)
        bench.versus(work, ours, each(peers, X, X), same=close)


def pairs(bench, a, b):
    square = lambda: (gap := a - b) @ gap
    for measure, formula in [
        (spare.Euclidean(), lambda: math.sqrt(square())),
        (spare.SquaredEuclidean(), square),
        (spare.Minkowski(1), lambda: np.abs(a - b).sum()),
        (spare.Cosine(), lambda: a @ b / math.sqrt((a @ a) * (b @ b))),
        (spare.PolynomialKernel(3, 1), lambda: (a @ b + 1) ** 3),
        (spare.RBFKernel(sigma=5), lambda: math.exp(-0.02 * square())),
    ]:
        call = measure.sim if isinstance(measure, spare.Similarity) else measure.diss
        work = f"{measure!r}, one pair"
        bench.versus(work, partial(call, a, b), {"NumPy": formula}, 0.5, 2, close)


def run(bench):
    rng = np.random.default_rng(13)
    X = blobs(rng, 100_000, 32)[0]
    A, B, euclidean = X[:1500], X[1500:3000], MEASURES[:1]
    matrices(bench, "20 by 20 of 32", A[:20], B[:20])
    matrices(bench, "1,500 by 1,500 of 32", A, B)
    matrices(bench, "600 by 600 of 512", *np.split(blobs(rng, 1200, 512)[0], 2), euclidean)
    matrices(bench, "one query against 100,000 of 32", X[:1] + 1, X, euclidean)
    converted = [(spare.Euclidean(), [], numpy(distances))]
    matrices(bench, "1,500 by 1,500, float32", A.astype("f4"), B.astype("f4"), converted, False)
    matrices(bench, "300 by 300, lists", A[:300].tolist(), B[:300].tolist(), converted, False)
    for count in 20, 1500:
        values(bench, rng, count)
    pairs(bench, *X[:2])
