"""What the measures on graphs share."""

from typing import Any, Self

from .. import _core
from .._parameters import prefixed
from .._ranges import Space
from .._saved import saved
from ..data.graph import GraphSet, as_graphs
from ..data.labels import Labels
from ..data.samples import Vocabulary
from .attributes import LabelMeasure
from .base import Measure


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


def encode_graphs(
    graphs: GraphSet, vertex_labels: _core.Dataset, edge_labels: _core.Dataset
) -> _core.Dataset:
    """Hand graphs to the core, with labels that are already there."""
    packed = graphs._arrays
    shapes = packed.vertex_offsets, packed.edge_offsets, packed.ends, packed.directed
    return _core.graphs(*shapes, vertex_labels, edge_labels)
