"""The Weisfeiler-Lehman subtree kernel."""

import itertools
from collections.abc import Hashable, Sequence
from typing import Any, Self

import numpy as np
lazy from scipy.sparse import coo_array, csr_array

from .. import _core
from .._parameters import flag, is_auto, whole
from .._ranges import Choice, Integer, Space
from ..data.columns import Numbers, text_of
from ..data.graph import GraphSet, as_graphs
from ..data.intake import as_values
from ..data.labels import Labels
from ..data.samples import Vocabulary, spread
from ..data.selection import chosen_names
from ..execution.jobs import Running
from .attributes import FEW_VALUES
from .base import Dissimilarity, Role, Similarity
from .catalogue import declare
from .on_graphs import encode_graphs

LEAST_AGREEMENT = 1 / 50
"""Whole numbers count as codes if two labels drawn at random agree at least this often."""


@declare("wl", kernel=True, metric=True, rank=2)
class WeisfeilerLehman(Dissimilarity, Similarity):
    """The Weisfeiler-Lehman subtree kernel, on discrete vertex and edge labels.

    Each iteration relabels a vertex by its label and the multiset of (edge label, label at the
    other end) over its outgoing arcs. `sim` and `gram` give the dot product of the counts of all
    these labels; `diss` and `pairwise` give the Euclidean distance between the same vectors.

    Parameters
    ----------
    iterations : int, default=3
        From 0, which counts the vertex labels alone, to 1,000.
    vertex, edge : "auto", None, str or sequence of str
        The attributes that must all be equal for two labels to be. "auto" takes the discrete
        ones, and leaves out measurements and identifiers; None takes none. Without attributes,
        the structure alone is compared.
    normalize : bool, default=True
        Scale each graph's vector to length 1.

    References
    ----------
    Shervashidze, Schweitzer, van Leeuwen, Mehlhorn and Borgwardt, "Weisfeiler-Lehman graph
    kernels", 2011.

    Examples
    --------
    >>> from spare import Graph
    >>> path, triangle = Graph(3, [(0, 1), (1, 2)]), Graph(3, [(0, 1), (1, 2), (2, 0)])
    >>> WeisfeilerLehman(iterations=1, normalize=False).gram([path, triangle])
    array([[14., 12.],
           [12., 18.]])
    """

    _kind = "graphs"

    def __init__(
        self,
        iterations: int = 3,
        vertex: str | Sequence[str] | None = "auto",
        edge: str | Sequence[str] | None = "auto",
        normalize: bool = True,
    ) -> None:
        self.iterations = iterations
        self.vertex = vertex
        self.edge = edge
        self.normalize = normalize

    def _samples(self, X: Any) -> GraphSet:
        return as_graphs(X)

    def _resolve(self, samples: GraphSet) -> Self:
        chosen = {}
        for side, labels in _sides(samples).items():
            given = getattr(self, side)
            if is_auto(given):
                chosen[side] = [name for name in labels.names() if _is_discrete(labels, name)]
            else:
                chosen[side] = chosen_names(labels, side, [] if given is None else given)
        return self._replace(**chosen)

    def _encode(self, samples: GraphSet, vocabulary: Vocabulary) -> _core.Dataset:
        sides = _sides(samples).items()
        codes = (_codes(labels, getattr(self, side), vocabulary) for side, labels in sides)
        return encode_graphs(samples, *codes)

    def _typed(self) -> Any:
        iterations = whole("iterations", self.iterations, 0)
        return _core.WeisfeilerLehman(iterations, flag("normalize", self.normalize))

    def _native(self, role: Role, vocabulary: Vocabulary) -> _core.Measure:
        return self._typed().erased(role == "diss")

    def _search_space(self, samples: GraphSet) -> Space:
        space: Space = {"iterations": Integer(0, 6), "normalize": Choice([True, False])}
        for side, labels in _sides(samples).items():
            if names := getattr(self, side):
                space[side] = Choice(_subsets(names, labels))
        return space

    def features(self, X: Any, Y: Any = None, n_jobs: int | None = None) -> csr_array:
        """Return each graph's feature vector as a row of a sparse matrix.

        The columns are the subtree patterns that occur in Y, or else in X, so that
        `features(X, Y) @ features(Y).T` is `gram(X, Y)`.
        """
        reference = self._samples(X if Y is None else Y)
        measure, vocabulary = self._in_effect(reference), Vocabulary()
        rows = columns = measure._encode(reference, vocabulary)
        if Y is not None:
            rows = measure._encode(self._samples(X), vocabulary)
        with Running(type(self).__name__, n_jobs) as job:
            (values, places), shape = measure._typed().features(rows, columns, job)
        if max(len(values), *shape) < 2**31:  # scikit-learn's SVMs refuse 64-bit indices
            places = tuple(indices.astype(np.int32) for indices in places)
        return coo_array((values, places), shape).tocsr()


def _sides(graphs: GraphSet) -> dict[str, Labels]:
    return {"vertex": graphs._arrays.vertex_labels, "edge": graphs._arrays.edge_labels}


def _codes(labels: Labels, names: list[str], vocabulary: Vocabulary) -> _core.Dataset:
    """Return a row per label, with a number per attribute: -1 where the label lacks it."""
    codes = np.empty((len(labels), len(names)))
    for i, name in enumerate(names):
        column = labels.column(name).categories
        numbers = map(vocabulary.number, as_values([text_of(value) for value in column.values]))
        codes[:, i] = np.array([*numbers, -1])[column.codes]
    return _core.vectors(codes)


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
        return len(counts) <= min(FEW_VALUES, len(rows) / 4)
    agreement = np.dot(counts, counts - 1) / len(rows) ** 2
    return len(counts) <= FEW_VALUES or bool(agreement >= LEAST_AGREEMENT)


def _subsets(names: list[str], labels: Labels) -> list[list[str]]:
    """Return the sets of attributes worth trying, the whole set first."""
    varied = [name for name in names if len(np.unique(labels.column(name).categories.codes)) > 1]
    sizes = range(len(varied)) if len(varied) <= 4 else (0, 1, len(varied) - 1)
    fewer = (itertools.combinations(varied, size) for size in reversed(sizes))
    return [list(names), *map(list, itertools.chain(*fewer))]
