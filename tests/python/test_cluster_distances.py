"""Kmedoids, Agglomerative, Dbscan and the choice of k, against definitions and peers."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.cluster import DBSCAN, AgglomerativeClustering
from sklearn.datasets import make_blobs, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score, silhouette_score
from support import assert_close, assert_conforms, assert_interruptible

import spare
from spare import Agglomerative, Dbscan, Kmeans, Kmedoids
from spare.clustering import kmedoids
from spare.execution import jobs

BLOBS, GROUPS = make_blobs(120, 4, centers=4, random_state=1)
MATRIX = spare.Euclidean().pairwise(BLOBS)


@pytest.mark.parametrize("seed", range(24))
def test_no_swap_improves_kmedoids(seed):
    rng = np.random.default_rng(seed)
    count, k = rng.integers(12, 150), 1 + seed % 8
    D = rng.integers(1, 30, (count, count)) * (1 - np.eye(count))
    D = D if seed % 3 == 0 else D + D.T
    weights = rng.integers(0, 4, count) + (np.arange(count) < k)
    model = Kmedoids(k, "precomputed", random_state=seed).fit(D, sample_weight=weights)
    medoids = model.medoid_indices_
    assert len(medoids) == k
    assert weights[medoids].all()
    assert np.array_equal(model.labels_, D[:, medoids].argmin(axis=1))
    assert np.array_equal(model.labels_, model.predict(D))
    assert model.inertia_ == weights @ D[:, medoids].min(axis=1)
    for slot in range(k):
        others = D[:, np.delete(medoids, slot)].min(axis=1, initial=np.inf)
        assert (weights @ np.minimum(D, others[:, None]))[weights > 0].min() >= model.inertia_


@pytest.mark.parametrize("max_samples", [60, 30])
@pytest.mark.filterwarnings("ignore:The matrix of")
def test_kmedoids_measures_from_the_medoid(max_samples):
    def uphill(a, b):
        return 9 * (b - a) if b > a else a - b

    model = Kmedoids(1, uphill, max_samples=max_samples, random_state=0).fit(list(range(51)))
    assert model.cluster_centers_ == [45]
    assert model.inertia_ == model.transform(list(range(51))).sum()


def test_kmedoids_on_subsets_is_nearly_as_cheap_and_the_same_on_any_threads():
    X = make_blobs(1500, 3, centers=7, cluster_std=2, random_state=0)[0]
    X[700:703] += 500
    whole = Kmedoids(8, n_init=3, random_state=0).fit(X)
    with pytest.warns(UserWarning, match="max_samples"):
        one, three = (Kmedoids(8, max_samples=150, random_state=0, n_jobs=n).fit(X) for n in (1, 3))
    assert one.inertia_ < 1.01 * whole.inertia_
    assert np.array_equal(one.labels_, three.labels_)
    assert np.array_equal(one.labels_, one.predict(X))
    assert np.array_equal(one.cluster_centers_, X[one.medoid_indices_])


def test_a_matrix_that_cannot_fit_is_avoided_or_refused(monkeypatch):
    for module in jobs, kmedoids:
        monkeypatch.setattr(module, "memory_limit", lambda: 400_000)
    X, y = make_blobs(2000, 4, centers=4, random_state=1)
    tracemalloc.start()
    with pytest.warns(UserWarning, match="random"):
        model = Kmedoids("auto", random_state=0).fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4e6
    assert adjusted_rand_score(model.labels_, y) > 0.99
    with pytest.raises(MemoryError, match="Kmedoids and Dbscan"):
        Agglomerative(4).fit(X)


def test_ctrl_c_ends_kmedoids():
    matrix = spare.Euclidean().pairwise(BLOBS.repeat(4, axis=0))
    assert_interruptible(lambda: Kmedoids(9, "precomputed", n_init=10**6).fit(matrix))


@pytest.mark.parametrize("linkage", ["average", "complete", "single", "ward"])
@pytest.mark.parametrize("cut", [{"k": 7}, {"threshold": 2.5}])
def test_agglomerative_agrees_with_scikit_learn(linkage, cut):
    theirs = AgglomerativeClustering(
        cut.get("k"), linkage=linkage, distance_threshold=cut.get("threshold")
    ).fit(BLOBS)
    for measure, X in (None, BLOBS), ("precomputed", MATRIX):
        ours = Agglomerative(measure=measure, linkage=linkage, **cut).fit(X)
        assert adjusted_rand_score(ours.labels_, theirs.labels_) == 1
        assert np.array_equal(ours.predict(X[::3]), ours.labels_[::3])


def test_agglomerative_cuts_through_ties_and_averages_directions():
    assert [Agglomerative(k).fit(list("abcde")).k_ for k in range(1, 6)] == [1, 2, 3, 4, 5]
    assert Agglomerative(1, "precomputed").fit([[0, 1], [3, 0]]).linkage_[0, 2] == 2
    assert Agglomerative(1, lambda a, b: 3 * max(a - b, 0)).fit([0, 2]).linkage_[0, 2] == 3


@pytest.mark.parametrize("radius", [0.9, 1.3, 2])
def test_dbscan_agrees_with_scikit_learn(radius):
    weights = np.arange(120) % 3
    theirs = DBSCAN(radius, min_samples=4).fit(BLOBS, None, weights)
    for measure, X in (None, BLOBS), ("precomputed", MATRIX):
        ours = Dbscan(radius, measure, 4).fit(X, None, weights)
        assert np.array_equal(ours.labels_, theirs.labels_)
        assert np.array_equal(ours.core_sample_indices_, theirs.core_sample_indices_)
        assert np.array_equal(ours.predict(X) < 0, ours.labels_ < 0)


def test_dbscan_counts_duplicates_and_finds_a_radius():
    assert Dbscan(0, min_samples=2).fit(list("abaca")).labels_.tolist() == [0, -1, 0, -1, 0]
    assert Dbscan(0).fit(["a"]).predict(["a"]).tolist() == [-1]
    X, y = make_moons(400, noise=0.05, random_state=0)
    model = Dbscan().fit(np.vstack([X, [[5, 5], [-4, 3]]]))
    assert model.labels_[-2:].tolist() == [-1, -1]
    assert adjusted_rand_score(model.labels_[:-2], y) > 0.95


@pytest.mark.parametrize("kind", [Kmeans, Kmedoids, Agglomerative])
def test_auto_takes_the_best_silhouette(kind):
    seed = {} if kind is Agglomerative else {"random_state": 0}
    model = kind("auto", max_k=7, **seed).fit(BLOBS)
    assert adjusted_rand_score(model.labels_, GROUPS) == 1
    scores = {k: silhouette_score(BLOBS, kind(k, **seed).fit_predict(BLOBS)) for k in range(2, 8)}
    assert model.silhouettes_ == pytest.approx(scores)
    assert not hasattr(model.set_params(k=2).fit(BLOBS), "silhouettes_")
    assert kind("auto").fit(["a"] * 4).k_ == 1
    assert kind("auto").fit(list("aabbcc")).k_ == 3


@pytest.mark.parametrize("kind", [Kmeans, Kmedoids, Agglomerative])
def test_too_few_distinct_samples_and_missing_strings_get_a_message(kind):
    with pytest.warns(ConvergenceWarning, match=r"Only 2 samples differ.*k=3"):
        assert kind(3).fit(list("abab")).k_ == 2
    with pytest.raises(ValueError, match="k=5"):
        kind(5).fit(list("abab"))
    for X in ["a", None, "b"], pd.DataFrame({"name": ["a", None, "b"]}):
        with pytest.raises(ValueError, match="Sample 1 is missing"):
            kind(2).fit(X)


@pytest.mark.parametrize("kind", [Kmedoids, Agglomerative, Dbscan])
def test_a_bad_matrix_is_refused(kind):
    for matrix in [[0, -1], [1, 0]], [[0, 1], [np.nan, 0]], [[0, 1, 2], [1, 0, 2]]:
        with pytest.raises(ValueError, match=r"at least 0|square"):
            kind(1, "precomputed").fit(matrix)


TABLE = pd.DataFrame({"size": [1, 9, 1.1, np.nan, 0.9, 9.2], "color": ["red", "blue"] * 3})
SAMPLES = {
    "graphs": spare.GraphSet([spare.Graph(2, [(0, 1)], {"x": [x, x]}) for x in [0.0, 9.0] * 3]),
    "series": [[0, 0], [9, 9], [0, 1, 0], [9, 8, 9], [0], [9] * 4],
    "strings": ["cat", "horse", "cart", "house", "car", "mouse"],
    "table": TABLE,
    "vectors": np.array([[0.0], [9], [0.1], [9.1], [0.2], [9.2]]),
}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("model", [Kmedoids(), Agglomerative(2), Dbscan(min_samples=3)], ids=repr)
def test_any_samples_are_clustered_saved_and_predicted(model, name, tmp_path):
    X = SAMPLES[name]
    if isinstance(model, Dbscan):
        model.radius = {"series": 2, "strings": 2, "table": 1.2}.get(name, 0.2)
    given = X.copy() if name == "vectors" else X
    labels = model.fit_predict(given)
    assert labels.tolist() in ([0, 1] * 3, [1, 0] * 3)
    if name == "vectors":
        given *= -1
    spare.save(model, tmp_path / "model.spare")
    queries = X[["color", "size"]] if name == "table" else X
    assert np.array_equal(spare.load(tmp_path / "model.spare").predict(queries), labels)


def test_kmedoids_serves_the_recognisers():
    ucbc = spare.Ucbc(Kmedoids(4), 0).fit(BLOBS)
    first, second = np.sort(MATRIX[:, ucbc.clustering_.medoid_indices_]).T[:2]
    assert_close(ucbc.reliability(BLOBS), 1 - first / second)
    given = spare.Ucbc(Kmedoids(4, "precomputed"), 0).fit(MATRIX)
    assert_close(given.reliability(MATRIX), 1 - first / second)
    assert spare.Scbc(Kmedoids(4)).fit(BLOBS, GROUPS).score(BLOBS, GROUPS) == 1


@pytest.mark.parametrize("model", [Kmedoids(3), Agglomerative(3), Dbscan(0.5)], ids=repr)
def test_they_conform_to_scikit_learn(model):
    checks = [f"check_sample_weight_equivalence_on_{form}_data" for form in ("dense", "sparse")]
    assert_conforms(model, dict.fromkeys(checks, "clusters are numbered by the order of the rows"))


def test_the_pictures_show_the_tree_the_scores_and_the_counts():
    model = Agglomerative().fit(["$a$", "horse", "$b$", "house"])
    tree, scores, counts = Figure().subplots(3)
    spare.plot.dendrogram(model, ["$a$", "horse", "$b$", "house"], ax=tree)
    assert {label.get_text() for label in tree.get_yticklabels()} >= {r"\$a\$", "horse"}
    assert [link[1, 0] for link in tree.collections[0].get_segments()] == [1, 1, 5]
    spare.plot.silhouettes(model, scores)
    assert_close(scores.lines[1].get_xydata(), [[2, 0.8]])
    spare.plot.contingency(list("aabbb"), [1, 1, 0, 0, -1], counts)
    assert counts.images[0].get_array().tolist() == [[2, 0, 0], [0, 2, 1]]
    assert [label.get_text() for label in counts.get_xticklabels()] == ["1", "0", "noise"]
    with pytest.raises(ValueError, match="auto"):
        spare.plot.silhouettes(Agglomerative(2).fit(BLOBS))
