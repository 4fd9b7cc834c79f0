import itertools
import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from support import assert_close, random_graph

from spare import (
    Attributes,
    AvgKernel,
    Delta,
    Dtw,
    Euclidean,
    Graph,
    GraphCoverage,
    KnnClass,
    LaplacianKernel,
    Levenshtein,
    MCTensorProduct,
    MinKernel,
    ProductKernel,
    RBFKernel,
    SymTensorProduct,
    TensorProduct,
    datasets,
)


def arcs(graph):
    return list(graph.to_directed().edges(data=True))


def weight(g, h, vertex, edge, combine=np.prod, target=None):
    return sum(
        combine(
            [vertex(g.nodes[i], h.nodes[k]), (target or vertex)(g.nodes[j], h.nodes[m]), edge(e, f)]
        )
        for (i, j, e), (k, m, f) in itertools.product(arcs(g), arcs(h))
    )


def formula(g, h, vertex, edge, vertex_weight=0, **options):
    def vertices(a, b):
        return sum(vertex(a.nodes[i], b.nodes[k]) for i in a for k in b)

    def total(a, b):
        return weight(a, b, vertex, edge, **options) + vertex_weight * vertices(a, b)

    for part in total, vertices:
        if (most := max(part(g, g), part(h, h))) > 0:
            return min(1, part(g, h) / most)
    return 1


def one(a, b):
    return 1


def bell(name, sigma):
    return lambda a, b: np.exp(-np.sum((a[name] - b[name]) ** 2) / (2 * sigma**2))


def rbf(name, measure, sigma):
    return RBFKernel(Attributes({name: measure}), sigma)


def cauchy(a, b):
    return 1 / (1 + (a["x"] - b["x"]) ** 2)


def equal(name, sigma):
    return lambda a, b: 1 if a[name] == b[name] else np.exp(-1 / (2 * sigma**2))


VERTEX_KERNELS = {
    "none": (None, one),
    "real": (rbf("v", Euclidean(), 1.5), bell("v", 1.5)),
    "discrete": (rbf("symbol", Delta(), 0.7), equal("symbol", 0.7)),
    "mixed": (
        RBFKernel(Attributes({"x": Euclidean(), "symbol": Delta()}, [1, 4]), 2),
        lambda a, b: bell("x", 2)(a, b) * equal("symbol", 1)(a, b),
    ),
    "text": (
        LaplacianKernel(Attributes({"word": Levenshtein()}), 2),
        lambda a, b: np.exp(-Levenshtein().diss(a["word"], b["word"]) / 2),
    ),
    "function": (cauchy, cauchy),
}
EDGE_KERNELS = {
    "none": (None, one),
    "real": (rbf("w", Euclidean(), 0.8), bell("w", 0.8)),
    "repeating": (rbf("bond", Euclidean(), 0.8), bell("bond", 0.8)),
    "discrete": (rbf("bond", Delta(), 0.6), equal("bond", 0.6)),
}


def graphs(seed):
    rng = np.random.default_rng(seed)
    varied = [random_graph(rng, order, directed=order % 2 == 0) for order in (2, 3, 4, 5)]
    return [random_graph(rng, 0), random_graph(rng, 3, density=0), *varied]


@pytest.mark.parametrize("edge", EDGE_KERNELS)
@pytest.mark.parametrize("vertex", VERTEX_KERNELS)
def test_coverage_equals_the_formula(vertex, edge):
    (ours, theirs), (our_edge, their_edge) = VERTEX_KERNELS[vertex], EDGE_KERNELS[edge]
    X, Y = graphs(1), graphs(2)
    vertex_weight = 0.4 * (edge == "real")
    coverage = GraphCoverage(ours, our_edge, vertex_weight)
    expected = [[formula(g, h, theirs, their_edge, vertex_weight) for h in Y] for g in X]
    assert_close(coverage.gram(X, Y), expected)
    assert_close(coverage.pairwise(X, Y), 1 - np.array(expected))
    assert_close([coverage.sim(g, Y[4]) for g in X], np.array(expected)[:, 4])


@pytest.mark.parametrize(
    ("kernel", "combine"), [(ProductKernel, np.prod), (MinKernel, min), (AvgKernel, np.mean)]
)
def test_products_and_their_matrices(kernel, combine):
    rng = np.random.default_rng(3)
    g, h = random_graph(rng, 4), random_graph(rng, 5)
    (vertex, source), (edge, on_edges) = VERTEX_KERNELS["real"], EDGE_KERNELS["real"]
    arc_kernel = kernel(vertex, edge, target=cauchy)
    expected = weight(g, h, source, on_edges, combine, cauchy)
    for product in TensorProduct, SymTensorProduct, MCTensorProduct:
        assert_close(product(arc_kernel).product(g, h), expected)
    matrix = TensorProduct(arc_kernel).matrix(g, h).toarray()
    assert_close(matrix.sum(), expected)
    adjacency = np.kron(nx.to_numpy_array(g), nx.to_numpy_array(h))
    assert ((matrix > 0) == (adjacency > 0)).all()
    coverage = GraphCoverage(product=TensorProduct(arc_kernel))
    assert_close(
        coverage.sim(g, h), formula(g, h, source, on_edges, combine=combine, target=cauchy)
    )
    with pytest.raises(ValueError, match="directed"):
        SymTensorProduct(arc_kernel).product(g, h.to_directed())


def test_threads_change_no_bit():
    X = [nx.path_graph(n) for n in range(1, 7)] + [nx.cycle_graph(n) for n in range(3, 7)]
    for graphs in X, datasets.make_letters(400)[0], datasets.make_markov_graphs(30)[0]:
        first, *others = (GraphCoverage().gram(graphs, n_jobs=n) for n in (1, 2, 7))
        assert all(np.array_equal(first, other) for other in [*others, first.T])
        assert (first.diagonal() == 1).all()


@pytest.mark.parametrize("target", ["baseline", "avx2"])
def test_every_simd_target_gives_the_same_values(target, tmp_path):
    code = "spare.GraphCoverage().gram(spare.datasets.make_letters(40)[0])"
    script = f"import spare, sys; {code}.tofile(sys.argv[1]); print(spare.info()['simd'])"
    run = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "gram"],
        env=os.environ | {"SPARE_SIMD": target},
        capture_output=True,
        check=True,
    )
    if run.stdout.split()[0].decode() != target:
        pytest.skip(f"this processor lacks {target}")
    expected = GraphCoverage().gram(datasets.make_letters(40)[0])
    assert_close(np.fromfile(tmp_path / "gram"), expected.ravel())


def test_degenerate_graphs_equal_themselves():
    gram = GraphCoverage().gram([Graph(2), Graph(0), nx.path_graph(2)])
    assert gram.tolist() == np.eye(3).tolist()


def test_vertex_ids_do_not_matter():
    named = nx.relabel_nodes(nx.path_graph(3), {0: "n7", 1: (1, 2), 2: -5})
    assert GraphCoverage(None, None).sim(named, nx.cycle_graph(3)) == pytest.approx(24 / 36)


def test_a_single_atom_stands_among_molecules():
    bonded = Graph(2, [(0, 1)], {"symbol": ["C", "O"]}, {"valence": [2]})
    atom = Graph(1, vertex_attrs={"symbol": ["C"]})
    knn = KnnClass(k=1).fit([bonded, atom], ["molecule", "atom"])
    assert knn.predict([atom]).tolist() == ["atom"]


def test_automatic_values_ignore_an_attributes_scale_and_order():
    X = datasets.make_letters(30)[0]

    def changed(g):
        attrs = {"y": g.vertex_attrs["y"] * 1000 + 7, "x": g.vertex_attrs["x"], "z": [1] * g.order}
        return Graph(g.order, g.edges, attrs)

    assert_close(GraphCoverage().gram(list(map(changed, X))), GraphCoverage().gram(X), 1e-10)


def test_automatic_values_come_from_the_fitted_samples_alone():
    X = datasets.make_letters(30)[0]
    with pytest.raises(ValueError, match="fit"):
        GraphCoverage().sim(X[0], X[1])
    fitted = GraphCoverage().fit(X[:20])
    assert list(fitted.vertex_.measure.parts) == ["x", "y"]
    assert_close(fitted.gram(X)[20:, :20], GraphCoverage().gram(X[20:], X[:20]))
    assert_close(fitted.sim(X[25], X[3]), fitted.gram(X)[25, 3])


def test_bad_settings_are_named():
    X = datasets.make_letters(3)[0]
    for coverage, message in [
        (GraphCoverage(rbf("colour", Delta(), 1)), "colour"),
        (GraphCoverage(RBFKernel(sigma=0)), "sigma"),
        (GraphCoverage(vertex_weight=-1), "vertex weight"),
        (GraphCoverage("manual"), "vertex"),
        (GraphCoverage(Levenshtein()), "Attributes"),
    ]:
        with pytest.raises(ValueError, match=message):
            coverage.gram(X)
    with pytest.raises(ValueError, match="Sample 1 is not a graph"):
        GraphCoverage().gram([X[0], "text"])


def test_a_fitted_coverage_refuses_graphs_that_do_not_suit_it():
    flat, solid = (Graph(2, [(0, 1)], {"p": np.eye(2, width)}) for width in (2, 3))
    with pytest.raises(ValueError, match="length 3"):
        GraphCoverage().fit([flat]).sim(flat, solid)
    with pytest.raises(ValueError, match=r"unequal lengths \[2, 3\]"):
        GraphCoverage().gram([flat, solid], [flat])
    symmetric = GraphCoverage(product=SymTensorProduct()).fit([flat])
    with pytest.raises(ValueError, match="Sample 1 is directed"):
        symmetric.sim(flat, Graph(2, [(0, 1)], directed=True))


def test_one_pair_cannot_fix_the_automatic_values_of_a_nested_coverage():
    edge, path = Graph(2, [(0, 1)], {"x": [0, 1]}), Graph(3, [(0, 1), (1, 2)], {"x": [0, 1, 3]})
    with pytest.raises(ValueError, match="one pair cannot fix"):
        Dtw(GraphCoverage(Euclidean(), None)).diss([edge], [path])
    unlabelled = GraphCoverage(product=TensorProduct(ProductKernel(None, None)))
    assert Dtw(unlabelled).diss([edge], [path]) == 1 - (2 * 4) / (4 * 4)
