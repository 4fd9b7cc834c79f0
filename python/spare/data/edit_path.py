"""The edits that turn one graph into another."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from .._saved import Saved
from .graph import Graph

type Item = Literal["vertex", "edge"]
type Positions = list[tuple[int, int, float]]
"""The source, target and cost of each of the core's operations; -1 stands for none."""


class EditOperation(NamedTuple):
    """One edit. A vertex is given by its id, and an edge by the ids of its two ends.

    Attributes
    ----------
    kind : {"delete", "substitute", "insert"}
    item : {"vertex", "edge"}
    source
        The item in the first graph; None for an insertion.
    target
        The item in the second graph; None for a deletion.
    cost : float
    """

    kind: Literal["delete", "substitute", "insert"]
    item: Item
    source: Any
    target: Any
    cost: float


@dataclass(frozen=True)
class EditPath(Saved):
    """A way to turn one graph into another.

    Attributes
    ----------
    cost : float
        The sum over the operations, and the measure's `diss`.
    lower_bound : float
        No path costs less.
    exact : bool
        Whether this path is proven to be a cheapest one.
    mapping : dict
        The image of each vertex that is not deleted.
    operations : list of EditOperation
        In an order in which they can be applied: deletions, substitutions, insertions. Every
        vertex and edge of both graphs is in one, so unchanged ones are substituted at no cost.
    """

    cost: float
    lower_bound: float
    exact: bool
    mapping: dict[Any, Any]
    operations: list[EditOperation] = field(repr=False)


def path_between(
    g: Graph, h: Graph, cost: float, bound: float, exact: bool, *edits: Positions
) -> EditPath:
    """Put the core's vertex and edge operations into the graphs' own ids."""
    vertices = _named("vertex", edits[0], g.vertices, h.vertices)
    edges = _named("edge", edits[1], g.edges, h.edges)
    mapping = {edit.source: edit.target for edit in vertices["substitute"]}
    images = [
        edit._replace(target=tuple(mapping[end] for end in edit.source))
        for edit in edges["substitute"]
    ]
    deletions = edges["delete"] + vertices["delete"]
    insertions = vertices["insert"] + edges["insert"]
    operations = deletions + vertices["substitute"] + images + insertions
    return EditPath(cost, bound, exact, mapping, operations)


def _named(
    item: Item, edits: Positions, before: list[Any], after: list[Any]
) -> dict[str, list[EditOperation]]:
    named: dict[str, list[EditOperation]] = {"delete": [], "substitute": [], "insert": []}
    sources, targets = [*before, None], [*after, None]
    for source, target, cost in edits:
        kind: Any = "insert" if source < 0 else "delete" if target < 0 else "substitute"
        named[kind].append(EditOperation(kind, item, sources[source], targets[target], cost))
    return named
