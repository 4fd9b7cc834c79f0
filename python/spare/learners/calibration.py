"""Class probabilities from class scores, by temperature scaling.

The probabilities are softmax(slope · scores). One slope for all classes keeps their order, so the
likeliest class is the predicted one, and a few dozen held-out samples are enough to fit it.
"""

import math
from typing import Any

import numpy as np
from scipy.optimize import brentq
from sklearn.pipeline import Pipeline

from ..data.samples import Floats, Integers

LEAST_PROBABILITY = 0.01
"""What is added to a share of votes before its logarithm is taken."""


def _softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def fitted_slope(scores: Floats, truth: Integers, weights: Floats | None = None) -> float:
    """Return the slope with the least log loss on held-out scores of the classes `truth`."""
    count, classes = scores.shape
    scores = scores - scores.mean(axis=1, keepdims=True, dtype=np.float64)
    scale = np.abs(scores).mean() if count and classes > 1 else 0
    if scale == 0:
        return 1.0
    # As in Platt's scaling, n right answers leave a chance of 1/(n + 2) that the next is wrong.
    doubt = 1 / (count + 2)
    targets = scores[np.arange(count), truth] * (1 - doubt - doubt / (classes - 1))

    def gradient(log_slope: float) -> float:
        expected = (_softmax(scores * (math.exp(log_slope) / scale)) * scores).sum(axis=1)
        return float(np.average(expected - targets, weights=weights))

    low, high = -5.0, 8.0
    if gradient(low) >= 0 or gradient(high) <= 0:
        return float(math.exp(low if gradient(low) >= 0 else high) / scale)
    return float(math.exp(brentq(gradient, low, high, xtol=1e-3)) / scale)


def probabilities(scores: Floats, winners: Integers, slope: float) -> Floats:
    """Return a row of probabilities per sample, in which the class `winners` names is likeliest."""
    shares = _softmax(scores.astype(np.float64) * slope)
    # Where a tied or circular vote went against the highest score, the two classes are level.
    rows = np.flatnonzero(shares.argmax(axis=1) != winners)
    if len(rows):
        shares[rows, winners[rows]] = shares[rows].max(axis=1) * (1 + 1e-9)
        shares[rows] /= shares[rows].sum(axis=1, keepdims=True)
    return shares


def class_scores(model: Any, X: Any) -> tuple[Integers, Floats]:
    """Return each sample's predicted class, as a position in `classes_`, and each class's score."""
    if isinstance(model, Pipeline):
        for _, step in model.steps[:-1]:
            X = step.transform(X)
        model = model[-1]
    if hasattr(model, "_class_scores"):
        return model._class_scores(X)
    scores = model.decision_function(X)
    scores = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
    return scores.argmax(axis=1), scores
