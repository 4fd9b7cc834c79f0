import itertools
import math
import pickle

import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.optimize import linear_sum_assignment
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from support import assert_close, assert_interruptible, random_graph

import spare
from spare import BMF, HGED, PGED, TWEC, Attributes, BipartiteGED, Delta, Euclidean, sBMF

PATH_COSTS = [BMF, sBMF, BipartiteGED, PGED]
DISTANCES = [*PATH_COSTS, TWEC, HGED]
EDITS = [f"{side}_{edit}" for side in ("vertex", "edge") for edit in ("sub", "ins", "del")]


def atom(a, b):
    return math.sqrt((a["symbol"] != b["symbol"]) + 0.5 * (a["x"] - b["x"]) ** 2)


def bond(a, b):
    return abs(a["w"] - b["w"])


LABELS = {
    "vertex": Attributes({"symbol": Delta(), "x": Euclidean()}, weights=[1, 0.5]),
    "edge": Attributes({"w": Euclidean()}),
}


def random_pair(seed, most=5):
    rng = np.random.default_rng(seed)
    g, h = (random_graph(rng, n, directed=seed % 2 == 1) for n in rng.integers(most + 1, size=2))
    return g, h, dict(zip(EDITS, rng.uniform(0, 2, 6), strict=True))


def random_graphs(count, most, directed=False):
    rng = np.random.default_rng(count)
    return [random_graph(rng, n, directed) for n in rng.integers(most + 1, size=count)]


def substitutions(g, h, mapping):
    vertices = [atom(g.nodes[u], h.nodes[v]) for u, v in mapping.items()]
    images = ((edge, tuple(map(mapping.get, edge))) for edge in g.edges)
    return vertices, [bond(g.edges[e], h.edges[f]) for e, f in images if h.has_edge(*f)]


def cost_of(g, h, mapping, weights):
    counts = (len(g), len(h)), (g.size(), h.size())
    return sum(
        weights[f"{side}_sub"] * sum(kept)
        + weights[f"{side}_del"] * (before - len(kept))
        + weights[f"{side}_ins"] * (after - len(kept))
        for side, kept, (before, after) in zip(
            ("vertex", "edge"), substitutions(g, h, mapping), counts, strict=True
        )
    )


def every_map(g, h):
    for count in range(min(len(g), len(h)) + 1):
        for sources in itertools.combinations(g, count):
            for targets in itertools.permutations(h, count):
                yield dict(zip(sources, targets, strict=True))


def greedy_map(g, h, order=None):
    free, mapping = list(h), {}
    for u in list(order or g)[: len(h)]:
        mapping[u] = min(free, key=lambda v, u=u: atom(g.nodes[u], h.nodes[v]))
        free.remove(mapping[u])
    return mapping


def assignment_with_gaps(substitute, delete, insert):
    n, m = len(delete), len(insert)
    costs = np.full((n + m, n + m), np.inf)
    costs[:n, :m], costs[n:, m:] = np.reshape(substitute, (n, m)), 0
    costs[range(n), range(m, m + n)], costs[range(n, n + m), range(m)] = delete, insert
    return costs[linear_sum_assignment(costs)].sum()


def applied(g, h, path):
    """Edits a copy of g step by step; labels that a step sets come from its target."""
    result = nx.relabel_nodes(g, {u: ("old", u) for u in g})
    for kind, item, source, target, _ in path.operations:
        if kind == "delete" and item == "edge":
            result.remove_edge(*(("old", u) for u in source))
        elif kind == "delete":
            assert result.degree(("old", source)) == 0
            result.remove_node(("old", source))
        elif item == "vertex":
            if kind == "substitute":
                result = nx.relabel_nodes(result, {("old", source): target})
            result.add_node(target, **h.nodes[target])
        else:
            assert all(end in result for end in target)
            assert result.has_edge(*target) == (kind == "substitute")
            result.add_edge(*target, **h.edges[target])
    return result


@pytest.mark.parametrize("seed", range(60))
def test_paths_and_bounds_agree_with_enumeration(seed):
    g, h, weights = random_pair(seed)
    least = min(cost_of(g, h, mapping, weights) for mapping in every_map(g, h))
    measures = [kind(**LABELS, **weights) for kind in PATH_COSTS]
    for measure in [*measures, BipartiteGED(**LABELS, **weights, refine=True)]:
        path = measure.match(g, h)
        assert_close(path.cost, cost_of(g, h, path.mapping, weights))
        assert_close([measure.diss(g, h), sum(edit.cost for edit in path.operations)], path.cost)
        assert path.lower_bound - 1e-12 <= least <= path.cost + 1e-12
        assert path.exact or not isinstance(measure, PGED)
        assert not path.exact or path.cost == pytest.approx(least)
        assert nx.utils.graphs_equal(applied(g, h, path), h)


@pytest.mark.parametrize("seed", range(30))
def test_the_exact_distance_of_larger_graphs_ignores_order_and_direction(seed):
    rng = np.random.default_rng(seed)
    g, h = (random_graph(rng, n, seed % 2 == 1, density=0.25) for n in rng.integers(8, 12, size=2))
    labels = LABELS if seed % 3 else {"vertex": None, "edge": Attributes({"bond": Delta()})}
    shuffled = type(g)()
    shuffled.add_nodes_from((u, g.nodes[u]) for u in rng.permutation(len(g)).tolist())
    shuffled.add_edges_from(g.edges(data=True))
    there = PGED(**labels, vertex_ins=0.4, edge_del=0.7).diss(g, h)
    assert_close(PGED(**labels, vertex_del=0.4, edge_ins=0.7).diss(h, shuffled), there)


@pytest.mark.parametrize("seed", range(150, 200))
def test_weights_of_very_different_sizes(seed):
    g, h, _ = random_pair(seed, most=4)
    sizes = np.random.default_rng(seed).choice([0, 1e-200, 1e-9, 1, 1e9, 1e100], size=6)
    weights = dict(zip(EDITS, sizes, strict=True))
    least = min(cost_of(g, h, mapping, weights) for mapping in every_map(g, h))
    for measure in PGED(**LABELS, **weights), BipartiteGED(**LABELS, **weights, refine=True):
        path = measure.match(g, h)
        assert_close(path.cost, cost_of(g, h, path.mapping, weights))
        assert path.lower_bound <= least + 1e-9 * max(least, 1)
        assert measure.diss(g, g) == 0


@pytest.mark.parametrize("seed", range(0, 24, 2))
def test_the_lower_bound_is_that_of_branch(seed):
    g, h, w = random_pair(seed, most=14)
    for graph in g, h:
        graph.remove_edges_from(list(nx.selfloop_edges(graph)))

    def branch(u, v):
        edges = [w["edge_sub"] * bond(e, f) for e in g[u].values() for f in h[v].values()]
        gaps = [w["edge_del"]] * g.degree(u), [w["edge_ins"]] * h.degree(v)
        stars = assignment_with_gaps(edges, *gaps)
        return w["vertex_sub"] * atom(g.nodes[u], h.nodes[v]) + stars / 2

    bound = assignment_with_gaps(
        [branch(u, v) for u in g for v in h],
        [w["vertex_del"] + w["edge_del"] * g.degree(u) / 2 for u in g],
        [w["vertex_ins"] + w["edge_ins"] * h.degree(v) / 2 for v in h],
    )
    assert_close(BipartiteGED(**LABELS, **w).match(g, h).lower_bound, bound, 1e-8)


@pytest.mark.parametrize("seed", range(20))
def test_greedy_and_blended_distances_follow_their_definitions(seed):
    g, h, weights = random_pair(seed, most=12 if seed % 4 else 40)
    assert BMF(**LABELS, **weights, canonical=False).match(g, h).mapping == greedy_map(g, h)
    assert sBMF(**LABELS, n_shuffles=1, canonical=False).match(g, h).mapping == greedy_map(g, h)
    nearest = {u: min((atom(g.nodes[u], h.nodes[v]) for v in h), default=0) for u in g}
    order = sorted(g, key=lambda u: (2 * g.has_edge(u, u) - g.degree(u), nearest[u]))
    assert BMF(**LABELS).match(g, h).mapping == greedy_map(g, h, order)
    labels = [atom(g.nodes[u], h.nodes[v]) for u in g for v in h]
    assigned = dict(zip(*linear_sum_assignment(np.reshape(labels, (len(g), len(h)))), strict=True))
    alpha, beta, gamma = np.random.default_rng(seed).random(3)
    for kind, mapping in (TWEC, greedy_map(g, h)), (HGED, assigned):
        path = kind(**LABELS, alpha=alpha, beta=beta, gamma=gamma, canonical=False).match(g, h)
        vertices, edges = substitutions(g, h, path.mapping)
        assert_close(sum(vertices), sum(substitutions(g, h, mapping)[0]), 1e-9)
        sv, se = (np.minimum(kept or [0], 1).mean() for kept in (vertices, edges))
        rv = abs(len(g) - len(h)) / max(len(g) + len(h), 1)
        re = (g.size() + h.size() - 2 * len(edges)) / max(g.size() + h.size(), 1)
        value = (1 - alpha) * (
            (1 - beta) * sv + beta * ((1 - gamma) * se + gamma * re)
        ) + alpha * rv
        expected = 1 if (len(g) == 0) != (len(h) == 0) else value
        assert_close([path.cost, sum(edit.cost for edit in path.operations)], expected)
        assert nx.utils.graphs_equal(applied(g, h, path), h)


@pytest.mark.parametrize("kind", DISTANCES)
@pytest.mark.parametrize("directed", [False, True])
def test_batches_agree_with_single_pairs(kind, directed):
    X = random_graphs(14, 7, directed)
    discrete = Attributes({"symbol": Delta()}), Attributes({"bond": Delta()})
    for measure in kind().fit(X), kind(*discrete):
        matrix = measure.pairwise(X)
        assert_close(matrix[:4], [[measure.diss(g, h) for h in X] for g in X[:4]])
        assert (matrix == measure.pairwise(X, list(X))).all()
        assert (matrix.diagonal() == 0).all()
        distances, indices = measure.nearest(X, X, k=3)
        assert (indices == np.argsort(matrix, axis=1, kind="stable")[:, :3]).all()
        assert (distances == np.sort(matrix, axis=1)[:, :3]).all()


@pytest.mark.parametrize("kind", DISTANCES)
def test_functions_measure_labels(kind):
    X = random_graphs(8, 6)
    expected = kind(**LABELS, canonical=False).pairwise(X)
    assert_close(kind(atom, bond, canonical=False).pairwise(X), expected)


def test_functions_on_more_labels_than_are_tabled():
    rng = np.random.default_rng(0)
    X = [random_graph(rng, 30, density=0.01) for _ in range(18)]
    few = BipartiteGED(**LABELS, canonical=False).pairwise(X[:2], X)
    assert_close(BipartiteGED(atom, bond, canonical=False).pairwise(X, X[::-1])[:2, ::-1], few)


def test_a_missing_attribute_is_at_the_missing_distance():
    g = spare.Graph(1, vertex_attrs={"x": [3.0], "y": [0.0]})
    h = spare.Graph(1, vertex_attrs={"y": [0.4]})
    labels = Attributes({"x": Euclidean(), "y": Euclidean()}, missing=0.3)
    assert_close(BipartiteGED(labels).pairwise([g, h]), [[0, 0.5], [0.5, 0]])


def test_normalising_divides_by_both_orders():
    path = BipartiteGED(normalize=True).match(nx.path_graph(3), nx.cycle_graph(4))
    assert_close([path.cost, path.lower_bound, sum(e.cost for e in path.operations)], 3 / 7)


def test_a_deletion_cost_of_none_follows_the_insertion_cost():
    measure = PGED(vertex_ins=3, vertex_del=None, edge_ins=0.5, edge_del=None)
    assert measure.diss(nx.path_graph(3), nx.path_graph(2)) == 3.5


def test_shuffles_depend_on_the_seed_alone():
    X = random_graphs(10, 12)
    first, again, other = (sBMF(random_state=seed).pairwise(X) for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()
    assert (first <= BMF().pairwise(X)).all()


def test_loops_are_charged():
    looped = spare.Graph(2, [(0, 0)])
    assert PGED().diss(looped, nx.path_graph(2)) == PGED().diss(nx.path_graph(2), looped) == 2


def test_a_bound_is_not_passed_off_as_the_distance():
    hexagon, triangles = nx.cycle_graph(6), nx.disjoint_union(*[nx.cycle_graph(3)] * 2)
    assert PGED().diss(nx.path_graph(3), nx.cycle_graph(4)) == 3
    assert PGED().diss(hexagon, triangles) == 4
    path = BipartiteGED().match(hexagon, triangles)
    assert (path.lower_bound, path.exact) == (0, False)


@pytest.mark.parametrize("kind", DISTANCES)
def test_threads_do_not_change_values(kind):
    X = [*map(nx.path_graph, range(1, 7)), *map(nx.cycle_graph, range(3, 7))] * 8
    assert len({kind().pairwise(X, n_jobs=jobs).tobytes() for jobs in (1, 2, 7)}) == 1


@pytest.mark.parametrize("measure", [TWEC(), HGED(), *(k(normalize=True) for k in PATH_COSTS)])
def test_normalising_never_divides_by_zero(measure):
    matrix = measure.pairwise([nx.empty_graph(2), nx.empty_graph(0), nx.path_graph(2)])
    assert np.isfinite(matrix).all()
    assert ((matrix == 0) == np.eye(3)).all()


def test_a_single_atom_among_molecules():
    water = spare.Graph(3, [(0, 1), (0, 2)], {"symbol": list("OHH")}, {"valence": [1, 2]})
    oxygen = spare.Graph(1, vertex_attrs={"symbol": ["O"]})
    assert BipartiteGED().pairwise([oxygen], [water, oxygen]).tolist() == [[4, 0]]


def test_paths_use_the_given_vertex_ids():
    path = PGED().match(nx.path_graph(["n7", (1, 2), -5]), nx.star_graph("abcd"))
    assert path.cost == 2
    assert set(path.mapping) == {"n7", (1, 2), -5}
    assert path.mapping[1, 2] == "a"


@pytest.mark.parametrize("kind", DISTANCES)
def test_works_with_scikit_learn_and_pickle(kind):
    X = [nx.path_graph(3), nx.cycle_graph(3)] * 3
    assert cross_val_score(spare.KnnClass(kind(), k=1), X, [0, 1] * 3, cv=3).mean() == 1
    X = random_graphs(5, 5)
    measure = clone(kind()).fit(X)
    assert (pickle.loads(pickle.dumps(measure)).pairwise(X) == measure.pairwise(X)).all()


@pytest.mark.parametrize("kind", DISTANCES)
def test_a_search_needs_no_ranges(kind):
    train, valid, test = (spare.datasets.make_letters(60, split=i) for i in range(3))
    search = spare.GeneticSearch(spare.KnnClass(kind()), max_evaluations=20, random_state=0)
    assert search.fit(*train, validation=valid).score(*test) > 0.5
    assert len(search.history_) == 20


def test_ranges_follow_the_scale_of_the_labels():
    def most(scale):
        X = spare.GraphSet([spare.Graph(2, vertex_attrs={"x": [0, scale * i]}) for i in range(5)])
        return BipartiteGED(Euclidean())._resolve(X)._search_space(X)["vertex_ins"].high

    assert most(1000) == pytest.approx(1000 * most(1))


HARD = [nx.gnp_random_graph(40, 0.3, seed) for seed in range(2)]


def test_past_the_work_limit_there_are_bounds():
    measure = PGED(work_limit=1e5)
    path = measure.match(*HARD)
    assert not path.exact
    assert path.lower_bound < path.cost <= BipartiteGED(refine=False).diss(*HARD)
    with pytest.raises(RuntimeError, match=f"{path.lower_bound:g} to {path.cost:g}.*BipartiteGED"):
        measure.diss(*HARD)


def test_ctrl_c_ends_an_exact_distance():
    measure = PGED(work_limit=math.inf)
    assert_interruptible(lambda: measure.diss(*HARD))
    assert measure.diss(nx.path_graph(3), nx.cycle_graph(4)) == 3


@pytest.mark.parametrize(
    ("measure", "message"),
    [
        (BipartiteGED(vertex_ins=-1), "vertex insertion"),
        (BipartiteGED(edge_sub=math.nan), "edge substitution"),
        (BipartiteGED(refine="no"), "refine"),
        (BipartiteGED(effort=-1), "effort"),
        (BipartiteGED(refine=False, effort=2), "drop one"),
        (BMF(canonical="no"), "canonical"),
        (BMF(vertex="symbol"), "vertex= names 'symbol'"),
        (BMF(vertex_ins=lambda label: -1), "inserting or deleting"),
        (BMF(vertex_ins=lambda label: None), "vertex_ins returns"),
        (BMF(vertex_del={"C": 2}), "by one attribute"),
        (TWEC(alpha=2), "alpha"),
        (sBMF(n_shuffles=0), "n_shuffles"),
        (PGED(work_limit=-1), "work limit"),
        (BMF(vertex=spare.RBFKernel()), "must be a dissimilarity"),
        (BMF(vertex=lambda a, b: math.inf), "gave inf"),
    ],
)
def test_bad_parameters_are_refused(measure, message):
    with pytest.raises(ValueError, match=message):
        measure.pairwise([nx.path_graph(2)])


def test_bad_pairs_are_refused():
    with pytest.raises(ValueError, match="directed and an undirected"):
        HGED().diss(nx.path_graph(2), nx.path_graph(2, nx.DiGraph))
    with pytest.raises(ValueError, match="call fit"):
        BipartiteGED().match(*spare.datasets.make_letters(2)[0])


@pytest.mark.parametrize("directed", [False, True])
def test_pictures_show_every_vertex_and_edge(directed):
    g = spare.Graph(["$a$", "b", "c"], [("$a$", "b"), ("b", "b")], directed=directed)
    ax = spare.plot.graph(g, "id", ax=Figure().subplots())
    assert [text.get_text() for text in ax.texts] == [r"\$a\$", "b", "c"]
    assert (len(ax.lines), len(ax.patches)) == (1, directed)
    empty = spare.Graph(directed=directed)
    spare.plot.graph(empty, "id", ax=ax).figure.draw_without_rendering()
    for a, b in itertools.product([g, empty], repeat=2):
        ax = spare.plot.edit_path(a, b, PGED().match(a, b), "id", Figure().subplots())
        ax.figure.draw_without_rendering()
        assert len(ax.texts) == a.order + b.order
    with pytest.raises(ValueError, match="these two graphs"):
        spare.plot.edit_path(g, empty, PGED().match(empty, g), ax=ax)
    with pytest.raises(ValueError, match="label must be"):
        spare.plot.graph(g, "name", ax=ax)


def test_the_match_command(cli, tmp_path):
    a, b, picture = tmp_path / "a.dot", tmp_path / "b.dot", tmp_path / "edits.png"
    a.write_text("graph { p -- q; q -- r }")
    b.write_text("graph { w -- x; x -- y; y -- z; z -- w }")
    result = cli("match", a, b, "--plot", picture, "--set", "vertex_ins=2")
    assert (result["cost"], result["lower_bound"], result["exact"]) == (4, 4, True)
    assert sum(edit["cost"] for edit in result["operations"]) == 4
    assert result["edges"] == {"substitute": 2, "insert": 2}
    assert picture.read_bytes().startswith(b"\x89PNG")
    assert cli("match", tmp_path, tmp_path, "--index", 1, 0, "--measure", "hged")["cost"] < 1
    assert "--index" in cli("match", tmp_path, b, fails=True)
    assert "index 1" in cli("match", a, b, "--index", 0, 1, fails=True)
    assert "edit distance" in cli("match", a, b, "--measure", "dtw", fails=True)
