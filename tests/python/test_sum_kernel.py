import numpy as np
import pytest
from sklearn.base import clone
from support import assert_close, random_graph

from spare import (
    Cosine,
    Dtw,
    Euclidean,
    Function,
    GeneticSearch,
    Graph,
    GraphCoverage,
    Levenshtein,
    RBFKernel,
    ShortestPathKernel,
    SumKernel,
    SvmClass,
    WeisfeilerLehman,
)

RNG = np.random.default_rng(0)
VECTORS = RNG.normal(size=(9, 4))
GRAPHS = [random_graph(RNG, order) for order in range(1, 9)]


@pytest.mark.parametrize(
    ("a", "b", "X"),
    [
        (Cosine(), RBFKernel(sigma="auto"), VECTORS),
        (RBFKernel(Dtw()), RBFKernel(Euclidean()), VECTORS),
        (WeisfeilerLehman(), GraphCoverage(), GRAPHS),
        (Function(lambda s, t: len(s) * len(t)), RBFKernel(Levenshtein()), ["", "a", "bab", "ab"]),
    ],
)
def test_a_sum_adds_the_matrices_on_any_samples(a, b, X):
    expected = 0.5 * a.gram(X) + 3 * b.gram(X)
    kernel, own = 0.5 * a + b * np.float64(3), expected.diagonal()
    assert_close(kernel.gram(X), expected)
    assert_close(kernel.gram(X[:2], X), expected[:2])
    assert_close(kernel.pairwise(X) ** 2, own + own[:, None] - 2 * expected)
    normalised = SumKernel([a, b], [0.5, 3], normalize=True).gram(X)
    assert_close(normalised, expected / np.sqrt(own * own[:, None]))


def test_operators_flatten_sums_and_leave_their_operands_alone():
    a, b = WeisfeilerLehman(), ShortestPathKernel()
    total = np.float64(2) * sum([a, 0.25 * b]) + a
    assert total.weights == [2, 0.5, 1]
    twin = clone(total).set_params(kernel_0__iterations=7, weight_1=4)
    total.set_params(kernel_2__iterations=1)
    assert (a.iterations, total.kernels[0].iterations, twin.kernels[0].iterations) == (3, 3, 7)
    assert (total.weights[1], twin.weights[1]) == (0.5, 4)


def test_a_fitted_operand_keeps_what_it_fixed():
    narrow = RBFKernel(sigma="auto").fit(VECTORS / 10)
    assert_close((2 * narrow).gram(VECTORS), 2 * narrow.gram(VECTORS))


def test_a_term_of_weight_0_is_not_computed():
    kernel = SumKernel([Cosine(), lambda a, b: 1 / 0], [1, 0])
    assert_close(kernel.gram(VECTORS), Cosine().gram(VECTORS))
    assert not (0 * Cosine()).gram(VECTORS).any()


def test_a_search_tunes_the_weights():
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    graphs = [Graph(1, vertex_attrs={"kind": [c], "noise": [rng.integers(15)]}) for c in y]
    kernel = WeisfeilerLehman(0, "kind") + WeisfeilerLehman(0, "noise")
    space = {"kernel__weight_0": (1e-3, 1, "log"), "kernel__weight_1": (1e-3, 1, "log")}
    assert {"weight_0", "weight_1"} <= kernel._resolve(kernel._samples(graphs))._search_space(
        kernel._samples(graphs)
    ).keys()
    start = SvmClass(kernel.set_params(weight_0=1e-3))
    search = GeneticSearch(start, space, max_evaluations=20, random_state=0).fit(graphs, y)
    assert start.fit(graphs[:20], y[:20]).score(graphs[20:], y[20:]) < 0.9
    assert search.best_score_ == 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: -1 * Cosine(), "not negative"),
        (lambda: SumKernel([]), "at least one"),
        (lambda: SumKernel([Cosine()], [1, 2]), "list of 1"),
        (lambda: SumKernel([Euclidean()]), "must be a similarity"),
        (lambda: Cosine() + WeisfeilerLehman(), "not a graph"),
    ],
)
def test_bad_sums_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make().gram(VECTORS)
