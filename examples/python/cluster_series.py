"""Cluster series of different lengths by their shape, and show each cluster's medoid."""

import numpy as np
from sklearn.pipeline import make_pipeline

import spare

rng = np.random.default_rng(0)
shapes = np.sin, np.cos, lambda t: t
series = [
    shapes[i % 3](np.linspace(0, 6, length)) * rng.uniform(1, 9) + rng.normal(0, 0.1, length)
    for i, length in enumerate(rng.integers(40, 80, size=300))
]

medoid = spare.MinSod(spare.Dtw(spare.SquaredEuclidean(), window=10))
kmeans = spare.Kmeans(3, medoid, random_state=0)
make_pipeline(spare.ZNormalize(), kmeans).fit(series)
for cluster in kmeans.representatives_:
    print(cluster.count, "series, like", cluster.medoid_[::10].round(1))
