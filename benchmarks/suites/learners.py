"""Fit and predict of the learners on vectors, against scikit-learn."""

from functools import partial

import kmedoids
import numpy as np
from baselines import blobs, distances
from harness import close, dump_arrays, each
from sklearn import cluster, neighbors, svm

import spare

SIGMA = 5


def mostly(ours, theirs):
    """Ties are broken differently, and solvers stop at a tolerance."""
    assert np.isclose(ours, theirs, atol=0.02).mean() >= 0.98


class Lloyd:
    """scikit-learn's k-means from the first samples, answering with a cluster or with its class."""

    def __init__(self, k, algorithm, classify):
        self.k, self.algorithm, self.classify = k, algorithm, classify

    def fit(self, X, y):
        self.kmeans = cluster.KMeans(self.k, init=X[: self.k], tol=0, algorithm=self.algorithm)
        self.kmeans.fit(X)
        self.answers = np.arange(self.k)
        if self.classify:
            width = y.max() + 1
            votes = np.bincount(self.kmeans.labels_ * width + y, minlength=self.k * width)
            self.answers = votes.reshape(self.k, -1).argmax(axis=1)
        return self

    def predict(self, X):
        return self.answers[self.kmeans.predict(X)]


def lloyds(k, classify=False):
    return {f"scikit-learn {name}": Lloyd(k, name, classify) for name in ("lloyd", "elkan")}


def searches(kind, dimension):
    algorithms = ["brute", "kd_tree"] if dimension <= 8 else ["brute"]
    return {f"scikit-learn {name}": kind(5, algorithm=name) for name in algorithms}


def fit_and_predict(bench, X, y, queries, k):
    kmeans, rbf = spare.Kmeans(k, init="first", n_jobs=1), spare.RBFKernel(sigma=SIGMA)
    gamma, dimension = 0.5 / SIGMA**2, X.shape[1]
    dump = dump_arrays(X, [y], queries)
    for model, program, parameter, peers in [
        (
            spare.KnnClass(n_jobs=1),
            "vectors",
            5,
            searches(neighbors.KNeighborsClassifier, dimension),
        ),
        (
            spare.KnnApprox(n_jobs=1),
            "vectors",
            5,
            searches(neighbors.KNeighborsRegressor, dimension),
        ),
        (spare.SvmClass(rbf, n_jobs=1), "svm", SIGMA, {"scikit-learn": svm.SVC(gamma=gamma)}),
        (spare.SvmApprox(rbf, n_jobs=1), "svm", SIGMA, {"scikit-learn": svm.SVR(gamma=gamma)}),
        (spare.Scbc(kmeans), "vectors", k, lloyds(k, classify=True)),
        (spare.Ucbc(kmeans), "vectors", k, lloyds(k)),
        (kmeans, None, k, lloyds(k)),
    ]:
        name = type(model).__name__
        in_cpp = program and bench.has_cpp(program)
        for step, given, same in ("fit", (X, y), None), ("predict", (queries,), mostly):
            work = f"{step}, {len(given[0]):,} × {dimension}"
            calls = {peer: getattr(estimator, step) for peer, estimator in peers.items()}
            *rival, expected = bench.fastest(each(calls, *given))
            ours = partial(getattr(model, step), *given)
            cpp = in_cpp and (program, dump, name, step, parameter)
            results = [bench.against(f"{name}, {work}", ours, rival, same=same, cpp=cpp)]
            if in_cpp and program == "svm":
                seconds, values = bench.cpp(program, dump, f"Dlib{name}", step, parameter)
                bench.add(f"Dlib{name}, {work}", "C++", seconds, *rival)
                results.append(values)
            for result in results if same else []:
                same(result, expected)


def knn(bench, work, X, y, queries, fitted=False):
    ours, peers = spare.KnnClass(n_jobs=1), searches(neighbors.KNeighborsClassifier, X.shape[1])

    def search(model):
        if fitted:
            model.fit(X, y)
        return lambda: (model if fitted else model.fit(X, y)).kneighbors(queries)[0]

    peers = {name: search(model) for name, model in peers.items()}
    bench.versus(f"k-NN, {work}", search(ours), peers, same=partial(close, rtol=1e-5))


def kmeans(bench, X, k):
    ours = spare.Kmeans(k, init="first", max_iter=300, n_jobs=1)
    bench.versus(
        f"k-means, FirstK, {len(X):,} × {X.shape[1]}, k = {k}",
        lambda: ours.fit(X).labels_,
        {name: lambda m=m: m.fit(X, None).kmeans.labels_ for name, m in lloyds(k).items()},
        same=close,
        cpp=("vectors", dump_arrays(X), "FirstK", k, 300),
    )


def seeded_kmeans(bench, X, k):
    """The random numbers differ from the peer's, so both stop after a few rounds."""
    for seeding, init in (spare.KmeansPlusPlus, "k-means++"), (spare.RandomK, "random"):
        ours = spare.Kmeans(k, init=seeding(), max_iter=5, random_state=0, n_jobs=1)
        peer = cluster.KMeans(k, init=init, n_init=1, max_iter=5, tol=0, random_state=0)
        bench.versus(
            f"k-means, {seeding.__name__}, {len(X):,} × {X.shape[1]}, k = {k}",
            partial(ours.fit_predict, X),
            {"scikit-learn": partial(peer.fit_predict, X)},
            cpp=("vectors", dump_arrays(X), seeding.__name__, k, 5),
        )


def embedding(bench, X, queries, k):
    ours = partial(spare.DissimilarityRepr(n_jobs=1).fit(X).transform, queries)
    work = f"DissimilarityRepr, transform, {len(queries):,} by {len(X):,}"
    cpp = "vectors", dump_arrays(queries, X), "DissimilarityRepr"
    bench.versus(work, ours, {"NumPy": lambda: distances(queries, X)}, same=close, cpp=cpp)
    medoids = spare.DissimilarityRepr(None, "k-medoids", k, random_state=0, n_jobs=1)
    peers = {"kmedoids": lambda: kmedoids.fasterpam(distances(X, X), k, random_state=0, n_cpu=1)}
    bench.versus(
        f"DissimilarityRepr, fit, {k} medoids of {len(X):,}", lambda: medoids.fit(X), peers
    )


def run(bench):
    rng = np.random.default_rng(13)
    for dimension in 8, 32, 256:
        X, y = blobs(rng, 22_000, dimension)
        knn(bench, f"20,000 × {dimension}", X[:20_000], y[:20_000], X[20_000:])
        knn(bench, f"one query against 22,000 × {dimension}", X, y, X[:1] + 1, fitted=True)
        for k in 8, 64:
            kmeans(bench, X[:20_000], k)
    X, y = blobs(rng, 5000, 32)
    knn(bench, "float32", X[:4000].astype("f4"), y[:4000], X[4000:].astype("f4"))
    seeded_kmeans(bench, X, 20)
    for count, dimension, centres in (100, 4, 2), (2000, 32, 20):
        X, y = blobs(rng, 2 * count, dimension, centres)
        fit_and_predict(bench, X[:count], y[:count], X[count:], max(4, centres))
        embedding(bench, X[:count], X[count:], max(4, centres))
    seeded_kmeans(bench, X[:100], 4)
