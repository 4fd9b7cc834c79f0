"""Samples of any kind as vectors of their dissimilarities to prototypes."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._parameters import flag, option, seed_of, whole
from .._saved import Saved, saved
from ..data.estimators import checked_samples
from ..data.samples import Floats, Integers, Vocabulary, spread, take
from ..execution.jobs import Running
from ..measures.base import Dissimilarity, as_dissimilarity
from ..measures.defaults import default_dissimilarity
from ..measures.index import Index

LEAST_SUBSET, SUBSET_PER_MEDOID = 300, 10
"""The random subsets that medoids are found in. Larger ones lower the cost by about 1%."""


def _spread_of(features: Floats) -> float:
    """Return the root mean square distance between the rows, or 1 if they are all equal."""
    return float(np.sqrt(2 * features.var(axis=0).sum())) or 1.0


class DissimilarityRepr(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Saved, BaseEstimator):
    """Represent each sample by its dissimilarities to prototypes from the training set.

    Any learner on vectors can follow it in a `Pipeline`.

    Parameters
    ----------
    measure : Dissimilarity, callable or a list of them, optional
        Several give their columns side by side. By default one that suits the samples.
    prototypes : "all", "random" or "k-medoids"
        "k-medoids" is CLARA: FasterPAM on random subsets, of which the best on all samples wins.
    n_prototypes : int
        How many to choose, at most, unless it is all.
    scale : bool
        Divide each measure's columns by one number, which puts training samples about 1 apart.
    random_state : int, optional
    n_jobs : int, optional

    Attributes
    ----------
    prototype_indices_ : ndarray
        Positions in the training set.

    Examples
    --------
    >>> DissimilarityRepr().fit(["cat", "horse"]).transform(["house"])
    array([[5., 1.]])
    """

    _state = saved(
        "prototype_indices_",
        indexes="_indexes",
        scales="_scales",
        n_features_out="_n_features_out",
    )
    _SCALING_SAMPLES = 200

    def __init__(
        self,
        measure: Any = None,
        prototypes: str = "all",
        n_prototypes: int = 100,
        scale: bool = False,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.measure = measure
        self.prototypes = prototypes
        self.n_prototypes = n_prototypes
        self.scale = scale
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose the prototypes among the samples X; return self."""
        given = self.measure if isinstance(self.measure, list | tuple) else [self.measure]
        if not given:
            raise ValueError("measure must not be an empty list")
        indexes, scales = [], []
        chosen = None
        for one in given:
            measure = default_dissimilarity(X) if one is None else as_dissimilarity(one)
            samples = checked_samples(self, measure, X, fitting=True)
            measure = measure._resolve(samples)
            chosen = self._choose(measure, samples) if chosen is None else chosen
            index = Index(measure, take(samples, chosen), "diss", self.n_jobs)
            index.require_valid()
            indexes.append(index)
            if flag("scale", self.scale):
                scales.append(_spread_of(index.matrix(spread(samples, self._SCALING_SAMPLES))))
        self._indexes, self._scales = indexes, scales or [1.0] * len(indexes)
        self.prototype_indices_: Any = chosen
        self._n_features_out = sum(map(len, indexes))
        return self

    def _choose(self, measure: Dissimilarity, samples: Any) -> Integers:
        kind = option("prototypes", self.prototypes, {k: k for k in ("all", "random", "k-medoids")})
        count = whole("n_prototypes", self.n_prototypes)
        if kind == "all" or count >= len(samples):
            return np.arange(len(samples))
        seed = seed_of(self.random_state)
        if kind == "random":
            return np.sort(np.random.default_rng(seed).permutation(len(samples))[:count])
        vocabulary = Vocabulary()
        encoded = measure._encode(samples, vocabulary)
        search = _core.FasterPam(count, 100, 1, max(LEAST_SUBSET, SUBSET_PER_MEDOID * count), seed)
        with Running("DissimilarityRepr", measure._threads(self.n_jobs)) as job:
            return np.sort(
                search.on_samples(measure._native("diss", vocabulary), encoded, (), job)[1]
            )

    def transform(self, X: Any) -> Floats:
        """Return a row for each sample of X, with a column per measure and prototype."""
        check_is_fitted(self)
        blocks = []
        for index, scale in zip(self._indexes, self._scales, strict=True):
            index.n_jobs = self.n_jobs
            block = index.matrix(checked_samples(self, index.measure, X, fitting=False))
            blocks.append(block if scale == 1 else np.divide(block, scale, out=block))
        return blocks[0] if len(blocks) == 1 else np.hstack(blocks)
