"""Graph, GraphSet, and the conversions into them."""

import pickle
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
from support import random_graph
lazy from rdkit import Chem

import spare
from spare import Graph, GraphSet


def contents(graph):
    graph = graph.to_networkx() if isinstance(graph, Graph) else graph

    def label(attrs):
        return {name: np.asarray(v).tolist() for name, v in attrs.items() if v is not None}

    vertices = [(vertex, label(attrs)) for vertex, attrs in graph.nodes(data=True)]
    return graph.is_directed(), vertices, [(a, b, label(w)) for a, b, w in graph.edges(data=True)]


def test_any_mixture_of_sources_keeps_each_graph_and_the_order():
    rng = np.random.default_rng(0)
    originals = [random_graph(rng, i % 6, directed=i % 3 == 0) for i in range(40)]
    for graph in originals[::5]:
        for _, label in graph.nodes(data=True):
            del label[rng.choice(["x", "v", "symbol"])]
    first, second = GraphSet(originals), GraphSet(originals[::-1])[::-1]
    forms = [originals, first, second, [spare.from_networkx(graph) for graph in originals]]
    picks = rng.integers(40, size=100).tolist()
    mixed = GraphSet([forms[rng.integers(4)][i] for i in picks])
    expected = [contents(originals[i]) for i in picks]
    assert list(map(contents, mixed)) == expected
    assert list(map(contents, pickle.loads(pickle.dumps(mixed[:30] + mixed[30:])))) == expected
    assert len(GraphSet([]) + mixed[np.zeros(100, bool)]) == 0


def test_a_graph_without_values_does_not_make_numbers_categorical():
    graphs = [Graph(2, vertex_attrs={"x": x}) for x in ([1.5, 2], [None, None])]
    assert isinstance(GraphSet(graphs)[0].vertex_attrs["x"], np.ndarray)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, 2.5], [1, 2.5]),
        ([True, False], [True, False]),
        ([2**60, 2**60 + 1], [2**60, 2**60 + 1]),
        ([[1, 2], [3]], [(1, 2), (3,)]),
        (["1", "2"], ["1", "2"]),
        (np.ma.array([1.0, 2.0], mask=[0, 1]), [1, None]),
        (np.array([1, 2], ">i2"), [1, 2]),
    ],
)
def test_attribute_values_are_kept(values, expected):
    assert list(Graph(2, vertex_attrs={"a": values}).vertex_attrs["a"]) == expected


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Graph(2, [(0, 1), (1, 0)]), "Edge 1: .* parallel"),
        (lambda: Graph(2, [(0, 2)]), "Edge 0: .* unknown vertex 2"),
        (lambda: Graph(2, [0, 1]), "pair of vertex ids"),
        (lambda: Graph(2, vertex_attrs={"x": [1]}), "needs 2 values"),
        (lambda: Graph(2, vertex_attrs={"x": [None, [1, np.nan]]}), "Vertex 1: .* NaN"),
        (lambda: GraphSet([Graph(1), nx.MultiGraph([(0, 1), (0, 1)])]), "Sample 1, .* 0-1"),
        (lambda: GraphSet([Graph(1), "text"]), "Sample 1 is not a graph"),
    ],
)
def test_bad_graphs_are_named(build, message):
    with pytest.raises(ValueError, match=message):
        build()


def test_from_rdkit():
    smiles = ["CC(=O)[O-]", "c1ccccc1", "[Na+]"]
    acetate, benzene, ion = X = spare.from_rdkit(map(Chem.MolFromSmiles, smiles))
    assert acetate.vertex_attrs == {
        "symbol": ["C", "C", "O", "O"],
        "charge": [0, 0, 0, -1],
        "aromatic": [False] * 4,
        "hydrogens": [3, 0, 0, 0],
        "isotope": [0] * 4,
    }
    assert acetate.edges == [(0, 1), (1, 2), (1, 3)]
    assert acetate.edge_attrs == {"bond": ["single", "double", "single"]}
    assert nx.is_isomorphic(benzene.to_networkx(), nx.cycle_graph(6))
    assert (ion.order, ion.size) == (1, 0)
    reordered = spare.from_rdkit(Chem.MolFromSmiles("[O-]C(C)=O"))
    assert spare.GraphCoverage().pairwise([reordered], X)[0, 0] == pytest.approx(0, abs=1e-12)
    placed = spare.from_rdkit(Chem.MolFromSmiles("CO |(0,0,0;1.5,0,1)|"), positions=True)
    assert placed.vertex_attrs["pos"].tolist() == [[0, 0, 0], [1.5, 0, 1]]
    with pytest.raises(ValueError, match=r"Sample 0 .* RDKit gives None"):
        spare.from_rdkit([None])


def data(arcs, count=3, **tensors):
    """Stands in for torch_geometric.data.Data."""
    return SimpleNamespace(edge_index=np.array(arcs).T, num_nodes=count, **tensors)


def test_from_pyg_merges_identical_reverse_arcs_and_marks_codes():
    arcs = [(0, 1), (1, 0), (2, 2)]
    graph = spare.from_pyg(
        data(arcs, x=np.array([[6, 0], [8, 1], [6, 2]]), edge_attr=np.eye(2)[[1, 1, 0]])
    )
    assert (graph.directed, graph.edges) == (False, [(0, 1), (2, 2)])
    assert graph.vertex_attrs == {"label_0": [6, 8, 6], "label_1": [0, 1, 2]}
    assert graph.edge_attrs == {"label_0": [1, 0]}
    assert graph.to_networkx().graph["categorical"] == '["label_0", "label_1"]'
    X = spare.from_pyg([data(arcs, edge_weight=np.array(w)) for w in ([1, 1, 2], [1, 3, 2])])
    assert [(graph.directed, graph.size) for graph in X] == [(True, 3)] * 2
    real = spare.from_pyg(data([], x=np.eye(3)), one_hot=False)
    assert real.vertex_attrs["features"].tolist() == np.eye(3).tolist()


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (data([(0, 3)]), "Sample 1: edge_index names a vertex outside"),
        (data([(0, 1), (0, 1)], edge_weight=np.array([1, 2])), "Sample 1, edge 1: .* parallel"),
        (data([], x=np.ones(3)), "Sample 0: x must have 3 rows"),
        ("text", "Sample 1 is not"),
    ],
)
def test_bad_pyg_data_is_named(second, message):
    with pytest.raises(ValueError, match=message):
        spare.from_pyg([data([]), second])


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_edges_come_in_the_order_of_networkx_whatever_the_order_of_attributes(kind):
    graph = kind([(2, 0, {"a": 1, "b": 2}), (1, 1, {"b": 3, "a": 4}), (1, 2, {"a": 5, "b": 6})])
    packed = spare.from_networkx(graph)
    assert packed.edges == list(graph.edges())
    for name, values in packed.edge_attrs.items():
        assert values.tolist() == [value for *_, value in graph.edges(data=name)]
