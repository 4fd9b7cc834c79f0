import numpy as np
import pytest
from min_max_reference import Index, memberships
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score
from support import assert_close, assert_conforms, assert_interruptible

from spare import MMNet


@pytest.mark.parametrize(
    ("algorithm", "boxes"), [("arc", [[0, 1], [11, 16]]), ("parc", [[0, 6], [11, 16]])]
)
def test_a_network_worked_by_hand(algorithm, boxes):
    net = MMNet(algorithm).fit(np.c_[[0, 1, 4, 6, 3, 11, 14, 16]], list("aaaabbbb"))
    assert (np.hstack([net.box_min_, net.box_max_]) * net.range_).tolist() == boxes
    assert net.box_classes_.tolist() == ["a", "b"]


@pytest.mark.parametrize("algorithm", ["arc", "parc"])
@pytest.mark.parametrize("seed", range(40))
def test_training_and_prediction_equal_the_definition(algorithm, seed):
    rng = np.random.default_rng(seed)
    count, dimension = rng.integers(10, 70), rng.choice([1, 2, 2, 3, 6])
    X = rng.random((count, dimension))
    if seed % 2:  # a grid has ties, touching boxes and coincident samples
        X = np.round(X * {1: 64, 2: 8}.get(dimension, 4)) / {1: 64, 2: 8}.get(dimension, 4)
    y = np.unique((3 * X[:, 0] + rng.normal(size=count)).clip(0, 3).astype(int), False, True)[1]
    settings = {
        "algorithm": algorithm,
        "penalty": rng.choice([0, 0.2, 0.5, 0.7]),
        "gamma": rng.choice([0.5, 1, 8]),
        "membership": str(rng.choice(["simpson", "trapezoidal"])),
        "pruning": str(rng.choice(["single", "block"])),
    }
    net = MMNet(**settings, normalize=False).fit(X, y)
    low, high, labels = Index(X, y, **settings).best
    assert (net.box_min_.tolist(), net.box_max_.tolist()) == (low.tolist(), high.tolist())
    assert net.box_classes_.tolist() == labels.tolist()

    queries = rng.integers(-16, 32, (50, dimension)) / 16
    by_box = memberships(low, high, queries, settings["gamma"], settings["membership"])
    scores = np.transpose([by_box[:, labels == c].max(axis=1, initial=0) for c in net.classes_])
    assert_close(net.class_scores(queries), scores)
    gaps = np.maximum(0, np.maximum(low - queries[:, None], queries[:, None] - high)).sum(axis=2)
    expected = [
        min(zip(-s[labels], g, labels, strict=True))[2] for s, g in zip(scores, gaps, strict=True)
    ]
    assert net.predict(queries).tolist() == expected


@pytest.mark.parametrize("algorithm", ["arc", "parc"])
def test_conforms_to_scikit_learn(algorithm):
    assert_conforms(MMNet(algorithm))


def test_scaling_and_constant_features_change_nothing():
    X, y = load_iris(return_X_y=True)
    assert cross_val_score(MMNet(), X, y).mean() > 0.9
    scaled = np.column_stack([X * [1024, 1, 1 / 64, 8], np.ones(len(X))])
    net = MMNet(n_jobs=3).fit(scaled, y)
    scaled[:, -1] = 99
    assert (net.predict(np.tile(scaled, (40, 1)))[-150:] == MMNet().fit(X, y).predict(X)).all()


def test_equal_centroids_and_neighbouring_doubles_are_cut():
    xor = [[0, 0], [1, 1], [0, 1], [1, 0]]
    assert MMNet(penalty=0).fit(xor, [0, 0, 1, 1]).predict(xor).tolist() == [0, 0, 1, 1]
    close = np.c_[[1 + 2**-52, 1 + 2**-51]]
    assert MMNet(penalty=0, normalize=False).fit(close, [0, 1]).predict(close).tolist() == [0, 1]


def test_contradictory_samples_are_set_aside():
    assert MMNet("parc").fit([[0], [0], [1]], [0, 1, 2]).predict([[0]]) == [2]
    with pytest.raises(ValueError, match="every sample coincides"):
        MMNet().fit([[0], [0]], [0, 1])


@pytest.mark.parametrize("name", ["algorithm", "penalty", "gamma", "membership", "normalize"])
def test_bad_parameters_are_refused(name):
    with pytest.raises(ValueError, match=name):
        MMNet(**{name: -1}).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize("algorithm", ["arc", "parc"])
def test_ctrl_c_ends_training(algorithm):
    rng = np.random.default_rng(0)
    X, y = rng.random((100_000, 4)), rng.integers(0, 2, 100_000)
    assert_interruptible(lambda: MMNet(algorithm).fit(X, y))
