"""The min-max network against its definition in NumPy, which the tests use as their oracle.

No package has ARC or PARC. For scale, larger sets are timed beside scikit-learn's random forest,
which is another classifier made of axis-parallel cuts and gives other results.
"""

import runpy
from functools import partial

import numpy as np
from harness import ROOT, close, dump_arrays
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

from spare import MMNet


def compare(bench, algorithm, X, y, queries):
    direct = runpy.run_path(ROOT / "tests" / "python" / "min_max_reference.py")
    net = MMNet(algorithm, normalize=False, n_jobs=1)
    name = f"MMNet, {algorithm.upper()}"
    settings = algorithm, 0.5, 1, "simpson", "single"

    def scores(queries):
        by_box = direct["memberships"](net.box_min_, net.box_max_, queries, 1, "simpson")
        return np.transpose([by_box[:, net.box_classes_ == c].max(axis=1) for c in net.classes_])

    reference = lambda X, y: direct["Index"](X, y, *settings).best[0]
    forest = RandomForestClassifier(random_state=0).fit
    for count, peer, fit, same in (
        (300, "NumPy", reference, close),
        (len(X), "random forest", forest, None),
    ):
        train, some = (X[:count], y[:count]), queries[: count // 2]
        cpp = "vectors", dump_arrays(train[0], [train[1]], some), "MMNet"
        bench.versus(
            f"{name}, fit on {count:,}",
            lambda train=train: net.fit(*train).box_min_,
            {peer: partial(fit, *train)},
            same=same,
            cpp=(*cpp, "fit", algorithm),
        )
        seconds, expected = bench.time(partial(scores, some))
        close(net.class_scores(some), expected)
        work = f"{name}, {len(some):,} queries and {len(net.box_classes_)} boxes"
        ours = partial(net.predict, some)
        bench.against(work, ours, ("NumPy", seconds), cpp=(*cpp, "predict", algorithm))


def run(bench):
    X, y = make_classification(15_000, 10, n_informative=6, n_classes=3, random_state=0)
    X = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    for algorithm in "arc", "parc":
        compare(bench, algorithm, X[:10_000], y[:10_000], X[10_000:])
