"""Which pairs of records match, and how well."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...data.samples import Floats, Integers
from ...execution.jobs import memory_limit
from .fields import EMPTY, ROUNDING, Field

_PAIRS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Pairs:
    """Pairs of records, and their scores."""

    a: Integers
    b: Integers
    score: Floats

    def __getitem__(self, chosen: Integers | slice) -> Pairs:
        return Pairs(self.a[chosen], self.b[chosen], self.score[chosen])


class Records:
    """The rows of all the tables. Those that are equal once normalised are one record.

    Attributes
    ----------
    of_row : ndarray
        Each row's record.
    filled : ndarray
        For each record, the weight of its columns that are not empty.
    """

    def __init__(self, fields: list[Field], weights: Floats, keys: list[int], threshold: float):
        self._fields, self._keys, self._threshold = fields, keys, threshold
        self._weights = weights / weights.sum()
        self.of_row = np.zeros(len(fields[0].codes), np.int64)
        for field in fields:
            combined = self.of_row * (field.distinct + 1) + field.codes + 1
            _, firsts, self.of_row = np.unique(combined, return_index=True, return_inverse=True)
        self._codes = np.array([field.codes[firsts] for field in fields])
        self.filled = self._weights @ (self._codes != EMPTY)

    def scores(self, a: Integers, b: Integers) -> Floats:
        """Return the score of each pair of records, or NaN where they do not match."""
        shortfall, agreed = np.zeros(len(a)), np.zeros(len(a), bool)
        limit = 1 - self._threshold
        alive = np.arange(len(a))
        # The keys come last: candidates are close on one, so the other columns rule out more.
        for i in sorted(range(len(self._fields)), key=self._keys.__contains__):
            x, y = self._codes[i, a[alive]], self._codes[i, b[alive]]
            both = (x != EMPTY) & (y != EMPTY)
            distances = np.full(len(alive), limit)  # neither for nor against the match
            distances[both] = self._fields[i].distances(x[both], y[both])
            if i in self._keys:
                allowed = self._fields[i].allowed(x[both], y[both], limit)
                agreed[alive[both]] |= distances[both] <= allowed + ROUNDING
            shortfall[alive] += self._weights[i] * distances
            alive = alive[shortfall[alive] <= limit + ROUNDING]
        return np.where(agreed & (shortfall <= limit + ROUNDING), 1 - shortfall, np.nan)

    def matches(self, a: Integers, b: Integers) -> Pairs:
        """Return all the matching pairs of one of the records `a` and one of `b`."""
        parts, total = [Pairs(a[:0], b[:0], np.empty(0))], 0
        for rows, columns in self._candidates(a, b):
            pairs = Pairs(a[rows], b[columns], self.scores(a[rows], b[columns]))
            parts.append(pairs[np.flatnonzero(~np.isnan(pairs.score))])
            total += len(parts[-1].a)
            if total > memory_limit() // 200:
                raise MemoryError(
                    f"More than {total:,} pairs of rows match: raise the threshold, or compare "
                    "more columns"
                )
        columns_of_parts = zip(*((p.a, p.b, p.score) for p in parts), strict=True)
        return Pairs(*map(np.concatenate, columns_of_parts))

    def _candidates(self, a: Integers, b: Integers) -> Iterator[tuple[Integers, Integers]]:
        """Yield, in parts, the positions in `a` and `b` of the pairs that are close on a key."""
        factors = []
        for key in self._keys:
            left = self._codes[key, a]
            right = left if a is b else self._codes[key, b]
            factors.append(self._fields[key].close(left, right, 1 - self._threshold))
        sizes = sum(left.sign() @ np.diff(right.indptr) for left, right in factors)
        part_of_row = np.cumsum(sizes) // _PAIRS_AT_ONCE
        starts = np.unique(part_of_row, return_index=True)[1].tolist()
        for first, last in zip(starts, [*starts[1:], len(a)], strict=False):
            products = [left[first:last] @ right for left, right in factors]
            rows, columns = sum(products[1:], products[0]).nonzero()
            yield first + rows.astype(np.int64), columns
