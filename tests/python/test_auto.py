"""AutoClass and AutoApprox: what they choose, their probabilities, and their limits."""

import threading
import time

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_blobs, make_classification
from sklearn.metrics import get_scorer, log_loss
from sklearn.model_selection import LeaveOneGroupOut, PredefinedSplit, ShuffleSplit, TimeSeriesSplit
from support import assert_close, assert_interruptible

import spare
from spare import AutoApprox, AutoClass, KnnClass, datasets
from spare.measures.catalogue import ranked
from spare.search import auto, final_estimators, stages, tasks
from spare.search.folds import sampling_order

X, Y = make_blobs(120, 3, centers=2, cluster_std=4, random_state=0)
LETTERS = [datasets.make_letters(75, 2.5, split=split) for split in range(2)]


def rows_of(model):
    return [*model.leaderboard_, *model.skipped_]


def bumps(count, seed):
    """Ragged series with a bump up or down, on a large random level."""
    rng = np.random.default_rng(seed)
    y = np.arange(count) % 2
    X = [rng.normal(0, 0.05, rng.integers(20, 30)) + rng.normal(0, 50) for _ in y]
    for series, label in zip(X, y, strict=True):
        series[rng.integers(5, 15)] += 2 * label - 1
    return X, y


def test_series_get_a_view_that_works_and_their_gaps_filled(tmp_path):
    (X, y), test = bumps(40, 0), bumps(40, 1)
    X[0][2] = np.nan
    model = AutoClass(budget=4, random_state=0).fit(X, y)
    assert model.score(*test) == 1 > KnnClass(k=1).fit(X[1:], y[1:]).score(*test)
    assert model.leaderboard_[0]["score"] == model.best_score_
    assert repr(model.leaderboard_).split()[:3] == ["learner", "measure", "score"]
    spare.save(model, tmp_path / "model")
    loaded = spare.load(tmp_path / "model")
    assert np.array_equal(loaded.predict_proba(test[0]), model.predict_proba(test[0]))


def shifted_shapes(count, seed):
    """A spike or a plateau of the same area, anywhere in 60 steps of noise."""
    rng = np.random.default_rng(seed)
    y, X = np.arange(count) % 2, rng.normal(0, 0.3, (count, 60))
    for row, label, start in zip(X, y, rng.integers(0, 50, count), strict=True):
        row[start : start + (2, 8)[label]] += (6, 1.5)[label]
    return X / np.linalg.norm(X, axis=1, keepdims=True), y


def test_a_wide_table_is_tried_as_series_and_keeps_its_columns(tmp_path, monkeypatch):
    (X, y), (queries, truth) = shifted_shapes(40, 0), shifted_shapes(60, 1)
    names = [f"t{i}" for i in range(60)]
    model = AutoClass(budget=3, random_state=0).fit(pd.DataFrame(X, columns=names), y)
    assert "RandomConvolutions" in model.leaderboard_[0]["measure"]
    spare.save(model, tmp_path / "model")
    table = pd.DataFrame(queries, columns=names)
    expected = model.predict_proba(table)
    monkeypatch.setattr("spare.search.auto.STRIPE", 25)
    loaded = spare.load(tmp_path / "model")
    assert_close(loaded.predict_proba(table[names[::-1]]), expected, 1e-4)
    assert loaded.score(table, truth) > 0.95
    with pytest.raises(ValueError, match="59 features"):
        model.fit(X, y).predict(queries[:, 1:])


@pytest.mark.parametrize(
    ("search", "kind"),
    [
        (AutoClass, "graphs"),
        (AutoClass, "series"),
        (AutoApprox, "strings"),
        (AutoApprox, "records"),
    ],
)
def test_every_model_that_was_validated_can_be_fitted_and_saved(
    search, kind, tmp_path, monkeypatch
):
    rng = np.random.default_rng(0)
    X = {
        "graphs": lambda: LETTERS[0][0][:24],
        "series": lambda: [rng.normal(size=(n, 2)) for n in rng.integers(8, 14, 24)],
        "strings": lambda: ["".join(rng.choice(list("abc"), 6)) for _ in range(24)],
        "records": lambda: [{"a": rng.normal(), "b": "xy"[i // 12]} for i in range(24)],
    }[kind]()
    found = []
    monkeypatch.setattr(
        auto.AutoSearch, "_record", lambda _, stages, __: found.extend(stages.entries)
    )
    monkeypatch.setattr(stages, "SECOND_ROUND", 2)
    monkeypatch.setattr(stages, "FIRST_ROUND", 2)
    search(budget=4, cv=2, random_state=0).fit(X, np.arange(24) % 2)
    assert len({entry.names[0] for entry in found}) >= 3 - (kind == "records")
    for entry in found:
        problem = entry.said.problem
        model = auto._fitted(problem, auto._built(problem, entry, None), np.arange(24))
        spare.save(model, tmp_path / "model")
        assert np.array_equal(spare.load(tmp_path / "model").predict(X), model.predict(X))


def test_a_search_repeats_and_its_best_score_is_its_models():
    train, valid = LETTERS
    first, second = (
        AutoClass(budget=6, random_state=0, n_jobs=n).fit(*train, validation=valid) for n in (1, 2)
    )
    assert first.leaderboard_ == second.leaderboard_
    assert first.score(*valid) == pytest.approx(first.best_score_)
    assert {row["learner"] for row in first.leaderboard_} >= {"k-NN", "SVM on dissimilarities"}
    tried = " ".join(row["measure"] for row in [*rows_of(first), *first.history_])
    assert all(cls.__name__ in tried for cls in ranked("graphs"))


def test_the_default_is_not_left_for_the_luckiest_model():
    stayed = outscored = 0
    for seed in range(6):
        noise = np.random.default_rng(seed).normal(size=(24, 4))
        board = AutoClass(budget=3, random_state=0).fit(noise, np.arange(24) % 2).leaderboard_
        default = (
            board[0]["measure"] == "StandardScaler > Euclidean" and "SVM" in board[0]["learner"]
        )
        stayed += default
        outscored += default and board[1]["score"] > board[0]["score"]
    assert stayed >= 4
    assert outscored >= 2


def test_probabilities_are_calibrated_and_agree_with_the_predictions():
    X, y = make_classification(2300, 6, n_informative=4, n_classes=3, flip_y=0.2, random_state=0)
    model = AutoClass(budget=3, random_state=0).fit(X[:300], y[:300])
    shares = model.predict_proba(X[300:])
    assert np.array_equal(shares.argmax(axis=1), model.predict(X[300:]))
    assert shares.max(axis=1).mean() == pytest.approx(model.score(X[300:], y[300:]), abs=0.06)
    refitted = CalibratedClassifierCV(model.best_estimator_).fit(X[:300], y[:300])
    assert log_loss(y[300:], shares) < 1.08 * log_loss(y[300:], refitted.predict_proba(X[300:]))
    around = CalibratedClassifierCV(AutoClass(budget=0.2, cv=2), cv=2).fit(X[:60], y[:60])
    assert around.predict_proba(X[:2]).shape == (2, 3)


@pytest.mark.parametrize("scoring", ["roc_auc", "neg_log_loss", "f1_macro", "average_precision"])
def test_a_scorer_sees_what_the_fitted_model_says(scoring):
    model = AutoClass(budget=1, scoring=scoring, random_state=0)
    model.fit(X[:70], Y[:70], validation=(X[70:], Y[70:]))
    assert model.best_score_ == pytest.approx(get_scorer(scoring)(model, X[70:], Y[70:]), abs=1e-3)


def test_a_scorer_that_does_not_suit_is_an_error():
    with pytest.raises(ValueError, match="multiclass"):
        AutoClass(scoring="f1").fit(X, np.arange(120) % 3)
    with pytest.raises(ValueError, match="scoring"):
        AutoClass(scoring="acuracy").fit(X, Y)


@pytest.mark.parametrize(
    "cv",
    [
        ShuffleSplit(2, test_size=0.3, random_state=0),
        TimeSeriesSplit(3),
        PredefinedSplit([-1] * 80 + [0] * 40),
        [(list(range(60)), list(range(60, 120)))],
        [(np.arange(120) % 3 > 0, np.arange(120) % 3 == 0)],
        LeaveOneGroupOut(),
    ],
    ids=lambda cv: type(cv).__name__,
)
def test_any_splitter_or_list_of_folds_will_do(cv):
    groups = np.arange(120) % 3 if isinstance(cv, LeaveOneGroupOut) else None
    model = AutoApprox(budget=0.5, cv=cv, random_state=0).fit(X, X[:, 0], groups=groups)
    assert model.best_score_ > 0.8
    with pytest.raises(ValueError, match="among the 120 samples"):
        AutoApprox(cv=[([0, 1], [120])]).fit(X, Y)


def test_a_model_that_was_given_a_generator_of_folds_saves(tmp_path):
    model = AutoClass(budget=0.2, cv=TimeSeriesSplit(2).split(X)).fit(X, Y)
    spare.save(model, tmp_path / "model")
    assert np.array_equal(spare.load(tmp_path / "model").predict(X), model.predict(X))


def test_weights_move_the_boundary_and_a_weight_of_zero_hides_a_sample():
    rng = np.random.default_rng(0)
    y = np.arange(200) % 10 == 0
    points, middle = rng.normal(size=(200, 1)) + 1.5 * y[:, None], [[1.2]]
    assert not AutoClass(budget=1, random_state=0).fit(points, y).predict(middle)
    balanced = AutoClass(budget=1, random_state=0, class_weight="balanced").fit(points, y)
    weighted = AutoClass(budget=1, random_state=0).fit(points, y, sample_weight=1 + 8 * y)
    assert balanced.predict(middle)
    assert_close(balanced.predict_proba(points), weighted.predict_proba(points), 1e-3)
    poisoned = np.where(np.arange(120) < 60, X[:, 0], 1e6)
    model = AutoApprox(budget=1, random_state=0).fit(X, poisoned, sample_weight=poisoned < 1e6)
    assert model.score(X, X[:, 0]) > 0.8


def test_subsampling_keeps_a_rare_class_and_warns():
    rng = np.random.default_rng(0)
    y = np.r_[np.arange(59_994) % 2, [2] * 6]
    points = rng.normal(size=(60_000, 2)) + np.array([[0, 0], [2, 0], [30, 30]])[y]
    with pytest.warns(UserWarning, match="of 60,000"):
        model = AutoClass(budget=1, random_state=0).fit(points, y)
    assert model.predict(points[-6:]).tolist() == [2] * 6
    counts = np.bincount(y[sampling_order(y, 0)[:100]])
    assert counts[2] == 6
    assert abs(counts[0] - counts[1]) <= 1


def test_what_does_not_fit_the_budget_is_skipped_and_listed():
    graphs = [nx.gnm_random_graph(1500, 3000 + 30 * (i % 2), seed=i) for i in range(12)]
    model = AutoClass(budget=2, random_state=0).fit(graphs, np.arange(12) % 2)
    assert "WeisfeilerLehman" in " ".join(row["measure"] for row in model.leaderboard_)
    assert {"learner": "k-NN", "measure": "BipartiteGED", "reason": "over the budget"} in (
        model.skipped_
    )


def test_a_candidate_that_cannot_run_is_skipped_and_listed():
    rng = np.random.default_rng(0)
    graphs = [nx.path_graph(n, nx.DiGraph if i % 2 else nx.Graph) for i, n in enumerate([4] * 30)]
    model = AutoClass(budget=5, random_state=0).fit(graphs, rng.integers(0, 2, 30))
    assert any("directed" in row["reason"] for row in model.skipped_)


def test_the_clock_stops_a_search_whose_estimates_are_wrong(monkeypatch):
    ticks, knn_trials = [0], tasks.knn_trials

    def slow(*arguments):
        ticks[0] += 1
        return knn_trials(*arguments)

    monkeypatch.setattr(tasks, "knn_trials", slow)
    monkeypatch.setattr(time, "process_time", lambda: ticks[0])
    with pytest.warns(UserWarning, match="ran out of processor time"):
        model = AutoClass(budget=6, random_state=0).fit(*LETTERS[0], validation=LETTERS[1])
    assert ticks[0] <= 7
    assert "GraphCoverage" in [row["measure"] for row in model.leaderboard_]  # its tuning is kept


def test_a_resumed_search_repeats_no_work(tmp_path, monkeypatch):
    calls, knn_trials = [], tasks.knn_trials

    def counted(*arguments):
        calls.append(1)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return knn_trials(*arguments)

    monkeypatch.setattr(tasks, "knn_trials", counted)
    model = AutoClass(budget=2, random_state=0, checkpoint=tmp_path / "search")
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, Y)
    resumed, work = model.fit(X, Y).predict_proba(X), len(calls)
    assert np.array_equal(AutoClass(budget=2, random_state=0).fit(X, Y).predict_proba(X), resumed)
    assert len(calls) - work == work - 1
    monkeypatch.setattr(final_estimators, "svm_trials", None)
    assert np.array_equal(model.fit(X, Y).predict_proba(X), resumed)
    with pytest.raises(ValueError, match="other data or settings"):
        model.fit(X, Y, sample_weight=1 + Y)


def test_ctrl_c_leaves_nothing_running():
    X, y = make_classification(1500, flip_y=0.5, random_state=0)
    before = set(threading.enumerate())
    assert_interruptible(lambda: AutoClass(n_jobs=2).fit(X, y))
    assert all(isinstance(t, threading.Timer) for t in set(threading.enumerate()) - before)


def test_auto_approx_learns_a_property_of_strings():
    rng = np.random.default_rng(0)
    X = ["".join(rng.choice(list("ab"), n)) for n in rng.integers(1, 15, 120)]
    y = [1000 * word.count("a") for word in X]
    assert AutoApprox(budget=2, random_state=0).fit(X[:90], y[:90]).score(X[90:], y[90:]) > 0.9
