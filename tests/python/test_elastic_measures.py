"""The measures on series against their definitions, and their searches against the plain ones."""

import itertools
import math
from fractions import Fraction
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp
from support import assert_close

import spare
from spare import (
    Adtw,
    Dtw,
    Edr,
    Erp,
    Frechet,
    GlobalAlignmentKernel,
    Lcss,
    Msm,
    Sbd,
    SoftDtw,
    SquaredEuclidean,
    Twe,
    Wdtw,
)

WITH_PATHS = [Dtw, Wdtw, Adtw, Msm, Twe, Erp, Edr, Lcss, Frechet]
ALL = [*WITH_PATHS, SoftDtw, Sbd, GlobalAlignmentKernel]
WINDOWS = [{}, {"window": 0}, {"window": 1}, {"window": 0.4}, {"max_slope": 1.5}]
norm = np.linalg.norm


def walks(seed, count, shortest, longest, channels=1):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(shortest, longest + 1, count)
    X = [rng.normal(size=(n, channels)).cumsum(axis=0) for n in lengths]
    return spare.SequenceSet(X, layout="channels_last")


def allowed(m, n, i, j, window=None, max_slope=None):
    half = int(window * min(m, n)) if isinstance(window, float) else window
    if half is not None and not min(n - m, 0) - half <= j - i <= max(n - m, 0) + half:
        return False
    if max_slope is None or (
        Fraction(j, n) < Fraction(i + 1, m) and Fraction(i, m) < Fraction(j + 1, n)
    ):
        return True
    u, v, slope = Fraction(i, m - 1), Fraction(j, n - 1), Fraction(max_slope)
    return all(x <= slope * y for x, y in [(u, v), (v, u), (1 - u, 1 - v), (1 - v, 1 - u)])


@cache
def paths(m, n, skips, **window):
    """Return every path from (-1, -1) to the last cell. Only one that `skips` has a border."""

    def ending(i, j):
        if i == j == -1:
            yield [(i, j)]
        elif allowed(m, n, i, j, **window) if min(i, j) >= 0 else skips and min(i, j) == -1:
            for before in (i - 1, j - 1), (i - 1, j), (i, j - 1):
                yield from ([*path, (i, j)] for path in ending(*before))

    return list(ending(m - 1, n - 1))


def step_cost(kind, a, b, before, i, j):
    """What entering (i, j) from `before` costs, under the parameters of `made`."""
    both, first = before == (i - 1, j - 1), before == (i - 1, j)
    d = norm(a[i] - b[j])
    x, k, other = (a, i, b[j]) if first else (b, j, a[i])  # for a step in one series alone
    previous = x[k - 1] if k else 0
    match kind.__name__:
        case "Dtw" | "Frechet":
            return d
        case "SoftDtw":
            return d**2
        case "GlobalAlignmentKernel":
            e = math.exp(-(d**2) / (2 * 3**2))
            return -math.log(e / (2 - e))
        case "Wdtw":
            return d**2 / (1 + math.exp(-0.3 * (abs(i - j) - max(len(a), len(b)) / 2)))
        case "Adtw":
            return d**2 + (0 if both else 0.3)
        case "Msm":
            power = 1 if a.shape[1] == 1 else 2
            between = (x[k] - previous) @ (x[k] - other) <= 0
            nearer = min(norm(x[k] - previous), d)
            return d**power if both else 0.3 + (0 if between else nearer**power)
        case "Twe":
            earlier = norm(a[i - 1] - b[j - 1]) if i and j else 0
            return d + earlier + 0.2 * abs(i - j) if both else norm(x[k] - previous) + 0.1 + 0.3
        case "Erp":
            return d if both else norm(x[k] - 0.3)
        case "Edr":
            return not (both and d < max(a.std(), b.std()) / 4)
        case "Lcss":
            return -int(both and d <= 1)


def made(kind, **options):
    arguments = {Wdtw: [0.3], Adtw: [0.3], Msm: [0.3], Twe: [0.1, 0.3], Erp: [0.3]}
    arguments |= {SoftDtw: [0.3, False], GlobalAlignmentKernel: [3]}
    return kind(*arguments.get(kind, []), **options)


def path_cost(kind, a, b, path):
    costs = [step_cost(kind, a, b, before, *at) for before, at in itertools.pairwise(path)]
    return max(costs) if kind is Frechet else sum(costs)


def definition(kind, a, b, **window):
    def totals(a, b, window=window):
        every = paths(len(a), len(b), kind in (Erp, Edr, Lcss), **window)
        return np.array([path_cost(kind, a, b, path) for path in every])

    if kind is SoftDtw:
        return -0.3 * logsumexp(-totals(a, b) / 0.3)
    if kind is GlobalAlignmentKernel:
        wider = dict(window)
        if "window" in window:  # each series meets itself in a band as wide as the pair's
            half = window["window"]
            half = int(half * min(len(a), len(b))) if isinstance(half, float) else half
            wider["window"] = half + abs(len(a) - len(b))
        own = sum(logsumexp(-totals(x, x, wider)) for x in (a, b))
        return min(1, math.exp(logsumexp(-totals(a, b)) - own / 2))
    least = totals(a, b).min()
    shorter, longer = sorted([len(a), len(b)])
    return {Edr: least / longer, Lcss: 1 + least / shorter}.get(kind, least)


def matrix(measure, X, Y=None):
    return (measure.gram if isinstance(measure, spare.Similarity) else measure.pairwise)(X, Y)


@pytest.mark.parametrize("kind", [kind for kind in ALL if kind is not Sbd])
@pytest.mark.parametrize("channels", [1, 2])
def test_a_measure_is_its_definition_over_all_paths(kind, channels):
    X, Y = walks(1, 2, 3, 4, channels), walks(2, 3, 1, 4, channels)
    for window in WINDOWS:
        measure = made(kind, independent=channels == 1, **window)
        expected = [[definition(kind, np.array(a), np.array(b), **window) for b in Y] for a in X]
        assert_close(matrix(measure, X, Y), expected, 1e-11)


@pytest.mark.parametrize("kind", ALL)
def test_independent_channels_combine_the_values_of_each(kind):
    X = walks(3, 9, 8, 30, 3)
    measure = made(kind, independent=True, window=0.2)
    each = [matrix(measure, [series[:, channel] for series in X]) for channel in range(3)]
    combine = {Sbd: np.mean, GlobalAlignmentKernel: np.prod}.get(kind, np.sum)
    assert_close(matrix(measure, X), combine(each, axis=0), 1e-11)


@pytest.mark.parametrize("kind", ALL)
def test_a_value_has_the_same_bits_in_any_block_and_either_order(kind):
    X = walks(4, 21, 1, 90, 2)
    for window in WINDOWS[: 4 if kind is Sbd else 5]:
        measure = made(kind, **window)
        values = matrix(measure, X, X[:])
        assert np.array_equal(values, values.T)
        assert np.array_equal(matrix(measure, X[5:6], X), values[5:6])
        assert np.array_equal(matrix(measure, X, X[7:9]), values[:, 7:9])


@pytest.mark.parametrize("kind", WITH_PATHS)
@pytest.mark.parametrize("shape", [(70, 70, 1), (1, 50, 1), (9, 30, 2)])
def test_pruned_searches_give_what_the_matrix_does(kind, shape):
    X = [np.round(series) for series in walks(5, 70, *shape)]  # rounding makes ties
    for window, independent in zip(WINDOWS, itertools.cycle([False, True])):
        measure = made(kind, independent=independent, **window)
        for queries, samples in (X[:12], X[8:]), (X, X[:3]):
            D = measure.pairwise(queries, samples)
            for k in 1, 3:
                distances, indices = measure.nearest(queries, samples, k)
                assert np.array_equal(indices, np.argsort(D, axis=1, kind="stable")[:, :k])
                assert np.array_equal(distances, np.sort(D, axis=1)[:, :k])
            radius = np.sort(D, axis=None)[D.size // 8]
            assert np.array_equal(measure.within(queries, samples, radius).data, D[radius >= D])


@pytest.mark.parametrize("kind", WITH_PATHS)
def test_an_alignment_costs_the_distance_and_keeps_to_the_window(kind):
    for (a, b), window in zip(itertools.pairwise(walks(6, 11, 2, 80)), itertools.cycle(WINDOWS)):
        measure = made(kind, **window)
        warping, (m, n) = measure.align(a, b), (len(a), len(b))
        assert_close(warping.cost, measure.diss(a, b))
        assert all(allowed(m, n, i, j, **window) for i, j in warping.path)
        steps = np.diff([(-1, -1), *warping.path], axis=0)
        if kind not in (Erp, Edr, Lcss):
            assert {*map(tuple, steps.tolist())} <= {(0, 1), (1, 0), (1, 1)}
            assert warping.path[-1] == (m - 1, n - 1)
            assert_close(path_cost(kind, a, b, [(-1, -1), *warping.path]), warping.cost)
            continue
        assert (steps > 0).all()
        i, j = np.array(warping.path, int).reshape(-1, 2).T
        gaps = abs(a[i] - b[j])
        if kind is Erp:
            skipped = np.concatenate([np.delete(a, i), np.delete(b, j)])
            assert_close(gaps.sum() + abs(skipped - 0.3).sum(), warping.cost)
        elif kind is Edr:
            edits = (gaps >= max(a.std(), b.std()) / 4).sum() + m + n - 2 * len(i)
            assert_close(edits / max(m, n), warping.cost)
        else:
            assert (gaps <= 1).all()
            assert_close(1 - len(i) / min(m, n), warping.cost)


def test_independent_channels_have_a_path_each():
    a, b = walks(7, 2, 9, 15, 2)
    found = Msm().align(a, b)
    assert found.channels == [Msm().align(a[:, c], b[:, c]) for c in range(2)]
    assert_close(found.cost, Msm().diss(a, b))
    with pytest.raises(AttributeError, match="independent=False"):
        _ = found.path


@pytest.mark.parametrize("kind", [Dtw, Wdtw, Adtw, Twe, Lcss, Frechet, SoftDtw])
def test_any_measure_on_elements_gives_what_the_built_in_sum_does(kind):
    X = walks(8, 11, 1, 80, 2)
    for window in {}, {"window": 3}:
        doubled = made(kind, element=spare.Euclidean([4, 4]), **window)
        plain = made(kind, element=spare.Euclidean(), **window)
        D = doubled.pairwise(X)
        assert_close(D, plain.pairwise([2 * series for series in X]), 1e-11)
        assert np.array_equal(doubled.nearest(X, X, 2)[0], np.sort(D, axis=1)[:, :2])


def test_elastic_measures_take_words():
    a, b = ["the", "cat", "sat"], ["teh", "big", "cat", "sits"]
    assert Lcss(2, element=spare.Levenshtein()).align(a, b).path == [(0, 0), (1, 2), (2, 3)]
    assert Edr(1, element=spare.Levenshtein()).diss(a, b) == 3 / 4


def test_soft_dtw_is_a_divergence_by_default():
    X = walks(9, 8, 5, 40)
    plain = SoftDtw(normalize=False).pairwise(X)
    own = plain.diagonal()
    assert (own < 0).all()
    assert_close(SoftDtw().pairwise(X), plain - (own[:, None] + own) / 2)


@pytest.mark.parametrize("window", [0, 2, 0.1])
def test_a_band_does_not_make_unequal_series_equal(window):
    X = [np.sin(np.linspace(0, 6, length)) for length in (20, 21, 30, 60)]
    apart = ~np.eye(len(X), dtype=bool)
    assert (SoftDtw(10, window=window).pairwise(X)[apart] > 0).all()
    assert (GlobalAlignmentKernel(10, window).gram(X)[apart] < 1).all()


@pytest.mark.parametrize("gamma", [1e-9, 1e-15, 1e-17, 1e-90])
def test_soft_dtw_tends_to_dtw(gamma):
    X = walks(9, 8, 5, 40)
    assert_close(SoftDtw(gamma).pairwise(X), Dtw(SquaredEuclidean()).pairwise(X), 1e-7)


def test_the_alignment_kernel_does_not_overflow():
    t = np.arange(3000) / 100  # there are 10²²⁹⁴ paths
    gram = GlobalAlignmentKernel("auto").gram([np.sin(t), np.sin(t + 0.1), np.sin(t + 1)])
    assert gram[0, 0] == 1 > gram[0, 1] > gram[0, 2] > 0


@pytest.mark.parametrize("lengths", [(2, 90), (2500, 3000)])
@pytest.mark.parametrize("window", [None, 3])
def test_sbd_is_one_minus_the_best_correlation(lengths, window):
    def expected(a, b):
        a, b = ((x - x.mean(axis=0)) / x.std(axis=0) for x in (a, b))
        sums = sum(np.correlate(y, x, "full") for x, y in zip(a.T, b.T, strict=True))
        shifts = range(1 - len(a), len(b))
        kept = [allowed(len(a), len(b), 0, shift, window) for shift in shifts]
        return 1 - sums[kept].max() / norm(a) / norm(b)

    X = walks(10, 3, *lengths, 2)
    D = Sbd(window=window, independent=False).pairwise(X)
    assert_close(D, [[expected(np.array(a), np.array(b)) for b in X] for a in X])


def test_flat_series_are_equal_to_themselves():
    X = [[3, 3, 3], [3, 3], [1, 2, 4]]
    assert Sbd().pairwise(X).tolist() == [[0, 0, 1], [0, 0, 1], [1, 1, 0]]
    assert Edr().diss(X[0], X[0]) == 0


def test_erp_takes_a_gap_for_each_channel():
    X = walks(11, 4, 5, 9, 2)
    assert_close(Erp([1, -2]).pairwise(X), Erp().pairwise([series - [1, -2] for series in X]))


@pytest.mark.parametrize("kind", ALL)
def test_bad_input_is_named(kind):
    for X, message in [
        ([[1, np.nan, 2], [1]], "Sample 0 has NaN at position 1"),
        ([[1, 2], []], "Sample 1 is empty"),
    ]:
        with pytest.raises(ValueError, match=message):
            matrix(kind(), X)
    for window in -1, 1.5, True, "wide", np.nan:
        with pytest.raises(ValueError, match="window must be"):
            matrix(kind(window=window), [[1, 2]])


@pytest.mark.parametrize(
    ("measure", "message"),
    [
        (Msm(c=-1), "c must be a finite number of at least 0"),
        (Wdtw(g=np.nan), "g must be"),
        (Wdtw(g=1000), "Use at most 400"),
        (Adtw(-1), "warp penalty must be"),
        (Twe(lmbda=-1), "lambda must be"),
        (Erp([1, 2]), "2 gap values for 1 channels"),
        (Erp(np.inf), "finite"),
        (Edr(-1), "epsilon must be"),
        (Edr(element=SquaredEuclidean()), "needs an epsilon"),
        (Lcss("wide"), "epsilon must be a number"),
        (SoftDtw(0), "gamma must be a finite number from"),
        (GlobalAlignmentKernel(0), "sigma must be"),
        (Frechet(max_slope=0.5), "max_slope must be None or at least 1"),
        (Dtw(spare.Euclidean([2]), independent=True), "independent channels need"),
    ],
    ids=repr,
)
def test_a_parameter_out_of_range_is_named(measure, message):
    with pytest.raises(ValueError, match=message):
        matrix(measure, [[1, 2, 3], [2, 3]])


def plain_find(measure, query, signal, k, z_normalize):
    m = len(query)
    series = [query, *(signal[start : start + m] for start in range(len(signal) - m + 1))]
    series = spare.SequenceSet(series, layout="channels_last")
    series = spare.ZNormalize().transform(series) if z_normalize else series
    distances, starts = measure.pairwise(series[:1], series[1:])[0], []
    for start in np.argsort(distances, kind="stable").tolist():
        if len(starts) < k and all(abs(start - other) >= m for other in starts):
            starts.append(start)
    return distances[starts].tolist(), starts


def signals():
    """Yield signals that strain the bounds: ties, flat stretches, spikes and large offsets."""
    rng = np.random.default_rng(12)
    walk = rng.normal(size=(3000, 1)).cumsum(axis=0)
    yield walk
    yield np.round(walk / 4)
    yield 1e9 + walk / 1000
    yield walk + 1e12 * (rng.random(walk.shape) < 0.002)
    yield np.tile(walk[:50], (60, 1))
    yield rng.normal(size=(2000, 3)).cumsum(axis=0)


@pytest.mark.parametrize(
    "measure",
    [
        Dtw(),
        Dtw(SquaredEuclidean(), 0),
        Dtw(SquaredEuclidean(), 0.1, normalize=True),
        Dtw(window=2, independent=True),
        Adtw(0.1, max_slope=2),
        Msm(window=3),
        Lcss(0.2, window=3),
        Sbd(window=2),
    ],
    ids=repr,
)
def test_find_gives_what_comparing_every_window_does(measure):
    rng = np.random.default_rng(13)
    for signal, z_normalize in itertools.product(signals(), [True, False]):
        m, k = rng.choice([5, 24, 45]), rng.choice([1, 3, 8])
        query = signal[700 : 700 + m] + rng.normal(size=(m, 1)) * signal[700:745].std() / 5
        distances, starts = measure.find(query, signal, k, z_normalize, n_jobs=2)
        expected = plain_find(measure, query, signal, k, z_normalize)
        assert (distances.tolist(), starts.tolist()) == expected


def test_find_at_the_edges():
    distances, starts = Dtw().find([1, 2, 3], np.zeros(10), k=9)
    assert starts.tolist() == [0, 3, 6]
    assert_close(distances, [2 * 1.5**0.5] * 3)
    assert Dtw().find([7], [1, 7, 3], z_normalize=False)[1].tolist() == [1]
    assert SoftDtw().find([1, 2, 1], [5, 7, 5])[0].tolist() == pytest.approx([0])
    signal = pd.DataFrame({"x": [0, 0, 1, 2, 0, 0, 0], "y": [0, 0, 0, 0, 0, 1, 2]})
    query = pd.DataFrame({"y": [0, 0, 0], "x": [0, 1, 2]})
    assert Dtw().find(query, signal)[1].tolist() == [1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2, 3], [1, 2]), "3 steps, which is more than the signal's 2"),
        (([], [1, 2]), "query is empty"),
        (([1, 2], [1, np.nan, 2]), "signal has NaN at position 1; FillGaps"),
        (([np.inf, 2], [1, 3, 2]), "query has infinity"),
        (([1, 2], np.ones((9, 2))), "channels"),
        (([1, 2], [1, 2], 0), "k must be"),
    ],
)
def test_find_names_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        Dtw().find(*arguments)


def test_the_search_command_finds_stretches(cli, tmp_path):
    signal, query, picture = (tmp_path / name for name in ("signal.csv", "query.csv", "found.png"))
    frame = pd.DataFrame(walks(14, 1, 900, 900, 2)[0], columns=["u", "v"])
    frame.to_csv(signal, index=False)
    (3 * frame[["v", "u"]][400:430]).to_csv(query, index=False)
    found = cli("search", query, signal, "--find", "-k", 3, "--plot", picture)["matches"]
    distances, starts = Dtw(SquaredEuclidean()).find(frame[400:430], frame, 3)
    assert [(match["start"], match["end"]) for match in found] == [(s, s + 30) for s in starts]
    assert_close([match["distance"] for match in found], distances, 1e-9)
    assert found[0]["start"] == 400
    assert picture.stat().st_size > 5000
    assert cli("search", query, signal, "--find", "-k", 1, "--raw")["matches"][0]["distance"] > 1
    assert "more than the signal's" in cli("search", signal, query, "--find", "-k", 1, fails=True)
    assert "takes -k" in cli("search", query, signal, "--find", "--radius", 1, fails=True)
    frame.assign(time=np.arange(900) ** 2).to_csv(signal, index=False)
    frame[70:90].assign(time=range(20)).to_csv(query, index=False)
    assert cli("search", query, signal, "--find", "-k", 1, "--raw")["matches"][0]["distance"] == 0
    assert "go with --find" in cli("search", query, signal, "-k", 1, "--raw", fails=True)


def test_the_search_command_ranks_matches_over_all_signals(cli, tmp_path):
    signals, queries = tmp_path / "signals.csv", tmp_path / "queries.csv"
    X = {"a": [0, 0, 1, 3, 2, 2], "b": [5, 5, 5, 5, 9, 5], "peak": [0, 1, 0]}
    for path, names in (signals, ["a", "b"]), (queries, ["peak"]):
        rows = [(name, *step) for name in names for step in enumerate(X[name])]
        pd.DataFrame(rows, columns=["id", "time", "value"]).to_csv(path, index=False)
    found = cli("search", queries, signals, "--find", "-k", 2, "--measure", "msm")["matches"]
    assert [(m["query"], m["signal"], m["start"]) for m in found] == [
        ("peak", "b", 3),
        ("peak", "a", 2),
    ]
