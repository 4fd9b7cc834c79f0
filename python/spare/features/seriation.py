"""Graphs as sequences."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from .._parameters import option
from .._saved import Saved, saved
from ..data.columns import Column, Numbers, text_of
from ..data.graph import GraphSet, as_graphs
from ..data.intake import as_values
from ..data.labels import Labels
from ..data.samples import Floats, Integers, join, offsets_of
from ..data.selection import chosen_names, numbers_in
from ..data.sequences import SequenceSet
from ..execution.jobs import require_memory
from .graph_matrices import Eigenvectors, MatrixRepresentation


class EigenSeriation(TransformerMixin, Saved, BaseEstimator):
    """Turn graphs into sequences of their vertex labels, by a walk along an eigenvector.

    With φ the magnitudes in the representation's first column, the walk starts at the largest φ
    and goes to the unvisited neighbour of largest φ. Where there is none, it jumps to the
    unvisited vertex of largest φ. The earliest vertex wins a tie.

    `Dtw` cannot warp an empty sequence, so a graph without vertices gives one blank element:
    zeros, or a label without attributes.

    Parameters
    ----------
    representation : matrix representation, optional
        `Eigenvectors(Adjacency())` by default.
    attributes : str or sequence of str, optional
        The vertex attributes to keep; by default all that the fitted graphs have.
    output : {"vectors", "labels"}, default="vectors"
        "vectors" gives a channel to each number and to each category of other attributes
        (one-hot); without attributes, the one channel has the degrees. "labels" keeps the labels
        as they are, for `Dtw(Attributes())`.
    n_jobs : int, optional
        The number of threads; every core by default.

    Attributes
    ----------
    attributes_ : list of str
        The attributes in use, in the order of the channels.
    categories_ : dict
        For each attribute that is one-hot, its values in the order of their channels.

    References
    ----------
    Robles-Kelly and Hancock, "Graph edit distance from spectral seriation", 2005.

    Examples
    --------
    >>> from spare import Graph
    >>> path = Graph(3, [(0, 1), (1, 2)], vertex_attrs={"x": [10, 20, 30]})
    >>> EigenSeriation().fit_transform([path])[0].ravel()
    array([20., 10., 30.])
    """

    _state = saved("attributes_", "categories_", widths="_widths")

    def __init__(
        self,
        representation: MatrixRepresentation | None = None,
        attributes: str | Sequence[str] | None = None,
        output: str = "vectors",
        n_jobs: int | None = None,
    ) -> None:
        self.representation = representation
        self.attributes = attributes
        self.output = output
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags

    def _matrix(self) -> MatrixRepresentation:
        given = Eigenvectors() if self.representation is None else self.representation
        if not isinstance(given, MatrixRepresentation):
            raise ValueError(
                f"representation must be a matrix such as Eigenvectors(), not {given!r}"
            )
        return given

    def _walks(self, graphs: GraphSet) -> Integers:
        return self._matrix()._run("walks", graphs, self.n_jobs)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fix the attributes in use from the graphs X; return self."""
        self._matrix()._native()
        as_vectors = self._as_vectors()
        labels = as_graphs(X)._arrays.vertex_labels
        given = labels.names() if self.attributes is None else self.attributes
        self.attributes_ = chosen_names(labels, "attributes", given)
        self.categories_: dict[str, list[Any]] = {}
        self._widths: dict[str, int] = {}
        for name in self.attributes_ if as_vectors else ():
            column = labels.column(name)
            if isinstance(column, Numbers) and name not in labels.categorical:
                self._widths[name] = column.rows.shape[1]
            else:
                self.categories_[name] = sorted(dict.fromkeys(_values(column)), key=repr)
        return self

    def _as_vectors(self) -> bool:
        return option("output", self.output, {"vectors": True, "labels": False})

    def transform(self, X: Any) -> SequenceSet:
        """Return each graph's vertex labels in the order of its walk."""
        check_is_fitted(self)
        graphs = as_graphs(X)
        elements: Any = graphs._arrays.vertex_labels.select(self.attributes_)
        if self._as_vectors():
            channels = [self._channels(elements, name) for name in self.attributes_]
            elements = np.hstack(channels or [_degrees(graphs)])
        walks = self._walks(graphs)
        if (empty := graphs.orders == 0).any():
            walks = np.insert(walks, graphs._arrays.vertex_offsets[:-1][empty], len(elements))
            blank = np.zeros((1, elements.shape[1])) if self._as_vectors() else Labels(1)
            elements = join([elements, blank])
        return SequenceSet._of(elements[walks], offsets_of(np.maximum(graphs.orders, 1)))

    def _channels(self, labels: Labels, name: str) -> Floats:
        """A category that is missing, or was not fitted, has 0 in every channel."""
        if name not in self.categories_:
            width = self._widths[name]
            numbers = numbers_in(labels, [name], "vertex") if len(labels) else np.empty((0, width))
            if numbers.shape[1] != width:
                raise ValueError(f"{name!r} has length {numbers.shape[1]}, but had {width} in fit")
            return numbers
        known = {value: i for i, value in enumerate(self.categories_[name])}
        require_memory(len(labels), len(known), 'Use output="labels".', itemsize=24)
        column = labels.column(name)
        places = np.array([*(known.get(value, -1) for value in _values(column)), -1])
        return (places[column.categories.codes, None] == np.arange(len(known))).astype(np.float64)

    def fit_transform(self, X: Any, y: Any = None) -> SequenceSet:
        """Fit on the graphs X, and transform them."""
        graphs = as_graphs(X)
        return self.fit(graphs).transform(graphs)

    def walk(self, graph: Any) -> list[Any]:
        """Return one graph's vertex ids in the order of its walk. It needs no fit."""
        graphs = as_graphs([graph])
        ids = graphs[0].vertices
        return [ids[i] for i in self._walks(graphs)]


def _values(column: Column) -> list[Any]:
    return as_values([text_of(value) for value in column.categories.values])


def _degrees(graphs: GraphSet) -> Floats:
    """Return the number of arcs out of each vertex, as a column."""
    packed = graphs._arrays
    sources, targets = packed.ends.T + np.repeat(packed.vertex_offsets[:-1], graphs.sizes)
    reversed_too = ~np.repeat(packed.directed, graphs.sizes) & (sources != targets)
    starts = np.concatenate([sources, targets[reversed_too]])
    return np.bincount(starts, minlength=len(packed.vertex_labels))[:, None].astype(np.float64)
