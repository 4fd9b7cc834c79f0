"""What the measures on graphs share."""

from typing import Any, Self

from .. import _core
from .._parameters import is_auto, prefixed
from .._ranges import Space
from .._saved import saved
from ..data.columns import Numbers
from ..data.graph import GraphSet, as_graphs
from ..data.labels import Labels
from ..data.samples import Vocabulary
from .attributes import FEW_VALUES, Attributes, LabelMeasure
from .base import Measure
from .values import Delta


class OnGraphs(Measure):
    """A measure on graphs, some of whose parameters are measures on their labels."""

    _state = saved(attribute_names="_names")
    _kind = "graphs"
    _names: dict[str, list[str]]
    """On a resolved measure, the attributes that the reference graphs have for each parameter."""

    def _samples(self, X: Any) -> GraphSet:
        return as_graphs(X)

    def _labels(self, graphs: GraphSet) -> dict[str, Labels]:
        """Return the labels that each of those parameters applies to."""
        return {"vertex": graphs._arrays.vertex_labels, "edge": graphs._arrays.edge_labels}

    def _given(self, name: str) -> Any:
        """Return a parameter, with the names of attributes spelled out as their measure."""
        given = getattr(self, name)
        return on_equality(names) if (names := names_in(given)) else given

    def _label_measure(self, name: str) -> Measure:
        """Return the measure that a parameter stands for, be it "auto" or None."""
        raise NotImplementedError

    def _automatic(self, samples: GraphSet | None = None) -> bool:
        return any(
            self._label_measure(name)._automatic() and (samples is None or labels.names())
            for name, labels in self._labels(GraphSet() if samples is None else samples).items()
        )

    def _resolve_label_measure(self, measure: Any, samples: Any) -> Measure:
        return measure._resolve(samples)

    def _label_space(self, measure: Any, samples: Any) -> Space:
        return measure._search_space(samples)

    def _resolve(self, samples: GraphSet) -> Self:
        resolved = self._replace()
        resolved._names = {}
        for name, labels in self._labels(samples).items():
            resolved._names[name] = labels.names()
            if named := names_in(getattr(self, name)):
                _require_discrete(name, labels, named)
                setattr(resolved, name, on_equality(named, labels))
            if getattr(self, name) is not None:
                applied = resolved._applied(name)
                inner = self._resolve_label_measure(applied.measure, applied.samples(labels))
                setattr(resolved, name, inner)
        return resolved

    def _applied(self, name: str) -> LabelMeasure:
        return LabelMeasure(self._label_measure(name), self._names[name])

    def _encode_labels(self, graphs: GraphSet, vocabulary: Vocabulary) -> list[_core.Dataset]:
        sides = self._labels(graphs).items()
        return [self._applied(name).encode(labels, vocabulary) for name, labels in sides]

    def _encode(self, samples: GraphSet, vocabulary: Vocabulary) -> _core.Dataset:
        return encode_graphs(samples, *self._encode_labels(samples, vocabulary))

    def _search_space(self, samples: GraphSet) -> Space:
        space: Space = {}
        for name, labels in self._labels(samples).items():
            if getattr(self, name) is not None:
                applied = self._applied(name)
                space |= prefixed(name, self._label_space(applied.measure, applied.samples(labels)))
        return space


def names_in(given: Any) -> list[str]:
    """Return the attributes that a parameter names, if it is a name or a list of them."""
    if isinstance(given, str):
        return [] if is_auto(given) else [given]
    named = isinstance(given, list | tuple) and all(isinstance(name, str) for name in given)
    return list(given) if named else []


def on_equality(names: list[str], labels: Labels | None = None) -> Attributes:
    """Return the measure that is 0 where all these attributes are equal, and otherwise 1.

    If some of the labels lack one, each attribute counts by itself, so the others still do.
    """
    gaps = labels is not None and not all(labels.column(name).present.all() for name in names)
    if gaps or len(names) == 1:
        return Attributes({name: Delta() for name in names})
    return Attributes({tuple(names): Delta()})


def _require_discrete(parameter: str, labels: Labels, names: list[str]) -> None:
    for name in names:
        column = labels.column(name)
        if len(labels) and not column.present.any():
            raise ValueError(f"{parameter}= names {name!r}, but the labels have {labels.names()}")
        if not isinstance(column, Numbers) or name in labels.categorical:
            continue
        if (column.rows[column.present] % 1).any() and len(column.categories.values) > FEW_VALUES:
            raise ValueError(
                f"{parameter}= compares named attributes for equality, but {name!r} holds "
                f"measurements: pass Attributes({{{name!r}: Euclidean()}}), or Delta() in its place"
            )


def encode_graphs(
    graphs: GraphSet, vertex_labels: _core.Dataset, edge_labels: _core.Dataset
) -> _core.Dataset:
    """Hand graphs to the core, with labels that are already there."""
    packed = graphs._arrays
    shapes = packed.vertex_offsets, packed.edge_offsets, packed.ends, packed.directed
    return _core.graphs(*shapes, vertex_labels, edge_labels)
