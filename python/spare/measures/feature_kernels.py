"""Kernels that also give their induced distance, and those among them that count features."""

from typing import Any

import numpy as np
lazy from scipy.sparse import csr_array

from .. import _core
from ..data.samples import Vocabulary
from ..execution.jobs import Running
from .base import Dissimilarity, Role, Similarity


class InducingKernel(Dissimilarity, Similarity):
    """A kernel k, whose `diss` is the distance sqrt(k(a,a) + k(b,b) - 2k(a,b))."""

    normalize: Any

    def _typed(self) -> Any:
        """Return the core's `Kernel`."""
        raise NotImplementedError

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return self._typed().erased(role == "diss")

    def _has_features(self) -> bool:
        return False

    def _normalization(self) -> str:
        """Return `normalize` as the core spells it."""
        if isinstance(self.normalize, bool | np.bool_):
            return "On" if self.normalize else "Off"
        if not self._has_features():
            raise ValueError(
                f"normalize must be True or False, not {self.normalize!r}: "
                f"{self!r} has no explicit features"
            )
        if not isinstance(self.normalize, str) or self.normalize != "tanimoto":
            raise ValueError(f'normalize must be True, False or "tanimoto", not {self.normalize!r}')
        return "Tanimoto"


class FeatureKernel(InducingKernel):
    """A kernel on sparse vectors that count the features of each sample."""

    def _has_features(self) -> bool:
        return True

    def features(self, X: Any, Y: Any = None, n_jobs: int | None = None) -> csr_array:
        """Return each sample's feature vector as a row of a sparse matrix.

        The columns are the features that occur in Y, or else in X, so that
        `features(X, Y) @ features(Y).T` is `gram(X, Y)`. Under `normalize="tanimoto"`, which is
        no such product, the rows are the counts that it compares.
        """
        reference = self._read(X if Y is None else Y)
        samples = reference if Y is None else self._read(X)
        return self._in_effect(reference)._count(samples, reference, Vocabulary(), n_jobs)[0]

    def _count(
        self, samples: Any, reference: Any, vocabulary: Vocabulary, n_jobs: int | None
    ) -> tuple[csr_array, Any]:
        """Return a resolved kernel's features, and the hash that each column counts."""
        rows = columns = self._encode(reference, vocabulary)
        if samples is not reference:
            rows = self._encode(samples, vocabulary)
        with Running(type(self).__name__, n_jobs) as job:
            values, indices, starts, hashes = self._typed().features(rows, columns, job)
        if len(values) < 2**31:  # scikit-learn's SVMs refuse 64-bit indices
            indices, starts = indices.astype(np.int32), starts.astype(np.int32)
        matrix = csr_array((values, indices, starts), shape=(len(rows), len(hashes)))
        matrix.sort_indices()
        return matrix, hashes
