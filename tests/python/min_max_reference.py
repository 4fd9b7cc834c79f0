"""ARC and PARC, step by step as they are defined, with nothing remembered between steps."""

import itertools
from dataclasses import dataclass

import numpy as np


@dataclass(eq=False)
class Box:
    low: np.ndarray
    high: np.ndarray
    label: int | None
    owned: list


def memberships(low, high, X, gamma, shape):
    """Of each row of X in each box."""
    gaps = np.maximum(0, np.maximum(low - X[:, None], X[:, None] - high))
    penalties = np.minimum(1, gamma * np.minimum(1, gaps))
    if shape == "trapezoidal":
        return 1 - penalties.max(axis=2)
    return 1 - penalties.cumsum(axis=2)[..., -1] / X.shape[1]


class Index:
    """Takes features that are already scaled; `boxes` is always in order of age."""

    def __init__(self, X, y, algorithm, penalty, gamma, membership, pruning):
        self.X, self.y, self.penalty, self.shape = X, y, penalty, (gamma, membership)
        self.kept = [i for i in range(len(y)) if len(set(y[(X[i] == X).all(axis=1)])) == 1]
        self.boxes, self.orphans, self.candidates = [self.around(self.kept)], [], []
        if self.boxes[0].label is not None:
            self.record()
        while hybrids := [box for box in self.boxes if box.label is None]:
            halves = self.cut(max(hybrids, key=lambda box: len(box.owned)))
            if algorithm == "arc" and any(half.label is not None for half in halves):
                self.fuse()
                self.record()
        while algorithm == "parc" and {box.label for box in self.boxes} == set(y[self.kept]):
            self.fuse()
            self.record()
            least = min(len(box.owned) for box in self.boxes)
            doomed = [box for box in self.pure() if len(box.owned) == least]
            for box in doomed if pruning == "block" else doomed[:1]:
                self.boxes.remove(box)
                self.orphans += box.owned
        self.best = min(self.candidates, key=lambda candidate: candidate[:2])[2]

    def around(self, owned):
        labels = set(self.y[owned])
        label = labels.pop() if len(labels) == 1 else None
        return Box(self.X[owned].min(axis=0), self.X[owned].max(axis=0), label, list(owned))

    def pure(self):
        return sorted((box for box in self.boxes if box.label is not None), key=lambda b: b.label)

    def cut(self, box):
        X, y, owned = self.X[box.owned], self.y[box.owned], np.array(box.owned)
        frequent = np.argsort(-np.bincount(y), kind="stable")[:2]
        centroids = [X[y == c].cumsum(axis=0)[-1] / (y == c).sum() for c in frequent]
        for a, b in centroids, (box.low, box.high):
            axis = np.argmax(np.abs(a - b))
            below = X[:, axis] <= (a[axis] + b[axis]) / 2
            if 0 < below.sum() < len(X):
                break
        self.boxes.remove(box)
        self.boxes += [self.around(owned[below]), self.around(owned[~below])]
        return self.boxes[-2:]

    def merge_first(self, label):
        others = [box for box in self.boxes if box.label != label]
        lows = np.reshape([box.low for box in others], (-1, self.X.shape[1]))
        highs = np.reshape([box.high for box in others], lows.shape)
        for a, b in itertools.combinations([box for box in self.boxes if box.label == label], 2):
            low, high = np.minimum(a.low, b.low), np.maximum(a.high, b.high)
            if not ((lows <= high) & (low <= highs)).all(axis=1).any():
                inside = ((low <= self.X) & (high >= self.X)).all(axis=1)
                adopted = [i for i in self.orphans if inside[i]]
                self.orphans = [i for i in self.orphans if not inside[i]]
                self.boxes = [box for box in self.boxes if box not in (a, b)]
                self.boxes.append(Box(low, high, label, a.owned + b.owned + adopted))
                return True
        return False

    def fuse(self):
        while sum(self.merge_first(label) for label in np.unique(self.y)):
            pass

    def record(self):
        boxes = self.pure()
        low, high = np.array([box.low for box in boxes]), np.array([box.high for box in boxes])
        labels = np.array([box.label for box in boxes])
        scores = memberships(low, high, self.X, *self.shape)
        right = sum(set(labels[scores[i] == scores[i].max()]) == {self.y[i]} for i in self.kept)
        cost = (1 - self.penalty) * (len(self.y) - right) + self.penalty * len(boxes)
        self.candidates.append((cost, len(boxes), (low, high, labels)))
