"""The min-max network against its definition in NumPy, which the tests use as their oracle.

No package has ARC or PARC. For scale, larger sets are timed beside scikit-learn's random forest,
which is another classifier made of axis-parallel cuts and gives other results.
"""

import runpy

import numpy as np
from harness import ROOT, close
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

from spare import MMNet


def compare(bench, algorithm, X, y, queries):
    direct = runpy.run_path(ROOT / "tests" / "python" / "min_max_reference.py")
    net = MMNet(algorithm, normalize=False, n_jobs=1)
    name = f"MMNet, {algorithm.upper()}"
    settings = algorithm, 0.5, 1, "simpson", "single"
    bench.versus(
        f"{name}, fit on 300",
        lambda: net.fit(X[:300], y[:300]).box_min_,
        {"NumPy": lambda: direct["Reference"](X[:300], y[:300], *settings).best[0]},
        same=close,
    )
    forest = {"random forest": lambda: RandomForestClassifier(random_state=0).fit(X, y)}
    bench.versus(f"{name}, fit on {len(X):,}", lambda: net.fit(X, y), forest)

    def scores():
        by_box = direct["memberships"](net.box_min_, net.box_max_, queries, 1, "simpson")
        return np.transpose([by_box[:, net.box_classes_ == c].max(axis=1) for c in net.classes_])

    work = f"{name}, {len(queries):,} queries and {len(net.box_classes_)} boxes"
    bench.versus(work, lambda: net.class_scores(queries), {"NumPy": scores}, same=close)


def run(bench):
    X, y = make_classification(15_000, 10, n_informative=6, n_classes=3, random_state=0)
    X = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    for algorithm in "arc", "parc":
        compare(bench, algorithm, X[:10_000], y[:10_000], X[10_000:])
