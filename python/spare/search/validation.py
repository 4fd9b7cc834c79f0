"""Predictions for held-out samples, their scores, and the evidence that one model is better."""

import base64
import functools
import math
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from ..data.samples import Floats, Integers
from ..learners.calibration import class_scores, fitted_slope, probabilities
from .problem import Problem
from .trials import default_score, weighted_score

RESAMPLES, RESAMPLES_WITH_SCORER = 200, 30
MOST_CALIBRATION_CELLS = 2**19


@dataclass
class HeldOut:
    """What a model said of the samples that each fold held out, fold after fold.

    Attributes
    ----------
    rows : ndarray
        Positions among the problem's samples.
    predicted : ndarray
        Numbers, or positions among the problem's classes.
    scores : ndarray
        A column for each class.
    """

    problem: Problem
    rows: Integers
    predicted: Any
    scores: Any

    @classmethod
    def of(cls, problem: Problem, fits: Iterable[tuple[Any, Any, Integers]]) -> HeldOut:
        """Collect each fold's fitted model, its queries and their rows."""
        rows, predicted, scores = [], [], []
        for fitted, X, held_out in fits:
            rows.append(held_out)
            if not problem.class_count:
                predicted.append(fitted.predict(X))
                scores.append(np.empty((len(held_out), 0), np.float32))
                continue
            winners, known = class_scores(fitted, X)
            predicted.append(fitted.classes_[winners])
            # A class that this fold did not train on scores below all others.
            scores.append(
                np.full((len(held_out), problem.class_count), known.min() - 1, np.float32)
            )
            scores[-1][:, fitted.classes_] = known
        return cls(problem, *map(np.concatenate, (rows, predicted, scores)))

    def packed(self) -> dict[str, Any]:
        """Return the arrays in a form that JSON holds."""
        arrays = {"rows": self.rows, "predicted": self.predicted, "scores": self.scores}
        return {
            name: [array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]
            for name, array in arrays.items()
        }

    @classmethod
    def unpacked(cls, problem: Problem, packed: dict[str, Any]) -> HeldOut:
        """Undo `packed`."""
        arrays = {
            name: np.frombuffer(base64.b64decode(text), dtype).reshape(shape)
            for name, (dtype, shape, text) in packed.items()
        }
        return cls(problem, **arrays)

    def perfect(self) -> HeldOut:
        """Return what a model that is always right would have said."""
        truth = self.problem.y[self.rows]
        scores = truth[:, None] == np.arange(self.problem.class_count)
        return replace(self, predicted=truth, scores=scores.astype(np.float32))

    def _weights(self, rows: Integers) -> Floats | None:
        return None if self.problem.weights is None else self.problem.weights[rows]

    @functools.cached_property
    def slope(self) -> float:
        """The calibration of the class scores."""
        step = 1 + self.scores.size // MOST_CALIBRATION_CELLS
        rows = self.rows[::step]
        return fitted_slope(self.scores[::step], self.problem.y[rows], self._weights(rows))

    @functools.cached_property
    def score(self) -> float:
        """The score of all the predictions together; minus infinity if it is not defined."""
        score = self.score_at(np.arange(len(self.rows)))
        return -math.inf if math.isnan(score) else score

    @property
    def margin(self) -> float:
        """How clearly the true classes scored, from -1 to 1, to break ties."""
        if not self.problem.class_count:
            return 0.0
        return float(
            self.scores[np.arange(len(self.rows)), self.problem.y[self.rows]].clip(-1, 1).mean()
        )

    def score_at(self, places: Integers) -> float:
        """Return the score of some of the predictions."""
        problem, rows = self.problem, self.rows[places]
        y, weights = problem.y[rows], self._weights(rows)
        if problem.scoring is None:
            return default_score(problem.class_count > 0, y, self.predicted[places], weights)
        if problem.class_count:
            present = np.unique(y)
            # scikit-learn's scorers want a column for each class in y, and for no other.
            model: Any = _Classifier(self, present if len(present) > 1 else slice(None))
            y = problem.classes[y]
        else:
            model = _Regressor(self)
        return float(weighted_score(problem.scoring, model, places[:, None], y, weights))


class _Regressor(RegressorMixin, BaseEstimator):
    """Shows a scorer the held-out predictions. A sample is a row with its place among them."""

    def __init__(self, held_out: HeldOut) -> None:
        self.held_out = held_out

    def fit(self, X: Any, y: Any) -> Any:
        raise NotImplementedError("These predictions were made already")

    def predict(self, X: Any) -> Floats:
        return self.held_out.predicted[X[:, 0]]


class _Classifier(ClassifierMixin, BaseEstimator):
    """The same for classes, of which it shows the scores of some `columns`."""

    fit = _Regressor.fit

    def __init__(self, held_out: HeldOut, columns: Any) -> None:
        self.held_out = held_out
        self.columns = columns
        self.classes_ = held_out.problem.classes[columns]

    def predict(self, X: Any) -> Any:
        return self.held_out.problem.classes[self.held_out.predicted[X[:, 0]]]

    def decision_function(self, X: Any) -> Floats:
        scores = self.held_out.scores[X[:, 0]][:, self.columns].astype(np.float64)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict_proba(self, X: Any) -> Floats:
        said, places = self.held_out, X[:, 0]
        shares = probabilities(said.scores[places], said.predicted[places], said.slope)
        shares = shares[:, self.columns] + 1e-300
        return shares / shares.sum(axis=1, keepdims=True)


def evidence(challenger: HeldOut, incumbent: HeldOut) -> float:
    """Return by how many standard errors a challenger scores higher, on the samples both held out.

    The error is a paired bootstrap's, which draws whole groups.
    """
    problem = challenger.problem
    shared = np.intersect1d(challenger.rows, incumbent.rows)
    if len(shared) == 0:
        return 0.0
    sides = [(said, np.flatnonzero(np.isin(said.rows, shared))) for said in (challenger, incumbent)]
    units = np.arange(len(problem.y)) if problem.groups is None else problem.groups
    drawn_from = np.unique(units[shared])

    def gain(times: Integers) -> float:
        first, second = (
            said.score_at(places.repeat(times[units[said.rows[places]]])) for said, places in sides
        )
        return first - second

    rng, gains = np.random.default_rng(problem.seed), []
    observed = gain(np.ones(units.max() + 1, np.int64))
    if not observed > 0:
        return 0.0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a draw may lack a class, and then have no score
        for _ in range(RESAMPLES if problem.scoring is None else RESAMPLES_WITH_SCORER):
            draw = rng.choice(drawn_from, len(drawn_from))
            try:
                gains.append(gain(np.bincount(draw, minlength=units.max() + 1)))
            except ValueError:
                continue
    error = np.std([value for value in gains if math.isfinite(value)] or [0])
    return float(observed / error) if error > 0 else math.inf


def evidence_needed(settings: int) -> float:
    """Return the standard errors by which the best of this many settings must lead.

    By luck alone, the best of m independent draws leads by up to √(2 ln m). Settings that share
    their data and most of their errors are far from independent, so 0.7 of that is asked for.
    """
    return 0.7 * math.sqrt(2 * math.log(max(settings, 2)))
