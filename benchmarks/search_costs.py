"""The searches' estimates of time (spare.search.costs) beside the processor time that is taken.

Usage: python benchmarks/search_costs.py [KIND ...]

A ratio is the time taken over the estimate. It should be below 1 on a slow core, and not far below.
"""

import sys
import time

import networkx as nx
import numpy as np
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.linear_model import RidgeClassifierCV

import spare
from spare.measures.catalogue import ranked
from spare.search import costs

RNG = np.random.default_rng(0)


def graphs(count, order, degree, real):
    def one(seed):
        graph = nx.gnm_random_graph(order, degree * order // 2, seed)
        for _, attributes in graph.nodes(data=True):
            attributes["kind"] = "CNO"[RNG.integers(3)]
            attributes |= {"place": RNG.normal(size=real)} if real else {}
        return graph

    return f"{count} graphs of {order}, {real} reals", spare.GraphSet(map(one, range(count)))


def series(count, steps, channels):
    walks = RNG.normal(size=(count, steps, channels)).cumsum(axis=1)
    return f"{count} series of {steps} × {channels}", spare.SequenceSet(walks, "channels_last")


def strings(count, length):
    words = ["".join(RNG.choice(list("acgt"), length)) for _ in range(count)]
    return f"{count} strings of {length}", words


def vectors(count, width):
    return f"{count} × {width}", RNG.normal(size=(count, width))


def records(count):
    rows = [{"a": RNG.normal(), "b": "xyz"[i % 3], "c": RNG.normal()} for i in range(count)]
    return f"{count} records", rows


SAMPLES = {
    "graphs": lambda: [
        graphs(*a) for a in [(200, 6, 2, 2), (40, 30, 2, 0), (30, 30, 4, 18), (4, 300, 4, 0)]
    ],
    "sequences": lambda: [series(*shape) for shape in [(400, 20, 1), (40, 300, 1), (40, 100, 6)]],
    "strings": lambda: [strings(600, 10), strings(60, 500)],
    "vectors": lambda: [vectors(1500, 4), vectors(600, 300)],
    "labels": lambda: [records(1000)],
}


def report(what, data, estimate, work):
    start = time.process_time()
    work()
    taken = time.process_time() - start
    print(
        f"| {what} | {data} | {estimate:.3f} | {taken:.3f} | {taken / estimate:.2f} |", flush=True
    )


def measures(kind):
    for data, X in SAMPLES[kind]():
        for measure in (cls._usual() for cls in ranked(kind)):
            samples = measure._samples(X)
            matrix = getattr(measure, "pairwise", None) or measure.gram
            estimate = costs.matrix_seconds(measure, costs.Sizes.of(samples))
            report(
                type(measure).__name__, data, estimate, lambda f=matrix, X=samples: f(X, n_jobs=1)
            )
        if kind == "sequences":
            for step in spare.RandomConvolutions(5000, n_jobs=1), spare.IntervalQuantiles(n_jobs=1):
                fitted(step, data, X, None)


def fitted(model, data, X, y):
    estimate = costs.fit_seconds(model, costs.Sizes.of(X), 0 if y is None else len(set(y)))
    fit = getattr(clone(model), "fit_transform", None) or clone(model).fit
    report(" ".join(repr(model).split())[:60], data, estimate, lambda: fit(X, y))


def learners():
    spare.TreesClass(n_estimators=1).fit([[0], [1]], [0, 1])  # imports are not the work
    for count, width, classes in (100, 1000, 2), (2000, 20, 2), (1000, 20, 50):
        options = {"n_informative": 10, "n_classes": classes, "flip_y": 0.2, "random_state": 0}
        X, y = make_classification(count, width, **options)
        kernel = spare.RBFKernel(sigma=width**0.5)
        machines = [spare.SvmClass(kernel, C, n_jobs=1) for C in (1, 100)]
        trees = [spare.TreesClass("boosting", 3), spare.TreesClass("extra", 10, n_jobs=1)]
        for model in *machines, *trees, RidgeClassifierCV(np.logspace(-1, 5, 7)):
            fitted(model, f"{count} × {width}, {classes} classes", X, y)


if __name__ == "__main__":
    print("| Work | Data | Estimate, s | Taken, s | Ratio |\n|---|---|---|---|---|")
    for kind in sys.argv[1:] or [*SAMPLES, "learners"]:
        learners() if kind == "learners" else measures(kind)
