"""The machines of a support vector classifier, one for each pair of classes."""

import numpy as np

from .. import _core
from ..data.samples import Floats, Integers

SMOOTHING = 0.1
"""The η of the regularised span, chosen by the log loss on generated data."""
MOST_RIVALS = 10


class OneVsOne:
    """Reads scikit-learn's `dual_coef_`, `intercept_` and `n_support_`.

    Support vectors are sorted by class. Each has a coefficient against every other class, in the
    order of those classes. Pairs come in the order (0, 1), (0, 2), ..., (1, 2), ...
    """

    def __init__(self, coefficients: Floats, intercepts: Floats, sizes: Integers) -> None:
        self._coefficients, self._intercepts, self._sizes = coefficients, intercepts, sizes
        self.classes, self.pairs = len(sizes), len(intercepts)

    @property
    def owners(self) -> Integers:
        """The class of each support vector."""
        return np.repeat(np.arange(self.classes), self._sizes)

    def _pairs_of(self, own: int) -> Integers:
        """Return the positions of the pairs of a class with each of the others."""
        rivals = np.arange(self.classes - 1)
        first, second = np.minimum(rivals, own), np.maximum(rivals + 1, own)
        return first * (2 * self.classes - first - 3) // 2 + second - 1

    def decisions(self, kernel: Floats) -> Floats:
        """Map kernel values to each pair's decision value, positive for its first class."""
        if self.classes == 2:  # scikit-learn flips the signs
            return -(kernel @ self._coefficients.T + self._intercepts)
        values = np.repeat(self._intercepts[:, None], len(kernel), axis=1)
        start = 0
        for own, size in enumerate(self._sizes.tolist()):
            part = slice(start, start + size)
            values[self._pairs_of(own)] += self._coefficients[:, part] @ kernel[:, part].T
            start += size
        return np.ascontiguousarray(values.T)

    def scores(self, decisions: Floats) -> Floats:
        """Return each class's decision value against its strongest rival."""
        return _core.vote_one_vs_one(decisions, self.classes)[1][:, 2].copy()

    def left_out(self, some: Integers, kernel: Floats) -> Floats:
        """Estimate the decision values of some support vectors, were each left out of training.

        `kernel` is between those and all the support vectors. A vector loses its coefficient times
        its squared span: its distance, in feature space, from what the others can make up for.
        See Chapelle, Vapnik, Bousquet and Mukherjee, "Choosing multiple parameters for support
        vector machines", 2002.
        """
        values, among = self.decisions(kernel), kernel[:, some]
        owners = self.owners[some]
        # A vector that was chosen stands for several, in making up for another.
        stands_for = kernel.shape[1] / len(some)
        alphas = np.abs(self._coefficients[:, some])
        for own in np.unique(owners).tolist():
            members, pairs = np.flatnonzero(owners == own), self._pairs_of(own)
            for row in np.argsort(-alphas[:, members].sum(axis=1))[:MOST_RIVALS].tolist():
                rival = row + (row >= own)
                against = alphas[own - (own > rival)]
                ours = members[alphas[row, members] > 0]
                theirs = np.flatnonzero((owners == rival) & (against > 0))
                both = np.concatenate([ours, theirs])
                weights = np.concatenate([alphas[row, ours], against[theirs]])
                spans = _squared_spans(
                    among[np.ix_(both, both)], SMOOTHING / (stands_for * weights)
                )
                losses = weights[: len(ours)] * spans[: len(ours)]
                values[ours, pairs[row]] -= losses if own < rival else -losses
        return values


def _squared_spans(gram: Floats, penalties: Floats) -> Floats:
    """Return each vector's squared distance from the affine combinations of the others.

    The square of each share in a combination costs its penalty.
    """
    count = len(gram)
    if count < 2:
        return np.zeros(count)
    bordered = np.ones((count + 1, count + 1))
    bordered[:count, :count], bordered[count, count] = gram + np.diag(penalties), 0
    with np.errstate(divide="ignore"):
        spans = 1 / np.linalg.inv(bordered).diagonal()[:count] - penalties
    # A kernel that is not positive definite can give anything.
    return spans.clip(0, 4 * np.abs(gram).max())
