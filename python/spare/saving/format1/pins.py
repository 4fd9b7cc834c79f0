"""What format 1 left unsaid: the settings that make an old model predict as it did.

A pin rewrites, in place, the `params` and `state` of each object of the classes that it names by
their format 1 names. It runs on an object after the pins of the objects that it holds, and before
any is built; those it holds are `Node`s too, and `Node("measure.dtw", {"window": 3})` makes one.
A parameter that is newer than format 1, and that no pin sets, gets its default.
"""

from collections.abc import Callable

from .classes import IDS
from .node import Node

type Pin = Callable[[Node], None]

PINS: dict[str, list[Pin]] = {name: [] for name in IDS}


def pin(*names: str) -> Callable[[Pin], Pin]:
    """Return a decorator that applies a function to the old objects of these classes."""

    def register(function: Pin) -> Pin:
        for name in names:
            PINS[name].append(function)
        return function

    return register


# Samples and indexes


def _series_within(value: object) -> Node | None:
    """Return the first set of numeric series in the state of a model."""
    if isinstance(value, Node):
        if value.type == IDS["SequenceSet"]:
            return value if hasattr(value.state["elements"], "dtype") else None
        value = value.params | value.state if value.type == IDS["Reference"] else value.state
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return next(filter(None, map(_series_within, parts)), None)


@pin("KnnClass", "MTKnnClass", "KnnApprox", "SvmClass", "SvmApprox", "DissimilarityRepr", "MMNet")
@pin("Kmeans", "Bsas", "MTBsas", "BsasPartitions", "Scbc", "Ucbc", "Rlrpa")
@pin("MinSod", "FuzzyMinSod", "PFuzzyMinSod")
def _as_fit_read_its_samples(node: Node) -> None:
    """Arrays of series were always (length, channels)."""
    if "feature_names_in_" in node.state:
        names = tuple(map(str, node.state["feature_names_in_"]))
        node.state["schema"] = Node("Schema", {"form": "vectors", "names": names})
    elif _series_within(node):
        _channels_last(node)


@pin("StandardizeChannels", "ZNormalize", "FillGaps", "Differences")
def _channels_last(node: Node) -> None:
    node.state["schema"] = Node("Schema", {"form": "series", "layout": "channels_last"})


@pin("Dtw", "CBMF")
def _fitted_on_series(node: Node) -> None:
    numeric = {IDS[name] for name in ("Euclidean", "SquaredEuclidean", "Minkowski")}
    fitted = node.state.get("fitted")
    if fitted and getattr(fitted.params["element"], "type", None) in numeric:
        _channels_last(node)


# Vectors and attributes


# Series


# Strings


# Graph kernels


# Graph edit distances


@pin("BipartiteGED", "PGED", "BMF", "sBMF", "TWEC", "HGED")
def _in_the_given_order(node: Node) -> None:
    """Ties went by the vertices' numbers, and "auto" took all of a molecule's attributes."""
    node.params["canonical"] = False
    for side in "vertex", "edge":
        if isinstance(node.params[side], str):
            node.params[side] = Node("measure.attributes")
    if node.params.get("refine"):
        node.params["effort"] = 0


# Learners, searches and fuzzy systems


@pin("MMNet")
def _min_max_settings(node: Node) -> None:
    """A network predicts by the settings of its fit, which were the core's arguments in order."""
    if "_settings" in node.fields:
        arc, block, trapezoidal, penalty, gamma = node.fields["_settings"]
        node.state["settings"] = {
            "algorithm": "arc" if arc else "parc",
            "pruning": "block" if block else "single",
            "membership": "trapezoidal" if trapezoidal else "simpson",
            "penalty": penalty,
            "gamma": gamma,
        }


# Clustering and representatives
