"""Measures on values of any type."""

from __future__ import annotations

from typing import Any

import numpy as np

from .. import _core
from .._parameters import real
from .._samples import Vocabulary, as_objects, as_values
from .base import Dissimilarity, Role


class Delta(Dissimilarity):
    """1 if two values differ, and otherwise 0. Lists and arrays are compared as wholes."""

    _kind = "values"

    def _samples(self, X: Any) -> list[Any]:
        return as_values(X)

    def _encode(self, samples: list[Any], vocabulary: Vocabulary) -> _core.Dataset:
        numbers = np.fromiter(map(vocabulary.number, samples), np.float64, len(samples))
        return _core.vectors(numbers[:, None])

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.delta()


class Constant(Dissimilarity):
    """The same `value` for any two samples, even equal ones."""

    _kind = "anything"

    def __init__(self, value: float = 0) -> None:
        self.value = value

    def _samples(self, X: Any) -> Any:
        return X if hasattr(X, "_take") else as_objects(X)

    def _encode(self, samples: Any, vocabulary: Vocabulary) -> _core.Dataset:
        return _core.records(len(samples), [])

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.constant(real("value", self.value))
