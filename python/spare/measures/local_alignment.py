"""Local alignment of strings."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from .. import _core
from .._parameters import flag, real
from .._ranges import Choice, Space
from .._saved import Saved
from ..data.samples import Vocabulary
from ..execution.jobs import Running
from .base import Dissimilarity, Role, Similarity
from .catalogue import declare
from .strings import OnStrings, symbol_pairs


@dataclass(frozen=True)
class LocalAlignment(Saved):
    """The best-matching parts of two strings. `print` shows one above the other.

    Attributes
    ----------
    score : float
        The alignment's score, never normalised.
    columns : list of tuple
        For each column, its position in each string, or None in the one that has a gap there.
    symbols : list of tuple
        The same with the symbols in place of their positions.
    """

    score: float
    columns: list[tuple[int | None, int | None]]
    symbols: list[tuple[Any, Any]]

    @property
    def path(self) -> list[tuple[int, int]]:
        """The positions that are paired with each other."""
        return [(i, j) for i, j in self.columns if i is not None and j is not None]

    @property
    def spans(self) -> tuple[slice, slice]:
        """The aligned part of each string."""
        (i, j), (k, m) = (self.path[0], self.path[-1]) if self.path else ((0, 0), (-1, -1))
        return slice(i, k + 1), slice(j, m + 1)

    def __str__(self) -> str:
        lines: list[list[str]] = [[], [], []]
        for column, (a, b) in zip(self.columns, self.symbols, strict=True):
            top, bottom = (
                "-" if i is None else _shown(s) for i, s in zip(column, (a, b), strict=True)
            )
            mark = " " if None in column else "|" if a == b else "."
            for line, cell in zip(lines, (top, mark, bottom), strict=True):
                line.append(cell.ljust(max(len(top), len(bottom))))
        between = " " * any(len(cell) > 1 for cell in lines[0])
        return "\n".join(between.join(line).rstrip() for line in lines)


def _shown(symbol: Any) -> str:
    text = symbol.decode("latin-1") if isinstance(symbol, bytes) else str(symbol)
    return text if text.isprintable() else repr(text)[1:-1]


def _symbols(string: Any) -> Any:
    """Return what can be indexed for a string's symbols, as `substitutions` names them."""
    return [bytes([byte]) for byte in string] if isinstance(string, bytes) else string


@declare("smith-waterman")
class SmithWaterman(OnStrings, Dissimilarity, Similarity):
    """The score of the best alignment of a part of one string with a part of another.

    `sim` and `gram` give the score s, which is not positive definite. The dissimilarity is
    1 - s(a,b) / sqrt(s(a,a)·s(b,b)), and at least 0.

    Parameters
    ----------
    match, mismatch : float, optional
        The scores of equal and of different symbols; 1 and -1 by default. Beside `substitutions`
        they score the pairs that it leaves out, which are an error unless both are given.
    open_gap : float, default=-1
        The score of the first symbol of a gap.
    extend_gap : float, optional
        The score of each further one, from `open_gap`, which is the default, to 0.
    substitutions : dict, optional
        Scores as `{(a, b): score}`, or one of Biopython's substitution matrices. An entry holds
        for `(b, a)` too, unless that has its own.
    normalize : bool, default=False
        Make the similarity 1 minus the dissimilarity.

    References
    ----------
    Smith and Waterman, "Identification of common molecular subsequences", 1981.
    Gotoh, "An improved algorithm for matching biological sequences", 1982.

    Examples
    --------
    >>> alignment = SmithWaterman(match=2).align("the grey heron", "a gray hern")
    >>> alignment.score
    16.0
    >>> print(alignment)
     grey heron
    |||.||||| |
     gray her-n
    """

    def __init__(
        self,
        match: float | None = None,
        mismatch: float | None = None,
        open_gap: float = -1,
        extend_gap: float | None = None,
        substitutions: Mapping[tuple[Any, Any], float] | None = None,
        normalize: bool = False,
    ) -> None:
        self.match = match
        self.mismatch = mismatch
        self.open_gap = open_gap
        self.extend_gap = extend_gap
        self.substitutions = substitutions
        self.normalize = normalize

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "substitutions" and hasattr(value, "items") and not isinstance(value, dict):
            value = {pair: real("A score", score) for pair, score in value.items()}  # a dict saves
        super().__setattr__(name, value)

    def align(self, a: Any, b: Any) -> LocalAlignment:
        """Return a best local alignment, which is empty if none scores above 0."""
        measure, vocabulary, first, second = self._for_pair(a, b)
        with Running("SmithWaterman", 1) as job:
            score, columns = measure._typed(vocabulary).align(first, second, job)
        a, b = map(_symbols, self._samples([a, b]))
        symbols = [(None if i is None else a[i], None if j is None else b[j]) for i, j in columns]
        return LocalAlignment(score, columns, symbols)

    def _table_is_all(self) -> bool:
        return self.substitutions is not None and None in (self.match, self.mismatch)

    def _encode(self, samples: list[Any], vocabulary: Vocabulary) -> _core.Dataset:
        if self._table_is_all():
            pairs = symbol_pairs(self.substitutions, vocabulary)
            listed = {a for a, _, _ in pairs} | {b for _, b, _ in pairs}
            for i, sample in enumerate(samples):
                for symbol in dict.fromkeys(sample):
                    if (
                        symbol if type(sample) is bytes else vocabulary.number(symbol)
                    ) not in listed:
                        shown = bytes([symbol]) if type(sample) is bytes else symbol
                        raise ValueError(
                            f"Sample {i} has {shown!r:.60}, which substitutions does not score: "
                            "add it, or give match and mismatch"
                        )
        return super()._encode(samples, vocabulary)

    def _typed(self, vocabulary: Vocabulary) -> Any:
        pairs = symbol_pairs(self.substitutions, vocabulary)
        scores = {(b, a): score for a, b, score in pairs} | {(a, b): score for a, b, score in pairs}
        if self._table_is_all() and len(scores) < len({a for a, _ in scores}) ** 2:
            given = {tuple(pair) for pair in self.substitutions or ()}
            symbols = list(
                dict.fromkeys(symbol for pair in sorted(given, key=repr) for symbol in pair)
            )
            lacking = next(p for p in product(symbols, repeat=2) if not {p, p[::-1]} & given)
            raise ValueError(
                f"substitutions has no score for {lacking!r}: add it, or give match and mismatch"
            )
        open_gap = real("open_gap", self.open_gap)
        return _core.SmithWaterman(
            flag("normalize", self.normalize),
            1 if self.match is None else real("match", self.match),
            -1 if self.mismatch is None else real("mismatch", self.mismatch),
            open_gap,
            open_gap if self.extend_gap is None else real("extend_gap", self.extend_gap),
            [(a, b, score) for (a, b), score in scores.items()],
        )

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return self._typed(vocabulary).erased(role == "diss")

    def _search_space(self, samples: Any) -> Space:
        gap = real("open_gap", self.open_gap) or -1
        space: Space = {"open_gap": Choice([gap, 2 * gap, 4 * gap])}
        if self.substitutions is None:
            space["mismatch"] = Choice([-1, 0, -2])
        return space
