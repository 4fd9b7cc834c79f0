"""Folds for cross-validation, and samples of the data that keep every class."""

import warnings
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold, check_cv

from .._parameters import whole
from ..data.samples import Integers
from ..learners.targets import checked_groups

type Fold = tuple[Integers, Integers]

KEPT_PER_CLASS = 30
"""A sample of the data has this many of even the rarest class, if that takes under half of it."""


def make_folds(
    cv: Any, y: Any, classify: bool, seed: int, groups: Any = None, X: Any = None
) -> list[Fold]:
    """Return the positions of each fold's training samples and held-out samples.

    A number gives shuffled folds that keep groups whole, stratified as far as the class sizes and
    groups allow. Anything else is a splitter, which is shown X, or a list of folds.
    """
    cv, places = 5 if cv is None else cv, np.arange(len(y))
    codes = checked_groups(groups, len(y))
    if classify and y.dtype == object:  # scikit-learn takes very large whole numbers for no class
        y = np.unique(y, return_inverse=True)[1]
    if not isinstance(cv, int | np.integer):
        named = groups if np.asarray(groups).dtype.kind in "US" else codes
        splits = check_cv(cv, y, classifier=classify).split(places if X is None else X, y, named)
        return _checked_folds(splits, places)
    count = min(whole("cv", cv, 2), len(y))
    if count < 2:
        raise ValueError("Cross-validation needs more than 1 sample")
    classes = np.unique(y, return_inverse=True)[1] if classify else np.zeros(len(y), np.int64)
    if codes is not None:
        return _group_folds(count, classes, codes, seed)
    largest = np.bincount(classes).max() if classify else 0
    if largest < 2:
        return list(KFold(count, shuffle=True, random_state=seed % 2**32).split(places))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class|The number of unique classes")
        splitter = StratifiedKFold(min(count, largest), shuffle=True, random_state=seed % 2**32)
        return list(splitter.split(places, classes))


def _checked_folds(splits: Any, places: Integers) -> list[Fold]:
    """Take positions or masks, as lists or arrays."""
    try:
        folds = [(places[np.asarray(train)], places[np.asarray(test)]) for train, test in splits]
    except IndexError, TypeError:
        folds = []
    if not folds or not all(part.ndim == 1 and len(part) for fold in folds for part in fold):
        raise ValueError(
            "cv must give pairs (training positions, held-out positions), none of them empty, "
            f"among the {len(places)} samples"
        )
    return folds


def _group_folds(count: int, classes: Integers, groups: Integers, seed: int) -> list[Fold]:
    """Deal the groups, largest first, to the fold that has the fewest of their main class.

    `StratifiedGroupKFold` takes seconds for each ten thousand groups.
    """
    sizes = np.bincount(groups)
    if len(sizes) < 2:
        raise ValueError("Cross-validation by groups needs at least 2 groups")
    count, width = min(count, len(sizes)), classes.max() + 1
    pairs, members = np.unique(groups * width + classes, return_counts=True)
    commonest_last = np.lexsort((members, pairs // width))
    main = (pairs % width)[commonest_last][np.cumsum(np.bincount(pairs // width)) - 1]
    order = np.lexsort((np.random.default_rng(seed).random(len(sizes)), -sizes))
    loads, totals = [[0] * count for _ in range(width)], [0] * count
    homes = np.empty(len(sizes), np.int64)
    for group, size, kind in np.column_stack([order, sizes[order], main[order]]).tolist():
        homes[group] = home = min(zip(loads[kind], totals, range(count), strict=True))[2]
        loads[kind][home] += size
        totals[home] += size
    held_out = (homes[groups] == fold for fold in range(count))
    return [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in held_out]


def restricted(folds: list[Fold], kept: Integers, count: int) -> list[Fold]:
    """Return the folds on some of `count` samples, by position in `kept`, less any left empty."""
    places = np.full(count, -1)
    places[kept] = np.arange(len(kept))
    moved = ((places[train], places[held_out]) for train, held_out in folds)
    parts = ((train[train >= 0], held_out[held_out >= 0]) for train, held_out in moved)
    return [(train, held_out) for train, held_out in parts if len(train) and len(held_out)]


def sampling_order(strata: Integers, seed: int) -> Integers:
    """Return an order of the samples in which any first so many are a fair sample.

    They keep the strata's shares, except that rare strata come early enough not to be lost.
    """
    order = np.random.default_rng(seed).permutation(len(strata))
    codes, sizes = np.unique(strata[order], return_inverse=True, return_counts=True)[1:]
    ranks = np.arange(len(strata)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    in_proportion = ranks / np.repeat(sizes, sizes)
    in_turn = np.where(ranks < KEPT_PER_CLASS, ranks * 2 * len(sizes) / len(strata), 1)
    turns = np.argsort(np.minimum(in_proportion, in_turn), kind="stable")
    return order[np.argsort(codes, kind="stable")[turns]]
