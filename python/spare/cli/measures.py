"""Measures by their names on the command line."""

from __future__ import annotations

import argparse
import ast
from typing import Any

import spare

MEASURES = {
    "coverage": "GraphCoverage",
    "bipartite": "BipartiteGED",
    "pged": "PGED",
    "hged": "HGED",
    "twec": "TWEC",
    "bmf": "BMF",
    "sbmf": "sBMF",
    "wl": "WeisfeilerLehman",
    "dtw": "Dtw",
    "levenshtein": "Levenshtein",
    "hamming": "Hamming",
    "euclidean": "Euclidean",
    "minkowski": "Minkowski",
    "cosine": "Complement",
}


def add_measure_arguments(parser: argparse.ArgumentParser, default: str) -> None:
    """Add `--measure` and `--set`; `default` says what happens without them."""
    parser.add_argument(
        "--measure",
        type=str.lower,
        choices=MEASURES,
        metavar="NAME",
        help=f"one of {', '.join(MEASURES)}; by default {default}",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="fix a parameter of the measure, such as window=10; may be repeated",
    )


def settings_of(arguments: argparse.Namespace) -> dict[str, Any]:
    """Return what `--set` gave."""
    settings = {}
    words = {"true": True, "false": False, "none": None, "inf": float("inf")}
    for setting in arguments.set:
        name, equals, text = (part.strip() for part in setting.partition("="))
        if not equals:
            raise ValueError(f"--set takes NAME=VALUE, not {setting!r}")
        try:
            settings[name] = ast.literal_eval(text)
        except (ValueError, SyntaxError):
            settings[name] = words.get(text.lower(), text)
    return settings


def chosen_measure(arguments: argparse.Namespace, X: Any) -> Any:
    """Return the measure that the arguments name, or else the default for these samples."""
    from ..measures.defaults import default_dissimilarity

    name, settings = arguments.measure, settings_of(arguments)
    measure = default_dissimilarity(X) if name is None else getattr(spare, MEASURES[name])()
    if name == "dtw":
        measure.element = spare.SquaredEuclidean()  # as the time series archives use it
    if any(key not in measure.get_params() for key in settings):
        measure = measure._resolve(measure._samples(X))  # "auto" has no parameters until then
    return measure.set_params(**settings)
