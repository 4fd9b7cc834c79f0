"""Checks and warnings that the clustering algorithms share."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import validate_data

from ..data.samples import Floats
from ..learners.targets import checked_weights


def weights_of(sample_weight: Any, count: int) -> Floats | None:
    """Return a checked weight per sample, or None if they are all 1."""
    weights = checked_weights(sample_weight, count)
    return None if weights is None or (weights == 1).all() else weights


def is_precomputed(measure: Any) -> bool:
    """Tell whether the samples are given as a matrix of their distances."""
    return isinstance(measure, str) and measure == "precomputed"


def given_matrix(estimator: Any, X: Any, fitting: bool, check_values: bool = True) -> Floats:
    """Return distances from samples to the training samples, without copying them."""
    matrix = validate_data(
        estimator, X, reset=fitting, dtype=np.float64, order="C", ensure_all_finite=False
    )
    if fitting and matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"A precomputed matrix must be square, not of shape {matrix.shape}")
    if check_values and not (least := matrix.min()) >= 0:
        raise ValueError(f"Distances must be at least 0, but the matrix has {least}")
    return matrix


def warn_if_fewer(found: int, k: int) -> None:
    """Say so if there are fewer clusters than were asked for."""
    if found < k:
        warnings.warn(
            f"Only {found} samples differ enough to lead a cluster, fewer than k={k}",
            ConvergenceWarning,
            stacklevel=3,
        )


def warn_unless_converged(converged: bool, max_iter: int) -> None:
    """Say so if the limit on rounds ended a run."""
    if not converged:
        warnings.warn(
            f"max_iter={max_iter} ended the run while its clusters were still changing",
            ConvergenceWarning,
            stacklevel=3,
        )
