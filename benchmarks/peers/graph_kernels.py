"""GraKeL's kernels on its own graphs, which are made beforehand, and a loop over POT."""

import warnings

import grakel
import numpy as np
import ot
from scipy.spatial.distance import cdist


def gram(given, name, params):
    """A graph is its adjacency matrix and its vertex labels."""
    warnings.simplefilter("ignore")
    graphs = []
    for adjacency, labels in given:
        arcs = {(int(i), int(j)): 0 for i, j in np.argwhere(adjacency)}
        graphs.append(grakel.Graph(adjacency, dict(enumerate(labels)), arcs, graph_format="all"))

    def matrix():
        for graph in graphs:
            graph.shortest_path_mat = None  # or every call but the first would skip the search
        return getattr(grakel, name)(**params).fit_transform(graphs)

    return matrix


def _colours(given, iterations):
    numbers, embeddings = {}, []
    for matrix, labels in given:
        around, steps = [np.flatnonzero(row).tolist() for row in matrix], [labels]
        for step in range(iterations):
            last = steps[-1]
            keys = ((step, last[v], *sorted(last[u] for u in us)) for v, us in enumerate(around))
            steps.append([numbers.setdefault(key, len(numbers)) for key in keys])
        embeddings.append(np.transpose(steps).astype(float, order="C"))
    return embeddings


def _averages(given, iterations):
    embeddings = []
    for matrix, attributes in given:
        degrees, steps = matrix.sum(axis=1, keepdims=True), [np.array(attributes)]
        walk = np.where(degrees > 0, matrix / np.maximum(degrees, 1), np.eye(len(matrix)))
        for _ in range(iterations):
            steps.append((steps[-1] + walk @ steps[-1]) / 2)
        embeddings.append(np.hstack(steps))
    return embeddings


def wasserstein(given, iterations, metric):
    def distances():
        points = (_colours if metric == "hamming" else _averages)(given, iterations)
        masses = [np.full(len(p), 1 / len(p)) for p in points]
        matrix = np.zeros((len(points), len(points)))
        for i, j in zip(*np.triu_indices(len(points), 1), strict=True):
            costs = cdist(points[i], points[j], metric)
            plan = ot.emd(masses[i], masses[j], costs, center_dual=False, check_marginals=False)
            matrix[i, j] = matrix[j, i] = np.vdot(plan, costs)
        return matrix

    return distances
