"""How graph kernels choose among the attributes of labels, and hand them to the core."""

import datetime
import enum
import functools
import itertools
from collections.abc import Hashable
from typing import Any
lazy from hashlib import blake2b

import numpy as np

from ..data.columns import Numbers, text_of
from ..data.intake import as_values
from ..data.labels import Labels
from ..data.samples import Floats, Vocabulary, spread
from ..data.selection import numbers_in
from .attributes import FEW_VALUES

LEAST_AGREEMENT = 1 / 50
"""Whole numbers count as codes if two labels drawn at random agree at least this often."""


def discrete_names(labels: Labels) -> list[str]:
    """Return the attributes that are codes or categories."""
    return [name for name in labels.names() if _is_discrete(labels, name)]


def real_names(labels: Labels) -> list[str]:
    """Return the attributes that are measurements, and that every label has."""
    return [
        name
        for name in labels.names()
        if isinstance(column := labels.columns[name], Numbers)
        and column.present.all()
        and not _is_discrete(labels, name)
    ]


def varies(labels: Labels, name: str) -> bool:
    """Tell whether two labels differ in an attribute."""
    column = labels.column(name)
    values = column.rows if isinstance(column, Numbers) else column.codes
    return bool((values != values[:1]).any())


def _is_discrete(labels: Labels, name: str) -> bool:
    """Tell codes and categories from measurements and identifiers."""
    if name in labels.categorical:
        return True
    column = labels.columns[name]
    if not isinstance(column, Numbers):
        values = column.categories.values
        repeat = len(values) <= max(FEW_VALUES, column.present.sum() / 2)
        return repeat and all(isinstance(value, Hashable) for value in values)
    rows = spread(column.rows[column.present], 2000)
    # Each row as one opaque value, which sorts far faster than rows do.
    opaque = (rows + 0.0).view(f"V{rows.itemsize * rows.shape[1]}")
    counts = np.unique(rows if rows.shape[1] == 1 else opaque, return_counts=True)[1]
    if (rows != np.trunc(rows)).any():
        return len(counts) <= min(FEW_VALUES, max(len(rows) / 4, 1))
    agreement = np.dot(counts, counts - 1) / len(rows) ** 2
    return len(counts) <= FEW_VALUES or bool(agreement >= LEAST_AGREEMENT)


def subsets(names: list[str], labels: Labels) -> list[list[str]]:
    """Return the sets of attributes worth trying, the whole set first.

    Each keeps those that are constant here, so that they still tell apart a graph that differs.
    """
    varied = [name for name in names if varies(labels, name)]
    sizes = range(len(varied)) if len(varied) <= 4 else (0, 1, len(varied) - 1)
    fewer = (itertools.combinations(varied, size) for size in reversed(sizes))
    chosen = [varied, *itertools.chain(*fewer)]
    return [[name for name in names if name in some or name not in varied] for some in chosen]


def hashes_of(labels: Labels, names: list[str], vocabulary: Vocabulary) -> Any:
    """Return a row per label, with a hash per attribute: 0 where the label lacks it."""
    hashes = np.empty((len(labels), len(names)), np.uint64)
    for i, name in enumerate(names):
        column = labels.column(name).categories
        values = as_values([text_of(value) for value in column.values])
        distinct = [*(_hash_of(value, vocabulary) for value in values), 0]
        hashes[:, i] = np.array(distinct, np.uint64)[column.codes]
    return hashes


def _hash_of(value: Any, vocabulary: Vocabulary) -> int:
    """Return a hash that is the same in every data set and process, where the type allows."""
    if isinstance(value, str):
        return _digest(value, b"text")
    if isinstance(value, tuple | frozenset):
        parts = [_hash_of(item, vocabulary) for item in value]
        return _digest(repr(parts if isinstance(value, tuple) else [sorted(parts)]), b"parts")
    if isinstance(value, bytes | enum.Enum | None) or type(value) is datetime.date:
        return _digest(repr(value), b"repr")
    return vocabulary.number(value)


@functools.lru_cache(4096)
def _digest(text: str, kind: bytes) -> int:
    encoded = text.encode(errors="surrogatepass")
    return int.from_bytes(blake2b(encoded, digest_size=8, person=kind).digest())


def numbers_of(labels: Labels, names: list[str], kind: str) -> Floats:
    """Return some real attributes side by side."""
    if not names or not len(labels):
        return np.empty((len(labels), 0))
    return numbers_in(labels, names, kind)
