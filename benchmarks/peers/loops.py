"""Compiled loops for what no library has."""

import numba
import numpy as np


@numba.njit("i8[:](f8[:, ::1], f8)", fastmath=True)
def basic_bsas(X, theta):
    means, counts, labels = np.zeros((100, X.shape[1])), np.zeros(100), np.empty(len(X), np.int64)
    clusters = 0
    for i in range(len(X)):
        least, label = 1e300, 0
        for c in range(clusters):
            square = 0.0
            for d in range(X.shape[1]):
                square += (means[c, d] - X[i, d]) ** 2
            if square < least:
                least, label = square, c
        if least > theta**2 and clusters < len(means):
            label, clusters = clusters, clusters + 1
        labels[i] = label
        counts[label] += 1
        for d in range(X.shape[1]):
            means[label, d] += (X[i, d] - means[label, d]) / counts[label]
    return labels


def bsas(X, theta):
    return lambda: basic_bsas(X, theta)


def bsas_partitions(X, thetas):
    return lambda: [basic_bsas(X, theta) for theta in thetas]
