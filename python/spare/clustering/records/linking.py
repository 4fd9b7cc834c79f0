"""`link`: the best match of each row, in another table or in its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._parameters import real
from ..._saved import Saved
from ...data.samples import Floats, Integers
from .fields import ROUNDING, Field, columns_of, texts_of
from .scoring import Pairs, Records

NO_MATCH = -1

_FEWEST_KEY_VALUES = 20
"""With fewer different values, a table is too small to show which column identifies its rows."""


@dataclass(frozen=True, eq=False)
class Links(Saved):
    """What `link` found, with an entry for each row of the first table.

    Attributes
    ----------
    match : ndarray of int
        The position of the matching row, or -1. Within one table that is the main row of the
        group, which itself has -1.
    score : ndarray of float
        From the threshold to 1, or NaN without a match.
    ambiguous : ndarray of bool
        The row has no match because several, which do not match each other, fit equally well.
    group : ndarray of int, or None
        Within one table, a number that duplicates share, in order of first appearance.
    keys : list
        The columns of which one had to agree.
    """

    match: Integers
    score: Floats
    ambiguous: NDArray[np.bool_]
    group: Integers | None
    keys: list[Any]

    def __repr__(self) -> str:
        matched, ambiguous = (self.match != NO_MATCH).sum(), self.ambiguous.sum()
        return f"<Links: {len(self.match):,} rows, {matched:,} matched, {ambiguous:,} ambiguous>"


def link(
    A: Any,
    B: Any = None,
    on: Any = None,
    *,
    other_on: Any = None,
    threshold: float = 0.8,
    weights: Sequence[float] | None = None,
    keys: Any = None,
    n_jobs: int | None = None,
) -> Links:
    """Find each row of A in B, or without B group the rows of A that are duplicates.

    Text is normalised as by `NormalizeText`, and word order does not count. A column's similarity
    is 1 minus a distance that is scaled by length, and the score is their weighted mean. Two rows
    match if the score reaches the threshold, and so does a key column on its own, judged as if it
    were two characters shorter. An empty value never agrees with anything, and enters the score as
    the threshold.

    Parameters
    ----------
    A, B : data frame, dict of columns, list of dicts, or list of strings
    on : str, list or dict, optional
        The columns to compare; needed unless there is only one. A tuple of names, within a list
        or a dict, is joined into one value. A dict gives each column its measure: a measure on
        strings, its name, "exact", or None for the default, `Osa`.
    other_on : str or list, optional
        B's names for the same columns, if they differ.
    threshold : float, default=0.8
        This allows a key one edit from 7 characters on, two from 12 and three from 17.
    weights : list of float, optional
        One per compared column; by default 2 for a key and 1 for any other.
    keys : str or list, optional
        The compared columns that can identify a row. By default the first, unless another has
        over twice as many different values, and at least 20.
    n_jobs : int, optional
        The number of threads; every core by default.

    Returns
    -------
    Links

    Examples
    --------
    >>> link(["José García", "Li Wei", ""], ["Li Mei", "", "GARCIA, Jose"]).match.tolist()
    [2, -1, -1]
    """
    threshold = real("threshold", threshold)
    if not 0 < threshold <= 1:
        raise ValueError(f"threshold must be above 0 and at most 1, not {threshold:g}")
    measures, fields, count = _read(A, B, on, other_on, n_jobs)
    names = list(measures)
    chosen = _keys(keys, names, fields)
    records = Records(fields, _weights(weights, len(names), chosen), chosen, threshold)
    key_names = [names[i] for i in chosen]
    if B is None:
        match, score, ambiguous = _deduplicate(records)
        return Links(match, score, ambiguous, _groups(match), key_names)
    return Links(*_find(records, count), None, key_names)


def _listed(columns: Any) -> list[Any]:
    return list(columns) if isinstance(columns, list | tuple | Mapping) else [columns]


def _read(
    A: Any, B: Any, on: Any, other_on: Any, n_jobs: int | None
) -> tuple[dict[Any, Any], list[Field], int]:
    """Return the measures by column, the fields over the rows of both tables, and A's length."""
    first, second = columns_of(A), None if B is None else columns_of(B)
    if on is None and len(first) != 1:
        raise ValueError(f"Name the columns to compare in on=; there are {list(first)!r:.200}")
    if other_on is not None and second is None:
        raise ValueError("other_on names the columns of a second table, and there is none")
    names = [tuple(n) if isinstance(n, list) else n for n in _listed(first if on is None else on)]
    if not names or len(set(names)) < len(names):
        raise ValueError(f"on must name at least one column, and each once, not {names}")
    others = names if other_on is None else _listed(other_on)
    if on is None and other_on is None and second is not None and len(second) == 1:
        others = list(second)
    if len(others) != len(names):
        raise ValueError(f"other_on must name {len(names)} columns, as on does, not {len(others)}")
    measures = dict(on) if isinstance(on, Mapping) else dict.fromkeys(names)
    fields, lengths = [], set()
    for name, other in zip(names, others, strict=True):
        texts = texts_of(first, _listed(name), "The first table")
        more = [] if second is None else texts_of(second, _listed(other), "The second table")
        lengths.add((len(texts), len(more)))
        fields.append(Field(texts + more, measures[name], n_jobs))
    if len(lengths) > 1:
        raise ValueError("A table has columns of different lengths")
    return measures, fields, len(texts)


def _weights(weights: Any, count: int, keys: list[int]) -> Floats:
    if weights is None:
        return 1.0 + np.isin(range(count), keys)
    values = np.array([real("A weight", weight) for weight in weights])
    if len(values) != count or not (np.isfinite(values) & (values > 0)).all():
        raise ValueError(f"weights must be {count} numbers above 0, one per column, not {weights}")
    return values


def _keys(keys: Any, names: list[Any], fields: list[Field]) -> list[int]:
    if keys is None:
        distinct = [field.distinct for field in fields]
        clear = max(distinct) > 2 * distinct[0] and max(distinct) >= _FEWEST_KEY_VALUES
        return [distinct.index(max(distinct)) if clear else 0]
    given = [keys] if isinstance(keys, tuple) and keys in names else _listed(keys)
    if not given or any(key not in names for key in given):
        raise ValueError(f"keys must be among the compared columns, {names}, not {keys!r}")
    return sorted({names.index(key) for key in given})


def _best(
    records: Records, pairs: Pairs, first_rows: Integers
) -> tuple[Integers, Floats, NDArray[np.bool_]]:
    """Return each record's best match as a row, its score, and whether it is ambiguous.

    Of equally good matches that also match each other, the most complete wins, then the first.
    """
    count = len(records.filled)
    match, score, ambiguous = (
        np.full(count, NO_MATCH),
        np.full(count, np.nan),
        np.zeros(count, bool),
    )
    np.fmax.at(score, pairs.a, pairs.score)
    tied = pairs[np.flatnonzero(pairs.score >= score[pairs.a] - ROUNDING)]
    tied = tied[np.lexsort((first_rows[tied.b], -records.filled[tied.b], tied.a))]
    owners, winners, owner = np.unique(tied.a, return_index=True, return_inverse=True)
    match[owners] = first_rows[tied.b[winners]]
    rivals = np.flatnonzero(np.arange(len(owner)) != winners[owner])
    apart = np.isnan(records.scores(tied.b[winners[owner[rivals]]], tied.b[rivals]))
    ambiguous[tied.a[rivals[apart]]] = True
    match[ambiguous], score[ambiguous] = NO_MATCH, np.nan
    return match, score, ambiguous


def _find(records: Records, count: int) -> tuple[Integers, Floats, NDArray[np.bool_]]:
    """Match the first `count` rows with the others."""
    rows = records.of_row[:count]
    others, firsts = np.unique(records.of_row[count:], return_index=True)
    first_rows = np.full(len(records.filled), NO_MATCH)
    first_rows[others] = firsts
    match, score, ambiguous = _best(records, records.matches(np.unique(rows), others), first_rows)
    return match[rows], score[rows], ambiguous[rows]


def _deduplicate(records: Records) -> tuple[Integers, Floats, NDArray[np.bool_]]:
    """Match every row of a group with its main row, so that no chain of matches joins strangers.

    Records become main rows, unless they match an earlier one, in order of completeness and then of
    the total score of their matches.
    """
    everyone, first_rows, copies = np.unique(records.of_row, return_index=True, return_counts=True)
    pairs = records.matches(everyone, everyone)
    starts = np.searchsorted(pairs.a, np.arange(len(everyone) + 1))
    support = np.bincount(pairs.a, pairs.score * copies[pairs.b], len(everyone))
    order = np.lexsort((first_rows, -support.round(9), -records.filled))
    main, covered = np.ones(len(everyone), bool), np.zeros(len(everyone), bool)
    for record in order[np.diff(starts)[order] > 1].tolist():
        main[record] = not covered[record]
        if main[record]:
            covered[pairs.b[starts[record] : starts[record + 1]]] = True
    usable = np.where(main[pairs.a], pairs.a == pairs.b, main[pairs.b])
    found = _best(records, pairs[np.flatnonzero(usable)], first_rows)
    match, score, ambiguous = (
        found[0][records.of_row],
        found[1][records.of_row],
        found[2][records.of_row],
    )
    itself = match == np.arange(len(match))
    match[itself], score[itself] = NO_MATCH, np.nan
    return match, score, ambiguous


def _groups(match: Integers) -> Integers:
    main_rows = np.where(match == NO_MATCH, np.arange(len(match)), match)
    _, firsts, groups = np.unique(main_rows, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[groups]
