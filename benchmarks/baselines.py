"""Data and fast NumPy formulas that several suites use."""

import string

import numpy as np
from scipy.spatial.distance import cdist


def blobs(rng, count, dimension, centres=20, spread=1):
    y = rng.integers(centres, size=count)
    means = spread * rng.normal(size=(centres, dimension))
    return means[y] + rng.normal(size=(count, dimension)), y


def words(rng, count, shortest, longest):
    letters = np.array(list(string.ascii_lowercase))
    return ["".join(rng.choice(letters, n)) for n in rng.integers(shortest, longest + 1, count)]


def walks(rng, count, shortest, longest, channels):
    lengths = rng.integers(shortest, longest + 1, count)
    shape = () if channels == 1 else (channels,)
    return [rng.normal(size=(length, *shape)).cumsum(axis=0) for length in lengths]


def squares(A, B):
    """Squared distances; of large sets by one matrix product, which loses digits near 0."""
    if min(len(A), len(B)) < 64:
        return cdist(A, B, "sqeuclidean")
    A, B = np.asarray(A, float), np.asarray(B, float)
    left = np.column_stack([A, np.vecdot(A, A), np.ones(len(A))])
    right = np.column_stack([-2 * B, np.ones(len(B)), np.vecdot(B, B)])
    D = left @ right.T
    return np.abs(D, out=D)


def distances(A, B):
    D = squares(A, B)
    return np.sqrt(D, out=D)
