import pickle

import networkx as nx
import numpy as np
import pytest
from scipy import linalg
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from support import assert_close, assert_interruptible, random_graph

from spare import (
    Adjacency,
    Attributes,
    Dtw,
    EigenSeriation,
    Eigenvectors,
    Graph,
    HeatMatrix,
    InducedTransition,
    KnnClass,
    Laplacian,
    NormalizedLaplacian,
    SymTransition,
    Transition,
    WTransition,
)

SYMMETRIC = [Adjacency(), Laplacian(), NormalizedLaplacian(), SymTransition(), HeatMatrix(0.7)]
WALKS = [Transition(), WTransition("bond"), InducedTransition(["w", "bond"])]


def some_graphs(directed=False):
    rng = np.random.default_rng(0)
    shapes = [(n, density) for n in (1, 2, 3, 5, 9, 17, 40) for density in (0, 0.08, 0.3, 1)]
    return [random_graph(rng, n, directed, n % 2, density) for n, density in shapes]


def graphs_with_repeated_eigenvalues(bridge=2):
    """A long bridge brings two eigenvalues so close that rounding decides a walk's ties."""
    twins = nx.disjoint_union_all([nx.path_graph(4), nx.cycle_graph(5), nx.star_graph(4)] * 3)
    shapes = [nx.star_graph(30), nx.hypercube_graph(5), nx.barbell_graph(8, bridge), twins]
    shapes += [nx.petersen_graph(), nx.grid_2d_graph(7, 7), nx.balanced_tree(3, 3)]
    for graph in shapes:
        nx.set_edge_attributes(graph, 2, "bond")
        nx.set_edge_attributes(graph, 0.5, "w")
    return shapes


def inverse(degrees):
    return np.divide(1, degrees, out=np.zeros_like(degrees), where=degrees > 0)


def over_row_sums(weights):
    return weights * inverse(weights.sum(axis=1))[:, None]


@pytest.mark.parametrize("directed", [False, True])
def test_matrices_equal_networkx_and_their_definitions(directed):
    for graph in some_graphs(directed):
        a, w, bond = (nx.to_numpy_array(graph, weight=name) for name in (None, "w", "bond"))
        roots = np.sqrt(inverse(a.sum(axis=1)))
        expected = [
            (Adjacency(), a),
            (Laplacian(), nx.laplacian_matrix(graph, weight=None).toarray()),
            (NormalizedLaplacian(), nx.normalized_laplacian_matrix(graph, weight=None).toarray()),
            (SymTransition(), roots[:, None] * a * roots),
            *zip(WALKS, map(over_row_sums, [a, bond, np.hypot(w, bond)]), strict=True),
        ]
        for representation, matrix in expected:
            assert_close(representation.matrix(graph), matrix)


@pytest.mark.parametrize("t", [0, 1e-300, 0.01, 1, 30, 500])
def test_heat_matrix_equals_scipy_expm(t):
    graphs = some_graphs() + graphs_with_repeated_eigenvalues()
    for graph, heat in zip(graphs, HeatMatrix(t).matrices(graphs), strict=True):
        assert_close(heat, linalg.expm(-t * NormalizedLaplacian().matrix(graph)))
        assert (heat == heat.T).all()


def test_heat_settles_on_the_stationary_distribution():
    roots = np.sqrt([1, 2, 2, 2, 1])
    assert_close(HeatMatrix(1e300).matrix(nx.path_graph(5)), np.outer(roots, roots) / 8)


@pytest.mark.parametrize("representation", SYMMETRIC + WALKS, ids=repr)
def test_eigenvectors_belong_to_scipys_largest_eigenvalues(representation):
    for graph in some_graphs() + graphs_with_repeated_eigenvalues(bridge=9):
        matrix = representation.matrix(graph)
        values = np.sort(linalg.eigvals(matrix).real)[::-1]
        vectors = Eigenvectors(representation, k=1000).matrix(graph)
        assert_close(matrix.T @ vectors, vectors * values, 1e-10)
        assert_close(linalg.norm(vectors, axis=0), 1)
        assert (vectors.max(axis=0) >= -vectors.min(axis=0)).all()
        if representation in SYMMETRIC:
            assert_close(vectors.T @ vectors, np.eye(len(graph)), 1e-11)
        assert np.linalg.matrix_rank(vectors, tol=1e-3) == len(graph)
        assert_close(Eigenvectors(representation, k=2).matrix(graph), vectors[:, :2])


@pytest.mark.parametrize("representation", [*SYMMETRIC, *WALKS, Eigenvectors()], ids=repr)
def test_no_vertices_and_no_graphs(representation):
    assert representation.matrix(Graph()).shape == (0, 0)
    assert pickle.loads(pickle.dumps(clone(representation))).matrices([]) == []


@pytest.mark.parametrize("representation", [Adjacency(), Laplacian(), Transition()], ids=repr)
def test_the_leading_vector_and_the_walk_of_larger_graphs(representation):
    mesh = nx.connected_watts_strogatz_graph(150, 8, 0.5, seed=0)
    shapes = [nx.path_graph(150), nx.star_graph(150), nx.cycle_graph(150), nx.grid_2d_graph(12, 13)]
    shapes += [mesh, nx.disjoint_union(mesh, mesh), nx.barabasi_albert_graph(200, 1, seed=0)]
    for graph in [*shapes, nx.barbell_graph(70, 20), nx.lollipop_graph(20, 140)]:
        matrix = representation.matrix(graph)
        vector = Eigenvectors(representation).matrix(graph)
        assert_close(matrix.T @ vector, linalg.eigvals(matrix).real.max() * vector, 1e-11)
        walk = EigenSeriation(Eigenvectors(representation)).walk(graph)
        assert walk == walk_by_definition(graph, matrix)


def test_arcs_in_both_directions_count_as_undirected():
    path = nx.path_graph(5)
    for representation in HeatMatrix(), Eigenvectors(Transition(), 3):
        assert_close(representation.matrix(path.to_directed()), representation.matrix(path))


ARC = Graph(3, [(0, 1), (1, 2)], edge_attrs={"a": [1, -1], "b": ["x", "y"]}, directed=True)


@pytest.mark.parametrize(
    ("representation", "message"),
    [
        (HeatMatrix(), "Sample 1: .*undirected"),
        (HeatMatrix(-1), "at least 0"),
        (Eigenvectors(), "Sample 1: .*symmetric"),
        (Eigenvectors(Transition()), "symmetric"),
        (Eigenvectors(k=0), "k must be"),
        (Eigenvectors(Eigenvectors()), "must be a matrix"),
        (WTransition("a"), "edge 1 has -1"),
        (WTransition(), "no label has the attribute 'weight'"),
        (InducedTransition(), "numbers of one length for 'b'"),
        (InducedTransition([]), "needs edge attributes"),
    ],
)
def test_bad_input_is_refused(representation, message):
    with pytest.raises(ValueError, match=message):
        representation.matrices([Graph(1), ARC])


def test_a_matrix_that_cannot_fit_is_refused():
    with pytest.raises(MemoryError, match="dense"):
        Eigenvectors().matrix(Graph(1_000_000))


@pytest.mark.parametrize("representation", [Eigenvectors(k=3000), HeatMatrix(1e7)], ids=repr)
def test_ctrl_c_ends_one_large_graph(representation):
    path = Graph(3000, [(i, i + 1) for i in range(2999)])
    assert_interruptible(lambda: representation.matrix(path))


def walk_by_definition(graph, matrix):
    symmetric = np.allclose(matrix, matrix.T)
    largest = (linalg.eigvalsh(matrix) if symmetric else linalg.eigvals(matrix).real).max()
    _, singular, rows = linalg.svd(matrix.T - largest * np.eye(len(matrix)))
    basis = rows[singular < 1e-9 * max(1, largest)].T
    phi = np.abs(basis[:, 0] if basis.shape[1] == 1 else basis @ basis.sum(axis=0))
    phi = dict(zip(graph, phi, strict=True))
    walk = []
    while phi:
        choices = [v for v in phi if walk and graph.has_edge(walk[-1], v)] or list(phi)
        walk.append(next(v for v in choices if phi[v] >= max(map(phi.get, choices)) - 1e-9))
        del phi[walk[-1]]
    return walk


@pytest.mark.parametrize("representation", SYMMETRIC + WALKS, ids=repr)
def test_seriation_is_the_walk_of_its_definition(representation):
    seriation = EigenSeriation(Eigenvectors(representation))
    for graph in some_graphs() + graphs_with_repeated_eigenvalues():
        assert seriation.walk(graph) == walk_by_definition(graph, representation.matrix(graph))


def test_seriation_gives_the_labels_along_the_walk_for_any_thread_count():
    graphs = some_graphs()
    for n_jobs in 1, 3:
        seriation = EigenSeriation(attributes=["x", "v"], n_jobs=n_jobs)
        for graph, sequence in zip(graphs, seriation.fit_transform(graphs), strict=True):
            labels = [graph.nodes[v] for v in seriation.walk(graph)]
            assert sequence.tolist() == [[label["x"], *label["v"]] for label in labels]


def test_seriation_encodes_categories_or_keeps_them_and_falls_back_on_degrees():
    star = Graph(3, [(0, 2), (1, 2)], vertex_attrs={"symbol": list("HHO")})
    labels = EigenSeriation(output="labels").fit_transform([star])[0]
    assert [label["symbol"] for label in labels] == list("OHH")
    other = Graph(3, vertex_attrs={"symbol": ["O", None, "C"]})
    vectors = EigenSeriation().fit([star]).transform([star, other])
    assert [v.tolist() for v in vectors] == [[[0, 1], [1, 0], [1, 0]], [[0, 1], [0, 0], [0, 0]]]
    sequences = EigenSeriation().fit_transform([nx.path_graph(2), nx.star_graph(3)])
    assert sequences[1].ravel().tolist() == [3, 1, 1, 1]


def test_a_graph_without_vertices_gives_one_blank_element():
    dot = Graph(1, vertex_attrs={"v": [[3, 4]]})
    seriation = EigenSeriation().fit([dot])
    sequences = seriation.transform([Graph(), dot, Graph(), Graph()])
    assert Dtw().pairwise(sequences)[1].tolist() == [5, 0, 5, 5]
    assert seriation.transform([Graph()])[0].tolist() == [[0, 0]]
    labels = EigenSeriation(output="labels").fit_transform([Graph(), dot])
    assert list(labels[0]) == [{}]
    assert Dtw(Attributes()).pairwise(labels)[0, 1] == 1


def test_seriation_refuses_graphs_that_lack_a_fitted_attribute():
    seriation = EigenSeriation(attributes="x").fit(some_graphs())
    with pytest.raises(ValueError, match="'x'"):
        seriation.transform([nx.path_graph(2)])


@pytest.mark.parametrize(("output", "measure"), [("vectors", None), ("labels", Dtw(Attributes()))])
def test_seriation_goes_before_dtw_in_a_pipeline(output, measure):
    rng = np.random.default_rng(0)
    graphs, y = [], np.arange(24) % 2
    for kind in y:
        # Both classes have the same labels, and differ in which one the hub has.
        symbols = np.array(list("NCCCCC" if kind else "CNCCCC"))
        order = rng.permutation(6)
        attrs = {"symbol": symbols[order].tolist()}
        graphs.append(Graph(order.tolist(), [(0, i) for i in range(1, 6)], attrs))
    pipeline = make_pipeline(EigenSeriation(output=output), KnnClass(measure, k=3))
    assert cross_val_score(pipeline, graphs, y, cv=3).min() == 1


@pytest.mark.parametrize("directed", [False, True])
def test_weighted_matrices_equal_their_formulas(directed):
    graph = random_graph(np.random.default_rng(0), 9, directed, density=0.25)
    assert_close(Adjacency("w").matrix(graph), nx.to_numpy_array(graph, weight="w"))
    A = nx.to_numpy_array(graph, weight="bond")
    degrees = A.sum(axis=1)
    scales = np.divide(1, np.sqrt(degrees), out=np.zeros(9), where=degrees > 0)
    L = np.diag(degrees) - A
    assert_close(Laplacian("bond").matrix(graph), L)
    assert_close(NormalizedLaplacian("bond").matrix(graph), scales[:, None] * L * scales)
    if not directed:
        vector = Eigenvectors(Laplacian("bond")).matrix(graph)
        assert_close(L @ vector, np.linalg.eigvalsh(L)[-1] * vector, 1e-10)
    with pytest.raises(ValueError, match="not negative"):
        Laplacian("w").matrix(graph)
