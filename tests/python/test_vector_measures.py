import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise
from support import assert_close

import spare

rng = np.random.default_rng(0)
X, Y = rng.normal(size=(45, 7)).round(1), rng.normal(size=(70, 7)).round(1)
W = rng.random(7)
D = cdist(X, Y)

DISSIMILARITIES = [
    (spare.Euclidean(), D),
    (spare.Euclidean(W), cdist(X, Y, w=W)),
    (spare.SquaredEuclidean(), D**2),
    (spare.Minkowski(1, W), cdist(X, Y, "cityblock", w=W)),
    (spare.Minkowski(3.5), cdist(X, Y, "minkowski", p=3.5)),
    (spare.Minkowski(3, W), cdist(X, Y, "minkowski", p=3, w=W)),
    (spare.Minkowski(np.inf), cdist(X, Y, "chebyshev")),
    (spare.Hamming(), cdist(X, Y, "hamming") * 7),
    (spare.Complement(spare.Cosine()), cdist(X, Y, "cosine")),
    (spare.Constant(2), np.full(D.shape, 2)),
    (spare.Delta(), D > 0),
]
SIMILARITIES = [
    (spare.Cosine(), pairwise.cosine_similarity(X, Y)),
    (spare.PolynomialKernel(4, 1), pairwise.polynomial_kernel(X, Y, 4, 1, 1)),
    (spare.HyperbolicTangentKernel(0.1, -1), pairwise.sigmoid_kernel(X, Y, 0.1, -1)),
    (spare.RBFKernel(sigma=2), pairwise.rbf_kernel(X, Y, 1 / 8)),
    (spare.LaplacianKernel(spare.Minkowski(1), 4), pairwise.laplacian_kernel(X, Y, 1 / 4)),
    (spare.ExponentialKernel(sigma=2), np.exp(-D / 8)),
    (spare.RationalQuadraticKernel(sigma=3), 3 / (D**2 + 3)),
    (spare.GTSKernel(degree=1.5), 1 / (1 + D**1.5)),
]


@pytest.mark.parametrize(("measure", "expected"), DISSIMILARITIES, ids=lambda x: repr(x)[:20])
def test_dissimilarities_agree_with_scipy(measure, expected):
    assert_close(measure.pairwise(X, Y), expected)
    assert_close(measure.diss(X[3], list(Y[4])), expected[3, 4])
    assert_close(measure.nearest(X, Y, 2)[0], np.sort(expected)[:, :2])


@pytest.mark.parametrize(("kernel", "expected"), SIMILARITIES, ids=lambda x: repr(x)[:20])
def test_similarities_agree_with_scikit_learn(kernel, expected):
    assert_close(kernel.gram(pd.DataFrame(X), Y), expected, 1e-11)
    assert_close(kernel.sim(X[3], Y[4]), expected[3, 4])


def test_module_distance_does_not_wrap():
    assert spare.ModuleDistance().diss(np.uint8(1), np.uint8(3)) == 2


def test_an_automatic_width_is_the_median_distance():
    assert spare.RBFKernel(sigma="auto").fit([0, 1, 1, 5]).sigma_ == 4


def test_a_precomputed_matrix_serves_any_learner(tmp_path):
    path = tmp_path / "table.csv"
    pd.DataFrame(cdist(X, X), *[[f"s{i}" for i in range(45)]] * 2).to_csv(path)
    table = spare.DissimilarityMatrix.load(path)
    y = np.arange(30) % 3
    direct = spare.KnnClass().fit(X[:30], y).predict(X[30:])
    assert (spare.KnnClass(table).fit(table.ids[:30], y).predict(table.ids[30:]) == direct).all()
    by_position = spare.Kmeans(3, spare.DissimilarityMatrix(table.matrix), random_state=0)
    expected = spare.Kmeans(3, spare.Euclidean(), random_state=0).fit(X).labels_
    assert (by_position.fit(range(45)).labels_ == expected).all()
    with pytest.raises(ValueError, match="'s99'"):
        table.diss("s1", "s99")
    path.write_text("a b\n0 1\n1 x\n")
    with pytest.raises(ValueError, match=r"table.csv: Line 3: 'x'"):
        spare.DissimilarityMatrix.load(path)


@pytest.mark.parametrize(
    ("measure", "samples", "message"),
    [
        (spare.Euclidean(), [[1, 2], [3, np.nan]], "Sample 1 has NaN at position 1"),
        (spare.Euclidean(), [[1, 2], [3]], "Sample 1 has length 1"),
        (spare.Euclidean(), [[1, 2], ["3", "4"]], "Sample 1 is not a vector"),
        (spare.Euclidean([1]), [[1, 2]], "1 weights"),
        (spare.Minkowski(0.5), [[1]], "p must"),
        (spare.Hamming(), ["ab", "abc"], "Sample 1 has length 3"),
        (spare.Complement(spare.PolynomialKernel()), [[2]], "exceeds"),
    ],
)
def test_bad_input_is_named(measure, samples, message):
    with pytest.raises(ValueError, match=message):
        measure.pairwise(samples)


@pytest.mark.parametrize(
    "measure",
    [
        spare.Minkowski(3, W),
        spare.Cosine(),
        spare.PolynomialKernel(3, 1),
        spare.Complement(),
        spare.RBFKernel(spare.Minkowski(1), 4),
        spare.RBFKernel(sigma="auto").fit(X),
    ],
    ids=repr,
)
def test_a_pair_of_arrays_is_treated_as_a_pair_of_lists(measure):
    pair = measure.sim if isinstance(measure, spare.Similarity) else measure.diss
    assert pair(X[0], Y[0]) == pair(X[0].tolist(), Y[0].tolist())
    with pytest.raises(ValueError, match="Sample 1 has NaN"):
        pair(X[0], Y[0] * np.nan)
    with pytest.raises(ValueError, match="Sample 1 has length 6"):
        pair(X[0], Y[0, 1:])
    with pytest.raises(ValueError, match="Expected vectors"):
        pair(X[0, :, None], Y[0, :, None])


def test_a_pair_of_arrays_follows_the_parameters():
    kernel, a, b = spare.LaplacianKernel(spare.Minkowski(1)), np.zeros(2), np.array([3.0, 4])
    assert_close(kernel.sim(a, b), np.exp(-7))
    kernel.measure.p = 2
    assert_close(kernel.sim(a, b), np.exp(-5))
    with pytest.raises(ValueError, match="automatic values"):
        kernel.set_params(sigma="auto").sim(a, b)
    with pytest.raises(ValueError, match="single numbers"):
        spare.ModuleDistance().diss(a, b)


def test_hamming_compares_code_points_of_any_width():
    words = ["abc", "aéc", "aé€", "𝄞é€"]
    pairs = [[spare.Hamming().diss(a, b) for b in words] for a in words]
    assert pairs == spare.Hamming().pairwise(words).tolist()
    with pytest.raises(ValueError, match="Sample 1 has length 2"):
        spare.Hamming().diss("abc", "ab")
