"""Weights, probabilities, exact labels, tables and ownership, in the learners and searches."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import coo_array, csr_array
from sklearn import ensemble, neighbors, svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_blobs, make_classification
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from support import assert_close

import spare
from spare import (
    AutoClass,
    DissimilarityRepr,
    GeneticSearch,
    KnnApprox,
    KnnClass,
    RBFKernel,
    SvmApprox,
    SvmClass,
    TreesApprox,
    TreesClass,
)
from spare.search.folds import make_folds

X, Y = make_blobs(160, 3, centers=4, cluster_std=4, random_state=0)
TRAIN, CLASSES, QUERIES = X[:100], Y[:100], X[100:]
TARGETS = np.sin(TRAIN[:, 0] / 3) + TRAIN[:, 1] / 9
WEIGHTS = np.random.default_rng(0).integers(0, 4, 100)


def test_an_svms_weights_are_repeats_of_its_samples():
    rows = np.arange(100).repeat(WEIGHTS)
    ours = SvmClass(RBFKernel(sigma=5), tol=1e-9).fit(TRAIN, CLASSES, WEIGHTS)
    theirs = svm.SVC(gamma=1 / 50, tol=1e-9).fit(TRAIN[rows], CLASSES[rows])
    assert_close(ours.decision_function(QUERIES), theirs.decision_function(QUERIES), 1e-4)
    assert set(ours.support_) == set(rows[theirs.support_])
    ours = SvmApprox(RBFKernel(sigma=5), tol=1e-9).fit(TRAIN, TARGETS, WEIGHTS)
    theirs = svm.SVR(gamma=1 / 50, tol=1e-9).fit(TRAIN[rows], TARGETS[rows])
    assert_close(ours.predict(QUERIES), theirs.predict(QUERIES), 1e-4)
    for bad, message in (-WEIGHTS, "negative"), (WEIGHTS[1:], "shape"), (0 * WEIGHTS, "zero"):
        with pytest.raises(ValueError, match=message):
            SvmClass().fit(TRAIN, CLASSES, bad)


@pytest.mark.parametrize(("classes", "C"), [(2, 1), (2, 100), (4, 10)])
def test_svm_probabilities_are_as_good_as_those_calibrated_by_refitting(classes, C, tmp_path):
    X, y = make_classification(2300, 8, n_informative=6, n_classes=classes, random_state=0)
    model = SvmClass(C=C).fit(X[:300], y[:300])
    spare.save(model, tmp_path / "svm")
    shares = model.predict_proba(X[300:])
    refitted = CalibratedClassifierCV(SvmClass(C=C), ensemble=False).fit(X[:300], y[:300])
    assert log_loss(y[300:], shares) < 1.08 * log_loss(y[300:], refitted.predict_proba(X[300:]))
    assert np.array_equal(shares.argmax(axis=1), model.predict(X[300:]))
    assert_close(shares.sum(axis=1), 1)
    assert np.array_equal(spare.load(tmp_path / "svm").predict_proba(X[300:]), shares)


def test_a_search_scores_an_svms_probabilities_as_plain_cross_validation_does():
    model, options = SvmClass(RBFKernel(sigma=5)), {"cv": KFold(3), "scoring": "neg_log_loss"}
    search = GeneticSearch(model, {"C": [1]}, **options).fit(TRAIN, CLASSES)
    plain = cross_val_score(model, TRAIN, CLASSES, **options)
    assert search.best_score_ == pytest.approx(plain.mean())


def test_knn_approx_predicts_several_outputs():
    targets = np.column_stack([TARGETS, CLASSES])
    expected = neighbors.KNeighborsRegressor(weights="distance").fit(TRAIN, targets)
    assert_close(
        KnnApprox(weights="distance").fit(TRAIN, targets).predict(QUERIES),
        expected.predict(QUERIES),
        1e-9,
    )
    assert GeneticSearch(KnnApprox()).fit(TRAIN, targets).predict(QUERIES).shape == (60, 2)


CLASSIFIERS = [
    KnnClass(k=1),
    SvmClass(C=100),
    spare.MMNet(penalty=0.01),
    TreesClass("extra", 10, random_state=0),
    GeneticSearch(KnnClass(), cv=2, random_state=0),
    AutoClass(budget=1, cv=2, random_state=0),
]


def named(model):
    return type(model).__name__


@pytest.mark.parametrize("model", CLASSIFIERS, ids=named)
def test_sparse_matrices_are_their_dense_form(model):
    expected = model.fit(TRAIN, CLASSES).predict(QUERIES)
    assert np.array_equal(
        model.fit(coo_array(TRAIN), CLASSES).predict(csr_array(QUERIES)), expected
    )


@pytest.mark.parametrize("model", CLASSIFIERS, ids=named)
@pytest.mark.parametrize(
    "labels", [[2**53, 2**53 + 1, 5], [2**63, 2**63 + 1, -1], [2**70, 2**70 + 1, 0]]
)
def test_large_whole_numbers_stay_distinct_classes(model, labels, tmp_path):
    points = np.repeat([[0.0], [10], [20]], 4, axis=0) + np.arange(12)[:, None] / 99
    y = [label for label in labels for _ in range(4)]
    spare.save(model.fit(points, y), tmp_path / "model")
    assert spare.load(tmp_path / "model").predict(points).tolist() == y


def test_large_classes_survive_nullable_columns_and_a_validation_set_of_another_type():
    points, y = [[0], [0.1], [9], [9.1]], [2**53, 2**53, 2**53 + 1, 2**53 + 1]
    for column in pd.Series(y, dtype="Int64"), pl.Series(y):
        assert KnnClass(k=1).fit(points, column).predict(points).tolist() == y
    search = GeneticSearch(KnnClass(), refit_on_validation=True)
    search.fit(points, y, validation=(points, np.array(y, np.uint64)))
    assert search.predict(points).tolist() == y


@pytest.mark.parametrize("model", CLASSIFIERS, ids=named)
def test_a_fitted_model_owns_its_samples_and_targets(model):
    samples, classes = TRAIN.copy(), CLASSES.copy()
    expected = model.fit(samples, classes).predict(QUERIES).copy()
    samples *= -1
    classes[:] = 0
    assert np.array_equal(model.predict(QUERIES), expected)


def test_a_fitted_model_owns_its_measure_and_its_numbers_to_predict(tmp_path):
    weights, targets = np.ones(3), TARGETS.copy()
    measure = spare.Euclidean(weights)
    model = KnnApprox(measure).fit(TRAIN, targets)
    expected = model.predict(QUERIES)
    weights[0], targets[:] = 99, 0
    model.measure_.set_params(weights=[0, 0, 1])
    spare.save(model, tmp_path / "model")
    for copy in model, spare.load(tmp_path / "model"):
        assert np.array_equal(copy.predict(QUERIES), expected)


@pytest.mark.parametrize("search", [GeneticSearch(KnnClass()), AutoClass(budget=1)], ids=named)
def test_groups_stay_whole_by_default(search):
    rng = np.random.default_rng(0)
    points, y = rng.normal(size=(20, 3)).repeat(5, axis=0), np.arange(100) // 5 % 2
    search.set_params(random_state=0)
    assert search.fit(points, y).best_score_ > 0.95
    assert search.fit(points, y, groups=np.arange(100) // 5).best_score_ < 0.8
    with pytest.raises(ValueError, match="either groups or validation"):
        search.fit(points, y, validation=(points, y), groups=y)


@pytest.mark.parametrize("cv", [4, GroupKFold(4)], ids=repr)
@pytest.mark.parametrize("names", [list("abcdefgh"), [-1, *range(2**63, 2**63 + 7)]], ids=repr)
def test_folds_hold_each_group_out_once(cv, names):
    codes = np.arange(48) % 8
    folds = make_folds(cv, codes % 2, True, 0, [names[code] for code in codes])
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(48))
    for train, test in folds:
        assert len(test) == 12
        assert not set(codes[train]) & set(codes[test])
        assert cv != 4 or sum(codes[test] % 2) == 6
    with pytest.raises(ValueError, match="missing"):
        make_folds(cv, codes % 2, True, 0, np.where(codes, codes, np.nan))


def test_a_precomputed_kernel_is_sliced_both_ways():
    gram, space = RBFKernel(sigma=5).gram(X), {"C": [0.01, 1, 100]}
    machine = svm.SVC(kernel="precomputed")
    ours = GeneticSearch(machine, space, cv=KFold(3), random_state=0).fit(gram, Y)
    assert ours.best_score_ == GridSearchCV(machine, space, cv=KFold(3)).fit(gram, Y).best_score_
    validation = gram[100:, :100], Y[100:]
    ours.fit(gram[:100, :100], CLASSES, validation=validation)
    assert ours.best_score_ == ours.score(*validation)


def test_a_search_weighs_its_fits_and_its_scores():
    weights, folds = WEIGHTS + 1.0, list(KFold(3).split(TRAIN))
    for model in SvmClass(RBFKernel(sigma=5)), svm.SVC():
        search = GeneticSearch(model, {"C": [1]}, cv=folds).fit(
            TRAIN, CLASSES, sample_weight=weights
        )
        scores = [
            model.fit(TRAIN[a], CLASSES[a], weights[a]).score(TRAIN[b], CLASSES[b], weights[b])
            for a, b in folds
        ]
        assert search.best_score_ == pytest.approx(np.mean(scores))
        expected = model.fit(TRAIN, CLASSES, weights).decision_function(QUERIES)
        assert_close(search.decision_function(QUERIES), expected)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("search", [GeneticSearch(KnnClass()), AutoClass(budget=1)], ids=named)
def test_refitting_on_validation_keeps_the_names_of_columns(search, frame):
    table = frame(dict(zip("abc", X.T, strict=True)))
    turned = table[["c", "a", "b"]]
    search.set_params(refit_on_validation=True, random_state=0)
    search.fit(table[:100], CLASSES, validation=(turned[100:], Y[100:]))
    assert search.feature_names_in_.tolist() == list("abc")
    assert np.array_equal(search.best_estimator_.predict(turned), search.predict(table))
    assert search.score(turned, Y) > 0.5


def mixed_table(count, seed):
    """The class needs both a text column and a number, and a tenth of a third column is missing."""
    rng = np.random.default_rng(seed)
    colour, size = rng.choice(["red", "green", "blue"], count), rng.normal(size=count)
    noise = np.where(rng.random(count) < 0.1, np.nan, rng.normal(size=count))
    table = pd.DataFrame({"colour": colour, "size": size + np.sign(size), "noise": noise})
    return table, (colour == "red") ^ (size > 0)


@pytest.mark.parametrize(
    "model",
    [
        KnnClass(k=1),
        KnnApprox(k=1),
        SvmClass(C=10),
        SvmApprox(C=10),
        TreesClass(n_estimators=30),
        TreesApprox("extra", 20, random_state=0),
        make_pipeline(DissimilarityRepr(), SvmClass(C=100)),
        GeneticSearch(KnnClass(), max_evaluations=8, random_state=0),
        AutoClass(budget=3, cv=2, random_state=0),
        spare.AutoApprox(budget=3, cv=2, random_state=0),
    ],
    ids=named,
)
def test_mixed_tables_are_matched_by_name(model, tmp_path):
    train, (table, y) = mixed_table(150, 0), mixed_table(60, 1)
    spare.save(model.fit(*train), tmp_path / "model")
    expected = model.predict(table)
    assert np.mean((expected > 0.5) == y) > 0.85
    turned, loaded = table[["noise", "size", "colour"]], spare.load(tmp_path / "model")
    for queries in turned, turned.to_dict("records"), pl.DataFrame(turned.to_dict("list")):
        assert np.array_equal(loaded.predict(queries), expected)
    with pytest.raises(ValueError, match="size"):
        model.predict(table.drop(columns="size"))


@pytest.mark.parametrize("classes", [2, 4])
def test_trees_predict_as_the_ensembles_that_they_were_copied_from(classes):
    y, queries = CLASSES % classes, np.vstack([QUERIES, TRAIN])
    forest = ensemble.ExtraTreesClassifier(9, criterion="entropy", random_state=1).fit(TRAIN, y)
    ours = TreesClass("extra", 9, random_state=1).fit(TRAIN, y)
    assert_close(ours.predict_proba(queries), forest.predict_proba(queries))
    gappy = np.where(queries > 8, np.nan, queries)
    table = pd.DataFrame(gappy, columns=list("abc"))
    options = {"max_iter": 9, "min_samples_leaf": 4, "l2_regularization": 1, "learning_rate": 0.3}
    booster = ensemble.HistGradientBoostingClassifier(**options).fit(gappy[60:], y)
    ours = TreesClass(n_estimators=9).fit(table[60:], y)
    assert_close(ours.predict_proba(table), booster.predict_proba(gappy))
    booster = ensemble.HistGradientBoostingRegressor(**options).fit(gappy[60:], TARGETS)
    ours = TreesApprox(n_estimators=9).fit(table[60:], TARGETS)
    assert_close(ours.predict(table), booster.predict(gappy))
