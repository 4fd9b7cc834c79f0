"""The Hamming distance, on strings, lists of tokens and vectors alike."""

import contextlib
import numbers
import struct
from decimal import Decimal
from typing import Any

import numpy as np

from .. import _core
from ..data.intake import as_strings, as_values, as_vectors, kind_of
from ..data.samples import Vocabulary
from .base import Dissimilarity, Role
from .catalogue import declare

_EXACT_IN_FLOATS = 2**53
_NOT_A_NUMBER = 0x7FF8 << 48  # the keys from here on are the bits of no finite float


@declare("hamming", metric=True)
class Hamming(Dissimilarity):
    """The number of positions at which two strings, token lists or vectors differ.

    All samples must have one length. Whole numbers of any size are compared exactly.

    Examples
    --------
    >>> Hamming().diss("karolin", "kathrin")
    3.0
    """

    _kind = "strings"

    def _samples(self, X: Any) -> Any:
        if kind_of(X) == "vectors":
            if (vectors := _exact_vectors(X)) is not None:
                return vectors
            X = [v if hasattr(v, "__len__") else (v,) for v in as_values(X)]
        strings = as_strings(X)
        for i, string in enumerate(strings):
            if len(string) != len(strings[0]):
                raise ValueError(
                    f"Sample {i} has length {len(string)}, but sample 0 {len(strings[0])}"
                )
        return strings

    def _encode(self, samples: Any, vocabulary: Vocabulary) -> _core.Dataset:
        if isinstance(samples, np.ndarray):
            return _core.vectors(samples)
        if set(map(type, samples)) == {str}:
            points = "".join(samples).encode("utf-32-le", "surrogatepass")
            keys = np.frombuffer(points, "<u4") + np.uint64(_NOT_A_NUMBER)
        else:
            tokens = [token for sample in samples for token in sample]
            known = {token: _key(token, vocabulary) for token in dict.fromkeys(tokens)}
            keys = np.fromiter(map(known.__getitem__, tokens), np.uint64, len(tokens))
        return _core.keys(keys.reshape(len(samples), len(samples[0]) if samples else 0))

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.hamming()


def _exact_vectors(X: Any) -> Any:
    """Return X as floats, or None if it holds other tokens, or numbers that floats may round."""
    if isinstance(X, list | tuple | np.ndarray):
        given = np.asarray(X)
        if given.dtype.kind not in "biuf":
            return None
        if given is X and given.dtype.kind == "f":
            return as_vectors(X)
    elif hasattr(X, "toarray"):
        if X.dtype.kind in "iu" and X.nnz and abs(X).max() >= _EXACT_IN_FLOATS:
            raise ValueError("Whole numbers from 2**53 on need a dense array: pass X.toarray()")
        return as_vectors(X)
    try:
        vectors = as_vectors(X)
    except OverflowError:
        return None
    return vectors if np.abs(vectors).max(initial=0) < _EXACT_IN_FLOATS else None


def _key(token: Any, vocabulary: Vocabulary) -> int:
    """Return 64 bits that only equal tokens share. A number that is a float has that float's."""
    with contextlib.suppress(OverflowError):
        if isinstance(token, numbers.Real | Decimal) and (value := float(token)) == token:
            return struct.unpack("Q", struct.pack("d", value + 0.0))[0]
    return _NOT_A_NUMBER + vocabulary.number(token)
