"""Measures and learners on vectors against scikit-learn and SciPy."""

import numpy as np
from harness import close
from scipy.spatial import distance
from sklearn import cluster, metrics, neighbors, svm

import spare

equal = np.testing.assert_array_equal


def blobs(rng, count, dimension, centres=20):
    y = rng.integers(centres, size=count)
    return rng.normal(size=(centres, dimension))[y] + rng.normal(size=(count, dimension)), y


def knn(bench, work, X, y, queries):
    ours = spare.KnnClass(k=5, n_jobs=1)
    algorithms = ["brute", "kd_tree"] if X.shape[1] <= 8 else ["brute"]
    peers = {
        f"scikit-learn {name}": lambda name=name: (
            neighbors.KNeighborsClassifier(5, algorithm=name).fit(X, y).kneighbors(queries)[0]
        )
        for name in algorithms
    }
    same = lambda a, b: np.testing.assert_allclose(a, b, rtol=1e-5)
    bench.versus(work, lambda: ours.fit(X, y).kneighbors(queries)[0], peers, same=same)


def kmeans(bench, X, k):
    ours = spare.Kmeans(k, init="first", max_iter=300, n_jobs=1)
    peers = {
        f"scikit-learn {name}": lambda name=name: (
            cluster.KMeans(k, init=X[:k], n_init=1, tol=0, algorithm=name).fit(X).labels_
        )
        for name in ("lloyd", "elkan")
    }
    work = f"k-means, {len(X):,} × {X.shape[1]}, k = {k}"
    bench.versus(work, lambda: ours.fit(X).labels_, peers, same=equal)


def run(bench):
    rng = np.random.default_rng(13)
    for dimension in 8, 32, 256:
        X, y = blobs(rng, 22_000, dimension)
        knn(bench, f"k-NN, 20,000 × {dimension}", X[:20_000], y[:20_000], X[20_000:])
        for k in 8, 64:
            kmeans(bench, X[:20_000], k)
    X, y = blobs(rng, 5000, 32)
    knn(bench, "k-NN, 200 × 32", X[:200], y[:200], X[200:250])
    knn(bench, "k-NN, float32", X[:4000].astype("f4"), y[:4000], X[4000:].astype("f4"))
    bench.versus(
        "k-means++ and k-means, 5,000 × 32",
        lambda: spare.Kmeans(20, max_iter=10, random_state=0, n_jobs=1).fit(X),
        {"scikit-learn": lambda: cluster.KMeans(20, max_iter=10, tol=0, random_state=0).fit(X)},
    )

    A, B = X[:1500], X[1500:3000]
    for measure, name, options in [
        (spare.Euclidean(), "euclidean", {}),
        (spare.Minkowski(1), "cityblock", {}),
        (spare.Minkowski(3), "minkowski", {"p": 3}),
        (spare.Complement(spare.Cosine()), "cosine", {}),
    ]:
        peers = {
            "SciPy": lambda name=name, options=options: distance.cdist(A, B, name, **options),
            "scikit-learn": lambda n=name, o=options: metrics.pairwise_distances(A, B, n, **o),
        }
        bench.versus(f"Matrix, {name}", lambda m=measure: m.pairwise(A, B, 1), peers, same=close)
    for kernel, name, options in [
        (spare.RBFKernel(sigma=5), "rbf", {"gamma": 1 / 50}),
        (spare.PolynomialKernel(3, 1), "poly", {"gamma": 1}),
        (spare.HyperbolicTangentKernel(0.02, 1), "sigmoid", {"gamma": 0.02}),
    ]:
        peers = {"scikit-learn": lambda n=name, o=options: metrics.pairwise_kernels(A, B, n, **o)}
        bench.versus(f"Gram matrix, {name}", lambda k=kernel: k.gram(A, B, 1), peers, same=close)

    for ours, theirs in [
        (spare.SvmClass(spare.RBFKernel(sigma=5), n_jobs=1), svm.SVC(gamma=1 / 50)),
        (spare.SvmApprox(spare.RBFKernel(sigma=5), n_jobs=1), svm.SVR(gamma=1 / 50)),
        (spare.KnnApprox(n_jobs=1), neighbors.KNeighborsRegressor()),
    ]:
        name = type(ours).__name__
        fit, peer_fit = (lambda model=model: model.fit(A, y[:1500]) for model in (ours, theirs))
        bench.versus(f"{name}, fit", fit, {"scikit-learn": peer_fit})
        use, peer_use = (lambda model=model: model.predict(B) for model in (ours, theirs))
        bench.versus(f"{name}, predict", use, {"scikit-learn": peer_use})

    euclidean, (a, b) = spare.Euclidean(), X[:2]
    peers = {"SciPy": lambda: distance.euclidean(a, b), "NumPy": lambda: np.linalg.norm(a - b)}
    bench.versus("Euclidean, one pair", lambda: euclidean.diss(a, b), peers, 0.5, 2, close)
    function = lambda u, v: abs(u[0] - v[0])
    bench.versus(
        "Matrix, a Python function",
        lambda: spare.Function(function).pairwise(A[:200], B[:200]),
        {"SciPy": lambda: distance.cdist(A[:200], B[:200], function)},
        same=close,
    )
