import pickle
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.svm import LinearSVC
from support import assert_close, random_graph

from spare import GeneticSearch, Graph, GraphSet, KnnClass, WeisfeilerLehman


def some_graphs(count, directed=False, seed=0):
    rng = np.random.default_rng(seed)
    return [random_graph(rng, rng.integers(0, 9), directed, density=0.2) for _ in range(count)]


def subtrees(graph, iterations, vertex, edge):
    """Counts the patterns themselves, as nested tuples."""
    trees = {v: graph.nodes[v].get(vertex) for v in graph}
    counts = Counter((0, tree) for tree in trees.values())
    for depth in range(1, iterations + 1):
        around = {v: Counter((e.get(edge), trees[u]) for u, e in graph[v].items()) for v in graph}
        trees = {v: (trees[v], frozenset(around[v].items())) for v in graph}
        counts.update((depth, tree) for tree in trees.values())
    return counts


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("iterations", [0, 1, 3])
@pytest.mark.parametrize(("vertex", "edge"), [("symbol", "bond"), (None, "bond"), (None, None)])
def test_kernel_and_distance_equal_the_definition(directed, iterations, vertex, edge):
    graphs = some_graphs(90, directed)
    counts = [subtrees(graph, iterations, vertex, edge) for graph in graphs]
    patterns = list(set().union(*counts))
    vectors = np.array([[count[pattern] for pattern in patterns] for count in counts], float)
    for normalize in False, True:
        if normalize:
            vectors = np.column_stack([vectors, ~vectors.any(axis=1)])
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        wl = WeisfeilerLehman(iterations, vertex, edge, normalize)
        gram = vectors @ vectors.T
        assert_close(wl.gram(graphs), gram)
        assert_close(wl.gram(graphs[:5], graphs), gram[:5])
        assert_close(wl.pairwise(graphs)[7], np.linalg.norm(vectors - vectors[7], axis=1))
        assert not wl.pairwise(graphs).diagonal().any()


def test_a_value_depends_on_neither_the_batch_nor_the_threads():
    graphs = GraphSet(some_graphs(700))
    wl = pickle.loads(pickle.dumps(WeisfeilerLehman(vertex="symbol").fit(graphs)))
    gram = wl.gram(graphs, n_jobs=1)
    assert (wl.gram(graphs, n_jobs=3) == gram).all()
    assert (wl.gram(graphs[600:], graphs[3:4]) == gram[600:, 3:4]).all()
    assert [wl.sim(graphs[i], graphs[9]) for i in range(20)] == gram[9, :20].tolist()


def test_vertex_and_edge_labels_are_kept_apart():
    a, b = (Graph(2, [(0, 1)], {"v": [0, v]}, {"e": [e]}) for v, e in [(1, 2), (2, 1)])
    assert WeisfeilerLehman(1, "v", "e", normalize=False).sim(a, b) == 1


def test_a_missing_value_equals_only_another():
    a, b, c = (Graph(1, vertex_attrs={"v": [v]}) for v in ("x", None, "new"))
    assert WeisfeilerLehman().gram([a, b, c], [a, b]).tolist() == [[1, 0], [0, 1], [0, 0]]


@pytest.mark.parametrize("normalize", [False, True])
def test_features_multiply_to_the_gram_matrix(normalize):
    train, test = some_graphs(40), some_graphs(30, seed=1)
    wl = WeisfeilerLehman(2, "symbol", normalize=normalize)
    features = wl.features(train)
    assert_close((features @ features.T).toarray(), wl.gram(train))
    assert_close((wl.features(test, train) @ features.T).toarray(), wl.gram(test, train))
    y = [len(graph) > 4 for graph in train]
    assert LinearSVC(C=10, dual=False).fit(features, y).score(features, y) > 0.9


def test_auto_takes_codes_and_leaves_measurements_and_identifiers():
    rng = np.random.default_rng(0)
    attrs = {
        "real": rng.normal(size=400),
        "pixel": rng.integers(0, 128, 400),
        "name": [f"n{i}" for i in range(400)],
        "code": rng.geometric(0.1, 400),
        "declared": np.arange(400),
        "flag": [True, False] * 200,
        "one_hot": np.eye(4)[rng.integers(0, 4, 400)],
        "order": rng.choice([1, 1.5, 2], 400),
    }
    wl = WeisfeilerLehman().fit([Graph(400, vertex_attrs=attrs, categorical="declared")])
    assert (wl.vertex_, wl.edge_) == (["code", "declared", "flag", "one_hot", "order"], [])


def test_structure_alone_classifies_graphs_with_real_attributes():
    graphs = [make(5) for make in [nx.path_graph] * 3 + [nx.cycle_graph] * 3]
    rng = np.random.default_rng(0)
    for graph in graphs:
        nx.set_node_attributes(graph, {v: rng.normal() for v in graph}, "x")
    scores = cross_val_score(KnnClass(WeisfeilerLehman(), k=1), graphs, [0] * 3 + [1] * 3, cv=3)
    assert scores.min() == 1


def test_the_search_switches_off_a_noisy_attribute():
    rng = np.random.default_rng(0)
    y = np.arange(60) % 2
    noise = rng.integers(0, 20, (60, 3, 2))
    graphs = [
        Graph(2, [(0, 1)], {"kind": [c, c], "a": n[0], "b": n[1], "c": n[2]})
        for c, n in zip(y, noise, strict=True)
    ]
    search = GeneticSearch(KnnClass(WeisfeilerLehman()), max_evaluations=60, random_state=0)
    assert search.fit(graphs, y).best_score_ == 1
    assert "kind" in search.best_estimator_.measure_.vertex
    assert len(search.best_estimator_.measure_.vertex) <= 2


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"iterations": -1}, "iterations"),
        ({"iterations": 10**30}, "iterations"),
        ({"vertex": "colour"}, "no label has the attribute 'colour'"),
        ({"edge": len}, "attribute's name"),
        ({"normalize": "Off"}, "normalize"),
    ],
)
def test_bad_parameters_are_refused(params, message):
    with pytest.raises(ValueError, match=message):
        WeisfeilerLehman(**params).gram(some_graphs(5))
