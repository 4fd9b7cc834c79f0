"""What every measure gets from the batch layer."""

import multiprocessing
import pickle
import subprocess
import sys
import warnings

import numpy as np
import pytest
from sklearn.base import clone
from support import assert_close, assert_interruptible

import spare
from spare import (
    Dtw,
    Euclidean,
    Function,
    GraphCoverage,
    KnnClass,
    Levenshtein,
    RBFKernel,
    datasets,
)

POINTS = np.random.default_rng(0).normal(size=(60, 3))


def test_searches_agree_with_the_matrix():
    matrix = Euclidean().pairwise(POINTS[:20], POINTS)
    distances, indices = Euclidean().nearest(POINTS[:20], POINTS, k=4)
    assert np.array_equal(indices, np.argsort(matrix, axis=1, kind="stable")[:, :4])
    assert np.array_equal(distances, np.sort(matrix, axis=1)[:, :4])
    close = Euclidean().within(POINTS[:20], POINTS, radius=1)
    assert close.nnz == (matrix <= 1).sum()
    assert np.array_equal(close.toarray(), np.where(matrix <= 1, matrix, 0))


def test_components_are_those_of_the_sparse_matrix():
    from scipy.sparse.csgraph import connected_components

    linked = Euclidean().pairwise(POINTS) <= 0.7
    assert np.array_equal(Euclidean().components(POINTS, 0.7), connected_components(linked)[1])


@pytest.mark.parametrize("dtype", ["f4", ">f8", "i2", "u1", "?"])
def test_any_dtype_or_stride_gives_the_result_of_its_float64_copy(dtype):
    values = np.abs(POINTS * 9).astype(dtype)[::2, ::-1]
    for measure in Euclidean(), Dtw():
        assert np.array_equal(measure.pairwise(values), measure.pairwise(values.astype(float)))


def test_a_function_is_asymmetric_unless_declared_and_passes_its_errors_on():
    assert Function(lambda a, b: max(a - b, 0)).pairwise([1, 4]).tolist() == [[0, 0], [3, 0]]
    with pytest.raises(ZeroDivisionError):
        Function(lambda a, b: a / b).pairwise(list(range(200)), n_jobs=3)
    with pytest.raises(ValueError, match="NaN"):
        Function(lambda a, b: np.nan).pairwise([1, 2])


def test_measures_clone_and_pickle_with_nested_parameters():
    kernel = RBFKernel(Dtw(window=1), sigma="auto").set_params(measure__window=0)
    assert clone(kernel).get_params()["measure__window"] == 0
    kernel.fit(POINTS)
    copy = pickle.loads(pickle.dumps(kernel))
    assert copy.sim(POINTS[0], POINTS[1]) == kernel.sim(POINTS[0], POINTS[1])
    assert not hasattr(clone(kernel), "sigma_")
    assert not hasattr(kernel.set_params(measure__window=2), "sigma_")


def test_a_matrix_that_cannot_fit_is_refused_and_knn_still_runs(monkeypatch):
    monkeypatch.setattr("spare.execution.jobs.memory_limit", lambda: 16 * 10**9)
    series = np.arange(140_000.0).reshape(-1, 2)
    with pytest.raises(MemoryError, match=r"39\.2 GB.*out=.*nearest"):
        Dtw().pairwise(series)
    knn = KnnClass(Dtw(), k=1).fit(series, np.arange(70_000) % 7)
    assert knn.predict(series[[5, 69_999]]).tolist() == [5, 69_999 % 7]


def test_out_is_written_or_refused():
    out = np.empty((60, 60))
    assert Euclidean().pairwise(POINTS, out=out) is out
    assert_close(out[0, 1], np.linalg.norm(POINTS[0] - POINTS[1]))
    for wrong in np.empty((60, 59)), np.empty((60, 60), "f4"), np.empty((60, 60), order="F"):
        with pytest.raises(ValueError, match="out must"):
            Euclidean().pairwise(POINTS, out=wrong)


def test_no_samples_give_empty_results():
    for measure, X in (Euclidean(), POINTS), (Dtw(), POINTS), (Levenshtein(), ["a", "b"]):
        assert measure.pairwise([], X).shape == (0, len(X))
        assert measure.nearest(X, X[:0])[1].shape == (len(X), 0)


LONG_WORK = {
    "coverage": lambda: (GraphCoverage(), datasets.make_markov_graphs(3000)[0]),
    "one warping": lambda: (Dtw(), np.random.default_rng(0).normal(size=(2, 400_000))),
    "one edit distance": lambda: (Levenshtein(substitution=0.5), ["ab" * 10**5, "ba" * 10**5]),
    "function": lambda: (Function(lambda a, b: abs(a - b)), list(range(6000))),
}


@pytest.mark.parametrize("work", LONG_WORK)
def test_ctrl_c_ends_a_call_and_leaves_the_measure_usable(work):
    measure, X = LONG_WORK[work]()
    assert_interruptible(lambda: measure.pairwise(X, n_jobs=2))
    small = X[:1] if len(X) > 2 else [X[0][:9]]
    assert measure.pairwise(small).tolist() == [[0]]


def _threaded_total():
    return Euclidean().pairwise(np.arange(3000.0), n_jobs=2).sum()


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_forked_child_can_use_threads():
    expected = _threaded_total()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply_async(_threaded_total).get(timeout=30) == expected


def test_a_measure_imports_no_heavy_package_and_prints_nothing():
    script = (
        "import spare, sys; spare.Dtw().pairwise([[1.0] * 2000] * 40);"
        "print([m for m in ('sklearn', 'scipy', 'networkx', 'matplotlib') if m in sys.modules])"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (run.stdout.strip(), run.stderr) == ("[]", "")


def test_progress_shows_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr("spare.execution.jobs.QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    spare.Function(lambda a, b: abs(a - b)).pairwise(list(range(1500)))
    assert "%" in capsys.readouterr().err
