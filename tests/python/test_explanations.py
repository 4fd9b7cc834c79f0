import itertools

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from sklearn.svm import SVC
from support import assert_close, random_graph

import spare
from spare import (
    Graph,
    GraphletKernel,
    GraphSet,
    NspdKernel,
    PropagationKernel,
    PyramidMatch,
    ShortestPathKernel,
    SumKernel,
    SvmApprox,
    SvmClass,
    WeisfeilerLehman,
    WLOptimalAssignment,
    explain,
)

RNG = np.random.default_rng(0)
GRAPHS = GraphSet([random_graph(RNG, i % 8, directed=i % 5 == 0) for i in range(40)])
TRAIN, TEST = GRAPHS[:32], GRAPHS[32:]
KERNELS = [
    WeisfeilerLehman(2, "symbol"),
    WLOptimalAssignment(2, "symbol"),
    ShortestPathKernel("symbol"),
    NspdKernel(1, 2, "symbol", None),
    GraphletKernel(3, "symbol", None),
    PropagationKernel(2, "symbol", attributes=None),
    PyramidMatch(3, 3, "symbol"),
]
FORMS = [k._replace(normalize=form) for k in KERNELS for form in (False, True, "tanimoto")]
SUMS = [KERNELS[0] + 2 * KERNELS[2], SumKernel([FORMS[0], FORMS[6]], [1, 3], normalize=True)]


def chain(atoms):
    return Graph(len(atoms), list(itertools.pairwise(range(len(atoms)))), {"atom": list(atoms)})


@pytest.mark.parametrize("kernel", FORMS + SUMS, ids=repr)
def test_contributions_add_up_to_the_decision(kernel):
    model = SvmClass(kernel).fit(TRAIN, np.arange(32) % 3 == 0)
    found = [explain(model, graph, target=True) for graph in TEST]
    assert_close([why.decision for why in found], model.decision_function(TEST), 1e-9)
    assert [len(why.contributions) for why in found] == TEST.orders.tolist()
    assert found[-1].baseline == model.intercept_[0]


def test_several_classes_are_explained_one_against_one():
    y, kernel = np.array(list("abcd") * 8), KERNELS[0].fit(TRAIN)
    model = SvmClass(kernel).fit(TRAIN, y)
    peer = SVC(kernel="precomputed", decision_function_shape="ovo").fit(kernel.gram(TRAIN), y)
    expected = peer.decision_function(kernel.gram(TEST[5:6], TRAIN))[0]
    for (a, b), value in zip(itertools.combinations("abcd", 2), expected, strict=True):
        assert explain(model, TEST[5], a, b).decision == pytest.approx(value)
        assert explain(model, TEST[5], b, a).decision == pytest.approx(-value)
    why = explain(model, TEST[5])
    rivals = [explain(model, TEST[5], why.target, c).decision for c in set("abcd") - {why.target}]
    assert (why.target, why.decision) == (model.predict(TEST[5:6])[0], min(rivals))


def test_a_regression_is_explained():
    model = SvmApprox(KERNELS[0]).fit(TRAIN, TRAIN.sizes)
    assert_close([explain(model, graph).decision for graph in TEST], model.predict(TEST))


def test_a_feature_is_shared_among_the_vertices_that_it_covers():
    kernel = WeisfeilerLehman(1, normalize=False)
    model = SvmClass(kernel, C=100).fit([chain("CO"), chain("NN")], [1, 0])
    weight = abs(model.dual_coef_[0, 0])
    # C and O count once each; and so does the subtree at O, which covers both. That at C is new.
    assert_close(explain(model, chain("OCS"), 1).contributions, np.array([1.5, 1.5, 0]) * weight)


def test_the_group_that_decides_gets_the_credit():
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("CCNO"), 9)) for _ in range(150)]
    model = SvmClass(GraphletKernel(2), C=100)
    model.fit(list(map(chain, words)), ["NO" in w or "ON" in w for w in words])
    why = explain(model, chain("CCOCCNOCCNC"))
    assert why.target is True
    assert set(np.argsort(why.contributions)[-2:]) == {5, 6}


@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
def test_a_column_is_located_in_a_graph_that_has_it(kernel):
    features, places = kernel.features(TEST), kernel.substructures(TEST)
    assert [place.column for place in places] == list(range(features.shape[1]))
    for place in places:
        assert features[place.sample, place.column] > 0
        assert set(place.roots) <= set(place.vertices) <= set(TEST[place.sample].vertices)
        assert bool(place.vertices) == (place.description != "no feature")


def test_a_substructure_has_the_feature_that_it_stands_for():
    for kernel in GraphletKernel(3, "symbol"), WeisfeilerLehman(2, "symbol"):
        places = kernel.substructures(TEST[3:])
        found = kernel.features([place.subgraph() for place in places], TEST[3:])
        assert (found.diagonal() > 0).all()


def test_substructures_are_described_by_their_labels_and_ids():
    graph = nx.relabel_nodes(chain("CCO").to_networkx(), dict(enumerate("xyz")))
    place = WeisfeilerLehman(1).substructures([graph], 4)[0]
    assert (place.description, place.vertices) == ("subtree of depth 1 at O", ["z", "y"])
    paths = {one.description: one.roots for one in ShortestPathKernel().substructures([graph])}
    assert paths["shortest path of length 2 at C, O"] == ["x", "z"]
    atom = Graph(1, [], {"aromatic": [True], "charge": [0], "h": [1], "symbol": ["N"]})
    assert WeisfeilerLehman().substructures([atom])[0].description.endswith("at N aromatic h=1")
    with pytest.raises(ValueError, match="below 5"):
        WeisfeilerLehman(1).substructures([graph], [5])


def test_a_saved_model_explains_a_smiles_string_in_a_picture(tmp_path):
    smiles = ["CCO", "CCCO", "OCC(C)C", "CCN", "CCCN", "NCC(C)C"]
    model = SvmClass(WeisfeilerLehman(1)).fit(list(map(spare.from_rdkit, smiles)), list("$$$aaa"))
    spare.save(model, tmp_path / "model.spare")
    why = explain(spare.load(tmp_path / "model.spare"), "CCCCO")
    assert (why.target, why.contributions.argmax()) == ("$", 4)
    ax = spare.plot.explanation(why)
    assert ax.get_title().startswith("$ (+) against a (-)")
    assert len(ax.figure.axes) + len(ax.child_axes) == 2  # with the colour bar
    plt.close(ax.figure)


def test_what_cannot_be_explained_is_refused():
    y = np.arange(32) % 2
    with pytest.raises(ValueError, match="GraphCoverage has no explicit features"):
        explain(SvmClass(spare.GraphCoverage()).fit(TRAIN, y), TEST[3])
    with pytest.raises(ValueError, match="not KnnClass"):
        explain(spare.KnnClass(KERNELS[0]).fit(TRAIN, y), TEST[3])
    with pytest.raises(ValueError, match="not one of the classes"):
        explain(SvmClass(KERNELS[0]).fit(TRAIN, y), TEST[3], target=7)
