import re
from collections import Counter

import graph_kernel_definitions as defined
import networkx as nx
import numpy as np
import pytest
from support import assert_close, assert_interruptible, random_graph

from spare import (
    Graph,
    GraphHopper,
    GraphletKernel,
    GraphSet,
    NspdKernel,
    PropagationKernel,
    PyramidMatch,
    RandomWalkKernel,
    ShortestPathKernel,
    WassersteinWL,
    WeisfeilerLehman,
    WLOptimalAssignment,
)

WITH_FEATURES = [
    WeisfeilerLehman,
    WLOptimalAssignment,
    ShortestPathKernel,
    NspdKernel,
    GraphletKernel,
    PropagationKernel,
    PyramidMatch,
]
KERNELS = [*WITH_FEATURES, WassersteinWL, RandomWalkKernel, GraphHopper]
LABELS = [("symbol", "kind"), (None, "kind"), (None, None)]


def some_graphs(count=7, least=0, most=7, seed=0):
    """Every third is directed. They have loops, and some are disconnected."""
    rng = np.random.default_rng(seed)
    orders = np.linspace(least, most, count).round().astype(int)
    graphs = [random_graph(rng, order, i % 3 == 2) for i, order in enumerate(orders)]
    for graph in graphs:
        for *_, edge in graph.edges.data():
            edge.update(kind=edge["bond"] > 2, tenths=edge["bond"] / 10)
    return graphs


GRAPHS = some_graphs()


def assert_defined_by(kernel, definition, graphs=GRAPHS):
    expected = np.zeros((len(graphs), len(graphs)))
    for i, j in zip(*np.triu_indices(len(graphs)), strict=True):
        expected[i, j] = expected[j, i] = definition(graphs[i], graphs[j])
    assert np.triu(expected, 1).any()
    assert_close(kernel.set_params(normalize=False).gram(graphs), expected, 1e-10)


def assert_counts(kernel, count, graphs=GRAPHS):
    counts = {graph: count(graph) for graph in graphs}
    assert_defined_by(kernel, lambda g, h: defined.dot(counts[g], counts[h]), graphs)


@pytest.mark.parametrize(("vertex", "edge"), LABELS)
def test_optimal_assignment_is_the_best_assignment(vertex, edge):
    kernel = WLOptimalAssignment(2, vertex, edge)
    assert_defined_by(kernel, lambda g, h: defined.optimal_assignment(g, h, 2, vertex, edge))


@pytest.mark.parametrize(
    ("vertex", "edge", "real", "weight"),
    [
        ("symbol", "kind", None, None),
        (None, None, None, None),
        (None, None, "v", None),
        ("symbol", "kind", "x", "tenths"),
    ],
)
def test_wasserstein_is_the_cheapest_transport(vertex, edge, real, weight):
    def distance(g, h):
        return defined.wasserstein(g, h, 2, vertex, edge, real, weight)

    graphs = some_graphs(8, 1, 14)
    kernel = WassersteinWL(2, vertex, edge, gamma=0.7, attributes=real, scale=1, weight=weight)
    assert_defined_by(kernel, lambda g, h: np.exp(-0.7 * distance(g, h)), graphs)
    row = kernel.set_params(distance="wasserstein").pairwise(graphs[4:5], graphs)[0]
    assert_close(row, [distance(graphs[4], other) for other in graphs])


def test_transport_is_optimal_where_many_costs_tie():
    rng = np.random.default_rng(0)
    points = [rng.integers(0, 3, (n, 2)) + 0.0 for n in (1, 8, 8, 9, 12, 17, 24, 36)]
    graphs = [Graph(len(p), vertex_attrs={"p": p}) for p in points]
    kernel = WassersteinWL(0, None, attributes="p", scale=1, distance="wasserstein")
    costs = ([np.linalg.norm(a[:, None] - b, axis=2) for b in points] for a in points)
    assert_close(kernel.pairwise(graphs), [list(map(defined.transport, row)) for row in costs])


@pytest.mark.parametrize("weight", [None, "bond"])
@pytest.mark.parametrize(
    ("vertex", "real", "sigma"),
    [("symbol", None, 1), (None, None, 1), ("symbol", "v", [1, 2, 3]), (None, "v", None)],
)
@pytest.mark.parametrize(
    ("cls", "definition"),
    [(ShortestPathKernel, defined.shortest_path), (GraphHopper, defined.hopper)],
)
def test_path_kernels_sum_over_pairs_of_paths(cls, definition, vertex, real, sigma, weight):
    on_vertices = defined.vertex_kernel(vertex, real, sigma)
    kernel = cls(vertex, attributes=real, sigma=sigma, weight=weight)
    assert_defined_by(kernel, lambda g, h: definition(g, h, on_vertices, weight))


@pytest.mark.parametrize("cls", [ShortestPathKernel, GraphHopper])
def test_lengths_that_differ_by_rounding_are_equal(cls):
    graphs = some_graphs(10, 4, 12)
    whole, tenths = (cls("symbol", attributes=None, weight=w) for w in ("bond", "tenths"))
    assert_close(tenths.gram(graphs), whole.gram(graphs))


@pytest.mark.parametrize("directed", [False, True])
def test_shortest_paths_of_large_and_deep_graphs(directed):
    def count(graph):
        label, lengths = graph.nodes.data("symbol"), nx.shortest_path_length(graph)
        return Counter((label[u], label[v], d) for u, row in lengths for v, d in row.items() if d)

    rng = np.random.default_rng(0)
    graphs = [random_graph(rng, order, directed, density=0.02) for order in (64, 65, 140)]
    graphs.append(nx.path_graph(330, nx.DiGraph if directed else nx.Graph))
    nx.set_node_attributes(graphs[-1], "C", "symbol")
    assert_counts(ShortestPathKernel("symbol"), count, graphs)


def test_resolution_bins_lengths_and_whole_lengths_are_exact():
    edges = [Graph(2, [(0, 1)], edge_attrs={"w": [w]}) for w in (1.1, 0.9, 1.4, 2**50, 2**50 + 1)]
    assert (ShortestPathKernel(weight="w").gram(edges) == np.eye(5)).all()
    binned = ShortestPathKernel(weight="w", resolution=0.5).gram(edges[:1], edges)
    assert binned.tolist() == [[1, 1, 0, 0, 0]]


@pytest.mark.parametrize(
    ("series", "steps", "decay"),
    [
        ("geometric", None, 0.02),
        ("exponential", None, 0.3),
        ("geometric", 3, 2),
        ("exponential", 2, 1),
    ],
)
@pytest.mark.parametrize(
    ("vertex", "edge", "real", "weight"),
    [("symbol", "kind", None, None), (None, None, None, "tenths"), ("symbol", None, "v", "tenths")],
)
def test_random_walks_sum_the_series(series, steps, decay, vertex, edge, real, weight):
    how = defined.vertex_kernel(vertex, real, 2), edge, weight
    kernel = RandomWalkKernel(
        decay, vertex, edge, series=series, steps=steps, attributes=real, sigma=2, weight=weight
    )
    assert_defined_by(kernel, lambda g, h: defined.random_walk(g, h, decay, series, steps, *how))


@pytest.mark.parametrize(("vertex", "edge"), LABELS)
def test_a_divergent_series_is_an_error_that_names_the_limit(vertex, edge):
    how = defined.vertex_kernel(vertex), edge
    products = [defined.product_matrix(g, g, *how)[1] for g in GRAPHS[1:]]
    limit = 1 / max(np.abs(np.linalg.eigvals(matrix)).max() for matrix in products)
    with pytest.raises(ValueError, match="diverges") as error:
        RandomWalkKernel(1.001 * limit, vertex, edge).gram(GRAPHS)
    assert float(re.search(r"below (\S+)\.", str(error.value))[1]) == pytest.approx(limit, 1e-5)
    assert_defined_by(
        RandomWalkKernel(0.99 * limit, vertex, edge),
        lambda g, h: defined.random_walk(g, h, 0.99 * limit, "geometric", None, *how),
    )


def test_fit_chooses_a_decay_that_converges():
    kernel = RandomWalkKernel().fit([nx.path_graph(4), nx.complete_graph(11)])
    assert kernel.decay_ == pytest.approx(1 / 200)
    with pytest.raises(ValueError, match=r"below 0\.0025\."):
        kernel.gram([nx.complete_graph(21)], [nx.path_graph(4)])
    with pytest.raises(ValueError, match="passes the limit"):
        RandomWalkKernel(10, series="exponential").gram([nx.complete_graph(11)])


@pytest.mark.parametrize(("vertex", "edge"), LABELS)
@pytest.mark.parametrize(("size", "connected"), [(2, True), (3, False), (4, True), (6, True)])
def test_graphlets_are_counted_by_isomorphism(vertex, edge, size, connected):
    graphs, classes = [*GRAPHS, shuffled(GRAPHS[-1])], defined.Classes(vertex, edge)
    kernel = GraphletKernel(size, vertex, edge, connected=connected)
    assert_counts(kernel, lambda g: defined.graphlets(g, size, connected, classes), graphs)


def test_graphlets_that_refinement_confuses_are_told_apart():
    prism, bipartite = nx.circular_ladder_graph(3), nx.complete_bipartite_graph(3, 3)
    gram = GraphletKernel(6, None).gram([prism], [shuffled(prism), bipartite])
    assert gram.tolist() == [[1, 0]]


@pytest.mark.parametrize("connected", [True, False])
def test_sampled_graphlets_estimate_the_counts(connected):
    graphs = [nx.gnp_random_graph(14, 0.4, seed=0)]
    exact = GraphletKernel(4, None, normalize=False, connected=connected)
    counts = np.sort(exact.features(graphs).data)
    estimates = [
        np.sort(exact.set_params(samples=50_000, random_state=seed).features(graphs).data)
        for seed in (0, 0, 1)
    ]
    np.testing.assert_allclose(estimates[0], counts, rtol=0.1, atol=1)
    assert (estimates[0] == estimates[1]).all()
    assert (estimates[0] != estimates[2]).any()


def test_too_many_graphlets_are_refused_and_can_be_sampled():
    hub = [nx.star_graph(2000)]
    with pytest.raises(ValueError, match=r"Sample 0: .* samples"):
        GraphletKernel().gram(hub)
    assert GraphletKernel(samples=100).gram(hub) == 1


@pytest.mark.parametrize(("vertex", "edge"), LABELS)
def test_nspd_compares_pairs_of_rooted_subgraphs(vertex, edge):
    graphs = [*GRAPHS, nx.cycle_graph(5), nx.cycle_graph(6), nx.path_graph(7)]
    classes = defined.Classes(vertex, edge)
    kernel = NspdKernel(2, 3, vertex, edge)
    assert_counts(kernel, lambda g: defined.neighbourhood_pairs(g, 2, 3, classes), graphs)


@pytest.mark.parametrize("metric", ["tv", "hellinger"])
@pytest.mark.parametrize("weight", [None, "bond"])
def test_narrow_propagation_bins_hold_equal_distributions(metric, weight):
    kernel = PropagationKernel(
        3, "symbol", width=1e-8, metric=metric, attributes=None, weight=weight
    )
    assert_counts(kernel, lambda g: defined.distributions(g, 3, "symbol", weight))


def test_propagation_bins_are_shared_as_often_as_the_distance_says():
    # A lone vertex keeps its values, and each iteration draws new bins.
    a, b = (Graph(1, vertex_attrs={"s": [s], "x": [x]}) for s, x in [("a", 0), ("b", 0.6)])
    gaps = np.linspace(0, 4, 4001)
    cauchy, normal = 4 / np.pi / (4 + gaps**2), np.exp(-(gaps**2) / 4) / np.pi**0.5
    for metric, density in ("tv", cauchy), ("hellinger", normal):
        kernel = PropagationKernel(1000, "s", width=4, metric=metric, attributes=None)
        expected = np.trapezoid(density * (1 - gaps / 4), gaps)
        assert kernel.sim(a, b) == pytest.approx(expected, abs=0.05)
    kernel = PropagationKernel(1000, None, attributes="x", scale=2)
    assert kernel.sim(a, b) == pytest.approx(0.7, abs=0.05)


def test_real_attributes_propagate():
    star, lone = Graph(3, [(0, 1), (0, 2)], {"x": [9, 1, 4]}), Graph(1, [], {"x": [2.5]})
    kernel = PropagationKernel(2, None, normalize=False, attributes="x", scale=1e-3)
    assert kernel.sim(star, lone) == 3  # the centre after one step, and the leaves after two


@pytest.mark.parametrize(("vertex", "weight"), [("symbol", None), (None, None), (None, "bond")])
@pytest.mark.parametrize(("dimensions", "levels"), [(6, 4), (3, 6), (1, 1)])
def test_pyramid_match_weighs_new_matches(vertex, weight, dimensions, levels):
    graphs = [*some_graphs(6, 1, 12), nx.cycle_graph(8), nx.star_graph(7), nx.empty_graph(3)]
    graphs += [nx.cycle_graph(70), nx.barabasi_albert_graph(64, 1, seed=0)]  # the other solver
    for graph in graphs[6:]:
        nx.set_edge_attributes(graph, 1, "bond")
    kernel = PyramidMatch(dimensions, levels, vertex, weight=weight)
    how = dimensions, levels, vertex, weight
    assert_defined_by(kernel, lambda g, h: defined.pyramid_match(g, h, *how), graphs)


def shuffled(graph):
    rng = np.random.default_rng(0)
    nodes, edges, twin = list(graph.nodes.data()), list(graph.edges.data()), type(graph)()
    twin.add_nodes_from(nodes[i] for i in rng.permutation(len(nodes)))
    twin.add_edges_from(edges[i] for i in rng.permutation(len(edges)))
    return twin


@pytest.fixture(scope="module")
def many():
    return GraphSet(some_graphs(80, 0, 8, seed=1))


@pytest.mark.parametrize("cls", KERNELS)
def test_the_order_of_the_vertices_does_not_matter(cls):
    for graphs in GRAPHS, [nx.cycle_graph(9), nx.petersen_graph(), nx.star_graph(8)]:
        kernel = cls().fit(graphs)
        assert_close(kernel.gram(list(map(shuffled, graphs)), graphs), kernel.gram(graphs))


@pytest.mark.parametrize("cls", KERNELS)
def test_no_bit_depends_on_the_batch(cls, many):
    kernel = cls(vertex=["symbol", "word"], normalize=False).fit(many)
    gram = kernel.gram(many, n_jobs=1)
    assert (kernel.gram(many[::-1], many, n_jobs=3)[::-1] == gram).all()
    assert (kernel.gram(many[70:], many[75:78]) == gram[70:, 75:78]).all()
    assert [kernel.sim(many[i], many[60]) for i in range(55, 65)] == gram[60, 55:65].tolist()


@pytest.mark.parametrize(
    ("cls", "normalize"),
    [(cls, form) for cls in KERNELS for form in (False, True)]
    + [(cls, "tanimoto") for cls in WITH_FEATURES],
)
def test_kernels_are_semidefinite_and_induce_their_distance(cls, normalize, many):
    kernel = cls(vertex="symbol", normalize=normalize)
    if cls is WassersteinWL:  # it is semidefinite on discrete labels alone
        kernel.attributes = None
    gram = kernel.gram(many)
    own = gram.diagonal()
    assert np.linalg.eigvalsh(gram).min() >= -1e-10 * own.max()
    assert not normalize or (own == 1).all()
    distances = kernel.pairwise(many)
    assert_close(distances**2 / own.max(), (own + own[:, None] - 2 * gram) / own.max())
    assert not distances.diagonal().any()


@pytest.mark.parametrize("cls", WITH_FEATURES)
def test_explicit_features_give_the_kernel(cls, many):
    train, test = many[::2], many[1::4]
    for normalize in False, True:
        kernel = cls(vertex="symbol", normalize=normalize)
        product = kernel.features(test, train) @ kernel.features(train).T
        assert_close(product.toarray(), kernel.gram(test, train))
    counts = kernel.set_params(normalize="tanimoto").features(test).toarray()
    least, most = (f(counts[:, None], counts).sum(axis=2) for f in (np.minimum, np.maximum))
    assert_close(kernel.gram(test), least / most)


@pytest.mark.parametrize("cls", KERNELS[1:])
def test_unlabelled_graphs_are_labelled_by_degree(cls):
    graphs = [nx.gnm_random_graph(8, 9 + i, seed=i) for i in range(6)]
    gram, plain = cls().gram(graphs), cls(vertex=None).gram(graphs)
    assert (gram != plain).any()
    if cls is not PropagationKernel:  # whose random numbers come from the labels themselves
        for graph in graphs:
            nx.set_node_attributes(graph, dict(graph.degree), "degree")
        assert_close(cls(vertex="degree").gram(graphs), gram)


def ring(**attrs):
    return Graph(6, [(i, (i + 1) % 6) for i in range(6)], attrs)


@pytest.mark.parametrize("cls", KERNELS)
@pytest.mark.parametrize(
    ("usual", "odd"), [("C", "N"), (6, 7), (0.25, 0.5), (2**53, 2**53 + 1), (2**70, 2**70 + 1)]
)
def test_an_attribute_that_fit_saw_as_constant_tells_a_query_apart(cls, usual, odd):
    known, query = [ring(a=[usual] * 6)], ring(a=[odd] + [usual] * 5)
    same, other = cls().fit(known).pairwise([*known, query], known).ravel()
    assert same == 0
    assert other > 0.01


@pytest.mark.parametrize("cls", [WassersteinWL, GraphHopper, PropagationKernel])
def test_a_constant_coordinate_tells_a_query_apart(cls):
    points = np.column_stack([np.linspace(0, 1, 6), np.full(6, 1e9)])
    kernel = cls().fit([ring(p=points)])
    assert kernel.attributes_ == ["p"]
    assert kernel.diss(ring(p=points), ring(p=points + np.array([0, 1]))) > 0.1


@pytest.mark.parametrize("dtype", [np.int64, np.uint64])
def test_arrays_of_large_whole_numbers_are_exact_labels(dtype):
    graphs = [ring(a=np.full(6, 2**62 + i, dtype)) for i in range(3)]
    assert (WeisfeilerLehman().gram(graphs) == np.eye(3)).all()


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (ShortestPathKernel(weight="w"), r"Sample \d+: An edge weight must be from 0"),
        (ShortestPathKernel(weight="length"), "no label has the attribute 'length'"),
        (ShortestPathKernel(edge="bond"), "no edge labels"),
        (ShortestPathKernel(attributes="v", normalize="tanimoto"), "no explicit features"),
        (GraphHopper(sigma=0), "sigma must be a number above 0"),
        (GraphHopper(attributes="v", sigma=[1, 2]), "3 real numbers each"),
        (GraphHopper(attributes="symbol"), "needs numbers"),
        (RandomWalkKernel(series="harmonic"), "series"),
        (RandomWalkKernel(decay=-1), "decay"),
        (WassersteinWL(attributes=None, weight="bond"), "has none"),
        (GraphletKernel(9), "from 1 to 8"),
        (NspdKernel(degrees="yes"), "degrees"),
        (PropagationKernel(width=0), "width"),
        (PyramidMatch(levels=0), "levels"),
    ],
)
def test_bad_parameters_are_refused(kernel, message):
    with pytest.raises(ValueError, match=message):
        kernel.gram(GRAPHS)


def test_counting_in_one_graph_can_be_interrupted():
    graphs = GraphSet([nx.gnp_random_graph(90, 0.2, seed=0)])
    assert_interruptible(lambda: GraphletKernel(7, None).gram(graphs))
