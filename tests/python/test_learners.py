import networkx as nx
import numpy as np
import pytest
from sklearn import neighbors, svm
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from support import assert_close, assert_conforms

import spare
from spare import DissimilarityRepr, Dtw, KnnApprox, KnnClass, RBFKernel, SvmApprox, SvmClass

X, Y = make_blobs(160, 3, centers=4, cluster_std=4, random_state=0)
TRAIN, CLASSES, QUERIES = X[:100], Y[:100], X[100:]
TARGETS = np.sin(TRAIN[:, 0] / 3) + TRAIN[:, 1] / 9


@pytest.mark.parametrize(
    "estimator",
    [
        KnnClass(),
        spare.MTKnnClass(),
        KnnApprox(),
        SvmClass(),
        SvmApprox(),
        spare.TreesClass(n_estimators=5),
        spare.TreesApprox("extra", 5),
        DissimilarityRepr(),
        spare.Bsas(1),
        spare.MTBsas(1),
        spare.BsasPartitions(step=0.4),
        spare.Scbc(),
        spare.Ucbc(),
        spare.Rlrpa(),
        spare.GeneticSearch(KnnClass(), cv=2),
        spare.AutoClass(cv=2, budget=0.1),
        spare.AutoApprox(cv=2, budget=0.1),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_estimators_conform_to_scikit_learn(estimator):
    reason = "automatic widths, folds and random splits go by the rows, and not by their weights"
    forms = "dense", "sparse"
    assert_conforms(
        estimator, {f"check_sample_weight_equivalence_on_{f}_data": reason for f in forms}
    )


@pytest.mark.parametrize("kind", [KnnClass, spare.MTKnnClass])
def test_knn_class_agrees_with_scikit_learn(kind):
    ours, theirs = (
        kind(k=4).fit(TRAIN, CLASSES),
        neighbors.KNeighborsClassifier(4).fit(TRAIN, CLASSES),
    )
    shares = ours.predict_proba(QUERIES)
    assert_close(shares, theirs.predict_proba(QUERIES), 1e-11)
    assert np.array_equal(shares.argmax(axis=1), ours.predict(QUERIES))
    for queries in QUERIES, None:
        assert_close(ours.kneighbors(queries), theirs.kneighbors(queries), 1e-9)


def test_a_tied_vote_goes_to_the_nearest_neighbours_class():
    knn = KnnClass(k=4).fit([[0], [1], [5], [6]], list("bbaa"))
    assert knn.predict([[0], [6]]).tolist() == ["b", "a"]
    assert knn.reliability([[0]]).tolist() == [0]


def test_a_plain_list_of_graphs_cross_validates():
    graphs = [nx.path_graph(3)] * 3 + [nx.cycle_graph(3)] * 3
    for learner in KnnClass(k=1), SvmClass(C=10), KnnClass():
        assert cross_val_score(learner, graphs, [0, 0, 0, 1, 1, 1], cv=3).tolist() == [1, 1, 1]


def test_parameters_reach_the_measure():
    knn = KnnClass(Dtw(), k=1)
    for window, expected in (0, "B"), (1, "A"):
        changed = clone(knn).set_params(measure__window=window)
        assert (
            changed.fit([[0, 0, 2, 0], [0, 1, 0, 0]], ["A", "B"]).predict([[0, 2, 0, 0]])
            == expected
        )
    with pytest.raises(ValueError, match="windwo"):
        knn.set_params(measure__windwo=1)


def test_grid_search_runs_on_a_graph_set():
    graphs, letters = spare.datasets.make_letters(90)
    knn = KnnClass(spare.GraphCoverage(RBFKernel(), None), k=1)
    search = GridSearchCV(knn, {"measure__vertex__sigma": [100, 1]}, cv=2).fit(graphs, letters)
    assert search.best_params_ == {"measure__vertex__sigma": 1}


@pytest.mark.parametrize("weights", ["uniform", "distance", spare.Gaussian(0, 3)], ids=repr)
def test_knn_approx_agrees_with_scikit_learn(weights):
    queries = np.vstack([QUERIES, TRAIN[:3]])
    expected = neighbors.KNeighborsRegressor(weights=weights).fit(TRAIN, TARGETS).predict(queries)
    assert_close(KnnApprox(weights=weights).fit(TRAIN, TARGETS).predict(queries), expected, 1e-6)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("nu", [None, 0.4])
def test_svm_class_agrees_with_scikit_learn(classes, nu, monkeypatch):
    monkeypatch.setattr("spare.learners.svm.STRIPE_CELLS", 999)
    ours = SvmClass(RBFKernel(sigma=5), C=3, nu=nu, tol=1e-9).fit(TRAIN, CLASSES % classes)
    theirs = svm.SVC(C=3) if nu is None else svm.NuSVC(nu=nu)
    theirs.set_params(gamma=1 / 50, tol=1e-9).fit(TRAIN, CLASSES % classes)
    assert np.array_equal(ours.predict(QUERIES), theirs.predict(QUERIES))
    assert_close(ours.decision_function(QUERIES), theirs.decision_function(QUERIES), 1e-4)


def test_svm_approx_agrees_with_scikit_learn():
    expected = svm.SVR(gamma=1 / 50, tol=1e-9).fit(TRAIN, TARGETS).predict(QUERIES)
    ours = SvmApprox(RBFKernel(sigma=5), tol=1e-9).fit(TRAIN, TARGETS)
    assert_close(ours.predict(QUERIES), expected, 1e-5)
    assert SvmApprox(epsilon=99).fit(TRAIN, 0 * TARGETS + 7).predict(QUERIES[:1]).tolist() == [7]


def test_an_svm_predicts_from_its_support_vectors_alone():
    seen = set()

    def product(a, b):
        seen.add(b)
        return a * b

    model = SvmClass(product, C=100).fit([-9, -5, -1, 1, 5, 9], list("aaabbb"))
    seen.clear()
    assert model.predict([-0.1, 0.1]).tolist() == ["a", "b"]
    assert seen == {-1, 1}


def test_dissimilarity_repr_embeds_against_its_prototypes():
    for prototypes, count in ("all", 100), ("random", 4), ("k-medoids", 4):
        embedding = DissimilarityRepr(prototypes=prototypes, n_prototypes=4, random_state=0).fit(
            TRAIN
        )
        chosen = TRAIN[embedding.prototype_indices_]
        assert len(chosen) == count
        assert_close(
            embedding.transform(QUERIES), np.linalg.norm(QUERIES[:, None] - chosen, axis=2)
        )
    both = DissimilarityRepr([spare.Euclidean(), Dtw()], scale=True).fit_transform(TRAIN)
    assert_close([2 * half.var(axis=0).sum() for half in np.hsplit(both, 2)], [1, 1])
    model = make_pipeline(DissimilarityRepr(), LogisticRegression())
    assert model.fit(["cat", "cart", "horse", "house"], [0, 0, 1, 1]).predict(["mouse"]) == 1
