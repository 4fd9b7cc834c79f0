import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from support import assert_interruptible

import spare
from spare import (
    DiscreteCode,
    GeneticAlgorithm,
    GeneticSearch,
    Graph,
    KnnClass,
    PGeneticAlgorithm,
    RealCode,
    datasets,
)


def test_the_genetic_algorithm_finds_an_optimum_on_any_number_of_threads():
    code = RealCode(
        lambda x: -((x[0] - 0.3) ** 2) - np.log(x[1] / 50) ** 2, [(-1, 1), (1, 1e4, "log")]
    )
    serial = GeneticAlgorithm(code, random_state=1).run()
    threaded = PGeneticAlgorithm(code, random_state=1, n_jobs=3).run()
    np.testing.assert_allclose(serial.solution(), [0.3, 50], rtol=0.02)
    assert np.array_equal(serial.history_, threaded.history_)


def test_the_optimiser_keeps_its_best_and_its_range():
    tried = []
    code = RealCode(lambda x: tried.append(x[0]) or x[0], [(0, 1)])
    best = GeneticAlgorithm(code, elitism=0, mute_rate=1, random_state=0).run().performance()
    assert 0 <= min(tried) <= max(tried) == best <= 1


def test_the_optimiser_steps_from_given_codes_and_refuses_bad_ones():
    algorithm = GeneticAlgorithm(DiscreteCode(sum, 30, 0, 9), selection="roulette", random_state=0)
    assert algorithm.initialize([[9] * 30]).step_up().history_.tolist() == [270]
    with pytest.raises(ValueError, match="gene"):
        algorithm.initialize([[10] * 30])
    with pytest.raises(ValueError, match="finite"):
        GeneticAlgorithm(DiscreteCode(lambda code: np.nan)).run()
    assert_interruptible(GeneticAlgorithm(DiscreteCode(sum), max_evolutions=10**8).run)


def test_ask_and_tell_repeat_the_steps():
    def fitness(code):
        return -abs(code - 3).sum()

    stepped = GeneticAlgorithm(DiscreteCode(fitness, 8, 0, 9), random_state=0).initialize([[1] * 8])
    told = GeneticAlgorithm(DiscreteCode(None, 8, 0, 9), random_state=0)
    told.tell(map(fitness, told.ask([[1] * 8])))
    for _ in range(10):
        codes = told.ask()
        assert np.array_equal(codes, told.ask())
        with pytest.raises(ValueError, match="await a fitness"):
            told.tell([0] * (len(codes) + 1))
        assert np.array_equal(told.tell(map(fitness, codes)).history_, stepped.step_up().history_)
    assert np.array_equal(told.solution(5), stepped.solution(5))
    with pytest.raises(ValueError, match="no fitness function"):
        told.run()


def test_a_search_that_is_cut_short_for_its_size_warns(monkeypatch):
    monkeypatch.setattr("spare.search.genetic_search.DEFAULT_SECONDS", 0.01)
    with pytest.warns(UserWarning, match="ended after 32 settings"):
        GeneticSearch(KnnClass(), cv=2, random_state=0).fit(*datasets.make_letters(30))


def noisy_molecules(count, seed):
    """The class is in the symbols, and the coordinates are noise."""
    rng = np.random.default_rng(seed)
    y = np.arange(count) % 2
    attrs = [{"symbol": ["C", "NO"[c], "C"], "noise": rng.normal(size=(3, 12))} for c in y]
    return [Graph(3, [(0, 1), (1, 2)], one) for one in attrs], y


def test_a_search_switches_a_useless_attribute_off_and_repeats():
    train, valid, test = (noisy_molecules(40, seed) for seed in range(3))
    first, second = (
        GeneticSearch(KnnClass(n_jobs=n), max_evaluations=40, random_state=0).fit(
            *train, validation=valid
        )
        for n in (1, 2)
    )
    assert first.score(*test) == first.best_score_ == 1
    assert [r["score"] for r in first.history_] == [r["score"] for r in second.history_]
    assert len(first.history_) <= 40
    rebuilt = KnnClass().set_params(**first.best_params_).fit(*train)
    assert np.array_equal(
        rebuilt.kneighbors(test[0])[0], first.best_estimator_.kneighbors(test[0])[0]
    )


@pytest.mark.parametrize("scoring", [None, "neg_log_loss"])
def test_scores_are_those_of_plain_cross_validation(scoring):
    X, y = datasets.make_letters(120, distortion=2.5)
    folds = KFold(3)
    search = GeneticSearch(KnnClass(), scoring=scoring, cv=folds, max_evaluations=6, random_state=0)
    plain = cross_val_score(search.fit(X, y).best_estimator_, X, y, cv=folds, scoring=scoring)
    assert search.best_score_ == pytest.approx(plain.mean())
    assert search.best_score_ == max(record["score"] for record in search.history_)


@pytest.mark.parametrize(("learner", "name"), [(KnnClass, "k"), (spare.SvmClass, "C")])
def test_all_values_of_a_learners_parameter_share_one_matrix(learner, name):
    calls = []
    measure = spare.Function(lambda a, b: calls.append((a, b)) or np.exp(-abs(a - b)))
    search = GeneticSearch(learner(measure), {name: (1, 9)}, random_state=0)
    search.fit(list(range(20)), [0, 1] * 10, validation=([0.5, 3.5], [0, 1]))
    assert sum(a == 0.5 for a, _ in calls) == 20
    assert len(search.best_estimator_._index.samples) <= 20


def test_any_estimator_or_pipeline_can_be_searched():
    X = np.random.default_rng(0).random((200, 2))
    y = (X[:, 0] > 0.5) ^ (X[:, 1] > 0.3)
    tree = GeneticSearch(DecisionTreeClassifier(), {"max_depth": [1, 6]}, random_state=0).fit(X, y)
    assert tree.best_params_ == {"max_depth": 6}
    pipeline = make_pipeline(spare.ZNormalize(), KnnClass())
    search = GeneticSearch(pipeline, cv=2, max_evaluations=5, random_state=0)
    assert "knnclass__measure__window" in search.fit(*bumps(20, 0)).best_params_
    with pytest.raises(ValueError, match="space="):
        GeneticSearch(DecisionTreeClassifier()).fit(X, y)
    with pytest.raises(ValueError, match="depth"):
        GeneticSearch(KnnClass(), {"depth": [1, 2]}).fit(X, y)


@pytest.mark.parametrize("container", [pd.DataFrame, csr_array, list])
def test_a_validation_set_may_be_in_any_container(container):
    X = np.random.default_rng(0).random((200, 2))
    y = (X[:, 0] > 0.5) ^ (X[:, 1] > 0.3)
    search = GeneticSearch(DecisionTreeClassifier(random_state=0), {"max_depth": [1, 6]})
    search.fit(container(X[:150]), y[:150], validation=(container(X[150:]), y[150:]))
    assert search.best_score_ == search.score(container(X[150:]), y[150:]) > 0.9


def bumps(count, seed):
    """Ragged series with a bump up or down, on a large random level."""
    rng = np.random.default_rng(seed)
    y = np.arange(count) % 2
    X = [rng.normal(0, 0.05, rng.integers(20, 30)) + rng.normal(0, 50) for _ in y]
    for series, label in zip(X, y, strict=True):
        series[rng.integers(5, 15)] += 2 * label - 1
    return X, y
