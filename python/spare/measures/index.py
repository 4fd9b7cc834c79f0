"""A measure bound to the samples that others are compared with."""

from typing import Any

import numpy as np
lazy from scipy.sparse import csr_array

from .. import _core
from .._parameters import real, whole
from .._saved import Saved
from ..data.samples import Floats, Integers, Vocabulary, is_frame, take
from ..data.schema import Schema
from ..execution.jobs import Running, memory_limit, require_memory
lazy from ..execution.stripes import Stripes
lazy from .base import Measure, Role


class Index(Saved):
    """Samples that a measure has prepared once, as `measure.index(X)` returns them.

    Queries are read as X was, and None stands for the samples themselves. An index saves.

    Attributes
    ----------
    measure : Dissimilarity
        The measure with its automatic values fixed.
    n_jobs : int or None
        The number of threads; every core if None.
    """

    _caches = ("_bound",)
    _schema = Schema()

    def __init__(self, measure: Measure, samples: Any, role: Role, n_jobs: int | None) -> None:
        self.measure = measure
        self.samples = samples
        self.role = role
        self.n_jobs = n_jobs

    def __repr__(self) -> str:
        return f"<Index: {len(self)} samples under {self.measure!r}>"

    def __len__(self) -> int:
        return len(self.samples)

    def running(self) -> Running:
        """Return the context for a call into the core."""
        return Running(type(self.measure).__name__, self.measure._threads(self.n_jobs))

    def require_valid(self) -> None:
        """Raise now for a bad parameter or sample, rather than at the first query."""
        with self.running() as job:
            self.bind(job)

    def bind(self, job: _core.Job) -> tuple[_core.Measure, Vocabulary, _core.Prepared]:
        """Return the core's measure, and the samples as it prepared them."""
        if "_bound" not in vars(self):
            vocabulary = Vocabulary()
            encoded = self.measure._encode(self.samples, vocabulary)
            native = self.measure._native(self.role, vocabulary)
            self._bound = native, vocabulary, native.prepare(encoded, job)
        return self._bound

    def read(self, queries: Any) -> Any:
        """Return queries in the measure's checked form."""
        return self.measure._samples(self._schema.conform(queries))

    def sides(self, queries: Any, job: _core.Job) -> tuple[_core.Prepared, _core.Prepared]:
        """Return the prepared queries, which are the samples if None, and the prepared samples."""
        checked = None if queries is None else self.read(queries)
        native, vocabulary, prepared = self.bind(job)
        if checked is None:
            return prepared, prepared
        return native.prepare(self.measure._encode(checked, Vocabulary(vocabulary)), job), prepared

    def matrix(self, queries: Any = None, out: Any = None, client: Any = None) -> Floats:
        """Return the values from each query to each sample."""
        if client is not None:
            stripes = self.stripes(queries, client)
            out = matrix_for(*stripes.shape, out)
            for _ in stripes.fill(np.asarray(out)):
                pass
            return out
        with self.running() as job:
            rows, columns = self.sides(queries, job)
            out = matrix_for(len(rows), len(columns), out)
            rows.matrix(columns, out, job)
        return out

    def pairwise(self, queries: Any = None) -> Floats:
        """Return the matrix of dissimilarities from each query to each sample."""
        return self.matrix(queries)

    def within(self, queries: Any, radius: float) -> csr_array:
        """Return a sparse matrix of the distances of at most `radius`, a row per query."""
        with self.running() as job:
            rows, columns = self.sides(queries, job)
            arrays = rows.within(columns, real("radius", radius), memory_limit() // 100, job)
        return csr_array(arrays, shape=(len(rows), len(columns)))

    def nearest(self, queries: Any, k: int = 1, client: Any = None) -> tuple[Floats, Integers]:
        """Return the distances and the indices of each query's `k` nearest samples."""
        k = min(whole("k", k), len(self))
        if client is not None:
            stripes = self.stripes(queries, client)
            _require_room_for_neighbours(stripes.shape[0], k)
            return stripes.nearest(k)
        with self.running() as job:
            rows, columns = self.sides(queries, job)
            _require_room_for_neighbours(len(rows), k)
            return rows.nearest(columns, k, job)

    def stripes(self, queries: Any, client: Any) -> Stripes:
        """Return the comparison as parts, for a Dask client's cluster or, if None, this machine."""
        return Stripes(self, queries, client)

    def select(self, positions: Integers) -> Index:
        """Return the same measure bound to some of the samples."""
        return Index(self.measure, take(self.samples, positions), self.role, self.n_jobs)


def _require_room_for_neighbours(queries: int, k: int) -> None:
    require_memory(queries, k, "Ask for fewer neighbours.", itemsize=32)


def require_apart(out: Any, inputs: list[Any]) -> None:
    """Refuse to write a result over what it is computed from."""
    file = getattr(out, "filename", None)
    for given in inputs:
        arrays = given if isinstance(given, list | tuple) else [given]
        for array in [np.asarray(given)] if is_frame(given) else arrays:
            if not isinstance(array, np.ndarray):
                break
            if np.shares_memory(out, array) or (file and getattr(array, "filename", 0) == file):
                raise ValueError("out shares memory with an input; pass another array")


def matrix_for(rows: int, columns: int, out: Any = None) -> Floats:
    """Return `out` if it suits a result of this shape, or else a new matrix if it is None."""
    if out is None:
        require_memory(rows, columns, "Pass a memory-mapped out=, or use nearest or within.")
        return np.empty((rows, columns))
    suitable = isinstance(out, np.ndarray) and out.dtype == np.float64 and out.flags.carray
    if not suitable or out.shape != (rows, columns):
        raise ValueError(f"out must be a writable, C-ordered float64 array of {rows} by {columns}")
    return out
