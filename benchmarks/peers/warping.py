"""Dynamic time warping in aeon and tslearn. Each compiles on a small input first."""

import numpy as np
from aeon.classification.distance_based import KNeighborsTimeSeriesClassifier
from aeon.clustering import TimeSeriesKMedoids
from aeon.datasets import load_from_ts_file
from aeon.distances import dtw_distance, dtw_pairwise_distance
from tslearn.metrics import cdist_dtw
from tslearn.utils import to_time_series_dataset


def channels_first(series):
    return [np.ascontiguousarray(one.reshape(len(one), -1).T) for one in series]


def aeon_matrix(X, Y, window):
    share = None if window is None else (window + 0.5) / len(X[0])
    X, Y = channels_first(X), channels_first(Y)
    dtw_pairwise_distance(X[:2], Y[:2], window=share)
    return lambda: dtw_pairwise_distance(X, Y, window=share)


def tslearn_matrix(X, Y, window):
    band = {"global_constraint": "sakoe_chiba", "sakoe_chiba_radius": window}
    band = {} if window is None else band
    X, Y = to_time_series_dataset(X), to_time_series_dataset(Y)
    cdist_dtw(X[:2], Y[:2], **band)
    return lambda: cdist_dtw(X, Y, **band) ** 2


def aeon_nearest(X, y, queries):
    model = KNeighborsTimeSeriesClassifier(distance="dtw")
    X, queries = channels_first(X), channels_first(queries)
    model.fit(X, y).predict(queries[:1])
    return lambda: model.fit(X, y).predict(queries)


def aeon_pair(a, b):
    dtw_distance(a[:9], b[:9])
    return lambda: dtw_distance(a, b)


def aeon_medoids(X, k):
    model = TimeSeriesKMedoids(k, distance="dtw", method="alternate", n_init=1, random_state=0)
    model.fit(X[:30])
    return lambda: model.fit(X).inertia_


def aeon_read(path):
    return lambda: load_from_ts_file(path)[0]
