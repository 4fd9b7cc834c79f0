import pickle

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from support import assert_close, assert_interruptible

import spare
from spare import Bsas, Centroid, Dtw, Kmeans, Levenshtein, MinSod

BLOBS, GROUPS = make_blobs(150, 4, centers=3, random_state=1)


def test_vector_representatives_follow_their_definitions():
    X, query = BLOBS[:40] * 1e3, BLOBS[50] * 1e3
    gap = query - X.mean(axis=0)
    assert_close(Centroid().fit(X).diss(query), np.linalg.norm(gap))
    assert_close(Centroid(lambda a, b: abs(a - b).max()).fit(X).diss(query), abs(gap).max())
    inverse = 40 * np.linalg.inv(2 * np.eye(4) + 40 * np.cov(X.T, bias=True))
    spread = spare.Mahalanobis(2).fit(X)
    np.testing.assert_allclose(spread.inverse_covariance_, inverse, rtol=1e-9)
    assert_close(spread.diss(query), np.sqrt(gap @ inverse @ gap), 1e-10)
    inputs = np.vstack([np.column_stack([X[:, :3], np.ones(40)]), 1e-3 * np.eye(4)])
    plane = np.linalg.lstsq(inputs, np.append(X[:, 3], np.zeros(4)))[0]
    assert_close(spare.Rlse().fit(X).hyperplane_, plane, 1e-9)
    box = spare.FuzzyHyperbox(membership="trapezoidal").update([0, 0.5]).update([0.5, 0])
    assert (box.eval([0.75, 0.25]), box.corners_.tolist()) == (0.75, [[0, 0], [0.5, 0.5]])


@pytest.mark.parametrize("kind", [MinSod, spare.FuzzyMinSod, spare.PFuzzyMinSod])
def test_min_sod_is_exact_within_its_cache_and_resumes_after_pickling(kind):
    sods = (spare.Euclidean().pairwise(BLOBS) ** 2).sum(axis=0)
    assert (kind(cache_size=150, power=2).fit(BLOBS).medoid_ == BLOBS[sods.argmin()]).all()
    resumed = pickle.loads(pickle.dumps(kind(cache_size=6).fit(BLOBS[:70]))).partial_fit(BLOBS[70:])
    assert np.array_equal(resumed.samples_, kind(cache_size=6).fit(BLOBS).samples_)
    assert_close(resumed.sods_, spare.Euclidean().pairwise(resumed.samples_).sum(axis=0))
    assert resumed.count == 150


def test_fuzzy_min_sod_applies_its_membership_to_plain_distances():
    model = spare.FuzzyMinSod(power=2, membership=spare.Gaussian(0, 2)).fit([0, 2, 3])
    assert_close(model.memberships_, np.exp(-np.array([4, 0, 1]) / 8))
    assert_close(model.eval(6), np.exp(-2))
    with pytest.raises(ValueError, match="empty"):
        MinSod().diss(1)


@pytest.mark.parametrize(("dimension", "k"), [(2, 5), (9, 20), (40, 9)])
def test_kmeans_with_centroids_is_lloyds_algorithm(dimension, k):
    X = np.random.default_rng(k).normal(size=(900, dimension))
    ours = Kmeans(k, init="first").fit(X)
    theirs = KMeans(k, init=X[:k], n_init=1, tol=0).fit(X)
    assert np.array_equal(ours.labels_, theirs.labels_)
    assert_close(ours.inertia_, theirs.inertia_)
    assert_close([model.mean_ for model in ours.representatives_], theirs.cluster_centers_)
    assert_close(ours.transform(X), theirs.transform(X), 1e-9)


@pytest.mark.parametrize(
    "init",
    [
        spare.KmeansPlusPlus(),
        spare.FirstK(),
        spare.RandomK(),
        spare.ProbabilisticDiss(),
        spare.SamplingSeeding(),
        spare.DbcrimesInit(radius=6, sigma=1),
        spare.Dbcrimes2Init(radius=6, sigma=1),
    ],
    ids=repr,
)
def test_every_initialiser_leads_to_the_blobs(init):
    order = np.argsort(np.arange(150) % 50 * 3 + np.sort(GROUPS), kind="stable")
    rows = np.argsort(GROUPS, kind="stable")[order]
    kmeans = Kmeans(3, MinSod(cache_size=10), init, n_init=6, random_state=0).fit(BLOBS[rows])
    assert adjusted_rand_score(kmeans.labels_, GROUPS[rows]) == 1


@pytest.mark.parametrize(
    "representative",
    [MinSod(cache_size=3), spare.Mahalanobis(), spare.Rlse(), spare.FuzzyHyperbox(0.1)],
    ids=repr,
)
def test_labels_are_the_nearest_models_for_any_thread_count(representative):
    first, second = (Kmeans(4, representative, random_state=0, n_jobs=n).fit(BLOBS) for n in (1, 3))
    assert np.array_equal(first.labels_, second.labels_)
    assert np.array_equal(first.labels_, first.predict(BLOBS))
    by_hand = [[model.diss(x) for model in first.representatives_] for x in BLOBS[:5]]
    assert_close(first.transform(BLOBS[:5]), by_hand)


def test_graphs_are_clustered():
    X, y = spare.datasets.make_markov_graphs(40, separation=0.15)
    kmeans = Kmeans(2, random_state=0).fit(X)
    assert adjusted_rand_score(kmeans.labels_, y) == 1
    assert np.array_equal(kmeans.predict(X.to_networkx()), kmeans.labels_)


def test_ragged_series_are_clustered_and_predicted():
    kmeans = Kmeans(2, MinSod(Dtw()), random_state=0).fit([[0, 0], [0, 0, 0], [9, 9], [9] * 4])
    first, second, third, fourth = kmeans.labels_
    assert first == second != third == fourth == kmeans.predict([[9] * 7])[0]


def test_too_few_distinct_samples_end_with_a_warning():
    with pytest.warns(ConvergenceWarning, match="Only 2 samples differ"):
        kmeans = Kmeans(3, MinSod(Levenshtein()), random_state=0).fit(["a", "a", "a", "b"])
    assert (kmeans.inertia_, len(kmeans.representatives_)) == (0, 2)


def test_ctrl_c_ends_clustering():
    X = np.random.default_rng(0).normal(size=(3000, 600))
    assert_interruptible(lambda: Kmeans(20, Dtw()).fit(X))


def plain_bsas(X, theta, scheme):
    members, labels = [[X[0]]], {0: 0}
    for founding in (True, False):
        for i in sorted(set(range(len(X))) - set(labels)):
            distances = [np.linalg.norm(X[i] - np.mean(part, axis=0)) for part in members]
            if founding and min(distances) > theta:
                labels[i] = len(members)
                members.append([X[i]])
            elif not founding or scheme == "basic":
                labels[i] = np.argmin(distances)
                members[labels[i]].append(X[i])
    return [labels[i] for i in range(len(X))]


@pytest.mark.parametrize("scheme", ["basic", "modified"])
@pytest.mark.parametrize("kind", [Bsas, spare.MTBsas])
def test_bsas_follows_its_definition(kind, scheme):
    assert kind(3, scheme=scheme).fit(BLOBS).labels_.tolist() == plain_bsas(BLOBS, 3, scheme)
    with pytest.warns(UserWarning, match="max_clusters=2 forced"):
        kind(3, max_clusters=2, scheme=scheme).fit(BLOBS)


def test_bsas_partitions_bisect_where_the_counts_differ():
    partitions = spare.BsasPartitions(0, 8, 1).fit([[0], [2.5]])
    assert partitions.thetas_.tolist() == [0, 8, 4, 2, 3]
    assert partitions.labels_[:, 1].tolist() == [1, 0, 0, 1, 0]


def test_cluster_based_learners_report_their_reliability():
    X, clustering = [[0], [10], [1], [2], [1]], Kmeans(2, init="first")
    scbc = spare.Scbc(clustering).fit(X, list("acbaa"))
    assert scbc.predict([[3], [8]]).tolist() == ["a", "c"]
    assert_close(scbc.reliability([[3], [8]]), [2 / 3, 1])
    ucbc = spare.Ucbc(clustering).fit(X)
    assert (ucbc.predict([[7]])[0], ucbc.reliability([[7]])[0]) == (1, 0.5)


def test_rlrpa_learns_a_stream_in_any_pieces():
    assert_close(spare.Rlrpa().fit([[1], [1]]).strengths_, [0.108891])
    words = ["cat", "horse", "cart", "house", "cat", "elephant", "cats"]
    whole = spare.Rlrpa(theta=1).fit(words)
    pieces = spare.Rlrpa(theta=1).partial_fit(words[:2]).partial_fit(words[2:])
    assert np.array_equal(whole.strengths_, pieces.strengths_)
    assert pieces.predict(["hat", "mouse", "elephants"]).tolist() == [2, 3, 0]
    pieces.filter_receptors(2).sort_receptors()
    assert [model.medoid_ for model in pieces.representatives_] == ["cat", "horse"]
