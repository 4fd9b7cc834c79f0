"""Made centres, weights, caps, and the data that clusterings take and keep."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.exceptions import ConvergenceWarning
from support import assert_close, assert_conforms

import spare
from spare import Bsas, Dtw, Kmeans, MinSod
from spare.clustering.representatives import Center

BLOBS, GROUPS = make_blobs(90, 3, centers=3, cluster_std=3, random_state=1)
WEIGHTS = np.random.default_rng(0).integers(0, 4, 90)
WEIGHTS[:3] = 1


class Mean(Center):
    def __init__(self, measure=None, metric=False):
        self.measure, self.metric = measure, metric

    def _improve(self, measure, members, weights, start, job):
        return [np.average(list(members), axis=0, weights=weights)]

    def _cost_power(self, measure):
        return 2

    def _descends(self, measure):
        return self.metric


class Consensus(Center):
    def __init__(self, measure=None):
        self.measure = measure

    def _improve(self, measure, members, weights, start, job):
        return ["".join(max(column, key=column.count) for column in zip(*members, strict=True))]


@pytest.mark.parametrize(("metric", "n_jobs"), [(False, 1), (True, 2), (False, 9)])
def test_kmeans_with_a_made_mean_is_lloyds_algorithm(metric, n_jobs):
    ours = Kmeans(5, Mean(metric=metric), "first", n_jobs=n_jobs).fit(BLOBS, None, WEIGHTS + 1)
    theirs = KMeans(5, init=BLOBS[:5], tol=0).fit(BLOBS, None, WEIGHTS + 1)
    assert np.array_equal(ours.labels_, theirs.labels_)
    assert np.array_equal(ours.predict(BLOBS), theirs.labels_)
    assert_close(ours.cluster_centers_, theirs.cluster_centers_)
    assert_close(ours.inertia_, theirs.inertia_)


def test_a_centre_may_be_a_new_string_series_or_graph():
    words = ["xbc", "ppq", "axc", "pqp", "abx", "qpp"]
    assert Kmeans(2, Consensus(), "first").fit(words).cluster_centers_ == ["abc", "ppp"]
    series = [[0, 2, 0], [9, 9], [0, 4, 0], [7, 9]]
    for model in Kmeans(2, Mean(Dtw()), "first"), Bsas(3, Mean(Dtw())):
        assert [center.tolist() for center in model.fit(series).cluster_centers_] == [
            [0, 3, 0],
            [8, 9],
        ]
        assert model.predict([[8] * 5, [0, 0, 3, 0]]).tolist() == [1, 0]

    class Point(Consensus):
        def _improve(self, measure, members, weights, start, job):
            x = np.average([graph.vertex_attrs["x"][0] for graph in members], weights=weights)
            return [spare.Graph(1, [], {"x": [x]})]

    graphs = [spare.Graph(1, [], {"x": [x]}) for x in (0.0, 9.0, 1.0, 8.5)]
    kmeans = Kmeans(2, Point(), "first").fit(graphs)
    assert [graph.vertex_attrs["x"][0] for graph in kmeans.cluster_centers_] == [0.5, 8.75]


def test_a_made_centre_goes_on_learning_after_pickling():
    model = pickle.loads(pickle.dumps(Mean().fit(BLOBS[:50]))).partial_fit(BLOBS[50:89])
    assert_close(model.update(BLOBS[89]).center_, BLOBS.mean(axis=0))
    assert model.count == 90


def test_an_error_in_making_a_centre_reaches_the_caller():
    with pytest.raises(ValueError, match="zip"):
        Kmeans(2, Consensus(), "first", n_jobs=2).fit(["a", "bbbbb", "aa", "bbbb"])


@pytest.mark.parametrize(
    "model",
    [
        spare.Centroid(),
        spare.Mahalanobis(),
        spare.Rlse(),
        spare.FuzzyHyperbox(0.1),
        MinSod(None, 300),
    ],
    ids=repr,
)
@pytest.mark.parametrize("k", [1, 3])
def test_a_weight_is_as_many_copies(model, k):
    weighted = Kmeans(k, model, "first").fit(BLOBS, sample_weight=WEIGHTS)
    repeated = Kmeans(k, model, "first").fit(BLOBS.repeat(WEIGHTS, axis=0))
    assert_close(weighted.transform(BLOBS), repeated.transform(BLOBS), 1e-7)
    assert_close(weighted.inertia_, repeated.inertia_, 1e-7)
    assert np.array_equal(weighted.labels_, weighted.predict(BLOBS))


def test_weights_steer_a_medoid_beyond_its_cache_and_the_seeds():
    X = np.arange(2000.0)[:, None]
    kmeans = Kmeans(1, MinSod(), random_state=0).fit(X, sample_weight=X[:, 0])
    assert abs(kmeans.cluster_centers_[0, 0] - 2000 / np.sqrt(2)) < 20
    for init in "k-means++", "random", spare.SamplingSeeding():
        weights = np.isin(X[:, 0], [700, 900])
        kmeans = Kmeans(2, init=init).fit(X, sample_weight=weights)
        assert sorted(kmeans.medoid_indices_) == sorted(kmeans.cluster_centers_[:, 0]) == [700, 900]


@pytest.mark.parametrize(
    ("weights", "message"),
    [([1, 1], "shape"), ([1, -1, 1], "Sample 1"), ([0, 0, 0], "zero"), ([1, 0, 0], "1 have")],
)
def test_bad_weights_are_refused(weights, message):
    with pytest.raises(ValueError, match=message):
        Kmeans().fit(BLOBS[:3], sample_weight=weights)


def test_kmeans_reports_the_members_nearest_to_its_centres():
    kmeans = Kmeans(3, random_state=0).fit(BLOBS)
    assert np.array_equal(kmeans.medoid_indices_, kmeans.transform(BLOBS).argmin(axis=0))
    kmeans = Kmeans(3, MinSod(), random_state=0).fit(BLOBS)
    assert np.array_equal(BLOBS[kmeans.medoid_indices_], kmeans.cluster_centers_)


@pytest.mark.parametrize(
    ("model", "category", "cap"),
    [
        (Kmeans(9, init="first", max_iter=1), ConvergenceWarning, "max_iter=1"),
        (Kmeans("auto", max_k=2, random_state=0), UserWarning, "max_k=2"),
        (Bsas(1, max_clusters=2), UserWarning, "max_clusters=2"),
        (spare.BsasPartitions(1, 9, 4, max_clusters=2), UserWarning, "max_clusters=2"),
        (spare.Ucbc(Bsas(1, max_clusters=2)), UserWarning, "max_clusters=2"),
        (spare.Rlrpa(1, max_receptors=2), UserWarning, "max_receptors=2"),
    ],
)
def test_a_cap_that_changes_the_result_warns(model, category, cap):
    with pytest.warns(category, match=cap):
        model.fit(BLOBS)


LEARNERS = [
    lambda model: Kmeans(3, model, random_state=0),
    lambda model: Bsas(9, model),
    lambda model: spare.Rlrpa(9, model),
    lambda model: spare.Scbc(Kmeans(3, model), 0),
    lambda model: spare.Ucbc(Kmeans(3, model), 0),
]


@pytest.mark.parametrize("make", LEARNERS)
def test_sparse_matrices_give_what_dense_ones_do(make):
    X = BLOBS * (BLOBS > -3)
    expected = make(None).fit(X, GROUPS).predict(X)
    assert np.array_equal(make(None).fit(csr_array(X), GROUPS).predict(csr_array(X)), expected)


@pytest.mark.parametrize("make", LEARNERS)
@pytest.mark.parametrize("wrap", [lambda measure: measure, MinSod])
def test_a_fitted_model_owns_its_data_and_its_measure(make, wrap):
    X, weights = BLOBS.copy(), np.ones(3)
    measure = spare.Euclidean(weights)
    model = make(wrap(measure)).fit(X, GROUPS)
    expected = model.predict(BLOBS)
    X *= -1
    weights[0] = 0
    measure.set_params(weights=[0, 0, 1])
    for kept in getattr(model, "representatives_", []):
        assert list(kept.measure.weights) == [1, 1, 1]
    assert np.array_equal(model.predict(BLOBS), expected)


def test_a_representative_owns_samples_that_are_objects():
    sets = [{1}, {1, 2}, {1, 2, 3}]
    model = MinSod(lambda a, b: len(a ^ b)).fit(sets)
    sets[1].clear()
    assert model.medoid_ == {1, 2}


TABLE = pd.DataFrame(
    {
        "size": [1, 9, 1.1, np.nan, 0.9, 9.2, 1, 8.8],
        "color": ["red", "blue"] * 4,
        "ripe": [True, False] * 4,
    }
)


@pytest.mark.parametrize(
    "model",
    [
        Kmeans(2, random_state=0),
        Kmeans(2, init=spare.SamplingSeeding()),
        Bsas(1.4),
        spare.Rlrpa(1.4),
        spare.Scbc(Kmeans(2), 0),
        spare.Ucbc(random_state=0),
    ],
    ids=repr,
)
def test_mixed_tables_are_clustered_with_columns_matched_by_name(model, tmp_path):
    spare.save(model.fit(TABLE, [0, 1] * 4), tmp_path / "model.spare")
    labels = spare.load(tmp_path / "model.spare").predict(TABLE[["ripe", "size", "color"]])
    assert labels.tolist() in ([0, 1] * 4, [1, 0] * 4)
    with pytest.raises(ValueError, match="color"):
        model.predict(TABLE[["size", "ripe"]])


def test_a_representative_matches_columns_by_name():
    frame = pd.DataFrame(BLOBS, columns=list("abc"))
    for model in spare.Centroid().fit(frame), Kmeans(1).fit(frame).representatives_[0]:
        assert_close(model.distances(frame[list("cab")]), model.distances(frame))


def test_kmeans_conforms_to_scikit_learn():
    checks = [f"check_sample_weight_equivalence_on_{form}_data" for form in ("dense", "sparse")]
    assert_conforms(Kmeans(3), dict.fromkeys(checks, "other rows draw other seeds"))
