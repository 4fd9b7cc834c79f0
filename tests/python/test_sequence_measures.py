import dtaidistance.dtw_ndim
import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from support import assert_close

import spare
from spare import CBMF, Dtw, Levenshtein, SquaredEuclidean


def path_costs(a, b, cost):
    """Yield the cost of every warping path."""
    here = cost(a[0], b[0])
    if len(a) == len(b) == 1:
        yield here
    for i, j in (1, 0), (0, 1), (1, 1):
        if i < len(a) and j < len(b):
            yield from (here + rest for rest in path_costs(a[i:], b[j:], cost))


def walks(seed, count, shortest, longest, channels=()):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(shortest, longest + 1, count)
    return [rng.normal(size=(n, *channels)).cumsum(axis=0) for n in lengths]


ELEMENTS = [
    (None, lambda a, b: np.linalg.norm(a - b)),
    (SquaredEuclidean(), lambda a, b: np.sum((a - b) ** 2)),
    (spare.Minkowski(1), lambda a, b: np.abs(a - b).sum()),
    (spare.Euclidean([4, 0]), lambda a, b: 2 * abs(a[0] - b[0])),
    (lambda a, b: max(a[1] - b[0], 0), lambda a, b: max(a[1] - b[0], 0)),
]


@pytest.mark.parametrize(("element", "cost"), ELEMENTS)
def test_dtw_is_the_cheapest_warping_path(element, cost):
    X = walks(0, 9, 1, 4, (2,))
    expected = [[min(path_costs(a, b, cost)) for b in X] for a in X]
    assert_close(Dtw(element).pairwise(X), expected)
    warping = Dtw(element).align(X[0], X[7])
    assert_close([warping.cost, Dtw(element).diss(X[0], X[7])], [expected[0][7]] * 2)
    assert_close(sum(cost(X[0][i], X[7][j]) for i, j in warping.path), expected[0][7])


@pytest.mark.parametrize("window", [None, 0, 4])
@pytest.mark.parametrize("channels", [(), (3,)])
def test_dtw_agrees_with_dtaidistance(window, channels):
    peer = dtaidistance.dtw_ndim if channels else dtaidistance.dtw
    X = walks(1, 20, 5, 90, channels)
    band = None if window is None else window + 1
    expected = [
        [peer.distance_fast(a, b, window=band, use_pruning=False) ** 2 for b in X] for a in X
    ]
    dtw = Dtw(SquaredEuclidean(), window)
    assert_close(dtw.pairwise(X), expected, 1e-10)
    assert [dtw.diss(X[0], b) for b in X] == dtw.pairwise(X)[0].tolist()


@pytest.mark.parametrize("window", [None, 0, 5])
@pytest.mark.parametrize("element", [None, SquaredEuclidean()])
@pytest.mark.parametrize("shape", [(40, 40, ()), (3, 60, ()), (20, 30, (3,))])
def test_pruning_never_changes_the_neighbours(window, element, shape):
    X = [series.round() for series in walks(2, 300, *shape)]  # rounding makes ties
    dtw = Dtw(element, window, normalize=shape[0] == 3)
    matrix = dtw.pairwise(X[:40], X[20:])
    for k in 1, 6:
        distances, indices = dtw.nearest(X[:40], X[20:], k)
        assert np.array_equal(indices, np.argsort(matrix, axis=1, kind="stable")[:, :k])
        assert np.array_equal(distances, np.sort(matrix, axis=1)[:, :k])
    radius = np.sort(matrix, axis=None)[500]
    assert dtw.within(X[:40], X[20:], radius).nnz == (matrix <= radius).sum()


def test_a_cutoff_equal_to_the_distance_keeps_the_pair():
    assert Dtw().within([[0, 0, 0]], [[1, 1, 1]] * 30, radius=3).data.tolist() == [3] * 30


def test_the_band_is_kept():
    a, b = [0, 2, 0, 0], [0, 0, 2, 0]
    for window, cost in (0, 8), (1, 0):
        dtw = Dtw(SquaredEuclidean(), window)
        assert dtw.diss(a, b) == dtw.align(a, b).cost == cost
        assert all(abs(i - j) <= window for i, j in dtw.align(a, b).path)


def test_dtw_takes_any_elements():
    assert Dtw(Levenshtein()).diss(["the", "cat"], ["the", "the", "hat"]) == 1
    assert Dtw(spare.Delta(), normalize=True).diss("aabc", "abd") == 0.25


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        ([[1, 2], [1, np.nan, 2]], "Sample 1 has NaN at position 1"),
        ([[1, 2], []], "Sample 1 is empty"),
        ([np.ones((3, 2)), np.ones((5, 4))], "Sample 1 has 4 channels"),
        ([[1, 2], "ab"], "Sample 1 is not a series"),
    ],
)
def test_bad_series_are_named(samples, message):
    with pytest.raises(ValueError, match=message):
        Dtw().pairwise(samples)
    with pytest.raises(ValueError, match=message):
        Dtw().diss(*samples)


def test_cbmf_is_greedy_and_asymmetric():
    expected = [[0, 3.2, 0.2], [1.6, 0, 0.2], [0.6, 0.6, 0]]
    assert_close(CBMF(deletion_cost=3).pairwise([[1, 0], [0, 3], []]), expected)


def test_series_transformers_follow_their_definitions():
    X = walks(3, 6, 2, 9, (2,))
    steps = np.concatenate(X)
    for transformer, definition in [
        (spare.ZNormalize(), lambda s: (s - s.mean(axis=0)) / s.std(axis=0)),
        (spare.StandardizeChannels(), lambda s: (s - steps.mean(axis=0)) / steps.std(axis=0)),
        (spare.Differences(), lambda s: np.diff(s, axis=0)),
    ]:
        for result, series in zip(transformer.fit_transform(X), X, strict=True):
            assert_close(result, definition(series))
    assert spare.ZNormalize().transform([[0.1] * 3])[0].tolist() == [0] * 3
    assert spare.Differences().transform([[5], [1, 3]]).as_matrix().tolist() == [[0], [2]]


def test_gaps_are_filled_within_each_series():
    X = [[np.nan, 1, np.nan, np.nan, 4, np.nan], [np.nan, 9]]
    assert [s.tolist() for s in spare.FillGaps().transform(X)] == [[1, 1, 2, 3, 4], [9, 9]]
    model = make_pipeline(spare.FillGaps(), spare.KnnClass(k=1)).fit(X, ["low", "high"])
    assert model.predict([[8, np.nan, 8]]).tolist() == ["high"]
    with pytest.raises(ValueError, match="Sample 1 has no value"):
        spare.FillGaps().transform([np.ones((3, 2)), np.array([[1, np.nan]] * 4)])


def interpolated(channel):
    known = np.flatnonzero(~np.isnan(channel))
    return np.interp(np.arange(len(channel)), known, channel[known])


@pytest.mark.parametrize("channels", [(), (3,)])
def test_transformers_equal_numpy_on_ragged_series_with_gaps(channels):
    rng = np.random.default_rng(0)
    X = [rng.normal(size=(length, *channels)) for length in (9, 30, 12)]
    X[1][rng.random(X[1].shape) < 0.3] = np.nan
    rows = np.concatenate(X)
    for kind, oracle in [
        (spare.Differences, lambda x: np.diff(x, axis=0)),
        (spare.FillGaps, lambda x: np.apply_along_axis(interpolated, 0, x)),
        (spare.ZNormalize, lambda x: (x - np.nanmean(x, 0)) / np.nanstd(x, 0)),
        (spare.StandardizeChannels, lambda x: (x - np.nanmean(rows, 0)) / np.nanstd(rows, 0)),
    ]:
        empty, *found = kind().fit_transform([[], *X])
        assert len(empty) == 0
        for given, transformed in zip(X, found, strict=True):
            np.testing.assert_allclose(transformed, oracle(given), atol=1e-12)
        for call in kind().fit, kind().fit([[1, 2]]).transform:
            with pytest.raises(ValueError, match="Sample 1 has infinity at position 2"):
                call([[1], [np.nan, 2, -np.inf]])
