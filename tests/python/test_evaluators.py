import pickle

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm
from support import assert_close

from spare import Gaussian, MultiGaussian, PiecewiseLinear


@pytest.mark.parametrize("count", [1, 2, 7, 100])
def test_piecewise_linear_equals_numpy_interp(count):
    rng = np.random.default_rng(count)
    nodes = np.column_stack([np.sort(rng.normal(size=count)), rng.normal(size=count)])
    x = rng.normal(size=(1001, 5)) * 2
    assert_close(PiecewiseLinear(nodes)(x), np.interp(x, *nodes.T))


def test_a_jump_takes_its_later_node():
    f = PiecewiseLinear([0, 0, 2, 1, 2, 0.5, 4, 0])
    assert f.eval([-1, 1, 1.5, 2, 3, 9]).tolist() == [0, 0.5, 0.75, 0.5, 0.25, 0]
    assert pickle.loads(pickle.dumps(f))(2) == 0.5


def test_gaussian_is_the_density_over_its_peak_far_into_the_tails():
    x = np.linspace(-60, 60, 999)
    expected = norm(3, 2).pdf(x) / norm(3, 2).pdf(3)
    np.testing.assert_allclose(Gaussian(3, 2)(x), expected, rtol=1e-12)


def test_multi_gaussian_is_the_density_over_its_peak():
    rng = np.random.default_rng(0)
    mean, covariance = rng.normal(size=4), np.cov(rng.normal(size=(4, 9)))
    x = rng.normal(size=(3, 1001, 4))
    density = multivariate_normal(mean, covariance).pdf
    assert_close(MultiGaussian(mean, np.linalg.inv(covariance))(x), density(x) / density(mean))


def test_a_singular_inverse_covariance_is_accepted():
    matrix = np.linalg.pinv(np.cov(np.random.default_rng(0).normal(size=(6, 3))))
    assert MultiGaussian(np.ones(6), matrix)(np.ones(6)) == 1


@pytest.mark.parametrize("f", [Gaussian(), PiecewiseLinear([0, 1]), MultiGaussian([0], [[1]])])
def test_nan_gives_nan_and_nothing_gives_nothing(f):
    assert np.isnan(f(np.full((19, 1), np.nan))).all()
    assert f(np.empty((0, 1))).size == 0


@pytest.mark.parametrize(
    ("f", "message"),
    [
        (PiecewiseLinear([]), "pairs"),
        (PiecewiseLinear([[0, 1, 2], [0, 1, 0]]), "pairs"),
        (PiecewiseLinear([1, 0, 0, 1]), "must not fall"),
        (PiecewiseLinear("ab"), "real numbers"),
        (Gaussian(std=0), "standard deviation"),
        (Gaussian(np.nan), "mean"),
        (MultiGaussian([0, 0], [[1, 2], [2, 1]]), "semidefinite"),
        (MultiGaussian([0, 0], [[1]]), "shapes"),
        (MultiGaussian([0], [[1]]), "length 1"),
    ],
)
def test_bad_input_is_refused(f, message):
    with pytest.raises(ValueError, match=message):
        f([0, 0])
