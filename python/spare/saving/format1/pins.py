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


# Vectors and attributes


# Series


# Strings


# Graph kernels


# Graph edit distances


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
