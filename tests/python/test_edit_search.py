"""Edit distances on graphs like molecules: numbering, bounds, searches, costs and medians."""

import itertools
import pickle

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import lil_array
from support import assert_close, assert_interruptible

import spare
from spare import BMF, HGED, PGED, TWEC, Attributes, BipartiteGED, Delta, MedianGraph, sBMF

HEURISTICS = [BipartiteGED, BMF, sBMF, TWEC, HGED]


def molecule(rng, order):
    graph = nx.Graph()
    for i in range(order):
        graph.add_node(i, symbol=str(rng.choice(list("CCCCCNO"))), x=rng.random())
        if i:
            graph.add_edge(i, max(0, i - int(rng.integers(1, 4))), order=int(rng.choice([1, 1, 2])))
    for i in rng.integers(order, size=order // 6).tolist():
        if i >= 5:
            graph.add_edge(i, i - 5, order=1)
    return graph


def molecules(count, least, most, seed=0):
    rng = np.random.default_rng(seed)
    return [molecule(rng, order) for order in rng.integers(least, most + 1, count).tolist()]


def renumbered(graph, rng):
    vertices, edges = list(graph.nodes(data=True)), list(graph.edges(data=True))
    copy = type(graph)()
    copy.add_nodes_from(vertices[i] for i in rng.permutation(len(vertices)))
    copy.add_edges_from(edges[i] for i in rng.permutation(len(edges)))
    return copy


def chain(symbols, **bonds):
    edges = list(itertools.pairwise(range(len(symbols))))
    return spare.Graph(len(symbols), edges, {"symbol": list(symbols)}, bonds)


def by_integer_program(g, h, deletion=lambda label: 1, insertion=lambda label: 1):
    """Substitutions cost 1. An edge may be kept only where both its ends are mapped to suit."""
    x = {pair: column for column, pair in enumerate(itertools.product(g, h))}
    arcs = [*h.edges, *(edge[::-1] for edge in h.edges)]
    z = {pair: len(x) + column for column, pair in enumerate(itertools.product(g.edges, arcs))}
    atoms = ((g.nodes[u], h.nodes[v]) for u, v in x)
    gains = [(a["symbol"] != b["symbol"]) - deletion(a) - insertion(b) for a, b in atoms]
    gains += [(g.edges[e] != h.edges[f]) - 2 for e, f in z]
    rows = [([x[u, v] for v in h], None) for u in g] + [([x[u, v] for u in g], None) for v in h]
    for e, v, end in itertools.product(g.edges, h, (0, 1)):
        rows.append(([z[e, f] for f in arcs if f[end] == v], x[e[end], v]))
    for u, f in itertools.product(g, arcs):  # these follow, and shorten the search
        edges = [z[e, f if e[0] == u else f[::-1]] for e in g.edges if u in e]
        rows.append((edges, x[u, f[0]]))
    matrix = lil_array((len(rows), len(gains)))
    for row, (columns, bound) in enumerate(rows):
        matrix[row, columns] = 1
        if bound is not None:
            matrix[row, bound] = -1
    constraint = LinearConstraint(matrix, ub=[bound is None for _, bound in rows])
    found = milp(gains, constraints=constraint, integrality=1, bounds=Bounds(0, 1))
    whole = sum(map(deletion, g.nodes.values())) + sum(map(insertion, h.nodes.values()))
    return found.fun + whole + g.size() + h.size()


@pytest.mark.parametrize("kind", HEURISTICS)
def test_numbering_and_the_other_samples_change_no_value(kind):
    rng = np.random.default_rng(1)
    X = molecules(12, 5, 30)
    matrix = kind().pairwise(X)
    rows, columns = ([renumbered(graph, rng) for graph in X] for _ in range(2))
    assert (kind().pairwise(rows, columns[::-1])[:, ::-1] == matrix).all()
    assert [kind().diss(rows[3], graph) for graph in columns] == matrix[3].tolist()
    assert (matrix.diagonal() == 0).all()
    assert (kind(canonical=False).pairwise(rows) != kind(canonical=False).pairwise(X)).any()


def test_symmetric_and_regular_graphs_are_at_zero_from_their_copies():
    rng = np.random.default_rng(2)
    rings = nx.disjoint_union_all(map(nx.cycle_graph, (3, 3, 6, 4, 5)))
    X = [rings, nx.frucht_graph(), nx.petersen_graph(), nx.hypercube_graph(4), nx.star_graph(40)]
    X += [nx.complete_bipartite_graph(4, 5), nx.grid_2d_graph(5, 5), nx.barbell_graph(6, 2)]
    X += [nx.random_regular_graph(3 + seed % 2, 20, seed) for seed in range(10)]
    X = [nx.convert_node_labels_to_integers(graph) for graph in X]
    for _ in range(5):
        copies = [renumbered(graph, rng) for graph in X]
        assert not BMF(None, None).pairwise(X, copies).diagonal().any()


def test_attributes_that_are_not_compared_do_not_decide_the_order():
    g = molecules(1, 25, 25)[0]
    moved = renumbered(g, np.random.default_rng(0))
    nx.set_node_attributes(moved, dict(enumerate(np.linspace(0, 1, 25))), "x")
    assert BipartiteGED().diss(g, moved) == BMF(vertex="symbol").diss(g, moved) == 0


@pytest.mark.parametrize("seed", [0, 2])
def test_distances_and_bounds_agree_with_an_integer_program(seed):
    g, h = molecules(2, 15, 17, seed)
    least = round(by_integer_program(g, h))
    assert PGED().diss(g, h) == least
    efforts = [BipartiteGED(refine=False), BipartiteGED(), BipartiteGED(effort=100), BMF()]
    for measure in [*efforts, *(PGED(work_limit=limit) for limit in (0, 1e4, 3e6))]:
        lower, upper = measure.bounds([g], [h])
        path = measure.match(g, h)
        assert lower[0, 0] == path.lower_bound <= least <= path.cost == upper[0, 0]
    assert efforts[2].match(g, h).exact


def test_more_effort_gives_cheaper_paths_and_higher_bounds():
    X = molecules(4, 28, 34)
    settings = {"refine": False}, {}, {"refine": True}, {"effort": 30}
    lowers, uppers = zip(*(BipartiteGED(**s).bounds(X) for s in settings), strict=True)
    assert (np.diff([upper.sum() for upper in uppers[:3]]) < 0).all()
    assert uppers[3].sum() <= uppers[2].sum()
    assert lowers[0].sum() < lowers[3].sum() > 0.9 * uppers[3].sum()
    assert (uppers[1] == BipartiteGED().pairwise(X)).all()


@pytest.mark.parametrize(
    "settings", [{}, {"normalize": True}, {"vertex_sub": 0.3, "edge_ins": 0.7, "vertex_del": 1.9}]
)
def test_an_index_finds_what_the_matrix_holds(settings):
    X, queries = molecules(60, 4, 13), molecules(3, 11, 13, seed=1)
    queries[0].nodes[0]["symbol"] = "Xe"
    matrix, index = PGED(**settings).pairwise(queries, X), PGED(**settings).index(X)
    distances, indices = index.nearest(queries, 4)
    assert (indices == np.argsort(matrix, axis=1, kind="stable")[:, :4]).all()
    assert (distances == np.sort(matrix, axis=1)[:, :4]).all()
    for radius in np.quantile(matrix, [0.05, 0.4], method="nearest"):
        found = pickle.loads(pickle.dumps(index)).within(queries, radius).tocoo()
        assert np.array_equal(found.coords, np.nonzero(matrix <= radius))
        assert (found.data == matrix[matrix <= radius]).all()


HARD = [nx.path_graph(3), *(nx.gnp_random_graph(24, 0.4, seed) for seed in range(2))]


def test_a_hard_pair_is_named_and_loses_no_other_result():
    measure = PGED(work_limit=1e5)
    lower, upper = measure.bounds(HARD)
    assert np.argwhere(lower < upper).tolist() == [[1, 2], [2, 1]]
    with pytest.raises(spare.WorkLimitError, match=r"sample 1 of .* sample 0 of") as caught:
        measure.pairwise(HARD[:2], HARD[::-1])
    assert caught.value.unfinished == [(1, 0, lower[1, 2], upper[1, 2])]
    assert (caught.value.result == upper[:2, ::-1]).all()
    with pytest.raises(spare.WorkLimitError) as caught:
        measure.within(HARD, radius=upper[1, 2] - 1)
    assert caught.value.result.nnz == 3
    with pytest.raises(spare.WorkLimitError) as caught:
        measure.nearest(HARD[1:2], HARD, k=3)
    assert (caught.value.result[0] == np.sort(upper[1])).all()
    assert measure.nearest(HARD, HARD)[1].tolist() == [[0], [1], [2]]
    with pytest.raises(spare.WorkLimitError, match="sample 0"):
        measure.diss(*HARD[1:])


def test_ctrl_c_ends_a_long_search():
    X = molecules(2, 150, 150)
    assert_interruptible(lambda: BipartiteGED(effort=1e9).bounds(X))


def test_one_changed_atom_or_bond_costs_one():
    def made(symbols="CCNO", charge=(0, 0, 0, 0), order=(1, 1, 2), x=(0, 1.5, 2.5, 4)):
        atoms = {"symbol": list(symbols), "charge": list(charge), "x": list(x)}
        return spare.Graph(4, [(0, 1), (1, 2), (2, 3)], atoms, {"order": list(order)})

    changed = [made("CSNO"), made(charge=(0, 0, 1, 0)), made("CCPO", (0, 0, 1, 0))]
    changed += [made(order=(3, 1, 2)), made(order=(1, 1.5, 2))]
    for kind in PGED, BipartiteGED:
        assert [kind().diss(made(), other) for other in changed] == [1] * 5
        assert kind().pairwise([made()], [*changed, made(x=range(4))]).tolist() == [[1] * 5 + [0]]
    sparse = [made(symbols, (None, None, 1, None)) for symbols in ("CCNO", "CSNO")]
    assert PGED().diss(*sparse) == 1


@pytest.mark.parametrize("kind", [*HEURISTICS, PGED, spare.GraphCoverage])
def test_a_name_stands_for_equality_of_that_attribute(kind):
    X = molecules(6, 3, 8)
    spelled = kind(vertex=Attributes({"symbol": Delta()}), edge=Attributes({"order": Delta()}))
    assert (kind(vertex="symbol", edge=["order"]).pairwise(X) == spelled.pairwise(X)).all()
    with pytest.raises(ValueError, match=r"'x' holds measurements.*Euclidean"):
        kind(vertex="x").pairwise(X)


def test_costs_by_label(tmp_path):
    light = PGED(vertex_ins={"H": 0.25}, vertex_del=None, edge_ins={2: 3}, edge_del=None)
    water, ketone = chain("HOH", order=[1, 1]), chain("CO", order=[2])
    assert light.pairwise([chain("O"), water, ketone])[0].tolist() == [0, 2.5, 4]
    path = light.match(water, chain("O"))
    assert sorted(edit.cost for edit in path.operations) == [0, 0.25, 0.25, 1, 1]
    spare.save(light.fit([water, ketone]), tmp_path / "light.spare")
    assert spare.load(tmp_path / "light.spare").diss(ketone, chain("O")) == 4


def test_costs_from_a_function_agree_with_an_integer_program():
    def deletion(atom):
        return 0.1 + 5 * atom["x"]

    def insertion(atom):
        return {"C": 0.5, "N": 20}.get(atom["symbol"], 1)

    X = molecules(3, 7, 10)
    expected = [[by_integer_program(g, h, deletion, insertion) for h in X] for g in X]
    costs = {"vertex_ins": insertion, "vertex_del": deletion}
    assert_close(PGED(**costs).pairwise(X), expected, 1e-6)
    lower, upper = BipartiteGED(**costs).bounds(X)
    assert (lower - 1e-6 <= expected).all()
    assert (upper + 1e-6 >= expected).all()
    assert not upper.diagonal().any()


def noisy_copies(graph, rng, count):
    """Each has another atom changed, and lacks a bond or has one more atom."""
    for i in range(count):
        copy = graph.copy()
        copy.nodes[i]["symbol"] = "S"
        if i % 3:
            copy.remove_edge(*list(graph.edges)[i])
        else:
            copy.add_node("more", symbol="F", x=0.0)
            copy.add_edge("more", i, order=1)
        yield renumbered(copy, rng)


def test_kmeans_recovers_the_graphs_that_the_clusters_were_made_from(tmp_path):
    rng = np.random.default_rng(3)
    originals = [molecule(rng, order) for order in (10, 14, 18)]
    X = [copy for graph in originals for copy in noisy_copies(graph, rng, 8)]
    assert PGED().pairwise(originals, X).min() > 0
    model = spare.Kmeans(3, representative=MedianGraph(), random_state=0).fit(X)
    assert PGED().nearest(originals, model.cluster_centers_)[0].ravel().tolist() == [0, 0, 0]
    spare.save(model, tmp_path / "model.spare")
    assert (spare.load(tmp_path / "model.spare").predict(X) == model.labels_).all()


def test_a_median_gains_what_most_members_have():
    members = [chain("CNOS"), chain("FCNO"), chain("FCNOS").to_networkx(), chain("FCNOS")]
    median = MedianGraph(PGED())._improve(
        PGED()._resolve(graphs := spare.GraphSet(members)),
        graphs,
        np.ones(4),
        spare.GraphSet([chain("N")]),
        spare.execution.jobs.SERIAL,
    )
    assert PGED().diss(median[0], chain("FCNOS")) == 0


@pytest.mark.parametrize("measure", [BipartiteGED(), PGED(normalize=True), TWEC()])
def test_a_median_is_no_worse_than_the_best_member(measure):
    X = spare.datasets.make_letters(150)[0][::15]
    measure.fit(X)
    center = MedianGraph(measure).fit(X).center_
    assert measure.pairwise([center], X).sum() <= measure.pairwise(X).sum(axis=1).min() + 1e-9
    with pytest.raises(ValueError, match="needs a graph edit distance"):
        MedianGraph(spare.GraphCoverage()).fit(X)


def test_the_search_command(cli, tmp_path):
    queries, words, out = tmp_path / "queries.txt", tmp_path / "words.txt", tmp_path / "out.csv"
    queries.write_text("wilow\nbarch\n")
    words.write_text("larch\nbirch\nwillow\nbeech\n")
    found = cli("search", queries, words, "--radius", 1, "--format", "lines")["matches"]
    expected = [("wilow", "willow", 1), ("barch", "larch", 1), ("barch", "birch", 1)]
    assert [tuple(match.values()) for match in found] == expected
    assert cli("search", queries, words, "-k", 3, "--format", "lines", "--out", out)["found"] == 6
    assert out.read_text().splitlines()[-1] == '"barch","beech",2.0'
    assert "at least 1" in cli("search", queries, words, "-k", 0, fails=True)
    assert "at least 0" in cli("search", queries, words, "--radius", -1, fails=True)
    assert "words.txt" in cli("search", queries, words, "-k", 1, "--out", words, fails=True)


@pytest.mark.filterwarnings("ignore:.*work limit")
def test_the_search_command_on_graphs_lists_unfinished_pairs(cli, tmp_path):
    for i, graph in enumerate(HARD):
        nx.write_graphml(graph, tmp_path / f"{i}.graphml")
    result = cli("search", tmp_path / "1.graphml", tmp_path, "-k", 3, "--set", "work_limit=1e5")
    assert result["measure"].startswith("PGED")
    assert (result["found"], result["matches"][0]["match"]) == (3, "1.graphml")
    assert [pair["match"] for pair in result["unfinished"]] == ["2.graphml"]
