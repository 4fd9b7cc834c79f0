"""The measures that an automatic search tries on each kind of sample."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.preprocessing import StandardScaler

from ..data.intake import kind_of
from ..data.sequences import as_sequences
from ..features.series import Differences, FillGaps, StandardizeChannels, ZNormalize
from ..measures.base import Dissimilarity
from ..measures.coverage import GraphCoverage
from ..measures.edit_distances import BipartiteGED
from ..measures.kernels import Complement
from ..measures.sequences import Dtw
from ..measures.strings import Levenshtein
from ..measures.vectors import Euclidean, Minkowski, SquaredEuclidean
from ..measures.weisfeiler_lehman import WeisfeilerLehman


@dataclass
class Candidate:
    """A measure, and the transformers that come before it."""

    measure: Dissimilarity
    steps: list[Any] = field(default_factory=list)

    def __str__(self) -> str:
        return " > ".join(type(part).__name__ for part in [*self.steps, self.measure])


def candidates_for(X: Any) -> list[Candidate]:
    """Return the candidates that suit the samples, the usual choice first."""
    kind = kind_of(X)
    if kind == "graphs":
        measures = [GraphCoverage(), WeisfeilerLehman()]
        if len(set(GraphCoverage()._samples(X)._arrays.directed)) == 1:
            measures.insert(1, BipartiteGED())
        return [Candidate(measure) for measure in measures]
    if kind == "strings":
        return [Candidate(Levenshtein())]
    if kind == "vectors":
        raw = [Candidate(Euclidean()), Candidate(Complement())]
        return [Candidate(m, [StandardScaler()]) for m in (Euclidean(), Minkowski(1))] + raw
    series = as_sequences(X)
    filled = [FillGaps()] if np.isnan(series._elements).any() else []
    balanced = [StandardizeChannels()] if series.channels > 1 else []
    views = [[], [ZNormalize()], [Differences(), *balanced], *([balanced] if balanced else [])]
    return [Candidate(Dtw(SquaredEuclidean()), filled + steps) for steps in views]
