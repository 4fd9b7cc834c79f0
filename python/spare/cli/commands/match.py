"""Show the edits that turn one graph into another.

Prints their cost, a lower bound on the cost of any other way, and each edit. Unless --measure says
otherwise, it searches for the cheapest edits for a minute at most.
"""

import argparse
from collections import Counter
from typing import Any

lazy from matplotlib.figure import Figure

import spare

from ..measures import add_measure_arguments, chosen_measure
from ..reading import add_read_arguments, read_samples
lazy from ...execution.outputs import require_new_outputs
lazy from ...plot.canvas import write_picture

EDIT_DISTANCES = ("pged", "bipartite", "hged", "twec", "bmf", "sbmf")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the arguments."""
    parser.add_argument("a", metavar="A", help="a graph file")
    parser.add_argument("b", metavar="B", help="another")
    parser.add_argument(
        "--index",
        nargs=2,
        type=int,
        metavar=("I", "J"),
        help="which graphs to take, from 0, where A or B holds several",
    )
    add_measure_arguments(parser, "pged")
    parser.add_argument("--plot", metavar="FILE", help="draw the graphs and the map between them")
    parser.add_argument("--label", help="the vertex attribute to write in the picture, or id")
    add_read_arguments(parser)


def _read(arguments: argparse.Namespace, path: str, index: int | None) -> Any:
    graphs = read_samples(arguments, path)[0]
    if not isinstance(graphs, spare.GraphSet):
        raise ValueError(f"{path} does not hold graphs")
    if index is None and len(graphs) != 1:
        raise ValueError(f"{path} holds {len(graphs)} graphs: choose with --index I J")
    if not 0 <= (index or 0) < len(graphs):
        raise ValueError(f"{path} holds {len(graphs)} graphs, so none has the index {index}")
    return graphs[index or 0]


def _telling_label(graphs: Any) -> str | None:
    """Return the first vertex attribute that is short text, or else the ids if they are short."""
    for name, values in graphs._arrays.vertex_labels.lists().items():
        if all(isinstance(value, str) and len(value.strip()) <= 3 for value in values):
            return name
    short = all(len(str(vertex)) <= 3 for graph in graphs for vertex in graph.vertices)
    return "id" if short and graphs.orders.max() <= 40 else None


def run(arguments: argparse.Namespace) -> dict[str, Any]:
    """Run the command."""
    require_new_outputs([arguments.plot], [arguments.a, arguments.b])
    arguments.measure = arguments.measure or EDIT_DISTANCES[0]
    if arguments.measure not in EDIT_DISTANCES:
        raise ValueError(f"--measure must be an edit distance: {', '.join(EDIT_DISTANCES)}")
    graphs = spare.GraphSet(
        _read(arguments, path, index)
        for path, index in zip(
            (arguments.a, arguments.b), arguments.index or (None, None), strict=True
        )
    )
    measure = chosen_measure(arguments, graphs).fit(graphs)
    path = measure.match(*graphs)
    result = {"measure": type(measure).__name__, "cost": path.cost}
    result |= {"lower_bound": path.lower_bound, "exact": path.exact}
    for item, name in ("vertex", "vertices"), ("edge", "edges"):
        result[name] = dict(Counter(edit.kind for edit in path.operations if edit.item == item))
    if arguments.plot is not None:
        figure = Figure(figsize=(10, 5.5), layout="constrained")
        label = arguments.label or _telling_label(graphs)
        spare.plot.edit_path(graphs[0], graphs[1], path, label, figure.subplots())
        write_picture(figure, arguments.plot)
        result["picture"] = arguments.plot
    return result | {"operations": [edit._asdict() for edit in path.operations]}
