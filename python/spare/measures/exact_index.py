"""Exact edit distances in bulk, where one hard pair must not cost the others' results."""

from collections.abc import Callable
from typing import Any, NamedTuple

lazy from scipy.sparse import csr_array

from .. import _core
from ..data.samples import Floats, Integers, Vocabulary
from .index import Index

WorkLimitError = _core.WorkLimitError
WorkLimitError.__doc__ = """`PGED` ran into its work limit. It is a `RuntimeError`.

Attributes
----------
result
    From `pairwise`, `nearest` and `within`, on this machine: what the call would have returned. It
    is exact but for the unfinished pairs, which count at the cost of their best path. Else None.
unfinished : sequence of (row, column, lower, upper)
    Those pairs, with bounds on their distances. A symmetric matrix has each in one order only.

Examples
--------
>>> import networkx as nx, spare
>>> graphs = [nx.gnp_random_graph(30, 0.3, seed) for seed in range(2)]
>>> try:
...     spare.PGED(work_limit=1e5).pairwise(graphs)
... except spare.WorkLimitError as error:
...     print(error.result.shape, len(error.unfinished))
(2, 2) 1
"""
WorkLimitError.result = None
WorkLimitError.unfinished = ()


class UnfinishedPair(NamedTuple):
    """Two samples' positions, and bounds on their distance."""

    row: int
    column: int
    lower: float
    upper: float


class ExactIndex(Index):
    """The index of `PGED`. A call finishes all the other pairs before it raises for a hard one."""

    measure: Any

    def matrix(self, queries: Any = None, out: Any = None, client: Any = None) -> Floats:
        """Return the values from each query to each sample."""
        if client is not None:
            return super().matrix(queries, out, client)
        return self._finishing(queries, lambda index: index.matrix(queries, out))

    def within(self, queries: Any, radius: float) -> csr_array:
        """Return a sparse matrix of the distances of at most `radius`, a row per query."""
        return self._finishing(queries, lambda index: index.within(queries, radius))

    def nearest(self, queries: Any, k: int = 1, client: Any = None) -> tuple[Floats, Integers]:
        """Return the distances and the indices of each query's `k` nearest samples."""
        if client is not None:
            return super().nearest(queries, k, client)
        return self._finishing(queries, lambda index: index.nearest(queries, k))

    def _finishing[T](self, queries: Any, call: Callable[[Index], T]) -> T:
        """The rows' measure decides what becomes of a hard pair, so each call prepares its rows."""
        with self.running() as job:
            if queries is None:
                vocabulary = Vocabulary()
                samples = self.measure._encode(self.samples, vocabulary)
            else:
                _, vocabulary, prepared = self.bind(job)
            edits = self.measure._typed(vocabulary)
            edits.collect_unfinished()
            native = edits.erased()
            if queries is None:
                prepared = native.prepare(samples, job)
        collecting = Index(self.measure, self.samples, self.role, self.n_jobs)
        collecting._schema, collecting._bound = self._schema, (native, vocabulary, prepared)
        result = call(collecting)
        if unfinished := [UnfinishedPair(*pair) for pair in edits.unfinished()]:
            row, column, lower, upper = unfinished[0]
            others = f" (and on {len(unfinished) - 1:,} more pairs)" * (len(unfinished) > 1)
            error = WorkLimitError(
                f"PGED ran into its work limit on sample {row} of the first side and sample "
                f"{column} of the second{others}: the distance is from {lower:g} to {upper:g}. "
                "Raise work_limit, call bounds, or take all else from this error's result"
            )
            error.result, error.unfinished = result, unfinished
            raise error
        return result
