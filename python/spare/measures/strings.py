"""Measures on strings."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from .. import _core
from .._parameters import flag, real
from .._ranges import Choice, Space
from .._saved import Saved
from ..data.intake import as_strings, as_vectors, kind_of
from ..data.samples import Vocabulary
from ..execution.jobs import Running
from .base import Dissimilarity, Role
from .catalogue import declare


@dataclass(frozen=True)
class Edit(Saved):
    """One change: a "substitute", "delete" or "insert", at these positions of the two strings."""

    kind: str
    source: int
    target: int
    cost: float


@dataclass(frozen=True)
class EditScript(Saved):
    """The `operations` that turn one string into another, in reading order, and their `cost`."""

    cost: float
    operations: list[Edit]

    @property
    def path(self) -> list[tuple[int, int]]:
        """The positions in the two strings at which the operations apply."""
        return [(edit.source, edit.target) for edit in self.operations]


@declare("levenshtein", metric=True, rank=0)
class Levenshtein(Dissimilarity):
    """The least cost of the insertions, deletions and substitutions between two strings.

    Samples are `str` (compared by code point), `bytes`, or lists of tokens.

    Parameters
    ----------
    normalize : bool
        Divide by the greater length.
    insertion, deletion, substitution : float
        The cost of each operation.
    substitutions : dict, optional
        The cost of replacing one symbol by another, as `{(old, new): cost}`. Each entry holds
        in its own direction only.

    Examples
    --------
    >>> Levenshtein().diss("kitten", "sitting")
    3.0
    """

    _kind = "strings"

    def __init__(
        self,
        normalize: bool = False,
        insertion: float = 1,
        deletion: float = 1,
        substitution: float = 1,
        substitutions: Mapping[tuple[Any, Any], float] | None = None,
    ) -> None:
        self.normalize = normalize
        self.insertion = insertion
        self.deletion = deletion
        self.substitution = substitution
        self.substitutions = substitutions

    def align(self, a: Any, b: Any) -> EditScript:
        """Return a cheapest list of the edits that turn `a` into `b`."""
        measure, vocabulary, first, second = self._for_pair(a, b)
        with Running("Levenshtein", 1) as job:
            cost, edits = measure._typed(vocabulary).align(first, second, job)
        kinds = "substitute", "delete", "insert"
        return EditScript(cost, [Edit(kinds[kind], *rest) for kind, *rest in edits])

    def _samples(self, X: Any) -> list[Any]:
        return as_strings(X)

    def _encode(self, samples: list[Any], vocabulary: Vocabulary) -> _core.Dataset:
        return encode_strings(samples, vocabulary)

    def _typed(self, vocabulary: Vocabulary) -> Any:
        def symbol(given: Any) -> int:
            byte = isinstance(given, bytes) and len(given) == 1
            return given[0] if byte else vocabulary.number(given)

        pairs = [
            (symbol(old), symbol(new), real("A substitution's cost", cost))
            for (old, new), cost in (self.substitutions or {}).items()
        ]
        costs = (real(n, getattr(self, n)) for n in ("insertion", "deletion", "substitution"))
        return _core.Levenshtein(flag("normalize", self.normalize), *costs, pairs)

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return self._typed(vocabulary).erased()

    def _search_space(self, samples: Any) -> Space:
        return {"normalize": Choice([False, True]), "substitution": Choice([1, 0.5, 1.5, 2])}


def encode_strings(samples: list[Any], vocabulary: Vocabulary) -> _core.Dataset:
    """Hand strings to the core, with a number for each token."""
    if tuple in set(map(type, samples)):
        samples = [list(map(vocabulary.number, s)) if type(s) is tuple else s for s in samples]
    return _core.strings(samples)


@declare("hamming", metric=True)
class Hamming(Dissimilarity):
    """The number of positions at which two strings, token lists or vectors differ.

    All samples must have one length.

    Examples
    --------
    >>> Hamming().diss("karolin", "kathrin")
    3.0
    """

    _kind = "strings"

    def _samples(self, X: Any) -> Any:
        if kind_of(X) == "vectors" and np.asarray(X).dtype.kind in "biuf":
            return as_vectors(X)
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
        # Tokens other than numbers get fractions that no plausible number equals.
        apart = 1 / np.pi
        if set(map(type, samples)) == {str}:
            points = "".join(samples).encode("utf-32-le", "surrogatepass")
            codes: Any = np.frombuffer(points, "<u4") + apart
        else:
            tokens = (token for sample in samples for token in sample)
            codes = [t if isinstance(t, Real) else vocabulary.number(t) + apart for t in tokens]
        return _core.vectors(np.reshape(codes, (len(samples), len(samples[0]) if samples else 0)))

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.hamming()
