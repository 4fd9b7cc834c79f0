"""Elastic distances, k-means and features in aeon and tslearn, on matrices of series.

Each compiles on a small input first.
"""

import warnings

from aeon import distances
from aeon.classification.distance_based import KNeighborsTimeSeriesClassifier
from aeon.clustering import KASBA, TimeSeriesKMeans
from aeon.transformations.collection.convolution_based import MiniRocket, MultiRocket
from tslearn.metrics import cdist_gak, cdist_soft_dtw

warnings.simplefilter("ignore")


def _warmed(function, X, Y):
    function(X[:2], Y[:2])
    return lambda: function(X, Y)


def aeon_matrix(name, X, Y):
    function = getattr(distances, f"{name.replace('-', '_')}_pairwise_distance")
    return _warmed(function, X[:, None], Y[:, None])


def tslearn_matrix(name, X, Y):
    function = {"soft-dtw": cdist_soft_dtw, "gak": lambda X, Y: cdist_gak(X, Y, sigma=10.0)}[name]
    return _warmed(function, X[:, :, None], Y[:, :, None])


def aeon_nearest(name, queries, X, y):
    model = KNeighborsTimeSeriesClassifier(distance=name.replace("-", "_"))
    X, queries = X[:, None], queries[:, None]
    model.fit(X, y).kneighbors(queries[:1])
    return lambda: model.fit(X, y).kneighbors(queries)[0]


def aeon_centers(name, X, k):
    """DBA k-means under DTW, or KASBA under MSM; one run."""
    model = KASBA(k, random_state=0)
    if name == "dtw":
        model = TimeSeriesKMeans(k, "kmeans++", "dtw", n_init=1, random_state=0)
    model.fit(X[: 4 * k, None, :24].copy())
    return lambda: model.fit(X[:, None]).cluster_centers_[:, 0]


def aeon_rocket(pooling, X):
    """Return the transform's number of features."""
    model = (MiniRocket if pooling == "ppv" else MultiRocket)(random_state=0, n_jobs=1)
    model.fit(X[:, None]).transform(X[:2, None])
    return lambda: model.transform(X[:, None]).shape[1]
