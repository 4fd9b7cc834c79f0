"""What holds for every declared measure, and what its declaration claims."""

import inspect
import pickle

import numpy as np
import pytest
from sklearn.base import clone
from support import assert_close

import spare
from spare.measures.base import Measure
from spare.measures.catalogue import declarations

COUNT = 14
ARGUMENTS = {
    "function": lambda: [lambda a, b: float(abs(a - b).sum())],
    "matrix": lambda: [abs(np.subtract.outer(np.arange(COUNT), np.arange(COUNT)))],
}
MEASURES = {
    name: declared
    for name, declared in declarations().items()
    if issubclass(declared.cls, spare.Dissimilarity | spare.Similarity)
}
DISSIMILARITIES = [n for n, d in MEASURES.items() if issubclass(d.cls, spare.Dissimilarity)]


def samples_for(name, kind):
    rng = np.random.default_rng(7)
    sizes = rng.integers(3, 7, COUNT)

    def graph(order):
        edges = [(int(rng.integers(i)), i) for i in range(1, order)]
        labels = {"symbol": rng.choice(["C", "N", "O"], order).tolist()}
        return spare.Graph(int(order), edges, labels, {"bond": rng.choice(["-", "="], order - 1)})

    match kind:
        case "graphs":
            return spare.GraphSet(map(graph, sizes))
        case "sequences":
            return spare.SequenceSet([rng.normal(size=3 * size) for size in sizes])
        case "strings" | "values":
            sizes = [5] * COUNT if name == "hamming" else sizes
            return ["".join(rng.choice(list("abc"), size)) for size in sizes]
        case "labels":
            return [{"x": rng.normal(), "size": str(size)} for size in sizes]
        case "ids":
            return list(range(COUNT))
    return rng.normal(size=(COUNT, 1 if name == "module" else 3))


def made(name):
    """Return the measure under its default parameters, and samples for it."""
    measure = MEASURES[name].cls(*ARGUMENTS.get(name, list)())
    return measure, samples_for(name, measure._kind)


def calls(measure):
    """Yield the names of the call on a pair and of the call on sets, for each of its roles."""
    if isinstance(measure, spare.Dissimilarity):
        yield "diss", "pairwise"
    if isinstance(measure, spare.Similarity):
        yield "sim", "gram"


def test_every_public_measure_is_declared():
    public = (getattr(spare, name) for name in spare.__all__)
    measures = {cls for cls in public if inspect.isclass(cls) and issubclass(cls, Measure)}
    declared = {declaration.cls for declaration in declarations().values()}
    assert measures - declared == {spare.Dissimilarity, spare.Similarity}
    assert declared <= measures


@pytest.mark.parametrize("name", MEASURES)
def test_a_value_depends_on_its_two_samples_alone(name):
    measure, X = made(name)
    measure.fit(X)
    for on_pair, on_sets in calls(measure):
        pair, matrix = getattr(measure, on_pair), getattr(measure, on_sets)
        values = matrix(X, n_jobs=1)
        assert values.dtype == np.float64
        assert np.isfinite(values).all()
        assert (matrix(X, n_jobs=3) == values).all()
        assert_close(matrix(X[9:], X[2:5]), values[9:, 2:5])
        assert_close([pair(X[i], X[5]) for i in range(COUNT)], values[:, 5])


@pytest.mark.parametrize("name", MEASURES)
def test_the_declared_traits_hold(name):
    declared, (measure, X) = MEASURES[name], made(name)
    if declared.kernel:
        gram = measure.gram(X[:COUNT], X)
        assert_close(gram, gram.T)
        assert np.linalg.eigvalsh(gram)[0] > -1e-9 * gram.max()
    if declared.metric:
        D = measure.pairwise(X[:COUNT], X)
        assert np.allclose(D, D.T, rtol=0, atol=1e-7)
        assert D.diagonal().max() < 1e-7
        assert (D[:, None, :] <= D[:, :, None] + D[None] + 1e-7).all()
    if declared.normalised:
        assert abs((getattr(measure, "gram", None) or measure.pairwise)(X)).max() <= 1 + 1e-12
    assert declared.kind in (measure._kind, None)


@pytest.mark.parametrize("name", DISSIMILARITIES)
def test_searches_give_what_the_matrix_does(name):
    measure, X = made(name)
    queries, index = X[10:], measure.fit(X).index(X[:10])
    D = measure.pairwise(queries, X[:10])
    assert (index.pairwise(queries) == D).all()
    order = np.argsort(D, axis=1, kind="stable")[:, :3]
    for distances, indices in index.nearest(queries, 3), measure.nearest(queries, X[:10], 3):
        assert (indices == order).all()
        assert (distances == np.take_along_axis(D, order, axis=1)).all()
    radius = max(0, np.median(D))
    found = index.within(queries, radius).tocoo()
    assert np.array_equal(found.coords, np.nonzero(radius >= D))
    assert (found.data == D[radius >= D]).all()


@pytest.mark.parametrize("name", sorted(MEASURES.keys() - {"function"}))
def test_it_saves_pickles_and_clones(name, tmp_path):
    measure, X = made(name)
    on_sets = next(calls(measure))[1]
    expected = getattr(measure.fit(X), on_sets)(X[:4], X[4:])
    spare.save(measure, tmp_path / "measure.spare")
    saved = spare.load(tmp_path / "measure.spare")
    for copy in saved, pickle.loads(pickle.dumps(measure)), clone(measure).fit(X):
        assert (getattr(copy, on_sets)(X[:4], X[4:]) == expected).all()
    if name in DISSIMILARITIES:
        spare.save(measure.index(X[4:]), tmp_path / "index.spare")
        assert (spare.load(tmp_path / "index.spare").pairwise(X[:4]) == expected).all()


@pytest.mark.parametrize("name", MEASURES)
def test_it_works_in_learners_and_its_ranges_in_a_search(name):
    (measure, X), y = made(name), np.arange(COUNT) % 2
    if name in DISSIMILARITIES:
        D = clone(measure).fit(X).pairwise(X[:COUNT], X)
        learner = spare.KnnClass(measure, k=1)
        assert (clone(learner).fit(X, y).predict(X) == y[D.argmin(axis=1)]).all()
        assert_close(spare.DissimilarityRepr(measure, scale=False).fit(X).transform(X), D)
    else:
        learner = spare.SvmClass(measure)
    search = spare.GeneticSearch(learner, cv=2, max_evaluations=6, pop_size=6, random_state=0)
    assert set(search.fit(X, y).predict(X)) <= {0, 1}


@pytest.mark.parametrize("name", DISSIMILARITIES)
def test_it_nests_in_a_kernel_and_in_attributes(name):
    measure, X = made(name)
    D = clone(measure).fit(X).pairwise(X)
    assert_close(spare.LaplacianKernel(measure, sigma=2).gram(X), np.exp(-D / 2))
    if measure._kind in ("strings", "vectors"):
        assert_close(spare.Attributes({"a": measure}).pairwise([{"a": x} for x in X]), D)
