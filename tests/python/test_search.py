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
    AutoApprox,
    AutoClass,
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
    assert len(search.best_estimator_._reference.samples) <= 20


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


def test_auto_class_finds_the_view_of_series_that_works_and_fills_gaps():
    (X, y), test = bumps(40, 0), bumps(40, 1)
    X[0][2] = np.nan
    model = AutoClass(budget=2, random_state=0).fit(X, y)
    assert model.score(*test) == 1 > KnnClass(k=1).fit(X[1:], y[1:]).score(*test)
    assert model.leaderboard_[0]["score"] == model.best_score_
    assert repr(model.leaderboard_).split()[:3] == ["learner", "measure", "score"]


def test_auto_class_repeats_and_its_best_score_is_its_models():
    train, valid = (datasets.make_letters(75, 2.5, split=split) for split in range(2))
    first, second = (
        AutoClass(budget=2, random_state=0, n_jobs=n).fit(*train, validation=valid) for n in (1, 2)
    )
    assert first.leaderboard_ == second.leaderboard_
    assert first.score(*valid) == pytest.approx(first.best_score_)
    assert {row["learner"] for row in first.leaderboard_} >= {"k-NN", "SVM on dissimilarities"}


def test_auto_class_leaves_out_svms_for_a_score_on_probabilities():
    X = np.arange(40.0)[:, None]
    model = AutoClass(budget=1, scoring="neg_log_loss", random_state=0).fit(X, X[:, 0] > 19)
    assert model.predict_proba([[0]]).tolist() == [[1, 0]]


def test_auto_approx_learns_a_property_of_strings():
    rng = np.random.default_rng(0)
    X = ["".join(rng.choice(list("ab"), n)) for n in rng.integers(1, 15, 120)]
    y = [1000 * word.count("a") for word in X]
    assert AutoApprox(budget=1, random_state=0).fit(X[:90], y[:90]).score(X[90:], y[90:]) > 0.9
