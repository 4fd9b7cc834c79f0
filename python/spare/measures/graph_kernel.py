"""What the graph kernels share: their labels, and the explanation of their features."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from .. import _core
from .._parameters import flag, is_auto
from .._ranges import Choice, Space
from .._saved import Saved
from ..data.columns import Numbers
from ..data.graph import Graph, GraphSet, as_graphs, from_networkx
from ..data.labels import Labels
from ..data.samples import Floats, Vocabulary
from ..data.selection import chosen_names
from ..execution.jobs import Running
from .feature_kernels import FeatureKernel, InducingKernel
from .kernel_labels import discrete_names, hashes_of, numbers_of, real_names, subsets, varies
from .on_graphs import encode_graphs

type Names = str | list[str] | tuple[str, ...] | None
type Unit = float | list[float] | str | None


class GraphKernel(InducingKernel):
    """A kernel on graphs. One whose definition lacks a kind of label has no parameter for it."""

    _kind = "graphs"
    _edge_labels: ClassVar[bool] = True
    """Whether its definition has discrete edge labels."""
    _unit_name: ClassVar[str] = "sigma"
    """The parameter that the real attributes are divided by."""

    vertex: Any
    edge: Any
    attributes: Any = None
    weight: Any = None
    degrees: Any = False

    def _samples(self, X: Any) -> GraphSet:
        return as_graphs(X)

    def _automatic(self, samples: GraphSet | None = None) -> bool:
        on_edges = self._edge_labels and is_auto(self.edge)
        if samples is None:
            on_numbers = is_auto(self.attributes) or (self.attributes and is_auto(self._unit()))
            return bool(is_auto(self.vertex) or on_edges or on_numbers)
        vertices, edges = _sides(samples).values()
        names = vertices.names()
        if is_auto(self.attributes):
            numeric = {name for name in names if isinstance(vertices.columns[name], Numbers)}
            on_numbers = numeric - vertices.categorical - set(_listed(self.vertex))
        else:
            on_numbers = self.attributes and is_auto(self._unit())
        edge_names = set(edges.names()) - set(_listed(self.weight))
        return bool((is_auto(self.vertex) and names) or (on_edges and edge_names) or on_numbers)

    def _resolve(self, samples: GraphSet) -> Self:
        vertices, edges = _sides(samples).values()
        chosen: dict[str, Any] = {}
        if self._edge_labels:
            chosen["edge"] = _names(edges, "edge", self.edge, discrete_names)
        elif self.edge and not is_auto(self.edge):
            raise ValueError(
                f"{type(self).__name__} has no edge labels in its definition, so edge must be "
                "None; weight= takes a number on each edge"
            )
        if self.weight is not None and len(chosen_names(edges, "weight", self.weight)) != 1:
            raise ValueError(f"weight must name one attribute, not {self.weight!r}")
        if self.weight is not None and self._edge_labels and is_auto(self.edge):
            chosen["edge"] = [name for name in chosen["edge"] if name not in _listed(self.weight)]
        reals = _names(vertices, "attributes", self.attributes, real_names)
        labels = _names(vertices, "vertex", self.vertex, discrete_names)
        if is_auto(self.vertex):
            labels = [name for name in labels if name not in reals]
        elif is_auto(self.attributes):
            reals = [name for name in reals if name not in labels]
        chosen["vertex"] = labels
        if "attributes" in self._defaults():
            chosen["attributes"] = reals
            if is_auto(self._unit()):
                chosen[self._unit_name] = self._usual_unit(numbers_of(vertices, reals, "vertex"))
        if is_auto(self.degrees):
            labelled = any(varies(vertices, name) for name in labels + reals)
            chosen["degrees"] = is_auto(self.vertex) and not labelled
        return self._replace(**chosen)

    def _unit(self) -> Any:
        return getattr(self, self._unit_name, None)

    def _usual_unit(self, numbers: Floats) -> float | list[float]:
        """Return units in which two vertices are about √2 apart."""
        return [spread * numbers.shape[1] ** 0.5 for spread in deviations(numbers)] or 1.0

    def _encode(self, samples: GraphSet, vocabulary: Vocabulary) -> _core.Dataset:
        vertices, edges = _sides(samples).values()
        numbers = numbers_of(vertices, self.attributes, "vertex")
        if numbers.size and self._unit() is not None:
            numbers = numbers / _checked_unit(self._unit_name, self._unit(), numbers.shape[1])
        edge_names = self.edge if self._edge_labels else []
        return encode_graphs(
            samples,
            _core.kernel_labels(hashes_of(vertices, self.vertex, vocabulary), numbers),
            _core.kernel_labels(hashes_of(edges, edge_names, vocabulary), self._weights(edges)),
        )

    def _weights(self, edges: Labels) -> Floats:
        return numbers_of(edges, _listed(self.weight), "edge")

    def _options(self) -> tuple[str, bool]:
        return self._normalization(), flag("degrees", self.degrees)

    def _search_space(self, samples: GraphSet) -> Space:
        forms: list[Any] = [True, False, "tanimoto"] if self._has_features() else [True, False]
        space: Space = {"normalize": Choice(forms)}
        for side, labels in _sides(samples).items():
            if (names := getattr(self, side)) and not is_auto(names):
                space[side] = Choice(subsets(names, labels))
        if "degrees" in self._defaults():
            space["degrees"] = Choice([self.degrees, not self.degrees])
        if self.attributes and self._unit() is not None:
            units = (np.multiply(self._unit(), times) for times in (1, 0.5, 0.25, 0.125, 2, 4))
            space[self._unit_name] = Choice([unit.tolist() for unit in units])
        return space


def _sides(graphs: GraphSet) -> dict[str, Labels]:
    return {"vertex": graphs._arrays.vertex_labels, "edge": graphs._arrays.edge_labels}


def _listed(given: Any) -> list[str]:
    if isinstance(given, list | tuple):
        return list(given)
    return [given] if isinstance(given, str) else []


def _names(labels: Labels, parameter: str, given: Any, automatic: Any) -> list[str]:
    if is_auto(given):
        return automatic(labels)
    return [] if given is None else chosen_names(labels, parameter, given)


def deviations(numbers: Floats) -> list[float]:
    """Return each column's standard deviation; for a constant one, a typical one of the others."""
    if not numbers.size:
        return []
    spreads = (numbers - numbers[0]).std(axis=0)
    typical = np.median(spreads[spreads > 0]) if spreads.any() else 1.0
    return np.where(spreads > 0, spreads, typical).tolist()


def _checked_unit(name: str, given: Any, dimension: int) -> Floats:
    unit = np.asarray(given)
    if unit.dtype.kind not in "iuf" or unit.ndim > 1 or not ((unit > 0) & np.isfinite(unit)).all():
        raise ValueError(f"{name} must be a number above 0 or a list of them, not {given!r}")
    if unit.ndim and len(unit) != dimension:
        raise ValueError(
            f"The vertices have {dimension} real numbers each, but {name} is for {len(unit)}"
        )
    return unit


@dataclass(frozen=True)
class Substructure(Saved):
    """The first place at which the feature of a column occurs.

    Attributes
    ----------
    column : int
    description : str
        Such as "subtree of depth 2 at O".
    sample : int
        The position of the graph.
    graph : Graph
    vertices : list
        The ids of the vertices that the feature covers.
    roots : list
        Those among them that are its centres or ends.
    """

    column: int
    description: str
    sample: int
    graph: Graph
    vertices: list[Any]
    roots: list[Any]

    def subgraph(self) -> Graph:
        """Return the graph that `vertices` induce, with all its labels."""
        return from_networkx(self.graph.to_networkx().subgraph(self.vertices).copy())


class GraphFeatureKernel(GraphKernel, FeatureKernel):
    """A graph kernel that counts substructures."""

    def substructures(self, X: Any, columns: Any = None) -> list[Substructure]:
        """Say what some columns of `features(X)` stand for, or all of them."""
        graphs, vocabulary = self._read(X), Vocabulary()
        kernel = self._in_effect(graphs)
        matrix, hashes = kernel._count(graphs, graphs, vocabulary, None)
        wanted = np.arange(len(hashes)) if columns is None else np.atleast_1d(columns)
        inside = wanted.dtype.kind in "iu" and ((wanted >= 0) & (wanted < len(hashes))).all()
        if wanted.ndim != 1 or (wanted.size and not inside):
            raise ValueError(f"columns must be whole numbers below {len(hashes)}, not {columns!r}")
        by_column, wanted = matrix.tocsc(), wanted.astype(np.int64)
        holders = by_column.indices[by_column.indptr[wanted]]
        found = {}
        for sample in np.unique(holders).tolist():
            own = wanted[holders == sample]
            encoded = kernel._encode(graphs[sample : sample + 1], vocabulary)
            with Running(type(self).__name__, 1) as job:
                places = kernel._typed().locate(encoded, hashes[own], job)
            graph = graphs[sample]
            ids, texts = graph.vertices, kernel._label_texts(graph)
            for column, (what, roots, vertices) in zip(own.tolist(), places, strict=True):
                named = [texts[i] for i in (roots if len(roots) else vertices) if texts[i]]
                joint = " at " if len(roots) else " of "
                text = (what or "no feature") + (joint + ", ".join(named) if named else "")
                where = [ids[i] for i in vertices], [ids[i] for i in roots]
                found[column] = Substructure(column, text, sample, graph, *where)
        return [found[column] for column in wanted.tolist()]

    def _label_texts(self, graph: Graph) -> list[str]:
        """Spell each label; of several attributes, text comes first, and 0 and False go unsaid."""
        labels = graph._packed.vertex_labels
        columns = {name: labels.column(name).categories.tolist() for name in self.vertex}
        if len(columns) == 1:
            return list(map(str, columns[self.vertex[0]]))
        texts = []
        for i in range(graph.order):
            label = {name: values[i] for name, values in columns.items() if values[i]}
            words = [value for value in label.values() if isinstance(value, str)]
            words += [
                name if value is True else f"{name}={value}"
                for name, value in label.items()
                if not isinstance(value, str)
            ]
            texts.append(" ".join(words))
        return texts

    def _contributions(
        self, graph: GraphSet, others: GraphSet, coefficients: Floats
    ) -> tuple[Floats, float]:
        """Split `gram(graph, others) @ coefficients` among the vertices; also return the rest."""
        vocabulary = Vocabulary()
        theirs, own = (self._encode(graphs, vocabulary) for graphs in (others, graph))
        with Running(type(self).__name__, None) as job:
            return self._typed().contributions(own, theirs, coefficients, job)
