"""Measures on values of any type."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _core
from .._parameters import real
from ..data.intake import as_values
from ..data.samples import Floats, Vocabulary, as_floats, as_objects
from ..execution.jobs import SERIAL
from .base import Dissimilarity, Role
from .catalogue import declare


def _looked_up(samples: list[Any], number_of: dict[Any, int]) -> _core.Dataset:
    numbers = np.fromiter(map(number_of.__getitem__, samples), np.float64, len(samples))
    return _core.vectors(numbers[:, None])


@declare("delta", metric=True, normalised=True)
class Delta(Dissimilarity):
    """1 if two values differ, and otherwise 0. Lists and arrays are compared as wholes."""

    _kind = "values"

    def _samples(self, X: Any) -> list[Any]:
        return as_values(X)

    def _encode(self, samples: list[Any], vocabulary: Vocabulary) -> _core.Dataset:
        return _looked_up(samples, {v: vocabulary.number(v) for v in dict.fromkeys(samples)})

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.delta()


@declare("constant")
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


@declare("matrix")
class DissimilarityMatrix(Dissimilarity):
    """Precomputed dissimilarities, so that any learner runs on a table.

    Parameters
    ----------
    matrix : square array-like
        It need not be symmetric.
    ids : sequence, optional
        The samples that the rows stand for; their positions 0, 1, ... by default.

    Examples
    --------
    >>> DissimilarityMatrix([[0, 2], [3, 0]], ids=["a", "b"]).diss("b", "a")
    3.0
    """

    _kind = "ids"

    def __init__(self, matrix: Any, ids: Sequence[Any] | None = None) -> None:
        self.matrix = matrix
        self.ids = ids

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> DissimilarityMatrix:
        """Read a line of n ids, and then n rows of n numbers, each optionally led by its id.

        Blanks, tabs, commas and semicolons separate; ids may be quoted; `#` starts a comment.
        """
        try:
            with open(path, encoding="utf-8-sig") as stream:
                values, ids = _core.parse_matrix(stream.read(), SERIAL)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
        return cls(values.reshape(len(ids), -1), ids)

    def _table(self) -> Floats:
        table = as_floats(self.matrix)
        if table.ndim != 2 or table.shape[0] != table.shape[1]:
            raise ValueError(f"matrix must be square, not of shape {table.shape}")
        return table

    def _samples(self, X: Any) -> list[Any]:
        column = isinstance(X, np.ndarray) and X.shape[1:] == (1,)
        return as_values(X[:, 0] if column else X)

    def _encode(self, samples: list[Any], vocabulary: Vocabulary) -> _core.Dataset:
        ids = range(len(self.matrix)) if self.ids is None else as_values(self.ids)
        position_of = {id_: position for position, id_ in enumerate(ids)}
        if len(position_of) != len(ids) or len(ids) != len(self.matrix):
            raise ValueError(f"The matrix needs {len(self.matrix)} distinct ids")
        try:
            return _looked_up(samples, position_of)
        except KeyError:
            i, sample = next(item for item in enumerate(samples) if item[1] not in position_of)
            raise ValueError(f"Sample {i}, {sample!r:.60}, is not an id of the matrix") from None

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.precomputed(self._table())
