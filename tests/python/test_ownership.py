"""Models and packed sets do not change when the caller's objects do."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import spare

MODELS = [
    spare.KnnClass(k=1),
    spare.KnnClass(spare.Dtw(), k=1),
    spare.KnnApprox(k=1),
    spare.SvmClass(),
    spare.DissimilarityRepr(),
    spare.Kmeans(3, spare.MinSod(), random_state=0),
    spare.GeneticSearch(spare.KnnClass(), max_evaluations=4, cv=2, random_state=0),
]


def answers(model, X):
    return (model.transform(X) if hasattr(model, "transform") else model.predict(X)).tolist()


@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
@pytest.mark.parametrize("form", ["array", "series", "rows", "frame"])
def test_editing_the_training_data_changes_neither_a_model_nor_its_file(model, form, tmp_path):
    rng = np.random.default_rng(0)
    values, queries = rng.normal(size=(2, 20, 8))
    wrap = {
        "array": np.asarray,
        "series": lambda X: X[:, :, None],
        "rows": list,
        "frame": lambda X: pd.DataFrame(X, copy=False),
    }[form]
    y = np.arange(20) % 2
    model = clone(model).fit(wrap(values), y)
    before = answers(model, wrap(queries))
    values *= -1
    y[:] = 1 - y
    spare.save(model, tmp_path / "model.spare")
    assert answers(model, wrap(queries)) == before
    assert answers(spare.load(tmp_path / "model.spare"), wrap(queries)) == before


def test_samples_of_a_function_are_copied():
    X = [np.array([0.0]), np.array([5.0])]
    model = spare.KnnClass(lambda a, b: abs(a - b).sum(), k=1).fit(X, ["low", "high"])
    X[0] += 9
    assert model.predict([np.array([1.0])]).tolist() == ["low"]


def test_packed_sets_and_indexes_hold_copies():
    X = np.ones((2, 3))
    series, index = spare.SequenceSet(X), spare.Euclidean().index(X)
    graph = spare.Graph(3, [(0, 1)], {"x": X[0]})
    X[:] = 0
    series[0][:] = series.as_matrix()[1, :] = graph.vertex_attrs["x"][:] = 7
    assert series.as_matrix().tolist() == index.samples.tolist() == [[1, 1, 1]] * 2
    assert graph.vertex_attrs["x"].tolist() == [1, 1, 1]


def test_editing_a_measure_or_its_arrays_does_not_reach_a_model(tmp_path):
    weights, matrix = np.array([1.0, 0.0]), np.array([[0.0, 1.0], [1.0, 0.0]])
    measure = spare.Minkowski(1, weights)
    by_weights = spare.KnnClass(measure, k=1).fit([[0, 9], [9, 0]], [0, 1])
    by_matrix = spare.KnnClass(spare.DissimilarityMatrix(matrix), k=1).fit([0, 1], [0, 1])
    weights[:], matrix[:] = weights[::-1].copy(), 1 - matrix
    measure.set_params(weights=[0, 1])
    spare.save([by_weights, by_matrix], tmp_path / "models.spare")
    for first, second in (by_weights, by_matrix), spare.load(tmp_path / "models.spare"):
        assert first.predict([[0, 0]]).tolist() == second.predict([0]).tolist() == [0]


def test_a_fitted_kernel_gives_the_values_that_its_repr_says():
    X = np.random.default_rng(1).normal(size=(5, 3))
    inner = spare.Minkowski(2)
    kernel = spare.RBFKernel(inner, sigma="auto").fit(X)

    def assert_agrees(p):
        assert repr(kernel) == repr(spare.RBFKernel(spare.Minkowski(p), sigma="auto"))
        assert (kernel.gram(X) == spare.RBFKernel(spare.Minkowski(p), "auto").gram(X)).all()

    inner.set_params(p=1)
    assert_agrees(2)
    kernel.measure.set_params(p=3)
    assert_agrees(3)
    kernel.fit(X).measure.p = 4
    assert_agrees(4)


def test_a_result_is_not_written_over_its_input(tmp_path):
    A = np.random.default_rng(2).random((4, 4))
    before = A.copy()
    np.save(tmp_path / "a.npy", A)
    mapped = [np.load(tmp_path / "a.npy", mmap_mode=mode) for mode in ("r", "r+")]
    for call in [
        lambda: spare.Euclidean().pairwise(A, out=A),
        lambda: spare.Dtw().pairwise(before, A.T, out=A),
        lambda: spare.Cosine().gram(list(A), out=A),
        lambda: spare.Euclidean().pairwise(pd.DataFrame(A, copy=False), out=A),
        lambda: spare.DissimilarityMatrix(A).pairwise(range(4), out=A),
        lambda: spare.Euclidean().pairwise(mapped[0], out=mapped[1]),
    ]:
        with pytest.raises(ValueError, match="out shares memory"):
            call()
    assert (before == A).all()
