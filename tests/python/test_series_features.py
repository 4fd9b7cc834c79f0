"""Series as vectors, average shapes, and the transformers among other steps."""

import itertools

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import RidgeClassifierCV
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import assert_close

import spare
from spare import Barycenter, IntervalQuantiles, RandomConvolutions

PREPROCESSORS = [spare.ZNormalize, spare.StandardizeChannels, spare.FillGaps, spare.Differences]


def walks(seed, lengths, channels=1):
    rng = np.random.default_rng(seed)
    X = [rng.normal(size=(n, channels)).cumsum(axis=0) for n in lengths]
    return spare.SequenceSet(X, layout="channels_last")


def bumps(seed, count):
    """Return ragged series with one peak, two peaks or a dip, anywhere; and which each has."""
    rng = np.random.default_rng(seed)
    X, y = [], np.arange(count) % 3
    for kind in y:
        t = np.arange(rng.integers(50, 60)) - rng.integers(12, 28)
        first, second = (np.exp(-((t - at) ** 2) / 8) for at in (0, 14))
        X.append(4 * [first, first + second, -first][kind] + rng.normal(size=len(t)) / 10)
    return X, y


def pooled_by_definition(model, series, poolings):
    x, features = (np.array(series) - model.mean_) / model.scale_, []
    for g, dilation in enumerate(model.dilations_):
        signal = x[:, model.channels_[g]].sum(axis=1)
        if model.differenced_[g]:
            signal = np.diff(signal) if len(signal) > 1 else np.zeros(1)
        if model.padded_[g] or len(signal) <= 8 * dilation:
            signal = np.pad(signal, 4 * dilation)
        taps = np.lib.stride_tricks.sliding_window_view(signal, 8 * dilation + 1)[:, ::dilation]
        outputs, n = model.weights_[g] @ taps.T, len(taps)
        for biases in model.biases_[g].T:
            excess = outputs - biases[:, None]
            above = excess > 0
            count = np.maximum(above.sum(axis=1), 1)
            runs = [[len(list(run)) for on, run in itertools.groupby(row) if on] for row in above]
            features += [
                above.mean(axis=1),
                (excess * above).sum(axis=1) / count,
                above @ np.arange(1, n + 1) / count / n,
                [max(lengths, default=0) / n for lengths in runs],
            ][:poolings]
    return np.concatenate(features)


@pytest.mark.parametrize(("pooling", "poolings"), [("all", 4), ("ppv", 1)])
@pytest.mark.parametrize("channels", [1, 3])
def test_convolution_features_follow_their_definition(pooling, poolings, channels):
    model = RandomConvolutions(1500, pooling, random_state=0)
    model.fit(walks(0, [70, 80, 90], channels))
    assert {*model.weights_.sum(axis=2).flat} == {0}
    assert model.dilations_.min() == 1 < model.dilations_.max() <= 79 / 8
    X = walks(1, [2, 12, 75, 600], channels)
    expected = [pooled_by_definition(model, series, poolings)[:1500] for series in X]
    # An output within rounding of its bias may fall on either side.
    assert np.isclose(model.transform(X), expected, atol=1e-4).mean() > 0.999


def test_biases_are_spread_over_the_quantiles_of_the_training_outputs():
    shares = RandomConvolutions(2000, "ppv", random_state=0).fit_transform(walks(2, [900]))[0]
    assert np.abs(np.sort(shares) - np.linspace(0, 1, 2000)).max() < 0.02


def test_convolutions_do_not_depend_on_the_unit_or_the_origin():
    X = walks(3, [40, 50, 60], 2)
    moved = [series * [1024, 2**-10] + [2**30, 0] for series in X]
    plain, other = (RandomConvolutions(999, random_state=0).fit_transform(S) for S in (X, moved))
    assert np.isclose(plain, other, atol=1e-3).mean() > 0.97


def quantiles_by_definition(x, depth=6, divisor=4):
    slopes = np.convolve(np.pad(np.diff(x), 2, "edge"), np.ones(5) / 5, "valid")
    for view in x, slopes, np.diff(x, 2), abs(np.fft.rfft(x)):
        for parts in 2 ** np.arange(min(depth, int(np.log2(len(view))) + 1)):
            edges = np.arange(parts + 1) * len(view) // parts
            intervals = list(itertools.pairwise(edges))
            if np.sort(np.diff(edges))[(parts - 1) // 2] > 1:
                intervals += itertools.pairwise(edges[:-1] + int(np.ceil(len(view) / parts / 2)))
            for first, last in intervals:
                part = view[first:last]
                count = 1 + (len(part) - 1) // divisor
                found = np.quantile(part, np.linspace(0, 1, count) if count > 1 else [0.5])
                found[1::2] -= part.mean()
                yield from found


@pytest.mark.parametrize("length", [3, 4, 10, 24, 37, 150])
def test_quantile_features_follow_their_definition(length):
    X = walks(4, [length, length, max(1, length // 2)], 2)
    steps = np.linspace(0, 1, length)
    for series, row in zip(X, IntervalQuantiles().fit_transform(X), strict=True):
        resampled = (np.interp(steps, np.linspace(0, 1, len(x)), x) for x in np.array(series).T)
        expected = [value for x in resampled for value in quantiles_by_definition(x)]
        np.testing.assert_allclose(row, expected, rtol=1e-5, atol=1e-3)


@pytest.mark.parametrize(
    "model", [RandomConvolutions(700, random_state=0), IntervalQuantiles(3, 2)], ids=repr
)
def test_a_row_depends_on_its_series_alone(model):
    X = walks(5, range(1, 80))
    features = model.set_params(n_jobs=2).fit(X).transform(X)
    assert np.isfinite(features).all()
    assert np.array_equal(model.set_params(n_jobs=1).transform(X[::-7]), features[::-7])
    assert len(model.get_feature_names_out()) == features.shape[1]
    assert np.isfinite(model.fit_transform([[1], [2]])).all()
    for X, message in [
        ([[1, np.nan, 2]], "Sample 0 has NaN"),
        ([[1, 2], []], "Sample 1 is empty"),
        (walks(0, [5], 2), "Expected 1 channels"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.transform(X)


def test_features_tell_shapes_apart():
    (X, y), (queries, truth) = bumps(6, 30), bumps(7, 30)
    for steps in [
        (RandomConvolutions(2000, random_state=0), StandardScaler(), RidgeClassifierCV()),
        (IntervalQuantiles(), ExtraTreesClassifier(30, random_state=0)),
    ]:
        assert make_pipeline(*steps).fit(X, y).score(queries, truth) == 1


@pytest.mark.parametrize("kind", PREPROCESSORS)
def test_transformers_keep_names_and_read_as_fit_did(kind):
    frames = [pd.DataFrame(np.array(x), columns=["u", "v"]) for x in walks(8, [9, 12, 7], 2)]
    model = kind().fit(frames)
    swapped = model.transform([frame[["v", "u"]] for frame in frames])
    assert swapped.channel_names == ["u", "v"] == model.get_feature_names_out().tolist()
    assert_close(swapped[1], kind().fit_transform(frames)[1])
    assert model.transform(np.ones((4, 2, 30))).channels == 2
    with pytest.raises(ValueError, match="one series"):
        model.transform(np.ones((30, 2)))


@pytest.mark.parametrize("kind", PREPROCESSORS)
def test_a_pipeline_takes_set_output(kind):
    X, y = bumps(9, 9)
    features = make_pipeline(kind(), IntervalQuantiles(2)).set_output(transform="pandas")
    assert list(features.fit_transform(X)) == list(features.get_feature_names_out())
    model = make_pipeline(kind(), spare.KnnClass(k=1)).set_output(transform="pandas")
    assert model.fit(X, y).score(X, y) == 1


def test_padding_is_not_a_gap():
    X = np.array([[0, 4, *[np.nan] * 6], [0, 1, 2, 3, 3, 2, 1, 0]])
    assert spare.Dtw(spare.SquaredEuclidean()).diss(*spare.FillGaps().fit_transform(X)) == 36


ELASTIC = [spare.Dtw(), spare.Wdtw(), spare.Adtw(), spare.Msm(), spare.Twe(), spare.Erp()]


@pytest.mark.parametrize(
    "measure", [*ELASTIC, spare.Frechet(), spare.Edr(), spare.Lcss()], ids=repr
)
def test_a_barycenter_costs_no_more_than_any_member(measure):
    X = walks(10, range(20, 32), 2)
    cost = measure.pairwise([Barycenter(measure).fit(X).center_], X).sum()
    medoid = measure.pairwise(X).sum(axis=1).min()
    assert cost < medoid if measure in ELASTIC else cost <= medoid


def test_a_converged_barycenter_is_the_middle_of_what_it_is_matched_with():
    X = [series[:, 0] for series in walks(11, range(15, 24))]
    for element, middle in (spare.SquaredEuclidean(), np.mean), (None, np.median):
        dtw = spare.Dtw(element)
        center = Barycenter(dtw, max_iter=200, tol=0).fit(X).center_
        matched = [[] for _ in center]
        for series in X:
            for i, j in dtw.align(center, series).path:
                matched[i].append(series[j])
        cost, moved = dtw.pairwise([center, list(map(middle, matched))], X).sum(axis=1)
        assert_close(cost, moved)


def test_kmeans_gives_average_shapes_and_they_can_be_drawn():
    X, y = bumps(12, 45)
    for measure in None, spare.Msm(c=0.1):
        model = spare.Kmeans(3, Barycenter(measure), random_state=0).fit(X)
        assert adjusted_rand_score(y, model.labels_) == 1
        heights = sorted(np.ptp(center) for center in model.cluster_centers_)
        assert 3.5 < heights[0] < heights[-1] < 4.6  # a plain mean would flatten the peaks
    panels = spare.plot.cluster_centers(X, model).axes
    assert [len(ax.collections[0].get_segments()) for ax in panels] == [15] * 3
    assert_close(panels[1].lines[0].get_ydata(), model.cluster_centers_[1])
    pyplot.close("all")


def test_matches_are_drawn_where_they_are():
    signal = walks(13, [9000])[0][:, 0]
    query = signal[4000:4050]
    whole, best, *_ = spare.plot.matches(query, signal, spare.Dtw().find(query, signal, 6)).axes
    assert len(whole.patches) == 6
    assert whole.patches[0].get_x() == 4000
    assert_close(best.lines[0].get_ydata(), best.lines[1].get_ydata())
    pyplot.close("all")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Barycenter(spare.SoftDtw()), "has a path"),
        (Barycenter(spare.Dtw(spare.Euclidean([2]))), "unweighted"),
        (Barycenter(tol=-1), "tol must be"),
        (RandomConvolutions(0), "n_features must be"),
        (RandomConvolutions(pooling="max"), "pooling must be"),
        (IntervalQuantiles(depth=0), "depth must be"),
    ],
    ids=repr,
)
def test_bad_parameters_are_named(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit([[1, 2, 3], [2, 3]])
