"""A measure's values among a search's samples, computed once for all folds and settings."""

import copy
import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _core
from ..data.samples import Floats, Integers
from ..execution.jobs import thread_count
from ..measures.index import Index, matrix_for
from ..measures.values import DissimilarityMatrix
from .budget import check_time
from .folds import Fold


class MeasureCache:
    """The values of a square matrix, or those of an index, which are computed on request."""

    def __init__(self, source: Index | Floats) -> None:
        self._whole = source if isinstance(source, np.ndarray) else None
        self._source = source

    @functools.cached_property
    def _index(self) -> Index:
        if isinstance(self._source, Index):
            return self._source
        return Index(DissimilarityMatrix(self._source), list(range(len(self._source))), "diss", 1)

    def _prepared(self) -> tuple[_core.Prepared, _core.Job]:
        threads = thread_count(self._index.measure._threads(self._index.n_jobs))
        job = _core.Job(threads, check_time)
        return self._index.bind(job)[2], job

    def block(self, rows: Integers, columns: Integers) -> Floats:
        """Return the values between some samples and some others."""
        if self._whole is not None:
            return self._whole.take(rows, axis=0).take(columns, axis=1)
        out = matrix_for(len(rows), len(columns))
        prepared, job = self._prepared()
        prepared.take(rows).matrix(prepared.take(columns), out, job)
        return out

    def nearest(self, rows: Integers, columns: Integers, k: int) -> tuple[Floats, Integers]:
        """Return the nearest of `columns`, by position there, for each of `rows`."""
        prepared, job = self._prepared()
        return prepared.take(rows).nearest(prepared.take(columns), k, job)

    def square(self, columns: Integers) -> Floats:
        """Return a square matrix with the values in some sorted columns, and 0 in the others."""
        places = np.arange(len(self._source))
        if len(columns) == len(places):
            return self.block(places, places)
        matrix, rest = np.zeros((len(places), len(places))), np.delete(places, columns)
        for rows in columns, rest:  # apart, so that the first block is symmetric
            matrix[np.ix_(rows, columns)] = self.block(rows, columns)
        return matrix


class FoldView:
    """Stands in for the `Index` of a fold's training samples.

    Queries are a column of positions among the search's samples, usually `held_out`.
    """

    def __init__(self, cache: MeasureCache, fold: Fold, most_k: int) -> None:
        self._cache, self._train, self._most_k = cache, fold[0], most_k
        self.held_out = fold[1][:, None]
        self._selected: Integers | None = None
        self._results: dict[str, Any] = {}

    def __len__(self) -> int:
        return len(self._train)

    def _once(self, name: str, compute: Callable[..., Any], rows: Integers) -> Any:
        if name not in self._results:
            self._results[name] = compute(rows, self._train)
        return self._results[name]

    def _for_queries(self, name: str, compute: Callable[..., Any], queries: Any) -> Any:
        if queries is self.held_out:
            return self._once(name, compute, queries[:, 0])
        return compute(np.asarray(queries)[:, 0], self._train)

    def matrix(self, queries: Any = None) -> Floats:
        """Return the values from the queries, or if None from the training samples."""
        if queries is None:
            values = self._once("train", self._cache.block, self._train)
        else:
            values = self._for_queries("held out", self._cache.block, queries)
        return values if self._selected is None else values.take(self._selected, axis=1)

    def nearest(self, queries: Any, k: int) -> tuple[Floats, Integers]:
        """Return the queries' nearest training samples."""
        search = functools.partial(self._cache.nearest, k=self._most_k)
        distances, indices = self._for_queries("nearest", search, queries)
        return distances[:, :k], indices[:, :k]

    def select(self, positions: Integers) -> FoldView:
        """Return the same with only some of the training samples as columns."""
        some = copy.copy(self)
        some._selected = positions
        return some
