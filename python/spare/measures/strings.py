"""Edit distances on strings, and the Jaro-Winkler similarity."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .. import _core
from .._parameters import flag, real
from .._ranges import Choice, Real, Space
from .._saved import Saved
from ..data.intake import as_strings
from ..data.samples import Vocabulary
from ..execution.jobs import Running
from .base import Dissimilarity, Measure, Role, Similarity
from .catalogue import declare


class OnStrings(Measure):
    """A measure on `str` (compared by code point), `bytes`, or lists of tokens."""

    _kind = "strings"

    def _samples(self, X: Any) -> list[Any]:
        return as_strings(X)

    def _encode(self, samples: list[Any], vocabulary: Vocabulary) -> _core.Dataset:
        return encode_strings(samples, vocabulary)


def encode_strings(samples: list[Any], vocabulary: Vocabulary) -> _core.Dataset:
    """Hand strings to the core, with a number for each token."""
    if tuple in set(map(type, samples)):
        samples = [list(map(vocabulary.number, s)) if type(s) is tuple else s for s in samples]
    return _core.strings(samples)


def symbol_pairs(table: Any, vocabulary: Vocabulary) -> list[tuple[int, int, float]]:
    """Return the parameter `substitutions` as the core takes it."""
    if table is None:
        return []
    if not hasattr(table, "items"):
        raise ValueError(
            f"substitutions must be a dict such as {{('a', 'b'): 1}}, not {table!r:.60}"
        )

    def symbol(given: Any) -> int:
        return (
            given[0] if isinstance(given, bytes) and len(given) == 1 else vocabulary.number(given)
        )

    pairs = []
    for pair, value in table.items():
        if not isinstance(pair, tuple | str) or len(pair) != 2:
            raise ValueError(f"A key of substitutions must be a pair of symbols, not {pair!r:.60}")
        pairs.append((symbol(pair[0]), symbol(pair[1]), real(f"substitutions[{pair!r}]", value)))
    return pairs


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
class Levenshtein(OnStrings, Dissimilarity):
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

    def _typed(self, vocabulary: Vocabulary) -> Any:
        pairs = symbol_pairs(self.substitutions, vocabulary)
        costs = (real(n, getattr(self, n)) for n in ("insertion", "deletion", "substitution"))
        return _core.Levenshtein(flag("normalize", self.normalize), *costs, pairs)

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return self._typed(vocabulary).erased()

    def _search_space(self, samples: Any) -> Space:
        return {"normalize": Choice([False, True]), "substitution": Choice([1, 0.5, 1.5, 2])}


class UnitEdits(OnStrings, Dissimilarity):
    """An edit distance in which every edit costs 1."""

    def __init__(self, normalize: bool = False) -> None:
        self.normalize = normalize

    def _search_space(self, samples: Any) -> Space:
        return {"normalize": Choice([False, True])}


@declare("osa")
class Osa(UnitEdits):
    """Optimal string alignment: `Levenshtein`, where swapping two neighbours is one edit.

    No part of a string may be edited twice, which breaks the triangle inequality.

    Parameters
    ----------
    normalize : bool, default=False
        Divide by the greater length.

    References
    ----------
    Hyyrö, "A bit-vector algorithm for computing Levenshtein and Damerau edit distances", 2003.

    Examples
    --------
    >>> Osa().diss("form", "from"), Osa().diss("ca", "abc")
    (1.0, 3.0)
    """

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.osa(flag("normalize", self.normalize))


@declare("damerau-levenshtein", metric=True)
class DamerauLevenshtein(UnitEdits):
    """The fewest insertions, deletions, substitutions and swaps of two neighbours.

    Unlike `Osa` it may edit between two swapped symbols, and is a metric.

    Parameters
    ----------
    normalize : bool, default=False
        Divide by the greater length.

    References
    ----------
    Lowrance and Wagner, "An extension of the string-to-string correction problem", 1975.

    Examples
    --------
    >>> DamerauLevenshtein().diss("ca", "abc")
    2.0
    """

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.damerau_levenshtein(flag("normalize", self.normalize))


@declare("indel", metric=True)
class Indel(UnitEdits):
    """The fewest insertions and deletions: the symbols outside a longest common subsequence.

    Parameters
    ----------
    normalize : bool, default=False
        Divide by the sum of the two lengths.

    Examples
    --------
    >>> Indel().diss("kitten", "sitting")
    5.0
    """

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.indel(flag("normalize", self.normalize))


@declare("jaro-winkler", normalised=True)
class JaroWinkler(OnStrings, Dissimilarity, Similarity):
    """The Jaro-Winkler similarity of short strings such as names; `diss` is 1 minus it.

    With c symbols matched near their own positions, t of them transposed, Jaro's similarity is
    J = (c/m + c/n + (c - t)/c) / 3.

    Parameters
    ----------
    prefix_weight : float, default=0.1
        If J > 0.7, each symbol of the common prefix, up to four, adds this share of 1 - J.
        From 0, which gives Jaro's similarity, to 0.25.

    References
    ----------
    Winkler, "String comparator metrics and enhanced decision rules in the Fellegi-Sunter model of
    record linkage", 1990.

    Examples
    --------
    >>> round(JaroWinkler().sim("martha", "marhta"), 3)
    0.961
    """

    def __init__(self, prefix_weight: float = 0.1) -> None:
        self.prefix_weight = prefix_weight

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return _core.jaro_winkler(real("prefix_weight", self.prefix_weight), role == "diss")

    def _search_space(self, samples: Any) -> Space:
        return {"prefix_weight": Real(0, 0.25)}
