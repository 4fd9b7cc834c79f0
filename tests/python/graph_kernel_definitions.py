"""Each graph kernel by its definition, on networkx graphs. A label is an attribute's name."""

import itertools
import math
from collections import Counter
from fractions import Fraction

import networkx as nx
import numpy as np
from scipy.linalg import expm
from scipy.optimize import linear_sum_assignment


def dot(a, b):
    return sum(count * b[key] for key, count in a.items())


def subtrees(graph, iterations, vertex, edge):
    """Per vertex, its tree of each depth, as nested tuples."""
    trees = {v: [graph.nodes[v].get(vertex)] for v in graph}
    for depth in range(iterations):
        for v in graph:
            around = Counter((e.get(edge), trees[u][depth]) for u, e in graph[v].items())
            trees[v].append((trees[v][depth], frozenset(around.items())))
    return list(trees.values())


def agreements(g, h, *how):
    rows, columns = subtrees(g, *how), subtrees(h, *how)
    same = [sum(x == y for x, y in zip(a, b, strict=True)) for a in rows for b in columns]
    return np.reshape(same, (len(g), len(h)))


def optimal_assignment(g, h, iterations, vertex, edge):
    scores = agreements(g, h, iterations, vertex, edge)
    return scores[linear_sum_assignment(scores, maximize=True)].sum()


def transport(costs):
    """With each row and column repeated, a transport plan is an assignment."""
    n, m = costs.shape
    common = math.lcm(n, m)
    square = costs.repeat(common // n, axis=0).repeat(common // m, axis=1)
    return square[linear_sum_assignment(square)].mean()


def wasserstein(g, h, iterations, vertex=None, edge=None, real=None, weight=None):
    def embedding(graph):
        steps = [{v: np.atleast_1d(graph.nodes[v][real]) for v in graph}]
        for _ in range(iterations):
            a = steps[-1]
            near = {v: [e.get(weight, 1) * a[u] for u, e in graph[v].items()] for v in graph}
            steps.append({v: (a[v] + np.mean(near[v] or [a[v]], axis=0)) / 2 for v in graph})
        return np.array([np.concatenate([a[v] for a in steps]) for v in graph])

    costs = np.zeros((len(g), len(h)))
    if vertex or edge or not real:
        costs += 1 - agreements(g, h, iterations, vertex, edge) / (iterations + 1)
    if real:
        costs += np.linalg.norm(embedding(g)[:, None] - embedding(h), axis=2)
    return transport(costs)


def vertex_kernel(vertex, real=None, sigma=1):
    def kernel(a, b):
        if a.get(vertex) != b.get(vertex):
            return 0
        if real is None:
            return 1
        if sigma is None:
            return np.dot(a[real], b[real])
        return np.exp(-np.sum(((a[real] - b[real]) / sigma) ** 2) / 2)

    return lambda g, h: {(u, v): kernel(g.nodes[u], h.nodes[v]) for u in g for v in h}


def shortest_path(g, h, kernel, weight=None):
    def paths(graph):
        lengths = nx.shortest_path_length(graph, weight=weight)
        return [(u, v, d) for u, row in lengths for v, d in row.items() if u != v]

    k, theirs = kernel(g, h), paths(h)
    return sum(k[u, x] * k[v, y] for u, v, d in paths(g) for x, y, e in theirs if d == e)


def all_shortest_paths(graph, weight):
    pairs = [(u, v) for u in graph for v in graph if nx.has_path(graph, u, v)]
    return [path for u, v in pairs for path in nx.all_shortest_paths(graph, u, v, weight)]


def hopper(g, h, kernel, weight=None):
    k = kernel(g, h)
    pairs = itertools.product(all_shortest_paths(g, weight), all_shortest_paths(h, weight))
    return sum(k[pair] for p, q in pairs if len(p) == len(q) for pair in zip(p, q, strict=True))


def product_matrix(g, h, kernel, edge=None, weight=None):
    """Returns each pair's kernel, and the weights of the steps between pairs."""
    k = kernel(g, h)
    places = {pair: i for i, pair in enumerate(k)}
    steps = np.zeros((len(k), len(k)))
    for (u, v, a), (x, y, b) in itertools.product(*(f.to_directed().edges.data() for f in (g, h))):
        if a.get(edge) == b.get(edge):
            steps[places[u, x], places[v, y]] = a.get(weight, 1) * b.get(weight, 1) * k[v, y]
    return np.array(list(k.values()), float), steps


def random_walk(g, h, decay, series, steps, *how):
    start, matrix = product_matrix(g, h, *how)
    if not len(start):
        return 0
    matrix *= decay
    if steps is not None:
        divisor = math.factorial if series == "exponential" else lambda length: 1
        total = sum(np.linalg.matrix_power(matrix, i) / divisor(i) for i in range(steps + 1))
    elif series == "exponential":
        total = expm(matrix)
    else:
        total = np.linalg.inv(np.eye(len(start)) - matrix)
    return start @ total.sum(axis=1)


class Classes:
    """Numbers graphs by their class under isomorphism."""

    def __init__(self, vertex, edge):
        self.vertex, self.edge, self.known = vertex, edge, {}

    def __call__(self, graph, vertices, root=None):
        labels = {v: (str(graph.nodes[v].get(self.vertex)), v == root) for v in vertices}
        plain = nx.DiGraph()
        plain.add_nodes_from((v, {"label": label}) for v, label in labels.items())
        for u in vertices:
            near = (v for v in graph[u] if v in labels)
            plain.add_edges_from((u, v, {"label": graph[u][v].get(self.edge)}) for v in near)
        key = tuple(sorted((labels[v], degree) for v, degree in plain.degree))
        alike = self.known.setdefault(key, [])
        for number, other in enumerate(alike):
            if nx.is_isomorphic(plain, other, dict.__eq__, dict.__eq__):
                return key, number
        alike.append(plain)
        return key, len(alike) - 1


def graphlets(graph, size, connected, classes):
    plain = graph.to_undirected()
    subsets = itertools.combinations(graph, size)
    kept = (some for some in subsets if not connected or nx.is_connected(plain.subgraph(some)))
    return Counter(classes(graph, some) for some in kept)


def neighbourhood_pairs(graph, radius, distance, classes):
    lengths, features = dict(nx.shortest_path_length(graph.to_undirected())), Counter()
    for r in range(radius + 1):
        ball = {u: classes(graph, [v for v, d in lengths[u].items() if d <= r], u) for u in graph}
        for d in range(distance + 1):
            counts = Counter(
                (ball[u], ball[v]) for u in graph for v in graph if lengths[u].get(v) == d
            )
            length = dot(counts, counts) ** 0.5
            features.update({(r, d, key): count / length for key, count in counts.items()})
    return features


def distributions(graph, iterations, vertex, weight=None):
    """The propagation kernel's features for bins of no width, in exact arithmetic."""
    shares = {v: Counter({graph.nodes[v].get(vertex): Fraction(1)}) for v in graph}
    features = Counter()
    for step in range(iterations + 1):
        features.update((step, frozenset(own.items())) for own in shares.values())
        mixed = {v: Counter() if graph[v] else shares[v] for v in graph}
        for v in graph:
            total = sum(e.get(weight, 1) for e in graph[v].values())
            for u, e in graph[v].items():
                mixed[v].update({k: p * e.get(weight, 1) / total for k, p in shares[u].items()})
        shares = mixed
    return features


def spectral_points(graph, dimensions, weight):
    matrix = nx.to_numpy_array(graph, weight=weight)
    values, vectors = np.linalg.eigh(matrix + matrix.T)
    values = values.round(8)
    chosen = sorted(sorted(values, key=lambda x: (-abs(x), -x))[:dimensions], reverse=True)
    return np.transpose([np.sqrt((vectors[:, values == x] ** 2).mean(axis=1)) for x in chosen])


def pyramid_match(g, h, dimensions, levels, vertex, weight=None):
    def histograms(graph):
        points = spectral_points(graph, dimensions, weight) + 1e-9
        return [
            Counter(
                (graph.nodes[v].get(vertex), axis, min(int(x * 2**level), 2**level - 1))
                for v, point in zip(graph, points, strict=True)
                for axis, x in enumerate(point)
            )
            for level in range(levels)
        ]

    matches = [(a & b).total() for a, b in zip(histograms(g), histograms(h), strict=True)] + [0]
    return sum((matches[i] - matches[i + 1]) / 2 ** (levels - 1 - i) for i in range(levels))
